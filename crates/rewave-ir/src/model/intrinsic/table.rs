//! The table of intrinsics. Each group gives the facts of its members, and then their names.
//!
//! [`super::signature`] explains how the types are written. To be in the table is not to be
//! supported: a back end refuses by name what it has no code for.

use super::facts::{Facts, UNCHECKED, block, hint, identity, input, no_write, opaque, writes};
use crate::model::attributes::UnusedInputs;

macro_rules! table {
    (
        $(#[$meta:meta])* $table:ident, $prefix:literal;
        $($facts:expr => { $($variant:ident = $name:literal $(| $older:literal)?),* $(,)? })*
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $table { $($($variant,)*)* }

        impl $table {
            #[cfg(test)]
            pub(super) const ALL: &[Self] = &[$($(Self::$variant,)*)*];

            /// Takes what follows the table's prefix.
            pub(super) fn from_name(name: &str) -> Option<Self> {
                match name { $($($name $(| $older)? => Some(Self::$variant),)*)* _ => None }
            }

            pub(super) fn name(self) -> &'static str {
                match self { $($(Self::$variant => concat!($prefix, $name),)*)* }
            }

            pub(super) fn facts(self) -> &'static Facts {
                match self {
                    $($(Self::$variant)|* => {
                        static FACTS: Facts = $facts;
                        &FACTS
                    })*
                }
            }
        }
    };
}

