//! Buffer resources, and the loads, stores and atomics through them.

use rewave_ir::{
    Amdgcn, BinaryOp, BufferAtomic, BufferIntrinsic, BufferOperation, Flags, Instruction, Type,
};
use rewave_isa::{Opcode, target::Features};

use super::{Lowered, Site};
use crate::{
    diagnostic::{Result, unsupported},
    lir::{BufferAccess, CachePolicy, IntOp, Op, Ty, Value, Values, buffer_opcodes},
    lower::{Lowerer, Parts},
};

/// The bit of an intrinsic's cache policy that makes the access volatile.
pub(super) const VOLATILE: u32 = 1 << 31;

fn atomic_opcode(
    operation: BufferAtomic,
    element: Type,
    element_bits: u64,
    bytes: u64,
) -> Option<Opcode> {
    use BufferAtomic::{FAdd, FMax, FMin};
    let name = operation.keyword();
    let mnemonic = match (operation, element_bits, bytes) {
        (FAdd, _, 4) if element == Type::BFLOAT => "pk_add_bf16".to_owned(),
        _ if element == Type::BFLOAT => return None,
        (FAdd, 16, 4) => "pk_add_f16".to_owned(),
        (FAdd | FMin | FMax, ..) => format!("{}_f{element_bits}", &name[1..]),
        (_, 32, 4) => name.to_owned(),
        (_, 64, 8) => format!("{name}_x2"),
        _ => return None,
    };
    Opcode::from_name(&format!("buffer_atomic_{mnemonic}"))
}

