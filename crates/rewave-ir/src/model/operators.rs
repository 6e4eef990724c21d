//! The operators, predicates and flags of instructions.

use bitflags::bitflags;

keyword_enum! {
    BinaryOp {
        Add = "add", Sub = "sub", Mul = "mul",
        UDiv = "udiv", SDiv = "sdiv", URem = "urem", SRem = "srem",
        Shl = "shl", LShr = "lshr", AShr = "ashr",
        And = "and", Or = "or", Xor = "xor",
        FAdd = "fadd", FSub = "fsub", FMul = "fmul", FDiv = "fdiv", FRem = "frem",
    }
}

impl BinaryOp {
    pub fn is_float(self) -> bool {
        matches!(self, Self::FAdd | Self::FSub | Self::FMul | Self::FDiv | Self::FRem)
    }
}

keyword_enum! {
    CastOp {
        Trunc = "trunc", ZExt = "zext", SExt = "sext",
        FpTrunc = "fptrunc", FpExt = "fpext",
        FpToUi = "fptoui", FpToSi = "fptosi", UiToFp = "uitofp", SiToFp = "sitofp",
        PtrToInt = "ptrtoint", IntToPtr = "inttoptr",
        Bitcast = "bitcast", AddrSpaceCast = "addrspacecast",
    }
}

keyword_enum! {
    IntPredicate {
        Eq = "eq", Ne = "ne",
        Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule",
        Sgt = "sgt", Sge = "sge", Slt = "slt", Sle = "sle",
    }
}

keyword_enum! {
    FloatPredicate {
        False = "false", Oeq = "oeq", Ogt = "ogt", Oge = "oge", Olt = "olt", Ole = "ole",
        One = "one", Ord = "ord", Uno = "uno", Ueq = "ueq", Ugt = "ugt", Uge = "uge",
        Ult = "ult", Ule = "ule", Une = "une", True = "true",
    }
}

keyword_enum! {
    AtomicOp {
        Xchg = "xchg", Add = "add", Sub = "sub", And = "and", Nand = "nand", Or = "or", Xor = "xor",
        Max = "max", Min = "min", UMax = "umax", UMin = "umin",
        FAdd = "fadd", FSub = "fsub", FMax = "fmax", FMin = "fmin",
        FMaximum = "fmaximum", FMinimum = "fminimum",
        UIncWrap = "uinc_wrap", UDecWrap = "udec_wrap", USubCond = "usub_cond", USubSat = "usub_sat",
    }
}

impl AtomicOp {
    pub fn is_float(self) -> bool {
        use AtomicOp::*;
        matches!(self, FAdd | FSub | FMax | FMin | FMaximum | FMinimum)
    }
}

keyword_enum! {
    Ordering {
        Unordered = "unordered", Monotonic = "monotonic", Acquire = "acquire",
        Release = "release", AcqRel = "acq_rel", SeqCst = "seq_cst",
    }
}

impl Ordering {
    pub fn acquires(self) -> bool {
        matches!(self, Self::Acquire | Self::AcqRel | Self::SeqCst)
    }

    pub fn releases(self) -> bool {
        matches!(self, Self::Release | Self::AcqRel | Self::SeqCst)
    }
}

keyword_enum! {
    /// The threads that an atomic operation synchronises with, narrowest first.
    #[derive(PartialOrd, Ord)]
    Scope {
        SingleThread = "singlethread", Wavefront = "wavefront", Workgroup = "workgroup",
        Cluster = "cluster", Agent = "agent", System = "",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Atomicity {
    pub ordering: Ordering,
    pub scope: Scope,
    /// The `one-as` scopes order only the address space that is accessed.
    pub one_address_space: bool,
}

keyword_enum! {
    TailKind { Tail = "tail", MustTail = "musttail", NoTail = "notail", }
}

bitflags! {
    /// Promises that an instruction makes about its operands and result.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u16 {
        const NUW = 1;
        const NSW = 1 << 1;
        const EXACT = 1 << 2;
        const DISJOINT = 1 << 3;
        const NNEG = 1 << 4;
        const SAMESIGN = 1 << 5;
        const INBOUNDS = 1 << 6;
        const NUSW = 1 << 7;
        const REASSOC = 1 << 8;
        const NNAN = 1 << 9;
        const NINF = 1 << 10;
        const NSZ = 1 << 11;
        const ARCP = 1 << 12;
        const CONTRACT = 1 << 13;
        const AFN = 1 << 14;
        const FAST = 0x7f << 8;
    }

    /// `volatile`, and the metadata that says something about an access.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct MemoryFlags: u8 {
        const VOLATILE = 1;
        const NONTEMPORAL = 1 << 1;
        const INVARIANT = 1 << 2;
        const NO_CLOBBER = 1 << 3;
        const NO_FINE_GRAINED_MEMORY = 1 << 4;
        const NO_REMOTE_MEMORY = 1 << 5;
        const IGNORE_DENORMAL_MODE = 1 << 6;
        /// `!noalias.addrspace` rules out private memory.
        const NOT_PRIVATE = 1 << 7;
    }
}

/// `!fpmath`: the error that an operation may make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Accuracy(u32);

impl Accuracy {
    pub fn from_ulps(ulps: f32) -> Self {
        Self(ulps.to_bits())
    }

    /// Zero when the result must be correctly rounded.
    pub fn ulps(self) -> f32 {
        f32::from_bits(self.0)
    }
}

impl Flags {
    /// As IR spells them, each with a space before it.
    pub fn keywords(self) -> String {
        if self.contains(Self::FAST) {
            return " fast".to_owned();
        }
        self.iter_names().map(|(name, _)| format!(" {}", name.to_lowercase())).collect()
    }

    #[inline]
    pub fn from_keyword(word: &str) -> Option<Self> {
        Some(match word {
            "nuw" => Self::NUW,
            "nsw" => Self::NSW,
            "exact" => Self::EXACT,
            "disjoint" => Self::DISJOINT,
            "nneg" => Self::NNEG,
            "samesign" => Self::SAMESIGN,
            "inbounds" => Self::INBOUNDS,
            "nusw" => Self::NUSW,
            "reassoc" => Self::REASSOC,
            "nnan" => Self::NNAN,
            "ninf" => Self::NINF,
            "nsz" => Self::NSZ,
            "arcp" => Self::ARCP,
            "contract" => Self::CONTRACT,
            "afn" => Self::AFN,
            "fast" => Self::FAST,
            _ => return None,
        })
    }
}

impl MemoryFlags {
    /// The flags that stand for an attachment with no content, by its name.
    pub(crate) const ATTACHMENTS: [(&str, Self); 6] = [
        ("nontemporal", Self::NONTEMPORAL),
        ("invariant.load", Self::INVARIANT),
        ("amdgpu.noclobber", Self::NO_CLOBBER),
        ("amdgpu.no.fine.grained.memory", Self::NO_FINE_GRAINED_MEMORY),
        ("amdgpu.no.remote.memory", Self::NO_REMOTE_MEMORY),
        ("amdgpu.ignore.denormal.mode", Self::IGNORE_DENORMAL_MODE),
    ];
}
