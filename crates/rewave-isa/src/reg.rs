//! Physical registers, in one flat numbering that is the same on every target.

use std::fmt;
use std::ops::Range;

/// A run of consecutive 32-bit registers.
///
/// | Numbers | Registers |
/// |---|---|
/// | 0..106 | SGPRs |
/// | 106..256 | `vcc`, trap temporaries, `m0`, `exec`, apertures and status bits |
/// | 256..512 | VGPRs |
/// | 512..768 | AGPRs |
/// | 768..1792 | gfx1250's VGPRs, once their [banks](crate::VgprBanks) are known |
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Reg {
    pub first: u16,
    pub dwords: u8,
}

impl Reg {
    pub const SGPR_COUNT: u16 = 106;
    pub const FIRST_TTMP: u16 = 108;
    pub const FIRST_VGPR: u16 = 256;
    pub const FIRST_AGPR: u16 = 512;
    const FIRST_BANKED: u16 = 768;
    /// One past the highest number that an instruction can encode.
    pub const COUNT: usize = 768;
    /// One past the highest number of all, with room for a tuple that starts at the last.
    pub const COUNT_WITH_BANKS: usize = Reg::COUNT + 1024 + 64;

    pub const VCC: Reg = Reg::new(106, 2);
    pub const VCC_LO: Reg = Reg::new(106, 1);
    pub const VCC_HI: Reg = Reg::new(107, 1);
    pub const M0: Reg = Reg::new(124, 1);
    pub const EXEC: Reg = Reg::new(126, 2);
    pub const EXEC_LO: Reg = Reg::new(126, 1);
    pub const EXEC_HI: Reg = Reg::new(127, 1);
    pub const FLAT_SCRATCH: Reg = Reg::new(128, 2);
    pub const XNACK_MASK: Reg = Reg::new(130, 2);
    /// An aperture is a 64-bit source whose high half holds the value: read it with `s_mov_b64`.
    pub const SHARED_BASE: Reg = Reg::new(132, 2);
    pub const SHARED_LIMIT: Reg = Reg::new(134, 2);
    pub const PRIVATE_BASE: Reg = Reg::new(136, 2);
    pub const PRIVATE_LIMIT: Reg = Reg::new(138, 2);
    pub const POPS_EXITING_WAVE_ID: Reg = Reg::new(140, 1);
    pub const VCCZ: Reg = Reg::new(142, 1);
    pub const EXECZ: Reg = Reg::new(144, 1);
    pub const SCC: Reg = Reg::new(146, 1);
    pub const FLAT_SCRATCH_BASE_LO: Reg = Reg::new(170, 1);
    pub const FLAT_SCRATCH_BASE_HI: Reg = Reg::new(172, 1);
    /// The dword of LDS that `m0` addresses.
    pub const LDS_DIRECT: Reg = Reg::new(174, 1);

    #[inline]
    pub const fn new(first: u16, dwords: u8) -> Reg {
        Reg { first, dwords }
    }

    /// Reads as zero and drops what is written. GFX9 lacks it.
    pub const fn null(dwords: u8) -> Reg {
        Reg::new(148, dwords)
    }

    #[inline]
    pub const fn is_null(self) -> bool {
        self.first == Reg::null(1).first
    }

    #[inline]
    pub const fn sgpr(index: u16, dwords: u8) -> Reg {
        Reg::new(index, dwords)
    }

    #[inline]
    pub const fn vgpr(index: u16, dwords: u8) -> Reg {
        Reg::new(Reg::FIRST_VGPR + index, dwords)
    }

    #[inline]
    pub const fn agpr(index: u16, dwords: u8) -> Reg {
        Reg::new(Reg::FIRST_AGPR + index, dwords)
    }

    /// One of gfx1250's 1,024 VGPRs.
    pub const fn banked(index: u16, dwords: u8) -> Reg {
        Reg::new(Reg::FIRST_BANKED + index, dwords)
    }

    /// Whether this is a numbered SGPR; `vcc`, `exec` and the like are only [scalar](Self::is_scalar).
    #[inline]
    pub const fn is_sgpr(self) -> bool {
        self.first < Reg::SGPR_COUNT
    }

