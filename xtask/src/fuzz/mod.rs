//! Hunts miscompiles: random C programs must give in the simulator what they give on the host.

mod check;
mod program;
mod reduce;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;
use std::{fs, thread};

use anyhow::{Context, Result, ensure};

use crate::{llvm, project_root};
use check::{Checker, Engine, Failure, Symptom, Variant};
use program::{Feature, Program};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The first seed
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many seeds to try
    #[arg(long, default_value_t = 100)]
    count: u64,
    /// The most statements in a program; each seed takes its own size up to this
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    size: u32,
    /// What programs may not use
    #[arg(long, value_enum, value_delimiter = ',', value_name = "FEATURE")]
    without: Vec<Feature>,
    /// Shrink each failing program
    #[arg(long)]
    reduce: bool,
    /// Who compiles the IR
    #[arg(long, value_enum, default_value_t = Engine::Native)]
    engine: Engine,
    #[arg(long, default_value = "gfx942")]
    mcpu: String,
    /// The binary to test [default: build one, optimised and with debug assertions]
    #[arg(long, value_name = "PATH")]
    rewave: Option<PathBuf>,
    /// Threads [default: all cores]
    #[arg(long)]
    jobs: Option<std::num::NonZeroUsize>,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    llvm::require(&["clang-22", "llc-22", "ld.lld-22"])?;
    let rewave = match &options.rewave {
        Some(path) => path.canonicalize().with_context(|| format!("no {}", path.display()))?,
        None => build_rewave()?,
    };
    let checker = Checker { rewave, engine: options.engine, cpu: options.mcpu.clone() };
    let (started, taken) = (Instant::now(), AtomicU64::new(0));
    let failures: Mutex<BTreeMap<Symptom, Vec<(usize, u64)>>> = Mutex::default();
    let work = || -> Result<()> {
        loop {
            let index = taken.fetch_add(1, Ordering::Relaxed);
            if index >= options.count {
                return Ok(());
            }
            let seed = options.seed.wrapping_add(index);
            let tried = try_seed(seed, &checker, options);
            let tried = tried.inspect_err(|_| taken.store(options.count, Ordering::Relaxed))?;
            if let Some((symptom, bytes)) = tried {
                failures.lock().unwrap().entry(symptom).or_default().push((bytes, seed));
            }
        }
    };
    let jobs = options.jobs.map_or_else(thread::available_parallelism, Ok)?;
    thread::scope(|scope| {
        let workers: Vec<_> = (0..jobs.get()).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("a worker panicked"))
    })?;

    let mut failed = 0;
    for (symptom, mut seeds) in failures.into_inner()? {
        failed += seeds.len() as u64;
        seeds.sort_unstable();
        let smallest: Vec<u64> = seeds.iter().take(12).map(|&(_, seed)| seed).collect();
        println!("{symptom:?}: {} programs; the smallest are seeds {smallest:?}", seeds.len());
    }
    let (count, seconds) = (options.count, started.elapsed().as_secs());
    println!("{} of {count} programs agree with the host ({seconds} s)", count - failed);
    ensure!(failed == 0, "{failed} programs failed");
    Ok(())
}

fn target_folder() -> PathBuf {
    project_root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

fn build_rewave() -> Result<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["build", "--package", "rewave", "--profile", "checked"])
        .current_dir(project_root());
    ensure!(cargo.status()?.success(), "rewave does not build");
    Ok(target_folder().join("checked/rewave"))
}

/// Gives how the seed's program fails, and its size. Only a failing seed's folder is kept.
fn try_seed(seed: u64, checker: &Checker, options: &Options) -> Result<Option<(Symptom, usize)>> {
    let folder = target_folder().join("fuzz").join(seed.to_string());
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    let program = program::generate(seed, options.size, &options.without);
    let checked = checker.check(&program, &Variant::all(seed), &folder);
    let Some(failure) = checked.with_context(|| format!("cannot check {}", folder.display()))?
    else {
        fs::remove_dir_all(&folder)?;
        return Ok(None);
    };
    let (Failure { variant, symptom, detail }, bytes) = (&failure, program.text.len());
    println!("seed {seed}: {symptom:?}: {detail}\n  {}/{variant}.ll", folder.display());
    if options.reduce {
        shrink(program, &failure, checker, &folder.join("reduced"))?;
    }
    Ok(Some((*symptom, bytes)))
}

fn shrink(mut program: Program, failure: &Failure, checker: &Checker, folder: &Path) -> Result<()> {
    let original = program.text.clone();
    let mut check = |text: &str| {
        program.text = text.to_owned();
        checker.check(&program, &[failure.variant], folder)
    };
    let smallest = reduce::reduce(
        &original,
        |text| matches!(check(text), Ok(Some(found)) if found.symptom == failure.symptom),
    );
    check(&smallest)?;
    let (before, after) = (original.lines().count(), smallest.lines().count());
    println!("  reduced from {before} lines to {after}: {}/program.c", folder.display());
    Ok(())
}
