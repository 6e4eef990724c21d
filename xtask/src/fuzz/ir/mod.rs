//! Writes a random program in LLVM IR that gives the same result on the GPU and on the host.
//!
//! A statement is one line, which loads variables from allocas, computes and stores. `opt` later
//! turns the variables into SSA values. Branches stand on lines whose comments hold the braces that
//! the reducer looks for. What only the host runs is in `/*host ... */` comments.
//!
//! No value is ever poison. A NaN's bits differ between machines, so none is ever looked at.

mod arguments;
mod control;
mod expressions;
mod floats;
mod functions;
mod host;
mod integers;
mod lanes;
mod memory;
mod types;

use std::fmt::{Display, Write};
use std::ops::RangeInclusive;

use fastrand::Rng;

use super::program::{Choose, Feature, Plan, Program, comma_separated};
use functions::{Callee, Scope};
pub(super) use host::Lli;
use types::{Format, I1, I32, Type};

/// A lane's output: the bytes that it has to itself, and then its checksum.
const LANE_WORDS: u32 = memory::OWN_BYTES / 4 + 4;

fn generate(mut plan: Plan) -> Program {
    // C reaches these in few forms.
    plan.favour(&[Feature::BitInts, Feature::Vectors, Feature::Halves, Feature::Builtins]);
    let Plan { seed, rng, size, features, lanes, input, .. } = plan;
    let mut generator = Generator {
        rng,
        features,
        lanes,
        types: Vec::new(),
        callees: Vec::new(),
        scope: Scope::default(),
        only_uniform: false,
        names: 0,
        line: String::new(),
        text: String::new(),
    };
    generator.choose_types();
    let arguments = generator.write_functions(size);

    let words = comma_separated(input.iter().map(|word| format!("i32 {word}")));
    let values = arguments.iter().map(|argument| format!(", {}", argument.constant));
    let prelude = format!(
        "; Seed {seed}.
target triple = \"amdgcn-amd-amdhsa\"
{variables}
/*host
  @input = global [{count} x i32] [{words}], align 16
  define void @run_lane(ptr %out) {{
    call void @fuzz(ptr @input, ptr %out{values})
    ret void
  }}
  define i32 @main() {{
    call void @host_run(ptr @run_lane, i32 {lanes}, i32 {LANE_WORDS})
    ret i32 0
  }}
*/
",
        variables = generator.lds_variables(),
        count = input.len(),
        values = values.collect::<String>(),
    );
    let arguments = arguments.into_iter().map(|argument| argument.bytes).collect();
    Program { prelude, text: generator.text, lanes, lane_words: LANE_WORDS, input, arguments }
}

struct Generator {
    rng: Rng,
    features: Vec<Feature>,
    lanes: u32,
    /// What values are drawn from. Few, so that values often meet others of their type.
    types: Vec<Type>,
    callees: Vec<Callee>,
    scope: Scope,
    /// Whether the value being written must be the same in all lanes of the workgroup.
    only_uniform: bool,
    /// Numbers values, labels and the points where lanes meet, in the order of the text.
    names: u32,
    /// The instructions of the statement being written.
    line: String,
    text: String,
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
    fn number(&mut self) -> u32 {
        self.names += 1;
        self.names
    }

    fn emit(&mut self, instruction: impl Display) {
        write!(self.line, "{instruction}  ").unwrap();
    }

    fn emit_on_host(&mut self, instruction: impl Display) {
        self.emit(format_args!("/*host {instruction} */"));
    }

    /// Gives the name of the instruction's result.
    fn define(&mut self, instruction: impl Display) -> String {
        let name = format!("%t{}", self.number());
        self.emit(format_args!("{name} = {instruction}"));
        name
    }

    /// Calls an intrinsic on operands of one type.
    fn intrinsic(&mut self, result: &Type, name: &str, ty: &Type, operands: &[&str]) -> String {
        let operands = comma_separated(operands.iter().map(|it| format!("{ty} {it}")));
        self.define(format_args!("call {result} @llvm.{name}({operands})"))
    }

    fn end_line(&mut self) {
        let indent = 2 * self.scope.depth();
        writeln!(self.text, "{:indent$}{}", "", self.line.trim_end()).unwrap();
        self.line.clear();
    }

