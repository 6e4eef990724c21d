//! Makes a command line that gives one target's IR, from flags that were meant for a whole build.

use anyhow::{Context, Result, ensure};
use camino::Utf8Path;

use crate::SPIRV;

/// Flags that choose outputs or debug information, which are ours to choose.
const DROPPED: &[&str] = &[
    "-c",
    "-S",
    "-E",
    "-M",
    "-MM",
    "-MD",
    "-MMD",
    "-MP",
    "-MG",
    "--hip-link",
    "--genco",
    "-emit-llvm",
    "--offload-host-only",
    "--cuda-host-only",
    "--offload-host-device",
    "-fsyntax-only",
];
const DROPPED_PREFIXES: &[&str] =
    &["-g", "-flto", "-save-temps", "--save-temps", "-MF", "-MT", "-MQ"];
const DROPPED_WITH_VALUE: &[&str] = &["-o", "-MF", "-MT", "-MQ", "-MJ", "--serialize-diagnostics"];
/// Flags whose value is for another tool, and must not be read as a flag.
const FORWARDING: &[&str] = &["-Xclang", "-mllvm", "-Xarch_device", "-Xarch_host", "-Xlinker"];
const TARGETS: &[&str] = &["-mcpu=", "--offload-arch=", "--amdgpu-target=", "--cuda-gpu-arch="];
const SEARCH_PATHS: &[&str] = &["-I", "-isystem", "-iquote", "-idirafter", "-include", "-imacros"];

pub(crate) fn language(path: &Utf8Path) -> Option<&'static str> {
    let extension = path.extension()?;
    Some(match extension.to_ascii_lowercase().as_str() {
        "hip" => "hip",
        "cl" => "cl",
        "c" if extension == "c" => "c",
        "c" | "cpp" | "cc" | "cxx" => "c++",
        _ => return None,
    })
}

pub(crate) fn names_device(flag: &str) -> bool {
    ["hip", "-xhip", "cl", "-xcl"].contains(&flag)
        || flag.contains("=gfx")
        || flag.contains("amdgcn-")
        || flag.contains(SPIRV)
}

/// Makes the paths in `flags` mean the same from any directory.
pub(crate) fn anchored(flags: &[String], directory: &Utf8Path) -> Vec<String> {
    // A forced header that is not here is for the search path to find.
    let anchor = |path: &str| Some(directory.join(path)).filter(|it| it.exists()).map(String::from);
    let previous = [""].into_iter().chain(flags.iter().map(String::as_str));
    let anchored = flags.iter().zip(previous).map(|(flag, previous)| {
        let joined =
            || Some(format!("-I{}", anchor(flag.strip_prefix("-I").filter(|it| !it.is_empty())?)?));
        if SEARCH_PATHS.contains(&previous) { anchor(flag) } else { joined() }
            .unwrap_or(flag.clone())
    });
    anchored.collect()
}

/// Everything but the input and the output.
pub(crate) fn arguments(
    path: &Utf8Path,
    target: Option<&str>,
    given: &[String],
) -> Result<Vec<String>> {
    let (mut language, mut named, mut kept) = (language(path), None, Vec::new());
    let mut given = given.iter().map(String::as_str);
    while let Some(flag) = given.next() {
        if FORWARDING.contains(&flag) {
            kept.extend([flag].into_iter().chain(given.next()));
        } else if DROPPED_WITH_VALUE.contains(&flag) {
            given.next();
        } else if let Some(name) = flag.strip_prefix("-x") {
            language = if name.is_empty() { given.next() } else { Some(name) };
        } else if let Some(ids) = TARGETS.iter().find_map(|prefix| flag.strip_prefix(prefix)) {
            named = named.or(ids.split(',').find(|id| id.starts_with("gfx")));
            language = if flag.starts_with("-mcpu") { language } else { Some("hip") };
        } else if !DROPPED.contains(&flag)
            && !DROPPED_PREFIXES.iter().any(|it| flag.starts_with(it))
        {
            kept.push(flag);
        }
    }
    let language = language.with_context(|| format!("the language of {path} is not known"))?;
    let target = target.or(named).unwrap_or("gfx942");
    let names_spirv = |flag: &&str| flag.trim_start_matches("--target=").starts_with(SPIRV);
    let device = if target == SPIRV || kept.iter().any(names_spirv) {
        ensure!(language != "hip", "HIP cannot be compiled to OpenCL's SPIR-V");
        // LLVM would work out some loops' sums in 65 bits, which SPIR-V lacks.
        let flags = [&format!("--target={SPIRV}"), "-O2", "-mllvm", "-replexitval=never"];
        flags.map(String::from).into()
    } else if language == "hip" {
        // clang would otherwise name this unit after its whole command line.
        let unit = format!("-cuid={}", path.file_name().unwrap_or_default());
        vec![format!("--offload-arch={target}"), "--offload-device-only".into(), unit]
    } else {
        vec!["--target=amdgcn-amd-amdhsa".into(), format!("-mcpu={target}"), "-O2".into()]
    };
    // Full debug information changes the code that LLVM makes.
    let ours =
        ["-gline-tables-only", "-S", "-emit-llvm", "-Qunused-arguments", "-fno-color-diagnostics"];
    let last = ours.into_iter().chain([
        "-fdiagnostics-format=clang",
        "-fdebug-compilation-dir=.",
        "-x",
        language,
    ]);
    Ok(device.into_iter().chain(kept.into_iter().chain(last).map(String::from)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(path: &str, target: Option<&str>, given: &str, start: &str, language: &str) {
        let given: Vec<_> = given.split(' ').map(String::from).collect();
        let line = arguments(path.into(), target, &given).unwrap().join(" ");
        assert_eq!(line.split(" -gline-tables-only").next(), Some(start));
        assert!(line.ends_with(&format!("-x {language}")), "{line}");
    }

    #[test]
    fn a_build_command_becomes_one_for_device_ir() {
        let given =
            "-DN=1 -g -O1 --offload-arch=gfx90a --offload-arch=gfx942 -MD -MF a.d -o a.o -c";
        let start = "--offload-arch=gfx90a --offload-device-only -cuid=a.cpp -DN=1 -O1";
        check("src/a.cpp", None, given, start, "hip");
    }

    #[test]
    fn the_requested_target_wins_and_forwarded_flags_stay() {
        let start = "--target=amdgcn-amd-amdhsa -mcpu=gfx950 -O2 -mllvm -global-isel=0";
        check("a.c", Some("gfx950"), "-mcpu=gfx90a -mllvm -global-isel=0 -xcl", start, "cl");
        check("A.CL", Some("gfx950"), "-mllvm -global-isel=0", start, "cl");
    }
}
