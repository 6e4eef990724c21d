//! Each processor, as data.

use super::{Family, Features, Limits, MatrixCore, Support};
use crate::generated::*;

/// Defines `Processor` from rows of its variant, its name, its `EF_AMDGPU_MACH` and its limits.
macro_rules! processors {
    ($($variant:ident $name:literal $elf_machine:literal $limits:expr,)+) => {
        /// A GPU, or a generic target that stands for several.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Processor { $($variant,)+ }

        impl Processor {
            pub const ALL: [Processor; [$($name),+].len()] = [$(Processor::$variant,)+];

            pub const fn name(self) -> &'static str {
                match self { $(Processor::$variant => $name,)+ }
            }

            /// `EF_AMDGPU_MACH` in an ELF header.
            pub(super) const fn elf_machine(self) -> u32 {
                match self { $(Processor::$variant => $elf_machine,)+ }
            }

            pub(super) const fn usual_limits(self) -> Limits {
                match self { $(Processor::$variant => $limits,)+ }
            }
        }
    };
}

processors! {
    Gfx900 "gfx900" 0x2c GFX900,
    Gfx902 "gfx902" 0x2d GFX900,
    Gfx904 "gfx904" 0x2e Limits { numbering: &gfx904::NUMBERING, ..GFX900 },
    Gfx906 "gfx906" 0x2f GFX906,
    Gfx908 "gfx908" 0x30 GFX908,
    Gfx909 "gfx909" 0x31 GFX900,
    Gfx90a "gfx90a" 0x3f GFX90A,
    Gfx90c "gfx90c" 0x32 GFX900,
    Gfx942 "gfx942" 0x4c GFX942,
    Gfx950 "gfx950" 0x4f GFX950,
    Gfx1010 "gfx1010" 0x33 GFX1010,
    Gfx1011 "gfx1011" 0x34 GFX1011,
    Gfx1012 "gfx1012" 0x35 GFX1011,
    Gfx1013 "gfx1013" 0x42 Limits { numbering: &gfx1013::NUMBERING, ..GFX1010 },
    Gfx1030 "gfx1030" 0x36 GFX1030,
    Gfx1031 "gfx1031" 0x37 GFX1030,
    Gfx1032 "gfx1032" 0x38 GFX1030,
    Gfx1033 "gfx1033" 0x39 GFX1030,
    Gfx1034 "gfx1034" 0x3e GFX1030,
    Gfx1035 "gfx1035" 0x3d GFX1030,
    Gfx1036 "gfx1036" 0x45 GFX1030,
    Gfx1100 "gfx1100" 0x41 GFX1100,
    Gfx1101 "gfx1101" 0x46 GFX1100,
    Gfx1102 "gfx1102" 0x47 GFX1102,
    Gfx1103 "gfx1103" 0x44 GFX1102,
    Gfx1150 "gfx1150" 0x43 GFX1150,
    Gfx1151 "gfx1151" 0x4a GFX1151,
    Gfx1152 "gfx1152" 0x55 GFX1150,
    Gfx1153 "gfx1153" 0x58 GFX1150,
    Gfx1200 "gfx1200" 0x48 GFX1200,
    Gfx1201 "gfx1201" 0x4e GFX1200,
    Gfx1250 "gfx1250" 0x49 GFX1250,
    Gfx1251 "gfx1251" 0x5a Limits { numbering: &gfx1251::NUMBERING, ..GFX1250 },
    Gfx9Generic "gfx9-generic" 0x51 Limits { numbering: &gfx9_generic::NUMBERING, ..GFX900 },
    Gfx9_4Generic "gfx9-4-generic" 0x5f GFX9_4_GENERIC,
    Gfx10_1Generic "gfx10-1-generic" 0x52 GFX1010,
    Gfx10_3Generic "gfx10-3-generic" 0x53 GFX1030,
    Gfx11Generic "gfx11-generic" 0x54 GFX1102,
    Gfx12Generic "gfx12-generic" 0x59 GFX1200,
}

