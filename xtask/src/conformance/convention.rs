//! Our functions link and run with llc's, in both directions.

use std::{fs, path::Path};

use anyhow::{Context, Result, anyhow};
use rewave_db::{Emit, FileId, Host, Options};

use crate::{llvm, project_root};

const FILE: FileId = FileId(0);

pub(super) fn check() -> Result<String> {
    let (fixtures, folder) = (project_root().join("test_data/convention"), tempfile::tempdir()?);
    let cases = fs::read_to_string(fixtures.join("callers.cases.json"))?;
    let path = |name: &str| folder.path().join(name);
    for half in ["callers", "callees"] {
        let source = fixtures.join(format!("{half}.ll"));
        build(&source, &path(&format!("rewave-{half}.o")))?;
        llvm::run(
            "llc-22",
            &[&"-mcpu=gfx942", &"-filetype=obj", &source, &"-o", &path(&format!("llc-{half}.o"))],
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
        rewave_sim::check_cases(&fs::read(path("linked.hsaco"))?, &cases)
            .map_err(|error| anyhow!(error))
            .with_context(|| format!("{callers}'s callers with {callees}'s callees"))?;
    }
    Ok("each compiler's callers run with each one's callees".to_owned())
}

fn build(source: &Path, object: &Path) -> Result<()> {
    let mut host = Host::new(Options::default());
    host.set_text(FILE, fs::read_to_string(source)?);
    Ok(fs::write(object, host.snapshot(FILE).build(Emit::Object)?)?)
}
