//! What the checks of timing have found so far.

use std::collections::BTreeMap;

use rewave_isa::{Erratum, Reg};

use crate::FindingKind;

/// A finding before it is put into words.
#[derive(Clone, Copy)]
pub(crate) struct Concern {
    pub(crate) kind: FindingKind,
    pub(crate) erratum: Option<Erratum>,
    pub(super) what: &'static str,
    pub(super) register: Option<Reg>,
    /// The wait states that there are, and that are needed.
    pub(super) states: Option<(u64, u64)>,
    /// The address of the earlier instruction.
    pub(crate) after: Option<u64>,
}

impl Concern {
    pub(super) fn wait(what: &'static str) -> Concern {
        let kind = FindingKind::Wait;
        Concern { kind, erratum: None, what, register: None, states: None, after: None }
    }

    pub(super) fn hazard(what: &'static str) -> Concern {
        Concern { kind: FindingKind::Hazard, ..Concern::wait(what) }
    }

    pub(crate) fn barrier(what: &'static str) -> Concern {
        Concern { kind: FindingKind::Barrier, ..Concern::wait(what) }
    }

    pub(super) fn erratum(erratum: Erratum, what: &'static str) -> Concern {
        Concern { kind: FindingKind::Erratum, erratum: Some(erratum), ..Concern::wait(what) }
    }

    /// A hazard, unless it has a name among the errata.
    pub(super) fn between(erratum: Option<Erratum>, what: &'static str) -> Concern {
        erratum.map_or(Concern::hazard(what), |erratum| Concern::erratum(erratum, what))
    }

    pub(crate) fn message(&self) -> String {
        let register = self.register.map(|reg| format!(" ({reg})")).unwrap_or_default();
        let states = self.states.map(|(has, needs)| format!(", with {has} of {needs} wait states"));
        format!("{}{register}{}", self.what, states.unwrap_or_default())
    }
}

/// The first concern about each instruction of a launch. Errata are counted apart, since another
/// compiler's code may have enough of them to hide all else.
#[derive(Default)]
pub(crate) struct Concerns {
    /// The instruction that is executing, by its address in the code object.
    pub(crate) at: u64,
    /// Waits and hazards, and then errata: by address, with the order in which they arose.
    found: [BTreeMap<u64, (usize, Concern)>; 2],
}

impl Concerns {
    pub(crate) const LIMIT: usize = 100;

    #[cold]
    pub(crate) fn raise(&mut self, concern: Concern) {
        let order = self.found.iter().map(BTreeMap::len).sum();
        let found = &mut self.found[usize::from(concern.erratum.is_some())];
        if found.len() < Self::LIMIT {
            found.entry(self.at).or_insert((order, concern));
        }
    }

    /// For an erratum that only the running instruction can see.
    pub(crate) fn raise_erratum(&mut self, erratum: Erratum, what: &'static str) {
        self.raise(Concern::erratum(erratum, what));
    }

    /// Takes back the latest report of an erratum, which the code has since shown that it cures.
    pub(crate) fn withdraw(&mut self, erratum: Erratum) {
        let [_, errata] = &mut self.found;
        let reports = errata.iter().filter(|(_, (_, concern))| concern.erratum == Some(erratum));
        let latest = reports.max_by_key(|(_, (order, _))| order).map(|(&at, _)| at);
        errata.retain(|&at, _| Some(at) != latest);
    }

    /// Takes back a report on an instruction, which has since proved harmless.
    pub(super) fn withdraw_at(&mut self, at: u64, what: &str) {
        self.found[0].retain(|&its, (_, concern)| (its, concern.what) != (at, what));
    }

    /// Adds those of a workgroup.
    pub(crate) fn merge(&mut self, other: &Concerns) {
        for (at, concern) in other.in_order() {
            self.at = at;
            self.raise(concern);
        }
    }

    pub(crate) fn in_order(&self) -> Vec<(u64, Concern)> {
        let mut found: Vec<_> = self.found.iter().flatten().collect();
        found.sort_by_key(|(_, (order, _))| order);
        found.into_iter().map(|(&at, &(_, concern))| (at, concern)).collect()
    }
}
