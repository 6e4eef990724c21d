//! Our functions link and run with llc's, in both directions.

use std::{fs, path::Path};

use anyhow::{Context, Result, anyhow};
use rewave_db::{Emit, FileId, Host, Options};
use rewave_isa::{Target, target::Features};
use rewave_sim::FindingKind;

use crate::{llvm, processors, project_root};

const FILE: FileId = FileId(0);

pub(super) fn check() -> Result<String> {
    let targets: Vec<_> = processors::compiled_with_own_table().collect();
    for &target in &targets {
        mix(target).with_context(|| format!("on {target}"))?;
    }
    Ok(format!("each compiler's callers run with each one's callees on {} targets", targets.len()))
}

fn mix(target: Target) -> Result<()> {
    let id = &target.to_string();
    let cpu = format!("-mcpu={}", target.name());
    let lanes = format!("-mattr=+wavefrontsize{}", target.wave_size());
    let (fixtures, folder) = (project_root().join("test_data/convention"), tempfile::tempdir()?);
    let cases = fs::read_to_string(fixtures.join("callers.cases.json"))?;
    let path = |name: &str| folder.path().join(name);
    for half in ["callers", "callees"] {
        let name = format!("{half}.ll");
        let source = path(&name);
        fs::write(&source, adapted(target, fs::read_to_string(fixtures.join(name))?))?;
        build(id, &source, &path(&format!("rewave-{half}.o")))?;
        llvm::run(
            "llc-22",
            &[&cpu, &lanes, &"-filetype=obj", &source, &"-o", &path(&format!("llc-{half}.o"))],
        )?;
    }
    for (callers, callees) in
        [("llc", "llc"), ("rewave", "rewave"), ("rewave", "llc"), ("llc", "rewave")]
    {
        let objects =
            [path(&format!("{callers}-callers.o")), path(&format!("{callees}-callees.o"))];
        llvm::run(
            "ld.lld-22",
            &[&"-shared", &objects[0], &objects[1], &"-o", &path("linked.hsaco")],
        )?;
        // llc 22 does not avoid every erratum. Our code is held to them where it runs alone.
        let has_llcs_code = callers == "llc" || callees == "llc";
        let allowed: &[_] = if has_llcs_code { &[FindingKind::Erratum] } else { &[] };
        rewave_sim::check_cases_allowing(&fs::read(path("linked.hsaco"))?, &cases, allowed)
            .map_err(|error| anyhow!(error))
            .with_context(|| format!("{callers}'s callers with {callees}'s callees"))?;
    }
    Ok(())
}

fn adapted(target: Target, mut module: String) -> String {
    if !target.has(Features::UNIFIED_AGPRS) {
        module = module.replace("~{a63},", "");
    }
    // There llc 22's callers put the argument over the stack's buffer, and its callees look in s16.
    if !target.has(Features::ARCHITECTED_FLAT_SCRATCH) {
        module = module.replace(" inreg", "");
    }
    module
}

fn build(id: &str, source: &Path, object: &Path) -> Result<()> {
    let mut options = Options::default();
    options.target = Some(id.parse()?);
    let mut host = Host::new(options);
    host.set_text(FILE, fs::read_to_string(source)?);
    Ok(fs::write(object, host.snapshot(FILE).build(Emit::Object)?)?)
}