impl Lowerer<'_> {
    pub(super) fn buffer_resource(&mut self, site: &Site, op: Amdgcn) -> Lowered {
        if op != Amdgcn::MakeBufferRsrc {
            return Ok(None);
        }
        let [pointer, stride, records, flags] = site.exactly()?;
        let pointer = self.tuple(site, pointer, 2)?;
        let [low, high] = self.b.halves(pointer);
        let high = self.b.zero_extend(high, 16);
        let stride = self.parts(stride)?[0];
        let stride = self.b.shl(stride, 16);
        let high = self.b.or(high, stride);
        Ok(Some(Parts::from_slice(&[low, high, self.parts(records)?[0], self.parts(flags)?[0]])))
    }

    pub(super) fn buffer_intrinsic(&mut self, site: &Site, buffer: BufferIntrinsic) -> Lowered {
        let BufferIntrinsic { is_indexed, operation, .. } = buffer;
        let Some((data, address)) =
            site.args.split_at_checked(site.args.len().wrapping_sub(4 + usize::from(is_indexed)))
        else {
            return site.wrong_count();
        };
        let ty = data.first().map_or(site.ty, |&first| self.source.ty(first));
        if site.ty != if operation == BufferOperation::Store { Type::VOID } else { ty } {
            return site.unsupported_type(self.types, site.ty);
        }
        let bytes = self.types.store_size(ty);
        let element = self.types.scalar(ty);
        let opcode = match (operation, data.len()) {
            (BufferOperation::Load, 0) => buffer_opcodes(bytes).map(|[load, _]| load),
            (BufferOperation::Store, 1) => buffer_opcodes(bytes).map(|[_, store]| store),
            (BufferOperation::Atomic(atomic), count)
                if count == 1 + usize::from(atomic == BufferAtomic::CompareSwap) =>
            {
                atomic_opcode(atomic, element, self.types.bits(element), bytes)
            }
            _ => return Ok(None),
        };
        let Some(opcode) = opcode else { return site.unsupported_type(self.types, ty) };
        let dwords = bytes.div_ceil(4) as u8;
        let mut image = Values::new();
        for &value in data {
            let tuple = self.tuple(site, value, dwords)?;
            image.extend(self.b.dwords(tuple));
        }
        let opcode = self.available(site, opcode)?;
        let is_one_way = !self.target.returns_from(opcode);
        if is_one_way && self.is_used(site.this) {
            let target = self.target.name();
            return unsupported(format_args!(
                "using the result of `llvm.{}` on {target}",
                site.name
            ));
        }
        let mut result = self.buffer_access(site, opcode, address, &image)?;
        if is_one_way {
            result.push(self.b.undef(Ty::B32));
        }
        Ok(Some(self.b.read_image(self.types, site.ty, &result, 0)))
    }

    /// From an intrinsic's last argument.
    pub(super) fn cache_policy(&self, bits: u32, is_load: bool) -> CachePolicy {
        let policy = CachePolicy {
            sc0: bits & 1 != 0,
            nt: bits & 2 != 0,
            sc1: bits & self.target.intrinsic_sc1_bit() != 0
                && self.target.has(Features::THIRD_CACHE_BIT),
            scope: if self.target.has_temporal_hints() { bits as u8 >> 3 & 3 } else { 0 },
        };
        if bits & VOLATILE == 0 { policy } else { policy.made_volatile(self.target, is_load) }
    }

    /// `address` is the resource, perhaps an index, the two offsets and the cache policy.
    fn buffer_access(
        &mut self,
        site: &Site,
        opcode: Opcode,
        address: &[rewave_ir::Value],
        data: &[Value],
    ) -> Result<Values> {
        let &[resource, ref index @ .., offset, scalar_offset, policy] = address else {
            unreachable!("the caller counts them")
        };
        let resource = self.tuple(site, resource, 4)?;
        let policy = self.immediate(site, policy)?;
        let mut uniform = self.b.dwords(resource);
        uniform.push(self.tuple(site, scalar_offset, 1)?);

        // The range check sees the sum of the two before it wraps, so the sum must not wrap.
        let exact_term = match self.source.instruction(offset) {
            Some(&Instruction::Binary { op: BinaryOp::Add, rhs, flags, .. })
                if flags.contains(Flags::NUW) =>
            {
                self.source.int(rhs)
            }
            _ => None,
        };
        let offset = self.tuple(site, offset, 1)?;
        let peeled = self.b.function.as_immediate(offset, IntOp::Add);
        let reach = self.target.buffer_offsets();
        let (offset, constant) = peeled
            .filter(|&(base, it)| {
                let is_exact = exact_term == Some(it) || self.b.known(base).fits_unsigned(31);
                reach.contains(&(it as i64)) && is_exact
            })
            .unwrap_or((offset, 0));
        let mut vector_address =
            index.iter().map(|&index| self.tuple(site, index, 1)).collect::<Result<Values>>()?;
        vector_address.push(offset);

        let is_atomic = opcode.is(rewave_isa::Flags::ATOMIC);
        let returns = site.ty != Type::VOID && self.target.returns_from(opcode);
        let is_volatile = policy & VOLATILE != 0;
        let cache = match is_atomic {
            true => {
                let asked = self.cache_policy(policy & 31, false);
                CachePolicy {
                    sc0: returns,
                    sc1: asked.sc1 && self.target.atomics_have_sc1(),
                    ..asked
                }
            }
            false => self.cache_policy(policy, data.is_empty()),
        };
        let access = BufferAccess {
            offset: constant as u16,
            cache,
            is_indexed: !index.is_empty(),
            is_ordered: !data.is_empty() || is_volatile,
        };
        let dwords = if returns { opcode.info().operands[0].dwords } else { 0 };
        if !is_atomic && !data.is_empty() {
            self.b.before_plain_store(cache);
        }
        let result = self.with_uniform(&uniform, dwords.into(), |b, uniform| {
            let mut operands = vec![b.pack(&vector_address), b.pack(&uniform[..4]), uniform[4]];
            operands.extend((!data.is_empty()).then(|| b.pack(data)));
            let result = b.emit(
                Op::Buffer(opcode, access),
                if returns { Ty::Dwords(dwords) } else { Ty::None },
                &operands,
            );
            if returns { b.dwords(result) } else { Values::new() }
        });
        self.b.after_volatile_if(is_volatile && !is_atomic);
        Ok(result)
    }
}
