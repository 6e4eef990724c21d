//! Expressions. Each has exactly the type asked for, no side effects, and a value that C defines.

use super::places::Spread;
use super::types::{Int, Type, U32};
use super::{Choose, Feature, Generator, comma_separated};

/// What dividing more than 64 bits costs, in statements.
const WIDE_DIVISION_COST: u32 = 150;

impl Generator {
    /// The result can stand as the operand of any binary operator or cast.
    pub(super) fn expression(&mut self, ty: &Type, spread: Spread, depth: u32) -> String {
        if depth > 0 && self.percent(8) {
            let condition = self.condition(spread, depth - 1);
            let [a, b] = self.pair(ty, spread, depth);
            let chosen = format!("({condition} ? {a} : {b})");
            return if ty.is_scalar() { format!("({ty}){chosen}") } else { chosen };
        }
        match ty {
            Type::Pointer => self.pointer(spread),
            Type::Vector(element, length) if depth > 0 => {
                self.vector(element, *length, spread, depth)
            }
            Type::Vector(..) | Type::Struct(..) | Type::Array(..) => {
                match self.variable_where(|each| each.ty == *ty && each.spread <= spread) {
                    Some(variable) if self.percent(85) => variable.name,
                    _ => format!("(({ty}){})", self.initializer(ty, spread)),
                }
            }
            _ if depth == 0 || self.percent(15) => {
                let (place, from) = self.operand(ty, spread, depth);
                self.converted(&place, &from, ty)
            }
            Type::Bool => format!("(_Bool){}", self.condition(spread, depth)),
            Type::Int(int) => format!("({ty})({})", self.integer(*int, spread, depth)),
            Type::Float(bits) => format!("({ty})({})", self.float(*bits, spread, depth)),
        }
    }

    /// Two operands, of which the second is often a constant.
    fn pair(&mut self, ty: &Type, spread: Spread, depth: u32) -> [String; 2] {
        let first = self.expression(ty, spread, depth - 1);
        let second = match self.rng.u32(..10) {
            0..3 if ty.is_scalar() => self.constant(ty),
            3 => self.expression(ty, Spread::Uniform, depth - 1),
            _ => self.expression(ty, spread, depth - 1),
        };
        [first, second]
    }

    pub(super) fn initializer(&mut self, ty: &Type, spread: Spread) -> String {
        let parts = match ty {
            Type::Struct(_, fields) => fields.to_vec(),
            Type::Vector(element, length) => vec![(**element).clone(); *length as usize],
            // The rest is zero.
            Type::Array(element, length) => vec![(**element).clone(); (*length).min(4) as usize],
            _ => return self.expression(ty, spread, 2),
        };
        let part = |part: &Type| match part.is_scalar() {
            true if self.percent(25) => self.constant(part),
            true => self.expression(part, spread, 0),
            false => self.initializer(part, spread),
        };
        format!("{{{}}}", comma_separated(parts.iter().map(part)))
    }

    pub(super) fn constant(&mut self, ty: &Type) -> String {
        let &Type::Int(Int { bits, .. }) = ty else {
            let fixed = self.pick(&[0.0, -0.0, 0.5, 1.0, -1.0, 2.0, -4.0, 0.1, 3.0, 255.0]);
            let random = (self.rng.f64() - 0.5) * 1000.0;
            return format!("({ty}){:?}", self.pick(&[fixed, random]));
        };
        let value: u128 = match self.rng.u32(..6) {
            0 | 1 => self.rng.u128(..70),
            2 => self.rng.u128(1..20).wrapping_neg(),
            3 => (1 << self.rng.u32(..bits)) - self.rng.u128(..2),
            _ => self.rng.u128(..),
        } & u128::MAX >> (128 - bits);
        match value >> 64 {
            0 => format!("({ty}){value:#x}u"),
            high => format!("({ty})((u128){high:#x}u << 64 | {:#x}u)", value as u64),
        }
    }

