//! Expands each machine instruction into those of the hardware.

use rewave_isa::{
    Dpp, Encoding, Flags, Inst, Modifiers, Opcode, Operand, Reg, SdwaSelect, SdwaUnused, Waitcnt,
    convention, target::Features,
};

use super::emitter::Emitter;
use crate::{
    diagnostic::Result,
    finish::{self, Item},
    lir::{BufferAccess, CachePolicy, Counters, Fields, Swizzle},
    mir::{self, Kind, Selection, Source, Wave},
    origin::Purpose,
};

fn physical(operand: &mir::Operand) -> Operand {
    match operand.source() {
        Source::Temp(..) | Source::Physical => Operand::Reg(operand.reg()),
        Source::Const(bits) => Operand::Const(bits),
        Source::Undef => Operand::Const(0),
        Source::Off => Operand::Off,
    }
}

fn set_cache_policy(modifiers: &mut Modifiers, cache: CachePolicy) {
    modifiers.sc0 = cache.sc0;
    modifiers.sc1 = cache.sc1;
    modifiers.nt = cache.nt;
    modifiers.scope = cache.scope;
}

/// Gives a bare instruction its operands and modifiers.
fn translate(inst: &mir::Inst, machine: &mut Inst) {
    // A tied or implicit operand comes last, and has no field.
    for operand in inst.operands.iter().take(machine.opcode.info().operands.len()) {
        machine.operands.push(physical(operand));
    }
    let mir::Modifiers { offset, offset1, neg, abs, clamp, cache, selection, dpp } = inst.modifiers;
    let modifiers = &mut machine.modifiers;
    modifiers.offset = offset;
    modifiers.offset1 = offset1;
    modifiers.neg = neg;
    modifiers.abs = abs;
    modifiers.clamp = clamp;
    set_cache_policy(modifiers, cache);
    match selection {
        Selection::Whole | Selection::WithLowHalf(_) => {}
        Selection::HighHalves(mask) => modifiers.op_sel = mask,
        Selection::Table(table) => modifiers.bitop3 = table,
        Selection::SdwaHighResult => {
            machine.encoding = Encoding::Sdwa;
            modifiers.sdwa.dst_sel = SdwaSelect::Word1;
            modifiers.sdwa.dst_unused = SdwaUnused::Preserve;
        }
        Selection::Packed(Swizzle { low, high, neg }) => {
            // By convention the bits of sources that it does not have are set.
            let unused = 0b111 << inst.uses().len() & 0b111;
            modifiers.op_sel = low;
            modifiers.op_sel_hi = high | unused;
            modifiers.neg = neg;
            modifiers.neg_hi = neg;
        }
        Selection::Mixed { halves, high } => {
            modifiers.op_sel = high;
            modifiers.op_sel_hi = halves;
        }
        Selection::Sdwa { selects, signed } => {
            machine.encoding = Encoding::Sdwa;
            modifiers.sdwa.src_sel = selects;
            modifiers.sdwa.sext = signed;
        }
    }
    if let Some(dpp) = dpp {
        machine.encoding = Encoding::Dpp;
        modifiers.dpp = dpp;
    }
}

