//! The operands that each operation of the low IR takes, and the result that it gives.

use rewave_isa::{Field, Flags, Opcode, OperandInfo, Target};

use super::Verdict;
use crate::lir::{Access, Block, Function, IntOp, Op, Space, Ty, Value};

const NONE: Ty = Ty::None;
const BOOL: Ty = Ty::Bool;
const B32: Ty = Ty::B32;
const B64: Ty = Ty::B64;

/// Expects the node's operands to exist.
pub(super) fn check(target: Target, function: &Function, block: Block, value: Value) -> Verdict {
    let node = &function.nodes[value];
    let args: smallvec::SmallVec<[Ty; 4]> =
        node.args.iter().map(|&arg| function.nodes[arg].ty).collect();
    let args = &args[..];
    let ty = node.ty;
    let all_dwords = args.iter().all(|&arg| arg == B32);
    let has_fixups = |first: u32, count: usize| first as usize + count <= function.fixups.len();

    let is_well_typed = match node.op {
        // What is left of a node that has been replaced.
        Op::Undef => true,
        Op::Const(_) | Op::Param => return Err("it belongs in no block's body".into()),
        Op::Input(reg) => {
            require!(block == Function::ENTRY, "an input belongs in the entry block");
            args.is_empty() && ty == Ty::Dwords(reg.dwords)
        }
        Op::Copy | Op::Escape => args == [ty] && ty != NONE,
        Op::Pack => all_dwords && args.len() > 1 && ty == Ty::Dwords(args.len() as u8),
        Op::Extract(index) => {
            ty == B32 && matches!(args, &[Ty::Dwords(count @ 2..)] if index < count)
        }
        Op::Result(index) => {
            // Results are found by counting from the node that gives them.
            let follows =
                node.args.first().is_some_and(|it| value.0 == it.0 + 1 + u32::from(index));
            require!(follows, "it does not follow the node whose result it is");
            args == [NONE] && ty != NONE
        }

        Op::Int(op) => integer(op, args, ty),
        Op::Compare(_) => ty == BOOL && matches!(args, [B32, B32] | [B64, B64]),
        Op::Select => args == [BOOL, ty, ty] && ty != NONE,
        Op::FunnelRight => args == [B32; 3] && ty == B32,
        Op::FNeg(format) | Op::FAbs(format) => args == [ty] && ty == format.ty(),
        Op::Valu(opcode) | Op::Clamped(opcode) | Op::Packed(opcode, _) | Op::PerLane(opcode) => {
            exists(target, opcode)?;
            vector_instruction(target, opcode, args, ty)
        }
        Op::Accumulate(opcode, _) => {
            exists(target, opcode)?;
            args.last() == Some(&ty)
        }

        Op::ReadFirstLane | Op::PreferScalar => args == [ty] && matches!(ty, Ty::Dwords(_)),
        Op::AssumeUniform => ty == NONE,
        Op::ReadLane | Op::MoveDpp(_) => args == [B32; 2] && ty == B32,
        Op::WriteLane => args == [B32; 3] && ty == B32,
        Op::Ballot => args == [BOOL] && ty == B64,
        Op::InverseBallot => args == [Ty::Dwords(target.mask_dwords())] && ty == BOOL,
        Op::Permute(opcode, _) => {
            exists(target, opcode)?;
            all_dwords && args.len() == opcode.info().sources().len() && ty == B32
        }

        Op::Load(access) => {
            memory_access(target, access)?;
            args == [address_type(access)] && ty == data_type(access)
        }
        Op::Store(access) if access.gap > 0 => {
            memory_access(target, access)?;
            let half = Ty::Dwords(access.bytes / 8);
            args == [address_type(access), half, half] && ty == NONE
        }
        Op::Store(access) => {
            memory_access(target, access)?;
            args == [address_type(access), data_type(access)] && ty == NONE
        }
        Op::Atomic(opcode, access) => {
            exists(target, opcode)?;
            memory_access(target, access)?;
            args.first() == Some(&address_type(access))
        }
        Op::Buffer(opcode, access) => {
            exists(target, opcode)?;
            let offset = i64::from(access.offset);
            require!(target.buffer_offsets().contains(&offset), "the offset is out of range");
            let address = if access.is_indexed { B64 } else { B32 };
            let has_data = opcode.is(Flags::STORE | Flags::ATOMIC);
            args.starts_with(&[address, Ty::Dwords(4), B32])
                && args.len() == 3 + usize::from(has_data)
        }
        Op::Wait(_) | Op::Async(_) | Op::Schedule(_) | Op::CacheControl(..) => {
            args.is_empty() && ty == NONE
        }
        Op::Salu(_) | Op::SendMessage(_) => args.iter().all(|arg| matches!(*arg, B32 | B64)),

        Op::Address(first) => args.is_empty() && ty == B64 && has_fixups(first, 2),
        Op::Linked(first) => args.is_empty() && ty == B32 && has_fixups(first, 1),
        Op::Aperture(_) => args.is_empty() && ty == B64,
        Op::FrameBase | Op::ArgumentBase | Op::StackTop => args.is_empty() && ty == B32,
        Op::SetStackPointer => args == [B32] && ty == NONE,
        Op::Call(site) => {
            let site = function.calls.get(site as usize).ok_or("there is no such call site")?;
            let arguments = site.arguments.iter().map(|reg| Ty::Dwords(reg.dwords));
            ty == NONE && args.iter().copied().eq([B64].into_iter().chain(arguments))
        }
        Op::Assembly(site) => {
            let site = function.assembly.get(site as usize).ok_or("there is no such assembly")?;
            ty == NONE && args.len() == site.inputs.len()
        }
    };
    require!(is_well_typed, "it cannot take {args:?} and give {ty:?}");
    Ok(())
}

