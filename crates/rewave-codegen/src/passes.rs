//! The passes that only make the code better, by name. Any of them can be left out.

use std::{fmt, ops::Sub, str::FromStr};

macro_rules! passes {
    ($($pass:ident $name:literal $description:literal,)*) => {
        /// An optional pass.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Pass {
            $(#[doc = $description] $pass,)*
        }

        impl Pass {
            /// In the order in which they run.
            pub const ALL: &[Pass] = &[$(Pass::$pass,)*];

            pub const fn name(self) -> &'static str {
                match self { $(Pass::$pass => $name,)* }
            }

            pub const fn description(self) -> &'static str {
                match self { $(Pass::$pass => $description,)* }
            }
        }
    };
}

passes! {
    PromoteAllocas "promote-allocas" "Keeps small allocas in registers",
    FoldLibraryCalls "fold-library-calls" "Replaces calls of known library functions",
    ShareSlots "share-slots" "Gives allocas that are never alive together the same bytes",
    ShareLoads "share-loads" "Reuses what was loaded or stored, and loads narrow neighbours as a dword",
    ConstantParams "constant-params" "Removes block parameters that always get one value",
    Narrow "narrow" "Makes 64-bit arithmetic 32-bit where only one half is read",
    IfConvert "if-convert" "Turns short branches into selects",
    DeadStores "dead-stores" "Removes stores that are overwritten before they are read",
    TrimLoads "trim-loads" "Shrinks loads to what is read",
    MergeAccesses "merge-accesses" "Joins neighbouring loads, and stores",
    MoveCode "move-code" "Hoists arithmetic out of loops, or sinks it to its readers",
    ReduceStrength "reduce-strength" "Turns products of a loop's counter into sums",
    SchedulePressure "schedule-pressure" "Orders each block for fewer registers",
    UseAgprs "use-agprs" "Keeps the operands of matrix products in AGPRs, where VGPRs are short",
    Rematerialise "rematerialise" "Computes addresses again instead of spilling them",
    ScheduleLatency "schedule-latency" "Orders each block for less waiting",
    CalleeFootprints "callee-footprints" "Keeps a large kernel's values in the registers that its callees leave alone",
    DualIssue "dual-issue" "Pairs nearby vector instructions, in waves of 32",
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown pass `{0}`; the passes are: {all}", all = PassSet::ALL.to_string().replace(',', ", "))]
pub struct UnknownPass(String);

impl FromStr for Pass {
    type Err = UnknownPass;

    fn from_str(name: &str) -> Result<Pass, UnknownPass> {
        PassSet::ALL.iter().find(|pass| pass.name() == name).ok_or_else(|| UnknownPass(name.into()))
    }
}

impl fmt::Display for Pass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A set of optional passes, empty by default. As text it is their names with commas between.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct PassSet(u32);

impl PassSet {
    pub const NONE: PassSet = PassSet(0);
    pub const ALL: PassSet = PassSet(u32::MAX >> (32 - Pass::ALL.len()));

    pub const fn contains(self, pass: Pass) -> bool {
        self.0 >> pass as u32 & 1 != 0
    }

    #[must_use]
    pub const fn with(self, pass: Pass) -> PassSet {
        PassSet(self.0 | 1 << pass as u32)
    }

    #[must_use]
    pub const fn without(self, pass: Pass) -> PassSet {
        PassSet(self.0 & !(1 << pass as u32))
    }

    pub fn iter(self) -> impl Iterator<Item = Pass> {
        Pass::ALL.iter().copied().filter(move |&pass| self.contains(pass))
    }
}

impl Sub for PassSet {
    type Output = PassSet;

    fn sub(self, other: PassSet) -> PassSet {
        PassSet(self.0 & !other.0)
    }
}

impl FromIterator<Pass> for PassSet {
    fn from_iter<I: IntoIterator<Item = Pass>>(passes: I) -> PassSet {
        passes.into_iter().fold(PassSet::NONE, PassSet::with)
    }
}

impl FromStr for PassSet {
    type Err = UnknownPass;

    fn from_str(names: &str) -> Result<PassSet, UnknownPass> {
        names.split_terminator(',').map(|name| name.trim().parse::<Pass>()).collect()
    }
}

impl fmt::Display for PassSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.iter().map(Pass::name).collect();
        f.write_str(&names.join(","))
    }
}

impl fmt::Debug for PassSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sets_are_read_back_from_their_text() {
        let two = PassSet::NONE.with(Pass::DualIssue).with(Pass::Narrow);
        assert_eq!(two.to_string(), "narrow,dual-issue");
        for set in [PassSet::NONE, two, PassSet::ALL - two, PassSet::ALL] {
            assert_eq!(set.to_string().parse(), Ok(set));
        }
    }

    #[test]
    fn an_unknown_name_is_answered_with_the_known_ones() {
        let message = "narrow,inline".parse::<PassSet>().unwrap_err().to_string();
        assert!(message.starts_with("unknown pass `inline`; the passes are: promote-allocas, "));
    }
}
