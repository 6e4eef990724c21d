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

#[derive(Default)]
struct Typing {
    /// In milliseconds, sorted: keystrokes that leave the function sound, and those that break or mend it.
    sound: Vec<f64>,
    breaking: Vec<f64>,
    /// Resident megabytes after opening, after the edits, and at most.
    memory: [f64; 3],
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
    let allowed = 1e3 * options.llc_seconds.map_or_else(time_llc, Ok)? / 20_000.0;
    let count = libclc.lines().filter(|line| line.starts_with("define")).count();
    let (tenth, mut missed) = (modules::tenth_of(&libclc), 0);
    for (name, whole, tenth) in [
        ("libclc", libclc, tenth),
        ("deep graph", modules::deep_graph(count), modules::deep_graph(count / 10)),
    ] {
        println!("{name}: {count} functions, {} MB", whole.len() / 1_000_000);
        let small = type_in(&rewave, &tenth, options.edits / 10)?;
        let Typing { sound, breaking, memory: [opened, after, peak] } =
            type_in(&rewave, &whole, options.edits)?;
        let [median, small, breaking] =
            [&sound, &small.sound, &breaking].map(|times| quantile(times, 0.5));
        let (slow, [cold, warm, serial]) =
            (quantile(&sound, 0.99), rebuild(&rewave, &whole, scratch.path())?);
        for (holds, line) in [
            (
                median < allowed,
                format!(
                    "keystroke: median {median:.2} ms (under {allowed:.1}), 99th percentile {slow:.1} ms"
                ),
            ),
            (
                median <= 3.0 * small,
                format!(
                    "{:.2} times the {small:.2} ms at a tenth the size (at most 3)",
                    median / small
                ),
            ),
            (
                peak < 1000.0,
                format!("memory: {opened:.0} MB once open, {peak:.0} MB at most (under 1000)"),
            ),
            (
                after <= 1.1 * opened,
                format!("{after:.0} MB after {} edits (within 10%)", options.edits),
            ),
            (
                cold >= 4.0 * warm,
                format!(
                    "build: {cold:.2} s with no cache, {warm:.2} s warm, {:.1} times (at least 4)",
                    cold / warm
                ),
            ),
            (
                serial >= 1.7 * cold,
                format!(
                    "{serial:.2} s on one thread, {:.2} times as long (at least 1.7)",
                    serial / cold
                ),
            ),
        ] {
            println!("  {}  {line}", if holds { "ok    " } else { "MISSED" });
            missed += usize::from(!holds);
        }
        println!("          a keystroke that breaks or mends a function: median {breaking:.2} ms");
    }
    ensure!(missed == 0, "{missed} goals were missed");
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
    let (opened, sites) = (megabytes("VmRSS:")?, modules::edit_sites(module));
    let (mut typing, mut random) = (Typing::default(), fastrand::Rng::with_seed(1));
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
        press([line, 0], [line, 0], &STORE.concat(), true)?;
        for step in 0..BURST - 4 {
            typing.sound.push(press(digit, end, &(step % 10).to_string(), true)?);
        }
        typing.breaking.extend([press(digit, end, "", false)?, press(digit, digit, "1", true)?]);
        press([line, 0], [line + 1, 0], "", true)?;
    }
    typing.memory = [opened, megabytes("VmRSS:")?, megabytes("VmHWM:")?];
    typing.sound.sort_by(f64::total_cmp);
    typing.breaking.sort_by(f64::total_cmp);
    Ok(typing)
}

/// The seconds that a fresh process takes after one edit, without the cache, with it, and without it
/// on one thread. Each is the best of three.
fn rebuild(rewave: &Path, module: &str, scratch: &Path) -> Result<[f64; 3]> {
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
    let mut best = [f64::MAX; 3];
    for round in 0..3 {
        let store = format!("\n{}{round}{}  ret ", STORE[0], STORE[1]);
        fs::write(&input, module.replacen("\n  ret ", &store, 1))?;
        let (cold, warm) = (build(&["--no-cache"])?, build(&[])?);
        let serial = build(&["--no-cache", "--jobs=1"])?;
        ensure!(
            cold.1 == warm.1 && cold.1 == serial.1,
            "the cache or the threads changed the output"
        );
        best = [best[0].min(cold.0), best[1].min(warm.0), best[2].min(serial.0)];
    }
    Ok(best)
}
