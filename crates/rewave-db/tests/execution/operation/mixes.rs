//! The ways in which an operation can be given its operands.

use fastrand::Rng;

use super::{Operand, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind<'a> {
    Divergent,
    Uniform,
    Constant(&'a Value),
    /// The same value as this later operand.
    Repeat(usize),
    Poison,
}

/// A kind for each operand.
pub(super) type Mix<'a> = Vec<Kind<'a>>;

/// An operand's constants: those that are inline, and the literals.
type Pools<'a> = [Vec<&'a Value>; 2];

pub(super) struct Mixer<'a> {
    operands: &'a [Operand],
    pools: Vec<Pools<'a>>,
    random: Rng,
}

impl<'a> Mixer<'a> {
    pub(super) fn new(operands: &'a [Operand], random: Rng) -> Self {
        let pools = |operand: &'a Operand| {
            let (inline, literals) = operand.values.iter().partition(|it| operand.ty.is_inline(it));
            [inline, literals]
        };
        Mixer { operands, pools: operands.iter().map(pools).collect(), random }
    }

    /// What an operand can be, given the kinds of all that follow it.
    fn choices(&mut self, later: &[Kind<'a>]) -> Vec<Kind<'a>> {
        let index = self.operands.len() - later.len() - 1;
        let mut choices = vec![Kind::Divergent, Kind::Uniform];
        for pool in &self.pools[index] {
            choices.extend(self.random.choice(pool).map(|value| Kind::Constant(value)));
        }
        for (other, kind) in (index + 1..).zip(later) {
            if !matches!(kind, Kind::Repeat(_))
                && self.operands[index].can_repeat(&self.operands[other])
            {
                choices.push(Kind::Repeat(other));
            }
        }
        choices
    }

    /// Each has constants of its own.
    pub(super) fn all(&mut self) -> Vec<Mix<'a>> {
        let mut mixes = vec![Mix::new()];
        for _ in self.operands {
            let mut longer = Vec::new();
            for later in &mixes {
                longer.extend(self.choices(later).iter().map(|&it| [&[it], &later[..]].concat()));
            }
            mixes = longer;
        }
        for mix in &mut mixes {
            self.draw_constants_again(mix);
        }
        mixes
    }

    fn draw_constants_again(&mut self, mix: &mut Mix<'a>) {
        for (index, kind) in mix.iter_mut().enumerate() {
            if let Kind::Constant(value) = kind {
                let is_literal = !self.operands[index].ty.is_inline(value);
                *value = self.random.choice(&self.pools[index][usize::from(is_literal)]).unwrap();
            }
        }
    }

    /// The two in which all operands are variables of one kind, and `count` others at random.
    pub(super) fn sample(&mut self, count: usize) -> Vec<Mix<'a>> {
        let alike = [Kind::Divergent, Kind::Uniform].map(|kind| vec![kind; self.operands.len()]);
        let mut mixes = alike.to_vec();
        for _ in 0..count {
            let mix = self.any();
            if !mixes.contains(&mix) {
                mixes.push(mix);
            }
        }
        mixes
    }

    fn any(&mut self) -> Mix<'a> {
        let mut mix = Mix::new();
        for _ in self.operands {
            let choices = self.choices(&mix);
            mix.insert(0, self.random.choice(choices).unwrap());
        }
        mix
    }

    /// Poison in each place, beside others at random, and in all places.
    pub(super) fn with_poison(&mut self) -> Vec<Mix<'a>> {
        let mut mixes = vec![vec![Kind::Poison; self.operands.len()]];
        for index in 0..self.operands.len() {
            let mut mix = self.any();
            mix[index] = Kind::Poison;
            mixes.push(mix);
        }
        mixes
    }
}
