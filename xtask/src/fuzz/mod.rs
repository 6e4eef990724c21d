//! Hunts miscompiles: random programs, in C and in IR, must give in the simulator what they give
//! on the host.

mod c;
mod check;
mod ir;
mod process;
mod program;
mod reduce;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use rewave_isa::Target;

use crate::{build_rewave, llvm, target_folder};
use check::{Checker, Engine, Failure, Symptom, Variant};
use program::{Feature, Generate, Level, Plan, Program};

/// The most programs that are prepared together.
const BATCH: u64 = 16;

#[derive(Clone, Copy, ValueEnum)]
enum Language {
    C,
    Ir,
}

#[derive(clap::Args)]
pub(crate) struct Options {
    /// What the programs are written in
    #[arg(long, value_enum, value_delimiter = ',', default_value = "c,ir")]
    language: Vec<Language>,
    /// The first seed
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many seeds to try in each language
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
    /// The targets, which share each program's IR and its run on the host
    #[arg(long, default_value = "gfx942", value_delimiter = ',', value_name = "TARGET")]
    mcpu: Vec<Target>,
    /// The binary to test [default: build one, optimised and with debug assertions]
    #[arg(long, value_name = "PATH")]
    rewave: Option<PathBuf>,
    /// Threads [default: all cores]
    #[arg(long)]
    jobs: Option<std::num::NonZeroUsize>,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    llvm::require(&["clang-22", "llc-22", "lli-22", "opt-22", "ld.lld-22"])?;
    let rewave = match &options.rewave {
        Some(path) => path.canonicalize().with_context(|| format!("no {}", path.display()))?,
        None => build_rewave("checked")?,
    };
    let checker = Checker { rewave, engine: options.engine };
    let mut failed = 0;
    for language in &options.language {
        let (name, generator): (_, Box<dyn Generate>) = match language {
            Language::C => {
                let sanitizes = options.engine == Engine::Llvm;
                ("C", Box::new(c::Clang::new(options.mcpu[0].name(), sanitizes)?))
            }
            Language::Ir => ("IR", Box::new(ir::Lli::new()?)),
        };
        let failures = Mutex::default();
        failed += Fuzzer { options, name, generator, checker: &checker, failures }.run()?;
    }
    ensure!(failed == 0, "{failed} programs failed");
    Ok(())
}

/// Tries the programs of one language.
struct Fuzzer<'a> {
    options: &'a Options,
    name: &'static str,
    generator: Box<dyn Generate>,
    checker: &'a Checker,
    /// The size and seed of each failing program.
    failures: Mutex<BTreeMap<Symptom, Vec<(usize, u64)>>>,
}

