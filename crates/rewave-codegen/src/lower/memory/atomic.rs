//! `atomicrmw` and `cmpxchg`. What the hardware cannot do in one instruction becomes a loop of
//! compare-and-swap.

use rewave_ir::{self as ir, AtomicOp, Atomicity, IntPredicate, MemoryFlags, Ordering, Scope};
use rewave_isa::{Opcode, Target, target::Features};

use super::{Place, check_atomic, model::Synchronisation};
use crate::{
    diagnostic::Result,
    lir::{Builder, IntOp, Op, Space, Ty, Value},
    lower::{
        Lowerer, Parts,
        arithmetic::{Extremum, Float},
    },
};

/// One operation's opcodes for one width.
struct Opcodes {
    global: Opcode,
    flat: Opcode,
    lds: Opcode,
    /// LDS has a separate opcode that gives the old value.
    lds_returning: Opcode,
}

impl Opcodes {
    fn in_space(&self, space: Space, returns: bool) -> Opcode {
        match space {
            Space::Lds if returns => self.lds_returning,
            Space::Lds => self.lds,
            Space::Flat => self.flat,
            Space::Global | Space::Private => self.global,
        }
    }
}

macro_rules! opcodes {
    ($global:ident $flat:ident $lds:ident $lds_returning:ident) => {
        Opcodes {
            global: Opcode::$global,
            flat: Opcode::$flat,
            lds: Opcode::$lds,
            lds_returning: Opcode::$lds_returning,
        }
    };
}

#[rustfmt::skip]
fn native(op: AtomicOp, element: ir::Type, len: u32, bytes: u32) -> Option<Opcodes> {
    use AtomicOp::*;
    Some(match (op, bytes) {
        (Xchg, 4) => opcodes!(global_atomic_swap flat_atomic_swap ds_wrxchg_rtn_b32 ds_wrxchg_rtn_b32),
        (Xchg, 8) => opcodes!(global_atomic_swap_x2 flat_atomic_swap_x2 ds_wrxchg_rtn_b64 ds_wrxchg_rtn_b64),
        (Add, 4) => opcodes!(global_atomic_add flat_atomic_add ds_add_u32 ds_add_rtn_u32),
        (Add, 8) => opcodes!(global_atomic_add_x2 flat_atomic_add_x2 ds_add_u64 ds_add_rtn_u64),
        (Sub, 4) => opcodes!(global_atomic_sub flat_atomic_sub ds_sub_u32 ds_sub_rtn_u32),
        (Sub, 8) => opcodes!(global_atomic_sub_x2 flat_atomic_sub_x2 ds_sub_u64 ds_sub_rtn_u64),
        (And, 4) => opcodes!(global_atomic_and flat_atomic_and ds_and_b32 ds_and_rtn_b32),
        (And, 8) => opcodes!(global_atomic_and_x2 flat_atomic_and_x2 ds_and_b64 ds_and_rtn_b64),
        (Or, 4) => opcodes!(global_atomic_or flat_atomic_or ds_or_b32 ds_or_rtn_b32),
        (Or, 8) => opcodes!(global_atomic_or_x2 flat_atomic_or_x2 ds_or_b64 ds_or_rtn_b64),
        (Xor, 4) => opcodes!(global_atomic_xor flat_atomic_xor ds_xor_b32 ds_xor_rtn_b32),
        (Xor, 8) => opcodes!(global_atomic_xor_x2 flat_atomic_xor_x2 ds_xor_b64 ds_xor_rtn_b64),
        (Max, 4) => opcodes!(global_atomic_smax flat_atomic_smax ds_max_i32 ds_max_rtn_i32),
        (Max, 8) => opcodes!(global_atomic_smax_x2 flat_atomic_smax_x2 ds_max_i64 ds_max_rtn_i64),
        (Min, 4) => opcodes!(global_atomic_smin flat_atomic_smin ds_min_i32 ds_min_rtn_i32),
        (Min, 8) => opcodes!(global_atomic_smin_x2 flat_atomic_smin_x2 ds_min_i64 ds_min_rtn_i64),
        (UMax, 4) => opcodes!(global_atomic_umax flat_atomic_umax ds_max_u32 ds_max_rtn_u32),
        (UMax, 8) => opcodes!(global_atomic_umax_x2 flat_atomic_umax_x2 ds_max_u64 ds_max_rtn_u64),
        (UMin, 4) => opcodes!(global_atomic_umin flat_atomic_umin ds_min_u32 ds_min_rtn_u32),
        (UMin, 8) => opcodes!(global_atomic_umin_x2 flat_atomic_umin_x2 ds_min_u64 ds_min_rtn_u64),
        (UIncWrap, 4) => opcodes!(global_atomic_inc flat_atomic_inc ds_inc_u32 ds_inc_rtn_u32),
        (UIncWrap, 8) => opcodes!(global_atomic_inc_x2 flat_atomic_inc_x2 ds_inc_u64 ds_inc_rtn_u64),
        (UDecWrap, 4) => opcodes!(global_atomic_dec flat_atomic_dec ds_dec_u32 ds_dec_rtn_u32),
        (UDecWrap, 8) => opcodes!(global_atomic_dec_x2 flat_atomic_dec_x2 ds_dec_u64 ds_dec_rtn_u64),
        _ => match (op, element, len) {
            (FAdd, ir::Type::FLOAT, 1) => opcodes!(global_atomic_add_f32 flat_atomic_add_f32 ds_add_f32 ds_add_rtn_f32),
            (FAdd, ir::Type::DOUBLE, 1) => opcodes!(global_atomic_add_f64 flat_atomic_add_f64 ds_add_f64 ds_add_rtn_f64),
            (FAdd, ir::Type::HALF, 2) => opcodes!(global_atomic_pk_add_f16 flat_atomic_pk_add_f16 ds_pk_add_f16 ds_pk_add_rtn_f16),
            (FAdd, ir::Type::BFLOAT, 2) => opcodes!(global_atomic_pk_add_bf16 flat_atomic_pk_add_bf16 ds_pk_add_bf16 ds_pk_add_rtn_bf16),
            (FMin, ir::Type::FLOAT, 1) => opcodes!(global_atomic_min_f32 flat_atomic_min_f32 ds_min_f32 ds_min_rtn_f32),
            (FMax, ir::Type::FLOAT, 1) => opcodes!(global_atomic_max_f32 flat_atomic_max_f32 ds_max_f32 ds_max_rtn_f32),
            (FMin, ir::Type::DOUBLE, 1) => opcodes!(global_atomic_min_f64 flat_atomic_min_f64 ds_min_f64 ds_min_rtn_f64),
            (FMax, ir::Type::DOUBLE, 1) => opcodes!(global_atomic_max_f64 flat_atomic_max_f64 ds_max_f64 ds_max_rtn_f64),
            _ => return None,
        },
    })
}

