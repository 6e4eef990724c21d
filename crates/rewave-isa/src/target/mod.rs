//! Processors, their limits, and the occupancy that follows from them.

mod family;
mod features;
mod limits;
mod processors;
mod triple;

use std::fmt;
use std::str::FromStr;

use crate::Reg;
pub use family::Family;
pub use features::Features;
use limits::Modes;
pub use limits::{Limits, MatrixCore, Support};
pub use processors::Processor;
pub use triple::Triple;

/// A processor with its settings, as in the target id `gfx942:sramecc+:xnack-`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub processor: Processor,
    pub sramecc: Setting,
    pub xnack: Setting,
    /// Waves of 64 lanes were asked for where 32 is the default.
    pub wide_waves: bool,
    /// A workgroup keeps to one compute unit, where a workgroup processor is the default.
    pub cu_mode: bool,
}

/// A feature of the target id. Code built for `Any` runs either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Setting {
    #[default]
    Any,
    Off,
    On,
}

/// The version of every generic target, which grows when a new member needs other code.
const GENERIC_VERSION: u32 = 1;
/// SGPRs of each wave that belong to the trap handler.
const TRAP_SGPRS: u32 = 16;
/// The unit in which the hardware hands out SGPRs.
const SGPR_GRANULE: u32 = 16;

/// The limits of every processor in every mode, so that finding a target's limits takes no branch.
static LIMITS: [Modes; Processor::ALL.len()] = {
    let mut table = [Processor::ALL[0].usual_limits().in_every_mode(); Processor::ALL.len()];
    let mut index = 0;
    while index < table.len() {
        let processor = Processor::ALL[index];
        table[processor as usize] = processor.usual_limits().in_every_mode();
        index += 1;
    }
    table
};

impl Processor {
    #[inline]
    pub const fn limits(self) -> &'static Limits {
        Target::new(self).limits()
    }
}

impl Target {
    pub const GFX942: Target = Target::new(Processor::Gfx942);

    pub const fn new(processor: Processor) -> Target {
        let any = Setting::Any;
        Target { processor, sramecc: any, xnack: any, wide_waves: false, cu_mode: false }
    }

