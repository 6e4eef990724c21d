//! Running the user's llc.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use rewave_cache::{Cache, Digest, digest};
use rewave_isa::{Target, target::Setting};

use crate::{
    footprint::Footprint,
    jobs, process,
    tool::{self, Tool, find_program},
};

/// An llc, and the flags to give it after the level of optimisation and the target.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Llc {
    path: PathBuf,
    flags: Vec<String>,
}

/// There is no llc where one was looked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct LlcNotFound(Search);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum Search {
    #[error("there is no llc at {}", .0.display())]
    At(PathBuf),
    #[error(
        "there is no `llc` or `llc-NN` of LLVM 17 or later on the path, and none in ROCm's folder"
    )]
    Everywhere,
}

impl Llc {
    /// The first of `llc` on the path, the newest `llc-NN` there, and ROCm's.
    /// A plain `llc` is passed over if it is too old for the supported targets.
    pub fn find() -> Result<Llc, LlcNotFound> {
        let path = Tool::Llc.find().ok_or(LlcNotFound(Search::Everywhere))?;
        Ok(Llc { path, flags: Vec::new() })
    }

    /// That at a path, or that of this name on the path.
    pub fn at(path: impl Into<PathBuf>) -> Result<Llc, LlcNotFound> {
        let named = path.into();
        let path = find_program(&named).ok_or(LlcNotFound(Search::At(named)))?;
        Ok(Llc { path, flags: Vec::new() })
    }

    /// Adds flags.
    #[must_use]
    pub fn with_flags(mut self, flags: impl IntoIterator<Item = impl Into<String>>) -> Llc {
        self.flags.extend(flags.into_iter().map(Into::into));
        self
    }

    /// Whether the flags name a level of optimisation.
    #[doc(hidden)]
    pub fn has_level(&self) -> bool {
        self.flags.iter().any(|flag| flag.starts_with("-O"))
    }

    /// The program.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A hash of the program and its flags, which is the same on any machine. A script is known only
    /// by its text and the version that it prints.
    #[doc(hidden)]
    pub fn identity(&self, cache: &Cache) -> Option<Digest> {
        let of_script = || {
            let version = tool::version(&self.path)?;
            let lines = Vec::from_iter(version.lines().filter(|line| !line.contains("Host CPU")));
            Some(digest((fs::read(&self.path).ok()?, lines)))
        };
        let program =
            jobs::identity(&self.path, cache, &mut Footprint::default()).or_else(of_script)?;
        Some(digest((program, &self.flags)))
    }

    /// Gives the assembly, or how llc ended, and what it printed. `poll` may unwind.
    #[doc(hidden)]
    pub fn run(
        &self,
        target: Target,
        module: &str,
        own_flags: &[&str],
        poll: &dyn Fn(),
    ) -> (Result<String, String>, String) {
        let output = match process::run_polling(
            &mut self.command(target, own_flags),
            module.as_bytes(),
            poll,
        ) {
            Ok(output) => output,
            Err(error) => return (Err(error.to_string()), String::new()),
        };
        let result = if output.status.success() {
            Ok(String::from_utf8_lossy(&output.stdout).into_owned())
        } else {
            Err(format!("{} failed ({})", self.path.display(), output.status))
        };
        (result, output.stderr)
    }

    fn command(&self, target: Target, own_flags: &[&str]) -> Command {
        let mut command = Command::new(&self.path);
        command.args(["-mtriple=amdgcn-amd-amdhsa", &format!("-mcpu={}", target.name())]);
        for (name, setting) in [("xnack", target.xnack), ("sramecc", target.sramecc)] {
            let sign = match setting {
                Setting::On => '+',
                Setting::Off => '-',
                Setting::Any => continue,
            };
            command.arg(format!("-mattr={sign}{name}"));
        }
        if target.wide_waves {
            command.arg("-mattr=+wavefrontsize64");
        }
        if target.cu_mode {
            command.arg("-mattr=+cumode");
        }
        if !self.has_level() {
            command.arg("-O2");
        }
        command.args(own_flags).args(&self.flags);
        command
    }
}
