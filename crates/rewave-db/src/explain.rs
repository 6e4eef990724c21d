//! Why a function's figures are what they are. These answers hold places in the text, so they are put
//! together from the queries when asked for, and not kept.

mod data;
mod hints;
mod launch;
mod listing;
mod places;
mod reached;
mod scratch;
mod words;

use rewave_ir::Constant;

pub(crate) use self::reached::Reached;
pub use self::{
    data::*,
    hints::{AccessCause, HintedAccess, Hints},
    listing::{Instruction, Listing},
    places::{Place, SourceLine},
    words::Paragraph,
};
use self::{listing::Profile, places::Places};
use crate::{
    Cancelled, Snapshot,
    database::{Db, Item, Module},
    queries::{
        calls::reach,
        code::usage,
        foreign::generator,
        report::function_report,
        symbols::{facts, function_ir},
    },
};

/// What HIP gives each lane of a kernel with a dynamic stack, unless the program asks for more.
pub(crate) const DEFAULT_STACK_BYTES: u32 = 1024;

impl Snapshot {
    /// What limits a function's occupancy and what fills its scratch. `None` if the module defines
    /// no function of this name.
    pub fn why(&self, function: &str, what_if: WhatIf) -> Result<Option<Explanation>, Cancelled> {
        self.answer(|| Some(explain(&Places::new(self), self.defined(function)?, what_if)))
    }

    /// A kernel's occupancy in some launch: the part of [`why`](Self::why) that takes no time.
    /// `None` if the module defines no such kernel, or it has errors.
    pub fn occupancy(&self, kernel: &str, what_if: WhatIf) -> Result<Option<Occupancy>, Cancelled> {
        self.answer(|| launch::occupancy(&self.db, self.defined(kernel)?, what_if))
    }

    /// A function's instructions, with their places and the registers that are live at each.
    /// `None` if the module defines no such function, or it has no code.
    pub fn listing(&self, function: &str) -> Result<Option<Listing>, Cancelled> {
        self.answer(|| Some(Profile::new(&Places::new(self), self.defined(function)?)?.listing()))
    }

    fn defined(&self, name: &str) -> Option<Item> {
        Some(self.db.symbol(name)).filter(|&item| self.db.ledger().position(item).is_some())
    }
}

fn explain(places: &Places<'_>, function: Item, what_if: WhatIf) -> Explanation {
    let (db, reached) = (places.db, Reached::by(places.db, function));
    let mut report = (**function_report(db, function)).clone();
    report.hints = hints::hints(places, function);
    let maxima = RegisterFile::ALL.into_iter().filter_map(|file| maximum(db, &reached, file));
    let widest = reached.heaviest(db, RegisterFile::Vgpr).map(|(function, _)| function);
    Explanation {
        engine: generator(db),
        occupancy: launch::occupancy(db, function, what_if),
        maxima: maxima.collect(),
        peak: widest.and_then(|function| Profile::new(places, function)?.peak()),
        deepest_stack: reached.deepest_stack(db),
        frames: reached.nodes.iter().filter_map(|&it| scratch::frame(places, it)).collect(),
        spills: reached.nodes.iter().filter_map(|&it| scratch::spills(places, it)).collect(),
        calls: reached.calls(db),
        cycles: scratch::cycles(db, &reached),
        lds: lds_uses(db, &reached),
        report,
    }
}

fn maximum(db: &dyn Db, reached: &Reached, file: RegisterFile) -> Option<Maximum> {
    let count = file.count(&reach(db, reached.nodes[0]).resources);
    let (user, known) = reached.heaviest(db, file).filter(|_| count > 0)?;
    let is_unknown = |&node: &Item| {
        usage(db, node).is_none()
            && (node != Module::get(db).indirect(db)
                || reach(db, node).unknown_callees.contains(node.name(db)))
    };
    let assumed = reached.nodes.iter().copied().find(is_unknown).filter(|_| known < count);
    let path = reached.path(db, assumed.unwrap_or(user));
    Some(Maximum { file, count, path, is_assumed: assumed.is_some() })
}

/// The largest first. Machine code does not name LDS variables, so only IR tells of them.
pub(crate) fn lds_uses(db: &dyn Db, reached: &Reached) -> Vec<LdsUse> {
    let mut uses = std::collections::BTreeMap::new();
    for (function, ir) in reached.nodes.iter().filter_map(|&it| Some((it, function_ir(db, it)?))) {
        for (value, _) in ir.values.iter() {
            if let Some(&Constant::Global(global)) = ir.constant(value)
                && let name = &ir.globals[global]
                && let Some(variable) = facts(db, db.symbol(name)).and_then(|it| it.variable())
                && variable.is_lds()
            {
                let bytes = Some(variable.size).filter(|&size| size > 0);
                let new = || LdsUse { name: name.to_string(), bytes, functions: Vec::new() };
                uses.entry(name).or_insert_with(new).functions.push(function.name(db).to_string());
            }
        }
    }
    let mut uses: Vec<_> = uses.into_values().collect();
    uses.sort_by_key(|each| std::cmp::Reverse(each.bytes));
    uses
}
