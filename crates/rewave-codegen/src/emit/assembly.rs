//! Inline assembly. Its labels and branches become pieces like any others, so that waits and hazards
//! are followed through them.

use rewave_isa::{Flags, Opcode};

use super::{
    emitter::Emitter,
    template::{self, Statement, error},
};
use crate::{
    diagnostic::{Result, unsupported},
    finish::Item,
    lir::{Assembly, Async, Author, Constraint},
    mir,
};

impl Emitter<'_> {
    pub(super) fn inline_assembly(&mut self, site: u32, inst: &mir::Inst) -> Result<()> {
        let assembly = &self.source.assembly[site as usize];
        let operands = self.stage_operands(assembly, inst);
        let text = template::substitute(&assembly.template, &operands, site)?;
        let statements = template::statements(&text);
        // Each stands for the code after its statement.
        let labels: Vec<_> = statements.iter().map(|_| self.code.new_label()).collect();
        for (index, statement) in statements.iter().enumerate() {
            let mut next = labels[index];
            if let Statement::Instruction(line) = *statement {
                let Some((opcode, name)) = self.assembly_line(assembly, line)? else { continue };
                let target = template::find_label(&statements, index, name)
                    .ok_or_else(|| error(format_args!("this statement has no label `{name}`")))?;
                if opcode == Opcode::s_branch {
                    next = labels[target];
                } else {
                    self.code.branch(opcode, labels[target]);
                }
            }
            self.code.go_to(next);
            self.code.start(labels[index]);
        }
        self.copy(inst.definitions(), &operands[..assembly.outputs.len()]);
        Ok(())
    }

    /// Gives the operands as the text names them. An input that is tied to an output, or belongs in a
    /// register that allocation does not manage, is copied there.
    fn stage_operands(&mut self, assembly: &Assembly, inst: &mir::Inst) -> Vec<mir::Operand> {
        let mut operands = inst.operands.to_vec();
        for (index, &constraint) in assembly.outputs.iter().chain(&assembly.inputs).enumerate() {
            let reg = match constraint {
                Constraint::Staged(reg) => reg,
                Constraint::Tied(output) => operands[usize::from(output)].reg(),
                _ => continue,
            };
            operands[index] = mir::Operand::physical(reg);
            if index >= assembly.outputs.len() {
                self.copy(&[operands[index]], &[inst.operands[index]]);
            }
        }
        operands
    }

    /// Adds an instruction. A branch is given back instead, with the name of its label.
    fn assembly_line<'t>(
        &mut self,
        assembly: &Assembly,
        line: &'t str,
    ) -> Result<Option<(Opcode, &'t str)>> {
        if line.starts_with('.') {
            return unsupported(format_args!("the directive `{line}` in inline assembly"));
        }
        let parsed = rewave_isa::parse(self.target, line)
            .map_err(|problem| error(format_args!("{problem}, in `{line}`")))?;
        if parsed.inst.is_opaque() {
            return unsupported(format_args!("`{line}` in inline assembly"));
        }
        let opcode = parsed.inst.opcode;
        match parsed.expression {
            None if assembly.author != Author::Program => {
                if opcode.format().is_vmem() {
                    // The load needs a wait state after the write of `m0`.
                    self.code.fill_wait_state();
                    if assembly.is_async() {
                        self.code.item(Item::Async(Async::Load));
                    }
                }
                self.code.push(parsed.inst);
                Ok(None)
            }
            None if !opcode.is(Flags::BRANCH) => {
                self.code.item(Item::Asm(parsed.inst));
                Ok(None)
            }
            Some((_, name)) if opcode.is(Flags::BRANCH) && !opcode.is(Flags::CALL) => {
                Ok(Some((opcode, name)))
            }
            _ => {
                unsupported(format_args!("the symbol or distance in the inline assembly `{line}`"))
            }
        }
    }
}
