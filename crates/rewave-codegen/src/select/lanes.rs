//! Operations that move values between lanes, or between a lane and the wave.

use rewave_isa::Opcode;

use super::{Selector, operands::Operands};
use crate::{
    lir::{Op, Value},
    mir::{Bank, Kind, Operand},
};

impl Selector<'_> {
    pub(super) fn across_lanes(&mut self, value: Value) -> Operand {
        let node = &self.source.nodes[value];
        let args: Operands = node.args.iter().map(|&arg| self.locations[arg]).collect();
        let (kind, uses) = match node.op {
            Op::PreferScalar if !self.is_scalar(value) => return args[0],
            Op::ReadLane if args[0].is_vector() => {
                (Kind::Machine(Opcode::v_readlane_b32), vec![args[0], self.lane(args[1])])
            }
            Op::Ballot => {
                let mask = self.mask(node.args[0]);
                let lanes = self.mask_op(Opcode::s_and_b64, &[mask, self.wave.exec()]);
                return if lanes.dwords() == 2 {
                    lanes
                } else {
                    self.collect(Bank::Scalar, &[lanes, Operand::dword(0)])
                };
            }
            Op::WriteLane => {
                let data = self.in_sgprs(args[0]);
                let lane = self.lane(args[1]);
                let rest = self.in_vgprs(args[2]);
                (Kind::Machine(Opcode::v_writelane_b32), vec![data, lane, rest])
            }
            Op::MoveDpp(dpp) => {
                (Kind::MoveDpp(dpp), vec![self.in_vgprs(args[1]), self.in_vgprs(args[0])])
            }
            Op::Permute(opcode, _) => {
                (Kind::Machine(opcode), args.iter().map(|&arg| self.in_vgprs(arg)).collect())
            }
            _ => return self.uniform(args[0]),
        };
        let result = self.result(value);
        self.define(kind, result, &uses);
        if let Op::Permute(_, offset) = node.op {
            self.last_inst().modifiers.offset = offset.into();
        }
        result
    }

    fn lane(&mut self, lane: Operand) -> Operand {
        match self.uniform(lane) {
            lane if let Some(number) = lane.as_constant() => {
                Operand::dword(number as u32 % self.target.wave_size())
            }
            register => register,
        }
    }
}
