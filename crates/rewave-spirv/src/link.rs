//! Merges fragments into a module.

use std::collections::BTreeSet;

use rspirv::{
    binary::Assemble,
    dr::ModuleHeader,
    spirv::{
        AddressingModel, Capability, Decoration, ExecutionMode, ExecutionModel, MemoryModel, Op,
    },
};

use crate::{
    Environment, Fragment, Result,
    fragment::Kind,
    graph,
    id::Id,
    inexpressible,
    registry::{Entry, Registry},
    stream::{Stream, operands},
};

/// The words of a module. `fragments` must hold every symbol that one of them uses, and no
/// [cycles](crate::cycles).
pub fn link(environment: Environment, fragments: &[&Fragment]) -> Result<Vec<u32>> {
    let edges = graph::edges(fragments);
    let order = rewave_graph::postorder(edges.as_slice(), 0..fragments.len());
    let mut linker = Linker { bound: 1, ..Linker::default() };
    linker.functions.words.reserve(fragments.iter().map(|it| it.code.words.len()).sum());
    linker.registry.reserve(fragments.iter().map(|it| 2 * it.entries.len()).max().unwrap_or(0));
    linker.placed.resize_with(fragments.len(), Placed::default);

    // A variable stands among the constants, before those that hold its address. Functions with
    // no body come before the others.
    let variables = order.into_iter().filter(|&at| fragments[at].kind == Kind::Variable);
    let of_kind = |kinds: &'static [Kind]| {
        (0..fragments.len()).filter(move |&at| kinds.contains(&fragments[at].kind))
    };
    let functions = of_kind(&[Kind::Import]).chain(of_kind(&[Kind::Function, Kind::Kernel]));
    variables.chain(functions).for_each(|at| linker.placed[at] = linker.add(fragments[at]));

    let mut visitor = vec![usize::MAX; fragments.len()];
    for kernel in of_kind(&[Kind::Kernel]) {
        let mut reached = vec![kernel];
        let mut next = 0;
        while let Some(&user) = reached.get(next) {
            let is_new = |&&used: &&usize| std::mem::replace(&mut visitor[used], kernel) != kernel;
            reached.extend(edges[user].iter().filter(is_new));
            next += 1;
        }
        linker.add_entry_point(environment, fragments, &reached);
    }
    linker.finish(environment)
}

#[derive(Default)]
struct Linker {
    registry: Registry,
    /// For each entry of the registry.
    final_ids: Vec<Id>,
    bound: u32,
    placed: Vec<Placed>,
    capabilities: BTreeSet<u32>,
    uses_linkonce_odr: bool,

    imports: Stream,
    entry_points: Stream,
    execution_modes: Stream,
    names: Stream,
    decorations: Stream,
    globals: Stream,
    functions: Stream,
}

/// A fragment's final ids.
#[derive(Default)]
struct Placed {
    symbol: Option<Id>,
    built_ins: Vec<Id>,
}

impl Linker {
    fn add(&mut self, fragment: &Fragment) -> Placed {
        let merged = self.registry.import(&fragment.entries);
        (self.final_ids.len()..self.registry.entries.len()).for_each(|at| self.declare(at));
        let shared: Vec<_> =
            merged.0.iter().filter_map(|id| id.entry()).map(|at| self.final_ids[at]).collect();
        let base = self.bound;
        self.bound += fragment.local_ids;
        let renumber = |id: Id| id.entry().map_or_else(|| Id(base + id.0), |at| shared[at]);

        let code = if fragment.is_variable() { &mut self.globals } else { &mut self.functions };
        code.append_renumbered(&fragment.code, renumber);
        self.decorations.append_renumbered(&fragment.decorations, renumber);
        self.execution_modes.append_renumbered(&fragment.execution_modes, renumber);
        self.names.state(Op::Name, operands![renumber(fragment.id), fragment.name.as_str()]);
        self.capabilities.extend(&fragment.capabilities);
        self.uses_linkonce_odr |= fragment.is_linkonce_odr;

        let entries = fragment.entries.iter().zip(&shared);
        let built_ins = entries.filter(|it| matches!(it.0, Entry::BuiltIn { .. }));
        let built_ins = built_ins.map(|(_, &id)| id).collect();
        Placed { symbol: Some(renumber(fragment.id)), built_ins }
    }

