//! Measures the language server and the disk cache on large modules.

#[path = "../../../crates/rewave/tests/cli/lsp/client.rs"]
mod client;
mod modules;

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    time::Instant,
};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use self::client::{Client, range};
use crate::llvm;

const URI: &str = "file:///bench/module.ll";
const STORE: [&str; 2] =
    ["  store volatile i32 7", ", ptr addrspace(1) inttoptr (i64 4096 to ptr addrspace(1))\n"];
/// How many edits one function gets before the next has its turn.
const BURST: usize = 20;
/// How many lines the editor shows.
const SCREEN: usize = 60;

#[derive(clap::Args)]
pub(super) struct Editing {
    /// Measure only the language server and the cache
    #[arg(long, conflicts_with = "modules")]
    pub(super) only_editing: bool,
    /// libclc as bitcode or text; on Debian, install libclc-22
    #[arg(long, default_value = "/usr/lib/clc/amdgcn-amd-amdhsa.bc")]
    libclc: PathBuf,
    /// The time of `llc-22 -O2` on libclc [default: measure it, which takes minutes]
    #[arg(long, value_name = "SECONDS")]
    llc_seconds: Option<f64>,
    /// How many edits to make to each module
    #[arg(long, default_value_t = 10_000)]
    edits: usize,
}

/// Times in milliseconds, sorted, and resident megabytes.
#[derive(Default)]
struct Typing {
    /// The first keystroke in each function.
    first: Vec<f64>,
    /// The later ones that leave it sound.
    later: Vec<f64>,
    /// Those that break or mend it.
    breaking: Vec<f64>,
    memory_once_open: f64,
    memory_after: f64,
    peak_memory: f64,
}

/// The seconds that a fresh process takes after one edit. Each is the best of three.
struct Rebuild {
    cold: f64,
    warm: f64,
    /// Cold, on one thread.
    serial: f64,
}

/// Prints figures beside their goals, and counts those that miss.
#[derive(Default)]
struct Goals {
    missed: usize,
}

impl Goals {
    fn check(&mut self, holds: bool, line: String) {
        println!("  {}  {line}", if holds { "ok    " } else { "MISSED" });
        self.missed += usize::from(!holds);
    }

    fn latency(&mut self, what: &str, sorted: &[f64], allowed: f64) {
        let median = quantile(sorted, 0.5);
        let slow = quantile(sorted, 0.99);
        let line = format!(
            "{what}: median {median:.2} ms (under {allowed:.1}), 99th percentile {slow:.1} ms"
        );
        self.check(median < allowed, line);
    }

    fn typing(&mut self, typing: &Typing, llc_millis: f64) {
        self.latency("keystroke", &typing.later, llc_millis / 20_000.0);
        self.latency("first keystroke in a function", &typing.first, llc_millis / 1_500.0);
        let &Typing { memory_once_open: opened, memory_after: after, peak_memory: peak, .. } =
            typing;
        let line = format!("memory: {opened:.0} MB once open, {peak:.0} MB at most (under 600)");
        self.check(peak < 600.0, line);
        self.check(after <= 1.1 * opened, format!("{after:.0} MB after the edits (within 10%)"));
        let breaking = quantile(&typing.breaking, 0.5);
        println!("          a keystroke that breaks or mends a function: median {breaking:.2} ms");
    }

    fn rebuild(&mut self, Rebuild { cold, warm, serial }: Rebuild) {
        let gain = cold / warm;
        let line = format!(
            "build: {cold:.2} s with no cache, {warm:.2} s warm, {gain:.1} times (at least 4)"
        );
        self.check(gain >= 4.0, line);
        println!("          {serial:.2} s on one thread, {:.2} times as long", serial / cold);
    }
}

fn quantile(sorted: &[f64], share: f64) -> f64 {
    sorted[((sorted.len() - 1) as f64 * share) as usize]
}

pub(super) fn run(options: &Editing) -> Result<()> {
    let rewave = crate::build_rewave("release")?;
    let (path, scratch) = (&options.libclc, tempfile::tempdir()?);
    ensure!(path.is_file(), "{} is missing: install libclc-22, or give --libclc", path.display());
    let libclc = match path.extension().is_some_and(|it| it == "ll") {
        true => {
            fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?
        }
        false => llvm::run("llvm-dis-22", &[path, &"-o", &"-"])?,
    };
    let time_llc = || -> Result<f64> {
        let (started, out) = (Instant::now(), scratch.path().join("llc.o"));
        llvm::run("llc-22", &[&"-O2", &"-mcpu=gfx942", &"-filetype=obj", path, &"-o", &out])?;
        Ok(started.elapsed().as_secs_f64())
    };
    let llc_seconds = options.llc_seconds.map_or_else(time_llc, Ok)?;
    println!("llc -O2 on libclc: {llc_seconds:.0} s");
    let count = libclc.lines().filter(|line| line.starts_with("define")).count();
    let mut goals = Goals::default();
    for (name, module) in [("libclc", libclc), ("deep graph", modules::deep_graph(count))] {
        println!("{name}: {count} functions, {} MB", module.len() / 1_000_000);
        goals.typing(&type_in(&rewave, &module, options.edits)?, 1e3 * llc_seconds);
        goals.rebuild(rebuild(&rewave, &module, scratch.path())?);
    }
    ensure!(goals.missed == 0, "{} goals were missed", goals.missed);
    Ok(())
}

