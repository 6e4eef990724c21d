//! Where the arguments and results of a callable function go.

use rewave_ir::{ParameterAttributes, ParameterFlags, Type, Types};
use rewave_isa::{Reg, Target};

use super::{Parts, shape};
use crate::{
    convention,
    lir::{Builder, Op, Ty, Value},
};

#[derive(Clone, Copy)]
pub(super) enum Location {
    Register(Reg),
    /// An offset from the stack pointer at the call.
    Stack(u32),
}

/// Hands out places to a call's arguments, in order.
pub(super) struct Assigner {
    target: Target,
    sgprs: usize,
    vgprs: u16,
    pub(super) stack_bytes: u32,
}

impl Assigner {
    pub(super) fn new(target: Target) -> Assigner {
        Assigner { target, sgprs: 0, vgprs: 0, stack_bytes: 0 }
    }

    pub(super) fn dword(&mut self, flags: ParameterFlags) -> Location {
        if flags.contains(ParameterFlags::INREG)
            && let Some(reg) = convention::argument_sgprs(self.target).nth(self.sgprs)
        {
            self.sgprs += 1;
            return Location::Register(reg);
        }
        if self.vgprs < convention::ARGUMENT_VGPRS {
            self.vgprs += 1;
            return Location::Register(Reg::vgpr(self.vgprs - 1, 1));
        }
        Location::Stack(self.memory(4, 4))
    }

    pub(super) fn memory(&mut self, bytes: u64, align: u32) -> u32 {
        // Anything near the cap is refused as too large a frame.
        const CAP: u64 = 1 << 30;
        let offset = u64::from(self.stack_bytes).next_multiple_of(align.max(4).into()).min(CAP);
        self.stack_bytes = (offset + bytes.clamp(4, CAP)).next_multiple_of(4) as u32;
        offset as u32
    }
}

/// The size and alignment of the copy that a `byval` argument stands for.
pub(super) fn by_value(types: &Types, attributes: &ParameterAttributes) -> Option<(u64, u32)> {
    if !attributes.flags.contains(ParameterFlags::BYVAL) {
        return None;
    }
    let pointee = attributes.pointee?;
    Some((types.alloc_size(pointee), attributes.align.unwrap_or(types.align(pointee))))
}

/// Vectors of 16-bit elements travel two to a register; everything else, a part to a register.
fn is_packed(types: &Types, member: Type) -> bool {
    types.vector_len(member).is_some() && types.bits(types.scalar(member)) == 16
}

fn member_registers(types: &Types, member: Type) -> usize {
    shape::part_count(types, member).div_ceil(if is_packed(types, member) { 2 } else { 1 })
}

pub(super) fn register_count(types: &Types, ty: Type) -> usize {
    let mut count = 0;
    shape::for_each_member(types, ty, 0, &mut |member, _| count += member_registers(types, member));
    count
}

/// Whether a result goes through a hidden pointer in the first argument.
pub(super) fn returns_in_memory(types: &Types, ty: Type) -> bool {
    register_count(types, ty) > convention::RESULT_VGPRS
}

impl Builder {
    pub(super) fn write_registers(
        &mut self,
        types: &Types,
        ty: Type,
        flags: ParameterFlags,
        mut parts: &[Value],
    ) -> Parts {
        let mut dwords = Parts::new();
        shape::for_each_member(types, ty, 0, &mut |member, _| {
            let own;
            (own, parts) = parts.split_at(shape::part_count(types, member));
            if is_packed(types, member) {
                return dwords.extend(self.image(types, member, own));
            }
            let scalar = types.scalar(member);
            for element in own.chunks(shape::part_count(types, scalar)) {
                let mut limbs: Parts = element.iter().map(|&part| self.number(part)).collect();
                if flags.intersects(ParameterFlags::SIGNEXT | ParameterFlags::ZEROEXT) {
                    limbs = self.extend(
                        &limbs,
                        types.bits(scalar) as u32,
                        flags.contains(ParameterFlags::SIGNEXT),
                    );
                }
                dwords.extend(limbs);
            }
        });
        dwords
    }

    pub(super) fn read_registers(
        &mut self,
        types: &Types,
        ty: Type,
        mut dwords: &[Value],
    ) -> Parts {
        let mut parts = Parts::new();
        shape::for_each_member(types, ty, 0, &mut |member, _| {
            let own;
            (own, dwords) = dwords.split_at(member_registers(types, member));
            match types.bits(types.scalar(member)) {
                _ if is_packed(types, member) => {
                    parts.extend(self.read_image(types, member, own, 0))
                }
                1 => parts.extend(own.iter().map(|&dword| self.truth(dword))),
                64 => {
                    parts.extend(own.chunks(2).flat_map(|halves| self.pair(halves[0], halves[1])))
                }
                _ => parts.extend_from_slice(own),
            }
        });
        parts
    }

    pub(super) fn input(&mut self, reg: Reg) -> Value {
        self.emit(Op::Input(reg), Ty::Dwords(reg.dwords), &[])
    }
}
