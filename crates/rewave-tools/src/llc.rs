//! Running the user's llc.

use std::{
    fmt,
    io::{self, Read, Seek, Write},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::mpsc::{self, RecvTimeoutError},
    time::Duration,
};

use rewave_isa::{Target, target::Setting};

use crate::{Tool, find_program};

/// How often a running llc is checked for being no longer wanted.
const POLL: Duration = Duration::from_millis(10);

/// An llc, and the flags to give it after the level of optimisation and the target.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Llc {
    path: PathBuf,
    flags: Vec<String>,
}

/// There is no llc where one was looked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LlcNotFound(Option<PathBuf>);

impl fmt::Display for LlcNotFound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(path) => write!(f, "there is no llc at {}", path.display()),
            None => {
                f.write_str("there is no `llc` or `llc-NN` of LLVM 17 or later on the path, and none in ROCm's folder")
            }
        }
    }
}

impl std::error::Error for LlcNotFound {}

impl Llc {
    /// The first of `llc` on the path, the newest `llc-NN` there, and that of `ROCM_PATH` or
    /// `/opt/rocm`. A plain `llc` is passed over if it is too old for the supported targets.
    pub fn find() -> Result<Llc, LlcNotFound> {
        let path = Tool::Llc.find().ok_or(LlcNotFound(None))?;
        Ok(Llc { path, flags: Vec::new() })
    }

    /// That at a path, or that of this name on the path.
    pub fn at(path: impl Into<PathBuf>) -> Result<Llc, LlcNotFound> {
        let path = path.into();
        Ok(Llc { path: find_program(&path).ok_or(LlcNotFound(Some(path)))?, flags: Vec::new() })
    }

    /// Adds flags.
    #[must_use]
    pub fn with_flags(mut self, flags: impl IntoIterator<Item = impl Into<String>>) -> Llc {
        self.flags.extend(flags.into_iter().map(Into::into));
        self
    }

    /// Whether the flags name a level of optimisation.
    pub fn has_level(&self) -> bool {
        self.flags.iter().any(|flag| flag.starts_with("-O"))
    }

    /// The program.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A hash of the program, its version and its flags, which is the same on any machine.
    pub fn identity(&self) -> Option<[u8; 32]> {
        let version = Command::new(&self.path).arg("--version").output().ok()?.stdout;
        let version = String::from_utf8_lossy(&version);
        let lines = version.lines().filter(|line| !line.contains("Host CPU"));
        let mut hasher = blake3::Hasher::new();
        hasher.update_reader(std::fs::File::open(&self.path).ok()?).ok()?;
        for part in lines.chain(self.flags.iter().map(String::as_str)) {
            hasher.update(part.as_bytes()).update(&[0]);
        }
        Some(hasher.finalize().into())
    }

    /// Gives the assembly, or how llc ended, and what it printed. `poll` may unwind.
    pub fn run(
        &self,
        target: Target,
        module: &str,
        own_flags: &[&str],
        poll: &dyn Fn(),
    ) -> (Result<String, String>, String) {
        let mut command = Command::new(&self.path);
        command.args(["-mtriple=amdgcn-amd-amdhsa", &format!("-mcpu={}", target.name())]);
        for (name, setting) in [("xnack", target.xnack), ("sramecc", target.sramecc)] {
            let sign = if setting == Setting::On { '+' } else { '-' };
            command.args((setting != Setting::Any).then(|| format!("-mattr={sign}{name}")));
        }
        command.args(target.wide_waves.then_some("-mattr=+wavefrontsize64"));
        command.args(target.cu_mode.then_some("-mattr=+cumode"));
        command.args((!self.has_level()).then_some("-O2"));
        command.args(own_flags).args(&self.flags);
        let program = self.path.display();
        match capture(command, module, poll) {
            Err(error) => (Err(format!("cannot run {program}: {error}")), String::new()),
            Ok((status, out, said)) if status.success() => (Ok(out), said),
            Ok((status, _, said)) => (Err(format!("{program} failed ({status})")), said),
        }
    }
}

/// Ends the process if the wait for it is cancelled.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        // It may have ended already.
        _ = (self.0.kill(), self.0.wait());
    }
}

fn capture(
    mut command: Command,
    input: &str,
    poll: &dyn Fn(),
) -> io::Result<(std::process::ExitStatus, String, String)> {
    let text = |from: &mut dyn Read| {
        let mut bytes = Vec::new();
        from.read_to_end(&mut bytes).map(|_| String::from_utf8_lossy(&bytes).into_owned())
    };
    let (mut stdin, mut stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    stdin.write_all(input.as_bytes())?;
    stdin.rewind()?;
    let mut child =
        Running(command.stdin(stdin).stdout(Stdio::piped()).stderr(stderr.try_clone()?).spawn()?);
    let mut stdout = child.0.stdout.take().expect("it is piped");
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new().spawn(move || sender.send(text(&mut stdout)))?;
    let out = loop {
        match receiver.recv_timeout(POLL) {
            Err(RecvTimeoutError::Timeout) => poll(),
            result => break result.map_err(io::Error::other)??,
        }
    };
    let status = child.0.wait()?;
    stderr.rewind()?;
    Ok((status, out, text(&mut stderr)?))
}
