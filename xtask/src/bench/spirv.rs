//! Times cold builds of SPIR-V beside llc's back end, on the same modules in the same run.

use std::{fs, process::Command};

use anyhow::Result;

use super::{
    Options,
    compiling::{RUNS, cold_cpu_time, median},
    generated,
};
use crate::{build_rewave, llvm, modules_in};

pub(super) fn run(options: &Options) -> Result<()> {
    llvm::require(&["llc-22"])?;
    let (rewave, scratch) = (build_rewave("release")?, tempfile::tempdir()?);
    let mut modules = modules_in(&options.modules)?;
    if modules.is_empty() {
        modules.push(scratch.path().join("generated.ll"));
        fs::write(&modules[0], generated::spirv_module())?;
    }
    println!(
        "CPU milliseconds of a cold build of SPIR-V, each the median of {RUNS}, and how many times less\n\
         rewave's is than llc -O2's.\n\n{:>8}{:>11}{:>11}",
        "KB", "llc -O2", "rewave"
    );
    let print = |name: &str, [size, theirs, ours]: [f64; 3]| {
        println!("{size:8.0}{theirs:11.1}{ours:11.1}{:8.1}x  {name}", theirs / ours);
    };
    let (output, mut total) = (scratch.path().join("out.spv"), [0.0; 3]);
    for module in &modules {
        let time = |mut command: Command, flags: [&str; 2]| {
            command.args(flags).arg(module).arg("-o").arg(&output);
            let runs = (0..RUNS).map(|_| cold_cpu_time(&mut command, &output));
            anyhow::Ok(1e3 * median(runs)?.as_secs_f64())
        };
        let row = [
            fs::metadata(module)?.len() as f64 / 1e3,
            time(Command::new("llc-22"), ["-O2", "-filetype=obj"])?,
            time(Command::new(&rewave), ["build", "--no-cache"])?,
        ];
        print(&module.file_stem().unwrap_or_default().to_string_lossy(), row);
        total = std::array::from_fn(|at| total[at] + row[at]);
    }
    print(&format!("all {}", modules.len()), total);
    Ok(())
}
