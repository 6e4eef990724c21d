//! Where each field of a descriptor stands, and the directive of `.amdhsa_kernel` that sets it.

use self::Word::*;
use crate::{Target, target::Features};

/// A part of the descriptor that holds fields.
#[derive(Clone, Copy)]
pub(super) enum Word {
    LdsBytes,
    ScratchBytes,
    KernargBytes,
    Rsrc1,
    Rsrc2,
    Rsrc3,
    Properties,
    Preload,
}

/// A field: its word, its lowest bit and its width.
#[derive(Clone, Copy)]
pub(super) struct Bits(pub(super) Word, pub(super) u32, pub(super) u32);

// These fields are computed from the directives that have no field of their own.
pub(super) const VGPR_GRANULES: Bits = Bits(Rsrc1, 0, 6);
pub(super) const SGPR_GRANULES: Bits = Bits(Rsrc1, 6, 4);
pub(super) const USER_SGPR_COUNT: Bits = Bits(Rsrc2, 1, 5);
/// Where there are 32 user SGPRs, the count has one more bit.
pub(super) const WIDE_USER_SGPR_COUNT: Bits = Bits(Rsrc2, 1, 6);
pub(super) const BARRIER_GRANULES: Bits = Bits(Rsrc3, 14, 3);
pub(super) const ACCUM_GRANULES: Bits = Bits(Rsrc3, 0, 6);

macro_rules! directives {
    ($($directive:ident $name:literal $bits:expr,)*) => {
        /// A setting within `.amdhsa_kernel`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Directive { $($directive,)* }

        impl Directive {
            pub const ALL: &[Directive] = &[$(Directive::$directive,)*];

            /// Without `.amdhsa_`.
            pub const fn name(self) -> &'static str {
                match self { $(Directive::$directive => $name,)* }
            }

            /// The field in which the value stands as it is, if there is one.
            pub(super) const fn bits(self) -> Option<Bits> {
                match self { $(Directive::$directive => $bits,)* }
            }
        }
    };
}

