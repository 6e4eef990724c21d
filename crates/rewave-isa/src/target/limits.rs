//! Each processor, as data.

use super::Family;

bitflags::bitflags! {
    /// How processors differ, apart from their opcodes and limits. Whether one has an opcode is a
    /// question for [`Target::forms`](crate::Target::forms).
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Features: u32 {
        /// AGPRs exist, and follow the VGPRs in one file.
        const UNIFIED_AGPRS = 1 << 0;
        /// Vector tuples start at even registers.
        const ALIGNED_VGPR_TUPLES = 1 << 1;
        /// The hardware sets up `flat_scratch`, and the stack is reached with `scratch_*`. Otherwise
        /// a kernel adds its wave offset to the private segment buffer and to `flat_scratch`.
        const ARCHITECTED_FLAT_SCRATCH = 1 << 2;
        /// The three work-item ids arrive in `v0`, ten bits each.
        const PACKED_WORKITEM_IDS = 1 << 3;
        const KERNARG_PRELOAD = 1 << 4;
        const XNACK = 1 << 5;
        const SRAMECC = 1 << 6;
        /// `v_lshl_add_u64`, `v_mov_b64` and the fp8 conversions exist.
        const CDNA3_ARITHMETIC = 1 << 7;
        /// `sc0` and `sc1` name a scope. Otherwise `sc0` is `glc`, `nt` is `slc`, and `sc1` is `scc`
        /// in GFX9 and `dlc` in GFX11.
        const SCOPED_CACHE_POLICY = 1 << 8;
        /// Within the agent, every atomic operation works on fine-grained memory across PCIe too.
        const REMOTE_AGENT_ATOMICS = 1 << 9;
        /// Vector arithmetic must keep its distance from scalar, partial and transcendental results.
        const VALU_FORWARDING_HAZARDS = 1 << 10;
        /// The 8-bit floats are OCP's, and not the ones without infinity and negative zero.
        const OCP_FP8 = 1 << 11;
        /// A wave has 32 lanes unless 64 are asked for.
        const WAVE32 = 1 << 12;
        /// The 64-bit vector encodings have room for a literal.
        const VOP3_LITERAL = 1 << 13;
        /// Stores, and atomics that return nothing, count on `vscnt` and not on `vmcnt`.
        const STORE_COUNTER = 1 << 14;
        /// A 16-bit operand is either half of a register. A 16-bit result keeps the other half.
        const REGISTER_HALVES = 1 << 15;
        /// A workgroup is spread over two compute units, unless one is asked for.
        const WORKGROUP_PROCESSORS = 1 << 16;
        /// Adding `f32` atomically to memory keeps denormals.
        const ATOMIC_F32_DENORMALS = 1 << 17;
        /// The workgroup ids stay in trap temporaries, where any function can read them: x in
        /// `ttmp9`, and y and z in the halves of `ttmp7`. The wave's own id is in `ttmp8`.
        const WORKGROUP_IDS_IN_TTMP = 1 << 18;
        /// There are no mode bits for NaNs: `clamp` makes them zero, and a minimum or maximum
        /// passes over signalling ones as over quiet ones.
        const FIXED_NAN_MODE = 1 << 19;
        /// `s_getpc_b64` gives 48 bits, whose sign the program must extend.
        const SHORT_PC = 1 << 20;
    }
}

/// A processor's fixed figures.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub name: &'static str,
    /// `EF_AMDGPU_MACH` in an ELF header.
    pub elf_machine: u32,
    pub family: Family,
    pub features: Features,
    pub wave_size: u32,
    /// Per SIMD.
    pub max_waves: u32,
    /// Registers per lane that a SIMD's waves share, AGPRs included.
    pub vector_file: u32,
    pub addressable_vgprs: u32,
    pub addressable_agprs: u32,
    /// The unit in which the hardware hands out vector registers.
    pub vgpr_granule: u32,
    /// The unit in which the descriptor counts them.
    pub vgpr_encoding_granule: u32,
    pub addressable_sgprs: u32,
    /// What a SIMD's waves share. `None` if every wave has all the SGPRs.
    pub sgpr_file: Option<u32>,
    pub max_user_sgprs: u32,
    /// How many scalar registers and literals one vector instruction may read.
    pub constant_bus: u32,
    /// Per workgroup.
    pub lds_bytes: u32,
    /// What the workgroups of one compute unit, or of one workgroup processor, share.
    pub lds_pool_bytes: u32,
    /// The unit in which the hardware hands out LDS.
    pub lds_granule: u32,
    pub simds_per_pool: u32,
    /// How many workgroups of several waves fit in a pool.
    pub barriers_per_pool: u32,
    pub max_workgroup_size: u32,
    /// Stack per lane.
    pub max_frame_bytes: u32,
}