table! {
    /// The intrinsics that LLVM has for every target.
    Generic, "";

    // Floats
    no_write("f =0") => {
        FAbs = "fabs", Sqrt = "sqrt", Sin = "sin", Cos = "cos", Tan = "tan", Asin = "asin",
        Acos = "acos", Atan = "atan", Sinh = "sinh", Cosh = "cosh", Tanh = "tanh", Exp = "exp",
        Exp2 = "exp2", Exp10 = "exp10", Log = "log", Log2 = "log2", Log10 = "log10",
        Floor = "floor", Ceil = "ceil", Trunc = "trunc", Rint = "rint", NearbyInt = "nearbyint",
        Round = "round", RoundEven = "roundeven", Canonicalize = "canonicalize",
    }
    no_write("f =0 =0") => {
        Pow = "pow", Atan2 = "atan2", CopySign = "copysign", MinNum = "minnum", MaxNum = "maxnum",
        Minimum = "minimum", Maximum = "maximum", MinimumNum = "minimumnum",
        MaximumNum = "maximumnum",
    }
    no_write("f =0 =0 =0") => { Fma = "fma", FMulAdd = "fmuladd" }
    no_write("f =0 i0'") => { Ldexp = "ldexp" }
    no_write("f =0 i") => { Powi = "powi" }
    no_write("{=1,i1'} f") => { Frexp = "frexp" }
    no_write("{=1,=1} f") => { Modf = "modf", SinCos = "sincos" }
    no_write("i1' f") => {
        LRound = "lround", LLRound = "llround", LRint = "lrint", LLRint = "llrint",
        FpToSiSat = "fptosi.sat", FpToUiSat = "fptoui.sat",
    }
    no_write("b1 f !i32") => { IsFpClass = "is.fpclass" }
    no_write("f f0' m") => { FpTruncRound = "fptrunc.round" }
    no_write("f i16") => { ConvertFromFp16 = "convert.from.fp16" }
    no_write("i16 f") => { ConvertToFp16 = "convert.to.fp16" }
    no_write("i32") => { GetRounding = "get.rounding" }

    // Integers
    no_write("i =0") => { Ctpop = "ctpop", Bswap = "bswap", BitReverse = "bitreverse" }
    no_write("i =0 !i1") => { Abs = "abs", Ctlz = "ctlz", Cttz = "cttz" }
    no_write("i =0 =0") => {
        SMin = "smin", SMax = "smax", UMin = "umin", UMax = "umax", SAddSat = "sadd.sat",
        UAddSat = "uadd.sat", SSubSat = "ssub.sat", USubSat = "usub.sat", SShlSat = "sshl.sat",
        UShlSat = "ushl.sat",
    }
    no_write("i =0 =0 =0") => { Fshl = "fshl", Fshr = "fshr" }
    no_write("i =0 =0 !i32") => {
        SMulFix = "smul.fix", UMulFix = "umul.fix", SMulFixSat = "smul.fix.sat",
        UMulFixSat = "umul.fix.sat", SDivFix = "sdiv.fix", UDivFix = "udiv.fix",
        SDivFixSat = "sdiv.fix.sat", UDivFixSat = "udiv.fix.sat",
    }
    no_write("i1' i =1") => { SCmp = "scmp", UCmp = "ucmp" }
    no_write("{=1,b1} i =1") => {
        SAddWithOverflow = "sadd.with.overflow", UAddWithOverflow = "uadd.with.overflow",
        SSubWithOverflow = "ssub.with.overflow", USubWithOverflow = "usub.with.overflow",
        SMulWithOverflow = "smul.with.overflow", UMulWithOverflow = "umul.with.overflow",
    }

    // Vectors
    no_write("e1 i") => {
        ReduceAdd = "vector.reduce.add", ReduceMul = "vector.reduce.mul",
        ReduceAnd = "vector.reduce.and", ReduceOr = "vector.reduce.or",
        ReduceXor = "vector.reduce.xor", ReduceSMin = "vector.reduce.smin",
        ReduceSMax = "vector.reduce.smax", ReduceUMin = "vector.reduce.umin",
        ReduceUMax = "vector.reduce.umax",
    }
    no_write("e1 f") => {
        ReduceFMin = "vector.reduce.fmin", ReduceFMax = "vector.reduce.fmax",
        ReduceFMinimum = "vector.reduce.fminimum", ReduceFMaximum = "vector.reduce.fmaximum",
        ReduceFMinimumNum = "vector.reduce.fminimumnum",
        ReduceFMaximumNum = "vector.reduce.fmaximumnum",
    }
    no_write("e2 =0 f") => { ReduceFAdd = "vector.reduce.fadd", ReduceFMul = "vector.reduce.fmul" }
    no_write("i") => { StepVector = "stepvector" | "experimental.stepvector" }
    no_write("? =0") => { VectorReverse = "vector.reverse" | "experimental.vector.reverse" }
    no_write(UNCHECKED) => {
        VectorExtract = "vector.extract" | "experimental.vector.extract",
        VectorInsert = "vector.insert" | "experimental.vector.insert",
    }

    // Memory
    block("- p p i !i1") => {
        Memcpy = "memcpy", MemcpyInline = "memcpy.inline", Memmove = "memmove",
    }
    block("- p i8 i !i1") => { Memset = "memset", MemsetInline = "memset.inline" }
    no_write(UNCHECKED) => { MaskedLoad = "masked.load" }
    no_write("? p0' [!i32] b0 =0") => { MaskedGather = "masked.gather" }
    writes(1, UNCHECKED) => { MaskedStore = "masked.store", MaskedScatter = "masked.scatter" }
    no_write("p0' =0 i0'") => { PtrMask = "ptrmask" }
    no_write("i p !i1 !i1 !i1") => { ObjectSize = "objectsize" }
    writes(0, "- p") => { VaStart = "va_start" }
    writes(0, "- p p") => { VaCopy = "va_copy" }
    no_write("- p") => { VaEnd = "va_end", StackRestore = "stackrestore" }
    no_write("p") => { StackSave = "stacksave" }
    no_write("p !i32") => { FrameAddress = "frameaddress", ReturnAddress = "returnaddress" }

    // Words to an optimiser
    hint("- i1") => { Assume = "assume" }
    hint("-") => { DoNothing = "donothing", SideEffect = "sideeffect" }
    hint("- [!i64] p") => { LifetimeStart = "lifetime.start", LifetimeEnd = "lifetime.end" }
    hint("- p !i64 p") => { InvariantEnd = "invariant.end" }
    hint("- p !i32 !i32 !i32") => { Prefetch = "prefetch" }
    hint("- m") => { NoaliasScopeDecl = "experimental.noalias.scope.decl" }
    hint(UNCHECKED) => {
        VarAnnotation = "var.annotation", CodeviewAnnotation = "codeview.annotation",
        FakeUse = "fake.use", PseudoProbe = "pseudoprobe",
    }
    identity("f =0") => { ArithmeticFence = "arithmetic.fence" }
    identity("i =0 =0") => { Expect = "expect" }
    identity("i =0 =0 f64") => { ExpectWithProbability = "expect.with.probability" }
    identity("? =0") => { SsaCopy = "ssa.copy" }
    identity("p =0") => {
        LaunderInvariantGroup = "launder.invariant.group",
        StripInvariantGroup = "strip.invariant.group",
    }
    identity(UNCHECKED) => { Annotation = "annotation", PtrAnnotation = "ptr.annotation" }
    no_write("p !i64 p") => { InvariantStart = "invariant.start" }
    no_write("i1 ?") => { IsConstant = "is.constant" }
    no_write(UNCHECKED) => {
        AllowRuntimeCheck = "allow.runtime.check", AllowUbsanCheck = "allow.ubsan.check",
        ConvergenceEntry = "experimental.convergence.entry",
        ConvergenceAnchor = "experimental.convergence.anchor",
        ConvergenceLoop = "experimental.convergence.loop",
    }

    // The machine
    no_write("i m") => {
        ReadRegister = "read_register", ReadVolatileRegister = "read_volatile_register",
    }
    opaque("- m i") => { WriteRegister = "write_register" }
    no_write("i64") => {
        ReadCycleCounter = "readcyclecounter", ReadSteadyCounter = "readsteadycounter",
    }
    no_write("-") => { Trap = "trap" }
    no_write("- !i8") => { UbsanTrap = "ubsantrap" }
    opaque("-") => { DebugTrap = "debugtrap" }
}

