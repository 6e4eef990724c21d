//! Writes a random C program that gives the same result on the GPU and on the host.
//!
//! Programs are free of undefined behaviour by construction, and stay so when any line or block is
//! removed, which the reducer relies on: every variable is initialised where it is declared,
//! expressions have no side effects, and a loop's bound is on the line that repeats it.

mod clang;
mod expressions;
mod functions;
mod places;
mod statements;
mod types;

use std::rc::Rc;

use fastrand::Rng;

use super::program::{Choose, Feature, INPUT_WORDS, Plan, Program, comma_separated};
pub(super) use clang::Clang;
use functions::{Family, Scope};
use types::{Type, U32};

const PRELUDE: &str = include_str!("prelude.c");
const LANE_WORDS: u32 = 5;

fn generate(plan: Plan) -> Program {
    let Plan { seed, rng, size, features, lanes, input, .. } = plan;
    let mut generator = Generator {
        rng,
        features,
        size,
        types: Vec::new(),
        tables: Vec::new(),
        families: Vec::new(),
        scope: Scope::default(),
        text: String::new(),
        indent: 0,
    };
    generator.choose_types();
    generator.write_tables();
    generator.write_functions();

    let listed = comma_separated(input.iter().map(|word| format!("{word:#x}")));
    let restrict = generator.pick(&["restrict", ""]);
    let prelude = format!(
        "// Seed {seed}.\n#define LANES {lanes}\n#define RESTRICT {restrict}\n#define INPUT {listed}\n{PRELUDE}"
    );
    let arguments = vec![input[0].to_le_bytes().into()];
    Program { prelude, text: generator.text, lanes, lane_words: LANE_WORDS, input, arguments }
}

struct Generator {
    rng: Rng,
    features: Vec<Feature>,
    /// About how many statements the program has.
    size: u32,
    /// What variables are drawn from. Few, so that values often meet others of their type.
    types: Vec<Type>,
    /// Constant arrays.
    tables: Vec<(String, Type)>,
    families: Vec<Family>,
    scope: Scope,
    text: String,
    indent: usize,
}

impl Choose for Generator {
    fn rng(&mut self) -> &mut Rng {
        &mut self.rng
    }

    fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }
}

impl Generator {
    fn line(&mut self, line: impl AsRef<str>) {
        let line = line.as_ref();
        self.indent -= usize::from(line.starts_with('}'));
        self.text += &format!("{:1$}{line}\n", "", 2 * self.indent);
        self.indent += usize::from(line.ends_with('{'));
    }

    fn any_type(&mut self) -> Type {
        self.types[self.rng.usize(..self.types.len())].clone()
    }

    /// `u32` if no type fits.
    fn type_where(&mut self, fits: impl Fn(&Type) -> bool) -> Type {
        let fitting: Vec<Type> = self.types.iter().filter(|ty| fits(ty)).cloned().collect();
        if fitting.is_empty() { U32 } else { self.pick(&fitting) }
    }

    fn choose_types(&mut self) {
        self.types = vec![U32, U32, Type::int(32, true), Type::Bool];
        let standard = self.rng.u32(..4);
        self.add_integers(standard, &[8, 16, 64, 64]);
        let wide = self.count_of(Feature::Int128, 1..=2);
        self.add_integers(wide, &[128]);
        let odd = self.count_of(Feature::BitInts, 1..=3);
        self.add_integers(odd, &[3, 7, 13, 24, 31, 33, 48, 63, 65, 96, 127]);
        for _ in 0..self.count_of(Feature::Floats, 1..=3) {
            let widths = if self.has(Feature::Halves) { &[16, 32, 64][..] } else { &[32, 32, 64] };
            let bits = self.pick(widths);
            self.types.push(Type::Float(bits));
        }
        for _ in 0..self.count_of(Feature::Vectors, 1..=3) {
            let bits = self.pick(&[8, 16, 32, 64]);
            let signed = self.rng.bool();
            let float = self.type_where(|ty| matches!(ty, Type::Float(_)));
            let element = self.pick(&[Type::int(bits, signed), float]);
            let length = self.pick(&[2, 2, 3, 4, 4, 8, 16]);
            self.types.push(Type::Vector(element.into(), length));
        }
        for _ in 0..self.count_of(Feature::Arrays, 1..=2) {
            self.add_array();
        }
        for number in 0..self.count_of(Feature::Structs, 1..=2) as usize {
            let count = self.rng.u32(1..=5);
            let fields: Rc<[Type]> =
                (0..count).map(|_| self.type_where(|ty| ty.leaves() <= 40)).collect();
            let members =
                fields.iter().enumerate().map(|(n, ty)| ty.declare(&format!("m{n}")) + "; ");
            self.line(format!("struct s{number} {{ {}}};", members.collect::<String>()));
            self.types.push(Type::Struct(number, fields));
        }
        for _ in 0..self.count_of(Feature::Arrays, 0..=1) {
            self.add_array();
        }
    }

    fn add_integers(&mut self, count: u32, widths: &[u32]) {
        for _ in 0..count {
            let ty = Type::int(self.pick(widths), self.rng.bool());
            self.types.push(ty);
        }
    }

    fn add_array(&mut self) {
        let element = self.type_where(|ty| ty.leaves() <= 8);
        let length = self.pick(&[2, 3, 4, 5, 8, 13, 40]).min(40 / element.leaves());
        self.types.push(Type::Array(element.into(), length));
    }

    fn write_tables(&mut self) {
        for number in 0..self.count_of(Feature::Arrays, 0..=2) {
            let element = self.type_where(Type::is_scalar);
            let length = self.rng.u32(2..10);
            let values = comma_separated((0..length).map(|_| self.constant(&element)));
            let name = format!("table{number}");
            let ty = Type::Array(element.into(), length);
            self.line(format!("static const {} = {{{values}}};", ty.declare(&name)));
            self.tables.push((name, ty));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_gives_one_program_at_any_size() {
        let text = |seed, size| generate(Plan::new(seed, size, &[])).text;
        for (seed, size) in (0..60).zip([1, 60, 1000].into_iter().cycle()) {
            assert_eq!(text(seed, size), text(seed, size));
        }
    }

    #[test]
    fn a_feature_can_be_left_out() {
        let jumps = |without| {
            (0..40).any(|seed| generate(Plan::new(seed, 60, without)).text.contains("goto"))
        };
        assert!(jumps(&[]) && !jumps(&[Feature::Gotos]));
    }
}
