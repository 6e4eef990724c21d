//! The language server through a real client: Neovim, set up as the manual says.

use std::{env, fs, process::Command};

use anyhow::{Result, ensure};

use super::sources::Project;
use crate::{llvm, project_root};

pub(super) fn check() -> Result<String> {
    llvm::require(&["nvim"])?;
    let (project, root) = (Project::new()?, project_root());
    fs::copy(root.join("test_data/cli/scale.ll"), project.path("scale.ll"))?;
    fs::copy(root.join("test_data/editor/neovim-check.lua"), project.path("check.lua"))?;
    let search = env::var_os("PATH").unwrap_or_default();
    let search =
        project.rewave.parent().map(Into::into).into_iter().chain(env::split_paths(&search));
    let mut neovim = Command::new("nvim");
    neovim.args(["--headless", "-n", "-i", "NONE", "-c", "luafile check.lua", "-u"]);
    neovim.arg(root.join("crates/rewave/editors/neovim.lua")).env("PATH", env::join_paths(search)?);
    let output = project.within(neovim.env("HOME", project.path("."))).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok("Neovim follows edits to IR, to OpenCL C, to its headers and to its flags".into())
}
