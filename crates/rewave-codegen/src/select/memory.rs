//! Memory instructions and their addressing modes.

use rewave_isa::{
    Erratum,
    Opcode::{self, *},
};

use super::{Selector, operands::Operands};
use crate::{
    lir::{Access, IntOp, Op, PairOffsets, Space, Ty, Value, memory_opcode},
    mir::{Modifiers, Operand, Source},
};

fn signed_load(access: Access) -> Opcode {
    let opcodes = match access.space {
        Space::Flat => [flat_load_sbyte, flat_load_sshort],
        Space::Global => [global_load_sbyte, global_load_sshort],
        Space::Private => [scratch_load_sbyte, scratch_load_sshort],
        Space::Lds => [ds_read_i8, ds_read_i16],
    };
    opcodes[usize::from(access.bytes) - 1]
}

/// An address as an instruction takes it.
struct Address {
    vector: Operand,
    /// For the instructions that have a scalar base.
    scalar: Option<Operand>,
    modifiers: Modifiers,
}

impl Address {
    fn around(&self, data: &[Operand]) -> Operands {
        [self.vector].into_iter().chain(data.iter().copied()).chain(self.scalar).collect()
    }
}

/// The load and the store of a pair in LDS.
fn pair_opcodes(access: Access, pair: PairOffsets) -> [Opcode; 2] {
    match (access.bytes, pair.is_strided) {
        (8, false) => [ds_read2_b32, ds_write2_b32],
        (8, true) => [ds_read2st64_b32, ds_write2st64_b32],
        (_, false) => [ds_read2_b64, ds_write2_b64],
        (_, true) => [ds_read2st64_b64, ds_write2st64_b64],
    }
}

