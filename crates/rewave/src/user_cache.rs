//! The disk cache that the user's environment names.

use std::{env, ffi::OsString, path::PathBuf};

use anyhow::Result;
use rewave_db::Cache;

use crate::usage::usage_error;

const DEFAULT_MEGABYTES: u64 = 1024;

/// `None` if it is turned off, or the user has no folder for it.
pub(crate) fn open(is_off: bool) -> Result<Option<Cache>> {
    if is_off {
        return Ok(None);
    }
    let Some(folder) = folder() else { return Ok(None) };
    Ok(Some(Cache::new(folder, megabytes()?.saturating_mul(1 << 20))))
}

fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

fn folder() -> Option<PathBuf> {
    let within = |name, rest| variable(name).map(|base| PathBuf::from(base).join(rest));
    let named = variable("REWAVE_CACHE_DIR").map(PathBuf::from);
    named
        .or_else(|| within("XDG_CACHE_HOME", "rewave"))
        .or_else(|| within("LOCALAPPDATA", "rewave"))
        .or_else(|| within("HOME", ".cache/rewave"))
}

fn megabytes() -> Result<u64> {
    let Some(given) = variable("REWAVE_CACHE_MB") else { return Ok(DEFAULT_MEGABYTES) };
    let number = given.to_str().and_then(|text| text.parse().ok());
    number.ok_or_else(|| usage_error("REWAVE_CACHE_MB must be a whole number"))
}
