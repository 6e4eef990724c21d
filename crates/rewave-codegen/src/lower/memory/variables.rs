//! Allocas that live in registers. Each is a run of dwords, which become parameters of the blocks
//! where different stores meet (Cytron et al., 1991).

use std::ops::Range;

use rewave_graph::Dominators;
use rewave_ir::{self as ir, Callee, Instruction, IntPredicate};

use crate::{
    diagnostic::Result,
    info::trace_alloca,
    lir::{Builder, Op, Ty, Value, Values},
    lower::{Lowerer, Parts, index},
};

#[derive(Default)]
pub(in crate::lower) struct Variables {
    /// What each dword holds now.
    current: Vec<Value>,
    /// Each write, with what it replaced, so that leaving a block's subtree can take it back.
    undo: Vec<(usize, Value)>,
    /// For each IR block, the dwords that are its parameters.
    merged: Vec<Vec<(usize, Value)>>,
}

impl Variables {
    fn set(&mut self, dword: usize, value: Value) {
        self.undo.push((dword, std::mem::replace(&mut self.current[dword], value)));
    }

    fn merged_at(&self, block: ir::Block) -> &[(usize, Value)] {
        self.merged.get(index(block)).map_or(&[], |merged| merged)
    }

    /// Gives the mark that [`Self::leave`] takes.
    pub(in crate::lower) fn enter(&mut self, block: ir::Block) -> usize {
        let mark = self.undo.len();
        for position in 0..self.merged_at(block).len() {
            let (dword, param) = self.merged_at(block)[position];
            self.set(dword, param);
        }
        mark
    }

    pub(in crate::lower) fn leave(&mut self, mark: usize) {
        self.undo.drain(mark..).rev().for_each(|(dword, old)| self.current[dword] = old);
    }

    pub(in crate::lower) fn pass_to(&self, block: ir::Block, args: &mut Values) {
        args.extend(self.merged_at(block).iter().map(|&(dword, _)| self.current[dword]));
    }
}

/// Where in a variable an access goes.
pub(super) struct Slot {
    dwords: Range<usize>,
    offset: Value,
    /// The offset is `first` and some number of `step`s.
    first: u32,
    step: u32,
}

impl Slot {
    /// The dwords at which an indexed access of this size can start.
    fn starts(&self, bytes: u32) -> impl Iterator<Item = u32> + use<> {
        let last = 4 * self.dwords.len() as u32 - bytes;
        (self.first..=last).step_by(self.step as usize).map(|offset| offset / 4)
    }
}

