//! Turns HIP, OpenCL C, C and C++ into LLVM IR with the user's clang.
//!
//! This crate is internal to rewave and has no stable API.

mod flags;
mod output;
mod preamble;
mod project;

use std::{
    env, fmt, fs, io,
    process::{Command, Stdio},
    time::Duration,
};

use anyhow::{Context, Result, bail};
use camino::{Utf8Path, Utf8PathBuf};
use wait_timeout::ChildExt;

pub use self::output::{Level, Message};
use self::{preamble::Preamble, project::Project};

/// In place of a target id, asks for IR that becomes SPIR-V.
pub const SPIRV: &str = "spirv64";

pub fn is_source(path: &Utf8Path) -> bool {
    flags::language(path).is_some()
}

/// Whether a source file is meant for a GPU. For C and C++, only its flags can tell.
pub fn is_for_device(path: &Utf8Path, flags: &[String]) -> bool {
    let given = Project::of(path).map(|project| project.flags).unwrap_or_default();
    matches!(flags::language(path), Some("hip" | "cl"))
        || given.iter().chain(flags).any(|it| flags::names_device(it))
}

/// One source file's way to IR.
pub struct Clang {
    path: Utf8PathBuf,
    /// Made by the first compilation.
    scratch: Utf8PathBuf,
    scratch_owner: Option<tempfile::TempDir>,
    /// clang has found no device library, so calls into it are left unknown.
    lacks_library: bool,
    preamble: Option<Preamble>,
}

/// What one compilation is asked for.
#[derive(Clone, Copy, Default)]
pub struct Request<'a> {
    /// They come after those that the project's files give.
    pub flags: &'a [String],
    /// A target id, which overrides that of the flags.
    pub target: Option<&'a str>,
    /// An editor's buffer, to read in place of the file.
    pub unsaved: Option<&'a str>,
    /// Whether more compilations will follow, so that precompiling the headers pays.
    pub is_repeated: bool,
    /// Polled while clang runs. Once it holds, clang is ended and the result is [`Interrupted`].
    pub is_unwanted: Option<&'a dyn Fn() -> bool>,
}

#[derive(Clone, Debug, Default)]
pub struct Translation {
    /// `None` if there are errors.
    pub ir: Option<String>,
    /// clang's diagnostics as it wrote them.
    pub log: String,
    pub messages: Vec<Message>,
    /// The source, its headers, and the files that gave flags.
    pub dependencies: Vec<Utf8PathBuf>,
    /// What the paths of the debug information are relative to.
    pub directory: Utf8PathBuf,
}

#[derive(Debug)]
pub struct Interrupted;

impl fmt::Display for Interrupted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("clang was interrupted")
    }
}

impl std::error::Error for Interrupted {}

/// A command line without its output, and where it runs.
#[derive(Clone, PartialEq)]
struct Invocation {
    directory: Utf8PathBuf,
    arguments: Vec<String>,
}

/// What a run of clang left, apart from its output file.
#[derive(Clone, Default)]
struct Run {
    succeeded: bool,
    log: String,
    dependencies: Vec<Utf8PathBuf>,
}

impl Clang {
    pub fn new(path: Utf8PathBuf) -> Self {
        let (scratch, scratch_owner, lacks_library, preamble) = Default::default();
        Self { path, scratch, scratch_owner, lacks_library, preamble }
    }

    pub fn translate(&mut self, request: Request<'_>) -> Result<Translation> {
        if self.scratch_owner.is_none() {
            let folder = tempfile::Builder::new().prefix("rewave").tempdir()?;
            self.scratch = folder.path().to_owned().try_into()?;
            self.path = camino::absolute_utf8(&self.path)?;
            self.scratch_owner = Some(folder);
        }
        let path = &self.path;
        let saved = || fs::read(path).with_context(|| format!("cannot read {path}"));
        let text = request.unsaved.map_or_else(saved, |text| Ok(text.into()))?;
        let project = Project::of(path)?;
        let given =
            [project.flags, flags::anchored(request.flags, &camino::absolute_utf8(".")?)].concat();
        let mut invocation = Invocation {
            directory: project.directory,
            arguments: flags::arguments(path, request.target, &given)?,
        };
        invocation.arguments.extend(self.lacks_library.then(|| "-nogpulib".into()));

        let mut run = self.compile(&invocation, &text, request)?;
        if !self.lacks_library && run.log.contains("error: cannot find ROCm device library") {
            self.lacks_library = true;
            return self.translate(request);
        }
        let ir = run.succeeded.then(|| fs::read_to_string(self.scratch.join("out.ll")));
        run.dependencies.retain(|file| !file.starts_with(&self.scratch));
        run.dependencies.extend(project.files.into_iter().chain([self.path.clone()]));
        let messages = output::messages(&run.log, &invocation.directory, run.succeeded);
        run.dependencies.extend(messages.iter().filter_map(Message::missing_header).flatten());
        run.dependencies.sort();
        run.dependencies.dedup();
        Ok(Translation {
            ir: ir.transpose().context("cannot read clang's output")?,
            messages,
            log: run.log,
            dependencies: run.dependencies,
            directory: invocation.directory,
        })
    }

