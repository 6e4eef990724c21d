//! Converts A or B from its registers into panels. A panel is up to 16 rows of A or columns of B,
//! as one line for each step of the inner product.

use rewave_isa::{Inst, Operand};

use super::element::{Contents, Element, Line, Place, WIDTH, across};
use super::product::Product;
use crate::float::{self, Float, fp8};
use crate::wave::{Row, Wave};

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
    has_negations: bool,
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
        let has_negations = origins.iter().any(|origin| origin.is_negated);
        Some(Factor {
            element: product.factors[source],
            operand,
            kind,
            has_negations,
            origins: origins.into(),
        })
    }

    /// Fills the start of `panels`, with `count` elements to a line.
    #[inline(always)]
    pub(super) fn convert(
        &self,
        wave: &Wave,
        count: usize,
        panels: &mut Vec<Aligned>,
        spare: &mut Vec<Row>,
    ) {
        // A sparse factor has two candidates for each line.
        let len = self.origins.len();
        if panels.len() < 2 * len {
            panels.resize(2 * len, Aligned::default());
        }
        let (lines, seconds) = panels.split_at_mut(len);
        let contents = Contents::of(wave, self.operand, spare);
        self.read(contents, 0, count, lines);
        if self.has_negations {
            for (origin, Aligned(line)) in self.origins.iter().zip(&mut *lines) {
                let sign = if origin.is_negated { f64::SIGN } else { 0 };
                *line = across(|n| f64::from_bits(line[n].to_bits() ^ sign));
            }
        }
        match self.kind {
            Kind::Dense => {}
            Kind::Scaled { scales, shift } => {
                let scales = Contents::of(wave, scales, spare);
                for (origin, Aligned(line)) in self.origins.iter().zip(lines) {
                    let scales = scales.words(0, origin.scale_lane, count);
                    *line = across(|n| line[n] * fp8::scale((scales[n] >> shift) as u8));
                }
            }
            Kind::Sparse { indices, shift } => {
                self.read(contents, 1, count, seconds);
                let indices = Contents::of(wave, indices, spare);
                for ((origin, Aligned(line)), second) in self.origins.iter().zip(lines).zip(seconds)
                {
                    let indices = indices.words(0, origin.place.first_lane, count);
                    for (n, value) in line.iter_mut().enumerate() {
                        *value = origin.choose([*value, second.0[n]], indices[n] >> shift);
                    }
                }
            }
        }
    }

    /// For each line, the elements `skip` items after its origin.
    #[inline(always)]
    fn read(&self, contents: Contents<'_>, skip: u8, count: usize, lines: &mut [Aligned]) {
        let places = self.origins.iter().map(|it| Place { item: it.place.item + skip, ..it.place });
        self.element.read(contents, count, places.zip(lines.iter_mut().map(|line| &mut line.0)));
    }
}

impl Origin {
    /// Sums those of a sparse factor's two elements whose indices name this step.
    #[inline(always)]
    fn choose(&self, [first, second]: [f64; 2], indices: u32) -> f64 {
        let indices = indices.unbounded_shr(2 * u32::from(self.place.item));
        let step = u32::from(self.step);
        let first = if indices & 3 == step { first } else { -0.0 };
        let second = if indices >> 2 & 3 == step { second } else { -0.0 };
        float::sum(first, second)
    }
}
