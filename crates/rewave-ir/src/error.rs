/// A fault in the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// In bytes from the start of the text that was parsed.
    pub offset: u32,
    pub message: String,
}

impl Error {
    pub(crate) fn new(offset: u32, message: impl Into<String>) -> Self {
        Self { offset, message: message.into() }
    }
}