    fn compile(
        &mut self,
        invocation: &Invocation,
        text: &[u8],
        request: Request<'_>,
    ) -> Result<Run> {
        if request.is_repeated
            && let Some(run) = self.compile_after_preamble(invocation, text, request)?
        {
            return Ok(run);
        }
        let mut arguments = vec![self.spelled(invocation)];
        if request.unsaved.is_some() {
            arguments.extend(self.stand_in(text)?);
        }
        self.run(invocation, &arguments, "out.ll", request)
    }

    /// The source's path, relative if it can be, so that the IR is the same in any checkout.
    fn spelled(&self, invocation: &Invocation) -> String {
        let relative = self.path.strip_prefix(&invocation.directory).ok();
        relative
            .filter(|path| !path.as_str().starts_with(['-', '@']))
            .unwrap_or(&self.path)
            .to_string()
    }

    /// The flags that make clang read `text` under the source's name.
    fn stand_in(&self, text: &[u8]) -> Result<[String; 2]> {
        let (copy, overlay) = (self.scratch.join("buffer"), self.scratch.join("overlay.json"));
        let file =
            serde_json::json!({"type": "file", "name": self.path, "external-contents": copy});
        let roots = serde_json::json!({"version": 0, "use-external-names": false, "roots": [file]});
        fs::write(&copy, text)?;
        fs::write(&overlay, roots.to_string())?;
        Ok(["-ivfsoverlay".into(), overlay.into()])
    }

    fn run(
        &self,
        invocation: &Invocation,
        more: &[String],
        output: &str,
        request: Request<'_>,
    ) -> Result<Run> {
        let (log, rules) = (self.scratch.join("log"), self.scratch.join("rules"));
        fs::write(&rules, "")?;
        let start = |program: &str| {
            Command::new(program)
                .current_dir(&invocation.directory)
                .args(&invocation.arguments)
                .args(["-MD", "-MT", "out", "-MF", rules.as_str(), "-o"])
                .arg(self.scratch.join(output))
                .args(more)
                .stdin(Stdio::null())
                .stdout(Stdio::null())
                .stderr(fs::File::create(&log)?)
                .spawn()
        };
        let is_missing = |error: &io::Error| error.kind() == io::ErrorKind::NotFound;
        let mut attempts = programs().into_iter().map(|program| (start(&program), program));
        let Some((child, program)) = attempts.find(|it| !it.0.as_ref().is_err_and(is_missing))
        else {
            bail!(
                "{} needs clang, which was not found: install it, or set CLANG to its path",
                self.path
            );
        };
        let mut child = child.with_context(|| format!("cannot run {program}"))?;
        let status = loop {
            if let Some(status) = child.wait_timeout(Duration::from_millis(10))? {
                break status;
            }
            if request.is_unwanted.is_some_and(|is_unwanted| is_unwanted()) {
                child.kill()?;
                child.wait()?;
                bail!(Interrupted);
            }
        };
        let mut log = String::from_utf8_lossy(&fs::read(log)?).into_owned();
        if !status.success() && !log.contains("error: ") {
            log += &format!("error: {program} failed ({status})\n");
        }
        // clang removes the file when a header is missing.
        let rules = fs::read_to_string(rules).unwrap_or_default();
        let dependencies = output::prerequisites(&rules, &invocation.directory);
        Ok(Run { succeeded: status.success(), log, dependencies })
    }
}

fn programs() -> Vec<String> {
    if let Ok(program) = env::var("CLANG") {
        return vec![program];
    }
    let rocm = env::var("ROCM_PATH").unwrap_or_else(|_| "/opt/rocm".into());
    let releases = (16..=22).rev().map(|release| format!("clang-{release}"));
    [format!("{rocm}/llvm/bin/clang")].into_iter().chain(releases).chain(["clang".into()]).collect()
}
