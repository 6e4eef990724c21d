//! Calls of intrinsics, against their signatures.

use smallvec::SmallVec;

use super::typing::{Operands, Result};
use crate::{Call, Constant, Intrinsic, Type, TypeKind, model::intrinsic::signature::Pattern};

pub(super) fn check(
    operands: &Operands<'_>,
    intrinsic: &Intrinsic,
    result: Type,
    call: &Call,
) -> Result {
    let Some(signature) = intrinsic.signature() else { return Ok(()) };
    let name = intrinsic.name();
    let arguments = call.arguments.iter().map(|argument| operands.ty(argument.value));
    let types: SmallVec<[Type; 8]> = std::iter::once(result).chain(arguments).collect();
    let is_full = types.len() == signature.len();
    let positions = signature.iter().filter(|position| is_full || !position.optional);
    if positions.clone().count() != types.len() {
        return Err(format!("`llvm.{name}` takes {} arguments", positions.count() - 1));
    }
    for (number, (position, &ty)) in positions.zip(&types).enumerate() {
        if !accepts(operands, &position.pattern, ty, &types) {
            let what = if number == 0 { "its result".into() } else { format!("argument {number}") };
            return Err(format!(
                "`llvm.{name}` cannot have `{}` as {what}",
                operands.types.display(ty)
            ));
        }
        if position.constant
            && !matches!(
                operands.constant(call.arguments[number - 1].value),
                Some(Constant::Int(_))
            )
        {
            return Err(format!("argument {number} of `llvm.{name}` must be a constant"));
        }
    }
    Ok(())
}

fn accepts(operands: &Operands<'_>, pattern: &Pattern, ty: Type, all: &[Type]) -> bool {
    let types = operands.types;
    let lanes = types.vector_len(ty);
    match *pattern {
        Pattern::Exact { lanes: wanted, ref scalar } => {
            lanes == wanted && types.kind(types.scalar(ty)) == scalar
        }
        Pattern::Same(position) => ty == all[position],
        Pattern::ElementOf(position) => ty != all[position] && ty == types.scalar(all[position]),
        Pattern::Pair(ref patterns) => matches!(
            types.kind(ty),
            TypeKind::Struct { fields, packed: false } if fields.len() == 2
                && patterns.iter().zip(fields).all(|(pattern, &ty)| accepts(operands, pattern, ty, all))
        ),
        Pattern::Class { class, shape_of } => {
            let in_class = match class {
                'i' => operands.is_int(ty),
                'f' => operands.is_float(ty),
                'b' => types.scalar(ty) == Type::I1,
                'p' => operands.is_pointer(ty) && (lanes.is_none() || shape_of.is_some()),
                'm' => ty == Type::METADATA,
                '-' => ty == Type::VOID,
                _ => types.is_sized(ty),
            };
            in_class && shape_of.is_none_or(|position| lanes == types.vector_len(all[position]))
        }
    }
}
