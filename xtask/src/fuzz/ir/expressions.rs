//! Values of any type: where they come from, and what moves them about unchanged.

use super::functions::Variable;
use super::types::{I1, I32, Type};
use super::{Choose, Feature, Generator, comma_separated};
use crate::fuzz::program::INPUT_WORDS;

impl Generator {
    /// Adds the instructions for a value to the line, and gives its name or its constant.
    pub(super) fn value(&mut self, ty: &Type, depth: u32) -> String {
        if let Type::Pointer(space) = *ty {
            return self.pointer(space, depth);
        }
        let was_uniform = self.only_uniform;
        self.only_uniform |= self.percent(10);
        let value = match depth {
            0 => self.leaf(ty),
            _ => self.operation(ty, depth - 1),
        };
        self.only_uniform = was_uniform;
        value
    }

    /// An operand, which is at most this deep.
    pub(super) fn operand(&mut self, ty: &Type, depth: u32) -> String {
        let depth = if self.percent(60) { depth } else { 0 };
        self.value(ty, depth)
    }

    /// Some may be the same.
    pub(super) fn operands<const N: usize>(&mut self, ty: &Type, depth: u32) -> [String; N] {
        let mut operands: Vec<String> = Vec::new();
        for _ in 0..N {
            let repeats = !operands.is_empty() && self.percent(8);
            let operand = if repeats { self.pick(&operands) } else { self.operand(ty, depth) };
            operands.push(operand);
        }
        operands.try_into().expect("there are N")
    }

    fn leaf(&mut self, ty: &Type) -> String {
        match self.rng.u32(..100) {
            0..22 => ty.any_constant(&mut self.rng),
            22..30 => self.fresh_value(ty),
            _ => self.named_value(ty).unwrap_or_else(|| self.fresh_value(ty)),
        }
    }

    /// A variable, a parameter or a loop's counter.
    pub(super) fn named_value(&mut self, ty: &Type) -> Option<String> {
        let fits = |it: &&Variable| it.ty == *ty && (it.is_uniform || !self.only_uniform);
        let variables: Vec<_> = self.scope.variables.iter().filter(fits).cloned().collect();
        let values: Vec<_> = self.scope.values.iter().filter(fits).cloned().collect();
        if values.is_empty() || !variables.is_empty() && self.percent(65) {
            let variable = self.rng.choice(variables)?;
            return Some(self.load_variable(&variable));
        }
        self.rng.choice(values).map(|value| value.name)
    }

    /// One that comes from the input or from the work-item's number.
    pub(super) fn fresh_value(&mut self, ty: &Type) -> String {
        match ty {
            Type::Pointer(space) => self.pointer(*space, 0),
            Type::Array(..) | Type::Struct(_) => {
                let mut whole = "zeroinitializer".to_owned();
                for (index, member) in ty.members().iter().enumerate() {
                    let value = self.fresh_value(member);
                    whole = self.define(format_args!(
                        "insertvalue {ty} {whole}, {member} {value}, {index}"
                    ));
                }
                whole
            }
            Type::Int(_) if self.percent(25) => {
                let id = if self.only_uniform { "%group" } else { "%lane" };
                let value = self.resize(&I32, id, ty);
                let constant = ty.any_constant(&mut self.rng);
                self.define(format_args!("xor {ty} {value}, {constant}"))
            }
            // Random bits are nearly all huge or tiny floats, on which arithmetic shows little.
            _ if ty.is_float() && self.percent(70) => {
                let source = ty.with_element(Type::Int(8));
                let small = self.load_input(&source);
                let whole = self.define(format_args!("sitofp {source} {small} to {ty}"));
                let factor = ty.any_constant(&mut self.rng);
                self.define(format_args!("fmul {ty} {whole}, {factor}"))
            }
            _ if ty.width().is_multiple_of(8) => self.load_input(ty),
            _ => {
                let whole = ty.with_element(Type::Int(ty.width().next_power_of_two().max(8)));
                let value = self.load_input(&whole);
                self.resize(&whole, &value, ty)
            }
        }
    }

    /// The type's elements are whole bytes.
    pub(super) fn load_input(&mut self, ty: &Type) -> String {
        let align = self.pick(&[1, 2, 4, 4, 4, 4, 4]);
        let room = 4 * INPUT_WORDS - ty.bits() / 8;
        let mut at = "%in".to_owned();
        let mut furthest = 0;
        if !self.only_uniform {
            at = self.define("getelementptr i32, ptr addrspace(4) %in, i32 %lane");
            furthest = 4 * self.lanes;
        }
        let offset = self.rng.u32(..=room - furthest) / align * align;
        let at = self.define(format_args!("getelementptr i8, ptr addrspace(4) {at}, i32 {offset}"));
        self.define(format_args!("load {ty}, ptr addrspace(4) {at}, align {align}"))
    }

