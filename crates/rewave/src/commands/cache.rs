//! `rewave cache`: shows or clears the disk cache.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use anyhow::{Context, Result};
use rewave_cc::tally;

use crate::user_cache;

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

pub(crate) fn cache(options: &Options) -> Result<ExitCode> {
    let cache =
        user_cache::open(false)?.context("there is no folder for a cache: set REWAVE_CACHE_DIR")?;
    let folder = cache.folder().display();
    if options.action == Action::Clear {
        cache
            .clear()
            .and_then(|()| tally::clear(cache.folder()))
            .with_context(|| format!("cannot clear {folder}"))?;
    }
    let usage = cache.usage().with_context(|| format!("cannot read {folder}"))?;
    let (size, limit) = (usage.bytes as f64 / f64::from(1 << 20), cache.limit() >> 20);
    writeln!(
        io::stdout(),
        "folder   {folder}\nentries  {}\nsize     {size:.1} MB of {limit} MB",
        usage.entries
    )?;
    if let Some(server) = cache.server() {
        let state = server.probe().map_or_else(|failure| failure.to_string(), |()| "works".into());
        writeln!(io::stdout(), "server   {server}: {state}")?;
    }
    for (reason, count) in tally::read(cache.folder()) {
        writeln!(io::stdout(), "`rewave cc` passed on {count}, since {reason}")?;
    }
    Ok(ExitCode::SUCCESS)
}
