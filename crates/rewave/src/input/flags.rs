//! The flags that every command shares, and the host that they ask for.

use std::{
    num::NonZeroUsize,
    str::FromStr,
    sync::{Arc, OnceLock},
};

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use rewave_db::{Cache, Effort, Engine, Host, Options, Pass, SpirvOptions, Target, UnknownTarget};
use rewave_source::Goal;

use super::{engine, module::ending, source, spirv, triton::Metadata};
use crate::{usage::usage_error, user_cache};

#[derive(Clone, clap::Args)]
pub(crate) struct Input {
    /// LLVM IR as text or bitcode, assembly, a binary, source for clang, or `-` for standard input
    #[arg(value_name = "INPUT")]
    pub(crate) path: Utf8PathBuf,
    /// The target, as in `gfx942` or `gfx942:xnack-`; for `report`, `check` and a bundle, a list
    /// with commas; for the first two, `all` that the inputs hold [default: what the input names, or gfx942]
    #[arg(long, value_name = "CPU", value_delimiter = ',')]
    pub(crate) mcpu: Vec<Mcpu>,
    #[command(flatten)]
    pub(super) engine: engine::Flags,
    #[command(flatten)]
    pub(super) clang: source::ClangFlags,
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
    /// Clones share it, and so what is known of its server.
    #[arg(skip)]
    cache: Arc<OnceLock<Option<Cache>>>,
    #[arg(skip)]
    pub(crate) records_timings: bool,
    #[arg(skip)]
    spirv: SpirvOptions,
    /// Whether the output is SPIR-V, so that sources are compiled for that.
    #[arg(skip)]
    pub(super) is_for_spirv: bool,
    /// Whether the output is a code object, which can leave no call for a linker.
    #[arg(skip)]
    pub(crate) must_load: bool,
    /// Whether the output is assembly, which cannot be joined from parts.
    #[arg(skip)]
    pub(crate) is_for_assembly: bool,
}

/// One entry of `--mcpu`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mcpu {
    All,
    One(Target),
}

impl Mcpu {
    pub(crate) fn target(&self) -> Option<Target> {
        if let Mcpu::One(target) = self { Some(*target) } else { None }
    }
}

impl FromStr for Mcpu {
    type Err = UnknownTarget;

    fn from_str(text: &str) -> Result<Mcpu, UnknownTarget> {
        if text == "all" { Ok(Mcpu::All) } else { text.parse().map(Mcpu::One) }
    }
}

fn pass_parser() -> impl TypedValueParser<Value = Pass> {
    let names = Pass::ALL.iter().map(|pass| pass.name());
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Pass>())
}

impl Input {
    pub(crate) fn is_standard_input(&self) -> bool {
        self.path == "-"
    }

    pub(super) fn is_source(&self) -> bool {
        rewave_tools::is_source(&self.path)
    }

    /// Its target is in the JSON beside it.
    pub(super) fn is_triton_ir(&self) -> bool {
        ending(&self.path) == "llir"
    }

    pub(crate) fn has_several_targets(&self) -> bool {
        self.mcpu.len() > 1 || self.wants_all_targets()
    }

    pub(crate) fn wants_all_targets(&self) -> bool {
        self.mcpu.contains(&Mcpu::All)
    }

    /// Those that `--mcpu` lists.
    pub(super) fn targets(&self) -> Result<Vec<Target>> {
        let listed = self.mcpu.iter().map(Mcpu::target).collect::<Option<_>>();
        listed.ok_or_else(|| usage_error("only `report` and `check` take `--mcpu all`"))
    }

    pub(crate) fn name(&self) -> &str {
        if self.is_standard_input() { "<stdin>" } else { self.path.as_str() }
    }

    pub(crate) fn for_target(&self, target: Option<Target>) -> Input {
        Input { mcpu: Vec::from_iter(target.map(Mcpu::One)), ..self.clone() }
    }

    /// The same flags, for a file that is read beside others.
    pub(crate) fn for_file(&self, path: &Utf8Path) -> Input {
        Input { path: path.into(), clang: self.clang.unshared(), ..self.clone() }
    }

    /// The same flags, for a file that will be read after each save.
    pub(crate) fn watching(&self, path: &Utf8Path) -> Input {
        Input { path: path.into(), clang: self.clang.watching(path), ..self.clone() }
    }

    /// The one that is asked for, unless it is left to the input's own text.
    pub(crate) fn target(&self) -> Result<Option<Target>> {
        match self.targets()?[..] {
            [] if self.is_triton_ir() => {
                Metadata::beside(&self.path)?.map(|metadata| metadata.target()).transpose()
            }
            [] => Ok(None),
            [only] => Ok(Some(only)),
            _ => Err(usage_error(
                "only `report`, `check` and `build --emit bundle` take several targets",
            )),
        }
    }

    /// The same input, for a command that can write SPIR-V.
    pub(crate) fn with_spirv(&self, flags: &spirv::Flags, is_for_spirv: bool) -> Input {
        Input { spirv: flags.options(), is_for_spirv, ..self.clone() }
    }

    /// How far clang takes a source. `-O0` is a flag for llc, so it leaves the code to that.
    pub(super) fn goal(&self) -> Goal {
        let leaves_code_to_clang =
            self.is_source() && !self.is_for_spirv && self.engine.is_any_llvm() && self.level > 0;
        match (leaves_code_to_clang, self.is_for_assembly) {
            (false, _) => Goal::Ir,
            (true, false) => Goal::Code,
            (true, true) => Goal::Assembly,
        }
    }

    pub(super) fn cache(&self) -> Result<Option<&Cache>> {
        if let Some(cache) = self.cache.get() {
            return Ok(cache.as_ref());
        }
        let opened = user_cache::open(self.no_cache)?;
        Ok(self.cache.get_or_init(|| opened).as_ref())
    }

    /// A host with no files yet.
    pub(crate) fn host(&self) -> Result<Host> {
        self.host_for(self.target()?)
    }

    pub(crate) fn host_for(&self, target: Option<Target>) -> Result<Host> {
        let mut options = Options::default();
        options.target = target;
        options.jobs = self.jobs;
        options.effort = if self.level == 0 { Effort::Minimal } else { Effort::Full };
        options.records_timings = self.records_timings;
        options.spirv = self.spirv.clone();
        let has_clangs_code = self.goal() != Goal::Ir;
        if !has_clangs_code {
            options.engine = self.engine.engine()?;
        }
        options.disabled_passes.clone_from(&self.disabled_passes);
        let is_native = options.engine == Engine::Native && !has_clangs_code;
        if !is_native && !self.disabled_passes.is_empty() {
            return Err(usage_error("`--disable-pass` is for the native engine"));
        }
        options.cache = self.cache()?.cloned();
        Ok(Host::new(options))
    }
}
