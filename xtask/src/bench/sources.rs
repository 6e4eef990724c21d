//! Measures how soon a save of a HIP file gives its new figures, beside clang compiling it for the device.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    time::Instant,
};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::build_rewave;

const SAVES: usize = 5;
/// Where a save puts its number.
const MARK: &str = "\nasm volatile(\"s_sleep NUMBER\");";
/// A kernel of a common size, for the end of any file.
const KERNEL: &str = r#"
extern "C" __global__ void softmax_of_rows(const float *x, float *y, int columns) {
  __shared__ float partial[256];
  const float *row = x + (long)blockIdx.x * columns;
  float sum = 0;
  for (int i = threadIdx.x; i < columns; i += 256) sum += expf(row[i]);
  partial[threadIdx.x] = sum;
  for (int half = 128; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  __syncthreads();
  for (int i = threadIdx.x; i < columns; i += 256)
    y[(long)blockIdx.x * columns + i] = expf(row[i]) / partial[0];
}
"#;

#[derive(clap::Args)]
pub(super) struct Sources {
    /// Measure only saves of the HIP files in this compile_commands.json, whose entries have `arguments`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["modules", "only_editing"])]
    pub(super) sources: Option<PathBuf>,
    /// Of those, the files with these names
    #[arg(long, value_name = "NAME", value_delimiter = ',', requires = "sources")]
    pub(super) only: Vec<String>,
}

pub(super) fn run(database: &Path, only: &[String]) -> Result<()> {
    let rewave = build_rewave("release")?;
    let entries: Vec<Value> = serde_json::from_slice(&fs::read(database)?)?;
    println!("Seconds on the clock, and clang's over those. A save's is the median of {SAVES}.");
    println!("{:24} {:24} {:>6} {:>14} {:>14}", "File", "Kernel", "clang", "native", "llvm");
    for entry in &entries {
        let path = Path::new(entry["file"].as_str().context("an entry has no file")?);
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if !only.is_empty() && !only.iter().any(|it| *it == name) {
            continue;
        }
        let copy = Copy::new(entry, path)?;
        let text = fs::read_to_string(path)?;
        let added = marked(KERNEL).map(|kernel| text.clone() + &kernel);
        for (kernel, text) in [("an added one", added), ("its first, all instances", marked(&text))]
        {
            let Some(text) = text else { continue };
            copy.save(&text, 0)?;
            let clang = copy.time_clang()?;
            print!("{name:24.24} {kernel:24} {clang:6.2}");
            for engine in ["native", "llvm"] {
                let ours = copy.time_saves(&rewave, engine, &text)?;
                print!(" {ours:6.2} ({:4.1}x)", clang / ours);
            }
            println!();
        }
    }
    Ok(())
}

/// With the mark at the start of the first kernel's body.
fn marked(text: &str) -> Option<String> {
    let kernel = text.find("__global__")?;
    let body = kernel + text[kernel..].find('{')? + 1;
    Some([&text[..body], MARK, &text[body..]].concat())
}

/// A source in a folder of its own, with its command.
struct Copy {
    folder: tempfile::TempDir,
    source: PathBuf,
    directory: PathBuf,
    arguments: Vec<String>,
}

impl Copy {
    fn new(entry: &Value, original: &Path) -> Result<Copy> {
        let folder = tempfile::tempdir()?;
        let source = folder.path().join(original.file_name().unwrap_or_default());
        let directory = PathBuf::from(entry["directory"].as_str().unwrap_or("."));
        let mut arguments: Vec<String> = serde_json::from_value(entry["arguments"].clone())?;
        arguments.retain(|word| Path::new(word) != original);
        let beside = original.parent().unwrap_or(original).display();
        arguments.extend([format!("-iquote{beside}"), source.display().to_string()]);
        let entry = json!([{"directory": directory, "file": source, "arguments": arguments}]);
        fs::write(folder.path().join("compile_commands.json"), entry.to_string())?;
        Ok(Copy { folder, source, directory, arguments })
    }

    fn save(&self, text: &str, number: usize) -> Result<()> {
        let draft = self.folder.path().join("draft");
        fs::write(&draft, text.replace(MARK, &MARK.replace("NUMBER", &number.to_string())))?;
        Ok(fs::rename(draft, &self.source)?)
    }

    /// The best of two.
    fn time_clang(&self) -> Result<f64> {
        let mut command = Command::new(&self.arguments[0]);
        command.current_dir(&self.directory).args(&self.arguments[1..]);
        command.args(["--offload-device-only", "-o"]).arg(self.folder.path().join("out.o"));
        let mut best = f64::INFINITY;
        for _ in 0..2 {
            let started = Instant::now();
            ensure!(command.status()?.success(), "clang fails");
            best = best.min(started.elapsed().as_secs_f64());
        }
        Ok(best)
    }

    fn time_saves(&self, rewave: &Path, engine: &str, text: &str) -> Result<f64> {
        self.save(text, 0)?;
        let cache = tempfile::tempdir()?;
        let mut command = Command::new(rewave);
        command.args(["watch", "--format", "json", "--engine", engine]).arg(&self.source);
        command.env("CLANG", &self.arguments[0]).env("REWAVE_CACHE_DIR", cache.path());
        let mut watcher =
            Ended(command.env_remove("REWAVE_REMOTE_URL").stdout(Stdio::piped()).spawn()?);
        let mut lines = BufReader::new(watcher.0.stdout.take().expect("it is piped")).lines();
        let mut wait = || {
            let event: Value = serde_json::from_str(&lines.next().context("`watch` has ended")??)?;
            ensure!(event["ok"] == true && event["compiled"] != json!([]), "{event}");
            Ok(())
        };
        wait()?;
        let mut seconds = Vec::new();
        for number in 1..=SAVES {
            let started = Instant::now();
            self.save(text, number)?;
            wait()?;
            seconds.push(started.elapsed().as_secs_f64());
        }
        seconds.sort_by(f64::total_cmp);
        Ok(seconds[SAVES / 2])
    }
}

/// Ends a process when it is dropped.
struct Ended(Child);

impl Drop for Ended {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}
