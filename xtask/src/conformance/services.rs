//! `printf`, `assert` and `malloc`, as clang and ROCm's device libraries make them, in the simulator.

use std::{
    fs,
    os::unix::fs::symlink,
    path::{self, PathBuf},
};

use anyhow::{Context, Result, anyhow, ensure};
use rewave_sim::FindingKind;
use rewave_tools::{
    Footprint,
    rocm::{Headers, Libraries},
};

use super::{cmake, sources::Project};
use crate::project_root;

const TARGETS: [&str; 2] = ["gfx942", "gfx1100"];
const ENGINES: [&str; 2] = ["native", "llvm"];
const LIBRARIES: &str = "--rocm-device-lib-path=bitcode";
/// Files of `test_data/services/`, each with clang's flags.
const SOURCES: [(&str, &str); 5] = [
    ("printing.hip", "-mprintf-kind=hostcall"),
    ("printing.hip", "-mprintf-kind=buffered"),
    ("printing.cl", "-O2"),
    ("printing.cl", "-cl-fast-relaxed-math"),
    ("heap.hip", "-O3"),
];

/// The folder of the device libraries. It fails unless HIP's headers are installed too.
pub(super) fn device_libraries() -> Result<PathBuf> {
    let footprint = &mut Footprint::default();
    let headers = Headers::find(None, footprint);
    headers.with_context(|| format!("HIP's headers are missing: {}", Headers::ADVICE))?;
    let installed = Libraries::find(None, TARGETS[0], footprint);
    let installed = installed.filter(|it| TARGETS.iter().all(|target| it.know(target)));
    let for_cmake = || Some(cmake::environment().ok()?.join("lib/amdgcn/bitcode"));
    let folder = installed.map(|libraries| libraries.folder).or_else(for_cmake);
    folder.with_context(|| format!("the device libraries are missing: {}", Libraries::ADVICE))
}

pub(super) fn check() -> Result<String> {
    let project = Project::new()?;
    fs::remove_file(project.path("rewave.toml"))?;
    symlink(path::absolute(device_libraries()?)?, project.path("bitcode"))?;
    let folder = project_root().join("test_data/services");
    for engine in ENGINES {
        for (source, flag) in SOURCES {
            fs::copy(folder.join(source), project.path(source))?;
            let cases = fs::read_to_string(folder.join(format!("{source}.cases.json")))?;
            for target in TARGETS {
                let options = format!("--engine {engine} --mcpu {target} -- {flag} {LIBRARIES}");
                let line = format!("rewave build {source} -o out.co {options}");
                project.run(&line, 0)?;
                // LLVM's code is known to meet errata.
                let allowed = if engine == "llvm" { &[FindingKind::Erratum][..] } else { &[] };
                rewave_sim::check_cases_allowing(
                    &fs::read(project.path("out.co"))?,
                    &cases,
                    allowed,
                )
                .map_err(|failures| anyhow!("after `{line}`: {failures}"))?;
            }
        }
        assertion_is_told(&project, engine)?;
    }
    Ok("HIP and OpenCL C print, assert and allocate with both engines".into())
}

fn assertion_is_told(project: &Project, engine: &str) -> Result<()> {
    let launch = r#"{"kernel": "insist", "grid": [2], "workgroup": [2],
                     "args": [{"type": "i32", "buffer": [2, 3]}]}"#;
    project.write("launch.json", launch)?;
    let line =
        format!("rewave run printing.hip --launch launch.json --engine {engine} -- {LIBRARIES}");
    let said = project.run(&line, 1)?;
    let is_told = said.contains("printing.hip:12") && said.contains("in[threadIdx.x] < 3");
    ensure!(is_told, "`{line}` does not name the assertion: {said}");
    Ok(())
}
