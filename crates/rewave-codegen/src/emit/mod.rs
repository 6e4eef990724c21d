//! Allocated machine IR to the hardware's instructions, with the frame built round them.

mod assembly;
mod dual;
mod frame;
mod layout;
mod moves;
mod trap;

use rewave_isa::{
    Encoding, Flags, Inst, Modifiers, Opcode, Operand, Reg, Target, Waitcnt,
    code::{FixupKind, RegisterCounts},
    target::Features,
};

use self::{
    frame::Frame,
    layout::{Causes, Label, Piece},
};
use crate::{
    Cause, FunctionInfo, Pass, Purpose,
    allocate::{Allocation, Input, fill_registers},
    convention,
    diagnostic::Result,
    finish::{self, Item},
    index::Table,
    lir,
    mir::{self, Kind, Location, Source, Wave},
};

pub(crate) struct Emitted {
    pub(crate) blocks: Vec<finish::Block>,
    pub(crate) causes: Causes,
    pub(crate) frame_bytes: u32,
    pub(crate) implicit_registers: RegisterCounts,
}

struct Emitter<'a> {
    target: Target,
    info: &'a FunctionInfo,
    source: &'a lir::Function,
    function: &'a mir::Function,
    allocation: &'a Allocation,
    frame: Frame,
    cause: Cause,
    /// Whether two instructions may be issued as one.
    pairs: bool,
    /// In layout order. The last is being filled.
    pieces: Vec<Piece>,
    /// Where the cause changes, by piece and item.
    causes: Vec<(usize, usize, Cause)>,
    /// The piece that each label stands for. The first labels are the blocks'.
    labels: Table<Label, usize>,
}

pub(crate) fn emit(
    target: Target,
    info: &FunctionInfo,
    source: &lir::Function,
    function: &mir::Function,
    allocation: &Allocation,
) -> Result<Emitted> {
    let frame = Frame::lay_out(target, info, source, function, allocation)?;
    let labels = Table::filled(0, function.blocks.len());
    let mut emitter = Emitter {
        target,
        info,
        source,
        function,
        allocation,
        frame,
        cause: Cause::default(),
        pairs: info.passes.contains(Pass::DualIssue) && target.wave_size() == 32,
        pieces: Vec::with_capacity(function.blocks.len()),
        causes: Vec::with_capacity(source.nodes.len() / 2),
        labels,
    };
    for (block, data) in function.blocks.entries() {
        emitter.start(Label(block.0));
        emitter.piece().items.reserve(data.insts.len() + data.insts.len().div_ceil(4));
        if block == mir::Function::ENTRY {
            emitter.with_purpose(Purpose::Frame, Emitter::prologue);
        }
        emitter.block(data)?;
    }
    let header = emitter.preload_header();
    let (blocks, causes) = layout::lay_out(emitter.pieces, emitter.causes, &emitter.labels, header);
    Ok(Emitted {
        blocks,
        causes,
        frame_bytes: emitter.frame.bytes,
        implicit_registers: implicit_registers(source, function),
    })
}

/// The registers that calls and inline assembly use though no instruction may mention them.
fn implicit_registers(source: &lir::Function, function: &mir::Function) -> RegisterCounts {
    let mut counts = RegisterCounts { vcc: !source.calls.is_empty(), ..RegisterCounts::default() };
    let insts = function.blocks.iter().flat_map(|data| &data.insts);
    let opaque = insts
        .filter(|inst| matches!(inst.kind, Kind::Call { .. } | Kind::Assembly(_) | Kind::Return));
    let operands = opaque
        .flat_map(|inst| &inst.operands)
        .filter(|operand| operand.is_register())
        .map(|operand| operand.reg());
    for reg in operands.chain(source.named_registers()) {
        counts.add(reg);
        counts.vcc |= reg.is_scalar() && !reg.is_sgpr();
    }
    counts
}

fn physical(operand: &mir::Operand) -> Operand {
    match operand.source() {
        Source::Temp(..) | Source::Physical => Operand::Reg(operand.reg()),
        Source::Const(bits) => Operand::Const(bits),
        Source::Undef => Operand::Const(0),
        Source::Off => Operand::Off,
    }
}

