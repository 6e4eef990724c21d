//! One command that the compiler's driver would run.

use std::{path::PathBuf, process::Command};

use rewave_tools::process::{self, Output};

use crate::reason::{Failure, Reason};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Job {
    pub(crate) program: String,
    pub(crate) words: Vec<String>,
}

impl Job {
    pub(crate) fn has(&self, flag: &str) -> bool {
        self.words.iter().any(|word| word == flag)
    }

    pub(crate) fn values(&self, flag: &str) -> impl Iterator<Item = &str> {
        self.words.windows(2).filter(move |pair| pair[0] == flag).map(|pair| pair[1].as_str())
    }

    /// The word after a flag. The last one counts.
    pub(crate) fn value(&self, flag: &str) -> Option<&str> {
        self.values(flag).last()
    }

    /// A front end's input, which is its last word.
    pub(crate) fn source(&self) -> &str {
        self.words.last().map_or("", String::as_str)
    }

    /// The files that its flags name for it to read, such as the device libraries.
    pub(crate) fn named_files(&self) -> impl Iterator<Item = PathBuf> {
        let job =
            self.without_values(&["-o", "-MT", "-dependency-file", "-fcuda-include-gpubinary"]);
        let with_value =
            |word: String| [word.split_once('=').map(|(_, it)| it.into()), Some(word.into())];
        job.words.into_iter().flat_map(with_value).flatten().filter(|path: &PathBuf| path.is_file())
    }

    /// Puts others in place of a word wherever it stands.
    pub(crate) fn replacing(&self, old: &str, new: &[&str]) -> Job {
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
    pub(crate) fn without_values(&self, flags: &[&str]) -> Job {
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
    pub(crate) fn with(&self, flags: &[&str]) -> Job {
        self.replacing("-cc1", &[&["-cc1"], flags].concat())
    }

    pub(crate) fn output(&self, input: &[u8]) -> Result<Output, Failure> {
        Ok(process::run(Command::new(&self.program).args(&self.words), input)?)
    }

    /// An error is left for the compiler to report, so that its words and status are its own.
    pub(crate) fn run(&self, input: &[u8]) -> Result<Output, Failure> {
        let output = self.output(input)?;
        if output.status.success() { Ok(output) } else { Err(Reason::CompilerError.into()) }
    }
}