const CDNA: Features = Features::UNIFIED_AGPRS
    .union(Features::ALIGNED_VGPR_TUPLES)
    .union(Features::PACKED_WORKITEM_IDS)
    .union(Features::KERNARG_PRELOAD)
    .union(Features::XNACK)
    .union(Features::SRAMECC);
const RDNA: Features = Features::ARCHITECTED_FLAT_SCRATCH
    .union(Features::PACKED_WORKITEM_IDS)
    .union(Features::WAVE32)
    .union(Features::VOP3_LITERAL)
    .union(Features::STORE_COUNTER)
    .union(Features::REGISTER_HALVES)
    .union(Features::WORKGROUP_PROCESSORS)
    .union(Features::ATOMIC_F32_DENORMALS);

pub(super) const GFX942: Limits = Limits {
    name: "gfx942",
    elf_machine: 0x4c,
    family: Family::Gfx9,
    features: CDNA
        .union(Features::ARCHITECTED_FLAT_SCRATCH)
        .union(Features::CDNA3_ARITHMETIC)
        .union(Features::SCOPED_CACHE_POLICY)
        .union(Features::VALU_FORWARDING_HAZARDS)
        .union(Features::REMOTE_AGENT_ATOMICS)
        .union(Features::ATOMIC_F32_DENORMALS),
    wave_size: 64,
    max_waves: 8,
    vector_file: 512,
    addressable_vgprs: 256,
    addressable_agprs: 256,
    vgpr_granule: 8,
    vgpr_encoding_granule: 8,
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

pub(super) const GFX950: Limits = Limits {
    name: "gfx950",
    elf_machine: 0x4f,
    features: GFX942.features.union(Features::OCP_FP8),
    lds_bytes: 163840,
    lds_pool_bytes: 163840,
    lds_granule: 1280,
    ..GFX942
};

pub(super) const GFX90A: Limits =
    Limits { name: "gfx90a", elf_machine: 0x3f, features: CDNA, ..GFX942 };

pub(super) const GFX1101: Limits = Limits {
    name: "gfx1101",
    elf_machine: 0x46,
    family: Family::Gfx11,
    features: RDNA,
    wave_size: 32,
    max_waves: 16,
    vector_file: 1536,
    addressable_vgprs: 256,
    addressable_agprs: 0,
    vgpr_granule: 24,
    vgpr_encoding_granule: 8,
    addressable_sgprs: 106,
    sgpr_file: None,
    max_user_sgprs: 16,
    constant_bus: 2,
    lds_bytes: 65536,
    lds_pool_bytes: 131072,
    lds_granule: 1024,
    simds_per_pool: 4,
    barriers_per_pool: 32,
    max_workgroup_size: 1024,
    max_frame_bytes: 262136,
};

pub(super) const GFX1100: Limits = Limits { name: "gfx1100", elf_machine: 0x41, ..GFX1101 };

pub(super) const GFX1102: Limits =
    Limits { name: "gfx1102", elf_machine: 0x47, vector_file: 1024, vgpr_granule: 16, ..GFX1100 };

pub(super) const GFX1103: Limits = Limits { name: "gfx1103", elf_machine: 0x44, ..GFX1102 };

pub(super) const GFX1201: Limits = Limits {
    name: "gfx1201",
    elf_machine: 0x4e,
    family: Family::Gfx12,
    features: RDNA
        .union(Features::OCP_FP8)
        .union(Features::WORKGROUP_IDS_IN_TTMP)
        .union(Features::FIXED_NAN_MODE)
        .union(Features::SHORT_PC)
        .union(Features::REMOTE_AGENT_ATOMICS),
    max_frame_bytes: 2097144,
    ..GFX1101
};

pub(super) const GFX1200: Limits = Limits { name: "gfx1200", elf_machine: 0x48, ..GFX1201 };

/// Indexed by whether waves are wide, and then by whether a workgroup keeps to one compute unit.
pub(super) type Modes = [[Limits; 2]; 2];

pub(super) const fn with_one_mode(limits: Limits) -> Modes {
    [[limits; 2]; 2]
}

pub(super) const fn with_every_mode(usual: Limits) -> Modes {
    let wide = in_wave64(usual);
    [[usual, in_cu_mode(usual)], [wide, in_cu_mode(wide)]]
}

/// A compute unit is half of a workgroup processor.
const fn in_cu_mode(whole: Limits) -> Limits {
    Limits {
        lds_pool_bytes: whole.lds_pool_bytes / 2,
        simds_per_pool: whole.simds_per_pool / 2,
        barriers_per_pool: whole.barriers_per_pool / 2,
        ..whole
    }
}

/// Twice the lanes take twice the room.
const fn in_wave64(narrow: Limits) -> Limits {
    Limits {
        wave_size: 64,
        vector_file: narrow.vector_file / 2,
        vgpr_granule: narrow.vgpr_granule / 2,
        vgpr_encoding_granule: narrow.vgpr_encoding_granule / 2,
        max_frame_bytes: narrow.max_frame_bytes / 2,
        ..narrow
    }
}
