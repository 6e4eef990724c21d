//! The input and the flags that every command shares.

mod bitcode;

use std::{
    fs::File,
    io::{self, Read},
    num::NonZeroUsize,
};

use anyhow::{Context, Result, bail};
use camino::Utf8PathBuf;
use rewave_db::{Emit, Host, MAX_MODULE_BYTES, Options, Snapshot, Target};

use crate::diagnostics;

const ELF_MAGIC: &[u8] = b"\x7fELF";

#[derive(clap::Args)]
pub(crate) struct Input {
    /// LLVM IR as text or bitcode, or `-` for standard input; `run` also takes a code object
    #[arg(value_name = "INPUT")]
    pub(crate) path: Utf8PathBuf,
    /// The target, as in `gfx942` or `gfx942:xnack-` [default: what the input names, or gfx942]
    #[arg(long, value_name = "CPU")]
    mcpu: Option<Target>,
    /// Who generates code from IR
    #[arg(long, value_enum, default_value_t = Engine::Native)]
    engine: Engine,
    /// How many threads to use; the output never depends on it [default: all cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Neither read nor write a disk cache
    #[arg(long)]
    no_cache: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Engine {
    /// rewave's own back end
    Native,
}

impl Input {
    pub(crate) fn is_standard_input(&self) -> bool {
        self.path == "-"
    }

    pub(crate) fn name(&self) -> &str {
        if self.is_standard_input() { "<stdin>" } else { self.path.as_str() }
    }

    /// A host with no text yet.
    pub(crate) fn host(&self) -> Host {
        let mut options = Options::default();
        (options.target, options.jobs) = (self.mcpu, self.jobs);
        Host::new(options)
    }

    pub(crate) fn read_ir(&self) -> Result<String> {
        self.ir(self.read()?)
    }

    /// Analyses the input once, shows its diagnostics, and says whether it is free of errors.
    pub(crate) fn analyse(&self) -> Result<(Snapshot, bool)> {
        self.analyse_text(self.read_ir()?)
    }

    fn analyse_text(&self, text: String) -> Result<(Snapshot, bool)> {
        // Freeing a database takes longer than leaving it to the end of the process.
        let host = Box::leak(Box::new(self.host()));
        host.set_text(text);
        let snapshot = host.snapshot();
        let found = snapshot.diagnostics()?;
        diagnostics::show(self.name(), snapshot.text(), &found);
        Ok((snapshot, !diagnostics::has_errors(&found)))
    }

    /// The input itself if it is a code object, and otherwise its build. `None` if it has errors.
    pub(crate) fn code_object(&self) -> Result<Option<Vec<u8>>> {
        let bytes = self.read()?;
        if bytes.starts_with(ELF_MAGIC) {
            return Ok(Some(bytes));
        }
        let (snapshot, is_sound) = self.analyse_text(self.ir(bytes)?)?;
        Ok(is_sound.then(|| snapshot.build(Emit::CodeObject)).transpose()?)
    }

    fn read(&self) -> Result<Vec<u8>> {
        let limit = MAX_MODULE_BYTES as u64;
        let mut bytes = Vec::new();
        let mut read = || -> io::Result<u64> {
            if self.is_standard_input() {
                return Ok(io::stdin().take(limit + 1).read_to_end(&mut bytes)? as u64);
            }
            let file = File::open(&self.path)?;
            match file.metadata()?.len() {
                size if size > limit => return Ok(size),
                size => bytes.reserve_exact(size as usize + 1),
            }
            Ok(file.take(limit + 1).read_to_end(&mut bytes)? as u64)
        };
        if read().with_context(|| format!("cannot read {}", self.name()))? > limit {
            bail!("{} is larger than the limit of {limit} bytes", self.name());
        }
        Ok(bytes)
    }

    fn ir(&self, mut bytes: Vec<u8>) -> Result<String> {
        let name = self.name();
        if bytes.starts_with(ELF_MAGIC) {
            bail!("{name} is an ELF file, and this command takes LLVM IR");
        }
        match self.path.extension() {
            Some("s" | "amdgcn") => bail!("{name} is assembly, and this command takes LLVM IR"),
            Some("hip" | "cl" | "c" | "cpp") => {
                bail!("{name} is source code: turn it into LLVM IR with `clang -S -emit-llvm`")
            }
            _ => {}
        }
        if bitcode::is_bitcode(&bytes) {
            bytes = bitcode::disassemble(&bytes).with_context(|| format!("cannot read {name}"))?;
        }
        String::from_utf8(bytes).or_else(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
            bail!("{name}:{line}: this is not UTF-8 text")
        })
    }
}
