//! MFMA and WMMA: D = A * B + C, on matrices that are spread over the lanes. All lanes take part,
//! whatever `exec` says.

use half::{bf16, f16};
use rewave_isa::target::{Family, Features};
use rewave_isa::{Inst, Modifiers, Operand, Target};

use crate::exec::bits::{ones, signed};
use crate::exec::{Behaviour, Unit, Usage, register};
use crate::float::{Float, fp8};
use crate::wave::Wave;

#[derive(Clone, Copy)]
enum Element {
    F64,
    F32,
    /// An f32 of which only ten bits of the fraction count.
    Xf32,
    F16,
    Bf16,
    /// A float of a byte or less.
    Byte(fp8::Format),
    Integer {
        bits: u32,
        is_signed: bool,
    },
}

impl Element {
    fn named(target: Target, name: &str, is_signed: bool) -> Option<Element> {
        let [fp8, bf8] = fp8::formats(target);
        Some(match name {
            "f64" => Element::F64,
            "f32" => Element::F32,
            "xf32" => Element::Xf32,
            "f16" => Element::F16,
            "bf16" => Element::Bf16,
            "fp8" => Element::Byte(fp8),
            "bf8" => Element::Byte(bf8),
            "fp6" => Element::Byte(fp8::FP6),
            "bf6" => Element::Byte(fp8::BF6),
            "fp4" => Element::Byte(fp8::FP4),
            _ => Element::Integer {
                bits: name.trim_start_matches(['i', 'u']).parse().ok()?,
                is_signed: is_signed || !name.starts_with("iu"),
            },
        })
    }

    fn bits(self) -> u32 {
        match self {
            Element::F64 => 64,
            Element::F32 | Element::Xf32 => 32,
            Element::F16 | Element::Bf16 => 16,
            Element::Byte(format) => format.bits,
            Element::Integer { bits, .. } => bits,
        }
    }

    /// Element number `item` of a lane's registers. A constant stands for every element.
    fn read(self, wave: &Wave, operand: Operand, lane: usize, item: usize) -> f64 {
        let first_bit = item * self.bits() as usize;
        let bits = match operand.reg() {
            Some(reg) => {
                let rows = wave.rows(reg)[first_bit / 32..].iter().take(2).rev();
                rows.fold(0, |bits, row| bits << 32 | u64::from(row[lane])) >> (first_bit % 32)
            }
            None => wave.uniform(operand),
        } & ones(self.bits());
        match self {
            Element::F64 => f64::with_bits(bits),
            Element::F32 => f32::with_bits(bits).widen(),
            Element::Xf32 => f32::with_bits(bits & !0x1fff).widen(),
            Element::F16 => f16::with_bits(bits).widen(),
            Element::Bf16 => bf16::with_bits(bits).widen(),
            Element::Byte(format) => format.decode(bits as u8).widen(),
            Element::Integer { bits: width, is_signed: true } => signed(bits, width) as f64,
            Element::Integer { .. } => bits as f64,
        }
    }

    fn encode(self, value: f64, saturates: bool) -> u64 {
        match self {
            Element::F64 => value.bits(),
            Element::F16 => f16::nearest(value).bits(),
            Element::Bf16 => bf16::nearest(value).bits(),
            Element::Integer { .. } if saturates => value as i32 as u32 as u64,
            Element::Integer { .. } => value as i64 as u32 as u64,
            _ => f32::nearest(value).bits(),
        }
    }
}

/// A lane, and an element's number among that lane's.
type Position = (usize, usize);

/// Independent products of `size` by `depth` and `depth` by `size` matrices.
#[derive(Clone, Copy)]
struct Product {
    blocks: usize,
    size: usize,
    depth: usize,
    factors: [Element; 2],
    result: Element,
    family: Family,
    lanes: usize,
    /// A holds two of every four elements, the third source says which, and C is the destination.
    is_sparse: bool,
    /// Whether `cbsz`, `abid` and `blgp` move the factors between lanes.
    broadcasts: bool,
    /// Whether `blgp` holds the signs of A, B and C.
    blgp_negates: bool,
}

