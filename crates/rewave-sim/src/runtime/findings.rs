//! Puts what a run has found into words, and into the terms of the program.

use rewave_isa::Erratum;

use super::dispatch::Dispatch;
use super::grid::Run;
use super::probing::{Dependence, Difference};
use super::workgroup::Failure;
use crate::fault::{Cause, Fault};
use crate::sanitizer::{Kind, Lack, Race, Space};
use crate::timing::Concerns;
use crate::{Element, Finding, FindingKind, Site};

pub(super) struct Reporter<'a> {
    pub(super) dispatch: &'a Dispatch<'a>,
    pub(super) run: &'a Run,
}

impl Reporter<'_> {
    pub(super) fn findings(&self, dependences: &[Dependence]) -> Vec<Finding> {
        let Run { concerns, lds_races, global_races, .. } = self.run;
        let concerns = concerns.in_order().into_iter().map(|(at, concern)| Finding {
            kind: concern.kind,
            erratum: concern.erratum.map(Erratum::name),
            message: concern.message(),
            site: self.site(at),
            after: concern.after.map(|at| self.site(at)),
            element: None,
        });
        let races = lds_races.in_order().chain(global_races.in_order()).take(Concerns::LIMIT);
        let races = races.map(|race| self.race(race));
        concerns.chain(races).chain(dependences.iter().map(|it| self.dependence(it))).collect()
    }

    pub(super) fn fault(&self, failure: &Failure, findings: Vec<Finding>) -> Box<Fault> {
        let element = match failure.cause {
            Cause::OutOfBounds { address: Some(address), .. } => self.element(address),
            _ => None,
        };
        // A dependence is known to bear on the fault, and any other finding only may.
        let after = findings.into_iter().min_by_key(|it| it.kind != FindingKind::Uninitialised);
        Box::new(Fault {
            kernel: self.dispatch.launch.kernel.clone(),
            workgroup: self.dispatch.workgroup_id(failure.workgroup),
            wave: failure.wave,
            lane: failure.lane,
            site: self.site(failure.at),
            cause: self.dispatch.simulator.image.explain(failure.cause.clone()),
            element: element.filter(|element| element.argument.is_some()),
            after,
            output: self.run.output.clone(),
        })
    }

    fn race(&self, &Race { space, address, earlier, later, lack }: &Race) -> Finding {
        let id = |group| self.dispatch.workgroup_id(group);
        let element = self.element(address).filter(|_| space == Space::Global);
        let place =
            element.as_ref().map_or_else(|| format!("byte {address} of LDS"), Element::to_string);
        let is_one_group = earlier.group == later.group;
        let [this, other] = match is_one_group {
            true => [
                format!("wave {} of workgroup {:?}", later.wave, id(later.group)),
                format!("wave {}", earlier.wave),
            ],
            false => [later, earlier].map(|access| format!("workgroup {:?}", id(access.group))),
        };
        let why = match lack {
            Lack::Synchronisation if is_one_group => "with no barrier between them",
            Lack::Synchronisation => "and nothing orders the two",
            Lack::Wait => "but that access is still pending at the barrier between them",
            Lack::Release => "and hands over without a release fence",
            Lack::Acquire => "and no acquire fence follows the handover",
        };
        Finding {
            kind: if lack == Lack::Wait { FindingKind::Wait } else { FindingKind::Race },
            erratum: None,
            message: format!(
                "{this} {} {place}, which {other} {}, {why}",
                verb(later.kind),
                verb(earlier.kind)
            ),
            site: self.site(later.at.into()),
            after: Some(self.site(earlier.at.into())),
            element,
        }
    }

    fn dependence(&self, &Dependence { at, difference }: &Dependence) -> Finding {
        let element = match difference {
            Difference::Memory(address) => self.element(address),
            Difference::Output | Difference::Fault => None,
        };
        let result = match (&element, difference) {
            (Some(element), _) => element.to_string(),
            (None, Difference::Fault) if self.run.failure.is_some() => "the fault".to_owned(),
            (None, Difference::Fault) => "whether the kernel faults".to_owned(),
            (None, _) => "what the kernel prints".to_owned(),
        };
        let storage = self.run.unwritten_reads[&at];
        Finding {
            kind: FindingKind::Uninitialised,
            erratum: None,
            message: format!("{result} depends on {storage}, which is read before it is written"),
            site: self.site(at.into()),
            after: None,
            element,
        }
    }

    fn site(&self, at: u64) -> Site {
        self.dispatch.simulator.program.site(at)
    }

    /// By the argument that is nearest, or else by the variable or the allocation.
    fn element(&self, address: u64) -> Option<Element> {
        let region = self.run.memory.nearest(address)?;
        let from = |start: u64| address.wrapping_sub(start) as i64;
        let buffers = self.dispatch.buffers.iter();
        let inside =
            buffers.filter(|buffer| (region.base..=region.end()).contains(&buffer.address));
        let nearest = inside.min_by_key(|buffer| {
            let last = buffer.address.saturating_add(buffer.bytes.saturating_sub(1));
            address.abs_diff(address.clamp(buffer.address, last))
        });
        if let Some(buffer) = nearest {
            let name = buffer.name.as_ref().map(|name| format!(" (`{name}`)")).unwrap_or_default();
            let offset = from(buffer.address);
            return Some(Element {
                buffer: format!("argument {}{name}", buffer.index),
                argument: Some(buffer.index),
                offset,
                index: offset.checked_div_euclid(buffer.element_bytes.into()),
            });
        }
        let mut variables = self.dispatch.simulator.image.variables.iter();
        let variable = variables.find_map(|variable| {
            let offset = from(self.dispatch.base.wrapping_add(variable.address));
            ((offset as u64) < variable.size).then(|| (format!("`{}`", variable.name), offset))
        });
        let (buffer, offset) = variable.unwrap_or((region.name.to_string(), from(region.base)));
        Some(Element { buffer, argument: None, offset, index: None })
    }
}

fn verb(kind: Kind) -> &'static str {
    match kind {
        Kind::Read | Kind::AtomicRead => "reads",
        Kind::Write | Kind::UnmarkedWrite | Kind::Copy | Kind::AtomicWrite => "writes",
        Kind::Reduce | Kind::Update | Kind::Exchange => "atomically updates",
    }
}
