//! Finds and reads the budgets of `rewave.toml`.

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use rewave_report::check::Config;
use rewave_tools::{
    Footprint,
    text::{self, Syntax},
};

/// Reads the file that is named, or else the nearest. With neither, there are no budgets.
pub(crate) fn load(
    named: Option<&Utf8Path>,
    input: &Utf8Path,
    footprint: &mut Footprint,
) -> Result<Config> {
    let Some(path) = named.map(Into::into).or_else(|| nearest(input, footprint)) else {
        return Ok(Config::default());
    };
    let text = text::read(&path, Syntax::Toml).with_context(|| format!("cannot read {path}"))?;
    let config: Config = toml::from_str(&text).with_context(|| format!("{path} is not valid"))?;
    config.validate().context(path)?;
    Ok(config)
}

/// The first `rewave.toml` at or above the input's folder, or else that of the working folder.
pub(crate) fn nearest(input: &Utf8Path, footprint: &mut Footprint) -> Option<Utf8PathBuf> {
    let absolute = camino::absolute_utf8(input).unwrap_or_default();
    let folders = absolute.ancestors().skip(1).chain([Utf8Path::new("")]);
    folders.map(|folder| folder.join("rewave.toml")).find(|path| footprint.note(path))
}
