//! The hazards of the GFX11 family. Wait states cure none of them: each takes an
//! `s_waitcnt_depctr`, or another vector instruction in between. GFX12 keeps only those of permutes
//! and WMMA.

use rewave_isa::{Field, Flags, Format, Inst, Opcode, Reg, depctr};

use super::dataflow::{self, Debts, join_nearest};
use super::rules::Rules;
use super::{Block, Item, Padding, Repair, immediate};

/// What makes a recent vector result unsafe to read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Transcendental,
    /// In wave64: unsafe beside a result from before `exec` changed.
    Plain,
    BeforeExecChanged,
    Wmma,
}

impl Source {
    /// How many vector instructions in between make it safe.
    fn duration(self) -> u8 {
        match self {
            Source::Transcendental => 6,
            Source::Plain | Source::BeforeExecChanged => 8,
            Source::Wmma => 1,
        }
    }
}

#[derive(Clone, Default)]
struct Unsettled {
    /// With the vector instructions since.
    results: Vec<((Reg, Source), u8)>,
    follows_cmpx: bool,
    /// In wave64, a bit for each scalar register that vector arithmetic may be reading as a mask.
    masks: u128,
    /// The fields of `s_waitcnt_depctr` that the last instruction made necessary.
    owed: u16,
}

impl Debts for Unsettled {
    fn join(&mut self, other: &Unsettled) -> bool {
        let before = (self.follows_cmpx, self.masks, self.owed);
        self.follows_cmpx |= other.follows_cmpx;
        self.masks |= other.masks;
        self.owed |= other.owed;
        join_nearest(&mut self.results, &other.results)
            | (before != (self.follows_cmpx, self.masks, self.owed))
    }
}

/// SGPRs and `vcc`.
pub(super) fn bits(reg: Reg) -> u128 {
    reg.range().filter(|&number| number < Reg::FIRST_TTMP.into()).map(|number| 1 << number).sum()
}

pub(super) fn settle(
    rules: Rules,
    is_kernel: bool,
    blocks: &[Block],
    padding: &mut [Vec<Padding>],
) {
    let unknown = Unsettled {
        follows_cmpx: true,
        masks: if rules.has_wide_wave_hazards { u128::MAX } else { 0 },
        ..Unsettled::default()
    };
    let on_entry = if is_kernel { Unsettled::default() } else { unknown.clone() };
    dataflow::solve(blocks, padding, on_entry, |unsettled, items, padding| {
        let inst = items[0].inst();
        if inst.is_none() && !matches!(items[0], Item::Branch(..)) {
            return;
        }
        padding.depctr = depctr::NONE & !std::mem::take(&mut unsettled.owed);
        let Some(inst) = inst else { return };
        if unsettled.needs_results(inst) {
            padding.depctr &= depctr::VA_VDST;
        }
        unsettled.wait(padding.depctr);
        padding.repair = unsettled.spacer(inst);
        if padding.repair.is_some() {
            unsettled.pass_vector_instruction();
        }
        if inst.opcode.is(Flags::CALL) {
            *unsettled = unknown.clone();
            unsettled.overwrite_masks(inst);
        } else {
            unsettled.issue(rules, inst);
        }
    });
}

pub(super) fn leaves(inst: &Inst) -> bool {
    inst.opcode.is(Flags::CALL) || inst.opcode == Opcode::s_setpc_b64
}

impl Unsettled {
    fn holds(&self, source: Source, mut regs: impl Iterator<Item = Reg>) -> bool {
        !self.results.is_empty()
            && regs.any(|reg| {
                self.results.iter().any(|&((known, from), _)| from == source && known.overlaps(reg))
            })
    }

    fn needs_results(&self, inst: &Inst) -> bool {
        if leaves(inst) {
            return self.results.iter().any(|&((_, source), _)| source != Source::Wmma);
        }
        inst.opcode.format().is_valu()
            && (self.holds(Source::Transcendental, inst.read())
                || self.holds(Source::BeforeExecChanged, inst.read())
                    && self.holds(Source::Plain, inst.read()))
    }

