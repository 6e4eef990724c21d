//! The callee's side of variadic calls. A `va_list` is a flat pointer into the caller's buffer.

use rewave_ir::{
    self as ir, CastOp,
    Generic::{self, VaCopy, VaEnd, VaStart},
    Instruction, Intrinsic,
};

use super::Site;
use crate::{
    Diagnostic,
    diagnostic::Result,
    index::Table,
    lir::Space,
    lower::{Lowerer, Parts, memory::Place},
};

/// What an instruction does to a `va_list`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Event {
    Start,
    Use,
    End,
}

/// The states that a list may be in at a point, as bits.
const UNSTARTED: u8 = 1;
const STARTED: u8 = 2;
const ENDED: u8 = 4;

impl Lowerer<'_> {
    pub(super) fn va_list_intrinsic(&mut self, site: &Site, op: Generic) -> Result<()> {
        let (list, pointer) = match (op, self.inputs.variadic_arguments) {
            (VaStart, Some(first)) => (site.exactly::<1>()?[0], self.b.limbs(first)),
            (VaStart, None) => {
                return Err(Diagnostic::error(
                    "`llvm.va_start` in a function that is not variadic",
                ));
            }
            (VaCopy, _) => {
                let [to, from] = site.exactly()?;
                let from = self.place(from, 4)?;
                (to, self.b.load(from, 8))
            }
            _ => return Ok(()),
        };
        let list = self.place(list, 4)?;
        self.b.store(list, &pointer, 8);
        Ok(())
    }

    pub(in crate::lower) fn va_arg(&mut self, ty: ir::Type, list: ir::Value) -> Result<Parts> {
        let list = self.place(list, 4)?;
        let current = self.b.load(list, 8);
        let current = self.b.pack(&current);
        let next =
            self.b.add_constant(current, self.types.alloc_size(ty).next_multiple_of(4) as i64);
        let next = self.b.limbs(next);
        self.b.store(list, &next, 8);
        let image =
            self.b.load(Place::new(Space::Flat, current, 4), self.types.store_size(ty) as u32);
        Ok(self.b.read_image(self.types, ty, &image, 0))
    }

    /// The local variable that a pointer to a list stands for.
    fn list_variable(&self, pointer: ir::Value) -> Option<ir::Value> {
        let pointer = match *self.source.instruction(pointer)? {
            Instruction::Cast { op: CastOp::AddrSpaceCast, value, .. } => value,
            _ => pointer,
        };
        matches!(self.source.instruction(pointer)?, Instruction::Alloca { .. }).then_some(pointer)
    }

    fn list_event(&self, instruction: &Instruction, list: ir::Value) -> Option<Event> {
        let is_list = |pointer| self.list_variable(pointer) == Some(list);
        match instruction {
            // clang expands `va_arg` into a load of the list.
            Instruction::VaArg { list: pointer } | Instruction::Load { pointer, .. } => {
                is_list(*pointer).then_some(Event::Use)
            }
            Instruction::Call(call) => {
                let position =
                    call.arguments.iter().position(|argument| is_list(argument.value))?;
                let (Intrinsic::Generic(op), _) = instruction.as_intrinsic()? else { return None };
                match (op, position) {
                    (VaStart | VaCopy, 0) => Some(Event::Start),
                    (VaCopy, _) => Some(Event::Use),
                    (VaEnd, _) => Some(Event::End),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// Warns of each use of a list that no path to it has started, or that every path has ended.
    pub(in crate::lower) fn check_va_lists(&mut self, order: &[ir::Block]) {
        let started = |(_, instruction): (_, &Instruction)| match instruction.as_intrinsic()? {
            (Intrinsic::Generic(VaStart | VaCopy), call) => {
                self.list_variable(call.arguments[0].value)
            }
            _ => None,
        };
        let mut lists: Vec<_> = order
            .iter()
            .flat_map(|&block| self.source.instructions(block))
            .filter_map(started)
            .collect();
        lists.sort();
        lists.dedup();
        for list in lists {
            let mut on_entry = Table::filled(0, self.source.blocks.len());
            on_entry[order[0]] = UNSTARTED;
            let mut worklist = vec![order[0]];
            while let Some(block) = worklist.pop() {
                let state = self.follow_list(block, list, on_entry[block], |_, _| {});
                for next in self.source.terminator(block).successors() {
                    if state & !on_entry[next] != 0 {
                        on_entry[next] |= state;
                        worklist.push(next);
                    }
                }
            }
            let mut warnings = Vec::new();
            for &block in order {
                self.follow_list(block, list, on_entry[block], |at, state| {
                    let when =
                        if state & ENDED != 0 { "after `va_end`" } else { "before `va_start`" };
                    warnings.push(
                        Diagnostic::warning(format!("this `va_list` is used {when}"))
                            .at(Some(self.info.origin(at))),
                    );
                });
            }
            self.warnings.extend(warnings);
        }
    }

    fn follow_list(
        &self,
        block: ir::Block,
        list: ir::Value,
        mut state: u8,
        mut misused: impl FnMut(ir::Value, u8),
    ) -> u8 {
        for (at, instruction) in self.source.instructions(block) {
            match self.list_event(instruction, list) {
                Some(Event::Start) => state = STARTED,
                Some(Event::End) => state = ENDED,
                Some(Event::Use) if state & STARTED == 0 => misused(at, state),
                _ => {}
            }
        }
        state
    }
}
