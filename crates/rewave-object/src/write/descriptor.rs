//! Computes a kernel's descriptor, and spells it as bytes and as directives.

use rewave_isa::Target;
use rewave_isa::kernel::{KernelInputs, KernelSetup};
use rewave_isa::target::{Family, Features};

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

/// A directive of `.amdhsa_kernel` and its value, with the descriptor's bit at which the value
/// stands as it is.
type Setting = (&'static str, u32, Option<usize>);

const RSRC3: usize = 44 * 8;
const RSRC1: usize = 48 * 8;
const RSRC2: usize = 52 * 8;
const PROPERTIES: usize = 56 * 8;
const PRELOAD: usize = 58 * 8;
const SGPR_ENCODING_GRANULE: u32 = 8;

impl Descriptor {
    pub const SIZE: usize = 64;
    /// Where the distance from the descriptor to the code stands.
    pub const ENTRY_OFFSET: usize = 16;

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
            last_workitem_id(setup.inputs) + 1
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
    pub fn to_bytes(&self, target: Target) -> [u8; Descriptor::SIZE] {
        let granules = |count: u32, granule: u32| count.max(1).div_ceil(granule) - 1;
        let sgprs = self.next_free_sgpr + target.extra_sgprs(self.uses_vcc, self.uses_flat_scratch);
        let counted = [
            (granules(self.next_free_vgpr, target.limits().vgpr_encoding_granule) & 63, RSRC1),
            (granules(sgprs, SGPR_ENCODING_GRANULE) & 15, RSRC1 + 6),
            (granules(self.accum_offset, 4) & 63, RSRC3),
        ];
        // Later families give every wave all the SGPRs, and have no AGPRs.
        let counted = counted.into_iter().take(if target.family() == Family::Gfx9 { 3 } else { 1 });
        let plain = self.settings(target).filter_map(|(_, value, bit)| Some((value, bit?)));
        let mut words = [0u32; Descriptor::SIZE / 4];
        for (value, bit) in plain.chain(counted) {
            words[bit / 32] |= value << (bit % 32);
        }
        std::array::from_fn(|index| words[index / 4].to_le_bytes()[index % 4])
    }

    /// The directives between `.amdhsa_kernel` and its end, each without `.amdhsa_`.
    pub fn directives(&self, target: Target) -> impl Iterator<Item = (&'static str, u32)> {
        self.settings(target).map(|(name, value, _)| (name, value))
    }

    fn settings(&self, target: Target) -> impl Iterator<Item = Setting> {
        let KernelSetup { inputs, mode, .. } = self.setup;
        let input = |input| u32::from(inputs.contains(input));
        let is_architected = target.has(Features::ARCHITECTED_FLAT_SCRATCH);
        let scratch_switch = if is_architected {
            "enable_private_segment"
        } else {
            "system_sgpr_private_segment_wavefront_offset"
        };
        let common = [
            ("group_segment_fixed_size", self.lds_bytes, Some(0)),
            ("private_segment_fixed_size", self.scratch_bytes, Some(32)),
            ("kernarg_size", self.setup.kernarg_bytes, Some(64)),
            ("user_sgpr_count", self.setup.first_system_sgpr(target), Some(RSRC2 + 1)),
            ("user_sgpr_dispatch_ptr", input(KernelInputs::DISPATCH_PTR), Some(PROPERTIES + 1)),
            ("user_sgpr_queue_ptr", input(KernelInputs::QUEUE_PTR), Some(PROPERTIES + 2)),
            (
                "user_sgpr_kernarg_segment_ptr",
                input(KernelInputs::KERNARG_PTR),
                Some(PROPERTIES + 3),
            ),
            ("user_sgpr_dispatch_id", input(KernelInputs::DISPATCH_ID), Some(PROPERTIES + 4)),
            ("uses_dynamic_stack", self.uses_dynamic_stack.into(), Some(PROPERTIES + 11)),
            (
                scratch_switch,
                (self.scratch_bytes > 0 || self.uses_dynamic_stack).into(),
                Some(RSRC2),
            ),
            ("system_sgpr_workgroup_id_x", input(KernelInputs::WORKGROUP_ID_X), Some(RSRC2 + 7)),
            ("system_sgpr_workgroup_id_y", input(KernelInputs::WORKGROUP_ID_Y), Some(RSRC2 + 8)),
            ("system_sgpr_workgroup_id_z", input(KernelInputs::WORKGROUP_ID_Z), Some(RSRC2 + 9)),
            ("system_vgpr_workitem_id", last_workitem_id(inputs), Some(RSRC2 + 11)),
            ("next_free_vgpr", self.next_free_vgpr, None),
            ("next_free_sgpr", self.next_free_sgpr, None),
            ("reserve_vcc", self.uses_vcc.into(), None),
            ("float_denorm_mode_32", mode.f32_denormals.bits(), Some(RSRC1 + 16)),
            ("float_denorm_mode_16_64", mode.f64_f16_denormals.bits(), Some(RSRC1 + 18)),
        ];
        let nan_modes = [
            ("dx10_clamp", mode.dx10_clamp.into(), Some(RSRC1 + 21)),
            ("ieee_mode", mode.ieee.into(), Some(RSRC1 + 23)),
        ];
        let gfx9 = [
            ("user_sgpr_kernarg_preload_length", self.setup.preload_dwords.into(), Some(PRELOAD)),
            ("accum_offset", self.accum_offset, None),
        ];
        let buffered_scratch = [
            (
                "user_sgpr_private_segment_buffer",
                input(KernelInputs::PRIVATE_SEGMENT_BUFFER),
                Some(PROPERTIES),
            ),
            (
                "user_sgpr_flat_scratch_init",
                input(KernelInputs::FLAT_SCRATCH_INIT),
                Some(PROPERTIES + 5),
            ),
            ("reserve_flat_scratch", self.uses_flat_scratch.into(), None),
        ];
        let rdna = [
            ("wavefront_size32", (target.wave_size() == 32).into(), Some(PROPERTIES + 10)),
            ("workgroup_processor_mode", (!self.cu_mode).into(), Some(RSRC1 + 29)),
            ("memory_ordered", 1, Some(RSRC1 + 30)),
            ("forward_progress", 1, Some(RSRC1 + 31)),
        ];
        let family = target.family();
        common
            .into_iter()
            .chain(nan_modes.into_iter().filter(move |_| !target.has(Features::FIXED_NAN_MODE)))
            .chain(gfx9.into_iter().filter(move |_| family == Family::Gfx9))
            .chain(buffered_scratch.into_iter().filter(move |_| !is_architected))
            .chain(rdna.into_iter().filter(move |_| family != Family::Gfx9))
    }
}

fn last_workitem_id(inputs: KernelInputs) -> u32 {
    if inputs.contains(KernelInputs::WORKITEM_ID_Z) {
        2
    } else {
        inputs.contains(KernelInputs::WORKITEM_ID_Y).into()
    }
}
