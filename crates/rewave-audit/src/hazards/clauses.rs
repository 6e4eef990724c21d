//! Under XNACK, back-to-back memory instructions of one kind may be replayed as a group.

use rewave_isa::Flags;

use crate::{
    class::Class,
    code::Code,
    finding::Finding,
    op::{Op, meet},
    rule::Hazard,
};

/// How many instructions of a clause count together. LLVM looks at no more, and all that it has
/// built would break the rule at greater distances.
const WINDOW: usize = 6;

pub(super) fn scalar(code: &Code<'_>, findings: &mut Vec<Finding>) {
    check(code, Class::SMEM, findings);
}

pub(super) fn vector(code: &Code<'_>, findings: &mut Vec<Finding>) {
    check(code, Class::VECTOR_MEMORY, findings);
}

/// A branch ends a clause, so the order of the code is the only path.
fn check(code: &Code<'_>, kind: Class, findings: &mut Vec<Finding>) {
    if !code.target.may_replay() {
        return;
    }
    for clause in code.ops.split(|op| !op.is(kind)) {
        let mut start = 0;
        for (index, op) in clause.iter().enumerate().skip(1) {
            start = start.max((index + 1).saturating_sub(WINDOW));
            if let Some(finding) = conflict(&clause[start..index], op) {
                findings.push(finding);
                // The cure starts a new clause here.
                start = index;
            }
        }
    }
}

fn conflict(before: &[Op<'_>], op: &Op<'_>) -> Option<Finding> {
    let load = before.iter().rfind(|it| !it.writes.is_empty())?;
    if op.opcode().is(Flags::STORE | Flags::ATOMIC) && !op.is(Class::LOAD_TO_LDS) {
        return Some(Finding::between(Hazard::ClauseStore, load, op));
    }
    let members = || before.iter().chain([op]);
    let (writer, reader) = members().find_map(|writer| {
        Some((writer, members().find(|reader| meet(&writer.writes, &reader.reads))?))
    })?;
    let other = [writer, reader, load].into_iter().find(|it| it.index != op.index)?;
    Some(Finding::between(Hazard::ClauseSource, other, op))
}