impl Processor {
    /// The GPUs that run a generic target's code. Empty for a GPU.
    pub const fn members(self) -> &'static [Processor] {
        use Processor::*;
        match self {
            Gfx9Generic => &[Gfx900, Gfx902, Gfx904, Gfx906, Gfx909, Gfx90c],
            Gfx9_4Generic => &[Gfx942, Gfx950],
            Gfx10_1Generic => &[Gfx1010, Gfx1011, Gfx1012, Gfx1013],
            Gfx10_3Generic => &[Gfx1030, Gfx1031, Gfx1032, Gfx1033, Gfx1034, Gfx1035, Gfx1036],
            Gfx11Generic => {
                &[Gfx1100, Gfx1101, Gfx1102, Gfx1103, Gfx1150, Gfx1151, Gfx1152, Gfx1153]
            }
            Gfx12Generic => &[Gfx1200, Gfx1201],
            _ => &[],
        }
    }

    pub const fn is_generic(self) -> bool {
        !self.members().is_empty()
    }
}

/// The union of named features.
macro_rules! features {
    ($($name:ident)|+) => { Features::empty()$(.union(Features::$name))+ };
}

const GFX900: Limits = Limits {
    family: Family::Gfx9,
    features: features!(XNACK | GDS | TEXTURE_FAULTS | UNINTERRUPTIBLE_BARRIER),
    support: Support::Read,
    numbering: &gfx900::NUMBERING,
    matrix_core: None,
    wave_size: 64,
    max_waves: 10,
    vector_file: 256,
    addressable_vgprs: 256,
    addressable_agprs: 0,
    vgpr_granule: 4,
    vgpr_encoding_granule: 4,
    addressable_sgprs: 102,
    sgpr_file: Some(800),
    max_user_sgprs: 16,
    constant_bus: 1,
    lds_bytes: 65536,
    lds_pool_bytes: 65536,
    lds_granule: 512,
    simds_per_pool: 4,
    barriers_per_pool: 16,
    max_workgroup_size: 1024,
    max_frame_bytes: 131056,
};

const GFX906: Limits = Limits {
    features: GFX900.features.union(Features::SRAMECC),
    numbering: &gfx906::NUMBERING,
    ..GFX900
};

/// Its AGPRs are a file of their own, of which a wave gets as many as it gets VGPRs.
const GFX908: Limits = Limits {
    features: GFX906.features.union(Features::ONE_WAY_FLOAT_ATOMICS),
    support: Support::Full,
    numbering: &gfx908::NUMBERING,
    matrix_core: Some(MatrixCore::Cdna1),
    addressable_agprs: 256,
    ..GFX906
};

const GFX90A: Limits = Limits {
    features: features!(XNACK | SRAMECC | PACKED_WORKITEM_IDS | KERNARG_PRELOAD)
        .union(features!(UNIFIED_AGPRS | INTERCHANGEABLE_AGPRS | ALIGNED_VGPR_TUPLES))
        .union(features!(WIDE_DPP | THIRD_CACHE_BIT | L2_MAINTENANCE)),
    numbering: &gfx90a::NUMBERING,
    matrix_core: Some(MatrixCore::Cdna2),
    max_waves: 8,
    vector_file: 512,
    vgpr_granule: 8,
    vgpr_encoding_granule: 8,
    ..GFX908
};

const GFX942: Limits = Limits {
    features: GFX90A
        .features
        .union(features!(ARCHITECTED_FLAT_SCRATCH | SCRATCH_WITHOUT_ADDRESS))
        .union(features!(CDNA3_ARITHMETIC | VALU_FORWARDING_HAZARDS | SCOPED_CACHE_POLICY))
        .union(features!(REMOTE_AGENT_ATOMICS | ATOMIC_F32_DENORMALS)),
    numbering: &gfx942::NUMBERING,
    matrix_core: Some(MatrixCore::Cdna3),
    ..GFX90A
};

const GFX950: Limits = Limits {
    features: GFX942.features.union(Features::OCP_FP8),
    numbering: &gfx950::NUMBERING,
    matrix_core: Some(MatrixCore::Cdna4),
    lds_bytes: 163840,
    lds_pool_bytes: 163840,
    lds_granule: 1280,
    ..GFX942
};

const GFX9_4_GENERIC: Limits =
    Limits { numbering: &gfx9_4_generic::NUMBERING, matrix_core: GFX950.matrix_core, ..GFX942 };

