//! MFMA and WMMA: D = A * B + C, on matrices that are spread over the lanes. All lanes take part,
//! whatever `exec` says.
//!
//! In every layout, neighbouring lanes hold up to 16 neighbouring rows of A, and columns of B and D.
//! Such lines are located when the instruction is decoded, and computed with the host's vectors.

mod element;
mod factor;
mod product;
#[cfg(test)]
mod tests;

use rewave_isa::{Inst, Operand, Reg, Target};

use super::host::Host;
use crate::exec::{Behaviour, Unit, Usage, register};
use crate::float::{self, Float};
use crate::wave::{Row, Wave};
use element::{Contents, Element, Line, Place, WIDTH};
use factor::{Aligned, Factor};
use product::Product;

/// What an instruction leaves here means nothing to the next.
#[derive(Default)]
pub(super) struct Buffers {
    panels: [Vec<Aligned>; 2],
    /// An operand that cannot be read where it is.
    spare: Vec<Row>,
}

pub(super) fn behaviour(target: Target, inst: &Inst) -> Option<Behaviour> {
    let plan = Plan::new(target, inst)?;
    let usage = Usage::new(Unit::Valu, inst, 1).reading(plan.product.is_sparse.then_some(plan.dst));
    usage.fallible(move |machine, _| {
        plan.run(machine.alu.host, machine.wave, &mut machine.alu.matrix);
        Ok(())
    })
}

/// The part of D that one panel of A and one of B give.
struct Tile {
    /// Where the two panels start.
    panels: [usize; 2],
    /// Of each row.
    places: [Place; WIDTH],
}

struct Plan {
    product: Product,
    factors: [Factor; 2],
    tiles: Box<[Tile]>,
    dst: Reg,
    accumulator: Operand,
    /// The sign bit of an f64, if C's is cleared, and if it is then flipped.
    cleared: u64,
    flipped: u64,
    saturates: bool,
}

impl Plan {
    fn new(target: Target, inst: &Inst) -> Option<Plan> {
        let product = Product::of(target, inst)?;
        let m = &inst.modifiers;
        let panels_per_block = product.size.div_ceil(WIDTH);
        let tile = |block: usize, down: usize, along: usize| Tile {
            panels: [down, along].map(|panel| (block * panels_per_block + panel) * product.depth),
            places: std::array::from_fn(|row| {
                let (lane, item) =
                    product.result_place(m, block, WIDTH * down + row, WIDTH * along);
                Place { first_lane: lane as u8, item: item as u8 }
            }),
        };
        let mut tiles = Vec::new();
        for block in 0..product.blocks {
            for down in 0..panels_per_block {
                tiles.extend((0..panels_per_block).map(|along| tile(block, down, along)));
            }
        }
        let sign = |is_set: bool| if is_set { f64::SIGN } else { 0 };
        Some(Plan {
            product,
            factors: [Factor::new(product, inst, 0)?, Factor::new(product, inst, 1)?],
            tiles: tiles.into(),
            dst: register(inst, 0)?,
            accumulator: *inst.operands.get(if product.is_sparse { 0 } else { 3 })?,
            cleared: sign(m.neg_hi & 4 != 0),
            flipped: sign(product.negates_addend(m)),
            saturates: m.clamp,
        })
    }

    fn run(&self, host: Host, wave: &mut Wave, buffers: &mut Buffers) {
        for (factor, panels) in self.factors.iter().zip(&mut buffers.panels) {
            host.run(
                #[inline(always)]
                |_| match self.product.size {
                    WIDTH.. => factor.convert(wave, WIDTH, panels, &mut buffers.spare),
                    _ => factor.convert(wave, 4, panels, &mut buffers.spare),
                },
            );
        }
        host.run(
            #[inline(always)]
            |host| {
                // Each arm is compiled for its constants. The sums of so many rows fill half of the
                // host's registers.
                match (self.product.size, self.product.result) {
                    (WIDTH.., Element::F32) if host.has_wide_vectors() => {
                        self.multiply::<4>(host, Element::F32, WIDTH, wave, buffers)
                    }
                    (WIDTH.., Element::F32) => {
                        self.multiply::<2>(host, Element::F32, WIDTH, wave, buffers)
                    }
                    (WIDTH.., result) => self.multiply::<2>(host, result, WIDTH, wave, buffers),
                    (_, result) => self.multiply::<2>(host, result, 4, wave, buffers),
                }
            },
        )
    }