directives! {
    GroupSegmentFixedSize "group_segment_fixed_size" Some(Bits(LdsBytes, 0, 32)),
    PrivateSegmentFixedSize "private_segment_fixed_size" Some(Bits(ScratchBytes, 0, 32)),
    KernargSize "kernarg_size" Some(Bits(KernargBytes, 0, 32)),
    TgSplit "tg_split" Some(Bits(Rsrc3, 16, 1)),
    FloatRoundMode32 "float_round_mode_32" Some(Bits(Rsrc1, 12, 2)),
    FloatRoundMode16And64 "float_round_mode_16_64" Some(Bits(Rsrc1, 14, 2)),
    FloatDenormMode32 "float_denorm_mode_32" Some(Bits(Rsrc1, 16, 2)),
    FloatDenormMode16And64 "float_denorm_mode_16_64" Some(Bits(Rsrc1, 18, 2)),
    Dx10Clamp "dx10_clamp" Some(Bits(Rsrc1, 21, 1)),
    IeeeMode "ieee_mode" Some(Bits(Rsrc1, 23, 1)),
    Fp16Overflow "fp16_overflow" Some(Bits(Rsrc1, 26, 1)),
    EnablePrivateSegment "enable_private_segment" Some(Bits(Rsrc2, 0, 1)),
    SystemSgprWorkgroupIdX "system_sgpr_workgroup_id_x" Some(Bits(Rsrc2, 7, 1)),
    SystemSgprWorkgroupIdY "system_sgpr_workgroup_id_y" Some(Bits(Rsrc2, 8, 1)),
    SystemSgprWorkgroupIdZ "system_sgpr_workgroup_id_z" Some(Bits(Rsrc2, 9, 1)),
    SystemSgprWorkgroupInfo "system_sgpr_workgroup_info" Some(Bits(Rsrc2, 10, 1)),
    SystemVgprWorkitemId "system_vgpr_workitem_id" Some(Bits(Rsrc2, 11, 2)),
    ExceptionFpIeeeInvalidOp "exception_fp_ieee_invalid_op" Some(Bits(Rsrc2, 24, 1)),
    ExceptionFpDenormSrc "exception_fp_denorm_src" Some(Bits(Rsrc2, 25, 1)),
    ExceptionFpIeeeDivZero "exception_fp_ieee_div_zero" Some(Bits(Rsrc2, 26, 1)),
    ExceptionFpIeeeOverflow "exception_fp_ieee_overflow" Some(Bits(Rsrc2, 27, 1)),
    ExceptionFpIeeeUnderflow "exception_fp_ieee_underflow" Some(Bits(Rsrc2, 28, 1)),
    ExceptionFpIeeeInexact "exception_fp_ieee_inexact" Some(Bits(Rsrc2, 29, 1)),
    ExceptionIntDivZero "exception_int_div_zero" Some(Bits(Rsrc2, 30, 1)),
    UserSgprDispatchPtr "user_sgpr_dispatch_ptr" Some(Bits(Properties, 1, 1)),
    UserSgprQueuePtr "user_sgpr_queue_ptr" Some(Bits(Properties, 2, 1)),
    UserSgprKernargSegmentPtr "user_sgpr_kernarg_segment_ptr" Some(Bits(Properties, 3, 1)),
    UserSgprDispatchId "user_sgpr_dispatch_id" Some(Bits(Properties, 4, 1)),
    UserSgprPrivateSegmentSize "user_sgpr_private_segment_size" Some(Bits(Properties, 6, 1)),
    UsesDynamicStack "uses_dynamic_stack" Some(Bits(Properties, 11, 1)),
    UserSgprKernargPreloadLength "user_sgpr_kernarg_preload_length" Some(Bits(Preload, 0, 7)),
    UserSgprKernargPreloadOffset "user_sgpr_kernarg_preload_offset" Some(Bits(Preload, 7, 9)),
    UserSgprPrivateSegmentBuffer "user_sgpr_private_segment_buffer" Some(Bits(Properties, 0, 1)),
    UserSgprFlatScratchInit "user_sgpr_flat_scratch_init" Some(Bits(Properties, 5, 1)),
    SystemSgprPrivateSegmentWavefrontOffset "system_sgpr_private_segment_wavefront_offset" Some(Bits(Rsrc2, 0, 1)),
    WavefrontSize32 "wavefront_size32" Some(Bits(Properties, 10, 1)),
    WorkgroupProcessorMode "workgroup_processor_mode" Some(Bits(Rsrc1, 29, 1)),
    MemoryOrdered "memory_ordered" Some(Bits(Rsrc1, 30, 1)),
    ForwardProgress "forward_progress" Some(Bits(Rsrc1, 31, 1)),
    SharedVgprCount "shared_vgpr_count" Some(Bits(Rsrc3, 0, 4)),
    InstPrefSize "inst_pref_size" Some(Bits(Rsrc3, 4, 8)),
    RoundRobinScheduling "round_robin_scheduling" Some(Bits(Rsrc1, 21, 1)),
    NamedBarrierCount "named_barrier_count" None,
    NextFreeVgpr "next_free_vgpr" None,
    NextFreeSgpr "next_free_sgpr" None,
    AccumOffset "accum_offset" None,
    UserSgprCount "user_sgpr_count" None,
    ReserveVcc "reserve_vcc" None,
    ReserveFlatScratch "reserve_flat_scratch" None,
    ReserveXnackMask "reserve_xnack_mask" None,
}

impl Directive {
    /// `None` if the target has no directive of this name.
    pub fn named(target: Target, name: &str) -> Option<Directive> {
        Directive::ALL.iter().copied().find(|it| it.name() == name && it.exists_on(target))
    }

