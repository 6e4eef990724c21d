//! Functions, calls, frames and spills, read back from code that rewave did not generate.

mod calls;
mod declared;
mod extents;
mod frame;
mod hidden;

use std::{collections::BTreeSet, ops::Range, sync::Arc};

use rewave_isa::code::{MachineCode, RegisterCounts};
use rewave_object::{
    image::{Image, Section, SectionKind, relocation},
    read::ReadError,
};
use rustc_hash::FxHashSet;
use smol_str::{SmolStr, format_smolstr};

use self::{
    calls::{Calls, Destination},
    extents::Extents,
};
pub use self::{
    declared::Declared,
    frame::{Slot, SpillAccess},
};
use crate::{Flow, LocalUsage};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Program {
    /// By rising address.
    pub functions: Vec<(Arc<Recovered>, Span)>,
    /// The callable functions that a pointer may lead to.
    pub address_taken: Vec<SmolStr>,
}

/// Where a function's code is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    pub image: usize,
    pub section: usize,
    pub range: Range<usize>,
    pub symbol: Option<usize>,
}

/// A function, with nothing that tells where it is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Recovered {
    pub name: SmolStr,
    /// Its addresses are filled in already, or left to the image's relocations, so it has no fixups.
    pub code: MachineCode,
    /// `None` for a callable function.
    pub declared: Option<Declared>,
    /// If not, the frame is at least `code.frame_bytes`.
    pub is_frame_known: bool,
    /// If not, the spill counts are zero and `spill_accesses` may as well be variables.
    pub are_spills_known: bool,
    pub spill_accesses: Box<[SpillAccess]>,
}

/// The functions of several code objects. A name that an earlier one defines too gets `#` and the
/// object's number.
pub fn recover(images: &[Image]) -> Result<Program, ReadError> {
    let mut program = Program::default();
    let mut names = FxHashSet::default();
    for (index, image) in images.iter().enumerate() {
        recover_image(image, index, &mut names, &mut program)?;
    }
    Ok(program)
}

fn recover_image(
    image: &Image,
    index: usize,
    names: &mut FxHashSet<SmolStr>,
    program: &mut Program,
) -> Result<(), ReadError> {
    let symbols = hidden::Symbols::of(image);
    let mut kernels = declared::kernels(image, &symbols)?;
    let extents = Extents::new(image, index, kernels.keys().copied())?;
    let table = image.sections.iter().find(|section| section.name == ".got");
    let mut taken: BTreeSet<u64> = pointers(image).collect();
    let mut pending: BTreeSet<u64> = extents.starts().chain(taken.iter().copied()).collect();
    let mut found = Vec::new();
    let mut seen = FxHashSet::default();
    let mut read = 0;
    while let Some(address) = pending.pop_first() {
        let Some(span) = seen.insert(address).then(|| extents.span(address)).flatten() else {
            continue;
        };
        read += span.range.len();
        extents.check_overlap(read)?;
        let name = match span.symbol {
            Some(symbol) => image.symbols[symbol].name.clone(),
            None => format_smolstr!("<code at {address:#x}>"),
        };
        let (function, calls) =
            read_function(image, table, &span, name, kernels.remove(&address), &symbols);
        pending.extend(calls.direct.iter().chain(&calls.escaped).filter_map(Destination::address));
        taken.extend(calls.escaped.iter().filter_map(Destination::address));
        found.push((address, function, calls, span));
    }
    found.sort_unstable_by_key(|&(address, ..)| address);

    let addresses: Vec<_> = found.iter().map(|&(address, ..)| address).collect();
    let number = |to: &Destination| addresses.binary_search(&to.address()?).ok();
    let edges: Vec<Vec<u32>> = found
        .iter()
        .map(|it| it.2.direct.iter().filter_map(number).map(|n| n as u32).collect())
        .collect();
    hidden::place_maxima(
        image.target,
        &symbols,
        &edges,
        found.iter_mut().map(|it| &mut it.1).collect(),
    );

    let mut unique = |name: &SmolStr| {
        let numbered = (index + 1..).map(|number| format_smolstr!("{name}#{number}"));
        [name.clone()].into_iter().chain(numbered).find(|name| names.insert(name.clone()))
    };
    let names: Vec<_> =
        found.iter().filter_map(|(_, function, ..)| unique(&function.name)).collect();
    for ((address, mut function, calls, span), name) in found.into_iter().zip(&names) {
        let callees = calls.direct.iter().map(|to| match (to, number(to)) {
            (_, Some(number)) => names[number].clone(),
            (Destination::Undefined(symbol), _) => image.symbols[*symbol].name.clone(),
            (Destination::Address(address), _) => format_smolstr!("<code at {address:#x}>"),
        });
        (function.name, function.code.callees) = (name.clone(), callees.collect());
        if function.declared.is_none() && taken.contains(&address) {
            program.address_taken.push(name.clone());
        }
        program.functions.push((Arc::new(function), span));
    }
    Ok(())
}

