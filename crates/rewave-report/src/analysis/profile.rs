//! A function's instructions, with their places and the registers that are live at each.

use std::cmp::Reverse;

use rewave_isa::{Flags, Opcode, Reg, Target};
use rewave_resources::{Flow, LiveRun, Pressure, Step, recover::Recovered};
use rustc_hash::FxHashMap;

use super::{
    lookups::{Origin, Source, SpillCode},
    places::Places,
};
use crate::model::{Instruction, Listing, LiveValue, Peak, Place, RegisterFile};

/// `None` if the function has no code.
pub fn listing<P: Source>(program: &P, function: P::Function) -> Option<Listing> {
    Some(list(&Profile::new(program, function)?, program.is_kernel(function)))
}

/// [`listing`], with places in IR counted from the start of the function.
pub fn local_listing<P: Source>(program: &P, function: P::Function) -> Option<Listing> {
    let profile = Profile::with_places(program, function, || program.local_places(function))?;
    Some(list(&profile, program.is_kernel(function)))
}

fn list(profile: &Profile<'_>, is_kernel: bool) -> Listing {
    let pressure = Pressure::measure(&profile.flow, is_kernel);
    let count = profile.flow.steps.len();
    Listing {
        instructions: (0..count).map(|index| profile.instruction(&pressure, index)).collect(),
        peak: (count > 0).then_some(pressure.peak),
    }
}

/// `None` if the function has no instructions.
pub(super) fn peak<P: Source>(program: &P, function: P::Function) -> Option<Peak> {
    let profile = Profile::new(program, function)?;
    let pressure = Pressure::measure(&profile.flow, program.is_kernel(function));
    if pressure.live.is_empty() {
        return None;
    }
    Some(Peak {
        function: program.name(function).to_owned(),
        at: profile.instruction(&pressure, pressure.peak),
        live: profile.live_values(&pressure.at_peak),
    })
}

/// A function's decoded instructions, which the other fields number in the same way.
pub(super) struct Profile<'a> {
    pub(super) target: Target,
    pub(super) flow: Flow,
    pub(super) loop_depths: Vec<u16>,
    pub(super) spill_code: Vec<Option<SpillCode>>,
    runs: Runs<'a>,
}

/// The runs of instructions that have one place, by their offsets.
enum Runs<'a> {
    Foreign(Vec<(u32, Place)>),
    /// A place is looked up only when it is asked for, since that follows a chain of inlined calls.
    Own(Vec<Origin>, Places<'a>),
}

impl<'a> Profile<'a> {
    pub(super) fn new<P: Source>(program: &'a P, function: P::Function) -> Option<Self> {
        Self::with_places(program, function, || program.places(function))
    }

    fn with_places<P: Source>(
        program: &'a P,
        function: P::Function,
        places: impl FnOnce() -> Places<'a>,
    ) -> Option<Self> {
        let target = program.target()?;
        let flow = Flow::new(target, &program.code(function)?.bytes).ok()?;
        let loop_depths = flow.loop_depths();
        let steps = flow.steps.iter();
        if let Some(recovered) = program.recovered(function) {
            let spill_code = steps.map(|step| foreign_spill_code(recovered, step)).collect();
            let runs = Runs::Foreign(program.foreign_places(function));
            return Some(Profile { target, flow, loop_depths, spill_code, runs });
        }
        let origins = program.origins(function)?;
        let spill_code = steps.map(|step| own_spill_code(&origins, step)).collect();
        let runs = Runs::Own(origins, places());
        Some(Profile { target, flow, loop_depths, spill_code, runs })
    }

    pub(super) fn place(&self, index: usize) -> Place {
        let offset = self.flow.steps[index].offset;
        let place = match &self.runs {
            Runs::Foreign(runs) => covering(runs, offset, |run| run.0).map(|run| run.1.clone()),
            Runs::Own(origins, places) => {
                let origin = covering(origins, offset, |origin| origin.offset);
                origin.and_then(|origin| Some(places.value(origin.value?)))
            }
        };
        place.unwrap_or_default()
    }

