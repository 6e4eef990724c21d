//! Runs one operation with mixes of divergent, uniform, inline, literal and repeated operands.
//!
//! `cargo test` takes a few mixes on one target. `cargo xtask operands` takes all on every target.

mod kernel;
mod mixes;
mod types;

use std::hash::BuildHasher;

use fastrand::Rng;
use rewave_db::Effort;
use rewave_isa::Target;
use rewave_sim::Simulator;
use rustc_hash::FxBuildHasher;

use self::mixes::{Kind, Mix, Mixer};
pub(crate) use self::types::{Type, Value, bits, mask};

const SAMPLED_MIXES: usize = 5;
const MIXES_IN_A_KERNEL: usize = 32;
/// The size of the buffer `%global`.
pub(crate) const MEMORY_BYTES: usize = 8448;

pub(crate) fn is_exhaustive() -> bool {
    std::env::var_os("REWAVE_EVERY_MIX").is_some()
}

pub(crate) fn seeded_by(text: &str) -> Rng {
    Rng::with_seed(FxBuildHasher.hash_one(text))
}

pub(crate) struct Operand {
    pub(crate) name: String,
    pub(crate) ty: Type,
    /// One for each row. Constants are drawn from them too.
    pub(crate) values: Vec<Value>,
    /// The name of the rule that its values keep to, if not all are allowed.
    pub(crate) domain: Option<String>,
    /// Whether all lanes of a wave must have the same value, even in a vector register.
    pub(crate) is_wave_wide: bool,
}

impl Operand {
    fn can_repeat(&self, other: &Operand) -> bool {
        self.ty == other.ty && (self.domain.is_none() || self.domain == other.domain)
    }
}

#[derive(Default)]
pub(crate) struct Operation {
    pub(crate) operands: Vec<Operand>,
    /// Values that the body defines.
    pub(crate) results: Vec<(String, Type)>,
    /// Instructions that come once, before all copies of the body.
    pub(crate) prelude: String,
    pub(crate) body: String,
    /// The functions and variables that they use.
    pub(crate) library: String,
    /// Whether the results show how an optional pass rewrites it. That must then run, and no operand
    /// may be a constant, which would be folded instead.
    pub(crate) is_rewritten: bool,
}

/// Mixes that share a kernel, and the rows that it runs on.
struct Batch<'a> {
    mixes: &'a [Mix<'a>],
    groups: usize,
    lanes: usize,
    /// How many rows apart workgroups start.
    stride: usize,
}

impl Batch<'_> {
    fn rows(&self) -> impl Iterator<Item = usize> {
        (0..self.groups).flat_map(|group| group * self.stride..group * self.stride + self.lanes)
    }
}

impl Operation {
    /// The body is on one line. It reads `%a`, `%b` and `%c`, and defines `%r`.
    pub(crate) fn new(operands: &[&str], result: &str, body: String) -> Self {
        let operand = |(ty, name): (&&str, &str)| Operand {
            name: name.into(),
            ty: Type::parse(ty),
            values: Vec::new(),
            domain: None,
            is_wave_wide: false,
        };
        Operation {
            operands: operands.iter().zip(["a", "b", "c"]).map(operand).collect(),
            results: vec![("r".into(), Type::parse(result))],
            body,
            ..Operation::default()
        }
    }

