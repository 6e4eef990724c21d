//! The families of processors, and the questions that each must answer.

use std::ops::Range;

use super::Target;

/// A generation of encodings, counters and hazards.
///
/// Families cannot be compared, so that a new one cannot fall into another's branch. Ask the
/// [`Target`] a named question. Where the generation itself is the question, `match` on it and
/// name every family.
#[derive(Clone, Copy, Debug)]
pub enum Family {
    Gfx9,
    Gfx10,
    Gfx11,
    Gfx12,
}

/// Makes a method of [`Target`] from each row, which has an answer for every family.
macro_rules! questions {
    ($($(#[$doc:meta])* $name:ident: $ty:ty = [$gfx9:expr, $gfx10:expr, $gfx11:expr, $gfx12:expr];)*) => {
        impl Target {
            $(
                $(#[$doc])*
                #[inline]
                pub const fn $name(self) -> $ty {
                    match self.family() {
                        Family::Gfx9 => $gfx9,
                        Family::Gfx10 => $gfx10,
                        Family::Gfx11 => $gfx11,
                        Family::Gfx12 => $gfx12,
                    }
                }
            )*
        }
    };
}

// The constant offsets that compiled code gives to each kind of access. GFX12's fields for vector
// memory have 24 bits, of which code uses no more than it does on the other families.
questions! {
    flat_offsets: Range<i64> = [0..4096, 0..2048, 0..4096, 0..4096];
    /// Which unit does a load is decided after its offset, so those that are not negative must suit
    /// scalar loads too.
    global_offsets: Range<i64> = [-4096..4096, -2048..2048, -4096..4096, -4096..4096];
    /// On a target that reaches the stack through a buffer, these must suit buffers too.
    scratch_offsets: Range<i64> = [0..4096, 0..2048, 0..4096, 0..4096];
    buffer_offsets: Range<i64> = [0..4096, 0..4096, 0..4096, 0..4096];
    lds_offsets: Range<i64> = [0..65536, 0..65536, 0..65536, 0..65536];
    /// Each of the two offsets of `ds_read2_*` and `ds_write2_*`, in elements rather than bytes.
    lds_pair_offsets: Range<i64> = [0..256, 0..256, 0..256, 0..256];
}

// Registers and operands.
questions! {
    /// Whether there is a `null` register. With it, `flat_scratch` and `xnack_mask` are no
    /// longer operands.
    has_null_register: bool = [false, true, true, true];
    /// The source codes of `m0` and of `null`, or of what stands for an absent register without it.
    m0_and_null_codes: [u32; 2] = [[124, 127], [124, 125], [125, 124], [125, 124]];
    /// Whether `vccz`, `execz`, `lds_direct` and `pops_exiting_wave_id` can be sources.
    has_status_sources: bool = [true, true, false, false];
    has_dual_issue: bool = [false, false, true, true];
    /// Whether a wave's SGPRs include `flat_scratch` and `xnack_mask`, after `vcc`.
    allocates_flat_scratch: bool = [true, false, false, false];
    /// Whether a 16-bit result leaves the other half of its register as it was.
    half_results_keep_other_half: bool = [false, true, true, true];
    /// Whether `v_cmpx_*` writes `exec` and no other mask.
    cmpx_writes_only_exec: bool = [false, true, true, true];
    /// Whether assembly has `byte_sel` and `index_key`, which stand for bits of `op_sel`.
    has_operand_selectors: bool = [false, false, false, true];
    /// Whether `.l` and `.h` are printed even where every operand is a low half. For GFX12, llvm-mc
    /// takes the names only if it is asked to.
    always_names_halves: bool = [true, true, true, false];
    /// Whether DPP has `fi`, and the form that names a source for each of eight lanes.
    has_dpp8: bool = [false, true, true, true];
    /// Whether the 64-bit vector encodings take DPP.
    has_long_dpp: bool = [false, false, true, true];
    /// Whether a parameter load calls its wait `wait_va_vdst`, as `s_wait_alu` does.
    names_dependency_counters: bool = [false, false, false, true];
    /// Whether `bound_ctrl:0` is another spelling of the set bit.
    has_inverted_bound_ctrl: bool = [true, true, false, false];
    /// Whether the halves of a dual instruction may both read one register as their first
    /// source, or as their second.
    dual_shares_sources: bool = [false, false, false, true];
    /// Whether two dual moves read through different ports, so that their banks cannot clash.
    dual_moves_read_apart: bool = [false, false, false, true];
    /// Whether every 16 lanes hold all of a WMMA's factors.
    repeats_wmma_factors: bool = [false, false, true, false];
    integer_wmma_takes_neg_hi: bool = [false, false, true, false];
}

// Memory.
questions! {
    /// Whether cache policy is a temporal hint and a scope, in place of separate bits.
    has_temporal_hints: bool = [false, false, false, true];
    /// The bit that stands for `sc1` in the cache policy that a buffer intrinsic takes.
    intrinsic_sc1_bit: u32 = [16, 4, 4, 4];
    /// Where they do not, the bit is `dlc`, which is only a hint to the cache.
    atomics_have_sc1: bool = [true, false, false, true];
    /// Whether an image instruction has `dim`. Otherwise only the resource tells its coordinates.
    images_state_their_kind: bool = [false, true, true, true];
    /// Whether vector memory has the 96-bit encodings.
    has_long_vector_memory: bool = [false, false, false, true];
    /// Whether a buffer access's scalar offset may be an inline constant.
    buffer_takes_constant_soffset: bool = [true, true, true, false];
    /// Whether two flags say which offsets a scalar access has. Otherwise it always has both, and
    /// the register may be `null`.
    flags_scalar_offsets: bool = [true, false, false, false];
    /// Whether the registers of a scratch address are signed.
    has_signed_scratch_addresses: bool = [false, false, false, true];
    /// Whether `ds_permute_b32` and `ds_bpermute_b32` keep within each half of a wide wave.
    permutes_halves_apart: bool = [false, true, true, false];
}

// The kernel descriptor.
questions! {
    /// The width of `inst_pref_size`, or 0 where there is none.
    prefetch_size_bits: u32 = [0, 0, 6, 8];
    has_shared_vgprs: bool = [false, true, true, false];
    has_round_robin_scheduling: bool = [false, false, false, true];
    /// Whether a kernel chooses `memory_ordered` and `forward_progress`.
    has_ordering_modes: bool = [false, true, true, true];
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{encode, parse};

    #[test]
    fn the_ends_of_every_offset_range_can_be_encoded() {
        for target in Target::all() {
            let accesses = [
                ("flat_load_dword v0, v[2:3]", target.flat_offsets()),
                ("global_load_dword v0, v[2:3], off", target.global_offsets()),
                ("scratch_load_dword v0, v2, off", target.scratch_offsets()),
                ("buffer_load_dword v0, off, s[0:3], s4", target.buffer_offsets()),
                ("ds_read_b32 v0, v2", target.lds_offsets()),
                ("s_load_dword s0, s[2:3], s4", 0..target.global_offsets().end),
            ];
            for (access, offsets) in accesses {
                for offset in [offsets.start, offsets.end - 1] {
                    let text = format!("{access} offset:{offset}");
                    let parsed = parse(target, &text).unwrap();
                    assert_eq!(i64::from(parsed.inst.modifiers.offset), offset);
                    assert!(encode(target, &parsed.inst).is_ok(), "{target}: {text}");
                }
            }

            let last = target.lds_pair_offsets().end - 1;
            let text = format!("ds_read2_b32 v[0:1], v2 offset0:{last} offset1:{last}");
            let pair = parse(target, &text).unwrap().inst;
            assert_eq!(i64::from(pair.modifiers.offset1), last);
            assert!(encode(target, &pair).is_ok(), "{target}: {text}");
        }
    }
}
