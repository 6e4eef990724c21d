//! The flags that choose who generates code.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use camino::Utf8PathBuf;
use rewave_db::{Engine, Llc};

use crate::usage::usage_error;

#[derive(Clone, clap::Args)]
pub(super) struct Flags {
    /// Who generates code from IR
    #[arg(long, value_enum, default_value_t = Choice::Native)]
    engine: Choice,
    /// The llc to run [default: llc, the newest llc-NN, or ROCm's]
    #[arg(long, value_name = "PATH")]
    llc: Option<Utf8PathBuf>,
    /// A flag for llc; may be repeated
    #[arg(long, value_name = "FLAG", allow_hyphen_values = true)]
    llc_arg: Vec<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Choice {
    /// rewave's own back end
    Native,
    /// Your own llc, or for a source file your own clang
    Llvm,
}

impl Flags {
    /// The llc that is named or found, whatever the engine.
    pub(super) fn llc(&self) -> Option<PathBuf> {
        self.llc.as_ref().map_or_else(Llc::find, Llc::at).ok().map(|llc| llc.path().into())
    }

    /// Whether it is LLVM, with nothing said of llc.
    pub(super) fn is_any_llvm(&self) -> bool {
        matches!(self.engine, Choice::Llvm) && self.llc.is_none() && self.llc_arg.is_empty()
    }

    pub(super) fn engine(&self) -> Result<Engine> {
        let llc = match (self.engine, &self.llc) {
            (Choice::Native, None) if self.llc_arg.is_empty() => return Ok(Engine::Native),
            (Choice::Native, _) => {
                return Err(usage_error("`--llc` and `--llc-arg` need `--engine llvm`"));
            }
            (Choice::Llvm, Some(path)) => Llc::at(path)?,
            (Choice::Llvm, None) => Llc::find()
                .map_err(|error| anyhow!("{error}: install LLVM, or give `--llc PATH`"))?,
        };
        Ok(Engine::Llvm(llc.with_flags(&self.llc_arg)))
    }
}
