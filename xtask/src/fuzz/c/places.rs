//! Variables and their parts, as operands and as targets.

use super::functions::Variable;
use super::types::{POINTEE_WORDS, Type, U32};
use super::{Choose, Generator, INPUT_WORDS};

/// Whether a value is meant to be the same in all lanes. It only steers the generator, so that some
/// branches and registers are scalar; nothing goes wrong if such a value does diverge.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Spread {
    Uniform,
    Divergent,
}

impl Generator {
    pub(super) fn variable_where(&mut self, fits: impl Fn(&Variable) -> bool) -> Option<Variable> {
        let fitting: Vec<&Variable> =
            self.scope.variables.iter().filter(|each| fits(each)).collect();
        self.rng.choice(fitting).cloned()
    }

    /// Some scalar within a place.
    pub(super) fn descend(
        &mut self,
        place: String,
        ty: Type,
        spread: Spread,
        depth: u32,
    ) -> (String, Type) {
        let (part, ty) = match ty {
            Type::Struct(_, fields) => {
                let index = self.rng.usize(..fields.len());
                (format!("{place}.m{index}"), fields[index].clone())
            }
            Type::Vector(element, length) | Type::Array(element, length) => {
                (format!("{place}[{}]", self.index(length, spread, depth)), (*element).clone())
            }
            Type::Pointer => {
                (format!("{place}[{}]", self.index(POINTEE_WORDS, spread, depth)), U32)
            }
            scalar => return (place, scalar),
        };
        self.descend(part, ty, spread, depth)
    }

    pub(super) fn index(&mut self, length: u32, spread: Spread, depth: u32) -> String {
        if depth == 0 || self.percent(35) {
            return self.rng.u32(..length).to_string();
        }
        let spread = self.pick(&[spread, spread, Spread::Uniform]);
        format!("{} % {length}", self.expression(&U32, spread, depth - 1))
    }

    /// A scalar to read, by preference of the wanted type.
    pub(super) fn operand(&mut self, wanted: &Type, spread: Spread, depth: u32) -> (String, Type) {
        match self.rng.u32(..100) {
            0..4 if spread == Spread::Divergent => return ("LANE".into(), U32),
            4..14 if self.scope.is_kernel => {
                return (format!("in[{}]", self.index(INPUT_WORDS, spread, depth)), U32);
            }
            14..22 if !self.tables.is_empty() => {
                let (name, ty) = self.tables[self.rng.usize(..self.tables.len())].clone();
                return self.descend(name, ty, spread, depth);
            }
            _ => {}
        }
        let exact_type = self.percent(50);
        let exact_spread = self.percent(70);
        let found = self.variable_where(|each| {
            (if exact_spread { each.spread == spread } else { each.spread <= spread })
                && (!exact_type || each.ty == *wanted)
        });
        let found = found.or_else(|| self.variable_where(|each| each.spread <= spread));
        match found.or_else(|| self.variable_where(|_| true)) {
            Some(Variable { name, ty, .. }) => self.descend(name, ty, spread, depth),
            None => ("LANE".into(), U32),
        }
    }

    /// A variable to assign. Under a divergent branch, a uniform one mostly stays as it is.
    pub(super) fn target(&mut self) -> Option<Variable> {
        let spares_uniform = self.scope.is_divergent && self.percent(90);
        self.variable_where(|each| {
            each.is_assignable && !(spares_uniform && each.spread == Spread::Uniform)
        })
    }
}
