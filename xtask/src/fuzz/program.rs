//! What the generators of both languages start from, and what they give.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use fastrand::Rng;

pub(super) const INPUT_WORDS: u32 = 128;

/// Writes programs, and turns them into IR for the GPU and into the host's results.
pub(super) trait Generate: Sync {
    /// The name of a program's file.
    fn source(&self) -> &'static str;

    fn generate(&self, plan: Plan) -> Program;

    /// Each program's folder holds its source. Adds its IR at each level, and [`expected_file`]
    /// for each wave size.
    fn prepare(&self, batch: &[(Program, PathBuf)], levels: &[Level]) -> Result<()>;
}

/// The file with the host's results, a line for each lane.
pub(super) fn expected_file(wave_size: u32) -> String {
    format!("expected-wave{wave_size}.txt")
}

/// How far LLVM optimises a program before rewave sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Level {
    O0,
    O2,
}

/// A kernel `fuzz`, which takes its input, its output and then `arguments`.
///
/// It is free of undefined behaviour, and stays so when any line or any block in braces is removed
/// from `text`, unless it then no longer compiles. The reducer relies on that.
pub(super) struct Program {
    /// What stays when the program is reduced.
    pub(super) prelude: String,
    pub(super) text: String,
    pub(super) lanes: u32,
    /// The words of output of each lane.
    pub(super) lane_words: u32,
    pub(super) input: Vec<u32>,
    pub(super) arguments: Vec<Vec<u8>>,
}

/// What a seed decides before any code is written.
pub(super) struct Plan {
    pub(super) seed: u64,
    pub(super) rng: Rng,
    /// About how many statements the program has.
    pub(super) size: u32,
    pub(super) features: Vec<Feature>,
    pub(super) lanes: u32,
    pub(super) input: Vec<u32>,
    without: Vec<Feature>,
}

impl Plan {
    /// `largest` bounds the number of statements; most seeds take far fewer.
    pub(super) fn new(seed: u64, largest: u32, without: &[Feature]) -> Plan {
        let mut rng = Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let size = f64::from(largest).powf(rng.f64().sqrt()).ceil() as u32;
        let mut features = Feature::value_variants().to_vec();
        features.retain(|it| rng.u32(..100) < it.percent_of_programs() && !without.contains(it));
        let lanes = [64, 64, 64, 41, 7, 80][rng.usize(..6)];
        let mut word = || match rng.u32(..8) {
            0 => [0, 1, u32::MAX, 1 << 31, u32::MAX / 2][rng.usize(..5)],
            1 => rng.u32(..16),
            _ => rng.u32(..),
        };
        let input = (0..INPUT_WORDS).map(|_| word()).collect();
        Plan { seed, rng, size, features, lanes, input, without: without.into() }
    }

    /// Gives these features a second chance.
    pub(super) fn favour(&mut self, features: &[Feature]) {
        let chosen =
            features.iter().filter(|it| self.rng.u32(..100) < 40 && !self.without.contains(it));
        self.features.extend(chosen);
    }
}

/// A generator's random choices.
pub(super) trait Choose {
    fn rng(&mut self) -> &mut Rng;

    fn has(&self, feature: Feature) -> bool;

    fn percent(&mut self, chance: u32) -> bool {
        self.rng().u32(..100) < chance
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng().usize(..choices.len())].clone()
    }

    /// A count in the range if the program has the feature, and otherwise none.
    fn count_of(&mut self, feature: Feature, range: RangeInclusive<u32>) -> u32 {
        if self.has(feature) { self.rng().u32(range) } else { 0 }
    }
}

/// What a program may use. Each takes a random subset, so that no feature crowds out the others.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum Feature {
    Loops,
    Switches,
    Gotos,
    Arrays,
    Structs,
    Pointers,
    Calls,
    ManyArguments,
    /// Only in C
    Recursion,
    /// Only in C
    FunctionPointers,
    /// Only in C
    Variadics,
    /// Only in C
    Allocas,
    Atomics,
    Division,
    Builtins,
    /// Integers of 128 bits, and in IR of more
    Int128,
    /// Integers of odd widths
    BitInts,
    Floats,
    /// half, and in IR bfloat
    Halves,
    Vectors,
    /// Up to hundreds of values that are live at once
    Pressure,
    /// Only in IR: operations across the lanes of a wave
    CrossLane,
    /// Only in IR: lanes that share LDS between barriers
    Barriers,
}

impl Feature {
    fn percent_of_programs(self) -> u32 {
        use Feature::*;
        match self {
            Loops => 90,
            Calls => 60,
            Switches | Arrays | Structs | Division | Builtins | Floats | Pointers | CrossLane => 45,
            Gotos | Recursion | FunctionPointers | ManyArguments | Vectors | Halves | Barriers => {
                30
            }
            Variadics | Allocas | Atomics | Int128 | BitInts => 15,
            Pressure => 20,
        }
    }
}

pub(super) fn comma_separated(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}
