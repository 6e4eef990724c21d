//! Times cold builds and an edit beside llc, on the same modules in the same run.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use nix::sys::{
    resource::{UsageWho, getrusage},
    time::TimeValLike,
};

use super::{Options, chart, cycles, generated};
use crate::{build_rewave, llvm, modules_in};

pub(super) const RUNS: usize = 5;
pub(super) const COMPILERS: [&str; 4] = ["llc -O2", "llc -O0", "rewave", "rewave -O0"];

pub(super) struct Row {
    pub(super) name: String,
    /// The CPU time of each of [`COMPILERS`].
    pub(super) seconds: [f64; 4],
    /// On the clock.
    edit: Option<Duration>,
    /// Our estimated cycles over llc's, with and without waiting.
    cycles: Option<[f64; 2]>,
}

impl Row {
    /// Times are summed, and cycles are a geometric mean.
    pub(super) fn total<'a>(name: &str, rows: impl Iterator<Item = &'a Row> + Clone) -> Row {
        let seconds = std::array::from_fn(|at| rows.clone().map(|row| row.seconds[at]).sum());
        let ratios: Vec<_> = rows.filter_map(|row| row.cycles).collect();
        let mean = |at: usize| {
            (ratios.iter().map(|it| it[at].ln()).sum::<f64>() / ratios.len() as f64).exp()
        };
        let cycles = (!ratios.is_empty()).then(|| [0, 1].map(mean));
        Row { name: name.into(), seconds, edit: None, cycles }
    }

    fn print(&self) {
        let times = self.seconds.map(|seconds| format!("{:11.1}", 1e3 * seconds)).concat();
        let edit = self.edit.map_or("-".into(), |time| format!("{:.1}", 1e3 * time.as_secs_f64()));
        let [all, issue] =
            [0, 1].map(|at| self.cycles.map_or("-".into(), |it| format!("{:.3}", it[at])));
        let speedup = self.seconds[0] / self.seconds[2];
        println!("{times}{speedup:8.1}x{edit:>8}{all:>8}{issue:>8}  {}", self.name);
    }
}

pub(super) fn run(options: &Options) -> Result<()> {
    llvm::require(&["llc-22", "ld.lld-22"])?;
    let (rewave, scratch) = (build_rewave("release")?, tempfile::tempdir()?);
    let mut modules = modules_in(&options.modules)?;
    if options.modules.is_empty() {
        let path = scratch.path().join("generated.ll");
        fs::write(&path, generated::module())?;
        fs::write(path.with_extension("cases.json"), generated::CASES)?;
        modules.push(path);
    }
    println!(
        "CPU milliseconds of a cold build, rewave's the median of {RUNS}, and how many times less that is than\n\
         llc -O2's. Then the milliseconds from a save to a new code object. Last, the simulator's estimate of\n\
         our code's cycles over that of llc -O2's, with waiting and without.\n"
    );
    let compilers = COMPILERS.map(|name| format!("{name:>11}")).concat();
    println!("{compilers}{:9}{:>8}{:>8}{:>8}", "", "edit", "cycles", "issue");
    let mut rows = Vec::new();
    for module in &modules {
        let row = measure(&rewave, module, &options.mcpu, scratch.path());
        rows.push(row.with_context(|| format!("cannot measure {}", module.display()))?);
        rows.last().inspect(|row| row.print());
    }
    Row::total(&format!("all {}", rows.len()), rows.iter()).print();
    if let Some(path) = &options.chart {
        fs::write(path, chart::draw(&rows, &options.mcpu))?;
    }
    Ok(())
}

fn measure(rewave: &Path, module: &Path, mcpu: &str, scratch: &Path) -> Result<Row> {
    let [source, ours, theirs] = ["module.ll", "ours.hsaco", "llc.o"].map(|it| scratch.join(it));
    let text = fs::read_to_string(module)?;
    fs::write(&source, &text)?;
    let llc = |level: &str| {
        let mut command = Command::new("llc-22");
        command.args([level, &format!("-mcpu={mcpu}"), "-filetype=obj", "-o"]);
        cold_cpu_time(command.arg(&theirs).arg(&source), &theirs)
    };
    let command = |name: &str, level: &str| {
        let mut command = Command::new(rewave);
        command.args([name, level, "--no-cache", "--mcpu", mcpu, "-o"]).arg(&ours).arg(&source);
        command
    };
    let cold =
        |level| median((0..RUNS).map(|_| cold_cpu_time(&mut command("build", level), &ours)));
    // The optimised builds come last, as the estimate is of their outputs.
    let [llc_plain, llc_full, plain, full] = [llc("-O0")?, llc("-O2")?, cold("-O0")?, cold("-O2")?];
    let cycles = cycles::ratios(rewave, &module.with_extension("cases.json"), &ours, &theirs)?;
    Ok(Row {
        name: module.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        seconds: [llc_full, llc_plain, full, plain].map(|time| time.as_secs_f64()),
        edit: text
            .contains("\n  ret ")
            .then(|| time_edits(command("watch", "-O2"), &source, &text))
            .transpose()?,
        cycles,
    })
}

/// User and system time, over all threads, with no earlier output to replace.
pub(super) fn cold_cpu_time(command: &mut Command, output: &Path) -> Result<Duration> {
    if output.exists() {
        fs::remove_file(output)?;
    }
    let so_far = || {
        let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
        anyhow::Ok((usage.user_time() + usage.system_time()).num_microseconds())
    };
    let (before, output) = (so_far()?, command.output()?);
    ensure!(
        output.status.success(),
        "{command:?} failed:\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(Duration::from_micros((so_far()? - before).try_into()?))
}

pub(super) fn median(times: impl Iterator<Item = Result<Duration>>) -> Result<Duration> {
    let mut times = times.collect::<Result<Vec<_>>>()?;
    times.sort();
    Ok(times[times.len() / 2])
}

/// From a save that adds a store to one function until `watch` has written the new code object.
fn time_edits(mut watch: Command, source: &Path, text: &str) -> Result<Duration> {
    let returns: Vec<usize> = text.match_indices("\n  ret ").map(|(at, _)| at).collect();
    let at =
        *returns.get(returns.len() / 2).context("the module has no `ret` to put a store before")?;
    let mut child = watch.args(["--format", "json"]).stdout(Stdio::piped()).spawn()?;
    let mut events = BufReader::new(child.stdout.take().context("watch has no output")?).lines();
    let mut built = || -> Result<()> {
        let event: serde_json::Value =
            serde_json::from_str(&events.next().context("watch ended")??)?;
        ensure!(event["ok"] == true, "the build failed: {event}");
        Ok(())
    };
    let result = built().and_then(|()| {
        median((0..RUNS).map(|run| {
            let draft = source.with_extension("draft");
            fs::write(
                &draft,
                format!(
                    "{}\n  store volatile i32 {run}, ptr addrspace(1) null{}",
                    &text[..at],
                    &text[at..]
                ),
            )?;
            let start = Instant::now();
            fs::rename(&draft, source)?;
            built().map(|()| start.elapsed())
        }))
    });
    child.kill()?;
    child.wait()?;
    result
}
