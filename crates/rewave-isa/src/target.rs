//! Processors, their limits, and the occupancy that follows from them.

use std::fmt;
use std::str::FromStr;

/// A processor with its settings, as in the target id `gfx942:sramecc+:xnack-`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub processor: Processor,
    pub sramecc: Setting,
    pub xnack: Setting,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Processor {
    Gfx942,
}

/// A feature of the target id. Code built for `Any` runs either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Setting {
    #[default]
    Any,
    Off,
    On,
}

bitflags::bitflags! {
    /// How processors differ, apart from their opcodes and limits.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Features: u32 {
        /// AGPRs exist, and follow the VGPRs in one file.
        const UNIFIED_AGPRS = 1 << 0;
        /// Vector tuples start at even registers.
        const ALIGNED_VGPR_TUPLES = 1 << 1;
        /// The hardware sets up `flat_scratch`, and the stack is reached with `scratch_*`.
        const ARCHITECTED_FLAT_SCRATCH = 1 << 2;
        /// The three work-item ids arrive in `v0`, ten bits each.
        const PACKED_WORKITEM_IDS = 1 << 3;
        const KERNARG_PRELOAD = 1 << 4;
        const XNACK = 1 << 5;
        const SRAMECC = 1 << 6;
    }
}

/// A processor's fixed figures.
#[derive(Debug)]
pub struct Limits {
    pub name: &'static str,
    /// `EF_AMDGPU_MACH` in an ELF header.
    pub elf_machine: u32,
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
    pub sgpr_file: u32,
    pub sgpr_granule: u32,
    /// For an SGPR count up to the first figure, extras included, the waves that fit.
    pub sgpr_steps: &'static [(u32, u32)],
    pub max_user_sgprs: u32,
    /// How many scalar registers and literals one vector instruction may read.
    pub constant_bus: u32,
    /// Per workgroup.
    pub lds_bytes: u32,
    /// What the workgroups of one compute unit share.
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

const GFX942: Limits = Limits {
    name: "gfx942",
    elf_machine: 0x4c,
    features: Features::all(),
    wave_size: 64,
    max_waves: 8,
    vector_file: 512,
    addressable_vgprs: 256,
    addressable_agprs: 256,
    vgpr_granule: 8,
    vgpr_encoding_granule: 8,
    addressable_sgprs: 102,
    sgpr_file: 800,
    sgpr_granule: 16,
    sgpr_steps: &[(80, 10), (88, 9), (100, 8), (u32::MAX, 7)],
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

/// SGPRs of each wave that belong to the trap handler.
const TRAP_SGPRS: u32 = 16;

impl Processor {
    pub const ALL: [Processor; 1] = [Processor::Gfx942];

    pub const fn limits(self) -> &'static Limits {
        match self {
            Processor::Gfx942 => &GFX942,
        }
    }
}

impl Target {
    pub const GFX942: Target = Target::new(Processor::Gfx942);

    pub const fn new(processor: Processor) -> Target {
        Target { processor, sramecc: Setting::Any, xnack: Setting::Any }
    }

    pub const fn limits(self) -> &'static Limits {
        self.processor.limits()
    }

