//! The part of `rewave.toml` that holds kernels to their budgets.

use serde::Deserialize;

use super::{named::Named, rule::Rule};
use crate::print::names::Pattern;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    #[serde(rename = "budget")]
    pub(super) budgets: Vec<Budget>,
    #[serde(rename = "waiver")]
    pub(super) waivers: Vec<Waiver>,
    pub(super) baseline: Baseline,
    audit: Audit,
    /// Flags for source files, which are read elsewhere.
    #[serde(rename = "clang")]
    _clang: serde::de::IgnoredAny,
}

#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error("the waiver for `{0}` needs a reason")]
    MissingReason(String),
    #[error("`fail` under `[audit]` takes only the audit's rules, and `{}` is none", .0.name())]
    NotAudited(Rule),
}

impl Config {
    /// Checks what its types cannot.
    pub fn validate(&self) -> Result<(), ConfigError> {
        if let Some(waiver) = self.waivers.iter().find(|waiver| waiver.reason.trim().is_empty()) {
            return Err(ConfigError::MissingReason(waiver.name.to_string()));
        }
        self.audit.fail.iter().try_for_each(|named| match *named {
            Named::Audited(_) | Named::Rule(Rule::Wait | Rule::Hazard | Rule::Erratum) => Ok(()),
            Named::Rule(other) => Err(ConfigError::NotAudited(other)),
        })
    }

    /// The index of the first waiver that lets a function break a rule.
    pub(super) fn waiver_for(
        &self,
        symbol: &str,
        rule: Rule,
        audited: Option<rewave_audit::Rule>,
    ) -> Option<usize> {
        let covers = |waiver: &Waiver| waiver.rules.iter().any(|it| it.covers(rule, audited));
        self.waivers.iter().position(|waiver| covers(waiver) && waiver.name.matches(symbol))
    }

    /// Whether a function may break the audit's rule of this name.
    pub fn waives(&self, symbol: &str, rule: &str) -> bool {
        let Some(audited) = rewave_audit::Rule::named(rule) else { return false };
        self.waiver_for(symbol, Rule::kind_of(audited), Some(audited)).is_some()
    }

    /// Whether breaking a rule of the audit fails the check, and is not just warned of.
    pub(super) fn fails(&self, audited: rewave_audit::Rule) -> bool {
        let rule = Rule::kind_of(audited);
        audited.is_grave() || self.audit.fail.iter().any(|it| it.covers(rule, Some(audited)))
    }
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

impl Budget {
    pub(super) fn limits(&self) -> impl Iterator<Item = (Rule, u32)> {
        let limits = [
            (Rule::Vgprs, self.vgprs),
            (Rule::Agprs, self.agprs),
            (Rule::Sgprs, self.sgprs),
            (Rule::Scratch, self.scratch),
            (Rule::Lds, self.lds),
            (Rule::Spills, self.spills),
            (Rule::Occupancy, self.occupancy),
        ];
        limits.into_iter().filter_map(|(rule, limit)| Some((rule, limit?)))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Waiver {
    pub(super) name: Pattern,
    rules: Vec<Named>,
    pub(super) reason: String,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Audit {
    /// The errata that are raised from warnings to failures.
    fail: Vec<Named>,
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