    /// For tiles of `count` by `count` elements, `ROWS` rows at a time.
    #[inline(always)]
    fn multiply<const ROWS: usize>(
        &self,
        host: Host,
        result: Element,
        count: usize,
        wave: &mut Wave,
        Buffers { panels, spare }: &mut Buffers,
    ) {
        // D may take the place of C, since each element is read before it is written.
        let is_in_place = self.accumulator == self.dst.into();
        let apart =
            if is_in_place { None } else { Some(Contents::copy_of(wave, self.accumulator, spare)) };
        let dst = wave.rows_mut(self.dst);
        for tile in &self.tiles {
            let a = &panels[0][tile.panels[0]..][..self.product.depth];
            let b = &panels[1][tile.panels[1]..][..self.product.depth];
            for first_row in (0..count).step_by(ROWS) {
                let places = &tile.places[first_row..][..ROWS];
                let mut sums = [[0.0; WIDTH]; ROWS];
                let addends = apart.unwrap_or(Contents::rows(dst));
                result.read(addends, count, places.iter().copied().zip(&mut sums));
                if self.cleared | self.flipped != 0 {
                    for x in sums.as_flattened_mut() {
                        *x = f64::from_bits(x.to_bits() & !self.cleared ^ self.flipped);
                    }
                }
                let sums = self.accumulate(host, Strip { a, b, first_row }, sums);
                for (&sum, &place) in sums.iter().zip(places) {
                    result.write(sum, self.saturates, dst, place, count);
                }
            }
        }
    }

    /// Single precision rounds at every step. Narrower factors are summed in f64, where their
    /// products are exact, so that it makes no difference whether the host fuses the two.
    #[inline(always)]
    fn accumulate<const ROWS: usize>(
        &self,
        host: Host,
        strip: Strip<'_>,
        addends: [Line; ROWS],
    ) -> [Line; ROWS] {
        let factor = self.product.factors[0];
        let sums = match factor {
            Element::F32 => strip.fold(addends, fused_single),
            Element::F64 => strip.fold(addends, f64::mul_add),
            _ if host.has_vectors() => strip.fold(addends, f64::mul_add),
            _ => strip.fold(addends, |a, b, sum| a * b + sum),
        };
        if sums.as_flattened().iter().fold(false, |any, x| any | x.is_nan()) {
            return strip.with_exact_nans(factor, addends);
        }
        sums
    }
}

#[inline(always)]
fn fused_single(a: f64, b: f64, sum: f64) -> f64 {
    (a as f32).mul_add(b as f32, sum as f32).into()
}

/// Some rows of a tile.
#[derive(Clone, Copy)]
struct Strip<'a> {
    a: &'a [Aligned],
    b: &'a [Aligned],
    first_row: usize,
}

impl Strip<'_> {
    #[inline(always)]
    fn fold<const ROWS: usize>(
        self,
        mut sums: [Line; ROWS],
        step: impl Fn(f64, f64, f64) -> f64,
    ) -> [Line; ROWS] {
        for (Aligned(a), Aligned(b)) in self.a.iter().zip(self.b) {
            for (sum, &a) in sums.iter_mut().zip(&a[self.first_row..][..ROWS]) {
                for (sum, &b) in sum.iter_mut().zip(b) {
                    *sum = step(a, b, *sum);
                }
            }
        }
        sums
    }

    /// Hosts differ in which NaN an operation gives, so here each step chooses its own.
    #[cold]
    #[inline(never)]
    fn with_exact_nans<const ROWS: usize>(
        self,
        factor: Element,
        addends: [Line; ROWS],
    ) -> [Line; ROWS] {
        match factor {
            Element::F32 => {
                self.fold(addends, |a, b, sum| fused_single(a, b, sum).or_nan_of([b, a, sum]))
            }
            Element::F64 => {
                self.fold(addends, |a, b, sum| a.mul_add(b, sum).or_nan_of([b, a, sum]))
            }
            _ => self.fold(addends, |a, b, sum| float::sum(float::product(a, b), sum)),
        }
    }
}
