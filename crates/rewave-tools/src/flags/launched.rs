//! The flags of a build whose whole effect is in its object, its depfile and its diagnostics.

use super::{
    flag::{Flag, is_source},
    response,
};
use crate::footprint::Footprint;

const OUTPUTS: &[&str] = &["-c", "-MD", "-MMD", "-MP", "--hip-link"];
const OUTPUT_PREFIXES: &[&str] = &["-o", "-MF", "-MT", "-MQ", "-g", "-L", "-l", "-Wl,"];

/// What keeps a compiler's command line from being one whose effects are all known.
#[derive(Debug, PartialEq, Eq)]
pub enum Unfamiliar {
    /// It has no `-c`.
    NoObject,
    /// The first flag or input that may do anything else.
    Word(String),
    /// One cannot be read here as the compiler would read it.
    ResponseFile,
}

/// Vets the arguments of a compiler that runs in the working folder, with their response files.
pub fn vet_arguments(arguments: &[String]) -> Result<(), Unfamiliar> {
    let mut files = Vec::new();
    let flags = response::read(arguments, "".into(), &mut files, &mut Footprint::default())
        .map_err(|_| Unfamiliar::ResponseFile)?;
    // A name such as `/dev/stdin` means another file in each process.
    if files.iter().any(|file| file.starts_with("/dev") || file.starts_with("/proc")) {
        return Err(Unfamiliar::ResponseFile);
    }
    if !flags.iter().any(|flag| flag.word == "-c") {
        return Err(Unfamiliar::NoObject);
    }
    match flags.into_iter().find(|flag| !flag.is_familiar()) {
        Some(flag) => Err(Unfamiliar::Word(flag.word)),
        None => Ok(()),
    }
}

impl Flag {
    fn is_familiar(&self) -> bool {
        if let Some(input) = self.input() {
            return is_source(input.into());
        }
        let is_output = OUTPUTS.contains(&self.word.as_str())
            || OUTPUT_PREFIXES.iter().any(|prefix| self.word.starts_with(prefix));
        (is_output && self.forwarder.is_none()) || self.is_harmless()
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const USUAL: &str =
        "-x hip --offload-arch=gfx942 -O3 -g -DA -Iinc -MD -MT a.o -MF a.d -o a.o -c a.hip";

    fn vet(line: &str) -> Result<(), Unfamiliar> {
        vet_arguments(&Vec::from_iter(line.split_whitespace().map(String::from)))
    }

    #[test]
    fn a_flag_with_other_effects_is_named() {
        assert_eq!(vet(USUAL), Ok(()));
        assert_eq!(vet("a.o -o a"), Err(Unfamiliar::NoObject));
        for flag in ["-E", "-S", "-save-temps", "-fplugin=p.so", "-ftime-trace", "b.o"] {
            assert_eq!(vet(&format!("{USUAL} {flag}")), Err(Unfamiliar::Word(flag.into())));
        }
    }

    #[test]
    fn the_flags_of_a_response_file_are_vetted_too() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("flags.rsp");
        let word = format!("@{}", path.display());
        let vet_file = |text: &str| {
            fs::write(&path, text).unwrap();
            vet_arguments(std::slice::from_ref(&word))
        };
        assert_eq!(vet_file(USUAL), Ok(()));
        assert_eq!(vet_file("a.o -o a"), Err(Unfamiliar::NoObject));
        assert_eq!(vet_file("-c a.hip -save-temps"), Err(Unfamiliar::Word("-save-temps".into())));
        assert_eq!(vet_file(&word), Err(Unfamiliar::ResponseFile));
        assert_eq!(vet("-c a.hip @absent.cu"), Err(Unfamiliar::ResponseFile));
    }
}
