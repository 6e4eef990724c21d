//! The code of a code object, decoded as it is reached.

use rewave_isa::{Inst, Operand, OperandType, Target};
use rewave_object::read::CodeObject;

use crate::exec::{self, Behaviour, Machine};
use crate::fault::{Cause, Stop};
use crate::timing::Profile;
use crate::usage::Allocation;
use crate::{CodePlace, Site, SourceLines};

/// An instruction, ready to execute.
pub(crate) struct Step {
    pub(crate) inst: Inst,
    pub(crate) size: usize,
    pub(crate) behaviour: Behaviour,
    profile: Profile,
    needs: Allocation,
}

impl Step {
    pub(crate) fn new(target: Target, mut inst: Inst, size: usize) -> Result<Step, Cause> {
        for (index, operand) in inst.operands.iter_mut().enumerate() {
            if let Operand::Literal(literal) = *operand {
                // The second half of a dual instruction has only 32-bit operands.
                let ty =
                    inst.opcode.info().operands.get(index).map_or(OperandType::B32, |it| it.ty);
                *operand = Operand::Const(rewave_isa::literal_value(literal, ty));
            }
        }
        let behaviour =
            exec::behaviour(target, &inst).ok_or(Cause::Unsupported("this instruction"))?;
        let profile = Profile::new(target, &inst, &behaviour.usage);
        let needs = behaviour.usage.registers().fold(Allocation::default(), Allocation::including);
        Ok(Step { inst, size, behaviour, profile, needs })
    }

    pub(crate) fn execute(&self, machine: &mut Machine<'_, '_>) -> Result<(), Stop> {
        let Behaviour { usage, action } = &self.behaviour;
        let wave = &mut *machine.wave;
        if !wave.allocation.covers(self.needs)
            && let Some(reg) = usage.registers().find(|&reg| !wave.allocation.holds(reg))
        {
            return Err(Cause::RegisterBeyondDescriptor(reg).into());
        }
        wave.timing.issue(
            self.inst.opcode,
            usage,
            &self.profile,
            wave.allocation,
            machine.concerns,
        );
        wave.pc += self.size as u64;
        action(machine, &self.inst)
    }
}

/// An executable segment.
struct Code {
    address: u64,
    bytes: Box<[u8]>,
    /// For each dword, the instruction that starts there once it has been reached.
    steps: Box<[Option<Box<Step>>]>,
}

impl Code {
    fn dword(&self, address: u64) -> Option<usize> {
        let offset = address.wrapping_sub(self.address);
        (offset.is_multiple_of(4) && offset / 4 < self.steps.len() as u64)
            .then_some(offset as usize / 4)
    }
}

pub(crate) struct Program {
    target: Target,
    base: u64,
    segments: Vec<Code>,
    /// By address.
    functions: Vec<(u64, String)>,
    pub(crate) source_lines: Option<Box<dyn SourceLines>>,
}

impl Program {
    pub(crate) fn new(target: Target, object: &CodeObject<'_>, base: u64) -> Program {
        let executable = object.segments.iter().filter(|segment| segment.executable);
        let segments = executable.map(|segment| Code {
            address: base + segment.address,
            bytes: segment.bytes.into(),
            steps: (0..segment.bytes.len() / 4).map(|_| None).collect(),
        });
        let functions = object.symbols.iter().filter(|symbol| symbol.is_function);
        let functions = functions.map(|symbol| (symbol.address, symbol.name.to_owned())).collect();
        Program { target, base, segments: segments.collect(), functions, source_lines: None }
    }

    pub(crate) fn target(&self) -> Target {
        self.target
    }

    pub(crate) fn contains(&self, address: u64) -> bool {
        self.segments.iter().any(|code| code.dword(address).is_some())
    }

    pub(crate) fn step(&mut self, address: u64) -> Result<&Step, Cause> {
        let found = self.segments.iter_mut().find_map(|code| Some((code.dword(address)?, code)));
        let (dword, code) = found.ok_or(Cause::NoCode(address))?;
        match &mut code.steps[dword] {
            Some(step) => Ok(step),
            slot => {
                let decoded = rewave_isa::decode(self.target, &code.bytes[4 * dword..]);
                let (inst, size) = decoded.map_err(|_| Cause::UnknownInstruction)?;
                Ok(slot.insert(Box::new(Step::new(self.target, inst, size)?)))
            }
        }
    }

    pub(crate) fn site(&self, address: u64) -> Site {
        let bytes =
            self.segments.iter().find_map(|code| Some(&code.bytes[4 * code.dword(address)?..]));
        let instruction = match bytes.map(|bytes| (bytes, rewave_isa::decode(self.target, bytes))) {
            Some((_, Ok((inst, _)))) => inst.display(self.target).to_string(),
            Some((bytes, _)) => {
                format!(".long {:#010x}", crate::bytes::little_endian(&bytes[..4]))
            }
            None => "the dispatch".to_owned(),
        };
        let offset = address.wrapping_sub(self.base);
        let before = self.functions.partition_point(|&(start, _)| start <= offset);
        let Some((start, function)) = self.functions[..before].last() else {
            return Site { instruction, location: format!("{offset:#x}"), frames: Vec::new() };
        };
        let place = CodePlace { function, function_address: *start, offset: offset - start };
        let lines = self.source_lines.as_ref().filter(|_| bytes.is_some());
        let frames = lines.map(|lines| lines.frames(place)).unwrap_or_default();
        Site { instruction, location: format!("{function}+{:#x}", place.offset), frames }
    }
}