/// Whether the two lists cover the same consecutive registers, as allocation tries to arrange.
fn is_in_place(to: &[mir::Operand], from: &[mir::Operand]) -> bool {
    let span = |list: &[mir::Operand]| {
        let start = list.first()?.reg().range().start;
        let follows = |end, it: &mir::Operand| {
            (it.is_register() && it.reg().range().start == end).then(|| it.reg().range().end)
        };
        Some(start..list.iter().try_fold(start, follows)?)
    };
    span(to).is_some_and(|to| Some(to) == span(from))
}

/// Gives a bare instruction its operands and modifiers.
fn translate(inst: &mir::Inst, machine: &mut Inst) {
    for operand in inst.operands.iter().take(machine.opcode.info().operands.len()) {
        machine.operands.push(physical(operand));
    }
    let mir::Modifiers { offset, offset1, neg, abs, clamp, cache, swizzle, dpp, source_byte } =
        inst.modifiers;
    let m = &mut machine.modifiers;
    (m.offset, m.offset1, m.neg, m.abs, m.clamp) = (offset, offset1, neg, abs, clamp);
    lir::CachePolicy { sc0: m.sc0, sc1: m.sc1, nt: m.nt, scope: m.scope } = cache;
    if let Some(lir::Swizzle { low, high, neg }) = swizzle {
        let unused = 7 << inst.uses().len() & 7;
        (m.op_sel, m.op_sel_hi, m.neg, m.neg_hi) = (low, high | unused, neg, neg);
    }
    if let Some(dpp) = dpp {
        (machine.encoding, m.dpp) = (Encoding::Dpp, dpp);
    }
    if let Some(byte) = source_byte {
        machine.encoding = Encoding::Sdwa;
        m.sdwa.src_sel[0] = byte;
    }
}

