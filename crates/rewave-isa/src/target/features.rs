//! The capabilities by which processors differ.

bitflags::bitflags! {
    /// How processors differ, apart from their opcodes and limits. Whether one has an opcode is a
    /// question for [`Target::forms`](crate::Target::forms).
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Features: u64 {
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
        /// A wave has 32 lanes by default.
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
        /// Memory instructions take AGPRs as data, and a matrix product's result may be in VGPRs.
        const INTERCHANGEABLE_AGPRS = 1 << 21;
        /// DPP has `row_newbcast`, or takes 64-bit sources with `row_share`.
        const WIDE_DPP = 1 << 22;
        /// Vector memory has `sc1`, under one of its names.
        const THIRD_CACHE_BIT = 1 << 23;
        /// LDS instructions with `gds` reach the global data share.
        const GDS = 1 << 24;
        /// Images and buffers have `tfe`, which returns a status after the data.
        const TEXTURE_FAULTS = 1 << 25;
        /// When a 64-bit encoding has DPP, its second source need not be a VGPR.
        const SCALAR_DPP_SOURCE = 1 << 26;
        /// A scratch access may have no address register at all.
        const SCRATCH_WITHOUT_ADDRESS = 1 << 27;
        /// A literal may have 64 bits.
        const WIDE_LITERALS = 1 << 28;
        /// There are 1,024 VGPRs, and `s_set_vgpr_msb` says which 256 each operand names.
        const VGPR_BANKS = 1 << 29;
        /// Waves of 64 lanes may be asked for, where 32 is the default.
        const CHOICE_OF_WAVE_SIZE = 1 << 30;
        /// Memory instructions have `nv` and `scale_offset`, and a flat one may have a saddr.
        const SCALED_OFFSETS = 1 << 31;
        /// A kernel's descriptor says how many named barriers a workgroup has.
        const NAMED_BARRIERS = 1 << 32;
        /// Dual instructions have a 96-bit encoding too, with signs and third sources.
        const LONG_DUALS = 1 << 33;
        /// Adding floats atomically to memory cannot return the old value.
        const ONE_WAY_FLOAT_ATOMICS = 1 << 34;
        /// A hardware register counts cycles.
        const SHADER_CYCLES = 1 << 35;
        /// `s_waitcnt_depctr` has `hold_cnt`.
        const HOLD_COUNTER = 1 << 36;
        /// A WMMA can say that the next one has the same factor.
        const MATRIX_REUSE = 1 << 37;
        /// Scratch can be addressed by any wave, from `src_flat_scratch_base_lo` and `_hi`.
        const GLOBAL_SCRATCH_BASE = 1 << 38;
        /// A branch over exactly 63 dwords goes astray, so an assembler puts `s_nop` after it.
        const FAULTY_BRANCH_DISTANCE = 1 << 39;
        /// L2 may hold remote memory incoherently, so code writes it back and invalidates it.
        const L2_MAINTENANCE = 1 << 40;

        // Hazards that only some of a family have. They count down from the last bit.
        /// Vector arithmetic can read a transcendental's result before it is there.
        const TRANS_USE_HAZARD = 1 << 63;
        /// A wave cannot leave a barrier to take an exception, so no access may be pending there.
        const UNINTERRUPTIBLE_BARRIER = 1 << 62;
    }
}
