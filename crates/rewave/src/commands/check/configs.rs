//! The `rewave.toml` of each file.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
};

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use rewave_report::check::Config;
use rewave_tools::Footprint;

use crate::config;

/// Where a configuration was read from. With `None`, there are no budgets.
pub(super) type ConfigPath = Option<Utf8PathBuf>;

pub(super) struct Configs {
    named: ConfigPath,
    read: Mutex<HashMap<ConfigPath, Arc<Config>>>,
}

impl Configs {
    pub(super) fn new(named: Option<&Utf8Path>) -> Result<Configs> {
        let configs = Configs { named: named.map(Into::into), read: Mutex::default() };
        // A mistake in it need not wait for the analysis.
        named.map(|path| configs.of(path)).transpose()?;
        Ok(configs)
    }

    pub(super) fn of(&self, input: &Utf8Path) -> Result<(ConfigPath, Arc<Config>)> {
        let footprint = &mut Footprint::default();
        let path = self.named.clone().or_else(|| config::nearest(input, footprint));
        let mut read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        if !read.contains_key(&path) {
            read.insert(path.clone(), config::load(path.as_deref(), input, footprint)?.into());
        }
        let config = read[&path].clone();
        Ok((path, config))
    }
}