/// The addresses that initial values hold. The global offset table only serves the code.
fn pointers(image: &Image) -> impl Iterator<Item = u64> {
    let data = image.sections.iter().filter(|section| {
        !matches!(section.kind, SectionKind::Code | SectionKind::NotLoaded)
            && section.name != ".got"
    });
    data.flat_map(|section| &section.relocations)
        .filter(|each| matches!(each.kind, relocation::ABS64 | relocation::RELATIVE64))
        .filter_map(|each| image.destination(each))
}

fn read_function(
    image: &Image,
    table: Option<&Section>,
    span: &Span,
    name: SmolStr,
    declared: Option<Declared>,
    symbols: &hidden::Symbols<'_>,
) -> (Recovered, Calls) {
    let bytes = image.sections[span.section].bytes[span.range.clone()].into();
    let code = MachineCode { bytes, ..MachineCode::default() };
    let mut function = Recovered { name, code, declared, ..Recovered::default() };
    let Ok(flow) = Flow::new(image.target, &function.code.bytes) else {
        return (function, Calls::default());
    };
    function.code.mentions = Some(flow.mentions());
    let calls = calls::find(image, table, span, &flow);
    function.code.has_indirect_call = calls.has_indirect;
    let is_leaf = calls.direct.is_empty() && !calls.has_indirect;
    let own = |suffix: &str| symbols.own_share(&function.name, suffix, is_leaf);
    let [vgprs, agprs, sgprs] = hidden::COUNTS.map(|(suffix, _)| own(suffix).unwrap_or(0));
    let stated_frame = own("private_seg_size");
    function.code.implicit_registers = RegisterCounts { vgprs, agprs, sgprs, vcc: false };

    let rows = image.sections[span.section].rows_in(&span.range);
    let marked =
        rows.iter().filter(|row| row.is_spill).map(|row| row.offset - span.range.start as u32);
    let marked: Option<Vec<_>> = image.marks_spills.then(|| marked.collect());
    frame::read_frame(image.target, &mut function, &flow, stated_frame, is_leaf);
    frame::read_spills(&mut function, &flow, marked.as_deref());
    if let Some(declared) = &mut function.declared {
        declared.has_dynamic_lds |= declared.demand.lds_bytes == 0 && frame::touches_lds(&flow);
    }
    (function, calls)
}

impl Recovered {
    /// The registers that an unknown callee may take. Those that the compiler allowed are not on
    /// record, so they are the most that the workgroup leaves.
    pub fn budget(&self, target: rewave_isa::Target) -> RegisterCounts {
        let demand = self.declared.as_ref().map(|declared| declared.demand);
        let target = target.with_cu_mode(demand.is_some_and(|it| it.cu_mode));
        let size = demand.map(|it| it.workgroup_size.1);
        let waves =
            target.min_waves_for_workgroup(size.unwrap_or(target.limits().max_workgroup_size));
        let vector = target.vector_budget(waves);
        let vgprs = vector.min(target.limits().addressable_vgprs);
        RegisterCounts { vgprs, agprs: vector - vgprs, sgprs: target.sgpr_budget(waves), vcc: true }
    }

    fn counts(&self, target: rewave_isa::Target) -> Option<[u32; 3]> {
        let usage =
            LocalUsage::measure(target, &self.code, RegisterCounts::default()).ok()?.resources;
        Some([usage.num_vgpr, usage.num_agpr, usage.numbered_sgpr])
    }
}