/// Types in functions chosen at random. Each keystroke is timed until both the diagnostics and the
/// hints of a screenful, which hold the figures, have come back.
fn type_in(rewave: &Path, module: &str, edits: usize) -> Result<Typing> {
    let cache = tempfile::tempdir()?;
    let mut client =
        Client::start(Command::new(rewave).env("REWAVE_CACHE_DIR", cache.path()), json!({}));
    let status = format!("/proc/{}/status", client.server.id());
    let megabytes = |field: &str| -> Result<f64> {
        let status = fs::read_to_string(&status)?;
        let value = status.split_once(field).and_then(|it| it.1.split_whitespace().next());
        Ok(value.context("no such field")?.parse::<f64>()? / 1024.0)
    };
    client.open(URI, module);
    let mut typing = Typing { memory_once_open: megabytes("VmRSS:")?, ..Typing::default() };
    let sites = modules::edit_sites(module);
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..edits.div_ceil(BURST).max(1) {
        let (header, line) = sites[random.usize(..sites.len())];
        let hints = json!({"textDocument": {"uri": URI}, "range": range([header, 0], [header + SCREEN, 0])});
        let mut press = |from, to, text: &str, is_sound: bool| -> Result<f64> {
            let started = Instant::now();
            client.edit(URI, from, to, text);
            let hints = client.request("textDocument/inlayHint", hints.clone());
            let (diagnostics, elapsed) = (client.diagnostics(), started.elapsed());
            let has_error =
                diagnostics.as_array().into_iter().flatten().any(|it| it["severity"] == 1);
            ensure!(has_error != is_sound, "unexpected diagnostics: {diagnostics}");
            ensure!(
                hints.is_ok_and(|it| it.to_string().contains("VGPR")),
                "the figures did not come"
            );
            Ok(1e3 * elapsed.as_secs_f64())
        };
        let (digit, end) = ([line, STORE[0].len() - 1], [line, STORE[0].len()]);
        typing.first.push(press([line, 0], [line, 0], &STORE.concat(), true)?);
        for step in 0..BURST - 4 {
            typing.later.push(press(digit, end, &(step % 10).to_string(), true)?);
        }
        typing.breaking.extend([press(digit, end, "", false)?, press(digit, digit, "1", true)?]);
        press([line, 0], [line + 1, 0], "", true)?;
    }
    typing.memory_after = megabytes("VmRSS:")?;
    typing.peak_memory = megabytes("VmHWM:")?;
    for times in [&mut typing.first, &mut typing.later, &mut typing.breaking] {
        times.sort_by(f64::total_cmp);
    }
    Ok(typing)
}

fn rebuild(rewave: &Path, module: &str, scratch: &Path) -> Result<Rebuild> {
    let (input, output) = (scratch.join("module.ll"), scratch.join("module.hsaco"));
    let build = |flags: &[&str]| -> Result<(f64, Vec<u8>)> {
        let mut command = Command::new(rewave);
        command.arg("build").arg(&input).arg("-o").arg(&output).args(flags);
        let started = Instant::now();
        let finished = command.env("REWAVE_CACHE_DIR", scratch.join("cache")).output()?;
        ensure!(finished.status.success(), "{}", String::from_utf8_lossy(&finished.stderr));
        Ok((started.elapsed().as_secs_f64(), fs::read(&output)?))
    };
    fs::write(&input, module)?;
    build(&[])?;
    let mut best = Rebuild { cold: f64::MAX, warm: f64::MAX, serial: f64::MAX };
    for round in 0..3 {
        let store = format!("\n{}{round}{}  ret ", STORE[0], STORE[1]);
        fs::write(&input, module.replacen("\n  ret ", &store, 1))?;
        let (cold, warm) = (build(&["--no-cache"])?, build(&[])?);
        let serial = build(&["--no-cache", "--jobs=1"])?;
        ensure!(
            cold.1 == warm.1 && cold.1 == serial.1,
            "the cache or the threads changed the output"
        );
        best.cold = best.cold.min(cold.0);
        best.warm = best.warm.min(warm.0);
        best.serial = best.serial.min(serial.0);
    }
    Ok(best)
}