impl Emitter<'_> {
    pub(super) fn block(&mut self, data: &mir::BlockData) -> Result<()> {
        for inst in &data.insts {
            if inst.origin.is_some() {
                self.code.cause.at = inst.origin;
            }
            self.instruction(inst, data)?;
            if matches!(inst.kind, Kind::Call { is_tail: true, .. } | Kind::Return) {
                return Ok(());
            }
        }
        // Of two edges, the lanes' have had their moves at the fork, and the wave's have none.
        for links in [&data.logical, &data.linear] {
            if let [only] = &links.edges[..] {
                self.moves(&only.moves);
            }
        }
        if let Some(edge) = data.linear.edges.first() {
            self.code.go_to(edge.target.into());
        }
        Ok(())
    }

    fn instruction(&mut self, inst: &mir::Inst, block: &mir::BlockData) -> Result<()> {
        let operands = &inst.operands;
        match inst.kind {
            Kind::Machine(Opcode::v_writelane_b32) => self.write_lane(inst),
            Kind::Machine(Opcode::s_trap) => self.trap(physical(&operands[0])),
            Kind::Machine(Opcode::s_getpc_b64) => self.program_counter(operands[0].reg()),
            Kind::Machine(Opcode::s_barrier) if self.target.forms(Opcode::s_barrier).is_none() => {
                // The workgroup's own barrier has the number -1.
                self.code.add(Opcode::s_barrier_signal, [Operand::Const(u32::MAX.into())]);
                self.code.add(Opcode::s_barrier_wait, [Operand::Const(u16::MAX.into())]);
            }
            Kind::Machine(opcode) => {
                self.fill_accumulator(inst);
                if let Selection::WithLowHalf(offset) = inst.modifiers.selection {
                    self.code.build(Opcode::ds_read_u16_d16, |low| {
                        low.operands.extend([&operands[0], &operands[2]].map(physical));
                        low.modifiers.offset = offset.into();
                    });
                }
                self.code.build(opcode, |machine| translate(inst, machine));
            }
            Kind::MoveDpp(dpp) => self.move_dpp(inst, dpp),
            Kind::Accumulate(opcode, fields) => self.accumulate(inst, opcode, fields),
            Kind::Buffer(opcode, access) => self.buffer(inst, opcode, access),
            Kind::Collect | Kind::Split => self.copy(inst.definitions(), inst.uses()),
            Kind::Moves(list) => self.moves(&self.function.moves[list as usize]),
            Kind::Address(fixups) => self.address(operands[0].reg(), fixups),
            Kind::Linked(fixup) => {
                let operands = [physical(&operands[0]), Operand::Literal(0)];
                self.with_fixup(Inst::new(Opcode::s_mov_b32, operands), fixup, 0);
            }
            Kind::Wait(counters) => self.wait(counters),
            Kind::Schedule(_) => self.code.keep_order(),
            Kind::Async(step) => self.code.item(Item::Async(step)),
            Kind::Call { address: None, is_tail: false } => {
                let operands = [convention::RETURN_ADDRESS.into(), physical(&inst.uses()[0])];
                self.code.add(Opcode::s_swappc_b64, operands);
            }
            Kind::Call { address, is_tail } => self.call(address, is_tail),
            Kind::Return if self.info.kernel.is_some() => self.code.add(Opcode::s_endpgm, []),
            Kind::Return => self.leave_to(convention::RETURN_ADDRESS),
            Kind::Assembly(site) => {
                self.inline_assembly(site, inst).map_err(|error| error.at(inst.origin))?;
            }
            Kind::Fork => self.fork(inst, &block.logical.edges),
            Kind::Branch(opcode) => self.code.branch(opcode, block.linear.edges[1].target.into()),
            Kind::Entry => {}
        }
        Ok(())
    }

    /// Does each edge's moves, in only the lanes that take it where that matters.
    fn fork(&mut self, fork: &mir::Inst, edges: &[mir::Edge]) {
        let wave = Wave(self.target);
        let saved = physical(&fork.operands[0]);
        let condition = physical(&fork.operands[1]);
        for edge in edges {
            if !edge.needs_mask {
                self.moves(&edge.moves);
                continue;
            }
            let narrow =
                if edge.when { Opcode::s_and_saveexec_b64 } else { Opcode::s_andn1_saveexec_b64 };
            self.code.add(wave.opcode(narrow), [saved, condition]);
            self.moves(&edge.moves);
            self.code.add(wave.opcode(Opcode::s_mov_b64), [self.target.exec().into(), saved]);
        }
    }

    /// Copies the operand that an instruction updates to its result, unless they are the same.
    fn fill_accumulator(&mut self, inst: &mir::Inst) {
        if let Some(&accumulator) = inst.accumulator() {
            // The instruction reads it even if nothing reads the result.
            let mut result = inst.operands[0];
            result.set_last(false);
            self.copy(&[result], &[accumulator]);
        }
    }

    fn write_lane(&mut self, inst: &mir::Inst) {
        self.fill_accumulator(inst);
        let [result, value, mut lane] = [0, 1, 2].map(|index| physical(&inst.operands[index]));
        // The value and the lane cannot both come over the constant bus, unless one is `m0`.
        if lane.reg().is_some() {
            self.code.add(Opcode::s_mov_b32, [Reg::M0.into(), lane]);
            lane = Reg::M0.into();
        }
        self.code.add(Opcode::v_writelane_b32, [result, value, lane]);
    }

    fn move_dpp(&mut self, inst: &mir::Inst, dpp: Dpp) {
        self.fill_accumulator(inst);
        let mut machine = Inst::new(Opcode::v_mov_b32, inst.operands[..2].iter().map(physical));
        machine.encoding = Encoding::Dpp;
        machine.modifiers.dpp = dpp;
        self.code.push(machine);
    }

    fn accumulate(&mut self, inst: &mir::Inst, opcode: Opcode, fields: Fields) {
        if opcode.is(Flags::TIED) {
            self.fill_accumulator(inst);
        }
        let operands = &inst.operands;
        let mut machine = match opcode.info().sources() {
            // A swap updates both of its registers, which here are a pair.
            [] => Inst::new(opcode, [0, 1].map(|dword| operands[0].reg().dword(dword))),
            sources => Inst::new(opcode, operands[..=sources.len()].iter().map(physical)),
        };
        if opcode.unscaled().is_some() {
            // The accumulator has come last, and the scales belong there.
            machine.operands[3..].rotate_right(1);
        }
        let Fields { neg, op_sel, scale_bytes: [a, b], clamp, cbsz, abid, blgp } = fields;
        machine.modifiers = Modifiers { neg, op_sel, clamp, cbsz, abid, blgp, ..machine.modifiers };
        if opcode.unscaled().is_some() {
            machine.modifiers.op_sel = (a % 2) | (b % 2) << 1;
            machine.modifiers.op_sel_hi = (a / 2) | (b / 2) << 1;
        }
        self.code.push(machine);
    }

    fn buffer(&mut self, inst: &mir::Inst, opcode: Opcode, access: BufferAccess) {
        self.fill_accumulator(inst);
        let (address, data) = inst.uses().split_at(3);
        // One field holds the result or the data, and for an atomic both.
        let data = inst.definitions().first().unwrap_or_else(|| &data[0]);
        let mut machine = Inst::new(opcode, [data].into_iter().chain(address).map(physical));
        machine.modifiers.offset = access.offset.into();
        machine.modifiers.offen = address[0].is_register();
        machine.modifiers.idxen = access.is_indexed;
        set_cache_policy(&mut machine.modifiers, access.cache);
        self.code.push(machine);
    }

    fn wait(&mut self, counters: Counters) {
        let mut wait = Waitcnt::NONE;
        if counters.vm {
            wait.vm = 0;
            if self.target.has(Features::STORE_COUNTER) {
                wait.vs = 0;
            }
        }
        if counters.lgkm {
            wait.lgkm = 0;
        }
        self.code.item(Item::SoftWait(wait));
    }

    /// Without fixups, the callee's address is already in the pair.
    fn call(&mut self, fixups: Option<u32>, is_tail: bool) {
        let pair = if is_tail { convention::TAIL_CALL_ADDRESS } else { convention::RETURN_ADDRESS };
        if let Some(fixups) = fixups {
            self.address(pair, fixups);
        }
        if is_tail {
            self.leave_to(pair);
        } else {
            self.code.add(Opcode::s_swappc_b64, [pair.into(), pair.into()]);
        }
    }

    fn leave_to(&mut self, address: Reg) {
        self.with_purpose(Purpose::Frame, Self::epilogue);
        self.code.add(Opcode::s_setpc_b64, [address.into()]);
    }

    fn with_fixup(&mut self, inst: Inst, fixup: u32, addend: i64) {
        let kind = self.source.fixups[fixup as usize].clone();
        self.code.item(Item::Fixup(inst, Box::new(kind), addend));
    }

    fn program_counter(&mut self, pair: Reg) {
        for inst in finish::program_counter(self.target, pair) {
            self.code.push(inst);
        }
    }

    fn address(&mut self, pair: Reg, fixups: u32) {
        self.program_counter(pair);
        // The addends are how far each literal lies after the first addition's start.
        for (half, opcode, addend) in [(0, Opcode::s_add_u32, 4), (1, Opcode::s_addc_u32, 12)] {
            let reg = pair.dword(half).into();
            let addition = Inst::new(opcode, [reg, reg, Operand::Literal(0)]);
            self.with_fixup(addition, fixups + u32::from(half), addend);
        }
    }
}