    #[inline]
    pub const fn limits(self) -> &'static Limits {
        &LIMITS[self.processor as usize][self.wide_waves as usize][self.cu_mode as usize]
    }

    /// Every processor in each of its wave sizes.
    pub fn all() -> impl Iterator<Item = Target> {
        Processor::ALL
            .into_iter()
            .flat_map(|it| [32, 64].map(|lanes| Target::new(it).with_wave_size(lanes)))
            .flatten()
    }

    /// Whether rewave generates and simulates its code, besides reading it.
    pub fn is_compiled(self) -> bool {
        self.limits().support == Support::Full
    }

    /// `None` if the processor has no such waves.
    pub fn with_wave_size(self, lanes: u32) -> Option<Target> {
        let target =
            Target { wide_waves: lanes == 64 && self.has(Features::CHOICE_OF_WAVE_SIZE), ..self };
        (target.wave_size() == lanes).then_some(target)
    }

    /// No change where the processor has no choice.
    pub fn with_cu_mode(self, is_wanted: bool) -> Target {
        Target { cu_mode: is_wanted && self.has(Features::WORKGROUP_PROCESSORS), ..self }
    }

    /// The target id that objects carry, which tells neither the wave size nor the CU mode.
    pub fn id(self) -> String {
        Target { wide_waves: false, cu_mode: false, ..self }.to_string()
    }

    #[inline]
    pub const fn family(self) -> Family {
        self.limits().family
    }

    /// The width of a lane mask.
    pub const fn mask_dwords(self) -> u8 {
        (self.wave_size() / 32) as u8
    }

    /// `vcc`, or `vcc_lo` in wave32.
    pub const fn vcc(self) -> Reg {
        Reg::new(Reg::VCC.first, self.mask_dwords())
    }

    /// `exec`, or `exec_lo` in wave32.
    pub const fn exec(self) -> Reg {
        Reg::new(Reg::EXEC.first, self.mask_dwords())
    }

    /// The processor's name, without settings.
    pub const fn name(self) -> &'static str {
        self.processor.name()
    }

    #[inline]
    pub const fn has(self, features: Features) -> bool {
        self.limits().features.contains(features)
    }

    pub const fn wave_size(self) -> u32 {
        self.limits().wave_size
    }

    /// Whether memory instructions may be replayed after a page fault.
    pub fn may_replay(self) -> bool {
        self.has(Features::XNACK) && self.xnack != Setting::Off
    }

    /// The `e_flags` of a code object of version 4 or later.
    pub fn elf_flags(self) -> u32 {
        let field = |feature, setting| if self.has(feature) { setting as u32 + 1 } else { 0 };
        self.processor.elf_machine()
            | if self.processor.is_generic() { GENERIC_VERSION << 24 } else { 0 }
            | field(Features::XNACK, self.xnack) << 8
            | field(Features::SRAMECC, self.sramecc) << 10
    }

    pub fn from_elf_flags(flags: u32) -> Option<Target> {
        let processor = Processor::ALL.into_iter().find(|p| p.elf_machine() == flags & 0xff)?;
        let setting = |shift: u32| match flags >> shift & 3 {
            2 => Setting::Off,
            3 => Setting::On,
            _ => Setting::Any,
        };
        Some(Target { xnack: setting(8), sramecc: setting(10), ..Target::new(processor) })
    }

    /// The vector registers that a wave takes from the file.
    pub fn total_vgprs(self, vgprs: u32, agprs: u32) -> u32 {
        if self.has(Features::UNIFIED_AGPRS) && agprs > 0 {
            vgprs.next_multiple_of(4) + agprs
        } else {
            vgprs.max(agprs)
        }
    }

    /// The most that [`Target::total_vgprs`] can come to.
    pub fn addressable_vectors(self) -> u32 {
        self.total_vgprs(self.limits().addressable_vgprs, self.limits().addressable_agprs)
    }

    /// Whether there are AGPRs as a file of their own. A wave gets as many of them as of VGPRs.
    pub const fn has_separate_agprs(self) -> bool {
        self.limits().addressable_agprs > 0 && !self.has(Features::UNIFIED_AGPRS)
    }

    /// The SGPRs that a wave takes beyond the numbered ones.
    pub fn extra_sgprs(self, uses_vcc: bool, uses_flat_scratch: bool) -> u32 {
        if self.allocates_flat_scratch()
            && (uses_flat_scratch || self.has(Features::ARCHITECTED_FLAT_SCRATCH))
        {
            6
        } else if self.allocates_flat_scratch() && self.may_replay() {
            4
        } else {
            2 * u32::from(uses_vcc)
        }
    }

    /// The most VGPRs and AGPRs together that still let `waves` waves share a SIMD.
    pub fn vector_budget(self, waves: u32) -> u32 {
        let limits = self.limits();
        let share = limits.vector_file / waves.max(1);
        (share - share % limits.vgpr_granule).min(self.addressable_vectors())
    }

    /// The most SGPRs, extras included, that a function built for `waves` waves may take.
    pub fn total_sgpr_budget(self, waves: u32) -> u32 {
        let limits = self.limits();
        let all = limits.addressable_sgprs + self.extra_sgprs(true, true);
        let Some(file) = limits.sgpr_file else { return all };
        let share = (file / waves.max(1)).saturating_sub(TRAP_SGPRS);
        (share - share % SGPR_GRANULE).min(all.next_multiple_of(SGPR_GRANULE))
    }

    /// The most numbered SGPRs that a function built for `waves` waves may use.
    pub fn sgpr_budget(self, waves: u32) -> u32 {
        let numbered = self.total_sgpr_budget(waves).saturating_sub(self.extra_sgprs(true, true));
        numbered.min(self.limits().addressable_sgprs)
    }

    /// The vector registers that a descriptor must claim so that at most `waves` waves fit.
    pub fn min_vgprs_for_at_most(self, waves: u32) -> u32 {
        let limits = self.limits();
        let share =
            |waves: u32| limits.vector_file / waves / limits.vgpr_granule * limits.vgpr_granule;
        let addressable = self.addressable_vectors();
        let waves = waves.clamp(self.waves_for_vgprs(addressable), limits.max_waves);
        if share(waves) == share(limits.max_waves) {
            return 0;
        }
        (share(waves + 1).min(share(waves) - limits.vgpr_granule) + 1).min(addressable)
    }

    /// The SGPRs, extras included, that a descriptor claims when at most `waves` waves are wanted.
    pub fn min_sgprs_for_at_most(self, waves: u32) -> u32 {
        if waves >= self.limits().max_waves || self.limits().sgpr_file.is_none() {
            return 0;
        }
        (self.total_sgpr_budget(waves + 1) + 1).min(self.limits().addressable_sgprs)
    }

    /// Waves per SIMD, for a count from [`Target::total_vgprs`].
    pub fn waves_for_vgprs(self, total_vgprs: u32) -> u32 {
        let limits = self.limits();
        let granules = total_vgprs.max(1).div_ceil(limits.vgpr_granule);
        (limits.vector_file / limits.vgpr_granule / granules).clamp(1, limits.max_waves)
    }

    /// The most vector registers that leave room for as many waves as `count` do.
    pub fn vgprs_at_same_occupancy(self, count: u32) -> u32 {
        self.vector_budget(self.waves_for_vgprs(count)).max(count)
    }

    /// Waves per SIMD, for an SGPR count that includes the extras.
    pub fn waves_for_sgprs(self, total_sgprs: u32) -> u32 {
        let limits = self.limits();
        let Some(file) = limits.sgpr_file else { return limits.max_waves };
        let taken = total_sgprs.min(file).next_multiple_of(SGPR_GRANULE) + TRAP_SGPRS;
        (file / taken).clamp(1, limits.max_waves)
    }

    /// The waves per SIMD without which one workgroup of this size does not fit.
    pub fn min_waves_for_workgroup(self, size: u32) -> u32 {
        size.max(1).div_ceil(self.wave_size()).div_ceil(self.limits().simds_per_pool)
    }

    /// The waves per SIMD that workgroups allow, at the best flat size in the inclusive range.
    ///
    /// `lds_bytes` counts as given, as in LLVM 22. The hardware rounds it up to
    /// [`Limits::lds_granule`].
    pub fn waves_for_workgroup(self, (min_size, max_size): (u32, u32), lds_bytes: u32) -> u32 {
        let limits = self.limits();
        let slots = limits.max_waves * limits.simds_per_pool;
        let waves_in =
            |size: u32| size.clamp(1, limits.max_workgroup_size).div_ceil(limits.wave_size);
        let limit = |waves: u32| {
            // A lone wave needs no barrier.
            let groups =
                if waves == 1 { slots } else { (slots / waves).min(limits.barriers_per_pool) };
            let groups = groups.min(limits.lds_pool_bytes / lds_bytes.max(1));
            (waves * groups).div_ceil(limits.simds_per_pool)
        };
        let best = (waves_in(min_size)..=waves_in(max_size)).map(limit).max();
        best.unwrap_or(1).clamp(1, limits.max_waves)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        for (name, setting) in [("sramecc", self.sramecc), ("xnack", self.xnack)] {
            match setting {
                Setting::Any => {}
                Setting::Off => write!(f, ":{name}-")?,
                Setting::On => write!(f, ":{name}+")?,
            }
        }
        if self.cu_mode {
            f.write_str(":cumode+")?;
        }
        if self.wide_waves {
            f.write_str(":wavefrontsize64+")?;
        }
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseTargetError {
    #[error("unknown target `{0}`; the known targets are: {known}", known = known_processors())]
    UnknownProcessor(String),
    #[error(
        "unknown target feature `{0}`; gfx9 targets have sramecc+, sramecc-, xnack+ and xnack-, \
         and RDNA targets have cumode+ and wavefrontsize64+"
    )]
    UnknownSetting(String),
    #[error("target feature `{0}` is given twice")]
    RepeatedSetting(String),
}