impl Emitter<'_> {
    fn start(&mut self, label: Label) {
        self.labels[label] = self.pieces.len();
        self.pieces.push(Piece::default());
    }

    fn piece(&mut self) -> &mut Piece {
        self.pieces.last_mut().expect("a block has been started")
    }

    fn item(&mut self, item: Item) {
        self.piece().items.push(item);
        self.note_cause();
    }

    /// That of the last item.
    fn note_cause(&mut self) {
        let (piece, item) = (self.pieces.len() - 1, self.piece().items.len() - 1);
        if self.causes.last().is_none_or(|last| (last.0, last.2) != (piece, self.cause)) {
            self.causes.push((piece, item, self.cause));
        }
    }

    fn push(&mut self, inst: Inst) {
        self.build(inst.opcode, |place| *place = inst);
    }

    /// Adds an instruction that is filled in where it lies, as it is too large to move cheaply.
    #[inline]
    fn build(&mut self, opcode: Opcode, fill: impl FnOnce(&mut Inst)) {
        if let Item::Inst(inst) = self.piece().items.push_mut(Item::Inst(Inst::bare(opcode))) {
            fill(inst);
        }
        if !(self.pairs && self.pair_last_two()) {
            self.note_cause();
        }
    }

    /// Says whether they could be issued as one.
    fn pair_last_two(&mut self) -> bool {
        let is_alike = self.causes.last().is_some_and(|last| last.2.purpose == self.cause.purpose);
        let (target, items) = (self.target, &mut self.piece().items);
        if let [.., Item::Inst(first), Item::Inst(second)] = &mut items[..]
            && is_alike
            && let Some(both) = dual::pair(target, first, second)
        {
            *first = both;
            items.pop();
            return true;
        }
        false
    }

    /// Marks what `emit` adds, unless it is part of something that is marked already.
    fn with_purpose<T>(&mut self, purpose: Purpose, emit: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.cause.purpose;
        self.cause.purpose = if outer == Purpose::Program { purpose } else { outer };
        let result = emit(self);
        self.cause.purpose = outer;
        result
    }

    /// Not for atomics, whose modifiers depend on their operands.
    fn add<const N: usize>(&mut self, opcode: Opcode, operands: [Operand; N]) {
        self.build(opcode, |inst| inst.operands.extend(operands));
    }

    fn block(&mut self, data: &mir::BlockData) -> Result<()> {
        let label = |edge: &mir::Edge| Label(edge.target.0);
        for inst in &data.insts {
            self.cause.at = inst.origin.or(self.cause.at);
            match inst.kind {
                Kind::Fork => self.fork(inst, &data.logical.edges),
                Kind::Branch(opcode) => {
                    self.piece().branch = Some((opcode, label(&data.linear.edges[1])))
                }
                _ => self.instruction(inst)?,
            }
            if matches!(inst.kind, Kind::Call { is_tail: true, .. } | Kind::Return) {
                return Ok(());
            }
        }
        for links in [&data.logical, &data.linear] {
            if let [only] = &links.edges[..] {
                self.moves(&only.moves);
            }
        }
        self.piece().next = data.linear.edges.first().map(label);
        Ok(())
    }

    fn fork(&mut self, fork: &mir::Inst, edges: &[mir::Edge]) {
        let (exec, saved, condition) =
            (self.target.exec().into(), physical(&fork.operands[0]), physical(&fork.operands[1]));
        for edge in edges {
            if edge.needs_mask {
                let narrow = if edge.when {
                    Opcode::s_and_saveexec_b64
                } else {
                    Opcode::s_andn1_saveexec_b64
                };
                self.add(Wave(self.target).opcode(narrow), [saved, condition]);
            }
            self.moves(&edge.moves);
            if edge.needs_mask {
                self.add(Wave(self.target).opcode(Opcode::s_mov_b64), [exec, saved]);
            }
        }
    }

    fn instruction(&mut self, inst: &mir::Inst) -> Result<()> {
        let operands = &inst.operands;
        match inst.kind {
            Kind::Machine(Opcode::v_writelane_b32) => {
                self.fill_accumulator(inst);
                // The value and the lane cannot both come over the constant bus, unless one is `m0`.
                let mut lane = physical(&operands[2]);
                if lane.reg().is_some() {
                    self.add(Opcode::s_mov_b32, [Reg::M0.into(), lane]);
                    lane = Reg::M0.into();
                }
                self.add(
                    Opcode::v_writelane_b32,
                    [physical(&operands[0]), physical(&operands[1]), lane],
                );
            }
            Kind::Machine(Opcode::s_trap) => self.trap(physical(&operands[0])),
            Kind::Machine(Opcode::s_getpc_b64) => self.program_counter(operands[0].reg()),
            Kind::Machine(Opcode::s_barrier) if self.target.forms(Opcode::s_barrier).is_none() => {
                // The workgroup's own barrier has the number -1.
                self.add(Opcode::s_barrier_signal, [Operand::Const(u32::MAX.into())]);
                self.add(Opcode::s_barrier_wait, [Operand::Const(u16::MAX.into())]);
            }
            Kind::Machine(opcode) => self.build(opcode, |machine| translate(inst, machine)),
            Kind::MoveDpp(dpp) => {
                self.fill_accumulator(inst);
                let plain =
                    Inst::new(Opcode::v_mov_b32, [physical(&operands[0]), physical(&operands[1])]);
                self.push(Inst {
                    encoding: Encoding::Dpp,
                    modifiers: Modifiers { dpp, ..plain.modifiers },
                    ..plain
                });
            }
            Kind::Accumulate(opcode, lir::Fields { neg, op_sel, clamp, cbsz, abid, blgp }) => {
                if opcode.is(Flags::TIED) {
                    self.fill_accumulator(inst);
                }
                let mut plain = match opcode.info().sources() {
                    // A swap updates both of its registers, which here are a pair.
                    [] => Inst::new(opcode, [0, 1].map(|dword| operands[0].reg().dword(dword))),
                    sources => Inst::new(opcode, operands[..=sources.len()].iter().map(physical)),
                };
                if opcode.unscaled().is_some() {
                    // The accumulator has come last, and the scales belong there.
                    plain.operands[3..].rotate_right(1);
                }
                self.push(Inst {
                    modifiers: Modifiers {
                        neg,
                        op_sel,
                        clamp,
                        cbsz,
                        abid,
                        blgp,
                        ..plain.modifiers
                    },
                    ..plain
                });
            }
            Kind::Buffer(opcode, access) => {
                self.fill_accumulator(inst);
                let data = inst.definitions().first().unwrap_or(&operands[operands.len() - 1]);
                let mut machine =
                    Inst::new(opcode, [data].into_iter().chain(&inst.uses()[..3]).map(physical));
                let (offset, lir::CachePolicy { sc0, sc1, nt, scope }) =
                    (access.offset.into(), access.cache);
                machine.modifiers = Modifiers {
                    offset,
                    sc0,
                    sc1,
                    nt,
                    scope,
                    offen: inst.uses()[0].is_register(),
                    idxen: access.is_indexed,
                    ..machine.modifiers
                };
                self.push(machine);
            }
            Kind::Collect | Kind::Split => self.copy(inst.definitions(), inst.uses()),
            Kind::Moves(list) => self.moves(&self.function.moves[list as usize]),
            Kind::Address(fixup) => self.address(operands[0].reg(), fixup),
            Kind::Linked(fixup) => self.with_fixup(
                Inst::new(Opcode::s_mov_b32, [physical(&operands[0]), Operand::Literal(0)]),
                fixup,
                0,
            ),
            Kind::Wait(counters) => {
                let field = |wanted| if wanted { 0 } else { u8::MAX };
                let vs = field(counters.vm && self.target.has(Features::STORE_COUNTER));
                let wait = Waitcnt {
                    vm: field(counters.vm),
                    vs,
                    lgkm: field(counters.lgkm),
                    ..Waitcnt::NONE
                };
                self.item(Item::SoftWait(wait));
            }
            Kind::Async(step) => self.item(Item::Async(step)),
            Kind::Call { address, is_tail } => {
                let reg = if is_tail {
                    convention::TAIL_CALL_ADDRESS
                } else {
                    convention::RETURN_ADDRESS
                };
                address.into_iter().for_each(|fixup| self.address(reg, fixup));
                if is_tail {
                    self.with_purpose(Purpose::Frame, Self::epilogue);
                    self.add(Opcode::s_setpc_b64, [reg.into()]);
                } else {
                    self.add(Opcode::s_swappc_b64, [reg.into(), reg.into()]);
                }
            }
            Kind::Return if self.info.kernel.is_some() => self.push(Inst::bare(Opcode::s_endpgm)),
            Kind::Return => {
                self.with_purpose(Purpose::Frame, Self::epilogue);
                self.add(Opcode::s_setpc_b64, [convention::RETURN_ADDRESS.into()]);
            }
            Kind::Assembly(site) => {
                self.inline_assembly(site, inst).map_err(|error| error.at(inst.origin))?
            }
            Kind::Entry | Kind::Fork | Kind::Branch(_) => {}
        }
        Ok(())
    }

    fn fill_accumulator(&mut self, inst: &mir::Inst) {
        if let Some(&accumulator) = inst.accumulator() {
            let mut result = inst.operands[0];
            result.set_last(false);
            self.copy(&[result], &[accumulator]);
        }
    }

    /// Copies dword by dword from the operands in `from` to those in `to`, all at once.
    fn copy(&mut self, to: &[mir::Operand], from: &[mir::Operand]) {
        if is_in_place(to, from) {
            return;
        }
        let inputs = from.iter().flat_map(|operand| {
            (0..operand.dwords()).map(|dword| match operand.source() {
                Source::Temp(..) | Source::Physical => {
                    Some(Input::From(Location::Register(operand.reg().dword(dword).first)))
                }
                Source::Const(bits) => Some(Input::Constant((bits >> (32 * dword)) as u32)),
                Source::Undef | Source::Off => None,
            })
        });
        let outputs = to.iter().flat_map(|operand| {
            operand.reg().range().map(move |number| (!operand.is_last()).then_some(number as u16))
        });
        let mut moves = Vec::new();
        fill_registers(outputs.zip(inputs).filter_map(|(to, from)| to.zip(from)), &mut moves);
        self.moves(&moves);
    }

    fn with_fixup(&mut self, inst: Inst, fixup: u32, addend: i64) {
        let kind: FixupKind = self.source.fixups[fixup as usize].clone();
        self.item(Item::Fixup(inst, Box::new(kind), addend));
    }

    fn program_counter(&mut self, pair: Reg) {
        finish::program_counter(self.target, pair).for_each(|inst| self.push(inst));
    }

    fn address(&mut self, pair: Reg, fixups: u32) {
        self.program_counter(pair);
        // The addends are how far each literal lies after the first addition's start.
        for (half, opcode, addend) in [(0, Opcode::s_add_u32, 4), (1, Opcode::s_addc_u32, 12)] {
            let reg = pair.dword(half).into();
            self.with_fixup(
                Inst::new(opcode, [reg, reg, Operand::Literal(0)]),
                fixups + u32::from(half),
                addend,
            );
        }
    }
}
