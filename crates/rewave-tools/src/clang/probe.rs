//! Compiles a preamble with and without its precompiled form. That forgets some of what clang knew,
//! such as which static variables host code may set, whose first values would become constants.

use anyhow::Result;

use super::run::Runner;
use crate::process::Process;

/// A function whose IR shows the pragmas that are in force.
const FUNCTION: &str = "
#ifdef __HIP__
__attribute__((device))
#endif
__attribute__((used)) float __rewave_probe(float __x) { return __x * __x + __x; }
";

pub(super) struct Probe {
    /// They end in `-o`.
    arguments: Vec<String>,
    /// Runs while the preamble is being precompiled.
    direct: Process,
}

impl Probe {
    pub(super) fn source(head: &[u8]) -> Vec<u8> {
        [head, FUNCTION.as_bytes()].concat()
    }

    pub(super) fn start(runner: &Runner<'_>, source: &[u8]) -> Result<Probe> {
        let mut arguments = runner.stand_in_from("probe", source)?;
        arguments.extend(["-w", "-g0", "-Xclang", "-disable-llvm-passes", "-o"].map(String::from));
        let output = runner.scratch.path("direct.ll").into();
        let direct = runner.start(&[&arguments[..], &[output]].concat())?;
        Ok(Probe { arguments, direct })
    }

    /// `flags` make clang use the precompiled form.
    pub(super) fn agrees(mut self, runner: &Runner<'_>, flags: Vec<String>) -> Result<bool> {
        self.arguments.push(runner.scratch.path("precompiled.ll").into());
        self.arguments.extend(flags);
        if !runner.run(&self.arguments)?.succeeded || !runner.finish(self.direct)?.succeeded {
            return Ok(false);
        }
        let direct = runner.scratch.read_ir("direct.ll")?;
        let precompiled = runner.scratch.read_ir("precompiled.ll")?;
        Ok(sorted_words(&direct) == sorted_words(&precompiled))
    }
}

/// What is left of IR without its order, which differs, and the numbers that come of that.
fn sorted_words(ir: &str) -> Vec<&str> {
    let words = ir.split(|it: char| it.is_whitespace() || ",()[]{}<>".contains(it));
    let mut words = Vec::from_iter(words.map(without_number));
    words.sort_unstable();
    words
}

fn without_number(word: &str) -> &str {
    let is_name = word.starts_with(['#', '!', '@', '%']);
    word.trim_end_matches(|it: char| is_name && (it.is_ascii_digit() || it == '.'))
}

#[cfg(test)]
mod tests {
    use super::sorted_words;

    #[test]
    fn order_and_numbering_do_not_count() {
        let words = sorted_words("@.str = global i8 1, !a !0\n@.str.1 = global i8 2\n");
        assert_eq!(words, sorted_words("@.str = global i8 2\n@.str.1 = global i8 1, !a !7\n"));
        assert_ne!(words, sorted_words("@.str = global i8 1, !a !0\n@.str.1 = global i8 3\n"));
    }
}
