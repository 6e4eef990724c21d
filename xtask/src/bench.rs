//! Measures rewave beside llc, and then the language server, the cache and the simulator;
//! or saves of sources beside clang.

mod chart;
mod compiling;
mod cycles;
mod editing;
mod generated;
mod simulating;
mod sources;
mod spirv;

use std::path::PathBuf;

use anyhow::Result;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Modules of LLVM IR, or folders of them. A NAME.cases.json beside NAME.ll gives the launches
    /// for the estimate of cycles [default: a generated module, then the editing and simulator benchmarks]
    modules: Vec<PathBuf>,
    /// The target, or `spirv64` for modules of that
    #[arg(long, default_value = "gfx942")]
    mcpu: String,
    /// Draw the times into this SVG file
    #[arg(long, value_name = "FILE", conflicts_with = "only_editing")]
    chart: Option<PathBuf>,
    #[command(flatten)]
    editing: editing::Editing,
    #[command(flatten)]
    simulating: simulating::Simulating,
    #[command(flatten)]
    sources: sources::Sources,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    if let Some(database) = &options.sources.sources {
        return sources::run(database, &options.sources.only);
    }
    if options.simulating.only_simulator {
        return simulating::run(&options.simulating, &options.mcpu);
    }
    if options.mcpu == "spirv64" {
        return spirv::run(options);
    }
    if !options.editing.only_editing {
        compiling::run(options)?;
        if options.modules.is_empty() {
            println!();
            spirv::run(options)?;
        }
    }
    if !options.modules.is_empty() {
        return Ok(());
    }
    editing::run(&options.editing)?;
    if !options.editing.only_editing {
        println!();
        simulating::run(&options.simulating, &options.mcpu)?;
    }
    Ok(())
}
