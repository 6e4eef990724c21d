//! What the user may set in the editor.

use anyhow::Result;
use rewave_db::{Engine, Llc, Options};
use rewave_source::Goal;
use serde::Deserialize;

/// An empty string stands for the default.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Settings {
    mcpu: String,
    engine: EngineName,
    llc: String,
    llc_args: Vec<String>,
    spirv_version: String,
    spirv_extensions: Vec<String>,
    pub(super) clang_args: Vec<String>,
    /// For clients that have no code lenses.
    pub(super) figures_as_hints: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum EngineName {
    #[default]
    Auto,
    Native,
    Llvm,
}

impl Settings {
    /// For source files. Their code is clang's own, unless another engine or an llc is named.
    pub(super) fn goal(&self) -> Goal {
        match self.engine {
            EngineName::Native => Goal::Ir,
            EngineName::Llvm if self.names_llc() => Goal::Ir,
            EngineName::Auto | EngineName::Llvm => Goal::Code,
        }
    }

    fn names_llc(&self) -> bool {
        !self.llc.is_empty() || !self.llc_args.is_empty()
    }

    /// Whether they ask for an llc on IR that the options lack.
    pub(super) fn lack_llc(&self, options: &Options) -> bool {
        self.engine == EngineName::Llvm && options.engine == Engine::Native
    }

    pub(super) fn apply(&self, mut options: Options) -> Result<Options> {
        options.target = if self.mcpu.is_empty() { None } else { Some(self.mcpu.parse()?) };
        let llc = || if self.llc.is_empty() { Llc::find() } else { Llc::at(&self.llc) };
        options.engine = match self.engine {
            EngineName::Auto | EngineName::Native => Engine::Native,
            // Source files need none.
            EngineName::Llvm if !self.names_llc() => {
                Llc::find().map_or(Engine::Native, Engine::Llvm)
            }
            EngineName::Llvm => Engine::Llvm(llc()?.with_flags(&self.llc_args)),
        };
        options.spirv.version = match self.spirv_version.as_str() {
            "" => Default::default(),
            version => version.parse()?,
        };
        options.spirv.extensions =
            self.spirv_extensions.iter().map(|name| name.parse()).collect::<Result<_, _>>()?;
        Ok(options)
    }
}
