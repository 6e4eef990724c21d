//! One command that the compiler's driver would run.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use crate::process::{self, CannotRun, Output};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Job {
    pub program: String,
    pub words: Vec<String>,
}

impl Job {
    pub fn has(&self, flag: &str) -> bool {
        self.words.iter().any(|word| word == flag)
    }

    pub fn values(&self, flag: &str) -> impl Iterator<Item = &str> {
        self.words.windows(2).filter(move |pair| pair[0] == flag).map(|pair| pair[1].as_str())
    }

    /// The word after a flag. The last one counts.
    pub fn value(&self, flag: &str) -> Option<&str> {
        self.values(flag).last()
    }

    /// A front end's input, which is its last word.
    pub fn source(&self) -> &str {
        self.words.last().map_or("", String::as_str)
    }

    /// The files that its flags name for it to read, such as the device libraries.
    pub fn named_files(&self, directory: &Path) -> impl Iterator<Item = PathBuf> {
        let job =
            self.without_values(&["-o", "-MT", "-dependency-file", "-fcuda-include-gpubinary"]);
        let with_value = |word: String| {
            let value = word.split_once('=').map(|(_, value)| directory.join(value));
            value.into_iter().chain([directory.join(word)])
        };
        job.words.into_iter().flat_map(with_value).filter(|path| path.is_file())
    }

    /// Puts others in place of a word wherever it stands.
    pub fn replacing(&self, old: &str, new: &[&str]) -> Job {
        let mut words = Vec::new();
        for word in &self.words {
            if word == old {
                words.extend(new.iter().map(ToString::to_string));
            } else {
                words.push(word.clone());
            }
        }
        Job { program: self.program.clone(), words }
    }

    /// Leaves out some flags, each with the word after it.
    pub fn without_values(&self, flags: &[&str]) -> Job {
        let mut kept = Vec::new();
        let mut words = self.words.iter();
        while let Some(word) = words.next() {
            if flags.contains(&word.as_str()) {
                words.next();
            } else {
                kept.push(word.clone());
            }
        }
        Job { program: self.program.clone(), words: kept }
    }

    /// Adds flags to a front end's.
    pub fn with(&self, flags: &[&str]) -> Job {
        self.replacing("-cc1", &[&["-cc1"], flags].concat())
    }

    pub fn output(&self) -> Result<Output, CannotRun> {
        process::run(Command::new(&self.program).args(&self.words), b"")
    }
}
