//! Who can see a symbol, in what is read and in what is written.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Linkage {
    /// Local, like `Internal`; only the names of its resource symbols differ.
    Private,
    Internal,
    External,
    /// `weak`, `linkonce`, `common` and `extern_weak`.
    Weak,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Visibility {
    Default,
    Hidden,
    Protected,
}