    /// `place` may be evaluated more than once.
    fn converted(&mut self, place: &str, from: &Type, to: &Type) -> String {
        match (from, to) {
            _ if from == to => place.to_owned(),
            (Type::Float(_), Type::Int(Int { bits, signed })) => {
                let limit = format!("0x1p{}f", (bits - u32::from(*signed)).min(127));
                let low = if *signed { format!("-{limit}") } else { "-1.0f".into() };
                format!("({to})({place} > {low} && {place} < {limit} ? ({to}){place} : ({to})1)")
            }
            (Type::Int(_), Type::Bool) => format!("(_Bool)({place} & 1)"),
            (Type::Int(_), Type::Float(_)) if self.percent(60) => format!("({to})(i8){place}"),
            // Halves overflow early, and the host's library converts few types to them.
            (Type::Int(_), Type::Float(16)) => format!("({to})(i16){place}"),
            _ => format!("({to}){place}"),
        }
    }

    pub(super) fn condition(&mut self, spread: Spread, depth: u32) -> String {
        match self.rng.u32(..10) {
            0 | 1 if depth > 0 => {
                let a = self.condition(spread, depth - 1);
                let b = self.condition(spread, depth - 1);
                format!("({a} {} {b})", self.pick(&["&&", "||", "&", "|", "!="]))
            }
            2 | 3 => {
                let flag = self.expression(&Type::Bool, spread, 0);
                format!("({}{flag})", self.pick(&["", "!"]))
            }
            4..7 => {
                let value = self.expression(&U32, spread, depth);
                let modulus = self.pick(&[2, 3, 4, 8]);
                format!(
                    "({value} % {modulus} {} {})",
                    self.pick(&["==", "!=", ">"]),
                    self.rng.u32(..modulus - 1)
                )
            }
            _ => {
                let ty = self.type_where(|ty| matches!(ty, Type::Int(_) | Type::Float(_)));
                let [a, b] = self.pair(&ty, spread, depth.max(1));
                let relation = self.pick(&["<", "<=", ">", ">=", "<", ">", "==", "!="]);
                format!("({}({a} {relation} {b}))", self.pick(&["", "", "!"]))
            }
        }
    }

    fn integer(&mut self, int: Int, spread: Spread, depth: u32) -> String {
        let ty = Type::Int(int);
        let wrapping = int.wrapping();
        let bits = int.bits;
        let [a, b] = self.pair(&ty, spread, depth);
        match self.rng.u32(..20) {
            0..3 => format!("{a} {} {b}", self.pick(&["&", "|", "^", "^", "& ~"])),
            3 | 4 => format!("({wrapping}){a} << (u32){b} % {bits}"),
            5 | 6 => format!("{a} >> (u32){b} % {bits}"),
            7..10
                if self.has(Feature::Division)
                    && (bits <= 64 || self.affords(WIDE_DIVISION_COST)) =>
            {
                self.spend(if bits > 64 { WIDE_DIVISION_COST } else { bits / 8 });
                let operator = self.pick(&["/", "%"]);
                let shift = self.rng.u32(..bits);
                // Neither zero nor, if signed, -1.
                let fix =
                    if int.signed { format!("& ({ty})~1 | ({ty})2") } else { format!("| ({ty})1") };
                format!("{a} {operator} ({ty})({b} >> {shift} {fix})")
            }
            10..13 if self.has(Feature::Builtins) => self.integer_builtin(int, &a, &b),
            13 if bits == 32 || bits == 64 && self.has(Feature::Int128) => {
                let double = Int { bits: 2 * bits, ..int };
                format!("({double}){a} * {b} >> {}", self.pick(&[bits, bits, 7]))
            }
            // Signed arithmetic that cannot overflow, which the compiler may assume.
            14 if bits >= 32 => format!("({ty})(i16){a} * (i8){b} + ({ty})(u16){b}"),
            15 => {
                let from = self.type_where(|ty| matches!(ty, Type::Int(_) | Type::Bool));
                self.expression(&from, spread, depth - 1)
            }
            _ => format!("({wrapping}){a} {} ({wrapping}){b}", self.pick(&["+", "+", "-", "*"])),
        }
    }

    fn integer_builtin(&mut self, int: Int, a: &str, b: &str) -> String {
        let unsigned = int.unsigned();
        let bits = int.bits;
        match self.rng.u32(..8) {
            0 => format!("__builtin_popcountg(({unsigned}){a})"),
            1 => format!("__builtin_{}g(({unsigned}){a}, {bits})", self.pick(&["clz", "ctz"])),
            2 => format!("__builtin_elementwise_bitreverse({a})"),
            3 if matches!(bits, 16 | 32 | 64) => format!("__builtin_bswap{bits}({a})"),
            4 if int.is_standard() && bits <= 64 => {
                format!("__builtin_rotate{}{bits}({a}, {b})", self.pick(&["left", "right"]))
            }
            5 if int.signed => format!("__builtin_elementwise_abs({a})"),
            _ => {
                let name = self.pick(&["min", "max", "add_sat", "sub_sat"]);
                format!("__builtin_elementwise_{name}({a}, {b})")
            }
        }
    }