impl Fuzzer<'_> {
    /// Gives how many failed.
    fn run(self) -> Result<u64> {
        let Options { seed, count, jobs, .. } = *self.options;
        let jobs = jobs.map_or_else(thread::available_parallelism, Ok)?;
        let batch = count.div_ceil(jobs.get() as u64).clamp(1, BATCH);
        let started = Instant::now();
        let taken = AtomicU64::new(0);
        let work = || -> Result<()> {
            loop {
                let first = taken.fetch_add(batch, Ordering::Relaxed);
                if first >= count {
                    return Ok(());
                }
                let indices = first..count.min(first + batch);
                let seeds: Vec<u64> = indices.map(|index| seed.wrapping_add(index)).collect();
                self.try_seeds(&seeds).inspect_err(|_| taken.store(count, Ordering::Relaxed))?;
            }
        };
        thread::scope(|scope| {
            let workers: Vec<_> = (0..jobs.get()).map(|_| scope.spawn(work)).collect();
            workers.into_iter().try_for_each(|worker| worker.join().expect("a worker panicked"))
        })?;

        let mut failed = 0;
        for (symptom, mut seeds) in self.failures.into_inner()? {
            failed += seeds.len() as u64;
            seeds.sort_unstable();
            let smallest: Vec<u64> = seeds.iter().take(12).map(|&(_, seed)| seed).collect();
            println!("{symptom:?}: {} programs; the smallest are seeds {smallest:?}", seeds.len());
        }
        let agreed = count - failed;
        let seconds = started.elapsed().as_secs();
        println!("{agreed} of {count} {} programs agree with the host ({seconds} s)", self.name);
        Ok(failed)
    }

    fn prepare(&self, batch: &[(Program, PathBuf)], levels: &[Level]) -> Result<()> {
        for (program, folder) in batch {
            fs::create_dir_all(folder)?;
            let source = format!("{}{}", program.prelude, program.text);
            fs::write(folder.join(self.generator.source()), source)?;
        }
        self.generator.prepare(batch, levels)
    }

    /// Only a failing seed's folder is kept.
    fn try_seeds(&self, seeds: &[u64]) -> Result<()> {
        let root = target_folder().join("fuzz").join(self.name.to_lowercase());
        let generate = |seed: &u64| {
            let plan = Plan::new(*seed, self.options.size, &self.options.without);
            (self.generator.generate(plan), root.join(seed.to_string()))
        };
        let batch: Vec<_> = seeds.iter().map(generate).collect();
        let mut stale = batch.iter().map(|(_, folder)| folder).filter(|folder| folder.exists());
        stale.try_for_each(fs::remove_dir_all)?;
        match (self.prepare(&batch, &[Level::O0, Level::O2]), seeds) {
            (Ok(()), _) => {}
            (Err(error), &[seed]) => {
                let (program, folder) = &batch[0];
                println!(
                    "{} seed {seed}: Unprepared: {error:#}\n  {}",
                    self.name,
                    folder.display()
                );
                self.record(Symptom::Unprepared, program, seed);
                return Ok(());
            }
            (Err(_), _) => return seeds.iter().try_for_each(|&seed| self.try_seeds(&[seed])),
        }

        for (&seed, (program, folder)) in seeds.iter().zip(batch) {
            let targets = &self.options.mcpu;
            let variants = Variant::all(seed);
            let Some(failure) = self.checker.check(&program, targets, &variants, &folder)? else {
                fs::remove_dir_all(&folder)?;
                continue;
            };
            let Failure { target, variant, symptom, detail } = &failure;
            println!(
                "{} seed {seed} on {target}: {symptom:?}: {detail}\n  {}/{variant}.ll {}",
                self.name,
                folder.display(),
                variant.flag().unwrap_or_default()
            );
            if let Some(cures) = self.checker.cures(&failure, &folder)? {
                let names: Vec<_> = cures.iter().map(|pass| pass.name()).collect();
                let names =
                    if names.is_empty() { "no single pass".into() } else { names.join(" or ") };
                println!("  {} seed {seed} is cured by leaving out {names}", self.name);
            }
            self.record(*symptom, &program, seed);
            if self.options.reduce {
                self.shrink(program, &failure, &folder.join("reduced"))?;
            }
        }
        Ok(())
    }

    fn record(&self, symptom: Symptom, program: &Program, seed: u64) {
        let mut failures = self.failures.lock().unwrap();
        failures.entry(symptom).or_default().push((program.text.len(), seed));
    }

    fn shrink(&self, program: Program, failure: &Failure, folder: &Path) -> Result<()> {
        let original = program.text.clone();
        let mut batch = [(program, folder.to_owned())];
        let mut check = |text: &str| {
            batch[0].0.text = text.to_owned();
            self.prepare(&batch, &[failure.variant.level])?;
            self.checker.check(&batch[0].0, &[failure.target], &[failure.variant], folder)
        };
        let smallest = reduce::reduce(
            &original,
            |text| matches!(check(text), Ok(Some(found)) if found.symptom == failure.symptom),
        );
        check(&smallest)?;
        let before = original.lines().count();
        let after = smallest.lines().count();
        let source = folder.join(self.generator.source());
        println!("  reduced from {before} lines to {after}: {}", source.display());
        Ok(())
    }
}
