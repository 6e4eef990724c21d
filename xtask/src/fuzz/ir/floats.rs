//! Operations on floats, or on vectors of them, whose results IEEE 754 fixes to the bit.

use super::types::{Format, I1, I32, Type};
use super::{Choose, Feature, Generator};

impl Generator {
    /// The same number, or 1 for a NaN.
    pub(super) fn without_nan(&mut self, ty: &Type, value: &str) -> String {
        let &Type::Float(format) = ty.element() else { return value.to_owned() };
        let shape = ty.with_element(I1);
        let one = ty.splat(format.power_of_two(0) as i128);
        let is_nan = self.define(format_args!("fcmp uno {ty} {value}, {value}"));
        self.define(format_args!("select {shape} {is_nan}, {ty} {one}, {ty} {value}"))
    }

    /// A number as integers of the same size.
    pub(super) fn bits_of(&mut self, ty: &Type, value: &str) -> String {
        if ty.is_int() {
            return value.to_owned();
        }
        let number = self.without_nan(ty, value);
        self.define(format_args!("bitcast {ty} {number} to {}", ty.as_int()))
    }

    /// Of the same shape.
    fn float_type_like(&mut self, ty: &Type) -> Option<Type> {
        Some(ty.with_element(self.type_where(Type::is_float)?.element().clone()))
    }

    pub(super) fn float(&mut self, ty: &Type, format: Format, depth: u32) -> String {
        match self.rng.u32(..100) {
            0..8 => {
                let value = self.operand(ty, depth);
                if self.percent(50) {
                    return self.intrinsic(ty, "fabs", ty, &[&value]);
                }
                self.define(format_args!("fneg {ty} {value}"))
            }
            // The host rounds a narrower one twice.
            8..18 if matches!(format, Format::Float | Format::Double) => {
                let [a, b, c] = self.operands(ty, depth);
                self.intrinsic(ty, "fma", ty, &[&a, &b, &c])
            }
            18..28 if self.has(Feature::Division) => {
                let op = self.pick(&["fdiv", "fdiv", "fdiv", "frem"]);
                let [a, b] = self.operands(ty, depth);
                self.define(format_args!("{op} {ty} {a}, {b}"))
            }
            28..46 if self.has(Feature::Builtins) => self.float_intrinsic(ty, depth),
            46..56 => self.integer_to_float(ty, format, depth),
            56..66
                if let Some(source) =
                    self.float_type_like(ty).filter(|it| it.width() != ty.width()) =>
            {
                let op = if source.width() < ty.width() { "fpext" } else { "fptrunc" };
                let value = self.operand(&source, depth);
                self.define(format_args!("{op} {source} {value} to {ty}"))
            }
            _ => {
                let op = self.pick(&["fadd", "fsub", "fmul"]);
                let [a, b] = self.operands(ty, depth);
                self.define(format_args!("{op} {ty} {a}, {b}"))
            }
        }
    }

    fn float_intrinsic(&mut self, ty: &Type, depth: u32) -> String {
        let a = self.operand(ty, depth);
        if self.percent(40) {
            let name = self.pick(&["sqrt", "floor", "ceil", "trunc", "rint", "round", "roundeven"]);
            return self.intrinsic(ty, name, ty, &[&a]);
        }
        let b = self.operand(ty, depth);
        match self.pick(&["minimum", "maximum", "minnum", "maxnum", "copysign", "ldexp"]) {
            "copysign" => {
                let sign = self.without_nan(ty, &b);
                self.intrinsic(ty, "copysign", ty, &[&a, &sign])
            }
            "ldexp" => {
                let small = ty.with_element(Type::Int(6));
                let wide = ty.with_element(I32);
                let exponent = self.value(&small, 0);
                let exponent = self.resize(&small, &exponent, &wide);
                self.define(format_args!("call {ty} @llvm.ldexp({ty} {a}, {wide} {exponent})"))
            }
            // These leave open what a signalling NaN gives, and which of two zeros.
            name @ ("minnum" | "maxnum") => {
                let [a, b] = [a, b].map(|it| self.without_nan(ty, &it));
                let either = self.intrinsic(ty, name, ty, &[&a, &b]);
                self.define(format_args!("fadd {ty} {either}, zeroinitializer"))
            }
            name => self.intrinsic(ty, name, ty, &[&a, &b]),
        }
    }

    fn integer_to_float(&mut self, ty: &Type, format: Format, depth: u32) -> String {
        // The host takes a bfloat from a float, which must then be exact.
        let most = if format == Format::Bfloat { 24 } else { 128 };
        let element = self.type_where(|it| matches!(it, Type::Int(bits) if *bits <= most));
        let source = ty.with_element(element.unwrap_or(I1));
        let op = self.pick(&["sitofp", "uitofp"]);
        let value = self.operand(&source, depth);
        self.define(format_args!("{op} {source} {value} to {ty}"))
    }

    pub(super) fn float_to_integer(&mut self, ty: &Type, depth: u32) -> Option<String> {
        let source = self.float_type_like(ty)?;
        let &Type::Float(format) = source.element() else { return None };
        if ty.width() > 128 {
            return None;
        }
        let op = self.pick(&["fptosi", "fptoui"]);
        let value = self.operand(&source, depth);
        if self.percent(40) {
            return Some(self.intrinsic(ty, &format!("{op}.sat"), &source, &[&value]));
        }
        let size = self.intrinsic(&source, "fabs", &source, &[&value]);
        let bits = ty.width() - u32::from(op == "fptosi");
        let limit = source.splat(format.power_of_two(bits as i32) as i128);
        let fits = self.define(format_args!("fcmp olt {source} {size}, {limit}"));
        let shape = ty.with_element(I1);
        let value = if op == "fptosi" { value } else { size };
        let safe = self.define(format_args!(
            "select {shape} {fits}, {source} {value}, {source} zeroinitializer"
        ));
        Some(self.define(format_args!("{op} {source} {safe} to {ty}")))
    }

    pub(super) fn float_comparison(&mut self, ty: &Type, depth: u32) -> String {
        let [a, b] = self.operands(ty, depth);
        if self.has(Feature::Builtins) && self.percent(20) {
            // The two lowest bits tell the kinds of NaN apart.
            let classes = self.rng.u32(..256) << 2 | self.pick(&[0, 3]);
            let shape = ty.with_element(I1);
            return self
                .define(format_args!("call {shape} @llvm.is.fpclass({ty} {a}, i32 {classes})"));
        }
        let predicates: Vec<_> =
            "oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une".split(' ').collect();
        let predicate = self.pick(&predicates);
        self.define(format_args!("fcmp {predicate} {ty} {a}, {b}"))
    }
}