/// Whether the instruction works wherever the memory may be. Fine-grained memory can lie across PCIe,
/// which itself only adds integers and exchanges.
fn works_natively(
    target: Target,
    op: AtomicOp,
    ty: ir::Type,
    space: Space,
    scope: Scope,
    flags: MemoryFlags,
) -> bool {
    if space == Space::Lds || matches!(op, AtomicOp::Add | AtomicOp::Xchg) {
        return true;
    }
    let is_coarse = flags.contains(MemoryFlags::NO_FINE_GRAINED_MEMORY);
    let is_local = flags.contains(MemoryFlags::NO_REMOTE_MEMORY);
    let copes_with_fine =
        target.has(Features::REMOTE_AGENT_ATOMICS) && (scope != Scope::System || is_local);
    if !op.is_float() {
        return is_coarse || is_local || copes_with_fine;
    }
    let loses_denormals = op == AtomicOp::FAdd
        && ty == ir::Type::FLOAT
        && !target.has(Features::ATOMIC_F32_DENORMALS)
        && !flags.contains(MemoryFlags::IGNORE_DENORMAL_MODE);
    (is_coarse || copes_with_fine) && !loses_denormals
}

impl Builder {
    fn atomic(
        &mut self,
        opcodes: Opcodes,
        place: Place,
        data: &[Value],
        bytes: u32,
        returns: bool,
    ) -> Parts {
        let opcode = opcodes.in_space(place.space, returns);
        let returns = returns || opcode == opcodes.lds_returning;
        let (address, access) = self.access(place, bytes as u8);
        let ty = if returns { Ty::Dwords(bytes as u8 / 4) } else { Ty::None };
        let old = self.emit(Op::Atomic(opcode, access), ty, &[&[address], data].concat());
        if returns {
            self.limbs(old)
        } else {
            Parts::from_elem(self.undef(Ty::B32), bytes as usize / 4)
        }
    }

    /// Gives what was in memory.
    fn swap_if_equal(&mut self, place: Place, expected: &[Value], new: &[Value]) -> Parts {
        let opcodes = match new.len() {
            1 => opcodes!(global_atomic_cmpswap flat_atomic_cmpswap ds_cmpst_b32 ds_cmpst_rtn_b32),
            _ => {
                opcodes!(global_atomic_cmpswap_x2 flat_atomic_cmpswap_x2 ds_cmpst_b64 ds_cmpst_rtn_b64)
            }
        };
        let (opcodes, data) = match place.space {
            Space::Lds if self.target.forms(opcodes.lds_returning).is_some() => {
                (opcodes, vec![self.pack(expected), self.pack(new)])
            }
            // Its successor takes the operands the other way round.
            Space::Lds => {
                let lds_returning = if new.len() == 1 {
                    Opcode::ds_cmpstore_rtn_b32
                } else {
                    Opcode::ds_cmpstore_rtn_b64
                };
                (Opcodes { lds_returning, ..opcodes }, vec![self.pack(new), self.pack(expected)])
            }
            _ => (opcodes, vec![self.pack(&[new, expected].concat())]),
        };
        self.atomic(opcodes, place, &data, 4 * new.len() as u32, true)
    }

