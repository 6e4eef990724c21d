//! Functions, their variables and calls between them.

use super::places::Spread;
use super::types::{POINTEE_WORDS, Type, U32};
use super::{Choose, Feature, Generator, INPUT_WORDS, comma_separated};

/// About how many statements one wave may execute in the kernel, and in a function that it calls.
const KERNEL_BUDGET: u32 = 1500;
const FUNCTION_BUDGET: u32 = 150;
/// How often one call of a function may jump backwards.
const FUEL: u32 = 3;

#[derive(Clone)]
pub(super) struct Variable {
    pub(super) name: String,
    pub(super) ty: Type,
    pub(super) spread: Spread,
    /// Loop counters and recursion depths are not, so that everything ends.
    pub(super) is_assignable: bool,
}

/// Functions with one signature, which can stand for each other in an indirect or recursive call.
#[derive(Clone)]
pub(super) struct Family {
    name: String,
    members: u32,
    parameters: Vec<Variable>,
    result: Type,
    /// How deep its members may call each other; the first parameter counts down.
    depth: u32,
    cost: u32,
}

/// The function that is being written.
#[derive(Default)]
pub(super) struct Scope {
    pub(super) variables: Vec<Variable>,
    pub(super) result: Option<Type>,
    /// Statements still to write.
    pub(super) statements: u32,
    /// How often the current statement may run in one call.
    pub(super) repeats: u32,
    pub(super) cost: u32,
    pub(super) budget: u32,
    pub(super) loop_depth: u32,
    pub(super) in_switch: bool,
    pub(super) is_divergent: bool,
    pub(super) labels: u32,
    pub(super) labels_placed: u32,
    /// Its own family, while it may still make a recursive call.
    pub(super) recursion: Option<Family>,
    pub(super) is_kernel: bool,
}

pub(super) const MAX_LOOP_DEPTH: u32 = 3;

fn variable(name: impl Into<String>, ty: Type, spread: Spread) -> Variable {
    Variable { name: name.into(), ty, spread, is_assignable: true }
}

fn counter(name: impl Into<String>) -> Variable {
    Variable { is_assignable: false, ..variable(name, U32, Spread::Uniform) }
}

impl Generator {
    pub(super) fn write_functions(&mut self) {
        let families = self.count_of(Feature::Calls, 1..=1 + (self.size / 16).min(3));
        let share = self.size.div_ceil(families + 1);
        (0..families).for_each(|number| self.write_family(number, share));

        self.line("static u32 body(u32 x, u32 u, const u32 *in, u32 *out, u32 *shared) {");
        let mut variables =
            vec![variable("x", U32, Spread::Divergent), variable("u", U32, Spread::Uniform)];
        if self.has(Feature::Pointers) {
            // One line with the variable, so that it cannot be reduced away from its readers.
            self.line("u32 *lds = shared; lds[0] = x; lds[1] = u; lds[2] = 2; lds[3] = 3;");
            variables.extend(
                ["out", "lds"].map(|name| variable(name, Type::Pointer, Spread::Divergent)),
            );
        }
        self.scope =
            Scope { variables, budget: KERNEL_BUDGET, is_kernel: true, ..Scope::default() };
        self.write_body(U32, share);
    }

    fn write_family(&mut self, number: u32, statements: u32) {
        let depth = self.count_of(Feature::Recursion, 0..=3);
        let count = self.rng.u32(1..=4) + self.count_of(Feature::ManyArguments, 0..=36);
        let mut parameters = Vec::from_iter((depth > 0).then(|| counter("depth")));
        for index in 0..count {
            let by_pointer = self.has(Feature::Pointers) && self.percent(20);
            let passable =
                |ty: &Type| !matches!(ty, Type::Array(..)) && (index < 4 || ty.leaves() <= 4);
            let ty = if by_pointer { Type::Pointer } else { self.type_where(passable) };
            parameters.push(variable(format!("a{index}"), ty, self.any_spread()));
        }
        let mut family = Family {
            name: format!("f{number}"),
            members: 1 + self.count_of(Feature::FunctionPointers, 1..=2),
            parameters,
            result: self.type_where(|ty| !matches!(ty, Type::Array(..))),
            depth,
            cost: 0,
        };

        let list =
            comma_separated(family.parameters.iter().map(|each| each.ty.declare(&each.name)));
        let names: Vec<String> =
            (0..family.members).map(|n| format!("{}_{n}", family.name)).collect();
        for name in &names {
            const NOINLINE: &str = "static __attribute__((noinline)) ";
            let kind =
                self.pick(&[NOINLINE, NOINLINE, "static ", "EXTERN __attribute__((noinline)) "]);
            self.line(format!("{kind}{} {name}({list});", family.result));
        }
        if family.members > 1 {
            let first = &names[0];
            let table = &family.name;
            let all = names.join(", ");
            self.line(format!("static __typeof__({first}) *const {table}[] = {{{all}}};"));
        }
        for name in &names {
            self.line(format!("{} {name}({list}) {{", family.result));
            self.scope = Scope {
                variables: family.parameters.clone(),
                budget: FUNCTION_BUDGET / (depth + 1),
                recursion: (depth > 0).then(|| family.clone()),
                ..Scope::default()
            };
            self.write_body(family.result.clone(), statements.div_ceil(family.members));
            family.cost += self.scope.cost;
        }
        // Lanes that call different members take turns, at every level.
        family.cost *= (0..=depth).map(|level| family.members.pow(level)).sum::<u32>();
        self.families.push(family);
    }

