//! Makes a command line that gives one target's IR, from flags that were meant for a whole build.

use anyhow::{Context, Result, ensure};
use camino::Utf8Path;
use rewave_isa::Target;

use super::flag::{Flag, SPIRV};

const DEFAULT_TARGET: &str = "gfx942";
/// The settings of rewave's targets that are no part of clang's ids, and its flags for them.
const SETTINGS: [(&str, &str); 2] =
    [(":cumode+", "-mcumode"), (":wavefrontsize64+", "-mwavefrontsize64")];

/// What holds unless a flag says otherwise.
#[derive(Clone, Copy)]
pub(crate) struct Defaults {
    pub(crate) language: Option<&'static str>,
    /// Whether HIP is optimised as hipcc does it, and not left at clang's own level.
    pub(crate) optimises_hip: bool,
}

pub(crate) struct DeviceCommand {
    /// Everything but the input and the output.
    pub(crate) arguments: Vec<String>,
    pub(crate) warning: Option<String>,
    pub(crate) language: String,
    /// `None` for SPIR-V.
    pub(crate) processor: Option<String>,
}

impl DeviceCommand {
    pub(crate) fn new(
        path: &Utf8Path,
        target: Option<&str>,
        flags: &[Flag],
        defaults: Defaults,
    ) -> Result<Self> {
        let language = language(flags, defaults.language);
        let language = language.with_context(|| format!("the language of {path} is not known"))?;
        let named = flags.iter().filter_map(Flag::targets).flat_map(|ids| ids.split(','));
        let target = target.or(named.clone().find(|id| id.starts_with("gfx")));
        let warning = match (target, named.clone().next()) {
            (None, Some(other)) => Some(format!(
                "the target `{other}` is left out for {DEFAULT_TARGET}; `--mcpu` chooses another"
            )),
            _ => None,
        };
        let target = target.unwrap_or(DEFAULT_TARGET);
        let id =
            SETTINGS.iter().fold(target.to_owned(), |id, (setting, _)| id.replace(setting, ""));

        let names_spirv = flags.iter().filter_map(Flag::triple).any(|it| it.starts_with(SPIRV));
        let mut arguments = Vec::new();
        let is_spirv = target == SPIRV || names_spirv;
        if is_spirv {
            ensure!(language != "hip", "HIP cannot be compiled to OpenCL's SPIR-V");
            arguments.push(format!("--target={SPIRV}"));
            // LLVM would work out some loops' sums in 65 bits, which SPIR-V lacks.
            arguments.extend(["-O2", "-mllvm", "-replexitval=never"].map(String::from));
        } else if language == "hip" {
            arguments.extend([format!("--offload-arch={id}"), "--offload-device-only".into()]);
            // clang would otherwise name this unit after its whole command line.
            arguments.push(format!("-cuid={}", path.file_name().unwrap_or_default()));
            if defaults.optimises_hip {
                arguments.push("-O3".into());
            }
        } else {
            arguments.push("--target=amdgcn-amd-amdhsa".into());
            arguments.extend([format!("-mcpu={id}"), "-O2".into()]);
        }

        let is_ours =
            |it: &&Flag| it.chooses_output() || it.targets().is_some() || it.language().is_some();
        let kept = flags.iter().filter(|flag| !is_ours(flag)).flat_map(Flag::words);
        let settings = SETTINGS.iter().filter(|it| target.contains(it.0)).map(|it| it.1);
        let last = [
            // Full debug information changes the code that LLVM makes.
            "-gline-tables-only",
            "-S",
            "-emit-llvm",
            "-Qunused-arguments",
            "-fno-color-diagnostics",
            "-fdiagnostics-format=clang",
            "-fdebug-compilation-dir=.",
            // They would leave a copy of the source behind.
            "-fno-crash-diagnostics",
            "-x",
            language,
        ];
        arguments.extend(kept.chain(settings).chain(last).map(String::from));
        let processor = if is_spirv { None } else { id.split(':').next().map(String::from) };
        Ok(Self { arguments, warning, language: language.into(), processor })
    }

    /// As clang will have it.
    pub(crate) fn wave_size(&self) -> u32 {
        let processor = self.processor.as_ref().and_then(|name| name.parse::<Target>().ok());
        let asked = self.arguments.iter().rev().find_map(|argument| match argument.as_str() {
            "-mwavefrontsize64" | "+wavefrontsize64" => Some(64),
            "-mno-wavefrontsize64" | "+wavefrontsize32" => Some(32),
            _ => None,
        });
        processor.map_or(64, |it| it.wave_size().max(asked.unwrap_or_default()))
    }
}

fn language<'a>(flags: &'a [Flag], default: Option<&'a str>) -> Option<&'a str> {
    flags.iter().fold(default, |language, flag| match flag.language() {
        Some("none") => default,
        Some("cu" | "cuda") => Some("hip"),
        Some(named) => Some(named),
        None if flag.targets().is_some() && !flag.word.starts_with("-mcpu") => Some("hip"),
        None => language,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flags::flag::{self, parse_line};

    fn command(path: &str, target: Option<&str>, given: &str) -> DeviceCommand {
        let defaults = Defaults { language: flag::language(path.into()), optimises_hip: true };
        DeviceCommand::new(path.into(), target, &parse_line(given), defaults).unwrap()
    }

    #[track_caller]
    fn check(path: &str, target: Option<&str>, given: &str, start: &str, language: &str) {
        let line = command(path, target, given).arguments.join(" ");
        assert_eq!(line.split(" -gline-tables-only").next(), Some(start));
        assert!(line.ends_with(&format!("-x {language}")), "{line}");
    }

    #[test]
    fn a_build_command_becomes_one_for_device_ir() {
        let given =
            "-DN=1 -g -O1 --offload-arch=gfx90a --offload-arch=gfx942 -MD -MF a.d -o a.o -c";
        let start = "--offload-arch=gfx90a --offload-device-only -cuid=a.cpp -O3 -DN=1 -O1";
        check("src/a.cpp", None, given, start, "hip");
        let start = "--offload-arch=gfx942 --offload-device-only -cuid=a.cu -O3";
        check("a.cu", None, "", start, "hip");
    }

    #[test]
    fn the_requested_target_wins_and_forwarded_flags_stay() {
        let start = "--target=amdgcn-amd-amdhsa -mcpu=gfx950 -O2 -mllvm -global-isel=0";
        check("a.c", Some("gfx950"), "-mcpu=gfx90a -mllvm -global-isel=0 -xcl", start, "cl");
        check("A.CL", Some("gfx950"), "-mllvm -global-isel=0", start, "cl");
    }

    #[test]
    fn some_settings_are_flags_of_their_own() {
        let start = "--target=amdgcn-amd-amdhsa -mcpu=gfx1100 -O2 -mcumode -mwavefrontsize64";
        check("a.cl", Some("gfx1100:cumode+:wavefrontsize64+"), "", start, "cl");
    }

    #[test]
    fn a_target_that_is_not_honoured_is_named() {
        let warning = |target, given| command("a.hip", target, given).warning;
        assert!(warning(None, "--offload-arch=native").unwrap().contains("`native`"));
        assert_eq!(warning(Some("gfx90a"), "--offload-arch=native"), None);
    }
}
