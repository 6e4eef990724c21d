//! Encodes the blocks in order and resolves their branches.

use rewave_isa::code::Fixup;
use rewave_isa::target::Features;
use rewave_isa::{Encoded, Encoding, Inst, Opcode, Operand, Reg, Target, Waitcnt, depctr, encode};

use super::{Block, Error, Finished, Item, Padding, Repair};

/// The most wait states that one `s_nop` gives.
const LONGEST_NOP: u8 = 16;

/// The branch that is taken exactly when this one is not.
pub(crate) fn inverse(opcode: Opcode) -> Option<Opcode> {
    use Opcode::*;
    let pairs = [
        (s_cbranch_scc0, s_cbranch_scc1),
        (s_cbranch_vccz, s_cbranch_vccnz),
        (s_cbranch_execz, s_cbranch_execnz),
    ];
    pairs.into_iter().find_map(|(a, b)| (opcode == a).then_some(b).or((opcode == b).then_some(a)))
}

pub(super) fn assemble(
    target: Target,
    blocks: &[Block],
    padding: &[Vec<Padding>],
    far_branch_pair: Option<Reg>,
) -> Result<Finished, Error> {
    let lay_out = |far: &[Option<Reg>]| Layout::new(target, blocks, padding, far);
    let mut layout = lay_out(&[])?;
    if !layout.branches.iter().all(|branch| layout.is_near(branch)) {
        // Start with every branch long and shorten those that fit. That only brings others closer,
        // so each round is valid, where growing one branch at a time could take a round for each.
        let pair = far_branch_pair.ok_or(Error::BranchTooFar)?;
        layout = lay_out(&vec![Some(pair); layout.branches.len()])?;
        for _ in 0..2 {
            let far: Vec<_> = layout
                .branches
                .iter()
                .map(|branch| (!layout.is_near(branch)).then_some(pair))
                .collect();
            layout = lay_out(&far)?;
        }
    }
    layout.resolve()
}

struct Layout {
    target: Target,
    bytes: Vec<u8>,
    fixups: Vec<Fixup>,
    block_starts: Vec<usize>,
    offsets: Vec<Vec<u32>>,
    branches: Vec<Branch>,
}

struct Branch {
    /// The offset from which its distance counts: the end of the branch or of its `s_getpc_b64`.
    from: usize,
    to_block: usize,
    is_far: bool,
}

impl Layout {
    /// `far` has, for each branch in order, the registers for its long form if it takes that.
    fn new(
        target: Target,
        blocks: &[Block],
        padding: &[Vec<Padding>],
        far: &[Option<Reg>],
    ) -> Result<Layout, Error> {
        let bytes = Vec::with_capacity(blocks.iter().map(Vec::len).sum::<usize>() * 8);
        let block_starts = Vec::with_capacity(blocks.len());
        let mut layout = Layout {
            target,
            bytes,
            fixups: Vec::new(),
            block_starts,
            offsets: Vec::new(),
            branches: Vec::new(),
        };
        for (block, padding) in blocks.iter().zip(padding) {
            layout.block_starts.push(layout.bytes.len());
            let mut offsets = Vec::with_capacity(block.len());
            // The padding since an `s_getpc_b64`, while only fixups have followed it.
            let mut slack = None;
            for (item, padding) in block.iter().zip(padding) {
                let start = layout.bytes.len();
                offsets.push(start as u32);
                if *padding != Padding::NONE {
                    layout.padding(padding)?;
                }
                slack = match item {
                    Item::Fixup(..) => {
                        slack.map(|before| before + (layout.bytes.len() - start) as i64)
                    }
                    Item::Inst(inst) if inst.opcode == Opcode::s_getpc_b64 => Some(0),
                    _ => None,
                };
                layout.item(item, slack.unwrap_or(0), far)?;
            }
            layout.offsets.push(offsets);
        }
        Ok(layout)
    }

    fn emit(&mut self, inst: &Inst) -> Result<Encoded, Error> {
        let encoded = encode(self.target, inst)
            .map_err(|problem| Error::Encode(inst.display(self.target).to_string(), problem))?;
        self.bytes.extend_from_slice(encoded.bytes());
        Ok(encoded)
    }

    fn emit_immediate(&mut self, opcode: Opcode, value: u16) -> Result<(), Error> {
        self.emit(&Inst::new(opcode, [Operand::Const(value.into())])).map(drop)
    }

