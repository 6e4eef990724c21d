//! The input and the flags that every command shares.

mod engine;
mod source;
mod spirv;
mod targets;
mod triton;

use std::{
    fs::File,
    io::{self, Read},
    num::NonZeroUsize,
};

use anyhow::{Context, Result, anyhow, bail};
use camino::{Utf8Path, Utf8PathBuf};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use rewave_db::{
    Effort, Emit, Engine, FileId, Host, MAX_MODULE_BYTES, Options, Pass, Snapshot, SpirvOptions,
    Target,
};
use rewave_tools::{
    bitcode,
    text::{self, Syntax},
};

pub(crate) use self::{
    source::Placed,
    spirv::Flags as SpirvFlags,
    triton::{Launch, Metadata},
};
use crate::{diagnostics, progress, usage::usage_error, user_cache};

/// A command that has one input keeps it under this id.
pub(crate) const FILE: FileId = FileId(0);

/// How a code object starts: 64-bit ELF for the HSA runtime.
const CODE_OBJECT: &[u8] = b"\x7fELF\x02\x01\x01\x40";

#[derive(Clone, clap::Args)]
pub(crate) struct Input {
    /// LLVM IR as text or bitcode, assembly, a binary, source for clang, or `-` for standard input
    #[arg(value_name = "INPUT")]
    pub(crate) path: Utf8PathBuf,
    /// The target, as in `gfx942` or `gfx942:xnack-`; for `report` and `check`, a list with commas
    /// [default: what the input names, or gfx942]
    #[arg(long, value_name = "CPU", value_delimiter = ',')]
    pub(crate) mcpu: Vec<Target>,
    #[command(flatten)]
    engine: engine::Flags,
    #[command(flatten)]
    clang: source::ClangFlags,
    /// With 0, skip the passes that only make the code better
    #[arg(short = 'O', value_name = "LEVEL", default_value_t = 2, value_parser = clap::value_parser!(u8).range(0..=3))]
    level: u8,
    /// Leave out an optional pass of the native engine, to find the one at fault
    #[arg(long = "disable-pass", value_name = "NAME", value_delimiter = ',', value_parser = pass_parser(), hide_possible_values = true)]
    disabled_passes: Vec<Pass>,
    /// How many threads to use; the output never depends on it [default: all cores]
    #[arg(long, short, value_name = "N")]
    pub(crate) jobs: Option<NonZeroUsize>,
    /// Neither read nor write the disk cache
    #[arg(long)]
    no_cache: bool,
    #[arg(skip)]
    pub(crate) records_timings: bool,
    #[arg(skip)]
    spirv: SpirvOptions,
    /// Whether the output is SPIR-V, so that sources are compiled for that.
    #[arg(skip)]
    is_for_spirv: bool,
}

fn pass_parser() -> impl TypedValueParser<Value = Pass> {
    let names = Pass::ALL.iter().map(|pass| pass.name());
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Pass>())
}

/// What an input holds.
pub(crate) enum Module {
    Ir(String),
    Assembly(String),
    Binary(Vec<u8>),
}

impl Module {
    pub(crate) fn text(&self) -> Option<&str> {
        match self {
            Module::Ir(text) | Module::Assembly(text) => Some(text),
            Module::Binary(_) => None,
        }
    }
}

/// In lower case, without its dot.
pub(crate) fn ending(path: &Utf8Path) -> String {
    path.extension().unwrap_or_default().to_ascii_lowercase()
}

impl Input {
    pub(crate) fn is_standard_input(&self) -> bool {
        self.path == "-"
    }

    pub(crate) fn name(&self) -> &str {
        if self.is_standard_input() { "<stdin>" } else { self.path.as_str() }
    }

    pub(crate) fn for_target(&self, target: Option<Target>) -> Input {
        Input { mcpu: Vec::from_iter(target), ..self.clone() }
    }

    /// The one that is asked for, unless it is left to the input's own text.
    pub(crate) fn target(&self) -> Result<Option<Target>> {
        match self.mcpu[..] {
            [] if ending(&self.path) == "llir" => {
                Metadata::beside(&self.path)?.map(|metadata| metadata.target()).transpose()
            }
            [] => Ok(None),
            [only] => Ok(Some(only)),
            _ => Err(usage_error("only `report` and `check` take several targets")),
        }
    }

    /// The same input, for a command that can write SPIR-V.
    pub(crate) fn with_spirv(&self, flags: &SpirvFlags, is_for_spirv: bool) -> Input {
        Input { spirv: flags.options(), is_for_spirv, ..self.clone() }
    }