table! {
    /// The `llvm.amdgcn` intrinsics that belong to no [`Family`](crate::Family).
    Amdgcn, "amdgcn.";

    // The dispatch
    input(UnusedInputs::DISPATCH_PTR, "p") => { DispatchPtr = "dispatch.ptr" }
    input(UnusedInputs::QUEUE_PTR, "p") => { QueuePtr = "queue.ptr" }
    input(UnusedInputs::IMPLICITARG_PTR, "p") => { ImplicitargPtr = "implicitarg.ptr" }
    input(UnusedInputs::DISPATCH_ID, "i64") => { DispatchId = "dispatch.id" }
    input(UnusedInputs::WORKGROUP_ID_X, "i32") => { WorkgroupIdX = "workgroup.id.x" }
    input(UnusedInputs::WORKGROUP_ID_Y, "i32") => { WorkgroupIdY = "workgroup.id.y" }
    input(UnusedInputs::WORKGROUP_ID_Z, "i32") => { WorkgroupIdZ = "workgroup.id.z" }
    input(UnusedInputs::WORKITEM_ID_X, "i32") => { WorkitemIdX = "workitem.id.x" }
    input(UnusedInputs::WORKITEM_ID_Y, "i32") => { WorkitemIdY = "workitem.id.y" }
    input(UnusedInputs::WORKITEM_ID_Z, "i32") => { WorkitemIdZ = "workitem.id.z" }
    no_write("p") => { KernargSegmentPtr = "kernarg.segment.ptr" }
    no_write("i32") => {
        WavefrontSize = "wavefrontsize", GroupStaticSize = "groupstaticsize",
        LdsKernelId = "lds.kernel.id", WaveId = "wave.id",
    }
    no_write("i1 p0") => { IsShared = "is.shared", IsPrivate = "is.private" }

    // Floats
    no_write("f =0") => {
        Rcp = "rcp", RcpLegacy = "rcp.legacy", Rsq = "rsq", RsqClamp = "rsq.clamp",
        RsqLegacy = "rsq.legacy", Sqrt = "sqrt", Sin = "sin", Cos = "cos", Log = "log",
        LogClamp = "log.clamp", Exp2 = "exp2", Fract = "fract", FrexpMant = "frexp.mant",
    }
    no_write("f =0 =0 =0") => { Fmed3 = "fmed3", DivFixup = "div.fixup", FmadFtz = "fmad.ftz" }
    no_write("f =0 i0'") => { Ldexp = "ldexp" }
    no_write("i1' f") => { FrexpExp = "frexp.exp" }
    no_write("i1 f i32") => { Class = "class" }
    no_write("{=1,i1} f =1 !i1") => { DivScale = "div.scale" }
    no_write("f =0 =0 =0 i1") => { DivFmas = "div.fmas" }
    no_write("f =0 i32") => { TrigPreop = "trig.preop" }
    no_write("f32 f32 f32") => { FMulLegacy = "fmul.legacy", FdivFast = "fdiv.fast" }
    no_write("f32 f32 f32 f32") => {
        FmaLegacy = "fma.legacy", Cubeid = "cubeid", Cubema = "cubema", Cubesc = "cubesc",
        Cubetc = "cubetc",
    }
    no_write("v2f16 f32 f32") => { CvtPkrtz = "cvt.pkrtz" }
    no_write(UNCHECKED) => {
        CvtPknormI16 = "cvt.pknorm.i16", CvtPknormU16 = "cvt.pknorm.u16", CvtPkI16 = "cvt.pk.i16",
        CvtPkU16 = "cvt.pk.u16", CvtPkU8F32 = "cvt.pk.u8.f32" | "cvt.pk.u8",
    }

    // Integers
    no_write("i =0") => { Sffbh = "sffbh" }
    no_write("i =0 i32 i32") => { Ubfe = "ubfe", Sbfe = "sbfe" }
    no_write("i i32 i32") => {
        MulI24 = "mul.i24", MulU24 = "mul.u24", MulhiI24 = "mulhi.i24", MulhiU24 = "mulhi.u24",
    }
    no_write("i32 i32 i32 i32") => {
        Perm = "perm", Alignbyte = "alignbyte", Lerp = "lerp", SadU8 = "sad.u8",
        SadHiU8 = "sad.hi.u8", SadU16 = "sad.u16", MsadU8 = "msad.u8",
    }
    no_write("i64 i64 i32 i64") => { QsadPkU16U8 = "qsad.pk.u16.u8", MqsadPkU16U8 = "mqsad.pk.u16.u8" }
    no_write("v4i32 i64 i32 v4i32") => { MqsadU32U8 = "mqsad.u32.u8" }
    no_write(UNCHECKED) => { Alignbit = "alignbit", Bitop3 = "bitop3", PrngB32 = "prng.b32" }

    // Dot products
    no_write("i32 i32 i32 i32 !i1") => {
        Sdot4 = "sdot4", Udot4 = "udot4", Sdot8 = "sdot8", Udot8 = "udot8",
    }
    no_write("i32 v2i16 v2i16 i32 !i1") => { Sdot2 = "sdot2", Udot2 = "udot2" }
    no_write("f32 v2f16 v2f16 f32 !i1") => { Fdot2 = "fdot2" }
    no_write("f16 v2f16 v2f16 f16") => { Fdot2F16F16 = "fdot2.f16.f16" }
    no_write(UNCHECKED) => {
        Fdot2F32Bf16 = "fdot2.f32.bf16", Sudot4 = "sudot4", Sudot8 = "sudot8",
        Dot4F32Fp8Fp8 = "dot4.f32.fp8.fp8", Dot4F32Fp8Bf8 = "dot4.f32.fp8.bf8",
        Dot4F32Bf8Fp8 = "dot4.f32.bf8.fp8", Dot4F32Bf8Bf8 = "dot4.f32.bf8.bf8",
    }

    // Across lanes
    no_write("? =0") => {
        ReadFirstLane = "readfirstlane", Permlane64 = "permlane64", Wqm = "wqm", Wwm = "wwm",
        StrictWwm = "strict.wwm", StrictWqm = "strict.wqm", Softwqm = "softwqm",
    }
    no_write("? =0 i32") => { ReadLane = "readlane" }
    no_write("? =0 i32 =0") => { WriteLane = "writelane" }
    no_write("? =0 =0") => { SetInactive = "set.inactive" }
    no_write("i i1") => { Ballot = "ballot" }
    no_write("i1 i") => { InverseBallot = "inverse.ballot" }
    no_write("i ? =1 !i32") => { ICmp = "icmp", FCmp = "fcmp" }
    no_write("i32 i32 i32") => {
        MbcntLo = "mbcnt.lo", MbcntHi = "mbcnt.hi", DsPermute = "ds.permute",
        DsBpermute = "ds.bpermute",
    }
    no_write("i32 i32 !i32") => { DsSwizzle = "ds.swizzle" }
    no_write("? =0 !i32 !i32 !i32 !i1") => { MovDpp = "mov.dpp" }
    no_write("? =0 =0 !i32 !i32 !i32 !i1") => { UpdateDpp = "update.dpp" }
    no_write(UNCHECKED) => {
        Permlane16 = "permlane16", Permlanex16 = "permlanex16", Permlane16Var = "permlane16.var",
        Permlanex16Var = "permlanex16.var", Permlane16Swap = "permlane16.swap",
        Permlane32Swap = "permlane32.swap",
    }
    no_write("? =0 !i32") => {
        WaveReduceUMin = "wave.reduce.umin", WaveReduceUMax = "wave.reduce.umax",
        WaveReduceMin = "wave.reduce.min", WaveReduceMax = "wave.reduce.max",
        WaveReduceAdd = "wave.reduce.add", WaveReduceSub = "wave.reduce.sub",
        WaveReduceAnd = "wave.reduce.and", WaveReduceOr = "wave.reduce.or",
        WaveReduceXor = "wave.reduce.xor",
    }

    // The wave
    no_write("-") => { WaveBarrier = "wave.barrier", Endpgm = "endpgm", AsyncMark = "asyncmark" }
    no_write("i64") => { SMemtime = "s.memtime", SMemrealtime = "s.memrealtime", SGetpc = "s.getpc" }
    no_write("i32 !i32") => { SGetreg = "s.getreg" }
    no_write("- !i32 i32") => { SSetreg = "s.setreg" }
    no_write("- !i32") => { SSleep = "s.sleep", SchedBarrier = "sched.barrier" }
    no_write("- !i16") => { SSetprio = "s.setprio", SNop = "s.nop", WaitAsyncMark = "wait.asyncmark" }
    hint("-") => { Unreachable = "unreachable" }
    hint("- !i32") => { IglpOpt = "iglp.opt" }
    hint("- !i32 !i32 !i32") => { SchedGroupBarrier = "sched.group.barrier" }
    opaque("-") => {
        SBarrier = "s.barrier", SDcacheInv = "s.dcache.inv", SDcacheWb = "s.dcache.wb",
        BufferWbinvl1 = "buffer.wbinvl1",
    }
    opaque("- !i32") => { SWaitcnt = "s.waitcnt", SSethalt = "s.sethalt" }
    opaque("- !i32 i32") => { SSendmsg = "s.sendmsg", SSendmsghalt = "s.sendmsghalt" }
    opaque(UNCHECKED) => {
        SSendmsgRtn = "s.sendmsg.rtn", SBarrierSignal = "s.barrier.signal",
        SBarrierWait = "s.barrier.wait", SDcacheInvVol = "s.dcache.inv.vol",
        SDcacheWbVol = "s.dcache.wb.vol", SWaitLoadcnt = "s.wait.loadcnt",
        SWaitStorecnt = "s.wait.storecnt", SWaitDscnt = "s.wait.dscnt", SWaitKmcnt = "s.wait.kmcnt",
        SWaitExpcnt = "s.wait.expcnt", SWaitSamplecnt = "s.wait.samplecnt",
        SWaitBvhcnt = "s.wait.bvhcnt", SIncperflevel = "s.incperflevel",
        SDecperflevel = "s.decperflevel",
    }

    // Memory
    no_write("p p i16 i i32") => { MakeBufferRsrc = "make.buffer.rsrc" }
    writes(1, UNCHECKED) => {
        LoadToLds = "load.to.lds", GlobalLoadLds = "global.load.lds",
        LoadAsyncToLds = "load.async.to.lds", GlobalLoadAsyncLds = "global.load.async.lds",
    }
    opaque(UNCHECKED) => {
        AtomicInc = "atomic.inc", AtomicDec = "atomic.dec", DsFAdd = "ds.fadd", DsFMin = "ds.fmin",
        DsFMax = "ds.fmax", GlobalAtomicFAdd = "global.atomic.fadd",
        GlobalAtomicFMin = "global.atomic.fmin", GlobalAtomicFMax = "global.atomic.fmax",
        FlatAtomicFAdd = "flat.atomic.fadd", FlatAtomicFMin = "flat.atomic.fmin",
        FlatAtomicFMax = "flat.atomic.fmax",
    }
}