    /// Only operations that IEEE 754 defines to the last bit.
    fn float(&mut self, bits: u32, spread: Spread, depth: u32) -> String {
        let ty = Type::Float(bits);
        let [a, b] = self.pair(&ty, spread, depth);
        match self.rng.u32(..16) {
            0 => format!("-{a}"),
            1 | 2 if self.has(Feature::Division) => format!("{a} / {b}"),
            3 | 4 if self.has(Feature::Builtins) => {
                let name = self.pick(&["abs", "floor", "ceil", "trunc", "rint", "round", "sqrt"]);
                format!("__builtin_elementwise_{name}({a})")
            }
            5 if self.has(Feature::Builtins) && bits > 16 => {
                format!("__builtin_elementwise_fma({a}, {b}, {})", self.expression(&ty, spread, 0))
            }
            // The minimum of two zeroes may be either, until zero is added.
            6 if self.has(Feature::Builtins) => {
                format!(
                    "__builtin_elementwise_{}({a}, {b}) + ({ty})0",
                    self.pick(&["minnum", "maxnum"])
                )
            }
            // With the exponent's top bit clear this is no NaN, and sometimes a denormal.
            7 => {
                let pattern = self.expression(&Type::int(bits, false), spread, depth - 1);
                format!("BITS({ty}, (u{bits})({pattern} & ~(1ull << {})))", bits - 2)
            }
            8 => {
                let from = self.type_where(|ty| matches!(ty, Type::Float(_)));
                self.expression(&from, spread, depth - 1)
            }
            _ => format!("{a} {} {b}", self.pick(&["+", "-", "*"])),
        }
    }

    fn vector(&mut self, element: &Type, length: u32, spread: Spread, depth: u32) -> String {
        let vector_of = |element: Type| Type::Vector(element.into(), length);
        let ty = vector_of(element.clone());
        let [a, b] = self.pair(&ty, spread, depth);
        self.spend(length / 2);
        let int = match (self.rng.u32(..8), element) {
            (0, _) => {
                let mask =
                    comma_separated((0..length).map(|_| self.rng.u32(..2 * length).to_string()));
                return format!("({ty})__builtin_shufflevector({a}, {b}, {mask})");
            }
            (1, _) => return format!("CONVERT({a} {} {b}, {ty})", self.pick(&["<", ">=", "!="])),
            (2, _) => {
                let from = vector_of(Type::int(self.pick(&[8, 16, 32]), self.rng.bool()));
                return format!("CONVERT({}, {ty})", self.expression(&from, spread, depth - 1));
            }
            (3, _) => return format!("(({ty}){})", self.expression(element, spread, depth - 1)),
            (_, Type::Int(int)) => *int,
            _ => return format!("({a} {} {b})", self.pick(&["+", "-", "*"])),
        };
        let unsigned = vector_of(Type::Int(int.unsigned()));
        let wrapping = |operator: &str, b: &str| {
            format!("CONVERT(CONVERT({a}, {unsigned}) {operator} CONVERT({b}, {unsigned}), {ty})")
        };
        let amount = format!("({b} & {})", int.bits - 1);
        match self.rng.u32(..8) {
            0 => format!("({a} >> {amount})"),
            1 => wrapping("<<", &amount),
            2 if self.has(Feature::Builtins) => {
                let name = self.pick(&["min", "max", "add_sat", "sub_sat"]);
                format!("__builtin_elementwise_{name}({a}, {b})")
            }
            3 if self.has(Feature::Division) && length <= 4 => {
                self.spend(length * int.bits / 8);
                format!("({a} {} ({b} & 126 | 2))", self.pick(&["/", "%"]))
            }
            _ => wrapping(self.pick(&["+", "-", "*", "^", "&", "|"]), &b),
        }
    }

    fn pointer(&mut self, spread: Spread) -> String {
        match self.variable_where(|each| each.ty == Type::Pointer) {
            Some(variable) if self.percent(70) || !self.has(Feature::Pointers) => variable.name,
            _ => format!("(words + {})", self.index(3, spread, 1)),
        }
    }
}