    /// Directives that share bits never exist on one target.
    pub fn exists_on(self, target: Target) -> bool {
        use Directive::*;
        let is_architected = target.has(Features::ARCHITECTED_FLAT_SCRATCH);
        match self {
            EnablePrivateSegment => is_architected,
            UserSgprPrivateSegmentBuffer
            | UserSgprFlatScratchInit
            | SystemSgprPrivateSegmentWavefrontOffset
            | ReserveFlatScratch => !is_architected,
            AccumOffset | TgSplit => target.has(Features::UNIFIED_AGPRS),
            UserSgprKernargPreloadLength | UserSgprKernargPreloadOffset => {
                target.has(Features::KERNARG_PRELOAD)
            }
            Dx10Clamp | IeeeMode => !target.has(Features::FIXED_NAN_MODE),
            SharedVgprCount => target.has_shared_vgprs(),
            RoundRobinScheduling => target.has_round_robin_scheduling(),
            WavefrontSize32 => target.has(Features::WAVE32),
            WorkgroupProcessorMode => target.has(Features::WORKGROUP_PROCESSORS),
            MemoryOrdered | ForwardProgress => target.has_ordering_modes(),
            NamedBarrierCount => target.has(Features::NAMED_BARRIERS),
            InstPrefSize => target.prefetch_size_bits() > 0,
            _ => true,
        }
    }

    /// How many bits its value may have.
    pub fn width(self, target: Target) -> u32 {
        match self.bits() {
            _ if self == Directive::InstPrefSize => target.prefetch_size_bits(),
            Some(Bits(_, _, width)) => width,
            None => 16,
        }
    }

    /// What stands for it when it is left out.
    pub(super) fn default(self, target: Target) -> u32 {
        use Directive::*;
        match self {
            FloatDenormMode16And64 => 3,
            Dx10Clamp | IeeeMode | SystemSgprWorkgroupIdX | MemoryOrdered | ForwardProgress => 1,
            ReserveVcc | ReserveFlatScratch => 1,
            WavefrontSize32 => u32::from(target.wave_size() == 32),
            WorkgroupProcessorMode => u32::from(!target.cu_mode),
            _ => 0,
        }
    }
}

/// An input that the command processor can put in user SGPRs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UserSgpr {
    PrivateSegmentBuffer,
    DispatchPtr,
    QueuePtr,
    KernargPtr,
    DispatchId,
    FlatScratchInit,
    PrivateSegmentSize,
}

impl UserSgpr {
    /// In the order in which they are packed from s0.
    pub const ALL: [UserSgpr; 7] = {
        use UserSgpr::*;
        [
            PrivateSegmentBuffer,
            DispatchPtr,
            QueuePtr,
            KernargPtr,
            DispatchId,
            FlatScratchInit,
            PrivateSegmentSize,
        ]
    };

    /// The directive that enables it.
    pub fn directive(self) -> Directive {
        match self {
            UserSgpr::PrivateSegmentBuffer => Directive::UserSgprPrivateSegmentBuffer,
            UserSgpr::DispatchPtr => Directive::UserSgprDispatchPtr,
            UserSgpr::QueuePtr => Directive::UserSgprQueuePtr,
            UserSgpr::KernargPtr => Directive::UserSgprKernargSegmentPtr,
            UserSgpr::DispatchId => Directive::UserSgprDispatchId,
            UserSgpr::FlatScratchInit => Directive::UserSgprFlatScratchInit,
            UserSgpr::PrivateSegmentSize => Directive::UserSgprPrivateSegmentSize,
        }
    }

    pub fn dwords(self) -> u32 {
        match self {
            UserSgpr::PrivateSegmentBuffer => 4,
            UserSgpr::PrivateSegmentSize => 1,
            _ => 2,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_fields_of_a_target_share_a_bit() {
        for target in Target::all() {
            let mut fields = vec![VGPR_GRANULES, SGPR_GRANULES, USER_SGPR_COUNT];
            if Directive::AccumOffset.exists_on(target) {
                fields.push(ACCUM_GRANULES);
            }
            let present = Directive::ALL.iter().filter(|it| it.exists_on(target));
            fields.extend(present.filter_map(|it| it.bits()));
            let mut taken = [0u64; 8];
            for Bits(word, low, width) in fields {
                let mask = ((1 << width) - 1) << low;
                assert_eq!(taken[word as usize] & mask, 0, "{target}, bit {low}");
                taken[word as usize] |= mask;
            }
        }
    }
}