impl Selector<'_> {
    /// Sees a 64-bit address as a scalar base and an unsigned 32-bit offset.
    fn base_and_offset(&self, address: Value) -> Option<(Operand, Operand)> {
        let (a, b) = self.source.as_binary(address, IntOp::Add)?;
        [(a, b), (b, a)].into_iter().find_map(|(base, offset)| {
            let node = &self.source.nodes[offset];
            let is_offset = self.is_scalar(base)
                && node.known.fits_unsigned(32)
                && self.source.constant(offset).is_none();
            let low = if matches!(node.op, Op::Pack) {
                self.locations[node.args[0]]
            } else {
                self.locations[offset].slice(0, 1)
            };
            is_offset.then_some((self.locations[base], low))
        })
    }

    fn address(&mut self, address: Value, access: Access) -> Address {
        let whole = self.locations[address];
        let mut modifiers =
            Modifiers { offset: access.offset, cache: access.cache, ..Modifiers::default() };
        let (vector, scalar) = match access.space {
            Space::Global if !whole.is_vector() => {
                (self.in_vgprs(Operand::dword(0)), Some(self.in_sgprs(whole)))
            }
            Space::Global if let Some((base, offset)) = self.base_and_offset(address) => {
                (self.in_vgprs(offset), Some(self.in_sgprs(base)))
            }
            Space::Private if whole.source() == Source::Const(0) => {
                (Operand::OFF, Some(Operand::OFF))
            }
            Space::Private if !whole.is_vector() => (Operand::OFF, Some(self.in_sgprs(whole))),
            Space::Global | Space::Private => (whole, Some(Operand::OFF)),
            Space::Lds if let Some(pair) = PairOffsets::of(self.target, access) => {
                modifiers.offset = pair.offsets[0].into();
                modifiers.offset1 = pair.offsets[1];
                (self.displaced(whole, pair.displacement), None)
            }
            Space::Lds | Space::Flat => (self.in_vgprs(whole), None),
        };
        Address { vector, scalar, modifiers }
    }

    fn displaced(&mut self, base: Operand, distance: i32) -> Operand {
        match base.source() {
            _ if distance == 0 => self.in_vgprs(base),
            Source::Const(bits) => {
                self.in_vgprs(Operand::dword((bits as u32).wrapping_add_signed(distance)))
            }
            _ => self.valu(v_add_u32, &[Operand::dword(distance as u32), base]),
        }
    }

    pub(super) fn load(&mut self, value: Value, access: Access) -> Operand {
        let address = self.source.nodes[value].args[0];
        let result = self.result(value);
        if self.is_scalar(value) {
            let (base, offset) =
                self.base_and_offset(address).unwrap_or((self.locations[address], Operand::OFF));
            // The hardware drops the low bits of the base and of the offset, not of their sum.
            let is_aligned = |(a, b): (Value, Value)| {
                [a, b].iter().any(|&term| self.source.nodes[term].known.ones & 3 == 0)
            };
            let is_split = offset.is_register()
                && self.source.as_binary(address, IntOp::Add).is_some_and(is_aligned);
            let uses = if is_split {
                [self.in_sgprs(base), offset]
            } else {
                [self.in_sgprs(self.locations[address]), Operand::OFF]
            };
            let opcode = [s_load_dword, s_load_dwordx2, s_load_dwordx4, s_load_dwordx8]
                [access.bytes.ilog2() as usize - 2];
            let may_span_pages = access.align < access.bytes;
            let keeps_address =
                may_span_pages && self.target.has_erratum(Erratum::ScalarLoadReplay);
            let inst = self.machine(opcode, &[result], &uses);
            inst.modifiers.offset = access.offset;
            inst.may_not_overlap = keeps_address;
        } else if self.is_through_stack_buffer(access) {
            self.access_stack_buffer(address, access, result, None);
        } else {
            let opcode = match PairOffsets::of(self.target, access) {
                Some(pair) => pair_opcodes(access, pair)[0],
                None if access.is_signed => signed_load(access),
                None => memory_opcode(access.space, access.bytes, false),
            };
            let address = self.address(address, access);
            let inst = self.machine(opcode, &[result], &address.around(&[]));
            inst.modifiers = address.modifiers;
            inst.is_pinned = access.ordered;
            self.note_half_load(value, access);
        }
        self.split(value, result);
        result
    }

    pub(super) fn store(&mut self, args: &[Value], access: Access) -> Operand {
        if self.is_through_stack_buffer(access) {
            return self.access_stack_buffer(args[0], access, Operand::OFF, Some(args[1]));
        }
        let address = self.address(args[0], access);
        let (opcode, data) = match PairOffsets::of(self.target, access) {
            Some(pair) => (pair_opcodes(access, pair)[1], self.pair_data(&args[1..]).to_vec()),
            None => {
                let opcode = memory_opcode(access.space, access.bytes, true);
                let (opcode, data) =
                    self.store_of_high_half(opcode, args[1]).unwrap_or((opcode, args[1]));
                (opcode, vec![self.data(data)])
            }
        };
        let inst = self.machine(opcode, &[], &address.around(&data));
        inst.modifiers = address.modifiers;
        inst.is_pinned = access.ordered;
        Operand::OFF
    }

    /// The halves of what a pair stores, which are given apart or as one value.
    fn pair_data(&mut self, data: &[Value]) -> [Operand; 2] {
        if let [first, second] = *data {
            return [self.data(first), self.data(second)];
        }
        if self.source.nodes[data[0]].ty == Ty::B64 {
            return self.halves(data[0]).map(|half| self.in_vgprs(half));
        }
        let whole = self.in_vgprs(self.locations[data[0]]);
        [whole.slice(0, 2), whole.slice(2, 2)]
    }

    /// A value in vector registers. A scalar tuple goes there from its pieces.
    pub(super) fn data(&mut self, value: Value) -> Operand {
        let node = &self.source.nodes[value];
        if matches!(node.op, Op::Pack)
            && self.is_scalar(value)
            && self.homes[value] == Some(self.here)
            && node.args.len() > 2
        {
            let pieces: Operands = node.args.iter().map(|&arg| self.locations[arg]).collect();
            return self.collect(crate::mir::Bank::Vector, &pieces);
        }
        self.in_vgprs(self.locations[value])
    }

    pub(super) fn atomic(&mut self, value: Value, opcode: Opcode, access: Access) -> Operand {
        let node = &self.source.nodes[value];
        let address = self.address(node.args[0], access);
        let data: Operands = node.args[1..].iter().map(|&arg| self.data(arg)).collect();
        let result = if node.ty == Ty::None { Operand::OFF } else { self.result(value) };
        let definitions = &[result][..opcode.info().definitions.into()];
        let inst = self.machine(opcode, definitions, &address.around(&data));
        inst.modifiers = address.modifiers;
        inst.is_pinned = true;
        if access.space == Space::Lds {
            inst.modifiers.cache = Default::default();
        } else {
            // On an atomic operation, this bit asks for the old value.
            inst.modifiers.cache.sc0 = node.ty != Ty::None;
        }
        result
    }
}