impl Lowerer<'_> {
    fn variable(&self, alloca: ir::Value) -> Option<Range<usize>> {
        let promoted = &self.info.frame.promoted;
        let object = promoted[promoted.binary_search_by_key(&alloca, |it| it.alloca).ok()?];
        Some(object.offset as usize / 4..(object.offset + object.size).div_ceil(4) as usize)
    }

    /// Adds the parameters, after those of the phis.
    pub(in crate::lower) fn declare_variables(&mut self, dominators: &Dominators<ir::Block>) {
        let (source, promoted) = (self.source, &self.info.frame.promoted);
        let Some(last) = promoted.last().and_then(|it| self.variable(it.alloca)) else { return };
        self.variables.current = vec![self.b.undef(Ty::B32); last.end];
        self.variables.merged = vec![Vec::new(); source.blocks.len()];
        for object in promoted {
            // Nothing reads the address, but the arithmetic on it is lowered like any other.
            let address = self.b.dword(0);
            self.define(object.alloca, &[address]);
        }

        let written = |(_, instruction): (_, &Instruction)| match instruction {
            Instruction::Store { pointer, .. } => trace_alloca(source, *pointer),
            Instruction::Call(call) if matches!(&call.callee, Callee::Intrinsic(it) if it.role() == ir::Role::Block) => {
                trace_alloca(source, call.arguments.first()?.value)
            }
            _ => None,
        };
        let in_block =
            |&block| source.instructions(block).filter_map(written).map(move |it| (it.0, block));
        let mut writes: Vec<_> = dominators.preorder().iter().flat_map(in_block).collect();
        writes.sort_unstable();
        writes.dedup();

        let (frontiers, mut last_merged) =
            (dominators.frontiers(source), vec![None; source.blocks.len()]);
        for writes in writes.chunk_by(|a, b| a.0 == b.0) {
            let alloca = writes[0].0;
            let Some(dwords) = self.variable(alloca) else { continue };
            let mut pending: Vec<_> = writes.iter().map(|write| write.1).collect();
            while let Some(block) = pending.pop() {
                for &join in &frontiers[block] {
                    if last_merged[index(join)].replace(alloca) != Some(alloca) {
                        let param =
                            |dword| (dword, self.b.param(self.blocks[index(join)], Ty::B32));
                        self.variables.merged[index(join)].extend(dwords.clone().map(param));
                        pending.push(join);
                    }
                }
            }
        }
    }

    /// `None` unless it points into a variable.
    pub(super) fn slot(&mut self, pointer: ir::Value) -> Result<Option<Slot>> {
        let traced =
            (!self.variables.current.is_empty()).then(|| trace_alloca(self.source, pointer));
        let Some((alloca, at)) = traced.flatten() else { return Ok(None) };
        let Some(dwords) = self.variable(alloca) else { return Ok(None) };
        let (mut offset, mut steps) = (self.b.dword(at.constant as u32), 1 << 16);
        for (index, stride) in at.scaled {
            let limbs = self.numbers(index)?;
            let index = self.b.resize(&limbs, self.scalar_bits(index), 32, true)[0];
            let term = self.b.mul(index, stride as u32);
            steps |= stride as u32 & stride.wrapping_neg() as u32;
            offset = self.b.add(term, offset);
        }
        let step = 1 << steps.trailing_zeros();
        Ok(Some(Slot { dwords, offset, first: at.constant as u32 % step, step }))
    }

    /// The constant offset of an access. One outside the variable is undefined, so any will do.
    fn fixed_offset(&self, slot: &Slot, bytes: u32) -> Option<u32> {
        let offset = self.b.as_constant(slot.offset)? as u32;
        Some(offset.min(4 * slot.dwords.len() as u32 - bytes))
    }

    pub(super) fn read_variable(&mut self, slot: &Slot, bytes: u32) -> Parts {
        let (count, fixed) = (bytes.div_ceil(4) as usize, self.fixed_offset(slot, bytes));
        let (b, held) = (&mut self.b, &self.variables.current[slot.dwords.clone()]);
        if let Some(offset) = fixed {
            let (start, shift) = (offset as usize / 4, 8 * (offset % 4));
            let dword = |index: usize| match held.get(start + index + 1) {
                Some(&high) if offset % 4 + (bytes - 4 * index as u32).min(4) > 4 => {
                    let amount = b.dword(shift);
                    b.funnel_right(high, held[start + index], amount)
                }
                _ => b.lshr(held[start + index], shift),
            };
            return (0..count).map(dword).collect();
        }
        let mut image = Parts::from_elem(b.undef(Ty::B32), count);
        for start in slot.starts(bytes) {
            let is_here = b.compare(IntPredicate::Eq, slot.offset, 4 * start);
            image = b.select_limbs(is_here, &held[start as usize..][..count], &image);
        }
        image
    }

    pub(super) fn write_variable(&mut self, slot: &Slot, image: &[Value], bytes: u32) {
        let Some(offset) = self.fixed_offset(slot, bytes) else {
            for start in slot.starts(bytes) {
                let is_here = self.b.compare(IntPredicate::Eq, slot.offset, 4 * start);
                for (dword, &new) in (slot.dwords.start + start as usize..).zip(image) {
                    let merged = self.b.select(is_here, new, self.variables.current[dword]);
                    self.variables.set(dword, merged);
                }
            }
            return;
        };
        let mut done = 0;
        while done < bytes {
            let (from, to) = (done % 4, (offset + done) % 4);
            let len = (bytes - done).min(4 - from.max(to));
            let dword = slot.dwords.start + (offset + done) as usize / 4;
            let piece = self.b.lshr(image[done as usize / 4], 8 * from);
            let merged = self.b.insert_bytes(self.variables.current[dword], piece, to, len);
            self.variables.set(dword, merged);
            done += len;
        }
    }
}

impl Builder {
    /// Replaces `len` bytes of `old`, from byte `at` on, with the low bytes of `piece`.
    fn insert_bytes(&mut self, old: Value, piece: Value, at: u32, len: u32) -> Value {
        let new = self.shl(piece, 8 * at);
        if len == 4 || matches!(self.op(old), Op::Undef) {
            return new;
        }
        let mask = ((1 << (8 * len)) - 1) << (8 * at);
        let (new, kept) = (self.and(new, mask), self.and(old, !mask));
        self.or(new, kept)
    }
}
