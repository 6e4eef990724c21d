//! SPIR-V passes `spirv-val` at every version, and its text assembles to the same words.

use std::{fs, path::Path};

use anyhow::{Context, Result, ensure};
use rewave_db::{Emit, FileId, Host, Options, SpirvExtension};

use crate::{llvm, project_root};

/// The module in each of the forms, or its first error.
pub(super) fn build<const N: usize>(
    text: &str,
    version: &str,
    forms: [Emit; N],
) -> Result<[Vec<u8>; N]> {
    let mut options = Options::default();
    options.spirv.version = version.parse()?;
    options.spirv.extensions.insert(SpirvExtension::LinkOnceOdr);
    let mut host = Host::new(options);
    host.set_text(FileId(0), text.into());
    let snapshot = host.snapshot(FileId(0));
    if let Some(found) = snapshot.diagnostics()?.first() {
        anyhow::bail!("line {}: {}", found.location.line, found.message);
    }
    let built =
        forms.into_iter().map(|form| snapshot.build(form)).collect::<Result<Vec<_>, _>>()?;
    Ok(built.try_into().expect("there is one for each form"))
}

pub(super) fn check() -> Result<String> {
    ensure!(
        llvm::require(&["spirv-val", "spirv-as"]).is_ok(),
        "spirv-val is not on PATH. On Debian: apt-get install spirv-tools"
    );
    let (fixtures, scratch) = (project_root().join("test_data/spirv"), tempfile::tempdir()?);
    let mut modules = Vec::new();
    for name in ["small.ll", "symbols.ll"] {
        modules.push((name.to_owned(), fs::read_to_string(fixtures.join(name))?, 0));
    }
    for suite in super::spirv_execution::suites()? {
        modules.push((suite.name.clone(), suite.device_module(), 0));
    }
    let source = fixtures.join("built_ins.cl");
    for (level, define, oldest) in [("-O0", "-DCORE", 0), ("-O2", "-DNON_UNIFORM", 3)] {
        let (target, language) = ("--target=spirv64", "-cl-std=CL2.0");
        let text = llvm::run(
            "clang-22",
            &[&target, &language, &level, &define, &"-S", &"-emit-llvm", &"-o-", &source],
        )?;
        modules.push((format!("built_ins.cl {level}"), text, oldest));
    }
    for (name, text, oldest) in &modules {
        for version in (*oldest..=6).map(|minor| format!("1.{minor}")) {
            validate(text, &version, scratch.path())
                .with_context(|| format!("{name} as SPIR-V {version}"))?;
        }
    }
    Ok(format!(
        "{} modules are valid from SPIR-V 1.0 to 1.6, and their text assembles",
        modules.len()
    ))
}

fn validate(module: &str, version: &str, scratch: &Path) -> Result<()> {
    let [binary, text] = build(module, version, [Emit::Spirv, Emit::SpirvAssembly])?;
    let [ours, source, theirs] =
        ["ours.spv", "ours.spvasm", "theirs.spv"].map(|it| scratch.join(it));
    fs::write(&ours, &binary)?;
    fs::write(&source, text)?;
    let environment = format!("spv{version}");
    llvm::run("spirv-val", &[&"--target-env", &environment, &ours])?;
    llvm::run(
        "spirv-as",
        &[&"--target-env", &environment, &"--preserve-numeric-ids", &source, &"-o", &theirs],
    )?;
    // The header names the tool that wrote it.
    const HEADER_BYTES: usize = 20;
    let assembled = fs::read(theirs)?;
    ensure!(assembled[HEADER_BYTES..] == binary[HEADER_BYTES..], "its text is another module");
    Ok(())
}
