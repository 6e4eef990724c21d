//! The cache that the user's environment names. No file of a project has a say in it.

use std::{env, ffi::OsString, path::PathBuf, time::Duration};

use anyhow::Result;
use rewave_cache::{Access, Cache, Layout, Server, ServerSettings, SettingsError};

use crate::usage::usage_error;

const DEFAULT_MEGABYTES: u64 = 1024;

/// `None` if it is turned off, or the user has no folder for it.
pub(crate) fn open(is_off: bool) -> Result<Option<Cache>> {
    open_with(is_off, Access::ReadWrite)
}

/// For results that follow keystrokes, which no server has and nobody else wants.
pub(crate) fn open_for_editor(is_off: bool) -> Result<Option<Cache>> {
    open_with(is_off, Access::Interactive)
}

fn open_with(is_off: bool, access: Access) -> Result<Option<Cache>> {
    if is_off {
        return Ok(None);
    }
    let Some(folder) = folder() else { return Ok(None) };
    let cache = Cache::new(folder, megabytes()?.saturating_mul(1 << 20));
    let Some(url) = text("REWAVE_REMOTE_URL")? else { return Ok(Some(cache)) };
    Ok(Some(cache.with_server(server(url, access)?)))
}

fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

/// The error leaves the value out, since it may be a credential.
fn text(name: &str) -> Result<Option<String>> {
    let value = variable(name).map(OsString::into_string).transpose();
    value.map_err(|_| usage_error(format!("{name} must be UTF-8")))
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

fn server(url: String, access: Access) -> Result<Server> {
    let mut settings = ServerSettings::new(url, text("REWAVE_REMOTE_SECRET")?.unwrap_or_default());
    settings.token = text("REWAVE_REMOTE_TOKEN")?;
    settings.layout = match text("REWAVE_REMOTE_LAYOUT")?.as_deref() {
        None | Some("subdirs") => Layout::Subdirs,
        Some("flat") => Layout::Flat,
        Some("bazel") => Layout::Bazel,
        Some(_) => return Err(usage_error("REWAVE_REMOTE_LAYOUT must be subdirs, flat or bazel")),
    };
    settings.access = match text("REWAVE_REMOTE_READ_ONLY")?.as_deref() {
        Some("1") if access == Access::ReadWrite => Access::ReadOnly,
        None | Some("0" | "1") => access,
        Some(_) => return Err(usage_error("REWAVE_REMOTE_READ_ONLY must be 0 or 1")),
    };
    if let Some(given) = text("REWAVE_REMOTE_SECONDS")? {
        let Ok(seconds @ 1..=3600) = given.parse() else {
            return Err(usage_error("REWAVE_REMOTE_SECONDS must be a whole number from 1 to 3600"));
        };
        settings.timeout = Duration::from_secs(seconds);
    }
    Server::new(settings).map_err(|error| {
        let name = match error {
            SettingsError::Url => "REWAVE_REMOTE_URL",
            SettingsError::Secret => "REWAVE_REMOTE_SECRET",
            SettingsError::Token | SettingsError::TwoCredentials => "REWAVE_REMOTE_TOKEN",
        };
        usage_error(format!("{name}: {error}"))
    })
}
