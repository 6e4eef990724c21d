//! What the user may set in the editor.

use anyhow::{Context, Result};
use rewave_db::{Engine, Llc, Options};
use serde::Deserialize;
use serde_json::Value;

use super::Server;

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
    Native,
    Llvm,
}

impl Settings {
    fn apply(&self, mut options: Options) -> Result<Options> {
        options.target =
            Some(&self.mcpu).filter(|id| !id.is_empty()).map(|id| id.parse()).transpose()?;
        let llc = || if self.llc.is_empty() { Llc::find() } else { Llc::at(&self.llc) };
        options.engine = match self.engine {
            EngineName::Native => Engine::Native,
            EngineName::Llvm => Engine::Llvm(llc()?.with_flags(&self.llc_args)),
        };
        let version = Some(&self.spirv_version).filter(|text| !text.is_empty());
        options.spirv.version = version.map(|text| text.parse()).transpose()?.unwrap_or_default();
        options.spirv.extensions =
            self.spirv_extensions.iter().map(|name| name.parse()).collect::<Result<_, _>>()?;
        Ok(options)
    }
}

impl Server {
    /// Bad settings leave the last good ones in force.
    pub(super) fn configure(&mut self, given: &Value) -> Result<()> {
        if !given.is_object() {
            return Ok(());
        }
        let settings = Settings::deserialize(given).context("the settings are ignored")?;
        if settings != self.settings {
            let options = settings.apply(self.workspace.options().clone());
            self.workspace.set_options(options.context("the settings are ignored")?);
            self.settings = settings;
            for uri in Vec::from_iter(self.documents.keys().cloned()) {
                self.reconfigure(&uri);
            }
        }
        Ok(())
    }
}