    /// Replaces what is in memory by `update` of it, and gives the old image. Less than a dword is
    /// updated inside the dword that holds it.
    fn update_in_loop(
        &mut self,
        mut place: Place,
        bytes: u32,
        update: &dyn Fn(&mut Self, &[Value]) -> Parts,
    ) -> Parts {
        let mut shift = self.dword(0);
        if bytes < 4 && place.align < 4 {
            let address = self.add_constant(place.base, place.offset);
            let low = self.extract(address, 0);
            let mask = self.constant(!3, self.ty(address));
            let byte = self.and(low, 3);
            shift = self.shl(byte, 3);
            place = Place { base: self.and(address, mask), offset: 0, align: 4, ..place };
        }
        let first = self.load(Place { cache: Default::default(), ..place }, bytes.max(4));
        let last = self.repeat(&first, |this, seen| {
            let new = if bytes < 4 {
                let field = this.lshr(seen[0], shift);
                let field = update(this, &[field])[0];
                let mask = this.dword((1 << (8 * bytes)) - 1);
                let operands = [this.shl(mask, shift), this.shl(field, shift), seen[0]];
                Parts::from_slice(&[this.valu(Opcode::v_bfi_b32, Ty::B32, &operands)])
            } else {
                update(this, seen)
            };
            let found = this.swap_if_equal(place, seen, &new);
            (this.compare_limbs(IntPredicate::Ne, &found, seen), found.into_iter().collect())
        });
        last.into_iter().map(|dword| self.lshr(dword, shift)).collect()
    }

    /// Runs `shared`, except in private memory, which no other lane sees and which has no atomics.
    /// Only 32-bit flat atomics work there too.
    fn unless_private(
        &mut self,
        place: Place,
        flags: MemoryFlags,
        bytes: u32,
        update: &dyn Fn(&mut Self, &[Value]) -> Parts,
        shared: impl FnOnce(&mut Self) -> Parts,
    ) -> Parts {
        let private = |this: &mut Self| {
            let old = this.load(place, bytes);
            let new = update(this, &old);
            this.store(place, &new, bytes);
            old
        };
        match place.space {
            Space::Private => private(self),
            Space::Flat if bytes > 4 && !flags.contains(MemoryFlags::NOT_PRIVATE) => {
                let is_private = self.points_into(place.base, Space::Private);
                let is_shared = self.not(is_private);
                let undefined = [self.undef(Ty::B32); 2];
                let old =
                    self.when(is_private, &undefined, |this| private(this).into_iter().collect());
                self.when(is_shared, &old, |this| shared(this).into_iter().collect())
                    .into_iter()
                    .collect()
            }
            _ => shared(self),
        }
    }

    fn atomic_integer_result(
        &mut self,
        op: AtomicOp,
        bits: u32,
        old: &[Value],
        x: &[Value],
    ) -> Parts {
        use {AtomicOp::*, IntPredicate::*};
        let zero = self.small(0, old.len());
        let one = self.small(1, old.len());
        match op {
            Add => self.add_limbs(old, x),
            Sub => self.sub_limbs(old, x),
            And => self.bitwise(IntOp::And, old, x),
            Nand => {
                self.bitwise(IntOp::And, old, x).into_iter().map(|limb| self.not(limb)).collect()
            }
            Or => self.bitwise(IntOp::Or, old, x),
            Xor => self.bitwise(IntOp::Xor, old, x),
            Max => self.pick(Sgt, bits, old, x),
            Min => self.pick(Slt, bits, old, x),
            UMax => self.pick(Ugt, bits, old, x),
            UMin => self.pick(Ult, bits, old, x),
            UIncWrap => {
                let wraps = self.compare_integers(Uge, bits, old, x);
                let next = self.add_limbs(old, &one);
                self.select_limbs(wraps, &zero, &next)
            }
            UDecWrap => {
                // Zero less one is the largest number, so the minimum covers both ways to wrap.
                let previous = self.sub_limbs(old, &one);
                self.pick(Ult, bits, &previous, x)
            }
            USubCond => {
                let fits = self.compare_integers(Uge, bits, old, x);
                let less = self.sub_limbs(old, x);
                self.select_limbs(fits, &less, old)
            }
            USubSat => self.saturating(ir::BinaryOp::Sub, false, bits, old, x),
            Xchg | FAdd | FSub | FMax | FMin | FMaximum | FMinimum => Parts::from_slice(x),
        }
    }

