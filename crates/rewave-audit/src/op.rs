//! An instruction, with the registers that it reads and writes.

use arrayvec::ArrayVec;
use rewave_isa::{
    Encoding, Field, Flags, Inst, MAX_OPERANDS, Opcode, Operand, OperandInfo, Reg, Target,
    VgprList, target::Features,
};

use crate::class::Class;

/// Registers, or the same half of each.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Part {
    pub(crate) reg: Reg,
    halves: u8,
}

const LOW: u8 = 1;
const HIGH: u8 = 2;
const BOTH: u8 = LOW | HIGH;

impl Part {
    pub(crate) const fn whole(reg: Reg) -> Part {
        Part { reg, halves: BOTH }
    }

    pub(crate) fn overlaps(self, other: Part) -> bool {
        self.reg.overlaps(other.reg) && self.halves & other.halves != 0
    }
}

/// Whether two lists have any bits in common.
pub(crate) fn meet(these: &[Part], those: &[Part]) -> bool {
    these.iter().any(|this| those.iter().any(|that| this.overlaps(*that)))
}

pub(crate) struct Op<'a> {
    pub(crate) inst: &'a Inst,
    pub(crate) index: usize,
    pub(crate) class: Class,
    /// Without the EXEC that masks a vector instruction, and the half that a load leaves alone.
    pub(crate) reads: ArrayVec<Part, { VgprList::MAX + MAX_OPERANDS }>,
    pub(crate) writes: ArrayVec<Part, 4>,
}

impl<'a> Op<'a> {
    pub(crate) fn new(target: Target, inst: &'a Inst, index: usize) -> Op<'a> {
        let class = Class::of(inst);
        let mut op = Op { inst, index, class, reads: ArrayVec::new(), writes: ArrayVec::new() };
        op.add_operands();
        if target.has(Features::REGISTER_HALVES) {
            op.narrow_to_halves(target);
        }
        op.add_implied(target);
        let scalars = op.writes.iter().filter(|part| part.reg.is_scalar());
        op.class = scalars.fold(class, |class, part| class.writing(part.reg));
        op
    }

    fn add_operands(&mut self) {
        let inst = self.inst;
        self.writes.extend(inst.written().map(Part::whole));
        let is_named = |reg: &Reg| !reg.is_null();
        if self.is(Class::LANE_MEMORY) {
            let sources = inst.sources().iter().flat_map(|operand| operand.registers());
            self.reads.extend(sources.filter(is_named).map(Part::whole));
        } else {
            self.reads.extend(inst.read().filter(is_named).map(Part::whole));
        }
    }

    fn add_implied(&mut self, target: Target) {
        let opcode = self.inst.opcode;
        if opcode.is(Flags::READS_VCC) {
            self.reads.push(Part::whole(target.vcc()));
        }
        if opcode.is(Flags::READS_M0) || self.is(Class::TAKES_M0) {
            self.reads.push(Part::whole(Reg::M0));
        }
        if opcode.is(Flags::READS_EXEC) {
            self.reads.push(Part::whole(target.exec()));
        }
        if opcode.is(Flags::WRITES_M0) {
            self.writes.push(Part::whole(Reg::M0));
        }
        if opcode.is(Flags::WRITES_EXEC) {
            self.writes.push(Part::whole(target.exec()));
        }
    }

    fn narrow_to_halves(&mut self, target: Target) {
        let inst = self.inst;
        let class = self.class;
        let narrow = match inst.encoding {
            Encoding::Dual(_) => 0,
            _ => target.forms(inst.opcode).map_or(0, |forms| forms.half_mask()),
        };
        if narrow == 0 && !self.is(Class::LOW_DATA | Class::HIGH_DATA) {
            return;
        }
        let definitions = inst.definitions().len();
        let halves_of = |index: usize| {
            let bit = index.checked_sub(definitions).map_or(8, |source| 1 << source);
            let is_data = |it: &OperandInfo| matches!(it.field, Field::Vdst | Field::Data0);
            let is_data = inst.opcode.info().operands.get(index).is_some_and(is_data);
            match () {
                _ if is_data && class.contains(Class::HIGH_DATA) => HIGH,
                _ if is_data && class.contains(Class::LOW_DATA) => LOW,
                _ if narrow & bit == 0 => BOTH,
                _ if inst.modifiers.op_sel & bit == 0 => LOW,
                _ => HIGH,
            }
        };
        let keeps_result = class.contains(Class::VALU) && inst.reads_destination();
        let first_read = if keeps_result { 0 } else { definitions };
        let lists = [
            (&mut self.writes[..], 0..definitions),
            (&mut self.reads[..], first_read..inst.operands.len()),
        ];
        for (parts, operands) in lists {
            for part in parts.iter_mut().filter(|part| part.reg.is_vector()) {
                let naming = operands.clone().filter(|&it| inst.operands[it] == part.reg.into());
                part.halves = naming.map(halves_of).reduce(|a, b| a | b).unwrap_or(BOTH);
            }
        }
    }

    /// Whether it is in any of these classes.
    pub(crate) fn is(&self, classes: Class) -> bool {
        self.class.intersects(classes)
    }

    pub(crate) fn opcode(&self) -> Opcode {
        self.inst.opcode
    }

    pub(crate) fn operand(&self, index: usize) -> Option<Reg> {
        self.inst.operands.get(index)?.reg()
    }

    pub(crate) fn field(&self, field: Field) -> Option<Operand> {
        self.inst.operands.get(self.opcode().info().position(field)?).copied()
    }

    /// Those of a WMMA. A sparse product accumulates in place, and its indices count as a factor.
    pub(crate) fn factors(&self) -> impl Iterator<Item = Reg> {
        let places = if self.opcode().is(Flags::TIED) { 1..4 } else { 1..3 };
        places.filter_map(|index| self.operand(index))
    }

    /// The lane mask of an instruction that takes one.
    pub(crate) fn mask(&self) -> Option<Reg> {
        self.field(Field::MaskSrc).map_or(Some(Reg::VCC), Operand::reg)
    }

    /// The 16-bit field of a scalar instruction, or 0.
    pub(crate) fn immediate(&self) -> u16 {
        match self.field(Field::Imm16) {
            Some(Operand::Const(bits)) => bits as u16,
            _ => 0,
        }
    }

    pub(crate) fn reads(&self, reg: impl Into<Option<Reg>>) -> bool {
        reg.into().is_some_and(|reg| self.reads.iter().any(|part| part.reg.overlaps(reg)))
    }

    pub(crate) fn writes(&self, reg: impl Into<Option<Reg>>) -> bool {
        reg.into().is_some_and(|reg| self.writes.iter().any(|part| part.reg.overlaps(reg)))
    }

    /// Whether `reader` reads any result of this that is of a kind.
    pub(crate) fn feeds(&self, reader: &Op<'_>, is_of_kind: fn(Reg) -> bool) -> bool {
        let mut results = self.writes.iter().filter(|part| is_of_kind(part.reg));
        results.any(|&result| meet(&[result], &reader.reads))
    }

    /// The wait states that it puts between its neighbours.
    pub(crate) fn wait_states(&self) -> u8 {
        if self.opcode() == Opcode::s_nop { (self.immediate() & 15) as u8 + 1 } else { 1 }
    }
}