    fn write_body(&mut self, result: Type, statements: u32) {
        self.scope.repeats = 1;
        self.scope.statements = statements;
        self.scope.labels = self.count_of(Feature::Gotos, 1..=4);
        self.line(format!("u32 h = 1, fuel = {FUEL}, recursed = 0, i0 = 0, i1 = 0, i2 = 0;"));
        self.declare_variables();
        let initial = self.initializer(&result, Spread::Divergent);
        self.line(format!("{} = {initial};", result.declare("r")));
        self.scope.variables.push(variable("r", result.clone(), Spread::Divergent));
        self.scope.result = Some(result);

        if self.scope.labels > 0 {
            self.scope.repeats += FUEL;
        }
        while self.scope.statements > 0 {
            self.statement(0);
        }
        self.recursive_call();
        // The kernel leaves no family uncalled. Elsewhere costs would multiply along the chain.
        for family in self.families.clone() {
            if self.scope.is_kernel || self.affords(family.cost) {
                self.call_family(&family, false);
            }
        }
        while self.scope.labels_placed < self.scope.labels {
            self.label();
        }
        self.scope.repeats = 1;
        for Variable { name, ty, .. } in self.scope.variables.clone() {
            self.observe(&name, &ty, 0);
        }
        let leaving = self.leaving();
        self.line(leaving);
        self.line("}");
    }

    fn any_spread(&mut self) -> Spread {
        if self.percent(35) { Spread::Uniform } else { Spread::Divergent }
    }

    fn declare_variables(&mut self) {
        for index in 0..self.rng.u32(1..=2 + self.scope.statements.min(24) / 3) {
            let ty = self.any_type();
            let spread = self.any_spread();
            let initial = self.initializer(&ty, spread);
            self.declare(format!("v{index}"), ty, spread, initial);
        }
        if self.has(Feature::Pressure) && self.percent(if self.scope.is_kernel { 80 } else { 25 }) {
            self.declare_crowd();
        }
        if self.has(Feature::Pointers) {
            let ty = Type::Array(U32.into(), POINTEE_WORDS + 2);
            let initial = self.initializer(&ty, Spread::Divergent);
            self.declare("words".into(), ty, Spread::Divergent, initial);
            self.declare("p".into(), Type::Pointer, Spread::Divergent, "words".into());
        }
        if self.has(Feature::Allocas) && self.scope.recursion.is_none() && self.percent(50) {
            let extra = self.expression(&U32, Spread::Divergent, 1);
            let initial = format!("__builtin_memset(__builtin_alloca(16 + {extra} % 24), 7, 16)");
            self.declare("q".into(), Type::Pointer, Spread::Divergent, initial);
        }
        self.scope.variables.extend((0..MAX_LOOP_DEPTH).map(|depth| counter(format!("i{depth}"))));
    }

    fn declare(&mut self, name: String, ty: Type, spread: Spread, initial: String) {
        self.line(format!("{} = {initial};", ty.declare(&name)));
        self.spend(ty.leaves().div_ceil(4));
        self.scope.variables.push(variable(name, ty, spread));
    }

    /// Many values, which a loop of unknown length ties together so that none can be computed later.
    fn declare_crowd(&mut self) {
        let count = self
            .rng
            .u32(20..=(20 + 8 * self.size).min(if self.scope.is_kernel { 260 } else { 90 }));
        let uniform_percent = self.pick(&[0, 40, 90]);
        let start = self.scope.variables.len();
        for index in 0..count {
            let spread =
                if self.percent(uniform_percent) { Spread::Uniform } else { Spread::Divergent };
            let ty = if self.percent(75) { U32 } else { self.type_where(Type::is_scalar) };
            let source = match (self.scope.is_kernel, spread) {
                (true, Spread::Uniform) => format!("in[{}]", index % INPUT_WORDS),
                (true, Spread::Divergent) => format!("(x ^ in[{}])", index % INPUT_WORDS),
                (false, _) => format!("(LANE * {}u)", self.rng.u32(..)),
            };
            self.declare(format!("c{index}"), ty.clone(), spread, format!("({ty}){source}"));
        }
        let crowd = self.scope.variables[start..].to_vec();
        let bound = self.expression(&U32, Spread::Uniform, 1);
        self.line(format!("for (i0 = 0; i0 <= {bound} % 3; i0++) {{"));
        for (index, Variable { name, ty, spread, .. }) in crowd.iter().enumerate() {
            let mut later = crowd.iter().cycle().skip(index + 1).take(crowd.len());
            let other = later.find(|other| other.ty == *ty && other.spread == *spread);
            let other = other.map_or(name, |other| &other.name);
            let operator = if *ty == U32 || matches!(ty, Type::Float(_)) { "+" } else { "^" };
            self.line(format!("{name} {operator}= {other};"));
        }
        self.line("}");
    }