    fn operation(&mut self, ty: &Type, depth: u32) -> String {
        let moved = match self.rng.u32(..100) {
            0..8 => Some(self.select(ty, depth)),
            8..10 => {
                let value = self.operand(ty, depth);
                Some(self.define(format_args!("freeze {ty} {value}")))
            }
            10..17 => self.member(ty, depth),
            17..25 => self.element(ty, depth),
            25..30 => self.load_from_table(ty),
            30..36 if ty.is_number() => self.reinterpret(ty, depth),
            36..52 if matches!(ty, Type::Vector(..)) => Some(self.rearrange(ty, depth)),
            _ => None,
        };
        moved.unwrap_or_else(|| match ty.element() {
            Type::Int(1) if self.percent(75) => self.comparison(ty, depth),
            Type::Int(_) => self.integer(ty, depth),
            Type::Float(format) => self.float(ty, *format, depth),
            _ => {
                let members = ty.members();
                let index = self.rng.usize(..members.len());
                let whole = self.operand(ty, depth);
                let member = self.operand(&members[index], depth);
                self.define(format_args!(
                    "insertvalue {ty} {whole}, {} {member}, {index}",
                    members[index]
                ))
            }
        })
    }

    pub(super) fn select(&mut self, ty: &Type, depth: u32) -> String {
        let shape = if self.percent(60) { ty.with_element(I1) } else { I1 };
        let condition = self.value(&shape, depth.max(1));
        let [yes, no] = self.operands(ty, depth);
        self.define(format_args!("select {shape} {condition}, {ty} {yes}, {ty} {no}"))
    }

    fn member(&mut self, ty: &Type, depth: u32) -> Option<String> {
        let aggregate = self.type_where(|it| it.members().contains(ty))?;
        let members = aggregate.members();
        let places: Vec<_> = (0..members.len()).filter(|&index| members[index] == *ty).collect();
        let whole = self.operand(&aggregate, depth);
        let index = self.pick(&places);
        Some(self.define(format_args!("extractvalue {aggregate} {whole}, {index}")))
    }

    /// A typed operand that is below `count`.
    pub(super) fn index_below(&mut self, count: u32) -> String {
        let ty = self.type_where(|ty| matches!(ty, Type::Int(8..=64))).unwrap_or(I32);
        self.operand_below(&ty, count)
    }

    pub(super) fn operand_below(&mut self, ty: &Type, count: u32) -> String {
        if self.percent(50) {
            return format!("{ty} {}", self.rng.u32(..count));
        }
        let value = self.value(ty, 0);
        format!("{ty} {}", self.define(format_args!("urem {ty} {value}, {count}")))
    }

    /// One element of a vector, or all of them reduced.
    fn element(&mut self, ty: &Type, depth: u32) -> Option<String> {
        let vector = self.type_where(|it| it != ty && it.element() == ty)?;
        let whole = self.operand(&vector, depth);
        if self.has(Feature::Builtins) && self.percent(30) {
            if ty.is_float() {
                let name = self.pick(&["fadd", "fmul"]);
                let start = self.value(ty, 0);
                return Some(self.define(format_args!(
                    "call {ty} @llvm.vector.reduce.{name}({ty} {start}, {vector} {whole})"
                )));
            }
            let name =
                self.pick(&["add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax"]);
            return Some(self.intrinsic(ty, &format!("vector.reduce.{name}"), &vector, &[&whole]));
        }
        let index = self.index_below(vector.length());
        Some(self.define(format_args!("extractelement {vector} {whole}, {index}")))
    }

    fn rearrange(&mut self, ty: &Type, depth: u32) -> String {
        let element = ty.element();
        if self.percent(50) {
            let whole = self.operand(ty, depth);
            let value = self.operand(element, depth);
            let index = self.index_below(ty.length());
            return self
                .define(format_args!("insertelement {ty} {whole}, {element} {value}, {index}"));
        }
        let source = self.type_where(|it| it != element && it.element() == element);
        let source = source.unwrap_or_else(|| ty.clone());
        let [first, second] = self.operands(&source, depth);
        let choices = self.pick(&[1, source.length(), 2 * source.length(), 2 * source.length()]);
        let mask =
            comma_separated((0..ty.length()).map(|_| format!("i32 {}", self.rng.u32(..choices))));
        let mask = format!("{} <{mask}>", ty.with_element(I32));
        self.define(format_args!("shufflevector {source} {first}, {source} {second}, {mask}"))
    }

    fn reinterpret(&mut self, ty: &Type, depth: u32) -> Option<String> {
        let known = self.type_where(|it| it != ty && it.is_number() && it.bits() == ty.bits());
        let source = known.or_else(|| (ty.bits() <= 256).then(|| Type::Int(ty.bits())))?;
        let value = self.operand(&source, depth);
        let bits = self.bits_of(&source, &value);
        Some(self.define(format_args!("bitcast {} {bits} to {ty}", source.as_int())))
    }
}
