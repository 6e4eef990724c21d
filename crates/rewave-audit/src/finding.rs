//! A rule that an instruction breaks.

use std::{borrow::Cow, cmp::Reverse};

use crate::{op::Op, rule::Rule};

/// Instructions are numbered as the steps of the function's [`Flow`](rewave_resources::Flow).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub rule: Rule,
    pub instruction: usize,
    /// The instruction that it comes too soon after, on some path.
    pub after: Option<usize>,
    /// A sentence: the rule's cure, or what exactly to insert.
    pub cure: Cow<'static, str>,
    /// The wait states or instructions that are missing, where the rule counts them.
    shortfall: u8,
}

impl Finding {
    pub(crate) fn at(rule: impl Into<Rule>, op: &Op<'_>) -> Finding {
        let rule = rule.into();
        Finding { rule, instruction: op.index, after: None, cure: rule.cure().into(), shortfall: 0 }
    }

    pub(crate) fn between(rule: impl Into<Rule>, first: &Op<'_>, second: &Op<'_>) -> Finding {
        Finding { after: Some(first.index), ..Finding::at(rule, second) }
    }

    pub(crate) fn cured_by(self, instructions: &str) -> Finding {
        Finding { cure: format!("Put `{instructions}` before it.").into(), ..self }
    }

    pub(crate) fn with_wait_states(self, has: u8, needs: u8) -> Finding {
        let shortfall = needs - has;
        // One `s_nop` gives no more than 16.
        let padding = match shortfall {
            ..=16 => format!("`s_nop {}`", shortfall - 1),
            _ => format!("`s_nop 15` and `s_nop {}`", shortfall - 17),
        };
        let cure = format!("It has {has} of {needs} wait states: put {padding} before it.");
        Finding { cure: cure.into(), shortfall, ..self }
    }

    pub(crate) fn with_valus(self, has: u8, needs: u8) -> Finding {
        let shortfall = needs - has;
        let cure = format!(
            "It has {has} of {needs} vector instructions in between: add `v_nop` for the rest."
        );
        Finding { cure: cure.into(), shortfall, ..self }
    }
}

/// Where an instruction breaks a rule in several ways, keeps the one whose cure serves all.
pub(crate) fn put_in_order(findings: &mut Vec<Finding>) {
    findings.sort_by_key(|it| (it.instruction, it.rule.name(), Reverse((it.shortfall, it.after))));
    findings.dedup_by_key(|it| (it.instruction, it.rule));
}