    #[inline]
    pub const fn is_scalar(self) -> bool {
        self.first < Reg::FIRST_VGPR
    }

    #[inline]
    pub const fn is_vector(self) -> bool {
        !self.is_scalar()
    }

    #[inline]
    pub const fn is_vgpr(self) -> bool {
        self.is_vector() && !self.is_agpr()
    }

    #[inline]
    pub const fn is_agpr(self) -> bool {
        self.first >= Reg::FIRST_AGPR && self.first < Reg::FIRST_BANKED
    }

    /// The first register's index within its file.
    #[inline]
    pub const fn index(self) -> u16 {
        if self.first < Reg::FIRST_BANKED {
            self.first % 256
        } else {
            self.first - Reg::FIRST_BANKED
        }
    }

    /// The flat numbers that this covers.
    #[inline]
    pub const fn range(self) -> Range<usize> {
        self.first as usize..self.first as usize + self.dwords as usize
    }

    /// The `n`th register of the run.
    #[inline]
    pub const fn dword(self, n: u8) -> Reg {
        Reg::new(self.first + n as u16, 1)
    }

    #[inline]
    pub const fn overlaps(self, other: Reg) -> bool {
        self.range().start < other.range().end && other.range().start < self.range().end
    }
}

/// Pairs whose halves are spelled with `_lo` and `_hi`.
pub(crate) const NAMED_PAIRS: [(&str, Reg); 4] = [
    ("vcc", Reg::VCC),
    ("exec", Reg::EXEC),
    ("flat_scratch", Reg::FLAT_SCRATCH),
    ("xnack_mask", Reg::XNACK_MASK),
];

/// Read-only values, which are spelled alike at any width.
pub(crate) const NAMED_SOURCES: [(&str, Reg); 11] = [
    ("src_shared_base", Reg::SHARED_BASE),
    ("src_shared_limit", Reg::SHARED_LIMIT),
    ("src_private_base", Reg::PRIVATE_BASE),
    ("src_private_limit", Reg::PRIVATE_LIMIT),
    ("src_pops_exiting_wave_id", Reg::POPS_EXITING_WAVE_ID),
    ("src_vccz", Reg::VCCZ),
    ("src_execz", Reg::EXECZ),
    ("src_scc", Reg::SCC),
    ("src_flat_scratch_base_lo", Reg::FLAT_SCRATCH_BASE_LO),
    ("src_flat_scratch_base_hi", Reg::FLAT_SCRATCH_BASE_HI),
    ("src_lds_direct", Reg::LDS_DIRECT),
];

impl fmt::Display for Reg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (prefix, index) = match self.first {
            0..Reg::SGPR_COUNT => ("s", self.first),
            Reg::FIRST_TTMP..124 => ("ttmp", self.first - Reg::FIRST_TTMP),
            Reg::FIRST_VGPR..Reg::FIRST_AGPR | Reg::FIRST_BANKED.. => ("v", self.index()),
            Reg::FIRST_AGPR..Reg::FIRST_BANKED => ("a", self.first - Reg::FIRST_AGPR),
            _ if self.is_null() => return f.write_str("null"),
            _ if *self == Reg::M0 => return f.write_str("m0"),
            _ => {
                for (name, pair) in NAMED_PAIRS {
                    let halves = [(pair, ""), (pair.dword(0), "_lo"), (pair.dword(1), "_hi")];
                    if let Some((_, suffix)) = halves.iter().find(|(reg, _)| reg == self) {
                        return write!(f, "{name}{suffix}");
                    }
                }
                match NAMED_SOURCES.iter().find(|(_, reg)| reg.first == self.first) {
                    Some((name, _)) => return f.write_str(name),
                    None => ("special", self.first),
                }
            }
        };
        match self.dwords {
            0 | 1 => write!(f, "{prefix}{index}"),
            n => write!(f, "{prefix}[{index}:{}]", index + u16::from(n) - 1),
        }
    }
}

impl fmt::Debug for Reg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
