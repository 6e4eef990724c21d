//! The rules, by the names that reports and `rewave.toml` have for them. `docs/audit.md` is printed
//! from these tables, and the errata are those of `rewave-isa`.

use rewave_isa::Erratum;

macro_rules! rules {
    ($(#[$doc:meta])* $kind:ident { $($rule:ident $name:literal $problem:literal $cure:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $kind { $($rule,)* }

        impl $kind {
            const ALL: &[$kind] = &[$($kind::$rule,)*];

            /// Its name, problem and cure.
            const fn words(self) -> [&'static str; 3] {
                match self { $($kind::$rule => [$name, $problem, $cure],)* }
            }
        }
    };
}

rules! {
    /// The ways to go on before memory has answered.
    Wait {
        Read "read-before-wait"
            "A register is read while a load to it may be pending."
            "Wait for the load.",
        Write "write-before-wait"
            "A register is overwritten while a load to it may be pending."
            "Wait for the load.",
        Entry "wait-on-entry"
            "A function goes on while its caller's loads may be pending."
            "Start by waiting for every load.",
        Return "wait-before-return"
            "A function returns while a load may be pending."
            "Wait for the load.",
        LoadToLds "lds-before-wait"
            "LDS is read while the only loads that fill it may be pending."
            "Wait for the load.",
        Barrier "barrier-before-wait"
            "A wave enters a barrier, where it cannot take an exception, while an access may be pending."
            "Wait for every access.",
        ScalarStore "scalar-store-write-back"
            "A wave ends with a scalar store still in its cache."
            "Put `s_dcache_wb` before the end.",
    }
}

rules! {
    /// The pairs of instructions that the hardware does not keep apart.
    Hazard {
        SgprToVmem "valu-sgpr-vmem"
            "Vector memory reads an SGPR or EXEC that a VALU has just written."
            "Add wait states.",
        SgprToValu "valu-sgpr-valu"
            "A VALU reads an SGPR that a VALU has just written."
            "Add wait states.",
        SgprToMask "valu-sgpr-mask"
            "A VALU selects or carries in by a mask that a VALU has just written."
            "Add wait states.",
        LaneSelect "valu-sgpr-lane-select"
            "A lane is selected by an SGPR that a VALU has just written."
            "Add wait states.",
        DivFmas "valu-vcc-div-fmas"
            "`v_div_fmas` reads the VCC that a VALU has just written."
            "Add wait states.",
        ExecToLanes "valu-exec-lanes"
            "An instruction that works across lanes follows a VALU that wrote EXEC."
            "Add wait states.",
        VgprToLanes "vgpr-lanes"
            "An instruction that works across lanes reads a VGPR that was just written."
            "Add wait states.",
        TransResult "trans-result"
            "A VALU reads the result of a transcendental too soon."
            "Put `s_waitcnt_depctr depctr_va_vdst(0)` between them.",
        TransSource "trans-source"
            "A VALU overwrites a source of the transcendental just before it."
            "Put a vector instruction between them.",
        PartialWrite "partial-write"
            "A VALU uses a VGPR of which a part was just written."
            "Add wait states.",
        StoreData "wide-store-data"
            "A VALU overwrites the data of a store of more than 64 bits."
            "Add wait states.",
        DotResult "dot-result"
            "The result of a dot product is used too soon."
            "Add wait states.",
        M0 "salu-m0"
            "M0 is used just after an SALU wrote it."
            "Add wait states.",
        Setreg "setreg"
            "A hardware register is used just after `s_setreg`."
            "Add wait states.",
        StaleVccz "stale-vccz"
            "A branch tests VCC after a write to half of it."
            "Put `s_mov_b64 vcc, vcc` before the branch.",
        ClauseSource "xnack-clause-source"
            "A clause that XNACK may replay overwrites a register that it reads."
            "Break the clause with `s_nop 0`, or build for `xnack-`.",
        ClauseStore "xnack-clause-store"
            "A store joins a clause of loads that XNACK may replay."
            "Break the clause with `s_nop 0`, or build for `xnack-`.",
        MfmaSource "mfma-source"
            "A matrix operation reads a register or EXEC that a VALU has just written."
            "Add wait states.",
        MfmaResult "mfma-result"
            "The result of an MFMA is used before it is written."
            "Add wait states.",
        MfmaAccumulator "mfma-accumulator"
            "The accumulator of an MFMA is overwritten before it is read."
            "Add wait states.",
        DoubleMfma "f64-mfma-fma"
            "An f64 FMA follows an f64 MFMA."
            "Add wait states.",
        MatrixToMemory "matrix-memory"
            "Memory reads a VGPR that was written by or just before an instruction of the matrix core."
            "Add wait states.",
        AgprWrite "accvgpr-write"
            "An AGPR is read just after `v_accvgpr_write_b32`."
            "Add wait states.",
        VmemToScalarWrite "vmem-scalar-write"
            "A scalar instruction overwrites a register that vector memory or LDS is still reading."
            "Put `s_waitcnt_depctr depctr_vm_vsrc(0)` between them.",
        SmemToVectorWrite "smem-vector-write"
            "A VALU overwrites an SGPR that scalar memory is still reading."
            "Put `s_mov_b32 null, 0` between them.",
        ExecReadToCmpx "exec-read-cmpx"
            "A VALU overwrites EXEC while another unit is still reading it."
            "Put `s_waitcnt_depctr depctr_sa_sdst(0)` between them.",
        LdsBranchVmem "lds-branch-vmem"
            "LDS and vector memory are used on either side of a branch."
            "Put `s_waitcnt_vscnt null, 0` between them.",
        ImageToBuffer "nsa-buffer"
            "A buffer access follows an image access that has a long list of addresses."
            "Add wait states.",
        AtomicToDenormMode "atomic-denorm-mode"
            "`s_denorm_mode` follows a floating-point atomic."
            "Add wait states.",
        CmpxToPermlane "cmpx-permlane"
            "Lanes are permuted directly after `v_cmpx`."
            "Put a vector instruction other than `v_nop` between them.",
        WmmaResult "wmma-result"
            "A WMMA multiplies the result of one just before it."
            "Put a vector instruction between them.",
        WmmaOperand "wmma-operand"
            "A VALU uses the result of a WMMA that is still running, or overwrites its factors."
            "Put vector instructions between them.",
        PartialForwarding "partial-forwarding"
            "A VALU reads results from either side of a change to EXEC."
            "Put `s_waitcnt_depctr depctr_va_vdst(0)` before it.",
        MaskWrite "mask-write"
            "An SGPR is read that was overwritten while a VALU used it as a mask."
            "Put `s_waitcnt_depctr` after the write.",
        SgprWrite "sgpr-write"
            "An SGPR that a VALU has read is written, and used before the write has settled."
            "Put `s_wait_alu` between them.",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    Wait(Wait),
    Hazard(Hazard),
    Erratum(Erratum),
}

impl Rule {
    pub fn all() -> impl Iterator<Item = Rule> {
        let waits = Wait::ALL.iter().copied().map(Rule::Wait);
        let hazards = Hazard::ALL.iter().copied().map(Rule::Hazard);
        waits.chain(hazards).chain(Erratum::ALL.iter().copied().map(Rule::Erratum))
    }

    pub fn named(name: &str) -> Option<Rule> {
        Rule::all().find(|rule| rule.name() == name)
    }

    pub const fn name(self) -> &'static str {
        self.words()[0]
    }

    /// What goes wrong, in one sentence.
    pub fn problem(self) -> &'static str {
        let text = self.words()[1];
        // An erratum's trigger goes on to tell its effect.
        text.find(". ").map_or(text, |end| &text[..=end])
    }

    pub const fn cure(self) -> &'static str {
        self.words()[2]
    }

    /// Whether code that breaks it is known to go wrong. For an erratum, that takes a report from
    /// hardware.
    pub const fn is_grave(self) -> bool {
        match self {
            Rule::Wait(_) | Rule::Hazard(_) => true,
            Rule::Erratum(erratum) => {
                matches!(erratum, Erratum::PackedF32OpSel | Erratum::BufferStoreData)
            }
        }
    }

    const fn words(self) -> [&'static str; 3] {
        match self {
            Rule::Wait(wait) => wait.words(),
            Rule::Hazard(hazard) => hazard.words(),
            Rule::Erratum(erratum) => {
                let description = erratum.description();
                [description.name, description.trigger, description.cure]
            }
        }
    }
}

impl From<Wait> for Rule {
    fn from(wait: Wait) -> Rule {
        Rule::Wait(wait)
    }
}

impl From<Hazard> for Rule {
    fn from(hazard: Hazard) -> Rule {
        Rule::Hazard(hazard)
    }
}

impl From<Erratum> for Rule {
    fn from(erratum: Erratum) -> Rule {
        Rule::Erratum(erratum)
    }
}