    /// That of the IR value which is defined at a place.
    fn name(&self, place: &Place) -> Option<String> {
        if let Runs::Own(_, places) = &self.runs { places.name(place) } else { None }
    }

    fn instruction(&self, pressure: &Pressure, index: usize) -> Instruction {
        let step = &self.flow.steps[index];
        let live = pressure.live[index];
        Instruction {
            offset: step.offset,
            text: step.inst.display(self.target).to_string(),
            vgprs: live.vgprs,
            agprs: live.agprs,
            sgprs: live.sgprs,
            loop_depth: self.loop_depths[index].into(),
            is_spill: self.spill_code[index].is_some(),
            place: self.place(index),
        }
    }

    /// Groups the registers of one file that were written for one value on one line.
    fn live_values(&self, live: &[LiveRun]) -> Vec<LiveValue> {
        let mut groups: Vec<Group> = Vec::new();
        let mut indices = FxHashMap::default();
        for &LiveRun { registers, writer } in live {
            let file = file_of(registers);
            let written_at = writer.map(|writer| self.place(writer));
            let name = written_at.as_ref().and_then(|place| self.name(place));
            let key = (file, name.clone(), written_at.as_ref().map(Place::line_key));
            let index = *indices.entry(key).or_insert_with(|| {
                groups.push(Group { file, name, written_at, ranges: Vec::new() });
                groups.len() - 1
            });
            groups[index].add(registers);
        }
        let mut values: Vec<_> = groups.into_iter().map(Group::into_value).collect();
        values.sort_by_key(|value| (value.file == RegisterFile::Sgpr, Reverse(value.count)));
        values
    }
}

/// A [`LiveValue`] whose registers are still being gathered.
struct Group {
    file: RegisterFile,
    name: Option<String>,
    written_at: Option<Place>,
    ranges: Vec<Reg>,
}

impl Group {
    /// Registers that follow on from the last range lengthen it.
    fn add(&mut self, registers: Reg) {
        if let Some(last) = self.ranges.last_mut()
            && last.range().end == registers.range().start
            && let Some(dwords) = last.dwords.checked_add(registers.dwords)
        {
            last.dwords = dwords;
        } else {
            self.ranges.push(registers);
        }
    }

    fn into_value(self) -> LiveValue {
        let ranges: Vec<_> = self.ranges.iter().map(ToString::to_string).collect();
        LiveValue {
            registers: ranges.join(", "),
            count: self.ranges.iter().map(|range| u32::from(range.dwords)).sum(),
            file: self.file,
            name: self.name,
            written_at: self.written_at,
        }
    }
}

fn file_of(registers: Reg) -> RegisterFile {
    if registers.is_sgpr() {
        RegisterFile::Sgpr
    } else if registers.is_agpr() {
        RegisterFile::Agpr
    } else {
        RegisterFile::Vgpr
    }
}

/// The last of these that starts at or before `offset`.
fn covering<T>(runs: &[T], offset: u32, start: impl Fn(&T) -> u32) -> Option<&T> {
    runs[..runs.partition_point(|run| start(run) <= offset)].last()
}

fn foreign_spill_code(recovered: &Recovered, step: &Step) -> Option<SpillCode> {
    let access = covering(&recovered.spill_accesses, step.offset, |access| access.offset)?;
    if access.offset != step.offset {
        return None;
    }
    Some(if access.is_reload { SpillCode::Reload } else { SpillCode::Store })
}

fn own_spill_code(origins: &[Origin], step: &Step) -> Option<SpillCode> {
    // The waits, no-ops and address arithmetic around a spill share its origin.
    if !moves_slot(step.inst.opcode) {
        return None;
    }
    covering(origins, step.offset, |origin| origin.offset)?.spill_code
}

/// Whether it can move a register to or from a spill slot.
fn moves_slot(opcode: Opcode) -> bool {
    use Opcode::*;
    let is_lane = matches!(opcode, v_writelane_b32 | v_readlane_b32);
    let is_agpr = matches!(opcode, v_accvgpr_write_b32 | v_accvgpr_read_b32 | v_accvgpr_mov_b32);
    is_lane || is_agpr || opcode.is(Flags::LOAD) || opcode.is(Flags::STORE)
}
