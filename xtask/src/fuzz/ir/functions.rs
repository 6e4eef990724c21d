//! Functions, their variables, and the statements that neither branch nor touch memory.

use super::arguments::Argument;
use super::control::Region;
use super::memory::Table;
use super::types::{I32, Type};
use super::{Choose, Feature, Generator, LANE_WORDS, comma_separated, memory::OWN_BYTES};

/// No call may make its function run more statements than this.
const MAX_COST: u32 = 1500;

#[derive(Clone)]
pub(super) struct Variable {
    pub(super) name: String,
    pub(super) ty: Type,
    /// Whether all lanes of the workgroup agree on it.
    pub(super) is_uniform: bool,
}

#[derive(Clone)]
pub(super) struct Callee {
    name: String,
    parameters: Vec<Type>,
    result: Type,
    cost: u32,
}

/// What the function being written has so far.
#[derive(Default)]
pub(super) struct Scope {
    /// `None` in the kernel.
    pub(super) result: Option<Type>,
    /// Whether some lanes may return before others.
    pub(super) returns_early: bool,
    /// Allocas.
    pub(super) variables: Vec<Variable>,
    /// Parameters, and the counters of the loops that are open.
    pub(super) values: Vec<Variable>,
    pub(super) tables: Vec<Table>,
    pub(super) regions: Vec<Region>,
    pub(super) is_in_body: bool,
    /// The most statements that it runs.
    pub(super) cost: u32,
}

impl Scope {
    pub(super) fn depth(&self) -> usize {
        usize::from(self.is_in_body) + self.regions.len()
    }
}

/// A parameter's type, with the attribute that has its caller extend it.
fn extended(ty: &Type, number: usize) -> String {
    let is_narrow = matches!(ty, Type::Int(..32));
    format!("{ty}{}", if is_narrow { ["", " zeroext", " signext"][number % 3] } else { "" })
}

impl Generator {
    pub(super) fn write_functions(&mut self, size: u32) -> Vec<Argument> {
        let count = self.count_of(Feature::Calls, 1..=3);
        for number in 0..count {
            self.write_callee(format!("@f{number}"), size.div_ceil(2 * count));
        }
        self.write_kernel(size - size / 2 * count.min(1))
    }

    fn parameters(&mut self, fits: fn(&Type) -> bool, is_uniform: bool) -> String {
        let most = if self.has(Feature::ManyArguments) { 24 } else { 5 };
        let mut text = "ptr addrspace(4) %in, ptr addrspace(1) %out".to_owned();
        for number in 0..self.rng.usize(1..=most) {
            let ty = self.type_where(fits).unwrap_or(I32);
            let spelled = if is_uniform { ty.to_string() } else { extended(&ty, number) };
            text += &format!(", {spelled} %p{number}");
            self.scope.values.push(Variable { name: format!("%p{number}"), ty, is_uniform });
        }
        text
    }

    fn write_callee(&mut self, name: String, size: u32) {
        // A pointer might lead into its frame.
        let result = self.type_where(|ty| !matches!(ty, Type::Pointer(_))).unwrap_or(I32);
        self.scope =
            Scope { result: Some(result.clone()), returns_early: true, ..Scope::default() };
        let parameters = self.parameters(|_| true, false);
        let linkage = self.pick(&["", "internal "]);
        let inlining = self.pick(&["", "noinline ", "noinline "]);
        self.emit(format_args!(
            "define {linkage}{result} {name}({parameters}) convergent {inlining}{{"
        ));
        self.write_body(size);
        let parameters = self.scope.values.iter().map(|value| value.ty.clone()).collect();
        self.callees.push(Callee { name, parameters, result, cost: self.scope.cost });
    }

    fn write_kernel(&mut self, size: u32) -> Vec<Argument> {
        let returns_early = !self.has(Feature::Barriers) && self.percent(30);
        self.scope = Scope { returns_early, ..Scope::default() };
        let parameters = self.parameters(Argument::can_be, true);
        self.emit(format_args!("define amdgpu_kernel void @fuzz({parameters}) convergent {{"));
        self.write_body(size);
        self.scope.values.iter().map(|value| Argument::any(&value.ty, &mut self.rng)).collect()
    }

    /// The first line defines what all others need, so the reducer cannot remove that.
    fn write_body(&mut self, size: u32) {
        self.emit("%lane = call i32 @llvm.amdgcn.workitem.id.x()");
        self.emit("%group = call i32 @llvm.amdgcn.workgroup.id.x()");
        self.emit("%sum = alloca i32, addrspace(5)  store i32 0, ptr addrspace(5) %sum");
        self.emit(format_args!(
            "%own1 = getelementptr [{LANE_WORDS} x i32], ptr addrspace(1) %out, i32 %lane"
        ));
        self.prepare_memory();
        self.end_line();
        self.scope.is_in_body = true;

        let is_crowded = self.has(Feature::Pressure) && self.percent(60);
        let mut dwords = if is_crowded { self.rng.u32(40..260) } else { self.rng.u32(4..24) };
        while dwords > 0 {
            dwords = dwords.saturating_sub(self.declare_variable().dwords());
        }
        self.declare_tables();
        self.statements(size);
        for variable in self.scope.variables.clone() {
            if is_crowded || self.percent(70) {
                let value = self.load_variable(&variable);
                self.observe(&variable.ty, &value);
                self.end_line();
            }
        }
        self.observe_memory();
        self.leave_function();
        self.end_line();
        self.scope.is_in_body = false;
        self.emit("}");
        self.end_line();
    }

