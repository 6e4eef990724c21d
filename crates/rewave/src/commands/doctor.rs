//! `rewave doctor`: shows what rewave finds on this machine, and what to do about the rest.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use camino::Utf8PathBuf;
use rewave_isa::Target;
use rewave_report::print::names::printable;
use rewave_source::{Compiled, Request, Source};
use rewave_tools::{
    Footprint, Level, Tool,
    rocm::{Headers, Libraries},
};

use crate::user_cache;

/// The first release of LLVM whose IR rewave reads.
const OLDEST_RELEASE: u32 = 16;

/// Kernels that need all the parts, which may each be there and yet not suit each other.
const HIP: &str = "#include <hip/hip_runtime.h>
__global__ void k(float *p) { p[threadIdx.x] = sinf(*p); }
";
const OPENCL: &str = "kernel void k(global float *p) { p[get_global_id(0)] = sin(*p); }\n";

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The target to look for device libraries for
    #[arg(long, value_name = "CPU", default_value = "gfx942")]
    mcpu: Target,
}

pub(crate) fn doctor(options: &Options) -> Result<ExitCode> {
    let target = options.mcpu;
    let clang = Tool::Clang.find();
    let llc = Tool::Llc.find();
    let llvm_dis = Tool::LlvmDis.find_all(llc.as_deref()).next();

    let advice = "Source files need it: install clang 16 or later, or set CLANG to its path";
    let has_clang = show("clang", program(clang.clone(), advice))?;
    let advice = "`--engine llvm` needs it: install LLVM 17 or later, or give `--llc PATH`";
    show("llc", program(llc, advice))?;
    let advice = "Bitcode needs it: install LLVM, or set LLVM_DIS to its path";
    show("llvm-dis", program(llvm_dis, advice))?;
    let has_headers = show("HIP's headers", headers(clang.as_deref()))?;
    let has_libraries = show("device libraries", libraries(clang.as_deref(), target))?;
    show("cache", cache())?;
    if has_clang && has_libraries {
        show("OpenCL C", trial("kernel.cl", OPENCL, target))?;
        if has_headers {
            show("HIP", trial("kernel.hip", HIP, target))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Says whether the part is in order.
fn show(part: &str, finding: Result<String>) -> io::Result<bool> {
    let is_good = finding.is_ok();
    let mark = if is_good { "ok" } else { "NO" };
    let text = finding.unwrap_or_else(|error| format!("{error:#}"));
    writeln!(io::stdout(), "{mark}  {part:16}  {}", printable(&text))?;
    Ok(is_good)
}

fn program(path: Option<PathBuf>, advice: &str) -> Result<String> {
    let path = path.with_context(|| format!("not found. {advice}"))?;
    let version = rewave_tools::version_number(&path);
    let path = path.display();
    let version = version.with_context(|| format!("{path} tells no version. {advice}"))?;
    let release = version.split('.').next().and_then(|major| major.parse::<u32>().ok());
    let is_too_old = release.is_some_and(|release| release < OLDEST_RELEASE);
    ensure!(!is_too_old, "{path}, version {version}, is too old. {advice}");
    Ok(format!("{path}, version {version}"))
}

fn headers(clang: Option<&Path>) -> Result<String> {
    let headers = Headers::find(clang, &mut Footprint::default());
    let Headers { prefix, version } =
        headers.with_context(|| format!("not found. HIP needs them: {}", Headers::ADVICE))?;
    Ok(format!("{}, version {version}", prefix.join("include").display()))
}

fn libraries(clang: Option<&Path>, target: Target) -> Result<String> {
    let advice = format!("Built-in functions need them: {}", Libraries::ADVICE);
    let libraries = Libraries::find(clang, target.name(), &mut Footprint::default());
    let libraries = libraries.with_context(|| format!("not found. {advice}"))?;
    let folder = libraries.folder.display();
    let processor = target.name();
    ensure!(libraries.know(processor), "those in {folder} are too old for {processor}. {advice}");
    Ok(match libraries.producer() {
        Some(release) => format!("{folder}, built by LLVM {release}"),
        None => folder.to_string(),
    })
}

fn cache() -> Result<String> {
    let cache = user_cache::open(false)?.context("it has no folder: set REWAVE_CACHE_DIR")?;
    let folder = cache.folder().display();
    let probe =
        fs::create_dir_all(cache.folder()).and_then(|()| tempfile::tempfile_in(cache.folder()));
    let usage = probe.and_then(|_| cache.usage()).map_err(|error| {
        anyhow!("cannot use {folder} ({error}): set REWAVE_CACHE_DIR to another folder")
    })?;
    let megabytes = usage.bytes as f64 / f64::from(1 << 20);
    Ok(format!("{folder}, {megabytes:.1} MB of {} MB", cache.limit() >> 20))
}

fn trial(name: &str, text: &str, target: Target) -> Result<String> {
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    let path = Utf8PathBuf::try_from(folder.path().join(name))?;
    fs::write(&path, text)?;
    let id = target.to_string();
    let request = Request { target: Some(&id), must_load: true, ..Request::default() };
    let compiled = Source::new(path.clone()).compile(&request, &mut Footprint::default());
    // The file will be gone, so its name would only puzzle.
    let Compiled { translation, .. } = compiled
        .map_err(|error| anyhow!(format!("{error:#}").replace(path.as_str(), "a kernel")))?;
    if let Some(error) = translation.messages.iter().find(|it| it.level == Level::Error) {
        bail!(
            "clang cannot compile a kernel for {id} ({error}): \
             set CLANG and ROCM_PATH to releases of about the same age"
        );
    }
    Ok(format!("clang compiles a kernel for {id}"))
}
