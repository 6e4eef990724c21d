//! What a `getelementptr` adds to its base.

use rewave_ir::{Constant, Function, Instruction, Type, TypeKind, Value, ValueKind};
use smallvec::SmallVec;

/// A constant, and a factor for each index that is not one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Offsets {
    pub(crate) constant: i64,
    pub(crate) scaled: SmallVec<[(Value, u64); 2]>,
}

impl Offsets {
    pub(crate) fn of(function: &Function, source: Type, indices: &[Value]) -> Offsets {
        let (types, mut offsets, mut ty) = (&function.types, Offsets::default(), source);
        for (position, &index) in indices.iter().enumerate() {
            let constant = signed_constant(function, index);
            match *types.kind(ty) {
                _ if position == 0 => {}
                TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => ty = element,
                _ => {
                    let field = constant.and_then(|field| types.member(ty, field as u64));
                    let (member, offset) = field.expect("the verifier checks struct indices");
                    (ty, offsets.constant) = (member, offsets.constant.wrapping_add(offset as i64));
                    continue;
                }
            }
            let stride = types.alloc_size(ty);
            match constant {
                Some(count) => {
                    offsets.constant =
                        offsets.constant.wrapping_add(count.wrapping_mul(stride as i64))
                }
                None => offsets.scaled.push((index, stride)),
            }
        }
        offsets
    }
}

/// An integer constant, or a vector of equal ones.
pub(crate) fn signed_constant(function: &Function, value: Value) -> Option<i64> {
    match *function.constant(value)? {
        Constant::Int(bits) => {
            let unused = 64u64.saturating_sub(function.types.bits(function.ty(value)));
            Some((bits << unused) as i64 >> unused)
        }
        Constant::Splat(element) => signed_constant(function, element),
        Constant::Aggregate(ref all)
            if all.iter().all(|&each| function.int(each) == function.int(all[0])) =>
        {
            signed_constant(function, all[0])
        }
        Constant::Zero => Some(0),
        _ => None,
    }
}

/// The instruction or constant expression that gives a value.
pub(crate) fn definition(function: &Function, value: Value) -> Option<&Instruction> {
    match &function[value].kind {
        ValueKind::Instruction(instruction) => Some(instruction),
        ValueKind::Constant(Constant::Expression(expression)) => Some(expression),
        _ => None,
    }
}
