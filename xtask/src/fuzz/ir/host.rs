//! Turns programs into SSA form for the GPU, and runs their twins on the host under `lli`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use rewave_tools::Tool;
use tempfile::TempDir;

use super::lanes::moved_types;
use super::types::Type;
use crate::fuzz::program::{Generate, Level, Plan, Program, comma_separated, expected_file};
use crate::{fuzz::process::execute, llvm};

const SOURCE: &str = "program.ll";
const RUNTIME: &str = "host.so";

pub(in crate::fuzz) struct Lli {
    /// Holds the compiled runtime.
    folder: TempDir,
}

impl Lli {
    pub(in crate::fuzz) fn new() -> Result<Lli> {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("host.c"), include_str!("host.c"))?;
        let flags = ["-O1", "-shared", "-fPIC", "host.c", "-o", RUNTIME];
        execute(Command::new("clang-22").args(flags), folder.path())?.succeeded()?;
        Ok(Lli { folder })
    }

    fn run_on_host(&self, program: &Program, folder: &Path) -> Result<()> {
        fs::write(folder.join("host.ll"), twin(&fs::read_to_string(folder.join(SOURCE))?))?;
        let mut lli = Command::new("lli-22");
        lli.args(["-O0", "--dlopen"]).arg(self.folder.path().join(RUNTIME));
        // Newer processors have instructions for bfloat that flush denormals.
        lli.args(cfg!(target_arch = "x86_64").then_some("-mattr=-avx"));
        let printed = execute(lli.arg("host.ll"), folder)?.succeeded()?;
        let mut lines = printed.split_inclusive('\n');
        for wave_size in [32, 64] {
            let expected: String = lines.by_ref().take(program.lanes as usize).collect();
            fs::write(folder.join(expected_file(wave_size)), expected)?;
        }
        Ok(())
    }
}

impl Generate for Lli {
    fn source(&self) -> &'static str {
        SOURCE
    }

    fn generate(&self, plan: Plan) -> Program {
        super::generate(plan)
    }

    fn prepare(&self, batch: &[(Program, PathBuf)], levels: &[Level]) -> Result<()> {
        for (program, folder) in batch {
            levels.iter().try_for_each(|&level| optimise(level, folder))?;
            self.run_on_host(program, folder)?;
        }
        Ok(())
    }
}

fn optimise(level: Level, folder: &Path) -> Result<()> {
    let passes: &[_] = match level {
        Level::O0 => &["-passes=mem2reg"],
        // In LLVM 22 these mishandle arrays and vectors of odd integers.
        Level::O2 => &["-O2", "-disable-promote-alloca-to-vector", "-disable-vector-combine"],
    };
    let files = ["-S", SOURCE, "-o", &format!("{level:?}.ll")];
    let mut opt = Command::new(Tool::Opt.numbered(llvm::RELEASE));
    execute(opt.args(passes).args(files), folder)?.succeeded().map(drop)
}

/// The same program with one address space, and the runtime's functions for the GPU's intrinsics.
fn twin(program: &str) -> String {
    let mut text = program.to_owned();
    for space in [0, 1, 3, 4, 5] {
        text = text.replace(&format!(", addrspace({space})"), "");
        text = text.replace(&format!(" addrspace({space})"), "");
    }
    let replacements = [
        ("target triple = \"amdgcn-amd-amdhsa\"", ""),
        ("amdgpu_kernel ", ""),
        ("addrspacecast", "bitcast"),
        ("/*host", ""),
        ("*/", ""),
    ];
    let text = replacements.iter().fold(text, |text, (old, new)| text.replace(old, new));

    let mut pieces = text.split("@llvm.amdgcn.");
    let mut twin = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, rest) = piece.split_once('(').unwrap_or_default();
        twin += &format!("@host_{}({rest}", name.replace('.', "_"));
    }
    let called = twin.split("@host_").skip(1).filter_map(|piece| Some(piece.split_once('(')?.0));
    let called: BTreeSet<&str> = called.collect();
    // A call brings its own signature, so one kind of declaration serves for all.
    let mut functions = BTreeSet::new();
    for name in called {
        let typed = name.rsplit_once('_').and_then(|(name, suffix)| with_type(name, suffix));
        functions.extend(typed.unwrap_or_else(|| vec![format!("declare void @host_{name}()\n")]));
    }
    twin + &functions.into_iter().collect::<String>()
}

/// If the runtime's function takes values as 64 bits: its declaration, and its form for one type.
fn with_type(name: &str, suffix: &str) -> Option<Vec<String>> {
    // `None` is the type itself.
    let parameters: &[Option<&str>] = match name {
        "readfirstlane" => &[None],
        "readlane" => &[None, Some("i32")],
        "writelane" => &[None, Some("i32"), None],
        "update_dpp" => &[None, None, Some("i32"), Some("i32"), Some("i32"), Some("i1")],
        _ => return None,
    };
    let (ty, _) = moved_types().into_iter().find(|it| it.1 == suffix)?;
    let bits = Type::Int(ty.bits());
    let (widen, narrow) = if ty.bits() == 64 { ("bitcast", "bitcast") } else { ("zext", "trunc") };
    let mut declared = Vec::new();
    let mut passed = Vec::new();
    let mut body = String::new();
    for (index, parameter) in parameters.iter().enumerate() {
        declared.push(format!("{} %p{index}", parameter.map_or(ty.to_string(), str::to_owned)));
        passed.push(parameter.map_or(format!("i64 %w{index}"), |it| format!("{it} %p{index}")));
        if parameter.is_none() {
            body += &format!("  %b{index} = bitcast {ty} %p{index} to {bits}\n");
            body += &format!("  %w{index} = {widen} {bits} %b{index} to i64\n");
        }
    }
    let [declared, passed] = [declared, passed].map(|list| comma_separated(list.into_iter()));
    let definition = format!(
        "define {ty} @host_{name}_{suffix}({declared}) {{
{body}  %w = call i64 @host_{name}({passed})
  %b = {narrow} i64 %w to {bits}
  %r = bitcast {bits} %b to {ty}
  ret {ty} %r
}}\n"
    );
    Some(vec![format!("declare void @host_{name}()\n"), definition])
}
