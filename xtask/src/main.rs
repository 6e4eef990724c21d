//! Development tasks: `cargo xtask --help`.

mod conformance;
mod fuzz;
mod generate_isa;
mod llvm;

use std::path::Path;

use clap::Parser;

/// Development tasks of rewave.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Check rewave against LLVM 22's tools
    Conformance {
        /// The checks to run [default: all]
        checks: Vec<String>,
    },
    /// Compare random programs in the simulator with the host CPU
    Fuzz(fuzz::Options),
    /// Regenerate the opcode tables by probing llvm-mc
    GenerateIsa,
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Conformance { checks } => conformance::run(&checks),
        Task::Fuzz(options) => fuzz::run(&options),
        Task::GenerateIsa => generate_isa::run(),
    }
}

fn project_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}
