//! What a kernel asks the hardware to set up before its first instruction.

use crate::target::Features;
use crate::{Erratum, Target};

/// A kernel with preloaded arguments starts with code that loads them. Firmware that has preloaded
/// them skips this many bytes.
pub const PRELOAD_HEADER_BYTES: u32 = 256;

/// The part of a kernel's descriptor that follows from its signature and attributes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct KernelSetup {
    pub inputs: KernelInputs,
    /// Argument dwords that arrive in the user SGPRs after `inputs`.
    pub preload_dwords: u8,
    /// The size of the argument segment, hidden arguments included.
    pub kernarg_bytes: u32,
    pub kernarg_align: u32,
    pub mode: FloatMode,
    /// The smallest and largest flat workgroup size.
    pub workgroup_size: (u32, u32),
    /// The effective minimum and maximum number of waves per SIMD.
    pub waves_per_eu: (u32, u32),
}

impl KernelSetup {
    /// How many user SGPRs hold something.
    pub fn user_sgprs(&self) -> u32 {
        self.inputs.user_sgprs() + u32::from(self.preload_dwords)
    }

    /// Where the workgroup ids start, and after them the scratch wave offset.
    pub fn first_system_sgpr(&self, target: Target) -> u32 {
        let padded = if target.has_erratum(Erratum::FewInitialSgprs) {
            16 - self.inputs.workgroup_id_sgprs(target)
        } else {
            0
        };
        self.user_sgprs().max(padded)
    }
}

bitflags::bitflags! {
    /// Values that a kernel receives in registers, in the order in which they are laid out.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct KernelInputs: u16 {
        const PRIVATE_SEGMENT_BUFFER = 1 << 0;
        const DISPATCH_PTR = 1 << 1;
        const QUEUE_PTR = 1 << 2;
        const KERNARG_PTR = 1 << 3;
        const DISPATCH_ID = 1 << 4;
        const FLAT_SCRATCH_INIT = 1 << 5;
        const WORKGROUP_ID_X = 1 << 6;
        const WORKGROUP_ID_Y = 1 << 7;
        const WORKGROUP_ID_Z = 1 << 8;
        const WORKITEM_ID_Y = 1 << 9;
        const WORKITEM_ID_Z = 1 << 10;
        /// Without architected flat scratch: the system SGPR after the workgroup ids. The hardware
        /// fills it only if the kernel turns out to need scratch.
        const SCRATCH_WAVE_OFFSET = 1 << 11;
    }
}

impl KernelInputs {
    /// How many user SGPRs these inputs take.
    pub fn user_sgprs(self) -> u32 {
        let pairs = Self::DISPATCH_PTR
            | Self::QUEUE_PTR
            | Self::KERNARG_PTR
            | Self::DISPATCH_ID
            | Self::FLAT_SCRATCH_INIT;
        4 * u32::from(self.contains(Self::PRIVATE_SEGMENT_BUFFER))
            + 2 * (self & pairs).bits().count_ones()
    }

    /// How many of the work-item ids are set up, from x on.
    pub fn workitem_ids(self) -> u8 {
        if self.contains(Self::WORKITEM_ID_Z) {
            3
        } else {
            1 + u8::from(self.contains(Self::WORKITEM_ID_Y))
        }
    }

    /// How many SGPRs the workgroup ids take.
    pub fn workgroup_id_sgprs(self, target: Target) -> u32 {
        if target.has(Features::WORKGROUP_IDS_IN_TTMP) {
            return 0;
        }
        (self & (Self::WORKGROUP_ID_X | Self::WORKGROUP_ID_Y | Self::WORKGROUP_ID_Z))
            .bits()
            .count_ones()
    }
}

/// The floating-point mode register. The default is that of a kernel with no attributes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FloatMode {
    pub ieee: bool,
    pub dx10_clamp: bool,
    pub f32_denormals: Denormals,
    pub f64_f16_denormals: Denormals,
}

impl Default for FloatMode {
    fn default() -> Self {
        FloatMode {
            ieee: true,
            dx10_clamp: true,
            f32_denormals: Denormals::KEEP,
            f64_f16_denormals: Denormals::KEEP,
        }
    }
}

/// Whether denormal inputs and results are kept (`true`) or flushed to zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Denormals {
    pub input: bool,
    pub output: bool,
}

impl Denormals {
    pub const KEEP: Denormals = Denormals { input: true, output: true };
    pub const FLUSH: Denormals = Denormals { input: false, output: false };

    /// The two-bit field of the mode register and of the descriptor.
    pub fn bits(self) -> u32 {
        u32::from(self.input) | u32::from(self.output) << 1
    }

    pub fn from_bits(bits: u32) -> Denormals {
        Denormals { input: bits & 1 != 0, output: bits & 2 != 0 }
    }
}

impl Default for Denormals {
    fn default() -> Self {
        Denormals::KEEP
    }
}