    fn spacer(&self, inst: &Inst) -> Option<Repair> {
        // A sparse product's third source is its indices.
        let count = 2 + usize::from(inst.opcode.is(Flags::TIED));
        let factors = || inst.sources().iter().take(count).filter_map(|operand| operand.reg());
        match inst.opcode {
            opcode if opcode.permutes_rows() || opcode == Opcode::v_permlane64_b32 => {
                factors().next().filter(|_| self.follows_cmpx).map(Repair::MoveInPlace)
            }
            opcode if opcode.is(Flags::WMMA) => {
                self.holds(Source::Wmma, factors()).then_some(Repair::VectorNop)
            }
            _ => (leaves(inst) && !self.results.is_empty()).then_some(Repair::VectorNop),
        }
    }

    fn wait(&mut self, fields: u16) {
        if fields >> 12 == 0 {
            self.results.retain(|&((_, source), _)| source == Source::Wmma);
        }
    }

    fn pass_vector_instruction(&mut self) {
        self.results.retain_mut(|((_, source), since)| {
            *since += 1;
            *since < source.duration()
        });
    }

    fn add(&mut self, reg: Reg, source: Source, since: u8) {
        join_nearest(&mut self.results, &[((reg, source), since)]);
    }

    fn issue(&mut self, rules: Rules, inst: &Inst) {
        let is_wide = rules.has_wide_wave_hazards;
        let (opcode, format) = (inst.opcode, inst.opcode.format());
        let changes_exec =
            opcode.is(Flags::WRITES_EXEC) || inst.written().any(|reg| reg.overlaps(Reg::EXEC));
        if is_wide && (format.is_valu() || format.is_salu()) {
            self.overwrite_masks(inst);
        }
        if is_wide && changes_exec {
            // A result between two changes is on the later side of the first one still.
            let is_second = self.results.iter().any(|it| it.0.1 == Source::BeforeExecChanged);
            for ((reg, source), since) in std::mem::take(&mut self.results) {
                if source == Source::Plain {
                    self.add(reg, Source::BeforeExecChanged, since);
                }
                if source != Source::Plain || is_second {
                    self.add(reg, source, since);
                }
            }
        }
        if opcode == Opcode::s_waitcnt_depctr {
            self.wait(immediate(inst));
        } else if format.is_vmem() || format == Format::Ds {
            self.wait(depctr::VA_VDST);
        } else if format.is_valu() {
            self.pass_vector_instruction();
            self.follows_cmpx = changes_exec || self.follows_cmpx && opcode == Opcode::v_nop;
            let sources = [
                (rules.has_trans_use_hazard && opcode.is(Flags::TRANS), Source::Transcendental),
                (opcode.is(Flags::WMMA), Source::Wmma),
                (is_wide, Source::Plain),
            ];
            for (_, source) in sources.into_iter().filter(|&(applies, _)| applies) {
                inst.written()
                    .filter(|reg| reg.is_vector())
                    .for_each(|reg| self.add(reg, source, 0));
            }
            if is_wide {
                let mask = opcode
                    .info()
                    .position(Field::MaskSrc)
                    .and_then(|at| inst.operands.get(at)?.reg());
                self.masks |=
                    mask.or(opcode.is(Flags::READS_VCC).then_some(Reg::VCC)).map_or(0, bits);
            }
        }
    }

    fn overwrite_masks(&mut self, inst: &Inst) {
        for reg in inst.written() {
            if self.masks & bits(reg) == 0 {
                continue;
            }
            self.masks &= !bits(reg);
            self.owed |= !match (inst.opcode.format().is_salu(), reg.is_sgpr()) {
                (true, _) => depctr::SA_SDST,
                (false, true) => depctr::VA_SDST,
                (false, false) => depctr::VA_VCC,
            };
        }
    }
}