    /// Compares with the host. `is_right` takes the operands and the result, each cut to its width.
    /// An operand that repeats a later one has that one's values.
    pub(crate) fn check(mut self, cases: &[[u128; 3]], is_right: impl Fn([u128; 3], u128) -> bool) {
        for (index, operand) in self.operands.iter_mut().enumerate() {
            operand.values = cases.iter().map(|case| case[index].to_le_bytes().into()).collect();
        }
        let mut random = seeded_by(&self.body);
        let count = if is_exhaustive() { crate::TARGETS.len() } else { 1 };
        for target in random.choose_multiple(crate::TARGETS, count) {
            let target: Target = target.parse().unwrap();
            let mut mixer = Mixer::new(&self.operands, random.fork());
            let mut mixes = chosen(&mut mixer);
            mixes.retain(|mix| !(self.is_rewritten && matches!(mix[..], [Kind::Constant(_)])));
            let (divergent, uniform): (Vec<_>, Vec<_>) =
                mixes.into_iter().partition(|mix| mix.contains(&Kind::Divergent));
            // A wave sees one uniform value, so those take many small waves.
            let lanes = target.wave_size() as usize;
            let mut batches = batches(&divergent, cases.len() / lanes, lanes, lanes);
            batches.extend(self::batches(&uniform, cases.len().div_ceil(8), 1, 8));
            let simulator = self.compile(target, &batches, &mut mixer, &mut random).unwrap();
            for (number, batch) in batches.iter().enumerate() {
                self.compare_with_host(&simulator, number, batch, &is_right)
                    .unwrap_or_else(|problem| panic!("`{}` on {target}: {problem}", self.body));
            }
        }
    }

    fn compare_with_host(
        &self,
        simulator: &Simulator,
        number: usize,
        batch: &Batch,
        is_right: impl Fn([u128; 3], u128) -> bool,
    ) -> Result<(), String> {
        let scalar = |ty: &Type, value: &[u8]| ty.elements(value).next().unwrap();
        let output = run(simulator, &format!("k{number}"), batch, self.input(), self)?;
        for (position, mix) in batch.mixes.iter().enumerate() {
            for row in batch.rows() {
                let mut operands = [0; 3];
                for (index, operand) in self.operands.iter().enumerate() {
                    operands[index] = scalar(&operand.ty, self.value(batch, mix, index, row));
                }
                let start = (row * batch.mixes.len() + position) * self.result_bytes();
                let result = scalar(&self.results[0].1, &output[start..]);
                if !is_right(operands, result) {
                    let mix = self.describe(mix);
                    return Err(format!("{mix} gives {result:#x} for {operands:#x?}"));
                }
            }
        }
        Ok(())
    }

    /// Requires that it compiles. If it runs, in this many `lanes`, each mix must also give what a
    /// kernel gives that loads the same values into vector registers.
    pub(crate) fn check_mixes_agree(&self, target: Target, lanes: usize) -> Result<(), String> {
        let mut random = seeded_by(&format!("{target}{}", self.body));
        let mut mixer = Mixer::new(&self.operands, random.fork());
        let mixes = chosen(&mut mixer);
        let divergent = [vec![Kind::Divergent; self.operands.len()]];
        let mut batches = batches(&mixes, 1, lanes, lanes);
        let last = batches.len();
        batches.push(Batch { mixes: &divergent, groups: 1, lanes, stride: lanes });
        let simulator = self.compile(target, &batches, &mut mixer, &mut random)?;
        if lanes == 0 {
            return Ok(());
        }
        for (number, batch) in batches[..last].iter().enumerate() {
            let found = run(&simulator, &format!("k{number}"), batch, self.input(), self)?;
            // There each mix is a workgroup.
            let mut input = Vec::new();
            for (mix, row) in
                batch.mixes.iter().flat_map(|it| batch.rows().map(move |row| (it, row)))
            {
                (0..mix.len()).for_each(|index| input.extend(self.value(batch, mix, index, row)));
            }
            let reference = Batch { groups: batch.mixes.len(), ..batches[last] };
            let wanted = run(&simulator, &format!("k{last}"), &reference, input, self)?;
            self.compare_results(batch, &found, &wanted)?;
        }
        Ok(())
    }