pub(super) fn behaviour(target: Target, inst: &Inst) -> Option<Behaviour> {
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
    let format = |number: u8| ["fp8", "bf8", "fp6", "bf6", "fp4"].get(usize::from(number)).copied();
    let names = match first {
        "f8f6f4" => [format(inst.modifiers.cbsz)?, format(inst.modifiers.blgp)?],
        _ => [first, types.next().unwrap_or(first)],
    };
    let factors = [factor(names[0], 0)?, factor(names[1], 1)?];
    let dst = register(inst, 0)?;
    let size = number(0)?;
    let result = Element::named(target, result, true)?;
    let lanes = target.wave_size() as usize;
    let product = Product {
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
    };
    Usage::new(Unit::Valu, inst, 1).reading(product.is_sparse.then_some(dst)).does(
        move |wave, inst| {
            let width = product.result.bits();
            for ((lane, item), bits) in product.compute(wave, inst) {
                let dword = item * width as usize / 32;
                let shift = item as u32 * width % 32;
                let rows = wave.rows_mut(dst);
                rows[dword][lane] =
                    rows[dword][lane] & !((ones(width) as u32) << shift) | (bits as u32) << shift;
                if width == 64 {
                    rows[dword + 1][lane] = (bits >> 32) as u32;
                }
            }
        },
    )
}

impl Product {
    fn compute(self, wave: &Wave, inst: &Inst) -> Vec<(Position, u64)> {
        let m = &inst.modifiers;
        let size = self.size;
        let mut results = Vec::with_capacity(self.blocks * size * size);
        for block in 0..self.blocks {
            let [a, b] = [0, 1].map(|source| {
                let places = (0..size).flat_map(|line| (0..self.depth).map(move |k| (line, k)));
                let read = |(line, k)| {
                    if self.is_sparse && source == 0 {
                        return self.sparse_element(wave, inst, line, k);
                    }
                    let (lane, item) = self.factor_place(m, source, block, line, k);
                    self.factors[source].read(wave, inst.operands[1 + source], lane, item)
                        * self.factor_sign(m, source, k)
                        * self.scale(wave, inst, source, line, k)
                };
                places.map(read).collect::<Vec<f64>>()
            });
            for (i, row) in a.chunks(self.depth).enumerate() {
                for (j, column) in b.chunks(self.depth).enumerate() {
                    let (lane, item) = self.result_place(m, block, i, j);
                    let accumulator = inst.operands[if self.is_sparse { 0 } else { 3 }];
                    let mut addend = self.result.read(wave, accumulator, lane, item);
                    if m.neg_hi & 4 != 0 {
                        addend = addend.abs();
                    }
                    if if self.blgp_negates { m.blgp } else { m.neg } & 4 != 0 {
                        addend = -addend;
                    }
                    // Single precision rounds at every step. Narrower factors are summed exactly.
                    let sum = row.iter().zip(column).fold(addend, |sum, (&a, &b)| {
                        match self.factors[0] {
                            Element::F32 => (a as f32).mul_add(b as f32, sum as f32).into(),
                            Element::F64 => a.mul_add(b, sum),
                            _ => a * b + sum,
                        }
                    });
                    results.push(((lane, item), self.result.encode(sum, m.clamp)));
                }
            }
        }
        results
    }

    /// `A[row][k]`, or zero if the indices leave it out.
    fn sparse_element(self, wave: &Wave, inst: &Inst, row: usize, k: usize) -> f64 {
        let per_lane = self.depth * self.size / self.lanes;
        let lane = row + self.size * (k / per_lane);
        // A lane's indices take a bit for each column, and its register holds several such sets.
        let set = if inst.modifiers.cbsz == 0 { usize::from(inst.modifiers.abid) } else { 0 };
        let indices = wave.value(inst.operands[3], lane) >> (set * per_lane % 32);
        let first = k % per_lane / 4 * 2;
        let held = (first..first + 2).filter(|item| (indices >> (2 * item) & 3) as usize == k % 4);
        held.map(|item| self.factors[0].read(wave, inst.operands[1], lane, item)).sum()
    }

    /// Each 32 elements of a row of A or a column of B share a scale.
    fn scale(self, wave: &Wave, inst: &Inst, source: usize, line: usize, k: usize) -> f64 {
        let Some(&scales) = inst.operands.get(4 + source) else { return 1.0 };
        let byte =
            inst.modifiers.op_sel >> source & 1 | (inst.modifiers.op_sel_hi >> source & 1) << 1;
        fp8::scale((wave.value(scales, line + self.size * (k / 32)) >> (8 * byte)) as u8)
    }

    /// Where A holds `[line][k]`, or B `[k][line]`.
    fn factor_place(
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

    fn factor_sign(self, m: &Modifiers, source: usize, k: usize) -> f64 {
        let mask = match self.factors[source] {
            Element::Integer { .. } => 0,
            _ if self.blgp_negates => m.blgp,
            _ => [m.neg, m.neg_hi][k % 2],
        };
        if mask >> source & 1 != 0 { -1.0 } else { 1.0 }
    }

    fn result_place(self, m: &Modifiers, block: usize, i: usize, j: usize) -> Position {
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