    /// Folds every scalar of a place into the hash.
    pub(super) fn observe(&mut self, place: &str, ty: &Type, depth: u32) {
        match ty {
            Type::Struct(_, fields) => {
                for (index, field) in fields.iter().enumerate() {
                    self.observe(&format!("{place}.m{index}"), field, depth);
                }
            }
            Type::Pointer => self.observe(place, &Type::Array(U32.into(), POINTEE_WORDS), depth),
            Type::Vector(element, length) | Type::Array(element, length) => {
                self.line(format!("for (u32 j{depth} = 0; j{depth} < {length}; j{depth}++) {{"));
                self.spend(ty.leaves() / 2);
                self.observe(&format!("{place}[j{depth}]"), element, depth + 1);
                self.line("}");
            }
            Type::Float(bits) => {
                // NaNs differ in sign and payload from machine to machine.
                let number = format!("({place} == {place} ? BITS(u{bits}, (f{bits}){place}) : 1)");
                self.observe(&number, &Type::int(*bits, false), depth);
            }
            Type::Int(int) if int.bits > 32 => {
                let words =
                    (0..int.bits).step_by(32).map(|shift| format!("MIX({place} >> {shift});"));
                self.line(words.collect::<Vec<_>>().join(" "));
            }
            _ => self.line(format!("MIX({place});")),
        }
    }

    /// Statements that return the result, with the hash folded in.
    pub(super) fn leaving(&mut self) -> String {
        let result = self.scope.result.clone().unwrap_or(U32);
        let (place, ty) = self.descend("r".into(), result, Spread::Uniform, 0);
        match ty {
            Type::Bool => format!("{place} ^= h % 7 < 3; return r;"),
            Type::Float(_) => format!("{place} += ({ty})(h % 1021); return r;"),
            Type::Int(int) if int.bits < 32 => format!("{place} ^= ({ty})(h % 65521); return r;"),
            _ => format!("{place} ^= ({ty})h; return r;"),
        }
    }

    pub(super) fn call(&mut self) {
        if self.has(Feature::Variadics) && self.percent(50) {
            self.variadic_call();
        } else if self.scope.recursion.is_some() && self.percent(50) {
            self.recursive_call();
        } else if !self.families.is_empty() {
            let family = self.families[self.rng.usize(..self.families.len())].clone();
            if self.affords(family.cost) {
                self.call_family(&family, false);
            }
        }
    }

    fn recursive_call(&mut self) {
        let Some(family) = self.scope.recursion.take() else { return };
        // One call at most, however often a jump leads back here.
        self.line("if (depth && !recursed++) {");
        self.call_family(&family, true);
        self.line("}");
    }

    fn call_family(&mut self, family: &Family, is_recursive: bool) {
        let Family { name, members, parameters, result, depth, cost } = family;
        let spread = self.any_spread();
        let callee = match self.rng.u32(..3) {
            0 if *members > 1 => format!("({} ? {name}_0 : {name}_1)", self.condition(spread, 1)),
            1 if *members > 1 => {
                format!("{name}[{} % {members}]", self.expression(&U32, spread, 1))
            }
            _ => format!("{name}_{}", self.rng.u32(..members)),
        };
        let arguments =
            comma_separated(parameters.iter().map(|parameter| match parameter.is_assignable {
                true => self.expression(
                    &parameter.ty,
                    parameter.spread,
                    u32::from(parameters.len() < 8),
                ),
                false if is_recursive => "depth - 1".to_owned(),
                false => format!("{} % {}", self.expression(&U32, spread, 1), depth + 1),
            }));
        self.spend(cost + parameters.len() as u32);
        self.line("{");
        self.line(format!("{} = {callee}({arguments});", result.declare("t")));
        match self.variable_where(|each| each.is_assignable && each.ty == *result) {
            Some(target) if self.percent(60) => self.line(format!("{} = t;", target.name)),
            _ => {}
        }
        self.observe("t", result, 0);
        self.line("}");
    }

    fn variadic_call(&mut self) {
        let kinds: Vec<u32> = (0..self.rng.u32(..8)).map(|_| self.rng.u32(1..=3)).collect();
        let arguments: String = (kinds.iter())
            .map(|&kind| match kind {
                1 => format!(", {}", self.expression(&U32, Spread::Divergent, 1)),
                2 => format!(", {}", self.expression(&Type::int(64, false), Spread::Divergent, 1)),
                _ => format!(", (f64){}", self.expression(&U32, Spread::Divergent, 1)),
            })
            .collect();
        self.spend(3 * kinds.len() as u32);
        let digits = kinds.iter().rev().fold(0, |digits, kind| 4 * digits + kind);
        self.line(format!("MIX(variadic({digits}{arguments}));"));
    }

    pub(super) fn spend(&mut self, cost: u32) {
        self.scope.cost += cost * self.scope.repeats;
    }

    pub(super) fn affords(&self, cost: u32) -> bool {
        self.scope.cost + cost * self.scope.repeats <= self.scope.budget
    }
}