    fn compare_results(&self, batch: &Batch, found: &[u8], wanted: &[u8]) -> Result<(), String> {
        for (position, mix) in batch.mixes.iter().enumerate() {
            for lane in 0..batch.lanes {
                let mut found =
                    &found[(lane * batch.mixes.len() + position) * self.result_bytes()..];
                let mut wanted = &wanted[(position * batch.lanes + lane) * self.result_bytes()..];
                for (name, ty) in &self.results {
                    let found = found.split_off(..ty.slot_bytes()).unwrap();
                    let wanted = wanted.split_off(..ty.slot_bytes()).unwrap();
                    if found == wanted || ty.are_equal(found, wanted) {
                        continue;
                    }
                    let values = self.operands.iter().enumerate();
                    let values: Vec<_> = values
                        .map(|(at, it)| it.ty.constant(self.value(batch, mix, at, lane)))
                        .collect();
                    return Err(format!(
                        "{} gives %{name} = {} in lane {lane}, not {}, for {values:?}",
                        self.describe(mix),
                        ty.constant(found),
                        ty.constant(wanted)
                    ));
                }
            }
        }
        Ok(())
    }

    /// The kernels are `k0`, `k1` and so on. One with poison for operands is added, and never run.
    fn compile(
        &self,
        target: Target,
        batches: &[Batch],
        mixer: &mut Mixer,
        random: &mut Rng,
    ) -> Result<Simulator, String> {
        let mut module = self.kernel("poison", &mixer.with_poison(), 1) + &self.library;
        for (number, batch) in batches.iter().enumerate() {
            module += &self.kernel(&format!("k{number}"), batch.mixes, batch.stride);
        }
        let is_plain = !self.is_rewritten && random.u32(..4) == 0;
        let effort = if is_plain { Effort::Minimal } else { Effort::Full };
        crate::try_load(&module, target, effort)
    }

    fn input(&self) -> Vec<u8> {
        let rows = self.operands.first().map_or(0, |operand| operand.values.len());
        let row = |row: usize| {
            self.operands
                .iter()
                .map(move |it| &it.values[if it.is_wave_wide { 0 } else { row }][..])
        };
        (0..rows).flat_map(row).collect::<Vec<_>>().concat()
    }

    /// What an operand is to the work-item with this row.
    fn value<'a>(&'a self, batch: &Batch, mix: &Mix<'a>, index: usize, row: usize) -> &'a Value {
        let operand = &self.operands[index];
        match mix[index] {
            Kind::Divergent | Kind::Uniform if operand.is_wave_wide => &operand.values[0],
            Kind::Divergent => &operand.values[row],
            Kind::Uniform => &operand.values[row - row % batch.stride],
            Kind::Constant(value) => value,
            Kind::Repeat(other) => self.value(batch, mix, other, row),
            Kind::Poison => unreachable!("such a kernel is never run"),
        }
    }

    fn describe(&self, mix: &Mix) -> String {
        let spellings: Vec<_> = (0..mix.len()).map(|index| self.spell(mix, index)).collect();
        format!("({})", spellings.join(", "))
    }
}

fn chosen<'a>(mixer: &mut Mixer<'a>) -> Vec<Mix<'a>> {
    if is_exhaustive() { mixer.all() } else { mixer.sample(SAMPLED_MIXES) }
}

fn batches<'a>(mixes: &'a [Mix], groups: usize, lanes: usize, stride: usize) -> Vec<Batch<'a>> {
    mixes.chunks(MIXES_IN_A_KERNEL).map(|mixes| Batch { mixes, groups, lanes, stride }).collect()
}

fn run(
    simulator: &Simulator,
    kernel: &str,
    batch: &Batch,
    input: Vec<u8>,
    operation: &Operation,
) -> Result<Vec<u8>, String> {
    let output =
        vec![0; batch.groups * batch.stride * batch.mixes.len() * operation.result_bytes()];
    let mut memory = vec![0; MEMORY_BYTES];
    Rng::with_seed(1).fill(&mut memory);
    let extent = [batch.groups * batch.lanes, batch.lanes];
    crate::try_run(simulator, kernel, extent, vec![output, input, memory])
}
