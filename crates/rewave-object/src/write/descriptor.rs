//! Computes a kernel's descriptor, and spells it as bytes and as directives.

use rewave_isa::Target;
use rewave_isa::descriptor::{Directive, KernelDescriptor};
use rewave_isa::kernel::{KernelInputs, KernelSetup};
use rewave_isa::target::Features;

use super::Resources;

/// What a kernel declares to the hardware and the runtime.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Descriptor {
    pub setup: KernelSetup,
    pub lds_bytes: u32,
    pub scratch_bytes: u32,
    pub uses_dynamic_stack: bool,
    pub uses_vcc: bool,
    pub uses_flat_scratch: bool,
    /// VGPRs and AGPRs together, as the metadata counts them.
    pub vgpr_count: u32,
    pub agpr_count: u32,
    /// With the extra SGPRs.
    pub sgpr_count: u32,
    /// `vgpr_count`, padded so that no more waves fit than the kernel wants.
    pub next_free_vgpr: u32,
    /// The numbered SGPRs, padded likewise.
    pub next_free_sgpr: u32,
    /// Where the AGPRs start in the unified file.
    pub accum_offset: u32,
    pub cu_mode: bool,
}

impl Descriptor {
    /// `resources` and `lds_bytes` include all that the kernel can reach.
    pub fn new(
        target: Target,
        setup: &KernelSetup,
        resources: &Resources,
        lds_bytes: u32,
    ) -> Descriptor {
        // The hardware writes a kernel's inputs whether or not the code mentions them.
        let has_wave_offset = !target.has(Features::ARCHITECTED_FLAT_SCRATCH)
            && (setup.inputs.contains(KernelInputs::SCRATCH_WAVE_OFFSET)
                || resources.private_seg_size > 0
                || resources.has_dyn_sized_stack
                || resources.has_recursion);
        let input_sgprs = setup.first_system_sgpr(target)
            + setup.inputs.workgroup_id_sgprs(target)
            + u32::from(has_wave_offset);
        let input_vgprs = if target.has(Features::PACKED_WORKITEM_IDS) {
            0
        } else {
            setup.inputs.workitem_ids().into()
        };
        let vgprs = resources.num_vgpr.max(input_vgprs);
        let vgpr_count = target.total_vgprs(vgprs, resources.num_agpr);
        let extra_sgprs = target.extra_sgprs(resources.uses_vcc, resources.uses_flat_scratch);
        let sgpr_count = resources.numbered_sgpr.max(input_sgprs) + extra_sgprs;
        let most_waves = Some(setup.waves_per_eu.1).filter(|&waves| waves > 0).unwrap_or(u32::MAX);
        Descriptor {
            setup: setup.clone(),
            lds_bytes,
            scratch_bytes: resources.private_seg_size,
            uses_dynamic_stack: resources.has_dyn_sized_stack || resources.has_recursion,
            uses_vcc: resources.uses_vcc,
            uses_flat_scratch: resources.uses_flat_scratch,
            vgpr_count,
            agpr_count: resources.num_agpr,
            sgpr_count,
            next_free_vgpr: vgpr_count.max(1).max(target.min_vgprs_for_at_most(most_waves)),
            next_free_sgpr: sgpr_count.max(target.min_sgprs_for_at_most(most_waves)) - extra_sgprs,
            accum_offset: vgprs.max(1).next_multiple_of(4),
            cu_mode: target.cu_mode,
        }
    }

    /// The descriptor, with no distance to its code yet.
    pub fn to_bytes(&self, target: Target) -> [u8; KernelDescriptor::SIZE] {
        let settings: Vec<_> = self.settings(target).collect();
        KernelDescriptor::from_directives(target, &settings).to_bytes()
    }

    /// The directives between `.amdhsa_kernel` and its end, each without `.amdhsa_`.
    pub fn directives(&self, target: Target) -> impl Iterator<Item = (&'static str, u32)> {
        self.settings(target).map(|(directive, value)| (directive.name(), value))
    }

    fn settings(&self, target: Target) -> impl Iterator<Item = (Directive, u32)> {
        use Directive::*;
        let KernelSetup { inputs, mode, .. } = self.setup;
        let input = |input| u32::from(inputs.contains(input));
        let has_scratch = self.scratch_bytes > 0 || self.uses_dynamic_stack;
        let settings = [
            (GroupSegmentFixedSize, self.lds_bytes),
            (PrivateSegmentFixedSize, self.scratch_bytes),
            (KernargSize, self.setup.kernarg_bytes),
            (UserSgprCount, self.setup.first_system_sgpr(target)),
            (UserSgprDispatchPtr, input(KernelInputs::DISPATCH_PTR)),
            (UserSgprQueuePtr, input(KernelInputs::QUEUE_PTR)),
            (UserSgprKernargSegmentPtr, input(KernelInputs::KERNARG_PTR)),
            (UserSgprDispatchId, input(KernelInputs::DISPATCH_ID)),
            (UsesDynamicStack, self.uses_dynamic_stack.into()),
            (EnablePrivateSegment, has_scratch.into()),
            (SystemSgprPrivateSegmentWavefrontOffset, has_scratch.into()),
            (SystemSgprWorkgroupIdX, input(KernelInputs::WORKGROUP_ID_X)),
            (SystemSgprWorkgroupIdY, input(KernelInputs::WORKGROUP_ID_Y)),
            (SystemSgprWorkgroupIdZ, input(KernelInputs::WORKGROUP_ID_Z)),
            (SystemVgprWorkitemId, u32::from(inputs.workitem_ids()) - 1),
            (NextFreeVgpr, self.next_free_vgpr),
            (NextFreeSgpr, self.next_free_sgpr),
            (ReserveVcc, self.uses_vcc.into()),
            (FloatDenormMode32, mode.f32_denormals.bits()),
            (FloatDenormMode16And64, mode.f64_f16_denormals.bits()),
            (Dx10Clamp, mode.dx10_clamp.into()),
            (IeeeMode, mode.ieee.into()),
            (UserSgprKernargPreloadLength, self.setup.preload_dwords.into()),
            (AccumOffset, self.accum_offset),
            (UserSgprPrivateSegmentBuffer, input(KernelInputs::PRIVATE_SEGMENT_BUFFER)),
            (UserSgprFlatScratchInit, input(KernelInputs::FLAT_SCRATCH_INIT)),
            (ReserveFlatScratch, self.uses_flat_scratch.into()),
            (WavefrontSize32, (target.wave_size() == 32).into()),
            (WorkgroupProcessorMode, (!self.cu_mode).into()),
            (MemoryOrdered, 1),
            (ForwardProgress, 1),
        ];
        settings.into_iter().filter(move |(directive, _)| directive.exists_on(target))
    }
}
