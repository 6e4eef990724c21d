//! Converts A or B from its registers into panels. A panel is up to 16 rows of A or columns of B,
//! as one line for each step of the inner product.

use rewave_isa::{Inst, Operand};

use super::element::{Contents, Element, Line, Place, WIDTH, across};
use super::product::Product;
use crate::float::{self, fp8};
use crate::wave::Wave;

/// Keeps a line within the host's cache lines.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Aligned(pub(super) Line);

/// Where one line of a panel comes from.
struct Origin {
    place: Place,
    is_negated: bool,
    /// The first lane that holds its scales.
    scale_lane: u8,
    /// Its place among the four steps of which a sparse factor holds two.
    step: u8,
}

enum Kind {
    Dense,
    /// Each 32 elements of a row of A or a column of B share the scale in one byte of an operand.
    Scaled {
        scales: Operand,
        shift: u32,
    },
    /// Each element has a two-bit index, from this bit of the operand on.
    Sparse {
        indices: Operand,
        shift: u32,
    },
}

pub(super) struct Factor {
    element: Element,
    operand: Operand,
    kind: Kind,
    /// By block, then by panel, then by step.
    origins: Box<[Origin]>,
}

impl Factor {
    /// A for `source` 0, and B for 1.
    pub(super) fn new(product: Product, inst: &Inst, source: usize) -> Option<Factor> {
        let Product { blocks, size, depth, lanes, .. } = product;
        let m = &inst.modifiers;
        let is_sparse = product.is_sparse && source == 0;
        let steps_per_lane = depth * size / lanes;
        let kind = match inst.operands.get(4 + source) {
            _ if is_sparse => {
                // A lane's indices take a bit for each step, and its register holds several sets.
                let set = if m.cbsz == 0 { usize::from(m.abid) } else { 0 };
                let shift = (set * steps_per_lane % 32) as u32;
                Kind::Sparse { indices: *inst.operands.get(3)?, shift }
            }
            Some(&scales) => {
                let byte = m.op_sel >> source & 1 | (m.op_sel_hi >> source & 1) << 1;
                Kind::Scaled { scales, shift: 8 * u32::from(byte) }
            }
            None => Kind::Dense,
        };
        let origin = |block, line, k| {
            let (lane, item) = if is_sparse {
                (line + size * (k / steps_per_lane), k % steps_per_lane / 4 * 2)
            } else {
                product.factor_place(m, source, block, line, k)
            };
            Origin {
                place: Place { first_lane: lane as u8, item: item as u8 },
                is_negated: !is_sparse && product.negates_factor(m, source, k),
                scale_lane: (line + size * (k / 32)) as u8,
                step: k as u8 % 4,
            }
        };
        let mut origins = Vec::new();
        for block in 0..blocks {
            for line in (0..size).step_by(WIDTH) {
                origins.extend((0..depth).map(|k| origin(block, line, k)));
            }
        }
        let operand = *inst.operands.get(1 + source)?;
        Some(Factor { element: product.factors[source], operand, kind, origins: origins.into() })
    }

    /// Fills the start of `panels`, with `count` elements to a line.
    #[inline(always)]
    pub(super) fn convert(&self, wave: &Wave, count: usize, panels: &mut Vec<Aligned>) {
        if panels.len() < self.origins.len() {
            panels.resize(self.origins.len(), Aligned::default());
        }
        let contents = Contents::of(wave, self.operand);
        for (origin, Aligned(line)) in self.origins.iter().zip(panels) {
            *line = self.element.read(contents, origin.place, count);
            if origin.is_negated {
                *line = across(|n| -line[n]);
            }
            match self.kind {
                Kind::Dense => {}
                Kind::Scaled { scales, shift } => {
                    let scales = Contents::of(wave, scales).words(0, origin.scale_lane, count);
                    *line = across(|n| line[n] * fp8::scale((scales[n] >> shift) as u8));
                }
                Kind::Sparse { indices, shift } => {
                    let Place { first_lane, item } = origin.place;
                    let next = Place { first_lane, item: item + 1 };
                    let next = self.element.read(contents, next, count);
                    let indices = Contents::of(wave, indices).words(0, first_lane, count);
                    let held = |value: f64, indices: u32, item: u8| {
                        let index = (indices >> shift).unbounded_shr(2 * u32::from(item)) & 3;
                        if index == u32::from(origin.step) { value } else { -0.0 }
                    };
                    *line = across(|n| {
                        let first = held(line[n], indices[n], item);
                        let second = held(next[n], indices[n], item + 1);
                        float::sum(first, second)
                    });
                }
            }
        }
    }
}
