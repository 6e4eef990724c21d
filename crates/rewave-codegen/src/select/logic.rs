//! Booleans. Each is a mask that is right in the active lanes and holds anything in the others.
//! SCC never carries one far: a scalar comparison is repeated just before what reads it.

use rewave_ir::IntPredicate;
use rewave_isa::Opcode::{self, *};

use super::Selector;
use crate::{
    lir::{IntOp, Op, Ty, Value},
    mir::Operand,
};

/// The scalar opcode for dwords, and the vector opcodes for dwords and for pairs.
fn opcodes(predicate: IntPredicate) -> [Opcode; 3] {
    use IntPredicate::*;
    match predicate {
        Eq => [s_cmp_eq_u32, v_cmp_eq_u32, v_cmp_eq_u64],
        Ne => [s_cmp_lg_u32, v_cmp_ne_u32, v_cmp_ne_u64],
        Ugt => [s_cmp_gt_u32, v_cmp_gt_u32, v_cmp_gt_u64],
        Uge => [s_cmp_ge_u32, v_cmp_ge_u32, v_cmp_ge_u64],
        Ult => [s_cmp_lt_u32, v_cmp_lt_u32, v_cmp_lt_u64],
        Ule => [s_cmp_le_u32, v_cmp_le_u32, v_cmp_le_u64],
        Sgt => [s_cmp_gt_i32, v_cmp_gt_i32, v_cmp_gt_i64],
        Sge => [s_cmp_ge_i32, v_cmp_ge_i32, v_cmp_ge_i64],
        Slt => [s_cmp_lt_i32, v_cmp_lt_i32, v_cmp_lt_i64],
        Sle => [s_cmp_le_i32, v_cmp_le_i32, v_cmp_le_i64],
    }
}

impl Selector<'_> {
    /// A boolean as a mask. One that has left a divergent loop is in a vector register.
    pub(super) fn mask(&mut self, value: Value) -> Operand {
        match self.locations[value] {
            number if number.is_vector() => self.valu(v_cmp_ne_u32, &[Operand::dword(0), number]),
            mask => mask,
        }
    }

    /// Where a value of any type is, with a boolean as a mask.
    pub(super) fn mask_or_location(&mut self, value: Value) -> Operand {
        if self.source.nodes[value].ty == Ty::Bool {
            self.mask(value)
        } else {
            self.locations[value]
        }
    }

    pub(super) fn logic(&mut self, op: IntOp, args: &[Value]) -> Operand {
        let [plain, inverting] = match op {
            IntOp::And => [s_and_b64, s_andn2_b64],
            IntOp::Or => [s_or_b64, s_orn2_b64],
            IntOp::Xor => [s_xor_b64, s_xnor_b64],
            _ => {
                let mask = self.mask(args[0]);
                return self.mask_op(s_not_b64, &[mask]);
            }
        };
        let negated = |value| self.operands_of(value, IntOp::Not).map(|args| args[0]);
        let (opcode, operands) = match (negated(args[0]), negated(args[1])) {
            (_, Some(inner)) => (inverting, [args[0], inner]),
            (Some(inner), _) => (inverting, [args[1], inner]),
            _ => (plain, [args[0], args[1]]),
        };
        let masks = operands.map(|operand| self.mask(operand));
        self.mask_op(opcode, &masks)
    }

    pub(super) fn compare(
        &mut self,
        value: Value,
        predicate: IntPredicate,
        args: &[Value],
    ) -> Operand {
        if self.is_scalar(value) {
            self.set_scc(value);
            let mask = self.mask_op(s_cselect_b64, &[self.wave.all_lanes(), self.wave.no_lanes()]);
            if let Some(data) = self.function.temps.last_mut() {
                data.prefers_vcc = true;
            }
            return mask;
        }
        let operands = [self.locations[args[0]], self.locations[args[1]]];
        self.valu(opcodes(predicate)[usize::from(operands[0].dwords())], &operands)
    }

    /// Puts a uniform condition in SCC.
    pub(super) fn set_scc(&mut self, condition: Value) {
        if self.scc == Some(condition) {
            return;
        }
        let node = &self.source.nodes[condition];
        match node.op {
            Op::Compare(predicate)
                if self.is_scalar(condition) && self.homes[condition] == Some(self.here) =>
            {
                let opcode = match (self.source.nodes[node.args[0]].ty, predicate) {
                    (Ty::B32, _) => opcodes(predicate)[0],
                    (_, IntPredicate::Eq) => s_cmp_eq_u64,
                    _ => s_cmp_lg_u64,
                };
                let sides = [self.locations[node.args[0]], self.locations[node.args[1]]];
                let operands = self.scalar_operands(&sides);
                self.machine(opcode, &[], &operands);
            }
            _ => {
                // This is for its SCC, which says whether any active lane is left.
                let mask = self.mask(condition);
                self.mask_op(s_and_b64, &[mask, self.wave.exec()]);
            }
        }
        self.scc = Some(condition);
    }

    pub(super) fn choose(&mut self, value: Value, args: &[Value]) -> Operand {
        let yes = self.locations[args[1]];
        let no = self.locations[args[2]];
        if self.is_scalar(value) {
            // A copy that an arm needs must not come between SCC and its reader.
            let arms = self.scalar_operands(&[yes, no]);
            self.set_scc(args[0]);
            return self.salu(s_cselect_b32, &arms);
        }
        let mask = self.mask(args[0]);
        self.valu(v_cndmask_b32, &[no, yes, mask])
    }
}