    pub(super) fn leave_function(&mut self) {
        if let Some(ty) = self.scope.result.clone() {
            let result = self.value(&ty, 1);
            self.add_to_output();
            return self.emit(format_args!("ret {ty} {result}"));
        }
        self.add_to_output();
        self.emit("ret void");
    }

    fn add_to_output(&mut self) {
        let at =
            self.define(format_args!("getelementptr i8, ptr addrspace(1) %own1, i32 {OWN_BYTES}"));
        let old = self.define(format_args!("load i32, ptr addrspace(1) {at}"));
        let sum = self.define("load i32, ptr addrspace(5) %sum");
        let new = self.define(format_args!("add i32 {old}, {sum}"));
        self.emit(format_args!("store i32 {new}, ptr addrspace(1) {at}"));
    }

    fn declare_variable(&mut self) -> Type {
        let ty = self.type_where(|_| true).unwrap_or(I32);
        let is_uniform = !matches!(ty, Type::Pointer(_)) && self.percent(30);
        let variable =
            Variable { name: format!("%v{}", self.number()), ty: ty.clone(), is_uniform };
        self.emit(format_args!("{} = alloca {ty}, addrspace(5)", variable.name));
        self.only_uniform = is_uniform;
        let value = self.fresh_value(&ty);
        self.only_uniform = false;
        self.store_variable(&variable, &value);
        self.end_line();
        self.scope.variables.push(variable);
        ty
    }

    pub(super) fn load_variable(&mut self, variable: &Variable) -> String {
        self.define(format_args!("load {}, ptr addrspace(5) {}", variable.ty, variable.name))
    }

    fn store_variable(&mut self, variable: &Variable, value: &str) {
        self.emit(format_args!(
            "store {} {value}, ptr addrspace(5) {}",
            variable.ty, variable.name
        ));
    }

    pub(super) fn assignment(&mut self) {
        let all_lanes_run = self.is_uniform_here();
        let variables = self.scope.variables.iter().filter(|it| all_lanes_run || !it.is_uniform);
        let Some(variable) = self.rng.choice(variables.collect::<Vec<_>>()).cloned() else {
            return;
        };
        self.only_uniform = variable.is_uniform;
        let depth = self.rng.u32(1..=3);
        let value = self.value(&variable.ty, depth);
        self.only_uniform = false;
        self.store_variable(&variable, &value);
        if self.percent(40) {
            self.observe(&variable.ty, &value);
        }
    }

    /// Makes sure that a value matters: it goes to a variable, or into the checksum.
    pub(super) fn keep(&mut self, ty: &Type, value: &str) {
        let variables = self.scope.variables.iter().filter(|it| it.ty == *ty && !it.is_uniform);
        let variable = self.rng.choice(variables.collect::<Vec<_>>()).cloned();
        if let Some(variable) = &variable {
            self.store_variable(variable, value);
        }
        if variable.is_none() || self.percent(60) {
            self.observe(ty, value);
        }
    }

    /// Adds a value to the function's checksum.
    pub(super) fn observe(&mut self, ty: &Type, value: &str) {
        for (index, member) in ty.members().iter().enumerate() {
            let value = self.define(format_args!("extractvalue {ty} {value}, {index}"));
            self.observe(member, &value);
        }
        if let Type::Pointer(_) = ty {
            let word = self.define(format_args!("load i32, {ty} {value}"));
            self.observe(&I32, &word);
        } else if ty.length() > 1 && ty.bits() <= 256 && self.percent(30) {
            let bits = self.bits_of(ty, value);
            let whole = Type::Int(ty.bits());
            let packed = self.define(format_args!("bitcast {} {bits} to {whole}", ty.as_int()));
            self.observe(&whole, &packed);
        } else if let Type::Vector(element, length) = ty {
            for index in 0..*length {
                let value = self.define(format_args!("extractelement {ty} {value}, i32 {index}"));
                self.observe(element, &value);
            }
        } else if ty.is_number() {
            let bits = self.bits_of(ty, value);
            let int = ty.as_int();
            for shift in (0..ty.width()).step_by(32) {
                let rest = self.define(format_args!("lshr {int} {bits}, {shift}"));
                let word = self.resize(&int, &rest, &I32);
                let old = self.define("load i32, ptr addrspace(5) %sum");
                let turned = self.intrinsic(&I32, "fshl", &I32, &[&old, &old, "7"]);
                let new = self.define(format_args!("add i32 {turned}, {word}"));
                self.emit(format_args!("store i32 {new}, ptr addrspace(5) %sum"));
            }
        }
    }

    pub(super) fn call(&mut self) {
        let Some(callee) = self.rng.choice(&self.callees).cloned() else { return };
        let cost = self.scope.cost + callee.cost * self.turns_here();
        if cost > MAX_COST {
            return;
        }
        self.scope.cost = cost;
        let arguments = callee.parameters.iter().enumerate();
        let arguments = comma_separated(
            arguments.map(|(number, ty)| format!("{} {}", extended(ty, number), self.value(ty, 1))),
        );
        let place = self.number();
        self.emit_on_host(format_args!("call void @host_enter(i32 {place})"));
        let Callee { name, result, .. } = &callee;
        let value = self.define(format_args!(
            "call {result} {name}(ptr addrspace(4) %in, ptr addrspace(1) %out, {arguments})"
        ));
        self.emit_on_host(format_args!("call void @host_leave(i32 {place})"));
        self.keep(result, &value);
    }
}
