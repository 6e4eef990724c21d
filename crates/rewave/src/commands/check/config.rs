//! The part of `rewave.toml` that holds kernels to their budgets.

use anyhow::{Context, Result, ensure};
use camino::Utf8Path;
use rewave_tools::{
    Footprint,
    text::{self, Syntax},
};
use serde::Deserialize;
use wildmatch::WildMatch;

use crate::{
    figures::Rule,
    text::{as_typed, spellings},
};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Config {
    #[serde(rename = "budget")]
    pub(super) budgets: Vec<Budget>,
    #[serde(rename = "waiver")]
    pub(super) waivers: Vec<Waiver>,
    pub(super) baseline: Baseline,
    /// Flags for source files, which are read elsewhere.
    #[serde(rename = "clang")]
    _clang: serde::de::IgnoredAny,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Budget {
    #[serde(default)]
    pub(super) name: Pattern,
    vgprs: Option<u32>,
    agprs: Option<u32>,
    sgprs: Option<u32>,
    scratch: Option<u32>,
    lds: Option<u32>,
    spills: Option<u32>,
    occupancy: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Waiver {
    pub(super) name: Pattern,
    pub(super) rules: Vec<Rule>,
    pub(super) reason: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Baseline {
    pub(super) rules: Vec<Rule>,
}

impl Default for Baseline {
    fn default() -> Self {
        Baseline { rules: Rule::MEASURED.into() }
    }
}

/// With `*` and `?`. It matches a symbol, or the C++ name that the symbol stands for.
#[derive(Deserialize)]
#[serde(from = "String")]
pub(super) struct Pattern {
    pub(super) written: WildMatch,
    /// For names as `why` takes them.
    typed: WildMatch,
}

impl From<String> for Pattern {
    fn from(text: String) -> Self {
        Pattern { written: WildMatch::new(&text), typed: WildMatch::new(&as_typed(&text)) }
    }
}

impl Default for Pattern {
    fn default() -> Self {
        String::from("*").into()
    }
}

impl Pattern {
    pub(super) fn matches(&self, symbol: &str) -> bool {
        let is_match =
            |name: &String| self.written.matches(name) || self.typed.matches(&as_typed(name));
        self.written.matches(symbol) || spellings(symbol).iter().any(is_match)
    }
}

impl Budget {
    pub(super) fn limits(&self) -> impl Iterator<Item = (Rule, u32)> {
        let Budget { vgprs, agprs, sgprs, scratch, lds, spills, occupancy, .. } = *self;
        let limits =
            Rule::MEASURED.into_iter().zip([vgprs, agprs, sgprs, scratch, lds, spills, occupancy]);
        limits.filter_map(|(rule, limit)| Some((rule, limit?)))
    }
}

impl Config {
    /// The file that is named, or else the nearest `rewave.toml` at or above the input's folder, or
    /// else that of the working folder.
    pub(crate) fn load(
        named: Option<&Utf8Path>,
        input: &Utf8Path,
        footprint: &mut Footprint,
    ) -> Result<Config> {
        let absolute = camino::absolute_utf8(input).unwrap_or_default();
        let folders = absolute.ancestors().skip(1).chain([Utf8Path::new("")]);
        let nearest =
            || folders.map(|folder| folder.join("rewave.toml")).find(|path| footprint.note(path));
        let Some(path) = named.map(Into::into).or_else(nearest) else {
            return Ok(Config::default());
        };
        let text =
            text::read(&path, Syntax::Toml).with_context(|| format!("cannot read {path}"))?;
        let config: Config =
            toml::from_str(&text).with_context(|| format!("{path} is not valid"))?;
        for Waiver { name, reason, .. } in &config.waivers {
            ensure!(
                !reason.trim().is_empty(),
                "{path}: the waiver for `{}` needs a reason",
                name.written
            );
        }
        Ok(config)
    }
}

#[cfg(test)]
mod patterns {
    use super::Pattern;

    #[test]
    fn a_space_before_a_word_counts() {
        let pattern = Pattern::from(String::from("* gemm<*"));
        assert!(pattern.matches("_Z4gemmILi1EEvPi"));
        assert!(!pattern.matches("_Z12batched_gemmILi1EEvPi"));
    }
}
