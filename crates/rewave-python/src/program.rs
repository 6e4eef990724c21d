//! A code object that the simulator has loaded.

use pyo3::prelude::*;
use rewave_sim::Simulator;

/// The name, kind and size of an explicit argument.
type Slot = (Option<String>, String, u32);

#[pyclass(frozen, module = "rewave._native")]
pub(crate) struct Program(pub(crate) Simulator);

#[pymethods]
impl Program {
    /// Each kernel's name, its largest workgroup, and its explicit arguments.
    fn kernels(&self) -> Vec<(String, u32, Vec<Slot>)> {
        let mut kernels = Vec::new();
        for kernel in self.0.kernels() {
            let metadata = &kernel.metadata;
            let explicit = metadata.arguments.iter().filter(|slot| !slot.is_hidden());
            let slots = explicit.map(|slot| (slot.name.clone(), slot.kind.clone(), slot.size));
            kernels.push((metadata.name.clone(), metadata.max_workgroup_size, slots.collect()));
        }
        kernels
    }
}
