//! The code and the call graph, as `rewave-report` looks them up.

use rewave_ir::Constant;
use rewave_isa::{Target, code::MachineCode};
use rewave_report::analysis::Program;
use rewave_resources::{LocalUsage, Reach, recover::Recovered};

use super::{graph::callees, local::usage, reach::reach};
use crate::{
    inputs::Item,
    queries::{
        code::{code, recovered},
        source::{Scope, facts, function_body, is_kernel, target},
    },
};

impl Program for Scope<'_> {
    type Function = Item;

    fn target(&self) -> Option<Target> {
        target(self.0)
    }

    fn indirect(&self) -> Item {
        self.0.indirect()
    }

    fn name(&self, function: Item) -> &str {
        function.name(self.0)
    }

    fn is_kernel(&self, function: Item) -> bool {
        is_kernel(self.0, function)
    }

    fn callees(&self, function: Item) -> &[Item] {
        callees(self.0, function)
    }

    fn code(&self, function: Item) -> Option<&MachineCode> {
        code(self.0, function)
    }

    fn recovered(&self, function: Item) -> Option<&Recovered> {
        recovered(self.0, function)
    }

    fn usage(&self, function: Item) -> Option<&LocalUsage> {
        usage(self.0, function)
    }

    fn reach(&self, function: Item) -> &Reach {
        reach(self.0, function)
    }

    fn named_lds(&self, function: Item) -> impl Iterator<Item = (&str, u64)> {
        let db = self.0;
        function_body(db, function).into_iter().flat_map(move |ir| {
            ir.values.iter().filter_map(move |(value, _)| {
                let &Constant::Global(global) = ir.constant(value)? else { return None };
                let name = ir.globals[global].as_str();
                let variable = facts(db, db.symbol(name))?.variable()?;
                variable.is_lds().then_some((name, variable.size))
            })
        })
    }
}
