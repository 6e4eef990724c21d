//! Instructions whose operands must be in certain registers: entry, calls, returns, inline assembly.

use rewave_isa::Reg;

use super::{Selector, operands::Operands};
use crate::{
    convention,
    diagnostic::Result,
    flow::Divergence,
    lir::{self, CallSite, Constraint, Op, Tail, Terminator, Value},
    mir::{Bank, Kind, Operand},
};

/// For this many calls, a callee's address is worth two registers that survive them.
const KEPT_ADDRESS_CALLS: u32 = 3;

/// The calls that can be jumps: all the wave's lanes make them and then return their results.
pub(super) fn find_tail_calls(function: &lir::Function, divergence: &Divergence) -> Vec<Value> {
    let through_pairs = |value: Value| match function.nodes[value] {
        lir::Node { op: Op::Extract(index), ref args, .. }
            if matches!(function.nodes[args[0]].op, Op::Pack) =>
        {
            function.nodes[args[0]].args[usize::from(index)]
        }
        _ => value,
    };
    let tail_call = |(block, data): (lir::Block, &lir::BlockData)| {
        let returned = match &data.terminator {
            Terminator::Return(values) => values,
            Terminator::Jump(edge) => {
                let exit = &function.blocks[edge.target];
                let Terminator::Return(values) = &exit.terminator else { return None };
                if !exit.body.is_empty() || values[..] != exit.params[..] {
                    return None;
                }
                &edge.args
            }
            Terminator::Branch(..) => return None,
        };
        let &call = data.body.iter().rfind(|&&value| function.nodes[value].op.has_effect())?;
        let Op::Call(site) = function.nodes[call].op else { return None };
        let site = &function.calls[site as usize];
        let gives_results = returned
            .iter()
            .map(|&value| through_pairs(value))
            .eq(function.results(call).take(returned.len()));
        let has_room =
            !site.arguments.iter().any(|reg| reg.overlaps(convention::TAIL_CALL_ADDRESS));
        let has_all_lanes = divergence.visits[block].waiting_before.is_none();
        (site.tail != Tail::Never && gives_results && has_room && has_all_lanes).then_some(call)
    };
    function.blocks.entries().filter_map(tail_call).collect()
}

/// A `musttail` call that stayed a call would grow the stack where the program counts on it not to.
pub(crate) fn check_required_tail_calls(
    function: &lir::Function,
    divergence: &Divergence,
) -> Result<()> {
    if function.calls.iter().all(|site| site.tail != Tail::Required) {
        return Ok(());
    }
    let jumps = find_tail_calls(function, divergence);
    for value in function.blocks.iter().flat_map(|data| &data.body) {
        let node = &function.nodes[*value];
        let Op::Call(site) = node.op else { continue };
        if function.calls[site as usize].tail == Tail::Required && !jumps.contains(value) {
            let reason = "other lanes of the wave may be waiting to return, \
                or its arguments leave no registers for the jump";
            return Err(crate::diagnostic::musttail_is_lost(reason).at(node.origin));
        }
    }
    Ok(())
}

/// Whether inline assembly is like an instruction with an accumulator: it names no register, and its
/// one result starts as its last operand.
fn updates_in_place(assembly: &crate::lir::Assembly) -> bool {
    let [others @ .., Constraint::Tied(0)] = &assembly.inputs[..] else { return false };
    let is_free = |it: &Constraint| {
        matches!(it, Constraint::Vector | Constraint::Scalar | Constraint::Immediate(_))
    };
    matches!(assembly.outputs[..], [Constraint::Vector])
        && assembly.clobbers.is_empty()
        && others.iter().all(is_free)
}

impl Selector<'_> {
    pub(super) fn entry(&mut self, body: &[Value]) {
        let mut inputs = Operands::new();
        for &value in body {
            let Op::Input(reg) = self.source.nodes[value].op else { continue };
            if reg.is_sgpr() || reg.is_vector() {
                self.locations[value] = self.result(value);
                inputs.push(self.locations[value].precoloured(reg));
            } else {
                // Nothing overwrites a trap temporary.
                self.locations[value] = Operand::physical(reg);
            }
        }
        self.push(Kind::Entry, &inputs, &[]).is_pinned = true;
    }

    fn in_register(&mut self, value: Value, reg: Reg) -> Option<Operand> {
        let location = self.locations[value];
        if location.is_undefined() {
            return None;
        }
        Some(self.in_temp(Bank::of(reg), location).precoloured(reg))
    }

    pub(super) fn leave(&mut self, values: &[Value]) {
        let results: Operands = (0..)
            .zip(values)
            .filter_map(|(index, &value)| self.in_register(value, Reg::vgpr(index, 1)))
            .collect();
        self.push(Kind::Return, &[], &results);
    }

    pub(super) fn call(&mut self, value: Value, site: &CallSite) -> Option<Operand> {
        let args = &self.source.nodes[value].args;
        let is_tail = self.tail_calls.contains(&value);
        let mut uses = Operands::new();
        let address = match self.source.nodes[args[0]].op {
            Op::Address(fixup) if self.divergence.use_counts[args[0]] < KEPT_ADDRESS_CALLS => {
                Some(fixup)
            }
            _ => None,
        };
        if address.is_none() {
            let pair = self.in_temp(Bank::Scalar, self.locations[args[0]]);
            // Before a jump, the epilogue restores the registers that the address might be in.
            uses.push(if is_tail { pair.precoloured(convention::TAIL_CALL_ADDRESS) } else { pair });
        }
        for (&arg, &reg) in args[1..].iter().zip(&site.arguments) {
            uses.extend(self.in_register(arg, reg));
        }
        let mut results = Operands::new();
        for (result, &reg) in self.source.results(value).zip(&site.results) {
            self.locations[result] = self.function.new_temp(Bank::Vector, 1);
            results.push(self.locations[result].precoloured(reg));
        }
        self.push(Kind::Call { address, is_tail }, &results, &uses).is_pinned = true;
        None
    }

    pub(super) fn assembly(&mut self, value: Value, site: u32) -> Option<Operand> {
        let assembly = &self.source.assembly[site as usize];
        let bank = |constraint: Constraint| {
            if constraint.is_scalar() { Bank::Scalar } else { Bank::Vector }
        };
        let constrain = |operand: Operand, constraint| {
            if let Constraint::Fixed(reg) = constraint { operand.precoloured(reg) } else { operand }
        };
        let mut uses = Operands::new();
        for (&arg, &constraint) in self.source.nodes[value].args.iter().zip(&assembly.inputs) {
            let location = self.mask_or_location(arg);
            uses.push(match constraint {
                Constraint::Immediate(number) => Operand::constant(number as u64, 1),
                Constraint::Tied(output) => {
                    self.in_temp(bank(assembly.outputs[usize::from(output)]), location)
                }
                _ => constrain(self.in_temp(bank(constraint), location), constraint),
            });
        }
        let mut results = Operands::new();
        for (result, &constraint) in self.source.results(value).zip(&assembly.outputs) {
            self.locations[result] = self.function.new_temp(bank(constraint), self.dwords(result));
            results.push(constrain(self.locations[result], constraint));
        }
        let inst = self.push(Kind::Assembly(site), &results, &uses);
        inst.is_pinned = true;
        inst.is_tied = updates_in_place(assembly);
        None
    }
}
