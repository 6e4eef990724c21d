//! A function's instructions, with their places and the registers that are live at each.

use rewave_codegen::Purpose;
use rewave_isa::{Flags, Opcode, Target};
use rewave_resources::{Flow, LiveRun, Pressure};
use rustc_hash::FxHashMap;

use super::places::{self, Places};
use crate::{
    database::Db,
    inputs::Item,
    model::{Instruction, Listing, LiveValue, Peak, Place, RegisterFile},
    queries::{
        code::{code, native::compiled, recovered},
        source::{function_ir, is_kernel, target},
    },
};

pub(super) struct Profile<'db> {
    db: &'db dyn Db,
    /// `None` for code that rewave did not generate.
    places: Option<Places<'db>>,
    function: Item,
    target: Target,
    pub(super) flow: Flow,
    pub(super) depths: Vec<u16>,
    /// Where each run of instructions with one place starts.
    runs: Vec<(u32, Place)>,
    /// For each instruction of spill code, whether it reloads.
    pub(super) reloads: Vec<Option<bool>>,
}

/// The last of these that starts at or before `offset`.
fn covering<T>(runs: &[T], offset: u32, start: impl Fn(&T) -> u32) -> Option<&T> {
    runs[..runs.partition_point(|run| start(run) <= offset)].last()
}

/// Whether it can move a register to or from a spill slot. The waits, no-ops and address
/// arithmetic around such a move share its origin.
fn moves_slot(opcode: Opcode) -> bool {
    use Opcode::*;
    let is_lane = matches!(opcode, v_writelane_b32 | v_readlane_b32);
    let is_agpr = matches!(opcode, v_accvgpr_write_b32 | v_accvgpr_read_b32 | v_accvgpr_mov_b32);
    is_lane || is_agpr || opcode.is(Flags::LOAD) || opcode.is(Flags::STORE)
}

impl<'db> Profile<'db> {
    pub(super) fn new(db: &'db dyn Db, function: Item) -> Option<Self> {
        let target = target(db)?;
        let flow = Flow::new(target, &code(db, function)?.bytes).ok()?;
        let offsets = flow.steps.iter().map(|step| step.offset);
        let (places, runs, reloads) = if let Some(recovered) = recovered(db, function) {
            let access = |offset| {
                let last = covering(&recovered.spill_accesses, offset, |access| access.offset);
                last.filter(|access| access.offset == offset).map(|access| access.is_reload)
            };
            (None, places::of_foreign_code(db, function), offsets.map(access).collect())
        } else {
            let origins = &compiled(db, function_ir(db, function)?)?.origins;
            let places = Places::of(db, function);
            let place = |value| places.value(value);
            let runs = origins
                .iter()
                .map(|it| (it.offset(), it.cause().at.map(place).unwrap_or_default()))
                .collect();
            let reloads = flow.steps.iter().map(|step| {
                let origin = covering(origins, step.offset, |it| it.offset())?;
                match origin.cause().purpose {
                    Purpose::Spill if moves_slot(step.inst.opcode) => Some(false),
                    Purpose::Reload if moves_slot(step.inst.opcode) => Some(true),
                    _ => None,
                }
            });
            (Some(places), runs, reloads.collect())
        };
        Some(Profile {
            db,
            places,
            function,
            target,
            depths: flow.loop_depths(),
            flow,
            runs,
            reloads,
        })
    }

    pub(super) fn place(&self, index: usize) -> Place {
        let run = covering(&self.runs, self.flow.steps[index].offset, |run| run.0);
        run.map(|run| run.1.clone()).unwrap_or_default()
    }

    fn pressure(&self) -> Pressure {
        Pressure::measure(&self.flow, is_kernel(self.db, self.function))
    }

    fn instruction(&self, pressure: &Pressure, index: usize) -> Instruction {
        let (step, live) = (&self.flow.steps[index], pressure.live[index]);
        Instruction {
            offset: step.offset,
            text: step.inst.display(self.target).to_string(),
            vgprs: live.vgprs,
            agprs: live.agprs,
            sgprs: live.sgprs,
            loop_depth: self.depths[index].into(),
            is_spill: self.reloads[index].is_some(),
            place: self.place(index),
        }
    }

    pub(super) fn listing(&self) -> Listing {
        let (pressure, count) = (self.pressure(), self.flow.steps.len());
        let instructions = (0..count).map(|index| self.instruction(&pressure, index)).collect();
        Listing { instructions, peak: (count > 0).then_some(pressure.peak) }
    }

    pub(super) fn peak(&self) -> Option<Peak> {
        let pressure = Some(self.pressure()).filter(|pressure| !pressure.live.is_empty())?;
        let (mut groups, mut indices) =
            (Vec::<(LiveValue, Vec<rewave_isa::Reg>)>::new(), FxHashMap::default());
        for &LiveRun { registers, writer } in &pressure.at_peak {
            let file = RegisterFile::ALL
                [usize::from(registers.is_agpr()) + 2 * usize::from(registers.is_sgpr())];
            let written_at = writer.map(|writer| self.place(writer));
            let name = written_at.as_ref().and_then(|place| self.places.as_ref()?.name(place));
            let key = (file, name.clone(), written_at.as_ref().map(Place::line_key));
            let index = *indices.entry(key).or_insert_with(|| {
                groups.push((
                    LiveValue { registers: String::new(), count: 0, file, name, written_at },
                    vec![],
                ));
                groups.len() - 1
            });
            let (value, runs) = &mut groups[index];
            value.count += u32::from(registers.dwords);
            match runs.last_mut().filter(|last| last.range().end == registers.range().start) {
                Some(last) if let Some(sum) = last.dwords.checked_add(registers.dwords) => {
                    last.dwords = sum
                }
                _ => runs.push(registers),
            }
        }
        let spelled = |(value, runs): (LiveValue, Vec<rewave_isa::Reg>)| {
            let runs: Vec<_> = runs.iter().map(ToString::to_string).collect();
            LiveValue { registers: runs.join(", "), ..value }
        };
        let mut live: Vec<_> = groups.into_iter().map(spelled).collect();
        live.sort_by_key(|value| {
            (value.file == RegisterFile::Sgpr, std::cmp::Reverse(value.count))
        });
        let function = self.function.name(self.db).to_string();
        Some(Peak { function, at: self.instruction(&pressure, pressure.peak), live })
    }
}