fn integer(op: IntOp, args: &[Ty], ty: Ty) -> bool {
    use IntOp::*;
    match op {
        Add | Sub => matches!(ty, B32 | B64) && args == [ty, ty],
        Shl | LShr | AShr => matches!(ty, B32 | B64) && args == [ty, B32],
        And | Or | Xor => matches!(ty, B32 | BOOL) && args == [ty, ty],
        Not => matches!(ty, B32 | BOOL) && args == [ty],
        MulWideUnsigned | MulWideSigned => ty == B64 && args == [B32, B32],
        Mul | MulHighUnsigned | UMin | UMax | SMin | SMax => ty == B32 && args == [B32, B32],
        SignExtend(_) | CountOnes | ReverseBits | LeadingZeros | TrailingZeros => {
            ty == B32 && args == [B32]
        }
    }
}

fn exists(target: Target, opcode: Opcode) -> Verdict {
    require!(target.forms(opcode).is_some(), "{} has no {opcode}", target.name());
    Ok(())
}

/// The types follow from the opcode's own operands.
fn vector_instruction(target: Target, opcode: Opcode, args: &[Ty], ty: Ty) -> bool {
    let type_of = |operand: &OperandInfo| match operand.field {
        Field::MaskDst | Field::MaskSrc => BOOL,
        _ => Ty::Dwords(target.operand_dwords(opcode, operand)),
    };
    let info = opcode.info();
    let implicit_mask = opcode.is(Flags::READS_VCC).then_some(BOOL);
    let sources = info.sources().iter().map(type_of).chain(implicit_mask);
    // A node either names several results, or is the first.
    let has_several = ty == NONE && info.definitions > 1;
    args.iter().copied().eq(sources) && (has_several || ty == type_of(&info.operands[0]))
}

fn memory_access(target: Target, access: Access) -> Verdict {
    let Access { space, offset, bytes, .. } = access;
    require!(space.offsets(target).contains(&offset.into()), "the offset is out of range");
    require!(matches!(bytes, 1 | 2 | 4 | 8 | 12 | 16 | 32), "no access has {bytes} bytes");
    let is_pair = crate::lir::PairOffsets::of(target, access).is_some();
    require!(access.gap == 0 || is_pair, "no instruction leaves this gap");
    Ok(())
}

fn address_type(access: Access) -> Ty {
    match access.space {
        Space::Flat | Space::Global => B64,
        Space::Lds | Space::Private => B32,
    }
}

fn data_type(access: Access) -> Ty {
    Ty::Dwords(access.bytes.div_ceil(4))
}
