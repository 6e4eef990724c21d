//! The 64-byte kernel descriptor, from which the hardware sets a wave up.

mod layout;

pub use layout::{Directive, UserSgpr};

use crate::Target;
use layout::{Bits, Word};

/// A kernel descriptor's words. Register counts stay in granules, whose size is the target's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KernelDescriptor {
    pub lds_bytes: u32,
    pub scratch_bytes: u32,
    pub kernarg_bytes: u32,
    /// From the descriptor to the first instruction.
    pub entry_offset: i64,
    pub rsrc1: u32,
    pub rsrc2: u32,
    pub rsrc3: u32,
    pub properties: u16,
    pub preload: u16,
}

/// The units in which the descriptor counts SGPRs, and the VGPRs before the AGPRs.
const SGPR_GRANULE: u32 = 8;
const ACCUM_GRANULE: u32 = 4;
/// The unit in which it counts named barriers.
const BARRIER_GRANULE: u32 = 4;

impl KernelDescriptor {
    pub const SIZE: usize = 64;
    /// Where the distance from the descriptor to the code stands.
    pub const ENTRY_OFFSET: usize = 16;

    pub fn parse(bytes: &[u8; Self::SIZE]) -> Self {
        let dword = |offset: usize| u32::from_le_bytes(bytes.as_chunks().0[offset / 4]);
        KernelDescriptor {
            lds_bytes: dword(0),
            scratch_bytes: dword(4),
            kernarg_bytes: dword(8),
            entry_offset: i64::from_le_bytes(bytes.as_chunks().0[Self::ENTRY_OFFSET / 8]),
            rsrc3: dword(44),
            rsrc1: dword(48),
            rsrc2: dword(52),
            properties: dword(56) as u16,
            preload: (dword(56) >> 16) as u16,
        }
    }

    pub fn to_bytes(&self) -> [u8; Self::SIZE] {
        let mut bytes = [0; Self::SIZE];
        let mut put =
            |offset: usize, part: &[u8]| bytes[offset..][..part.len()].copy_from_slice(part);
        put(0, &self.lds_bytes.to_le_bytes());
        put(4, &self.scratch_bytes.to_le_bytes());
        put(8, &self.kernarg_bytes.to_le_bytes());
        put(Self::ENTRY_OFFSET, &self.entry_offset.to_le_bytes());
        put(44, &self.rsrc3.to_le_bytes());
        put(48, &self.rsrc1.to_le_bytes());
        put(52, &self.rsrc2.to_le_bytes());
        put(56, &self.properties.to_le_bytes());
        put(58, &self.preload.to_le_bytes());
        bytes
    }

    /// What these directives of the target assemble to, with no distance to the code yet. The
    /// caller sees to it that the values are in range.
    pub fn from_directives(target: Target, given: &[(Directive, u32)]) -> Self {
        let mut values = [0; Directive::ALL.len()];
        for &directive in Directive::ALL {
            values[directive as usize] = directive.default(target);
        }
        values[Directive::UserSgprCount as usize] = implied_user_sgprs(given);
        for &(directive, value) in given {
            values[directive as usize] = value;
        }
        let value = |directive: Directive| values[directive as usize];

        let mut descriptor = KernelDescriptor::default();
        for &directive in Directive::ALL.iter().filter(|it| it.exists_on(target)) {
            if let Some(bits) = directive.bits() {
                descriptor.put(bits, value(directive));
            }
        }
        let limits = target.limits();
        let is_wide = limits.max_user_sgprs >= 32;
        let count = if is_wide { layout::WIDE_USER_SGPR_COUNT } else { layout::USER_SGPR_COUNT };
        descriptor.put(count, value(Directive::UserSgprCount));
        let barriers = value(Directive::NamedBarrierCount);
        descriptor.put(layout::BARRIER_GRANULES, barriers.div_ceil(BARRIER_GRANULE));

        let granules = |count: u32, granule: u32| count.max(1).div_ceil(granule) - 1;
        let vgprs = value(Directive::NextFreeVgpr);
        descriptor.put(layout::VGPR_GRANULES, granules(vgprs, limits.vgpr_encoding_granule));
        if limits.sgpr_file.is_some() {
            let uses_vcc = value(Directive::ReserveVcc) != 0;
            let uses_flat_scratch = value(Directive::ReserveFlatScratch) != 0;
            let extras = target.extra_sgprs(uses_vcc, uses_flat_scratch);
            let sgprs = value(Directive::NextFreeSgpr) + extras;
            descriptor.put(layout::SGPR_GRANULES, granules(sgprs, SGPR_GRANULE));
        }
        if Directive::AccumOffset.exists_on(target) {
            let offset = value(Directive::AccumOffset);
            descriptor.put(layout::ACCUM_GRANULES, granules(offset, ACCUM_GRANULE));
        }
        descriptor
    }

