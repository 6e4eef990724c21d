//! The names that `rewave.toml` has for rules.

use serde::{Deserialize, de::IntoDeserializer};

use super::rule::Rule;

/// One of the check's rules, which may be a whole kind of the audit's, or a single one of those.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub(super) enum Named {
    Rule(Rule),
    Audited(rewave_audit::Rule),
}

impl TryFrom<String> for Named {
    type Error = String;

    fn try_from(name: String) -> Result<Named, String> {
        if let Some(rule) = rewave_audit::Rule::named(&name) {
            return Ok(Named::Audited(rule));
        }
        let rule = Rule::deserialize(name.as_str().into_deserializer());
        rule.map(Named::Rule)
            .map_err(|error: serde::de::value::Error| format!("{error}, or a rule of the audit"))
    }
}

impl Named {
    /// `audited` is the audit's own rule, where `rule` is one of its kinds.
    pub(super) fn covers(self, rule: Rule, audited: Option<rewave_audit::Rule>) -> bool {
        match self {
            Named::Rule(named) => named == rule,
            Named::Audited(named) => Some(named) == audited,
        }
    }
}