    fn padding(&mut self, padding: &Padding) -> Result<(), Error> {
        if (Waitcnt { vs: u8::MAX, ..padding.wait }) != Waitcnt::NONE {
            self.emit_immediate(Opcode::s_waitcnt, padding.wait.to_bits(self.target))?;
        }
        if padding.wait.vs != u8::MAX {
            self.emit(&Inst::new(
                Opcode::s_waitcnt_vscnt,
                [Reg::null(1).into(), Operand::Const(padding.wait.vs.into())],
            ))?;
        }
        if padding.depctr != depctr::NONE {
            self.emit_immediate(Opcode::s_waitcnt_depctr, padding.depctr)?;
        }
        if let Some(repair) = padding.repair {
            self.emit(&match repair {
                Repair::RefreshVccz => Inst::new(Opcode::s_mov_b64, [Reg::VCC, Reg::VCC]),
                Repair::WriteBackScalarCache => Inst::bare(Opcode::s_dcache_wb),
                Repair::VectorNop => Inst { encoding: Encoding::Base, ..Inst::bare(Opcode::v_nop) },
                Repair::MoveInPlace(reg) => {
                    Inst { encoding: Encoding::Base, ..Inst::new(Opcode::v_mov_b32, [reg, reg]) }
                }
            })?;
        }
        for left in (1..=padding.wait_states).rev().step_by(LONGEST_NOP.into()) {
            self.emit_immediate(Opcode::s_nop, u16::from(left.min(LONGEST_NOP) - 1))?;
        }
        if padding.delay != 0 {
            self.emit_immediate(Opcode::s_delay_alu, padding.delay)?;
        }
        Ok(())
    }

    fn item(&mut self, item: &Item, slack: i64, far: &[Option<Reg>]) -> Result<(), Error> {
        match *item {
            Item::Fixup(ref inst, ref kind, addend) => {
                let start = self.bytes.len() as u32;
                let literal = self.emit(inst)?.literal_offset();
                let literal = literal
                    .ok_or_else(|| Error::Misplaced(inst.display(self.target).to_string()))?;
                self.fixups.push(Fixup {
                    offset: start + literal,
                    kind: kind.clone(),
                    addend: addend + slack,
                });
            }
            Item::Branch(opcode, to_block) => match far.get(self.branches.len()) {
                Some(&Some(pair)) => self.far_branch(opcode, to_block, pair)?,
                _ => {
                    self.emit_immediate(opcode, 0)?;
                    self.branches.push(Branch { from: self.bytes.len(), to_block, is_far: false });
                }
            },
            Item::Align(bytes) => {
                while !self.bytes.len().is_multiple_of(bytes.max(1) as usize) {
                    self.emit_immediate(Opcode::s_nop, 0)?;
                }
            }
            _ => {
                if let Some(inst) = item.inst() {
                    self.emit(inst)?;
                }
            }
        }
        Ok(())
    }

    fn far_branch(&mut self, opcode: Opcode, to_block: usize, pair: Reg) -> Result<(), Error> {
        const JUMP_DWORDS: u16 = 7;
        if let Some(skip) = inverse(opcode) {
            self.emit_immediate(skip, JUMP_DWORDS + u16::from(self.may_overwrite_mask()))?;
        }
        // The pair is free, but a load whose result nobody reads may still be on its way there.
        self.emit_immediate(Opcode::s_waitcnt, Waitcnt::LGKM.to_bits(self.target))?;
        self.emit(&Inst::new(Opcode::s_getpc_b64, [pair]))?;
        self.branches.push(Branch { from: self.bytes.len(), to_block, is_far: true });
        if self.may_overwrite_mask() {
            self.emit_immediate(Opcode::s_waitcnt_depctr, depctr::SA_SDST)?;
        }
        for (add, half) in [(Opcode::s_add_u32, pair.dword(0)), (Opcode::s_addc_u32, pair.dword(1))]
        {
            self.emit(&Inst::new(add, [half.into(), half.into(), Operand::Literal(0)]))?;
        }
        self.emit(&Inst::new(Opcode::s_setpc_b64, [pair])).map(drop)
    }

    /// Whether a far branch's pair may be one that vector arithmetic is still reading.
    fn may_overwrite_mask(&self) -> bool {
        self.target.has(Features::WAVE32) && self.target.wave_size() == 64
    }

    fn distance(&self, branch: &Branch) -> i64 {
        self.block_starts[branch.to_block] as i64 - branch.from as i64
    }

    fn is_near(&self, branch: &Branch) -> bool {
        i16::try_from(self.distance(branch) / 4).is_ok()
    }

    fn resolve(mut self) -> Result<Finished, Error> {
        for branch in &self.branches {
            let distance = self.distance(branch);
            if branch.is_far {
                let halves = distance.to_le_bytes();
                let additions = branch.from + 4 * usize::from(self.may_overwrite_mask());
                self.bytes[additions + 4..][..4].copy_from_slice(&halves[..4]);
                self.bytes[additions + 12..][..4].copy_from_slice(&halves[4..]);
            } else {
                let dwords = i16::try_from(distance / 4).map_err(|_| Error::BranchTooFar)?;
                self.bytes[branch.from - 4..][..2].copy_from_slice(&dwords.to_le_bytes());
            }
        }
        Ok(Finished { bytes: self.bytes, fixups: self.fixups, offsets: self.offsets })
    }
}
