//! Flags of a build that have no bearing on the device's IR. A project's files may give them, though
//! some would run a program or write a file, since clang never gets them.

use super::flag::{Flag, language, parse};

/// The starts of flags for linking, for assembling, and for reports beside the output.
const PREFIXES: &[&str] = &[
    "-B",
    "-L",
    "-Wl,",
    "-fuse-ld=",
    "--ld-path=",
    "-specs=",
    "-static-lib",
    "-foffload-lto",
    "-fhip-emit-relocatable",
    "-Wa,",
    "-Xcompiler",
    "-Wp,-MD,",
    "-Wp,-MMD,",
    "-Rpass",
    "--cuda-path=",
    "--system-header-prefix=",
    "--no-system-header-prefix=",
    "-fcrash-diagnostics",
    "-fdiagnostics-",
    "-foptimization-record-",
    "-fsave-optimization-record",
    "-fstack-usage",
    "-ftime-report",
    "-ftime-trace",
];
/// The starts of flags that hand a word to a tool which does not make the device's IR.
const FORWARDERS: &[&str] =
    &["-Xarch_host", "-Xassembler", "-Xcuda-", "-Xlinker", "-Xoffload-linker"];

impl Flag {
    /// `all` are the flags that it is among.
    pub(crate) fn is_needless(&self, all: &[Flag]) -> bool {
        if let Some(file) = self.value_of("-include-pch") {
            // CMake names the header too.
            let header = file.strip_suffix(".pch").or(file.strip_suffix(".gch"));
            return header.is_some() && all.iter().any(|it| it.value_of("-include") == header);
        }
        match self.forwarder.as_deref() {
            None => {
                let has_prefix = PREFIXES.iter().any(|prefix| self.word.starts_with(prefix));
                let is_library = self.value_of("-l").is_some() && self.word != "-load";
                let is_input = self.input().is_some_and(is_other_input);
                self.chooses_output() || has_prefix || is_library || is_input || self.word == "-v"
            }
            Some(forwarder) if FORWARDERS.iter().any(|it| forwarder.starts_with(it)) => true,
            Some(forwarder) if forwarder.starts_with("-Xarch_") => {
                parse(vec![self.word.clone()])[0].is_needless(all)
            }
            Some(_) => false,
        }
    }
}

/// Any other word may be the value of a flag that is not known.
fn is_other_input(word: &str) -> bool {
    language(word.into()).is_some() || [".o", ".a", ".so"].iter().any(|it| word.ends_with(it))
}

#[cfg(test)]
mod tests {
    use crate::flags::flag::parse_line;

    #[test]
    fn only_flags_with_no_bearing_on_the_ir_are_needless() {
        let needless = "-c a.cpp b.o -o a.o -MD -MF a.d -L/lib -lamdhip64 -l m -Wl,-rpath,/a -B /compat \
            -Xoffload-linker --whole-archive -Xarch_host -fplugin=p.so -Xarch_device -g -v \
            -ftime-trace -Rpass=.* -Xcompiler -Wp,-MD,a.d -Xclang -include-pch -Xclang pch.hxx.pch";
        let needed = "-Xclang -include -Xclang pch.hxx -include-pch other.pch -iprefix dir \
            -Xarch_device -fplugin=p.so -Xclang -load -Xclang p.so -Wp,-include,a.h -DA";
        let all = parse_line(&format!("{needless} {needed}"));
        for (line, expected) in [(needless, true), (needed, false)] {
            parse_line(line)
                .iter()
                .for_each(|it| assert_eq!(it.is_needless(&all), expected, "{it}"));
        }
    }
}
