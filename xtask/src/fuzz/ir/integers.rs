//! Operations that give integers, or vectors of them.

use std::cmp::Ordering;

use super::types::{I1, Type};
use super::{Choose, Feature, Generator};

impl Generator {
    pub(super) fn integer(&mut self, ty: &Type, depth: u32) -> String {
        match self.rng.u32(..100) {
            0..16 => self.shift(ty, depth),
            16..26 if self.has(Feature::Division) && ty.width() > 1 => self.division(ty, depth),
            26..46 if self.has(Feature::Builtins) => self.integer_intrinsic(ty, depth),
            46..60 => {
                let source = ty.with_element(self.int_type());
                let value = self.operand(&source, depth);
                self.resize(&source, &value, ty)
            }
            60..68 if let Some(value) = self.float_to_integer(ty, depth) => value,
            _ => {
                let op = self.pick(&["add", "add", "sub", "mul", "and", "or", "xor"]);
                let [a, b] = self.operands(ty, depth);
                self.define(format_args!("{op} {ty} {a}, {b}"))
            }
        }
    }

    /// Extends with either the sign or zeros.
    pub(super) fn resize(&mut self, from: &Type, value: &str, to: &Type) -> String {
        let op = match from.width().cmp(&to.width()) {
            Ordering::Less => self.pick(&["zext", "sext"]),
            Ordering::Equal => return value.to_owned(),
            Ordering::Greater => "trunc",
        };
        self.define(format_args!("{op} {from} {value} to {to}"))
    }

    /// Below the width.
    fn shift_amount(&mut self, ty: &Type, depth: u32) -> String {
        let width = ty.width();
        match self.rng.u32(..4) {
            0 => ty.splat((self.rng.u32(..width) / 8 * 8).into()),
            _ if width > 1 && self.percent(40) => {
                let value = self.operand(ty, depth);
                self.define(format_args!("urem {ty} {value}, {}", ty.splat(width.into())))
            }
            _ => ty.splat(self.rng.u32(..width).into()),
        }
    }

    fn shift(&mut self, ty: &Type, depth: u32) -> String {
        let op = self.pick(&["shl", "lshr", "ashr"]);
        let value = self.operand(ty, depth);
        let amount = self.shift_amount(ty, depth);
        self.define(format_args!("{op} {ty} {value}, {amount}"))
    }

    fn division(&mut self, ty: &Type, depth: u32) -> String {
        let op = self.pick(&["udiv", "urem", "sdiv", "srem"]);
        let [dividend, divisor] = self.operands(ty, depth);
        // It is 0 or -1 just when one more than it is below 2.
        let one = ty.splat(1);
        let shape = ty.with_element(I1);
        let next = self.define(format_args!("add {ty} {divisor}, {one}"));
        let is_unsafe = self.define(format_args!("icmp ule {ty} {next}, {one}"));
        let divisor =
            self.define(format_args!("select {shape} {is_unsafe}, {ty} {one}, {ty} {divisor}"));
        self.define(format_args!("{op} {ty} {dividend}, {divisor}"))
    }

    fn integer_intrinsic(&mut self, ty: &Type, depth: u32) -> String {
        match self.rng.u32(..12) {
            0..2 => {
                let name = self.pick(&["abs", "ctlz", "cttz"]);
                let value = self.operand(ty, depth);
                self.define(format_args!("call {ty} @llvm.{name}({ty} {value}, i1 false)"))
            }
            2..4 => {
                let names = ["ctpop", "bitreverse", "bswap"];
                let name = self.pick(&names[..2 + usize::from(ty.width().is_multiple_of(16))]);
                let value = self.operand(ty, depth);
                self.intrinsic(ty, name, ty, &[&value])
            }
            // The host's compiler cannot divide the amount of a wider one.
            4 if ty.width() <= 128 => {
                let (name, [a, b, c]) = (self.pick(&["fshl", "fshr"]), self.operands(ty, depth));
                self.intrinsic(ty, name, ty, &[&a, &b, &c])
            }
            5 => {
                let name = self.pick(&["sshl.sat", "ushl.sat"]);
                let value = self.operand(ty, depth);
                let amount = self.shift_amount(ty, depth);
                self.intrinsic(ty, name, ty, &[&value, &amount])
            }
            6 => self.with_overflow(ty, 0, depth),
            7 if ty.width() > 1 => {
                let source = ty.with_element(self.int_type());
                let (name, [a, b]) = (self.pick(&["scmp", "ucmp"]), self.operands(&source, depth));
                self.intrinsic(ty, name, &source, &[&a, &b])
            }
            _ => {
                let extrema = ["smin", "smax", "umin", "umax"];
                let saturating = ["sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"];
                let names = self.pick(&[extrema, extrema, saturating]);
                let (name, [a, b]) = (self.pick(&names), self.operands(ty, depth));
                self.intrinsic(ty, name, ty, &[&a, &b])
            }
        }
    }

    fn with_overflow(&mut self, ty: &Type, member: u32, depth: u32) -> String {
        let name = self.pick(&["sadd", "uadd", "ssub", "usub", "smul", "umul"]);
        let pair = Type::Struct([ty.clone(), ty.with_element(I1)].into());
        let [a, b] = self.operands(ty, depth);
        let both = self.intrinsic(&pair, &format!("{name}.with.overflow"), ty, &[&a, &b]);
        self.define(format_args!("extractvalue {pair} {both}, {member}"))
    }

    /// `shape` has booleans for elements.
    pub(super) fn comparison(&mut self, shape: &Type, depth: u32) -> String {
        let element = self.number_type().element().clone();
        let ty = shape.with_element(element);
        if ty.is_float() {
            return self.float_comparison(&ty, depth);
        }
        if self.has(Feature::Builtins) && self.percent(12) {
            return self.with_overflow(&ty, 1, depth);
        }
        let predicate =
            self.pick(&["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"]);
        let [mut a, mut b] = self.operands(&ty, depth);
        // Whole random numbers are never equal.
        if self.percent(30) {
            let mask = ty.splat(3 << self.rng.u32(..ty.width().min(127)));
            a = self.define(format_args!("and {ty} {a}, {mask}"));
            b = self.define(format_args!("and {ty} {b}, {mask}"));
        }
        self.define(format_args!("icmp {predicate} {ty} {a}, {b}"))
    }
}
