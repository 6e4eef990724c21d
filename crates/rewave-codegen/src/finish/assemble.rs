//! Encodes the blocks in order and resolves their branches.
//!
//! A branch has 16 bits for its distance. If any is too far, the function is laid out again with a
//! longer sequence for those, which computes the address in a pair of SGPRs.

use rewave_isa::code::{Fixup, FixupKind, Mentions};
use rewave_isa::target::Features;
use rewave_isa::{
    EncodeError, Encoded, Encoding, Inst, Opcode, Operand, Reg, Target, Waitcnt, depctr, encode,
};

use super::{
    item::{Block, Item},
    padding::{Padding, Repair},
    rules::Rules,
};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Error {
    /// With the instruction as text.
    #[error("cannot encode `{0}`: {1}")]
    Encode(String, EncodeError),
    /// An instruction that cannot be the item that it is, as text: a branch with a fixed distance,
    /// a branch to no block, or a fixup with no literal.
    #[error("cannot place `{0}`")]
    Misplaced(String),
    /// No registers were set aside for a far branch.
    #[error("a branch is too far for 16 bits")]
    BranchTooFar,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Finished {
    pub(crate) bytes: Vec<u8>,
    pub(crate) fixups: Vec<Fixup>,
    pub(crate) mentions: Mentions,
    /// For each block, where each item's padding starts. Jumps that were dropped have no entry.
    pub(crate) offsets: Vec<Vec<u32>>,
}

/// The most wait states that one `s_nop` gives.
const LONGEST_NOP: u8 = 16;

/// The branch that is taken exactly when this one is not.
pub(crate) fn inverse(opcode: Opcode) -> Option<Opcode> {
    use Opcode::*;
    match opcode {
        s_cbranch_scc0 => Some(s_cbranch_scc1),
        s_cbranch_scc1 => Some(s_cbranch_scc0),
        s_cbranch_vccz => Some(s_cbranch_vccnz),
        s_cbranch_vccnz => Some(s_cbranch_vccz),
        s_cbranch_execz => Some(s_cbranch_execnz),
        s_cbranch_execnz => Some(s_cbranch_execz),
        _ => None,
    }
}

/// Puts in `pair` the address that follows the first of these instructions.
pub(crate) fn program_counter(target: Target, pair: Reg) -> impl Iterator<Item = Inst> {
    let extend = || Inst::new(Opcode::s_sext_i32_i16, [pair.dword(1); 2]);
    [Inst::new(Opcode::s_getpc_b64, [pair])]
        .into_iter()
        .chain(target.has(Features::SHORT_PC).then(extend))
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
    mentions: Mentions,
    block_starts: Vec<usize>,
    offsets: Vec<Vec<u32>>,
    branches: Vec<Branch>,
}

struct Branch {
    /// The offset from which its distance counts: the end of the branch or of its `s_getpc_b64`.
    from: usize,
    to_block: usize,
    /// For a far one, where the halves of its distance go.
    literals: Option<[usize; 2]>,
}

impl Layout {
    /// `far` has, for each branch in order, the registers for its long form if it takes that.
    fn new(
        target: Target,
        blocks: &[Block],
        padding: &[Vec<Padding>],
        far: &[Option<Reg>],
    ) -> Result<Layout, Error> {
        let item_count: usize = blocks.iter().map(Vec::len).sum();
        let mut layout = Layout {
            target,
            bytes: Vec::with_capacity(8 * item_count + 16),
            fixups: Vec::new(),
            mentions: Mentions::default(),
            block_starts: Vec::with_capacity(blocks.len()),
            offsets: Vec::with_capacity(blocks.len()),
            branches: Vec::new(),
        };
        for (block, padding) in blocks.iter().zip(padding) {
            layout.block(block, padding, far)?;
        }
        Ok(layout)
    }

    fn block(
        &mut self,
        block: &Block,
        padding: &[Padding],
        far: &[Option<Reg>],
    ) -> Result<(), Error> {
        self.block_starts.push(self.bytes.len());
        let mut offsets = Vec::with_capacity(block.len());
        // A relative fixup's addend assumes that only fixups stand between it and its `s_getpc_b64`.
        // While an address is being made, this counts the bytes of all else.
        let mut slack = None;
        for (item, padding) in block.iter().zip(padding) {
            let start = self.bytes.len();
            offsets.push(start as u32);
            if *padding != Padding::NONE {
                self.padding(padding)?;
            }
            let padded = (self.bytes.len() - start) as i64;
            slack = match item {
                Item::Inst(inst) if inst.opcode == Opcode::s_getpc_b64 => Some(0),
                Item::Inst(inst) if inst.opcode == Opcode::s_sext_i32_i16 => {
                    slack.map(|before| before + padded + 4)
                }
                Item::Fixup(_, kind, _) if kind.is_relative() => {
                    slack.map(|before| before + padded)
                }
                _ => None,
            };
            self.item(item, slack.unwrap_or(0), far)?;
        }
        self.offsets.push(offsets);
        Ok(())
    }

    fn emit(&mut self, inst: &Inst) -> Result<Encoded, Error> {
        let encoded = encode(self.target, inst)
            .map_err(|problem| Error::Encode(inst.display(self.target).to_string(), problem))?;
        encoded.append_to(&mut self.bytes);
        self.mentions.add(inst);
        Ok(encoded)
    }

    fn emit_immediate(&mut self, opcode: Opcode, value: u16) -> Result<(), Error> {
        self.emit(&Inst::new(opcode, [Operand::Const(value.into())])).map(drop)
    }

    fn wait(&mut self, wait: Waitcnt) -> Result<(), Error> {
        for inst in &wait.instructions(self.target) {
            self.emit(inst)?;
        }
        Ok(())
    }

    fn padding(&mut self, padding: &Padding) -> Result<(), Error> {
        if padding.wait != Waitcnt::NONE {
            self.wait(padding.wait)?;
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
        let mut wait_states = padding.wait_states;
        while wait_states > 0 {
            let count = wait_states.min(LONGEST_NOP);
            self.emit_immediate(Opcode::s_nop, u16::from(count - 1))?;
            wait_states -= count;
        }
        if padding.delay != 0 {
            self.emit_immediate(Opcode::s_delay_alu, padding.delay)?;
        }
        if padding.clause != 0 {
            self.emit_immediate(Opcode::s_clause, padding.clause.into())?;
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
                    kind: FixupKind::clone(kind),
                    addend: addend + slack,
                });
            }
            Item::Branch(opcode, to_block) => match far.get(self.branches.len()) {
                Some(&Some(pair)) => self.far_branch(opcode, to_block, pair)?,
                _ => {
                    self.emit_immediate(opcode, 0)?;
                    self.branches.push(Branch { from: self.bytes.len(), to_block, literals: None });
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
        // A conditional one becomes its inverse, which skips the rest.
        let skip = inverse(opcode);
        if let Some(skip) = skip {
            self.emit_immediate(skip, 0)?;
        }
        let start = self.bytes.len();
        // The pair is free, but a load whose result nobody reads may still be on its way there.
        self.wait(Waitcnt::scalar(self.target))?;
        let from = self.bytes.len() + 4;
        for inst in program_counter(self.target, pair) {
            self.write_pair(&inst)?;
        }
        let mut literals = [0; 2];
        for (half, add) in [Opcode::s_add_u32, Opcode::s_addc_u32].into_iter().enumerate() {
            let reg = pair.dword(half as u8).into();
            literals[half] = self.bytes.len() + 4;
            self.write_pair(&Inst::new(add, [reg, reg, Operand::Literal(0)]))?;
        }
        self.emit(&Inst::new(Opcode::s_setpc_b64, [pair]))?;
        self.branches.push(Branch { from, to_block, literals: Some(literals) });
        if skip.is_some() {
            let dwords = (self.bytes.len() - start) / 4;
            self.bytes[start - 4] = dwords as u8;
        }
        Ok(())
    }

    /// A far branch's pair may be one that vector arithmetic has read, or is still reading as a mask.
    fn write_pair(&mut self, inst: &Inst) -> Result<(), Error> {
        self.emit(inst)?;
        let rules = Rules::of(self.target);
        let must_wait = rules.has_sgpr_write_hazard
            || rules.has_wide_wave_hazards && inst.opcode == Opcode::s_getpc_b64;
        if must_wait {
            self.emit_immediate(Opcode::s_waitcnt_depctr, depctr::SA_SDST)
        } else {
            Ok(())
        }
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
            if let Some(literals) = branch.literals {
                for (at, half) in literals.into_iter().zip(distance.to_le_bytes().chunks(4)) {
                    self.bytes[at..][..4].copy_from_slice(half);
                }
            } else {
                let dwords = i16::try_from(distance / 4).map_err(|_| Error::BranchTooFar)?;
                self.bytes[branch.from - 4..][..2].copy_from_slice(&dwords.to_le_bytes());
            }
        }
        let Layout { bytes, fixups, mentions, offsets, .. } = self;
        Ok(Finished { bytes, fixups, mentions, offsets })
    }
}
