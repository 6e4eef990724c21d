//! The flags of a build whose whole effect is in its object, its depfile and its diagnostics.

use super::flag::{Flag, is_source, parse};

const OUTPUTS: &[&str] = &["-c", "-MD", "-MMD", "-MP", "--hip-link"];
const OUTPUT_PREFIXES: &[&str] = &["-o", "-MF", "-MT", "-MQ", "-g", "-L", "-l", "-Wl,"];

/// The first flag or input of a compiler's command line that may do anything else.
pub fn first_unfamiliar(arguments: &[String]) -> Option<String> {
    let flags = parse(arguments.to_vec());
    flags.into_iter().find(|flag| !flag.is_familiar()).map(|flag| flag.word)
}

impl Flag {
    fn is_familiar(&self) -> bool {
        if let Some(input) = self.input() {
            return is_source(input.into()) && !input.starts_with('@');
        }
        let is_output = OUTPUTS.contains(&self.word.as_str())
            || OUTPUT_PREFIXES.iter().any(|prefix| self.word.starts_with(prefix));
        (is_output && self.forwarder.is_none()) || self.is_harmless()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flag_with_other_effects_is_named() {
        let usual =
            "-x hip --offload-arch=gfx942 -O3 -g -DA -Iinc -MD -MT a.o -MF a.d -o a.o -c a.hip";
        let first = |more: &str| {
            first_unfamiliar(&Vec::from_iter(
                format!("{usual} {more}").split_whitespace().map(String::from),
            ))
        };
        assert_eq!(first(""), None);
        for flag in ["-E", "-S", "-save-temps", "-fplugin=p.so", "-ftime-trace", "b.o", "@more.cu"]
        {
            assert_eq!(first(flag).as_deref(), Some(flag));
        }
    }
}
