//! The hazards of the GFX11 family. Wait states cure none of them: each takes an
//! `s_waitcnt_depctr`, or another vector instruction in between. GFX12 keeps only those of permutes
//! and WMMA.
//!
//! | Hazard | Cure |
//! |---|---|
//! | Vector arithmetic reads a recent transcendental result | Wait for vector results |
//! | In wave64, it reads recent results from both sides of a change of `exec` | The same |
//! | In wave64, an SGPR is overwritten after it was read as a mask | Wait for that write |
//! | A permute follows a vector write of `exec` | A move in between |
//! | A WMMA multiplies the result of the one just before | `v_nop` in between |

use rewave_isa::{Field, Flags, Format, Inst, Opcode, Reg, depctr};

use super::{
    dataflow::{self, Lattice, join_flag, join_nearest},
    item::{Block, Item, immediate, leaves_function},
    padding::{Padding, Repair},
    rules::Rules,
};

/// What makes a recent vector result unsafe to read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Danger {
    Transcendental,
    /// In wave64: unsafe beside a result from before `exec` changed.
    Plain,
    BeforeExecChanged,
    Wmma,
}

impl Danger {
    /// How many vector instructions in between make it safe.
    fn duration(self) -> u8 {
        match self {
            Danger::Transcendental => 6,
            Danger::Plain | Danger::BeforeExecChanged => 8,
            Danger::Wmma => 1,
        }
    }
}

#[derive(Clone, Default)]
struct Hazards {
    /// With the vector instructions since.
    results: Vec<((Reg, Danger), u8)>,
    follows_cmpx: bool,
    /// In wave64, a bit for each scalar register that vector arithmetic may be reading as a mask.
    masks: u128,
    /// The fields of `s_waitcnt_depctr` that the last instruction made necessary.
    required: u16,
}

impl Lattice for Hazards {
    fn join(&mut self, other: &Hazards) -> bool {
        let adds_bits = other.masks & !self.masks != 0 || other.required & !self.required != 0;
        self.masks |= other.masks;
        self.required |= other.required;
        adds_bits
            | join_flag(&mut self.follows_cmpx, other.follows_cmpx)
            | join_nearest(&mut self.results, &other.results)
    }
}

/// A bit for each SGPR, or half of `vcc`, that `reg` covers.
pub(super) fn sgpr_bits(reg: Reg) -> u128 {
    reg.range().filter(|&number| number < Reg::FIRST_TTMP.into()).map(|number| 1 << number).sum()
}

pub(super) fn insert(
    rules: Rules,
    is_kernel: bool,
    blocks: &[Block],
    padding: &mut [Vec<Padding>],
) {
    let on_entry = if is_kernel { Hazards::default() } else { Hazards::from_other_function(rules) };
    dataflow::solve(blocks, padding, on_entry, |hazards, items, padding| {
        hazards.step(rules, &items[0], padding);
    });
}

impl Hazards {
    /// A caller or a callee waits for its results, but may leave the rest.
    fn from_other_function(rules: Rules) -> Hazards {
        let masks = if rules.has_wide_wave_hazards { u128::MAX } else { 0 };
        Hazards { follows_cmpx: true, masks, ..Hazards::default() }
    }

    #[inline]
    fn step(&mut self, rules: Rules, item: &Item, padding: &mut Padding) {
        let inst = item.inst();
        if inst.is_none() && !matches!(item, Item::Branch(..)) {
            return;
        }
        padding.depctr = depctr::NONE & !self.required;
        self.required = 0;
        let Some(inst) = inst else { return };
        if self.needs_results(inst) {
            padding.depctr &= depctr::VA_VDST;
        }
        self.wait(padding.depctr);
        padding.repair = self.spacer(inst);
        if padding.repair.is_some() {
            self.pass_vector_instruction();
        }
        if inst.opcode.is(Flags::CALL) {
            *self = Hazards::from_other_function(rules);
            // It writes the return address.
            self.overwrite_masks(inst);
        } else {
            self.issue(rules, inst);
        }
    }

    /// Whether any of the registers holds a recent result with this danger.
    fn holds(&self, danger: Danger, mut regs: impl Iterator<Item = Reg>) -> bool {
        !self.results.is_empty()
            && regs.any(|reg| {
                self.results.iter().any(|&((known, from), _)| from == danger && known.overlaps(reg))
            })
    }

