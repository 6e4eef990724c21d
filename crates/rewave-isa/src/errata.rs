//! Faults of the hardware that code has to avoid. `docs/errata.md` is printed from this table.

use crate::Target;
use crate::target::Processor::{self, *};

/// All that is known of an erratum. None has been reproduced for this project.
#[derive(Debug)]
pub struct Description {
    pub name: &'static str,
    pub processors: &'static [Processor],
    pub trigger: &'static str,
    pub cure: &'static str,
    pub source: &'static str,
}

const GFX9: &[Processor] =
    &[Gfx900, Gfx902, Gfx904, Gfx906, Gfx908, Gfx909, Gfx90a, Gfx90c, Gfx942, Gfx950];
const CDNA3: &[Processor] = &[Gfx942, Gfx950];
const RDNA3: &[Processor] = &[Gfx1100, Gfx1101, Gfx1102, Gfx1103];
const GFX11: &[Processor] = Gfx11Generic.members();
const GFX11_AND_12: &[Processor] =
    &[Gfx1100, Gfx1101, Gfx1102, Gfx1103, Gfx1150, Gfx1151, Gfx1152, Gfx1153, Gfx1200, Gfx1201];

macro_rules! errata {
    ($($erratum:ident { $($field:ident: $value:expr,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Erratum { $($erratum,)* }

        impl Erratum {
            pub const ALL: &[Erratum] = &[$(Erratum::$erratum,)*];

            pub const fn description(self) -> &'static Description {
                match self { $(Erratum::$erratum => &Description { $($field: $value,)* },)* }
            }
        }
    };
}

errata! {
    PackedF32OpSel {
        name: "packed-f32-op-sel",
        processors: &[Gfx950],
        trigger: "The low lane of packed f32 arithmetic takes the high half of a later source: \
            `op_sel:[0,1]` on an addition or multiplication, or `op_sel` on source 1 or 2 of an FMA. \
            That lane's term is sometimes lost.",
        cure: "Commute the sources, or do not pack.",
        source: "LLVM's `fixPkF32InvalidOpSel`. Seen on hardware in ROCm/rocMLIR pull request 2459.",
    }
    BufferStoreData {
        name: "buffer-store-data",
        processors: CDNA3,
        trigger: "A vector instruction overwrites the data of the buffer store just before it, \
            which has more than 64 bits and an SGPR offset. The new data is stored.",
        cure: "One wait state.",
        source: "LLVM's `checkSOFFSETWindowVALUHazardsHelper`, whose window was measured on gfx950.",
    }
    MixedMfmaChain {
        name: "mixed-mfma-chain",
        processors: CDNA3,
        trigger: "An MFMA accumulates on exactly the result of a different MFMA, \
            which is not forwarded to it.",
        cure: "The wait states of an accumulator that only overlaps the result.",
        source: "LLVM's `getMFMAReadWaitStates`.",
    }
    Shift64Amount {
        name: "shift64-amount",
        processors: &[Gfx90a, Gfx942, Gfx950],
        trigger: "A 64-bit shift takes its amount from the last VGPR that the wave has.",
        cure: "Keep the amount in an even register.",
        source: "LLVM's `fixShift64HighRegBug`, which pull request 183839 extends past gfx90a.",
    }
    Fp8Vop1 {
        name: "fp8-vop1",
        processors: &[Gfx942],
        trigger: "`v_cvt_f32_fp8` or `v_cvt_f32_bf8` is not in the SDWA encoding. \
            Its result is unreliable.",
        cure: "Use SDWA.",
        source: "LLVM's feature `cvt-fp8-vop1-bug`.",
    }
    ScalarLoadReplay {
        name: "scalar-load-replay",
        processors: GFX9,
        trigger: "Unless the target has `xnack-`, a scalar load that is not aligned to its size \
            overwrites its own address. If only its second page faults, it cannot be replayed.",
        cure: "Keep the result apart from the address.",
        source: "LLVM pull request 96163.",
    }
    NegativeScratchOffset {
        name: "negative-scratch-offset",
        processors: GFX9,
        trigger: "A scratch access adds a negative constant to an SGPR, and faults.",
        cure: "Add the constant beforehand.",
        source: "LLVM's feature `negative-scratch-offset-bug`.",
    }
    DualSourceParity {
        name: "dual-source-parity",
        processors: GFX11,
        trigger: "The two first sources of a dual instruction, or its two second sources, \
            are VGPRs of equal parity. One may be read before it is written.",
        cure: "Pair only sources of unlike parity.",
        source: "LLVM pull request 220348.",
    }
    IgnoredTrap {
        name: "ignored-trap",
        processors: RDNA3,
        trigger: "`s_trap 2` does nothing in a privileged wave, and the program carries on.",
        cure: "Send the abort message, then halt in a loop.",
        source: "LLVM's feature `priv-enabled-trap2-nop-bug`.",
    }
    Mad64Overlap {
        name: "mad64-overlap",
        processors: RDNA3,
        trigger: "The result of `v_mad_u64_u32` or `v_mad_i64_i32` overlaps a source.",
        cure: "Keep the result apart from the sources.",
        source: "LLVM's feature `mad-intra-fwd-bug`.",
    }
    ScratchSwizzleCarry {
        name: "scratch-swizzle-carry",
        processors: GFX11,
        trigger: "A scratch access has both a VGPR and an SGPR, and adding the VGPR carries out of \
            the address's two low bits. It reaches the wrong dword.",
        cure: "Use one address register.",
        source: "LLVM's `hasFlatScratchSVSSwizzleBug`.",
    }
    FewInitialSgprs {
        name: "few-initial-sgprs",
        processors: &[Gfx1100, Gfx1102],
        trigger: "A kernel for waves of 32 asks for fewer than 16 user and system SGPRs. \
            They may not be set up.",
        cure: "Pad the user SGPRs.",
        source: "LLVM's feature `user-sgpr-init16-bug`.",
    }
    HalfLoadWritesWhole {
        name: "half-load-writes-whole",
        processors: GFX11_AND_12,
        trigger: "While a load into half of a VGPR is pending, the other half is used by a vector \
            instruction or by an access that is counted apart. The load may overwrite it.",
        cure: "Wait as if the load wrote the whole register.",
        source: "LLVM pull requests 157795, 165587 and 194477.",
    }
    LongClause {
        name: "long-clause",
        processors: GFX11_AND_12,
        trigger: "`s_clause` announces more than 32 instructions.",
        cure: "End the clause at 32.",
        source: "LLVM's feature `max-hard-clause-length-32`.",
    }
}

impl Erratum {
    pub const fn name(self) -> &'static str {
        self.description().name
    }
}

impl Target {
    /// A generic target has the errata of all its members.
    #[inline]
    pub fn has_erratum(self, erratum: Erratum) -> bool {
        let is_exposed = match erratum {
            Erratum::ScalarLoadReplay => self.may_replay(),
            Erratum::FewInitialSgprs => self.wave_size() == 32,
            _ => true,
        };
        let is_listed = |processor| erratum.description().processors.contains(processor);
        is_exposed && (is_listed(&self.processor) || self.processor.members().iter().any(is_listed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_generic_target_has_the_errata_of_any_member() {
        let has = |processor, erratum| Target::new(processor).has_erratum(erratum);
        assert!(has(Gfx11Generic, Erratum::FewInitialSgprs));
        assert!(has(Gfx9_4Generic, Erratum::PackedF32OpSel));
        assert!(!has(Gfx12Generic, Erratum::IgnoredTrap));
    }

    #[test]
    fn the_manual_has_every_row() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/errata.md");
        let page = std::fs::read_to_string(path).unwrap();
        let row = |erratum: &Erratum| {
            let Description { name, processors, trigger, cure, source } = erratum.description();
            let processors: Vec<_> = processors.iter().map(|it| it.name()).collect();
            format!("| `{name}` | {} | {trigger} | {cure} | {source} |\n", processors.join(", "))
        };
        let table: String = Erratum::ALL.iter().map(row).collect();
        assert!(page.replace('\r', "").contains(&table), "the table should be:\n{table}");
    }
}
