//! Statements and control flow.

use super::functions::{MAX_LOOP_DEPTH, Variable};
use super::places::Spread;
use super::types::{Type, U32};
use super::{Choose, Feature, Generator};

const MAX_NESTING: u32 = 5;

impl Generator {
    pub(super) fn statement(&mut self, nesting: u32) {
        self.scope.statements = self.scope.statements.saturating_sub(1);
        self.spend(1);
        let may_nest = nesting < MAX_NESTING && self.scope.statements > 0;
        let may_loop = self.has(Feature::Loops) && self.scope.loop_depth < MAX_LOOP_DEPTH;
        if self.scope.labels_placed < self.scope.labels && self.percent(15) {
            self.label();
        }
        match self.rng.u32(..100) {
            0..18 if may_nest => self.branch(nesting),
            18..32 if may_nest && may_loop && self.affords(12) => self.repeat(nesting),
            32..38 if may_nest && self.has(Feature::Switches) => self.switch(nesting),
            38..50 => self.jump(),
            50..56 if self.scope.labels > 0 => self.goto(),
            56..66 if self.has(Feature::Calls) || self.has(Feature::Variadics) => self.call(),
            66..72 => self.memory_builtin(),
            72..75 if self.has(Feature::Builtins) => self.checked_arithmetic(),
            _ => self.assignment(),
        }
    }

    fn block(&mut self, spread: Spread, nesting: u32) {
        let was_divergent = self.scope.is_divergent;
        self.scope.is_divergent |= spread == Spread::Divergent;
        if self.percent(40) {
            let mark = self.rng.u32(..64);
            self.line(format!("MIX({mark});"));
        }
        for _ in 0..self.rng.u32(1..=4).min(self.scope.statements.max(1)) {
            self.statement(nesting + 1);
        }
        self.scope.is_divergent = was_divergent;
    }

    fn control_spread(&mut self) -> Spread {
        if self.percent(40) { Spread::Uniform } else { Spread::Divergent }
    }

    fn assignment(&mut self) {
        let Some(Variable { name, ty, spread, .. }) = self.target() else { return };
        let whole = !matches!(ty, Type::Array(..)) && self.percent(45);
        let (place, ty) = if whole { (name, ty) } else { self.descend(name, ty, spread, 2) };
        let depth = self.rng.u32(1..=3);
        let value = self.expression(&ty, spread, depth);
        // Keeping part of the old value stops variables from settling on constants.
        let operator = match ty {
            _ if self.percent(35) => "",
            Type::Bool => self.pick(&["^", "|", "&"]),
            Type::Int(int) if int == int.wrapping() => self.pick(&["+", "-", "^"]),
            Type::Int(_) => "^",
            Type::Float(_) => self.pick(&["+", "-"]),
            _ => "",
        };
        self.line(format!("{place} {operator}= {value};"));
        if ty.is_scalar() && self.percent(20) {
            self.observe(&place, &ty, 0);
        }
    }

    fn branch(&mut self, nesting: u32) {
        let spread = self.control_spread();
        let condition = self.condition(spread, 2);
        self.line(format!("if {condition} {{"));
        self.block(spread, nesting);
        if self.percent(50) {
            self.line("} else {");
            self.block(spread, nesting);
        }
        self.line("}");
    }

    fn repeat(&mut self, nesting: u32) {
        let spread = self.control_spread();
        let trips = self.rng.u32(2..=5);
        let counter = format!("i{}", self.scope.loop_depth);
        let bound = match self.rng.u32(..6) {
            0 => trips.to_string(),
            1 => format!("{trips} && {}", self.condition(spread, 1)),
            _ => format!("{} % {}", self.expression(&U32, spread, 1), trips + 1),
        };
        // The bound may read the counter, so a comma comes between it and the step.
        let (head, tail) = match self.rng.u32(..3) {
            0 => (
                format!("{counter} = 0; do {{"),
                format!("}} while ({counter}++, {counter} < {bound});"),
            ),
            _ => (format!("for ({counter} = 0; {counter} < {bound}; {counter}++) {{"), "}".into()),
        };
        self.line(head);
        self.scope.loop_depth += 1;
        self.scope.repeats *= trips;
        self.block(spread, nesting);
        self.scope.repeats /= trips;
        self.scope.loop_depth -= 1;
        self.line(tail);
    }