    fn needs_results(&self, inst: &Inst) -> bool {
        if leaves_function(inst) {
            return self.results.iter().any(|&((_, danger), _)| danger != Danger::Wmma);
        }
        inst.opcode.format().is_valu()
            && (self.holds(Danger::Transcendental, inst.read())
                || self.holds(Danger::BeforeExecChanged, inst.read())
                    && self.holds(Danger::Plain, inst.read()))
    }

    /// The vector instruction that must come before this one, if any must.
    fn spacer(&self, inst: &Inst) -> Option<Repair> {
        // A sparse product's third source is its indices.
        let count = 2 + usize::from(inst.opcode.is(Flags::TIED));
        let factors = || inst.sources().iter().take(count).filter_map(|operand| operand.reg());
        match inst.opcode {
            opcode if opcode.permutes_rows() || opcode == Opcode::v_permlane64_b32 => {
                if self.follows_cmpx { factors().next().map(Repair::MoveInPlace) } else { None }
            }
            opcode if opcode.is(Flags::WMMA) => {
                self.holds(Danger::Wmma, factors()).then_some(Repair::VectorNop)
            }
            _ => (leaves_function(inst) && !self.results.is_empty()).then_some(Repair::VectorNop),
        }
    }

    fn wait(&mut self, fields: u16) {
        if fields >> 12 == 0 {
            self.results.retain(|&((_, danger), _)| danger == Danger::Wmma);
        }
    }

    fn pass_vector_instruction(&mut self) {
        self.results.retain_mut(|((_, danger), since)| {
            *since += 1;
            *since < danger.duration()
        });
    }

    fn add(&mut self, reg: Reg, danger: Danger, since: u8) {
        join_nearest(&mut self.results, &[((reg, danger), since)]);
    }

    fn issue(&mut self, rules: Rules, inst: &Inst) {
        let format = inst.opcode.format();
        let changes_exec =
            inst.opcode.is(Flags::WRITES_EXEC) || inst.written().any(|reg| reg.overlaps(Reg::EXEC));
        if rules.has_wide_wave_hazards {
            if format.is_valu() || format.is_salu() {
                self.overwrite_masks(inst);
            }
            if changes_exec {
                self.change_exec();
            }
        }
        if inst.opcode == Opcode::s_waitcnt_depctr {
            self.wait(immediate(inst));
        } else if format.is_vmem() || format == Format::Ds {
            // These wait for all vector results by themselves.
            self.wait(depctr::VA_VDST);
        } else if format.is_valu() {
            self.follows_cmpx = changes_exec || self.follows_cmpx && inst.opcode == Opcode::v_nop;
            self.issue_vector(rules, inst);
        }
    }

    fn issue_vector(&mut self, rules: Rules, inst: &Inst) {
        self.pass_vector_instruction();
        if rules.has_trans_use_hazard && inst.opcode.is(Flags::TRANS) {
            self.add_results(inst, Danger::Transcendental);
        }
        if inst.opcode.is(Flags::WMMA) {
            self.add_results(inst, Danger::Wmma);
        }
        if rules.has_wide_wave_hazards {
            self.add_results(inst, Danger::Plain);
            self.masks |= mask_read_by(inst).map_or(0, sgpr_bits);
        }
    }

    fn add_results(&mut self, inst: &Inst, danger: Danger) {
        for reg in inst.written().filter(|reg| reg.is_vector()) {
            self.add(reg, danger, 0);
        }
    }

    fn change_exec(&mut self) {
        // A result between two changes is still on the later side of the first.
        let is_second = self.results.iter().any(|&((_, it), _)| it == Danger::BeforeExecChanged);
        for ((reg, danger), since) in std::mem::take(&mut self.results) {
            if danger == Danger::Plain {
                self.add(reg, Danger::BeforeExecChanged, since);
            }
            if danger != Danger::Plain || is_second {
                self.add(reg, danger, since);
            }
        }
    }

    /// Requires a wait after an instruction that writes what may still be read as a mask.
    fn overwrite_masks(&mut self, inst: &Inst) {
        for reg in inst.written() {
            let bits = sgpr_bits(reg);
            if self.masks & bits == 0 {
                continue;
            }
            self.masks &= !bits;
            let wait = if inst.opcode.format().is_salu() {
                depctr::SA_SDST
            } else if reg.is_sgpr() {
                depctr::VA_SDST
            } else {
                depctr::VA_VCC
            };
            self.required |= !wait;
        }
    }
}

fn mask_read_by(inst: &Inst) -> Option<Reg> {
    let named =
        inst.opcode.info().position(Field::MaskSrc).and_then(|at| inst.operands.get(at)?.reg());
    named.or(inst.opcode.is(Flags::READS_VCC).then_some(Reg::VCC))
}
