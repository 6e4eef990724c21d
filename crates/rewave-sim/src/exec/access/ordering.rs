//! How each target spells atomic loads and stores, and fences, that other workgroups can rely on.

use rewave_isa::target::{Family, Features};
use rewave_isa::{Inst, Opcode, Operand, Target};

use super::Transfer;
use crate::sanitizer::{Fence, Kind};

/// In GFX12's `scope`. A workgroup's atomic accesses have the shader engine's.
const ENGINE_SCOPE: u8 = 1;
const DEVICE_SCOPE: u8 = 2;
/// No atomic store is wider.
const MAX_ATOMIC_BYTES: usize = 8;

/// For an access to global memory.
pub(super) fn global_kind(target: Target, inst: &Inst, transfer: Transfer) -> Kind {
    let modifiers = &inst.modifiers;
    let has_scope = match target.family() {
        Family::Gfx12 => Some(modifiers.scope >= DEVICE_SCOPE),
        _ if target.has(Features::SCOPED_CACHE_POLICY) => Some(modifiers.sc1),
        Family::Gfx9 | Family::Gfx10 | Family::Gfx11 => None,
    };
    match (transfer, has_scope) {
        (Transfer::Atomic { atomic, result, .. }, _) => atomic.kind(result.is_some()),
        (Transfer::Store(..), Some(true)) => Kind::AtomicWrite,
        (Transfer::Store(shape, _), None) if shape.bytes <= MAX_ATOMIC_BYTES => Kind::UnmarkedWrite,
        (Transfer::Store(..), _) => Kind::Write,
        (_, Some(true)) => Kind::AtomicRead,
        // `glc` misses the cache. With `slc`, it only says that the data will not be used again.
        (_, None) if modifiers.sc0 && !modifiers.nt => Kind::AtomicRead,
        _ => Kind::Read,
    }
}

/// No bit marks an atomic load from LDS, but only such a load `polls`.
pub(super) fn lds_kind(transfer: Transfer, polls: bool) -> Kind {
    match transfer {
        Transfer::Atomic { atomic, result, .. } => atomic.kind(result.is_some()),
        Transfer::Store(shape, _) if shape.bytes <= MAX_ATOMIC_BYTES => Kind::UnmarkedWrite,
        Transfer::Store(..) => Kind::Write,
        Transfer::Load(..) if polls => Kind::AtomicRead,
        Transfer::Load(..) | Transfer::LoadToLds(..) => Kind::Read,
    }
}

pub(crate) fn fence(target: Target, inst: &Inst) -> Option<Fence> {
    use Opcode::*;
    let count = match inst.operands.last() {
        Some(&Operand::Const(bits)) => bits,
        _ => u64::MAX,
    };
    let is_scoped = target.has(Features::SCOPED_CACHE_POLICY);
    let (fence, holds) = match inst.opcode {
        buffer_inv => (Fence::Acquire, inst.modifiers.sc1),
        buffer_wbinvl1 | buffer_wbinvl1_vol | buffer_gl1_inv => (Fence::Acquire, true),
        global_inv | global_wbinv => (Fence::Acquire, inst.modifiers.scope >= DEVICE_SCOPE),
        buffer_wbl2 => (Fence::Release, is_scoped && inst.modifiers.sc1),
        // Where all compute units share one L2 cache, it is enough that the stores have reached it.
        s_waitcnt => match target.family() {
            Family::Gfx9 => (Fence::Release, !is_scoped && count & 0xc00f == 0),
            Family::Gfx10 | Family::Gfx11 => return None,
            Family::Gfx12 => (Fence::Release, true),
        },
        s_waitcnt_vscnt | s_wait_storecnt => (Fence::Release, count & 63 == 0),
        s_wait_storecnt_dscnt => (Fence::Release, count >> 8 & 63 == 0),
        s_wait_idle => (Fence::Release, true),
        _ => (Fence::Local, is_atomic_within_workgroup(target, inst)),
    };
    holds.then_some(fence)
}

fn is_atomic_within_workgroup(target: Target, inst: &Inst) -> bool {
    let name = inst.opcode.name();
    let modifiers = &inst.modifiers;
    match name.split_once('_') {
        Some(("flat" | "global" | "buffer", rest)) if !rest.starts_with("atomic") => {
            let has_scope = modifiers.sc0 && !modifiers.sc1 && !modifiers.nt;
            has_scope && target.has(Features::SCOPED_CACHE_POLICY)
                || modifiers.scope == ENGINE_SCOPE
        }
        _ => false,
    }
}
