//! Registers that no instruction mentions, such as an inline assembly's clobbers. Only LLVM's
//! resource symbols tell of them.

use rewave_graph::Components;
use rewave_isa::Target;
use rewave_object::image::{Image, SymbolValue};
use rustc_hash::FxHashMap;

use super::Recovered;

/// For each register file, a function's symbol and the module's.
pub(super) const COUNTS: [(&str, &str); 3] =
    [("num_vgpr", "max_num_vgpr"), ("num_agpr", "max_num_agpr"), ("numbered_sgpr", "max_num_sgpr")];

pub(super) struct Symbols<'a> {
    image: &'a Image,
    /// `None` for a name that several linked objects define.
    values: FxHashMap<&'a str, Option<u32>>,
}

impl<'a> Symbols<'a> {
    pub(super) fn of(image: &'a Image) -> Self {
        let mut values = FxHashMap::default();
        for symbol in &image.symbols {
            if let SymbolValue::Absolute(value) = symbol.place {
                values
                    .entry(&*symbol.name)
                    .and_modify(|it| *it = None)
                    .or_insert(value.try_into().ok());
            }
        }
        Symbols { image, values }
    }

    /// It includes the function's callees.
    pub(super) fn value(&self, function: &str, suffix: &str) -> Option<u32> {
        *self.values.get(&*format!("{function}.{suffix}"))?
    }

    /// A value that no function could have counts as absent.
    pub(super) fn own_share(&self, function: &str, suffix: &str, is_leaf: bool) -> Option<u32> {
        let stated =
            self.image.own_shares.get(&*format!("{}.{suffix}", function.trim_start_matches(".L")));
        let share = stated.copied().or_else(|| self.value(function, suffix).filter(|_| is_leaf));
        share.filter(|&share| {
            suffix == "private_seg_size" || share <= self.image.target.limits().vector_file
        })
    }
}

/// The module's maximum is the local count of some callable function. If no function's code
/// accounts for it, and the symbols of callers rule out all functions but one, it is that one's.
///
/// A symbol covers all that its function reaches, except that in a cycle it is sure to cover only
/// the direct callees.
pub(super) fn place_maxima(
    target: Target,
    symbols: &Symbols<'_>,
    edges: &[Vec<u32>],
    mut functions: Vec<&mut Recovered>,
) {
    let callable: Vec<_> =
        (0..functions.len()).filter(|&it| functions[it].declared.is_none()).collect();
    let maxima = COUNTS.map(|(_, name)| symbols.value("amdgpu", name));
    if maxima == [None; 3] {
        return;
    }
    let seen = |so_far: [u32; 3], &index: &usize| {
        let counts = functions[index].counts(target)?;
        Some(std::array::from_fn(|file| so_far[file].max(counts[file])))
    };
    let Some(seen) = callable.iter().try_fold([0; 3], seen) else { return };
    let components = Components::new(edges);
    for (file, (suffix, _)) in COUNTS.into_iter().enumerate() {
        let is_hidden = |&most: &u32| most > seen[file] && most <= target.limits().vector_file;
        let Some(most) = maxima[file].filter(is_hidden) else { continue };
        let stated =
            |function: &&mut Recovered| symbols.value(&function.name, suffix).unwrap_or(u32::MAX);
        let mut symbol_bounds: Vec<u32> = functions.iter().map(stated).collect();
        let mut local_bounds = symbol_bounds.clone();
        for &caller in (0..components.count()).rev().flat_map(|it| components.members(it)) {
            let bound = symbol_bounds[caller as usize];
            for &callee in &edges[caller as usize] {
                local_bounds[callee as usize] = bound.min(local_bounds[callee as usize]);
                if components.of(callee) != components.of(caller) {
                    symbol_bounds[callee as usize] = bound.min(symbol_bounds[callee as usize]);
                }
            }
        }
        let mut suspects = callable.iter().filter(|&&index| local_bounds[index] >= most);
        if let (Some(&only), None) = (suspects.next(), suspects.next()) {
            let counts = &mut functions[only].code.implicit_registers;
            *[&mut counts.vgprs, &mut counts.agprs, &mut counts.sgprs][file] = most;
        }
    }
}