    /// A host with no files yet.
    pub(crate) fn host(&self) -> Result<Host> {
        self.host_for(self.target()?)
    }

    pub(crate) fn host_for(&self, target: Option<Target>) -> Result<Host> {
        let mut options = Options::default();
        (options.target, options.jobs) = (target, self.jobs);
        options.effort = if self.level == 0 { Effort::Minimal } else { Effort::Full };
        options.records_timings = self.records_timings;
        options.spirv = self.spirv.clone();
        options.engine = self.engine.engine()?;
        options.disabled_passes.clone_from(&self.disabled_passes);
        if options.engine != Engine::Native && !self.disabled_passes.is_empty() {
            return Err(usage_error("`--disable-pass` is for the native engine"));
        }
        options.cache = user_cache::open(self.no_cache)?;
        Ok(Host::new(options))
    }

    pub(crate) fn read_module(&self) -> Result<Module> {
        self.module(self.read()?)
    }

    pub(crate) fn load(&self, host: &mut Host, file: FileId, module: Module) -> Result<()> {
        match module {
            Module::Ir(text) => host.set_text(file, text),
            Module::Assembly(text) => host.set_assembly(file, text),
            Module::Binary(bytes) => {
                host.set_binary(file, &bytes)
                    .with_context(|| format!("cannot read {}", self.name()))?;
            }
        }
        Ok(())
    }

    /// Analyses the input once, shows its diagnostics, and says whether it is free of errors.
    pub(crate) fn analyse(&self) -> Result<(Snapshot, bool)> {
        self.analyse_module(self.read_module()?)
    }

    pub(crate) fn analyse_bytes(&self, bytes: Vec<u8>) -> Result<(Snapshot, bool)> {
        self.analyse_module(self.module(bytes)?)
    }

    pub(crate) fn analyse_module(&self, module: Module) -> Result<(Snapshot, bool)> {
        // Freeing a database takes longer than leaving it to the end of the process.
        let host = Box::leak(Box::new(self.host()?));
        self.load(host, FILE, module)?;
        let snapshot = host.snapshot(FILE);
        if snapshot.is_spirv()? && !self.is_for_spirv {
            bail!(
                "{} is for spirv64, which has no AMDGPU code or resources: \
                 build it with `-o FILE.spv`",
                self.name()
            );
        }
        let found = progress::show(&snapshot.progress(), || snapshot.diagnostics())?;
        let is_sound = !diagnostics::has_errors(&found);
        self.show(&snapshot, &self.place(&snapshot, found)?);
        Ok((snapshot, is_sound))
    }

    /// The input itself if it is a code object, and otherwise its build. `None` if it has errors.
    pub(crate) fn code_object(&self) -> Result<Option<Vec<u8>>> {
        let bytes = self.read()?;
        if bytes.starts_with(CODE_OBJECT) {
            return Ok(Some(bytes));
        }
        let (snapshot, is_sound) = self.analyse_bytes(bytes)?;
        Ok(is_sound.then(|| snapshot.build(Emit::CodeObject)).transpose()?)
    }

    pub(crate) fn read(&self) -> Result<Vec<u8>> {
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

    fn module(&self, mut bytes: Vec<u8>) -> Result<Module> {
        let (name, ending) = (self.name(), ending(&self.path));
        if rewave_db::is_binary(&bytes) || matches!(&*ending, "hsaco" | "co" | "hipfb") {
            return Ok(Module::Binary(bytes));
        }
        if rewave_tools::is_source(&self.path) {
            return Ok(Module::Ir(self.translate()?));
        }
        if bitcode::is_bitcode(&bytes) {
            let text = bitcode::disassemble(&bytes, self.engine.llc().as_deref());
            bytes = text.with_context(|| format!("cannot read {name}"))?;
        }
        let is_directive = |line: &[u8]| line.trim_ascii_start().starts_with(b".amdgcn_target");
        let is_assembly = matches!(&*ending, "s" | "amdgcn")
            || self.is_standard_input()
                && bytes.split(|&byte| byte == b'\n').take(100).any(is_directive);
        if is_assembly {
            return Ok(Module::Assembly(self.decode(bytes, Syntax::Assembly)?));
        }
        Ok(Module::Ir(self.decode(bytes, Syntax::Ir)?))
    }

    fn decode(&self, bytes: Vec<u8>, syntax: Syntax) -> Result<String> {
        text::decode(bytes, syntax).map_err(|it| anyhow!("{}:{}: {it}", self.name(), it.line))
    }
}
