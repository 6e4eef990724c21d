//! Why a function's figures are what they are.

use super::{
    launch,
    lookups::{Program, Source},
    profile,
    reached::Reached,
    scratch,
};
use crate::model::{Explanation, FunctionReport, Generator, Maximum, RegisterFile, WhatIf};

/// Explains a function's report, in the launch that it was compiled for.
pub fn explanation<P: Source>(
    program: &P,
    function: P::Function,
    report: FunctionReport,
    engine: Generator,
) -> Explanation {
    let reached = Reached::by(program, function);
    let maxima = RegisterFile::ALL.into_iter().filter_map(|file| maximum(program, &reached, file));
    let widest = reached.heaviest(RegisterFile::Vgpr);
    Explanation {
        engine,
        report,
        occupancy: launch::occupancy(program, function, WhatIf::default()),
        maxima: maxima.collect(),
        peak: widest.and_then(|(widest, _)| profile::peak(program, widest)),
        deepest_stack: reached.deepest_stack(),
        frames: reached.nodes.iter().filter_map(|&it| scratch::frame(program, it)).collect(),
        spills: reached.nodes.iter().filter_map(|&it| scratch::spills(program, it)).collect(),
        calls: reached.calls(),
        cycles: reached.cycles().iter().map(|members| scratch::cycle(program, members)).collect(),
        lds: reached.lds_uses(),
    }
}

/// `None` if the file is not in use.
fn maximum<P: Program>(
    program: &P,
    reached: &Reached<'_, P>,
    file: RegisterFile,
) -> Option<Maximum> {
    let count = file.count(&program.reach(reached.nodes[0]).resources);
    if count == 0 {
        return None;
    }
    let (heaviest, known) = reached.heaviest(file)?;
    // A count above that of any known code comes from what is assumed of the rest.
    if known < count
        && let Some(&unknown) = reached.nodes.iter().find(|&&node| is_unknown(program, node))
    {
        return Some(Maximum { file, count, path: reached.path(unknown), is_assumed: true });
    }
    Some(Maximum { file, count, path: reached.path(heaviest), is_assumed: false })
}

fn is_unknown<P: Program>(program: &P, node: P::Function) -> bool {
    if node == program.indirect() {
        // A pointer never has code, and is unknown only if it leads to no function.
        let name = program.name(node);
        return program.reach(node).unknown_callees.contains(name);
    }
    program.usage(node).is_none()
}