    /// Gives an entry its id, and writes it.
    fn declare(&mut self, at: usize) {
        let id = Id(self.bound);
        self.bound += 1;
        self.final_ids.push(id);
        let final_id = |id: Id| self.final_ids[id.entry().expect("entries name only entries")];
        let entry = self.registry.entries[at].renumbered(final_id);
        self.capabilities.extend(entry.capabilities().map(|capability| capability as u32));
        if let Some((op, ty, operands)) = entry.instruction() {
            self.globals.push(op, ty, Some(id), operands);
        }
        let mut decorate = |operands| self.decorations.state(Op::Decorate, operands);
        match entry {
            Entry::Struct { packed: true, .. } => decorate(operands![id, Decoration::CPacked]),
            Entry::BuiltIn { built_in, .. } => {
                decorate(operands![id, Decoration::BuiltIn, built_in]);
                decorate(operands![id, Decoration::Constant]);
            }
            Entry::Asm { side_effects: true, .. } => {
                decorate(operands![id, Decoration::SideEffectsINTEL]);
            }
            Entry::OpenClStd => {
                self.imports.push(Op::ExtInstImport, None, Some(id), operands!["OpenCL.std"]);
            }
            _ => {}
        }
    }

    /// `reached` is the kernel, then all that it uses, directly or not.
    fn add_entry_point(&mut self, environment: Environment, all: &[&Fragment], reached: &[usize]) {
        let mut interface = BTreeSet::new();
        for &at in reached {
            interface.extend(&self.placed[at].built_ins);
            // Earlier versions list only inputs.
            if all[at].is_variable() && environment.minor_version >= 4 {
                interface.extend(self.placed[at].symbol);
            }
        }
        let kernel = self.placed[reached[0]].symbol.expect("every fragment has been added");
        let mut operands = operands![ExecutionModel::Kernel, kernel, all[reached[0]].name.as_str()];
        operands.extend(interface.into_iter().map(|id: Id| id.into()));
        self.entry_points.state(Op::EntryPoint, operands);
        if reached.iter().any(|&at| all[at].forbids_contraction) {
            let operands = operands![kernel, ExecutionMode::ContractionOff];
            self.execution_modes.state(Op::ExecutionMode, operands);
        }
    }

    fn finish(mut self, environment: Environment) -> Result<Vec<u32>> {
        let capabilities = &mut self.capabilities;
        capabilities.extend([Capability::Addresses as u32, Capability::Kernel as u32]);
        if self.entry_points.words.is_empty() {
            capabilities.insert(Capability::Linkage as u32);
        }
        if capabilities.contains(&(Capability::Float16 as u32)) {
            capabilities.remove(&(Capability::Float16Buffer as u32));
        }
        let mut preamble = Stream::default();
        let mut model = Stream::default();
        capabilities.iter().for_each(|&each| preamble.state(Op::Capability, operands![each]));
        if capabilities.contains(&(Capability::AsmINTEL as u32)) {
            preamble.state(Op::Extension, operands!["SPV_INTEL_inline_assembly"]);
        }
        if self.uses_linkonce_odr {
            preamble.state(Op::Extension, operands!["SPV_KHR_linkonce_odr"]);
        }
        model.state(Op::MemoryModel, operands![AddressingModel::Physical64, MemoryModel::OpenCL]);

        let sections = [
            preamble,
            self.imports,
            model,
            self.entry_points,
            self.execution_modes,
            self.names,
            self.decorations,
            self.globals,
            self.functions,
        ];
        if sections.iter().any(|section| section.has_overflowed) {
            return inexpressible("a name, a type or a kernel's list of variables this long");
        }
        let mut header = ModuleHeader::new(self.bound);
        header.set_version(1, environment.minor_version);
        let mut words = header.assemble();
        words.reserve(sections.iter().map(|section| section.words.len()).sum());
        sections.iter().for_each(|section| words.extend_from_slice(&section.words));
        Ok(words)
    }
}