    fn type_where(&mut self, fits: impl Fn(&Type) -> bool) -> Option<Type> {
        let fitting: Vec<&Type> = self.types.iter().filter(|ty| fits(ty)).collect();
        self.rng.choice(fitting).cloned()
    }

    /// A scalar integer.
    fn int_type(&mut self) -> Type {
        self.type_where(|ty| matches!(ty, Type::Int(_))).unwrap_or(I32)
    }

    fn number_type(&mut self) -> Type {
        self.type_where(Type::is_number).unwrap_or(I32)
    }

    fn add_types(
        &mut self,
        feature: Feature,
        count: RangeInclusive<u32>,
        make: fn(&mut Self) -> Type,
    ) {
        for _ in 0..self.count_of(feature, count) {
            let ty = make(self);
            self.types.push(ty);
        }
    }

    fn choose_types(&mut self) {
        use Feature::*;
        self.types = vec![I32, I32, I1];
        for _ in 0..self.rng.u32(..4) {
            let bits = self.pick(&[8, 16, 64, 64]);
            self.types.push(Type::Int(bits));
        }
        self.add_types(Int128, 1..=1, |this| Type::Int(this.pick(&[128, 128, 128, 160, 256])));
        self.add_types(BitInts, 1..=3, |this| {
            Type::Int(this.pick(&[2, 3, 4, 7, 9, 13, 17, 24, 25, 31, 33, 40, 48, 63, 65, 96, 127]))
        });
        self.add_types(Floats, 1..=2, |this| {
            Type::Float(this.pick(&[Format::Float, Format::Float, Format::Double]))
        });
        self.add_types(Halves, 1..=2, |this| {
            Type::Float(this.pick(&[Format::Half, Format::Half, Format::Bfloat]))
        });
        self.add_types(Vectors, 1..=4, |this| {
            let narrow = Type::Int(this.pick(&[8, 16]));
            let known = this.type_where(|ty| ty.element() == ty && ty.width() <= 64).unwrap_or(I32);
            let element = if this.percent(25) { narrow } else { known };
            // The host's compiler forgets to clear the high bits of one odd integer in a vector.
            let shortest = if element.width().is_power_of_two() { 1 } else { 2 };
            Type::Vector(element.into(), this.pick(&[shortest, 2, 2, 2, 3, 3, 4, 4, 5, 8]))
        });
        self.add_types(Arrays, 0..=1, |this| {
            let element = this.type_where(|ty| ty.dwords() <= 4).unwrap_or(I32);
            Type::Array(element.into(), this.rng.u32(1..=4))
        });
        self.add_types(Structs, 1..=2, |this| {
            let fields = 0..this.rng.u32(1..=4);
            Type::Struct(
                fields.map(|_| this.type_where(|ty| ty.dwords() <= 8).unwrap_or(I32)).collect(),
            )
        });
        self.add_types(Pointers, 1..=2, |this| Type::Pointer(this.pick(&[0, 0, 1, 3, 5])));
    }
}

#[cfg(test)]
mod tests {
    use rewave_db::{Emit, FileId, Host, Options};

    use super::*;

    fn text(seed: u64, without: &[Feature]) -> String {
        generate(Plan::new(seed, 60, without)).text
    }

    #[test]
    fn a_seed_gives_one_program() {
        assert!((0..60).all(|seed| text(seed, &[]) == text(seed, &[])));
    }

    #[test]
    fn a_feature_can_be_left_out() {
        let has_halves = |without| (0..40).any(|seed| text(seed, without).contains("bfloat"));
        assert!(has_halves(&[]) && !has_halves(&[Feature::Halves]));
    }

    #[test]
    fn programs_compile() {
        for seed in 0..12 {
            let program = generate(Plan::new(seed, 20, &[Feature::Pressure]));
            let mut options = Options::default();
            options.target = Some("gfx1100".parse().unwrap());
            let mut host = Host::new(options);
            host.set_text(FileId(0), program.prelude + &program.text);
            let snapshot = host.snapshot(FileId(0));
            assert!(snapshot.build(Emit::Object).is_ok(), "{seed}: {:?}", snapshot.diagnostics());
        }
    }
}