    fn atomic_float_result(
        &mut self,
        op: AtomicOp,
        float: Float,
        old: &[Value],
        x: &[Value],
    ) -> Parts {
        let format = float.format();
        let old = self.float_operand(float, old);
        let x = self.float_operand(float, x);
        let result = match op {
            AtomicOp::FAdd => self.fadd(format, old, x),
            AtomicOp::FSub => self.fsub(format, old, x),
            AtomicOp::FMax => self.extremum_number(Extremum::Max, format, old, x),
            AtomicOp::FMin => self.extremum_number(Extremum::Min, format, old, x),
            AtomicOp::FMaximum => self.extremum(Extremum::Max, format, old, x),
            _ => self.extremum(Extremum::Min, format, old, x),
        };
        self.float_result(float, result)
    }
}

impl Lowerer<'_> {
    fn atomic_place(
        &mut self,
        pointer: ir::Value,
        bytes: u32,
        access: ir::Access,
        atomic: Atomicity,
    ) -> Result<(Place, Synchronisation)> {
        check_atomic(true, bytes, access.align)?;
        let place = self.place(pointer, access.align)?;
        let sync = Synchronisation::new(atomic, place.space);
        Ok((Place { ordered: true, cache: sync.update_policy(self.target), ..place }, sync))
    }

    pub(in crate::lower) fn read_modify_write(
        &mut self,
        this: ir::Value,
        op: AtomicOp,
        pointer: ir::Value,
        value: ir::Value,
        access: ir::Access,
        atomic: Atomicity,
    ) -> Result<Parts> {
        let types = self.types;
        let ty = self.source.ty(value);
        let operand = self.parts(value)?;
        let bytes = types.store_size(ty) as u32;
        let each = self.element_size(value);
        let returns = self.is_used(this);
        let (place, sync) = self.atomic_place(pointer, bytes, access, atomic)?;
        let update = |b: &mut Builder, image: &[Value]| {
            let mut new = Parts::new();
            for (old, x) in b.read_image(types, ty, image, 0).chunks(each).zip(operand.chunks(each))
            {
                new.extend(match op.is_float() {
                    true => b.atomic_float_result(op, Float::of(types.scalar(ty)), old, x),
                    false => {
                        b.atomic_integer_result(op, types.bits(types.scalar(ty)) as u32, old, x)
                    }
                });
            }
            b.image(types, ty, &new)
        };
        let len = types.vector_len(ty).unwrap_or(1);
        let opcodes = native(op, types.scalar(ty), len, bytes).filter(|opcodes| {
            let opcode = opcodes.in_space(place.space, returns);
            self.target.forms(opcode).is_some()
                && (!returns || self.target.returns_from(opcode))
                && works_natively(self.target, op, ty, place.space, atomic.scope, access.flags)
        });
        self.b.release(sync);
        let old = self.b.unless_private(place, access.flags, bytes, &update, |b| match opcodes {
            Some(opcodes) => {
                let image = b.image(types, ty, &operand);
                let data = b.pack(&image);
                b.atomic(opcodes, place, &[data], bytes, returns)
            }
            None => b.update_in_loop(place, bytes, &update),
        });
        self.b.acquire(sync);
        Ok(self.b.read_image(types, ty, &old, 0))
    }

    pub(in crate::lower) fn compare_exchange(
        &mut self,
        pointer: ir::Value,
        [expected, new]: [ir::Value; 2],
        access: ir::Access,
        mut atomic: Atomicity,
        failure: Ordering,
    ) -> Result<Parts> {
        if failure.acquires() && !atomic.ordering.acquires() {
            atomic.ordering =
                if atomic.ordering.releases() { Ordering::AcqRel } else { Ordering::Acquire };
        }
        if failure == Ordering::SeqCst {
            atomic.ordering = failure;
        }
        let bits = self.scalar_bits(new);
        let bytes = bits.div_ceil(8);
        let expected = self.numbers(expected)?;
        let new = self.numbers(new)?;
        let (place, sync) = self.atomic_place(pointer, bytes, access, atomic)?;
        let update = |b: &mut Builder, old: &[Value]| {
            let matches = b.compare_integers(IntPredicate::Eq, bits, old, &expected);
            b.select_limbs(matches, &new, old)
        };
        self.b.release(sync);
        let mut result =
            self.b.unless_private(place, access.flags, bytes, &update, |b| match bytes {
                4.. => b.swap_if_equal(place, &expected, &new),
                _ => b.update_in_loop(place, bytes, &update),
            });
        self.b.acquire(sync);
        result.push(self.b.compare_integers(IntPredicate::Eq, bits, &result, &expected));
        Ok(result)
    }
}