    /// The processor's name, without settings.
    pub const fn name(self) -> &'static str {
        self.limits().name
    }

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
        self.limits().elf_machine
            | field(Features::XNACK, self.xnack) << 8
            | field(Features::SRAMECC, self.sramecc) << 10
    }

    pub fn from_elf_flags(flags: u32) -> Option<Target> {
        let processor =
            Processor::ALL.into_iter().find(|p| p.limits().elf_machine == flags & 0xff)?;
        let setting = |shift: u32| match flags >> shift & 3 {
            2 => Setting::Off,
            3 => Setting::On,
            _ => Setting::Any,
        };
        Some(Target { processor, xnack: setting(8), sramecc: setting(10) })
    }

    /// The vector registers that a wave takes from the file.
    pub fn total_vgprs(self, vgprs: u32, agprs: u32) -> u32 {
        if self.has(Features::UNIFIED_AGPRS) && agprs > 0 {
            vgprs.next_multiple_of(4) + agprs
        } else {
            vgprs.max(agprs)
        }
    }

    /// The SGPRs that a wave takes beyond the numbered ones.
    pub fn extra_sgprs(self, uses_vcc: bool, uses_flat_scratch: bool) -> u32 {
        if uses_flat_scratch || self.has(Features::ARCHITECTED_FLAT_SCRATCH) {
            6
        } else if self.may_replay() {
            4
        } else {
            2 * u32::from(uses_vcc)
        }
    }

    /// The most VGPRs and AGPRs together that still let `waves` waves share a SIMD.
    pub fn vector_budget(self, waves: u32) -> u32 {
        let limits = self.limits();
        let share = limits.vector_file / waves.max(1);
        (share - share % limits.vgpr_granule)
            .min(limits.addressable_vgprs + limits.addressable_agprs)
    }

    /// The most SGPRs, extras included, that a function built for `waves` waves may take.
    pub fn total_sgpr_budget(self, waves: u32) -> u32 {
        let limits = self.limits();
        let share = (limits.sgpr_file / waves.max(1)).saturating_sub(TRAP_SGPRS);
        (share - share % limits.sgpr_granule)
            .min(limits.addressable_sgprs.next_multiple_of(limits.sgpr_granule))
    }

    /// The most numbered SGPRs that a function built for `waves` waves may use.
    pub fn sgpr_budget(self, waves: u32) -> u32 {
        let numbered = self.total_sgpr_budget(waves).saturating_sub(self.extra_sgprs(true, true));
        numbered.min(self.limits().addressable_sgprs)
    }

    /// The vector registers that a descriptor must claim so that at most `waves` waves fit.
    pub fn min_vgprs_for_at_most(self, waves: u32) -> u32 {
        if waves >= self.limits().max_waves { 0 } else { self.vector_budget(waves + 1) + 1 }
    }

    /// The SGPRs, extras included, that a descriptor claims when at most `waves` waves are wanted.
    pub fn min_sgprs_for_at_most(self, waves: u32) -> u32 {
        if waves >= self.limits().max_waves {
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

    /// Waves per SIMD, for an SGPR count that includes the extras.
    pub fn waves_for_sgprs(self, total_sgprs: u32) -> u32 {
        let limits = self.limits();
        let step = limits.sgpr_steps.iter().find(|&&(most, _)| total_sgprs <= most);
        step.map_or(limits.max_waves, |&(_, waves)| waves.min(limits.max_waves))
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
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ParseTargetError {
    UnknownProcessor(String),
    UnknownSetting(String),
    RepeatedSetting(String),
}

impl fmt::Display for ParseTargetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ParseTargetError::UnknownProcessor(name) => {
                let known = Processor::ALL.map(|processor| processor.limits().name).join(", ");
                write!(f, "unknown target `{name}`; the known targets are: {known}")
            }
            ParseTargetError::UnknownSetting(name) => write!(
                f,
                "unknown target feature `{name}`; the known ones are: sramecc+, sramecc-, xnack+, xnack-"
            ),
            ParseTargetError::RepeatedSetting(name) => {
                write!(f, "target feature `{name}` is given twice")
            }
        }
    }
}

impl std::error::Error for ParseTargetError {}

impl FromStr for Target {
    type Err = ParseTargetError;

    fn from_str(id: &str) -> Result<Target, ParseTargetError> {
        let mut parts = id.split(':');
        let name = parts.next().unwrap_or_default();
        let processor =
            Processor::ALL.into_iter().find(|processor| processor.limits().name == name);
        let mut target =
            Target::new(processor.ok_or_else(|| ParseTargetError::UnknownProcessor(name.into()))?);
        for part in parts {
            let slot = match part {
                "xnack+" | "xnack-" if target.has(Features::XNACK) => &mut target.xnack,
                "sramecc+" | "sramecc-" if target.has(Features::SRAMECC) => &mut target.sramecc,
                _ => return Err(ParseTargetError::UnknownSetting(part.into())),
            };
            if *slot != Setting::Any {
                return Err(ParseTargetError::RepeatedSetting(part[..part.len() - 1].into()));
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
        assert_eq!(error("gfx1"), "unknown target `gfx1`; the known targets are: gfx942");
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
    fn occupancy() {
        assert_eq!([0, 64, 65, 128, 205, 512].map(|n| T.waves_for_vgprs(n)), [8, 8, 7, 4, 2, 1]);
        assert_eq!([100, 101].map(|n| T.waves_for_sgprs(n)), [8, 7]);
        assert_eq!([1, 256, 257, 1024].map(|n| T.min_waves_for_workgroup(n)), [1, 1, 2, 4]);
        assert_eq!(T.waves_for_workgroup((1, 1024), 0), 8);
        assert_eq!(T.waves_for_workgroup((64, 64), 13100), 2);
        assert_eq!(T.waves_for_workgroup((64, 64), 13312), 1);
    }
}
