//! The shape of a product, and which lane holds each element of its matrices.

use rewave_isa::target::{Family, Features};
use rewave_isa::{Inst, Modifiers, Target};

use super::element::Element;
use crate::exec::register;

/// A lane, and an element's number among that lane's.
pub(super) type Position = (usize, usize);

/// Independent products of `size` by `depth` and `depth` by `size` matrices.
#[derive(Clone, Copy)]
pub(super) struct Product {
    pub(super) blocks: usize,
    pub(super) size: usize,
    pub(super) depth: usize,
    pub(super) factors: [Element; 2],
    pub(super) result: Element,
    family: Family,
    pub(super) lanes: usize,
    /// A holds two of every four elements, the third source says which, and C is the destination.
    pub(super) is_sparse: bool,
    /// Whether `cbsz`, `abid` and `blgp` move the factors between lanes.
    broadcasts: bool,
    /// Whether `blgp` holds the signs of A, B and C.
    pub(super) blgp_negates: bool,
}

impl Product {
    pub(super) fn of(target: Target, inst: &Inst) -> Option<Product> {
        let (family, rest) = inst.opcode.name().strip_prefix("v_")?.split_once('_')?;
        let rest = rest.trim_start_matches("scale_");
        let (result, rest) =
            rest.split_once('_').filter(|_| matches!(family, "mfma" | "smfmac" | "wmma"))?;
        let (shape, types) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != 'x')?);
        let number = |index| shape.split('x').nth(index)?.parse::<usize>().ok();
        let mut types = types.split('_').filter(|word| word.starts_with(char::is_alphabetic));
        let first = types.next()?;
        let factor =
            |name, index: u8| Element::named(target, name, inst.modifiers.neg >> index & 1 != 0);
        let format =
            |number: u8| ["fp8", "bf8", "fp6", "bf6", "fp4"].get(usize::from(number)).copied();
        let names = match first {
            "f8f6f4" => [format(inst.modifiers.cbsz)?, format(inst.modifiers.blgp)?],
            _ => [first, types.next().unwrap_or(first)],
        };
        let factors = [factor(names[0], 0)?, factor(names[1], 1)?];
        let dst = register(inst, 0)?;
        let size = number(0)?;
        let result = Element::named(target, result, true)?;
        let lanes = target.wave_size() as usize;
        Some(Product {
            blocks: (usize::from(dst.dwords) * lanes
                / (size * size)
                / result.bits().div_ceil(32) as usize)
                .max(1),
            size,
            depth: number(2)?,
            factors,
            result,
            family: target.family(),
            lanes,
            is_sparse: family == "smfmac",
            broadcasts: family == "mfma" && first != "f8f6f4",
            blgp_negates: result.bits() == 64 && target.has(Features::CDNA3_ARITHMETIC),
        })
    }

    /// Where A holds `[line][k]`, or B `[k][line]`.
    pub(super) fn factor_place(
        self,
        m: &Modifiers,
        source: usize,
        mut block: usize,
        line: usize,
        k: usize,
    ) -> Position {
        match self.family {
            Family::Gfx9 => {}
            Family::Gfx10 | Family::Gfx11 => return (line, k),
            // A and B order `k` alike, so their product does not depend on that order.
            Family::Gfx12 => {
                let per_lane =
                    (self.depth * 16 / self.lanes).max(32 / self.factors[source].bits() as usize);
                return (line + 16 * (k / per_lane), k % per_lane);
            }
        }
        if !self.broadcasts {
            // The lanes take turns at holding 16 bytes, or 32 elements narrower than a byte.
            let bits = self.factors[source].bits() as usize;
            let run = if bits < 8 { 32 } else { 128 / bits };
            let groups = self.lanes / self.size;
            return (line + self.size * (k / run % groups), k / run / groups * run + k % run);
        }
        if source == 0 {
            let group = 1 << m.cbsz;
            block = (block / group * group + usize::from(m.abid) % group) % self.blocks;
        }
        let per_lane = self.depth * self.size * self.blocks / self.lanes;
        let lane = line + self.size * (block + self.blocks * (k / per_lane));
        let lane = match m.blgp {
            _ if source == 0 || self.blgp_negates => lane,
            0 => lane,
            1 => lane % 32,
            2 => lane % 32 + 32,
            3 => (lane + 16) % 64,
            group => lane % 16 + 16 * usize::from(group - 4),
        };
        (lane, k % per_lane)
    }

    pub(super) fn negates_factor(self, m: &Modifiers, source: usize, k: usize) -> bool {
        let mask = match self.factors[source] {
            Element::Integer { .. } => 0,
            _ if self.blgp_negates => m.blgp,
            _ => [m.neg, m.neg_hi][k % 2],
        };
        mask >> source & 1 != 0
    }

    pub(super) fn negates_addend(self, m: &Modifiers) -> bool {
        (if self.blgp_negates { m.blgp } else { m.neg }) & 4 != 0
    }

    pub(super) fn result_place(self, m: &Modifiers, block: usize, i: usize, j: usize) -> Position {
        let lanes = self.lanes;
        match self.family {
            Family::Gfx9 => self.mfma_result_place(block, i, j),
            Family::Gfx10 | Family::Gfx11 => {
                let lane = j + 16 * (i % (lanes / 16));
                let dword = i / (lanes / 16);
                let half = usize::from(m.op_sel >> 2 & 1);
                (lane, if self.result.bits() == 16 { 2 * dword + half } else { dword })
            }
            Family::Gfx12 => {
                let per_lane = 256 / lanes;
                (j + 16 * (i / 8) + 32 * (i % 8 / per_lane), i % per_lane)
            }
        }
    }

    fn mfma_result_place(self, block: usize, i: usize, j: usize) -> Position {
        let Product { size, lanes, .. } = self;
        match (self.result, size) {
            (Element::F64, 4) => (16 * i + 4 * block + j, 0),
            (Element::F64, _) => (j + 16 * (i % 4), i / 4),
            (_, 4) => (j + 4 * block, i),
            // A lane holds four rows at a time.
            _ => {
                let groups = lanes / size;
                (
                    j + size * (i / 4 % groups),
                    i % 4 + 4 * (i / 4 / groups) + block * size * size / lanes,
                )
            }
        }
    }
}