    fn switch(&mut self, nesting: u32) {
        let spread = self.control_spread();
        let cases = self.rng.u32(2..=6);
        let stride = self.pick(&[1, 1, 37]);
        let value = self.expression(&U32, spread, 1);
        self.line(format!("switch ({value} % {} * {stride}) {{", cases + 1));
        let was_in_switch = std::mem::replace(&mut self.scope.in_switch, true);
        let default = self.rng.u32(..cases + 2);
        for case in 0..cases {
            self.line(if case == default {
                "default:;".into()
            } else {
                format!("case {}:;", case * stride)
            });
            if self.percent(85) {
                self.block(spread, nesting + 1);
            }
            if self.percent(70) {
                self.line("break;");
            }
        }
        self.scope.in_switch = was_in_switch;
        self.line("}");
    }

    fn jump(&mut self) {
        let in_loop = self.scope.loop_depth > 0;
        let jump = match self.rng.u32(..10) {
            0..4 if in_loop || self.scope.in_switch => "break;".to_owned(),
            4..8 if in_loop => "continue;".to_owned(),
            8 | 9 => self.leaving(),
            _ => return self.assignment(),
        };
        let spread = self.control_spread();
        let mut condition = self.condition(spread, 1);
        if jump.contains("return") {
            // Most lanes should stay for the rest of the function.
            condition = format!("({condition} && {} % 4 == 1)", self.expression(&U32, spread, 0));
        }
        self.line(format!("if {condition} {{ {jump} }}"));
    }

    pub(super) fn label(&mut self) {
        self.line(format!("l{}:;", self.scope.labels_placed));
        self.scope.labels_placed += 1;
    }

    /// To any label, also into a loop, which makes the loop irreducible.
    fn goto(&mut self) {
        let label = self.rng.u32(..self.scope.labels);
        let spread = self.control_spread();
        let condition = self.condition(spread, 1);
        self.line(if label < self.scope.labels_placed {
            format!("if ({condition} && fuel) {{ fuel--; goto l{label}; }}")
        } else {
            format!("if {condition} goto l{label};")
        });
    }

    fn memory_builtin(&mut self) {
        if !self.has(Feature::Pointers) {
            return self.assignment();
        }
        let spread = self.control_spread();
        let [to, from] = [(); 2].map(|()| self.expression(&Type::Pointer, spread, 1));
        let value = self.expression(&U32, spread, 1);
        let length = self.index(17, spread, 1);
        self.spend(4);
        let statement = match self.rng.u32(..5) {
            0..3 if self.has(Feature::Atomics) => {
                let name =
                    self.pick(&["fetch_add", "fetch_xor", "fetch_max", "fetch_nand", "exchange_n"]);
                let order = self.pick(&["RELAXED", "ACQ_REL", "SEQ_CST"]);
                format!("MIX(__atomic_{name}({to}, {value}, __ATOMIC_{order}));")
            }
            0 => format!("__builtin_memset({to}, (u8){value}, {length});"),
            1 => format!("((u8 *){to})[{}] = {value};", self.index(16, spread, 1)),
            2 => format!("MIX(((volatile i8 *){from})[{}]);", self.index(16, spread, 1)),
            _ => format!("__builtin_memmove({to}, {from}, {length});"),
        };
        self.line(statement);
    }

    fn checked_arithmetic(&mut self) {
        let is_integer = |ty: &Type| matches!(ty, Type::Int(int) if int.bits <= 64);
        let found = self.variable_where(|each| each.is_assignable && is_integer(&each.ty));
        let Some(Variable { name, ty, spread, .. }) = found else { return };
        let [a, b] = [(); 2].map(|()| self.expression(&ty, spread, 1));
        let operation = self.pick(&["add", "sub", "mul"]);
        self.line(format!("MIX(__builtin_{operation}_overflow({a}, {b}, &{name}));"));
    }
}
