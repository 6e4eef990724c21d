//! Code that rewave did not generate: what it does not tell, and what its kernels declare wrongly.

use std::cell::OnceCell;

use rewave_graph::Components;
use rewave_resources::recover::Declared;

use super::{
    launch,
    lookups::{Program, Unknowns},
    reached::Reached,
};
use crate::model::{DEFAULT_STACK_BYTES, Defect, DefectKind, RegisterFile};

/// For each component of the call graph, what is unknown of it or of anything that it reaches.
pub fn unknowns_by_component<P: Program>(
    program: &P,
    nodes: &[P::Function],
    components: &Components,
) -> Vec<Unknowns> {
    let mut by_component: Vec<Unknowns> = Vec::new();
    // Components are numbered callees first.
    for component in 0..components.count() {
        let mut unknowns = Unknowns::default();
        for &member in components.members(component) {
            if let Some(recovered) = program.recovered(nodes[member as usize]) {
                unknowns.stack |= !recovered.is_frame_known;
                unknowns.spills |= !recovered.are_spills_known;
            }
        }
        for &exit in components.exits(component) {
            unknowns.stack |= by_component[exit as usize].stack;
            unknowns.spills |= by_component[exit as usize].spills;
        }
        by_component.push(unknowns);
    }
    by_component
}

/// What makes a kernel unsafe to launch. Nothing here rests on what is assumed of unknown callees.
pub fn defects<P: Program>(program: &P, kernel: P::Function) -> Vec<Defect> {
    let declared = program.recovered(kernel).and_then(|it| it.declared.as_ref());
    let Some((declared, target)) = declared.zip(program.target()) else { return Vec::new() };
    let audit = Audit { program, kernel, declared, reached: OnceCell::new() };
    let mut defects = Vec::new();
    let mut add = |kind, predicate: String| {
        let message = format!("`{}` {predicate}", program.name(kernel));
        defects.push(Defect::new(kind, message));
    };
    for file in RegisterFile::ALL {
        if let Some(shortfall) = audit.register_shortfall(file) {
            add(DefectKind::DeclaredRegisters, shortfall);
        }
    }
    if let Some(shortfall) = audit.stack_shortfall().or_else(|| audit.unbounded_stack()) {
        add(DefectKind::DeclaredStack, shortfall);
    }
    if let Some(obstacle) = launch::obstacle(target, declared.demand) {
        add(DefectKind::Launch, format!("cannot launch: {obstacle}"));
    }
    defects
}

/// Compares what a kernel declares with what its code reaches.
struct Audit<'a, P: Program> {
    program: &'a P,
    kernel: P::Function,
    declared: &'a Declared,
    /// Only a defect needs the graph below the kernel, to name its cause.
    reached: OnceCell<Reached<'a, P>>,
}

impl<'a, P: Program> Audit<'a, P> {
    fn reached(&self) -> &Reached<'a, P> {
        self.reached.get_or_init(|| Reached::by(self.program, self.kernel))
    }

    fn register_shortfall(&self, file: RegisterFile) -> Option<String> {
        let declared = match file {
            RegisterFile::Vgpr => self.declared.vgprs,
            RegisterFile::Agpr => self.declared.agprs,
            RegisterFile::Sgpr => self.declared.sgprs,
        };
        if file.count(&self.program.reach(self.kernel).resources) <= declared {
            return None;
        }
        // That count may be only what is assumed of an unknown callee.
        let (user, needed) = self.reached().heaviest(file)?;
        if needed <= declared {
            return None;
        }
        let name = self.program.name(user);
        let mut shortfall = format!("declares {declared} {file}, but `{name}` uses {needed}");
        if user != self.kernel {
            shortfall += &format!(" ({})", self.reached().path(user).join(" -> "));
        }
        Some(shortfall)
    }

    fn stack_shortfall(&self) -> Option<String> {
        let bytes = self.declared.stack_bytes;
        // The runtime gives a kernel with a dynamic stack at least its default.
        let given =
            if self.declared.has_dynamic_stack { bytes.max(DEFAULT_STACK_BYTES) } else { bytes };
        let needed = self.program.reach(self.kernel).least_stack;
        if needed <= given {
            return None;
        }
        let path = self.reached().deepest_stack().join(" -> ");
        Some(format!("declares {bytes} bytes of stack, but its code reaches {needed} ({path})"))
    }

    fn unbounded_stack(&self) -> Option<String> {
        let program = self.program;
        let resources = &program.reach(self.kernel).resources;
        let is_unbounded = resources.has_recursion || resources.has_dyn_sized_stack;
        if !is_unbounded || self.declared.has_dynamic_stack {
            return None;
        }
        let cause = if let Some(cycle) = self.reached().cycles().first() {
            format!("`{}` recurses", program.name(cycle[0]))
        } else {
            let allocates =
                |&node: &_| program.usage(node).is_some_and(|it| it.resources.has_dyn_sized_stack);
            // If none does, the dynamic stack is only assumed.
            let function = self.reached().nodes.iter().copied().find(allocates)?;
            format!("`{}` allocates at run time", program.name(function))
        };
        let bytes = self.declared.stack_bytes;
        Some(format!("declares a fixed stack of {bytes} bytes, but {cause}"))
    }
}