const RDNA: Features = features!(WAVE32 | CHOICE_OF_WAVE_SIZE | WORKGROUP_PROCESSORS)
    .union(features!(VOP3_LITERAL | STORE_COUNTER | THIRD_CACHE_BIT | TEXTURE_FAULTS));

const GFX1010: Limits = Limits {
    family: Family::Gfx10,
    features: RDNA.union(features!(XNACK | GDS | FAULTY_BRANCH_DISTANCE)),
    support: Support::Read,
    numbering: &gfx1010::NUMBERING,
    matrix_core: None,
    wave_size: 32,
    max_waves: 20,
    vector_file: 1024,
    addressable_vgprs: 256,
    addressable_agprs: 0,
    vgpr_granule: 8,
    vgpr_encoding_granule: 8,
    addressable_sgprs: 106,
    sgpr_file: None,
    max_user_sgprs: 16,
    constant_bus: 2,
    lds_bytes: 65536,
    lds_pool_bytes: 131072,
    lds_granule: 512,
    simds_per_pool: 4,
    barriers_per_pool: 32,
    max_workgroup_size: 1024,
    max_frame_bytes: 262112,
};

const GFX1011: Limits = Limits { numbering: &gfx1011::NUMBERING, ..GFX1010 };

const GFX1030: Limits = Limits {
    features: RDNA.union(features!(GDS | SCRATCH_WITHOUT_ADDRESS | SHADER_CYCLES | HOLD_COUNTER)),
    support: Support::Full,
    numbering: &gfx1030::NUMBERING,
    max_waves: 16,
    vgpr_granule: 16,
    lds_granule: 1024,
    ..GFX1010
};

const GFX1102: Limits = Limits {
    family: Family::Gfx11,
    features: GFX1030
        .features
        .union(features!(ARCHITECTED_FLAT_SCRATCH | PACKED_WORKITEM_IDS))
        .union(features!(REGISTER_HALVES | ATOMIC_F32_DENORMALS | TRANS_USE_HAZARD)),
    numbering: &gfx1100::NUMBERING,
    max_frame_bytes: 262136,
    ..GFX1030
};

const GFX1100: Limits = with_larger_file(GFX1102);

const GFX1150: Limits = Limits {
    features: GFX1102
        .features
        .difference(Features::TRANS_USE_HAZARD)
        .union(Features::SCALAR_DPP_SOURCE),
    numbering: &gfx1150::NUMBERING,
    ..GFX1102
};

const GFX1151: Limits = with_larger_file(GFX1150);

const GFX1200: Limits = Limits {
    family: Family::Gfx12,
    features: GFX1150
        .features
        .difference(Features::GDS)
        .union(features!(OCP_FP8 | FIXED_NAN_MODE | REMOTE_AGENT_ATOMICS))
        .union(features!(WORKGROUP_IDS_IN_TTMP | SHORT_PC)),
    numbering: &gfx1201::NUMBERING,
    max_frame_bytes: 2097144,
    ..GFX1100
};

const GFX1250: Limits = Limits {
    features: GFX1200
        .features
        .difference(features!(CHOICE_OF_WAVE_SIZE | WORKGROUP_PROCESSORS | SHORT_PC))
        .union(features!(XNACK | SRAMECC | KERNARG_PRELOAD | NAMED_BARRIERS))
        .union(features!(ALIGNED_VGPR_TUPLES | VGPR_BANKS | MATRIX_REUSE | GLOBAL_SCRATCH_BASE))
        .union(features!(WIDE_LITERALS | LONG_DUALS | SCALED_OFFSETS)),
    support: Support::Read,
    numbering: &gfx1250::NUMBERING,
    vector_file: 1024,
    addressable_vgprs: 1024,
    vgpr_granule: 16,
    vgpr_encoding_granule: 16,
    max_user_sgprs: 32,
    lds_bytes: 327680,
    lds_pool_bytes: 327680,
    lds_granule: 2048,
    barriers_per_pool: 16,
    ..GFX1200
};

/// Half as many VGPRs again.
const fn with_larger_file(usual: Limits) -> Limits {
    Limits { vector_file: 1536, vgpr_granule: 24, ..usual }
}
