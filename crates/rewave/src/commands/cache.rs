//! `rewave cache`: shows or clears the disk cache.

use std::{
    env,
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::{Context, Result};
use rewave_db::Cache;

use crate::usage_error;

const DEFAULT_MEGABYTES: u64 = 1024;

#[derive(clap::Args)]
pub(crate) struct Options {
    #[arg(value_enum, default_value_t = Action::Show)]
    action: Action,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Action {
    /// Say where the cache is and how much it holds
    Show,
    /// Remove every entry
    Clear,
}

/// `None` if it is turned off, or the user has no folder for it.
pub(crate) fn of_user(is_off: bool) -> Result<Option<Cache>> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
    let within = |name, rest| variable(name).map(|base| PathBuf::from(base).join(rest));
    let folder = variable("REWAVE_CACHE_DIR").map(PathBuf::from);
    let folder = folder
        .or_else(|| within("XDG_CACHE_HOME", "rewave"))
        .or_else(|| within("LOCALAPPDATA", "rewave"))
        .or_else(|| within("HOME", ".cache/rewave"));
    let Some(folder) = folder.filter(|_| !is_off) else { return Ok(None) };
    let megabytes =
        variable("REWAVE_CACHE_MB").map_or(Some(DEFAULT_MEGABYTES), |it| it.to_str()?.parse().ok());
    let megabytes =
        megabytes.ok_or_else(|| usage_error("REWAVE_CACHE_MB must be a whole number"))?;
    Ok(Some(Cache::new(folder, megabytes.saturating_mul(1 << 20))))
}

pub(crate) fn cache(options: &Options) -> Result<ExitCode> {
    let cache = of_user(false)?.context("there is no folder for a cache: set REWAVE_CACHE_DIR")?;
    let folder = cache.folder().display();
    if options.action == Action::Clear {
        cache.clear().with_context(|| format!("cannot clear {folder}"))?;
    }
    let usage = cache.usage().with_context(|| format!("cannot read {folder}"))?;
    let (size, limit) = (usage.bytes as f64 / f64::from(1 << 20), cache.limit() >> 20);
    writeln!(
        io::stdout(),
        "folder   {folder}\nentries  {}\nsize     {size:.1} MB of {limit} MB",
        usage.entries
    )?;
    Ok(ExitCode::SUCCESS)
}