    /// Fills a field that is still zero.
    fn put(&mut self, Bits(word, low, width): Bits, value: u32) {
        let bits = (value & u32::MAX >> (32 - width)) << low;
        match word {
            Word::LdsBytes => self.lds_bytes |= bits,
            Word::ScratchBytes => self.scratch_bytes |= bits,
            Word::KernargBytes => self.kernarg_bytes |= bits,
            Word::Rsrc1 => self.rsrc1 |= bits,
            Word::Rsrc2 => self.rsrc2 |= bits,
            Word::Rsrc3 => self.rsrc3 |= bits,
            Word::Properties => self.properties |= bits as u16,
            Word::Preload => self.preload |= bits as u16,
        }
    }

    fn get(&self, Bits(word, low, width): Bits) -> u32 {
        let word = match word {
            Word::LdsBytes => self.lds_bytes,
            Word::ScratchBytes => self.scratch_bytes,
            Word::KernargBytes => self.kernarg_bytes,
            Word::Rsrc1 => self.rsrc1,
            Word::Rsrc2 => self.rsrc2,
            Word::Rsrc3 => self.rsrc3,
            Word::Properties => self.properties.into(),
            Word::Preload => self.preload.into(),
        };
        word >> low & u32::MAX >> (32 - width)
    }

    fn setting(&self, directive: Directive) -> u32 {
        self.get(directive.bits().expect("only directives with a field are read back"))
    }

    fn flag(&self, directive: Directive) -> bool {
        self.setting(directive) != 0
    }

    /// The VGPRs and AGPRs that a wave gets.
    pub fn vector_registers(&self, target: Target) -> u32 {
        (self.get(layout::VGPR_GRANULES) + 1) * target.limits().vgpr_encoding_granule
    }

    /// With the extras. It means nothing on a target that gives every wave all the SGPRs.
    pub fn scalar_registers(&self) -> u32 {
        (self.get(layout::SGPR_GRANULES) + 1) * SGPR_GRANULE
    }

    /// Where the AGPRs start in a unified register file.
    pub fn accum_offset(&self) -> u32 {
        (self.get(layout::ACCUM_GRANULES) + 1) * ACCUM_GRANULE
    }

    /// The rounding and denormal fields, laid out as in the low byte of the MODE register.
    pub fn float_mode(&self) -> u32 {
        self.setting(Directive::FloatRoundMode32)
            | self.setting(Directive::FloatRoundMode16And64) << 2
            | self.setting(Directive::FloatDenormMode32) << 4
            | self.setting(Directive::FloatDenormMode16And64) << 6
    }

    pub fn dx10_clamp(&self) -> bool {
        self.flag(Directive::Dx10Clamp)
    }

    pub fn ieee_mode(&self) -> bool {
        self.flag(Directive::IeeeMode)
    }

    pub fn fp16_overflow(&self) -> bool {
        self.flag(Directive::Fp16Overflow)
    }

    /// It means nothing on a target without workgroup processors.
    pub fn cu_mode(&self) -> bool {
        !self.flag(Directive::WorkgroupProcessorMode)
    }

    /// The bit is the same under either of its names.
    pub fn scratch_enabled(&self) -> bool {
        self.flag(Directive::EnablePrivateSegment)
    }

    /// The number of the first system SGPR.
    pub fn user_sgpr_count(&self) -> u32 {
        self.get(layout::USER_SGPR_COUNT)
    }

    /// Whether the workgroup's id in x, y and z each get a system SGPR.
    pub fn workgroup_ids(&self) -> [bool; 3] {
        use Directive::*;
        [SystemSgprWorkgroupIdX, SystemSgprWorkgroupIdY, SystemSgprWorkgroupIdZ]
            .map(|id| self.flag(id))
    }

    pub fn workgroup_info(&self) -> bool {
        self.flag(Directive::SystemSgprWorkgroupInfo)
    }

    /// How many dimensions of the work-item id are filled in.
    pub fn workitem_ids(&self) -> u32 {
        self.setting(Directive::SystemVgprWorkitemId) + 1
    }

    /// The enabled inputs, in the order in which they are packed from s0.
    pub fn user_sgprs(&self) -> impl Iterator<Item = UserSgpr> {
        UserSgpr::ALL.into_iter().filter(|input| self.flag(input.directive()))
    }

    pub fn wave32(&self) -> bool {
        self.flag(Directive::WavefrontSize32)
    }

    pub fn uses_dynamic_stack(&self) -> bool {
        self.flag(Directive::UsesDynamicStack)
    }

    /// The dwords of the arguments that are preloaded into the last user SGPRs.
    pub fn preloaded_dwords(&self) -> std::ops::Range<u32> {
        let start = self.setting(Directive::UserSgprKernargPreloadOffset);
        start..start + self.setting(Directive::UserSgprKernargPreloadLength)
    }
}

/// How many user SGPRs the inputs that these directives enable take.
pub fn implied_user_sgprs(given: &[(Directive, u32)]) -> u32 {
    let dwords_each = |directive| {
        let input = UserSgpr::ALL.into_iter().find(|input| input.directive() == directive);
        let preloads = directive == Directive::UserSgprKernargPreloadLength;
        input.map_or(preloads.into(), UserSgpr::dwords)
    };
    given.iter().map(|&(directive, value)| dwords_each(directive) * value).sum()
}
