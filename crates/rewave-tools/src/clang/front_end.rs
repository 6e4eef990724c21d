//! The command line of clang's front end: where it looks for headers, and which it includes.

use std::path::{Path, PathBuf};

/// The front end's flags whose next word is a folder of headers.
const SEARCH_FLAGS: &[&str] = &[
    "-I",
    "-iquote",
    "-isystem",
    "-idirafter",
    "-c-isystem",
    "-cxx-isystem",
    "-internal-isystem",
    "-internal-externc-isystem",
];

#[derive(Clone, Copy)]
pub(super) struct FrontEnd<'a> {
    pub(super) words: &'a [String],
    pub(super) directory: &'a Path,
}

impl<'a> FrontEnd<'a> {
    fn values(self, flags: &'a [&str]) -> impl Iterator<Item = &'a str> {
        let pairs = self.words.windows(2).filter(|pair| flags.contains(&pair[0].as_str()));
        pairs.map(|pair| pair[1].as_str())
    }

    /// Whether or not they exist.
    pub(super) fn search_folders(self) -> impl Iterator<Item = PathBuf> {
        // `-Xclang` and `-Wp` hand on flags that are joined to their values.
        let joined = self.words.iter().filter_map(|word| {
            ["-I", "-isystem", "--embed-dir="].iter().find_map(|flag| word.strip_prefix(flag))
        });
        let roots = Vec::from_iter(self.values(&["-isysroot"]).chain([""]));
        let folders = self.values(SEARCH_FLAGS).chain(joined).filter(|it| !it.is_empty());
        folders.flat_map(move |folder| match folder.strip_prefix('=') {
            Some(rest) => {
                roots.iter().map(|root| self.directory.join(format!("{root}{rest}"))).collect()
            }
            None => vec![self.directory.join(folder)],
        })
    }

    /// The directives that the command line stands for.
    pub(super) fn directives(self) -> String {
        let macros = self.values(&["-D"]).map(|it| format!("#define {it}\n"));
        let headers =
            self.values(&["-include", "-imacros"]).map(|it| format!("#include \"{it}\"\n"));
        macros.chain(headers).collect()
    }
}
