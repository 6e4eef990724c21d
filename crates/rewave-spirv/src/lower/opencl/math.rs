//! Mathematical, integer, geometric and relational functions.

use std::sync::LazyLock;

use rspirv::{
    grammar::OPENCL_STD_100_INSTRUCTION_TABLE,
    spirv::{Op, OpenclStd100Op as Std},
};
use rustc_hash::FxHashMap;

use super::{BuiltIn, Outcome};
use crate::{
    Result,
    lower::{Lowering, number::Number, types::Shape},
    stream::operands,
};

/// What OpenCL.std has under one of OpenCL C's names, for each type of first parameter.
#[derive(Clone, Copy, Default)]
struct Overloads {
    float: Option<Std>,
    signed: Option<Std>,
    unsigned: Option<Std>,
    arity: usize,
}

static FUNCTIONS: LazyLock<FxHashMap<&str, Overloads>> = LazyLock::new(|| {
    let mut functions = FxHashMap::<_, Overloads>::default();
    for class in OPENCL_STD_100_INSTRUCTION_TABLE.iter() {
        let Some(op) = Std::from_u32(class.opcode.into()) else { continue };
        let (name, [float, signed, unsigned]) = match class.opname {
            name if let Some(name) = name.strip_prefix("s_") => (name, [false, true, false]),
            name if let Some(name) = name.strip_prefix("u_") => (name, [false, false, true]),
            "fmin_common" => ("min", [true, false, false]),
            "fmax_common" => ("max", [true, false, false]),
            "fclamp" => ("clamp", [true, false, false]),
            name @ ("clz" | "ctz" | "popcount" | "rotate" | "nan") => (name, [false, true, true]),
            name @ ("select" | "bitselect" | "shuffle" | "shuffle2") => (name, [true; 3]),
            name if op as u32 <= Std::fast_normalize as u32 => (name, [true, false, false]),
            _ => continue,
        };
        let overloads = functions.entry(name).or_default();
        overloads.arity = class.operands.len();
        overloads.float = overloads.float.or(float.then_some(op));
        overloads.signed = overloads.signed.or(signed.then_some(op));
        overloads.unsigned = overloads.unsigned.or(unsigned.then_some(op));
    }
    functions
});

impl Lowering<'_> {
    pub(super) fn math(&mut self, call: &BuiltIn<'_>) -> Result<Option<Outcome>> {
        let Some(first) = call.first.shape else { return Ok(None) };
        let Some(overloads) = FUNCTIONS.get(call.name) else { return self.relational(call, first) };
        let op = match (first.is_float, call.first.is_signed) {
            (true, _) => overloads.float,
            (false, true) => overloads.signed,
            (false, false) => overloads.unsigned,
        };
        let Some(op) = op else { return Ok(None) };
        if call.arguments.len() != overloads.arity {
            return Ok(None);
        }
        let shape = self.result_shape(call)?;
        let mut operands = Vec::new();
        let second_result = match op {
            Std::fract | Std::modf | Std::sincos => Some(shape),
            Std::frexp | Std::lgamma_r | Std::remquo => Some(shape.as_int(32)),
            _ => None,
        };
        let numbers = &call.arguments[..overloads.arity - usize::from(second_result.is_some())];
        for (position, &argument) in numbers.iter().enumerate() {
            let mut number = self.argument(call, argument)?;
            // OpenCL C lets scalars stand beside vectors, and OpenCL.std does not.
            number = self.splat(number, shape.lanes);
            if !fits(op, position, number.shape, shape) {
                return call.mismatch();
            }
            operands.push(number.into());
        }
        if let Some(second) = second_result {
            let pointer = self.writable(call.arguments[numbers.len()])?;
            let ty = self.shape_type(second);
            operands.push(self.cast_pointer(pointer, ty).id.into());
        }
        let ty = self.shape_type(shape);
        Ok(Number { id: self.extended(op as u32, ty, operands), shape }.into())
    }

    /// These have instructions in core SPIR-V, whose results are booleans.
    fn relational(&mut self, call: &BuiltIn<'_>, first: Shape) -> Result<Option<Outcome>> {
        let (op, arity) = match call.name {
            "any" if !first.is_float => (Op::Any, 1),
            "all" if !first.is_float => (Op::All, 1),
            _ if !first.is_float => return Ok(None),
            "dot" => (Op::Dot, 2),
            "isequal" => (Op::FOrdEqual, 2),
            "isnotequal" => (Op::FUnordNotEqual, 2),
            "isgreater" => (Op::FOrdGreaterThan, 2),
            "isgreaterequal" => (Op::FOrdGreaterThanEqual, 2),
            "isless" => (Op::FOrdLessThan, 2),
            "islessequal" => (Op::FOrdLessThanEqual, 2),
            "islessgreater" => (Op::FOrdNotEqual, 2),
            "isordered" => (Op::Ordered, 2),
            "isunordered" => (Op::Unordered, 2),
            "isfinite" => (Op::IsFinite, 1),
            "isinf" => (Op::IsInf, 1),
            "isnan" => (Op::IsNan, 1),
            "isnormal" => (Op::IsNormal, 1),
            "signbit" => (Op::SignBitSet, 1),
            _ => return Ok(None),
        };
        let numbers = call.arguments.iter().map(|&it| self.argument_of(call, it, first));
        let numbers = numbers.collect::<Result<Vec<_>>>()?;
        let to = self.result_shape(call)?;
        let operands = numbers.iter().map(|&number| number.into()).collect();
        let truth = match op {
            _ if numbers.len() != arity => return call.mismatch(),
            Op::Dot => {
                let op = if first.lanes == 1 { Op::FMul } else { op };
                return Ok(self.compute(op, first.scalar(), operands).into());
            }
            Op::Any | Op::All => match self.compare_with(Op::SLessThan, numbers[0], 0) {
                sign if first.lanes == 1 => sign,
                signs => self.compute(op, Shape::BOOL, operands![signs]),
            },
            _ => self.compute(op, first.as_int(1), operands),
        };
        let if_true = if truth.shape.lanes == 1 { 1 } else { u64::MAX };
        Ok(self.flag(truth, truth.shape.as_int(to.bits), if_true).into())
    }
}

/// Whether an operand suits an instruction with this result.
fn fits(op: Std, position: usize, operand: Shape, result: Shape) -> bool {
    match (op, position) {
        (Std::ldexp | Std::pown | Std::rootn, 1) => operand == result.as_int(32),
        (Std::select, 2) | (Std::shuffle, 1) | (Std::shuffle2, 2) | (Std::nan, _) => {
            operand == result.as_int(result.bits)
        }
        (Std::ilogb, _) => operand.is_float && result == operand.as_int(32),
        (Std::s_upsample | Std::u_upsample, _) => operand == result.as_int(result.bits / 2),
        (
            Std::shuffle
            | Std::shuffle2
            | Std::length
            | Std::distance
            | Std::fast_length
            | Std::fast_distance,
            _,
        ) => operand.scalar() == result.scalar(),
        _ => operand == result,
    }
}
