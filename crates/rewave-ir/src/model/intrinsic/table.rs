//! The table of intrinsics. Each group gives the facts of its members, and then their names.
//!
//! [`super::signature`] explains how the types are written. To be in the table is not to be
//! supported: a back end refuses by name what it has no code for.

use super::facts::{Facts, UNCHECKED, block, hint, identity, input, opaque, pure, writes};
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
    pure("f =0") => {
        FAbs = "fabs", Sqrt = "sqrt", Sin = "sin", Cos = "cos", Tan = "tan", Asin = "asin",
        Acos = "acos", Atan = "atan", Sinh = "sinh", Cosh = "cosh", Tanh = "tanh", Exp = "exp",
        Exp2 = "exp2", Exp10 = "exp10", Log = "log", Log2 = "log2", Log10 = "log10",
        Floor = "floor", Ceil = "ceil", Trunc = "trunc", Rint = "rint", NearbyInt = "nearbyint",
        Round = "round", RoundEven = "roundeven", Canonicalize = "canonicalize",
    }
    pure("f =0 =0") => {
        Pow = "pow", Atan2 = "atan2", CopySign = "copysign", MinNum = "minnum", MaxNum = "maxnum",
        Minimum = "minimum", Maximum = "maximum", MinimumNum = "minimumnum",
        MaximumNum = "maximumnum",
    }
    pure("f =0 =0 =0") => { Fma = "fma", FMulAdd = "fmuladd" }
    pure("f =0 i0'") => { Ldexp = "ldexp" }
    pure("f =0 i") => { Powi = "powi" }
    pure("{=1,i1'} f") => { Frexp = "frexp" }
    pure("{=1,=1} f") => { Modf = "modf", SinCos = "sincos" }
    pure("i1' f") => {
        LRound = "lround", LLRound = "llround", LRint = "lrint", LLRint = "llrint",
        FpToSiSat = "fptosi.sat", FpToUiSat = "fptoui.sat",
    }
    pure("b1 f !i32") => { IsFpClass = "is.fpclass" }
    pure("f f0' m") => { FpTruncRound = "fptrunc.round" }
    pure("f i16") => { ConvertFromFp16 = "convert.from.fp16" }
    pure("i16 f") => { ConvertToFp16 = "convert.to.fp16" }
    pure("i32") => { GetRounding = "get.rounding" }

    // Integers
    pure("i =0") => { Ctpop = "ctpop", Bswap = "bswap", BitReverse = "bitreverse" }
    pure("i =0 !i1") => { Abs = "abs", Ctlz = "ctlz", Cttz = "cttz" }
    pure("i =0 =0") => {
        SMin = "smin", SMax = "smax", UMin = "umin", UMax = "umax", SAddSat = "sadd.sat",
        UAddSat = "uadd.sat", SSubSat = "ssub.sat", USubSat = "usub.sat", SShlSat = "sshl.sat",
        UShlSat = "ushl.sat",
    }
    pure("i =0 =0 =0") => { Fshl = "fshl", Fshr = "fshr" }
    pure("i =0 =0 !i32") => {
        SMulFix = "smul.fix", UMulFix = "umul.fix", SMulFixSat = "smul.fix.sat",
        UMulFixSat = "umul.fix.sat", SDivFix = "sdiv.fix", UDivFix = "udiv.fix",
        SDivFixSat = "sdiv.fix.sat", UDivFixSat = "udiv.fix.sat",
    }
    pure("i1' i =1") => { SCmp = "scmp", UCmp = "ucmp" }
    pure("{=1,b1} i =1") => {
        SAddWithOverflow = "sadd.with.overflow", UAddWithOverflow = "uadd.with.overflow",
        SSubWithOverflow = "ssub.with.overflow", USubWithOverflow = "usub.with.overflow",
        SMulWithOverflow = "smul.with.overflow", UMulWithOverflow = "umul.with.overflow",
    }

    // Vectors
    pure("e1 i") => {
        ReduceAdd = "vector.reduce.add", ReduceMul = "vector.reduce.mul",
        ReduceAnd = "vector.reduce.and", ReduceOr = "vector.reduce.or",
        ReduceXor = "vector.reduce.xor", ReduceSMin = "vector.reduce.smin",
        ReduceSMax = "vector.reduce.smax", ReduceUMin = "vector.reduce.umin",
        ReduceUMax = "vector.reduce.umax",
    }
    pure("e1 f") => {
        ReduceFMin = "vector.reduce.fmin", ReduceFMax = "vector.reduce.fmax",
        ReduceFMinimum = "vector.reduce.fminimum", ReduceFMaximum = "vector.reduce.fmaximum",
        ReduceFMinimumNum = "vector.reduce.fminimumnum",
        ReduceFMaximumNum = "vector.reduce.fmaximumnum",
    }
    pure("e2 =0 f") => { ReduceFAdd = "vector.reduce.fadd", ReduceFMul = "vector.reduce.fmul" }
    pure("i") => { StepVector = "stepvector" | "experimental.stepvector" }
    pure("? =0") => { VectorReverse = "vector.reverse" | "experimental.vector.reverse" }
    pure(UNCHECKED) => {
        VectorExtract = "vector.extract" | "experimental.vector.extract",
        VectorInsert = "vector.insert" | "experimental.vector.insert",
    }

    // Memory
    block("- p p i !i1") => {
        Memcpy = "memcpy", MemcpyInline = "memcpy.inline", Memmove = "memmove",
    }
    block("- p i8 i !i1") => { Memset = "memset", MemsetInline = "memset.inline" }
    pure(UNCHECKED) => { MaskedLoad = "masked.load" }
    pure("? p0' [!i32] b0 =0") => { MaskedGather = "masked.gather" }
    writes(1, UNCHECKED) => { MaskedStore = "masked.store", MaskedScatter = "masked.scatter" }
    pure("p0' =0 i0'") => { PtrMask = "ptrmask" }
    pure("i p !i1 !i1 !i1") => { ObjectSize = "objectsize" }
    writes(0, "- p") => { VaStart = "va_start" }
    writes(0, "- p p") => { VaCopy = "va_copy" }
    pure("- p") => { VaEnd = "va_end", StackRestore = "stackrestore" }
    pure("p") => { StackSave = "stacksave" }
    pure("p !i32") => { FrameAddress = "frameaddress", ReturnAddress = "returnaddress" }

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
    pure("p !i64 p") => { InvariantStart = "invariant.start" }
    pure("i1 ?") => { IsConstant = "is.constant" }
    pure(UNCHECKED) => {
        AllowRuntimeCheck = "allow.runtime.check", AllowUbsanCheck = "allow.ubsan.check",
        ConvergenceEntry = "experimental.convergence.entry",
        ConvergenceAnchor = "experimental.convergence.anchor",
        ConvergenceLoop = "experimental.convergence.loop",
    }

    // The machine
    pure("i m") => {
        ReadRegister = "read_register", ReadVolatileRegister = "read_volatile_register",
    }
    opaque("- m i") => { WriteRegister = "write_register" }
    pure("i64") => {
        ReadCycleCounter = "readcyclecounter", ReadSteadyCounter = "readsteadycounter",
    }
    pure("-") => { Trap = "trap" }
    pure("- !i8") => { UbsanTrap = "ubsantrap" }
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
    pure("p") => { KernargSegmentPtr = "kernarg.segment.ptr" }
    pure("i32") => {
        WavefrontSize = "wavefrontsize", GroupStaticSize = "groupstaticsize",
        LdsKernelId = "lds.kernel.id", WaveId = "wave.id",
    }
    pure("i1 p0") => { IsShared = "is.shared", IsPrivate = "is.private" }

    // Floats
    pure("f =0") => {
        Rcp = "rcp", RcpLegacy = "rcp.legacy", Rsq = "rsq", RsqClamp = "rsq.clamp",
        RsqLegacy = "rsq.legacy", Sqrt = "sqrt", Sin = "sin", Cos = "cos", Log = "log",
        LogClamp = "log.clamp", Exp2 = "exp2", Fract = "fract", FrexpMant = "frexp.mant",
    }
    pure("f =0 =0 =0") => { Fmed3 = "fmed3", DivFixup = "div.fixup", FmadFtz = "fmad.ftz" }
    pure("f =0 i0'") => { Ldexp = "ldexp" }
    pure("i1' f") => { FrexpExp = "frexp.exp" }
    pure("i1 f i32") => { Class = "class" }
    pure("{=1,i1} f =1 !i1") => { DivScale = "div.scale" }
    pure("f =0 =0 =0 i1") => { DivFmas = "div.fmas" }
    pure("f =0 i32") => { TrigPreop = "trig.preop" }
    pure("f32 f32 f32") => { FMulLegacy = "fmul.legacy", FdivFast = "fdiv.fast" }
    pure("f32 f32 f32 f32") => {
        FmaLegacy = "fma.legacy", Cubeid = "cubeid", Cubema = "cubema", Cubesc = "cubesc",
        Cubetc = "cubetc",
    }
    pure("v2f16 f32 f32") => { CvtPkrtz = "cvt.pkrtz" }
    pure(UNCHECKED) => {
        CvtPknormI16 = "cvt.pknorm.i16", CvtPknormU16 = "cvt.pknorm.u16", CvtPkI16 = "cvt.pk.i16",
        CvtPkU16 = "cvt.pk.u16", CvtPkU8F32 = "cvt.pk.u8.f32" | "cvt.pk.u8",
    }

    // Integers
    pure("i =0") => { Sffbh = "sffbh" }
    pure("i =0 i32 i32") => { Ubfe = "ubfe", Sbfe = "sbfe" }
    pure("i i32 i32") => {
        MulI24 = "mul.i24", MulU24 = "mul.u24", MulhiI24 = "mulhi.i24", MulhiU24 = "mulhi.u24",
    }
    pure("i32 i32 i32 i32") => {
        Perm = "perm", Alignbyte = "alignbyte", Lerp = "lerp", SadU8 = "sad.u8",
        SadHiU8 = "sad.hi.u8", SadU16 = "sad.u16", MsadU8 = "msad.u8",
    }
    pure("i64 i64 i32 i64") => { QsadPkU16U8 = "qsad.pk.u16.u8", MqsadPkU16U8 = "mqsad.pk.u16.u8" }
    pure("v4i32 i64 i32 v4i32") => { MqsadU32U8 = "mqsad.u32.u8" }
    pure(UNCHECKED) => { Alignbit = "alignbit", Bitop3 = "bitop3", PrngB32 = "prng.b32" }

    // Dot products
    pure("i32 i32 i32 i32 !i1") => {
        Sdot4 = "sdot4", Udot4 = "udot4", Sdot8 = "sdot8", Udot8 = "udot8",
    }
    pure("i32 v2i16 v2i16 i32 !i1") => { Sdot2 = "sdot2", Udot2 = "udot2" }
    pure("f32 v2f16 v2f16 f32 !i1") => { Fdot2 = "fdot2" }
    pure("f16 v2f16 v2f16 f16") => { Fdot2F16F16 = "fdot2.f16.f16" }
    pure(UNCHECKED) => {
        Fdot2F32Bf16 = "fdot2.f32.bf16", Sudot4 = "sudot4", Sudot8 = "sudot8",
        Dot4F32Fp8Fp8 = "dot4.f32.fp8.fp8", Dot4F32Fp8Bf8 = "dot4.f32.fp8.bf8",
        Dot4F32Bf8Fp8 = "dot4.f32.bf8.fp8", Dot4F32Bf8Bf8 = "dot4.f32.bf8.bf8",
    }

    // Across lanes
    pure("? =0") => {
        ReadFirstLane = "readfirstlane", Permlane64 = "permlane64", Wqm = "wqm", Wwm = "wwm",
        StrictWwm = "strict.wwm", StrictWqm = "strict.wqm", Softwqm = "softwqm",
    }
    pure("? =0 i32") => { ReadLane = "readlane" }
    pure("? =0 i32 =0") => { WriteLane = "writelane" }
    pure("? =0 =0") => { SetInactive = "set.inactive" }
    pure("i i1") => { Ballot = "ballot" }
    pure("i1 i") => { InverseBallot = "inverse.ballot" }
    pure("i ? =1 !i32") => { ICmp = "icmp", FCmp = "fcmp" }
    pure("i32 i32 i32") => {
        MbcntLo = "mbcnt.lo", MbcntHi = "mbcnt.hi", DsPermute = "ds.permute",
        DsBpermute = "ds.bpermute",
    }
    pure("i32 i32 !i32") => { DsSwizzle = "ds.swizzle" }
    pure("? =0 !i32 !i32 !i32 !i1") => { MovDpp = "mov.dpp" }
    pure("? =0 =0 !i32 !i32 !i32 !i1") => { UpdateDpp = "update.dpp" }
    pure(UNCHECKED) => {
        Permlane16 = "permlane16", Permlanex16 = "permlanex16", Permlane16Var = "permlane16.var",
        Permlanex16Var = "permlanex16.var", Permlane16Swap = "permlane16.swap",
        Permlane32Swap = "permlane32.swap",
    }
    pure("? =0 !i32") => {
        WaveReduceUMin = "wave.reduce.umin", WaveReduceUMax = "wave.reduce.umax",
        WaveReduceMin = "wave.reduce.min", WaveReduceMax = "wave.reduce.max",
        WaveReduceAdd = "wave.reduce.add", WaveReduceSub = "wave.reduce.sub",
        WaveReduceAnd = "wave.reduce.and", WaveReduceOr = "wave.reduce.or",
        WaveReduceXor = "wave.reduce.xor",
    }

    // The wave
    pure("-") => { WaveBarrier = "wave.barrier", Endpgm = "endpgm", AsyncMark = "asyncmark" }
    pure("i64") => { SMemtime = "s.memtime", SMemrealtime = "s.memrealtime", SGetpc = "s.getpc" }
    pure("i32 !i32") => { SGetreg = "s.getreg" }
    pure("- !i32 i32") => { SSetreg = "s.setreg" }
    pure("- !i32") => { SSleep = "s.sleep", SchedBarrier = "sched.barrier" }
    pure("- !i16") => { SSetprio = "s.setprio", SNop = "s.nop", WaitAsyncMark = "wait.asyncmark" }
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
    pure("p p i16 i i32") => { MakeBufferRsrc = "make.buffer.rsrc" }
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
