//! Times a cold build and an edit beside llc, on the same module in the same run.

mod editing;

use std::{
    fmt::Write as _,
    fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};

use crate::{build_rewave, llvm};

const RUNS: usize = 5;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Modules of LLVM IR [default: a generated one]
    modules: Vec<PathBuf>,
    #[arg(long, default_value = "gfx942")]
    mcpu: String,
    #[command(flatten)]
    editing: editing::Editing,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    if !options.editing.only_editing {
        beside_llc(options)?;
    }
    if options.modules.is_empty() { editing::run(&options.editing) } else { Ok(()) }
}

fn beside_llc(options: &Options) -> Result<()> {
    llvm::require(&["llc-22"])?;
    let (rewave, folder) = (build_rewave("release")?, tempfile::tempdir()?);
    let (source, out) = (folder.path().join("module.ll"), folder.path().join("out.hsaco"));
    let mut modules = Vec::new();
    for path in &options.modules {
        let text =
            fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
        modules.push((path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), text));
    }
    if modules.is_empty() {
        modules.push(("generated".to_owned(), generated()));
    }
    println!(
        "Wall-clock milliseconds, and how many times faster than llc -O2. rewave's are medians of {RUNS}.\n"
    );
    println!(
        "{:28}{:>10}{:>10}{:>10}{:>8}{:>10}{:>8}",
        "module", "llc -O2", "llc -O0", "cold", "", "edit", ""
    );
    let command = |name: &str| {
        let mut command = Command::new(&rewave);
        command.arg(name).arg(&source).arg("-o").arg(&out).args([
            "--no-cache",
            "--mcpu",
            &options.mcpu,
        ]);
        command
    };
    for (name, text) in modules {
        fs::write(&source, &text)?;
        let llc = |level: &str| {
            time(
                Command::new("llc-22")
                    .args([level, &format!("-mcpu={}", options.mcpu), "-filetype=obj", "-o"])
                    .arg(&out)
                    .arg(&source),
            )
        };
        let (optimised, plain) = (llc("-O2")?, llc("-O0")?);
        let cold = median((0..RUNS).map(|_| time(&mut command("build"))))?;
        let edit = time_edits(command("watch"), &source, &text)?;
        let [optimised, plain, cold, edit] =
            [optimised, plain, cold, edit].map(|time| 1e3 * time.as_secs_f64());
        println!(
            "{name:28}{optimised:10.0}{plain:10.0}{cold:10.1}{:7.0}x{edit:10.1}{:7.0}x",
            optimised / cold,
            optimised / edit
        );
    }
    Ok(())
}

fn time(command: &mut Command) -> Result<Duration> {
    let start = Instant::now();
    ensure!(command.status()?.success(), "{command:?} failed");
    Ok(start.elapsed())
}

fn median(times: impl Iterator<Item = Result<Duration>>) -> Result<Duration> {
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

/// Kernels that each loop over an array with a run of integer and floating-point arithmetic.
fn generated() -> String {
    const KERNELS: usize = 200;
    const STEPS: usize = 60;
    let mut random = fastrand::Rng::with_seed(0);
    let mut text = "target triple = \"amdgcn-amd-amdhsa\"\n".to_owned();
    for kernel in 0..KERNELS {
        let mut steps = String::new();
        for step in 1..=STEPS {
            let (last, earlier) = (step - 1, random.usize(step.saturating_sub(8)..step));
            let (integer, float) = (
                ["mul", "xor", "add", "sub"][random.usize(..4)],
                ["fadd", "fmul"][random.usize(..2)],
            );
            let _ = writeln!(
                steps,
                "  %n{step} = {integer} i32 %n{last}, %m{earlier}\n  %m{step} = lshr i32 %n{step}, {}",
                random.u32(1..32)
            );
            let _ = writeln!(steps, "  %x{step} = {float} float %x{last}, %x{earlier}");
        }
        text += &format!(
            "define amdgpu_kernel void @k{kernel}(ptr addrspace(1) %data, i32 %count) {{
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %m0 = phi i32 [ %id, %entry ], [ %next, %loop ]
  %at = getelementptr {{ i32, float }}, ptr addrspace(1) %data, i32 %m0
  %second = getelementptr i8, ptr addrspace(1) %at, i32 4
  %n0 = load i32, ptr addrspace(1) %at
  %x0 = load float, ptr addrspace(1) %second
{steps}  store i32 %n{STEPS}, ptr addrspace(1) %at
  store float %x{STEPS}, ptr addrspace(1) %second
  %next = add i32 %m0, 256
  %again = icmp slt i32 %next, %count
  br i1 %again, label %loop, label %done
done:
  ret void
}}
"
        );
    }
    text
}
