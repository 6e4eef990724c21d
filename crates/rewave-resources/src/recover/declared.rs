//! What kernels declare in their descriptors and metadata.

use std::collections::{BTreeMap, BTreeSet};

use rewave_isa::descriptor::KernelDescriptor;
use rewave_isa::{Target, target::Features};
use rewave_object::{
    image::{Image, SymbolValue},
    read::{KernelMetadata, Metadata, ReadError},
};
use rustc_hash::FxHashMap;

use super::hidden::Symbols;
use crate::Demand;

/// The metadata's counts, as far as the descriptor, which the hardware obeys, bears them out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declared {
    pub vgprs: u32,
    pub agprs: u32,
    /// Without the extras.
    pub sgprs: u32,
    pub stack_bytes: u32,
    pub has_dynamic_stack: bool,
    pub has_dynamic_lds: bool,
    /// The kernel's own spilled VGPRs and SGPRs.
    pub spills: Option<[u32; 2]>,
    pub demand: Demand,
    /// Without its distance from the code.
    pub descriptor: KernelDescriptor,
}

/// By the address of their code.
pub(super) fn kernels(
    image: &Image,
    symbols: &Symbols<'_>,
) -> Result<BTreeMap<u64, Declared>, ReadError> {
    let mut notes = FxHashMap::default();
    for document in &image.metadata {
        notes.extend(
            Metadata::parse(document)?.kernels.into_iter().map(|it| (it.symbol.clone(), it)),
        );
    }
    let mut kernels = BTreeMap::new();
    let mut missing = notes.keys().collect::<BTreeSet<_>>();
    for symbol in &image.symbols {
        let (Some(name), SymbolValue::In { section, offset }) =
            (symbol.name.strip_suffix(".kd"), symbol.place)
        else {
            continue;
        };
        let section = &image.sections[section];
        let bytes = section.bytes.get(offset as usize..).and_then(|rest| rest.first_chunk());
        let Some(descriptor) = bytes.filter(|_| !symbol.is_function).map(KernelDescriptor::parse)
        else {
            continue;
        };
        let entry = match section.relocation_at(offset + KernelDescriptor::ENTRY_OFFSET as u64) {
            Some(each) => image
                .destination(each)
                .map(|it| it.wrapping_sub(KernelDescriptor::ENTRY_OFFSET as u64)),
            None => image
                .address(symbol.place)
                .map(|it| it.wrapping_add_signed(descriptor.entry_offset)),
        };
        let note = notes.get(symbol.name.as_str());
        note.map(|note| missing.remove(&note.symbol));
        let declared = declared(
            image.target,
            &descriptor,
            note,
            ["num_vgpr", "numbered_sgpr"].map(|it| symbols.value(name, it)),
        );
        kernels.extend(entry.map(|entry| (entry, declared)));
    }
    missing.first().map_or(Ok(kernels), |&name| Err(ReadError::NoDescriptor(name.clone())))
}

fn declared(
    target: Target,
    descriptor: &KernelDescriptor,
    note: Option<&KernelMetadata>,
    [vgpr_symbol, sgpr_symbol]: [Option<u32>; 2],
) -> Declared {
    let limits = target.limits();
    let allocated = descriptor.vector_registers(target);
    let is_unified = target.has(Features::UNIFIED_AGPRS);
    let first_agpr = if is_unified { descriptor.accum_offset().min(allocated) } else { allocated };
    let sgprs = match limits.sgpr_file {
        Some(_) => descriptor.scalar_registers(),
        None => limits.addressable_sgprs + target.extra_sgprs(true, true),
    };
    // Of a file of their own, a wave gets as many AGPRs as it gets VGPRs.
    let agprs =
        if is_unified { allocated - first_agpr } else { allocated.min(limits.addressable_agprs) };
    let mut counts = [first_agpr, agprs, sgprs];
    let mut workgroup_size = (1, limits.max_workgroup_size);
    if let Some(note) = note {
        // Older compilers do not tell those of a separate file.
        let agprs = note.agprs.unwrap_or(if is_unified { 0 } else { agprs.min(note.vgprs) });
        // Beside AGPRs the metadata has the VGPRs only rounded up.
        let exact = vgpr_symbol
            .filter(|&it| it <= first_agpr && target.total_vgprs(it, agprs.min(256)) == note.vgprs);
        let vgprs = note.vgprs.saturating_sub(if is_unified { agprs } else { 0 });
        let stated = [exact.unwrap_or(vgprs), agprs, note.sgprs];
        counts = std::array::from_fn(|file| stated[file].min(counts[file]));
        let required =
            note.required_workgroup_size.map(|it| it.into_iter().fold(1, u32::saturating_mul));
        workgroup_size =
            required.filter(|&it| it > 0).map_or((1, note.max_workgroup_size), |it| (it, it));
    }
    let [vgprs, agprs, sgprs] = counts;
    // Without the symbol, the extras that may be absent count as numbered.
    let [fewest, most] =
        [true, false].map(|all| sgprs.saturating_sub(target.extra_sgprs(all, all)));
    let numbered = sgpr_symbol.filter(|it| (fewest..=most).contains(it)).unwrap_or(most);
    let is_dynamic =
        |kind: &str| matches!(kind, "dynamic_shared_pointer" | "hidden_dynamic_lds_size");
    Declared {
        vgprs,
        agprs,
        sgprs: numbered.min(limits.addressable_sgprs),
        stack_bytes: descriptor.scratch_bytes,
        has_dynamic_stack: descriptor.uses_dynamic_stack(),
        has_dynamic_lds: note.is_some_and(|it| it.arguments.iter().any(|it| is_dynamic(&it.kind))),
        spills: note.and_then(|note| Some([note.vgpr_spills?, note.sgpr_spills?])),
        descriptor: KernelDescriptor { entry_offset: 0, ..*descriptor },
        demand: Demand {
            vector_registers: target.total_vgprs(vgprs, agprs),
            scalar_registers: sgprs,
            lds_bytes: descriptor.lds_bytes,
            workgroup_size,
            // A limit on waves is kept by claiming more registers than the code needs.
            most_waves: target.waves_for_vgprs(allocated),
            cu_mode: descriptor.cu_mode(),
        },
    }
}