fn known_processors() -> String {
    Processor::ALL.map(|processor| processor.name()).join(", ")
}

impl FromStr for Target {
    type Err = ParseTargetError;

    fn from_str(id: &str) -> Result<Target, ParseTargetError> {
        let mut parts = id.split(':');
        let name = parts.next().unwrap_or_default();
        let processor = Processor::ALL.into_iter().find(|processor| processor.name() == name);
        let mut target =
            Target::new(processor.ok_or_else(|| ParseTargetError::UnknownProcessor(name.into()))?);
        for part in parts {
            let repeated = || ParseTargetError::RepeatedSetting(part[..part.len() - 1].into());
            let mode = match part {
                "wavefrontsize64+" if target.has(Features::CHOICE_OF_WAVE_SIZE) => {
                    Some(&mut target.wide_waves)
                }
                "cumode+" if target.has(Features::WORKGROUP_PROCESSORS) => {
                    Some(&mut target.cu_mode)
                }
                _ => None,
            };
            if let Some(is_chosen) = mode {
                if std::mem::replace(is_chosen, true) {
                    return Err(repeated());
                }
                continue;
            }
            let slot = match part {
                "xnack+" | "xnack-" if target.has(Features::XNACK) => &mut target.xnack,
                "sramecc+" | "sramecc-" if target.has(Features::SRAMECC) => &mut target.sramecc,
                _ => return Err(ParseTargetError::UnknownSetting(part.into())),
            };
            if *slot != Setting::Any {
                return Err(repeated());
            }
            *slot = if part.ends_with('+') { Setting::On } else { Setting::Off };
        }
        Ok(target)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const T: Target = Target::GFX942;

    #[test]
    fn target_ids() {
        let target: Target = "gfx942:xnack-:sramecc+".parse().unwrap();
        assert_eq!(target.to_string(), "gfx942:sramecc+:xnack-");
        assert_eq!((T.elf_flags(), target.elf_flags()), (0x54c, 0xe4c));
        assert_eq!(Target::from_elf_flags(0xe4c), Some(target));
        let error = |id: &str| id.parse::<Target>().unwrap_err().to_string();
        assert!(
            error("gfx1").starts_with("unknown target `gfx1`; the known targets are: gfx900, ")
        );
        assert_eq!(error("gfx942:xnack+:xnack-"), "target feature `xnack` is given twice");
        assert!(error("gfx942:xnack").starts_with("unknown target feature `xnack`"));
    }

    #[test]
    fn budgets() {
        assert_eq!([1, 2, 4, 7, 8].map(|w| T.vector_budget(w)), [512, 256, 128, 72, 64]);
        assert_eq!([1, 6, 7, 8].map(|w| T.sgpr_budget(w)), [102, 102, 90, 74]);
        assert_eq!((T.min_vgprs_for_at_most(2), T.min_sgprs_for_at_most(2)), (169, 102));
    }

    #[test]
    fn both_wave_sizes() {
        let narrow: Target = "gfx1100".parse().unwrap();
        let wide: Target = "gfx1100:wavefrontsize64+".parse().unwrap();
        assert_eq!((narrow.with_wave_size(64), T.with_wave_size(32)), (Some(wide), None));
        assert_eq!((wide.id().as_str(), wide.elf_flags()), ("gfx1100", 0x41));
        assert_eq!([1, 8, 16].map(|w| narrow.vector_budget(w)), [256, 192, 96]);
        assert_eq!([96, 97, 256].map(|n| wide.waves_for_vgprs(n)), [8, 7, 2]);
        assert_eq!([1, 16].map(|w| narrow.sgpr_budget(w)), [106, 106]);
    }

    #[test]
    fn a_compute_unit_is_half_a_workgroup_processor() {
        let whole: Target = "gfx1100".parse().unwrap();
        let half: Target = "gfx1100:cumode+".parse().unwrap();
        assert_eq!((half.id().as_str(), T.with_cu_mode(true)), ("gfx1100", T));
        assert_eq!([whole, half].map(|it| it.min_waves_for_workgroup(1024)), [8, 16]);
        assert_eq!([whole, half].map(|it| it.waves_for_workgroup((256, 256), 40960)), [6, 4]);
    }

    #[test]
    fn occupancy() {
        assert_eq!([0, 64, 65, 128, 205, 512].map(|n| T.waves_for_vgprs(n)), [8, 8, 7, 4, 2, 1]);
        assert_eq!([0, 80, 81, 96, 97, 108].map(|n| T.waves_for_sgprs(n)), [8, 8, 7, 7, 6, 6]);
        assert_eq!([1, 256, 257, 1024].map(|n| T.min_waves_for_workgroup(n)), [1, 1, 2, 4]);
        assert_eq!(T.waves_for_workgroup((1, 1024), 0), 8);
        assert_eq!(T.waves_for_workgroup((64, 64), 13100), 2);
        assert_eq!(T.waves_for_workgroup((64, 64), 13312), 1);
    }
}
