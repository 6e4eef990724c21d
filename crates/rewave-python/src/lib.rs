//! `rewave._native`, the extension module under the Python package.
//!
//! It takes and gives plain data, and never holds a pointer into Python's memory. The package in
//! `python/rewave` makes the public interface of it, and `_native.pyi` there gives its types.

#![cfg(feature = "extension")]

mod device;
mod document;
mod errors;
mod program;
mod worker;

use std::{
    ffi::OsString,
    io::{self, Write},
    process::ExitCode,
};

use pyo3::prelude::*;
use rewave_isa::Target;
use serde_json::json;

/// Runs the `rewave` command, and gives its exit status.
#[pyfunction]
fn command(py: Python<'_>, command_line: Vec<OsString>) -> u8 {
    let status = py.detach(|| rewave::cli::run(command_line));
    // Rust's runtime would do this as a program ends.
    _ = io::stdout().flush();
    (0..=u8::MAX).find(|&number| ExitCode::from(number) == status).unwrap_or(1)
}

/// As JSON, what a runtime would say of a processor that the simulator runs.
#[pyfunction]
fn limits(mcpu: &str) -> PyResult<String> {
    let target: Target = mcpu.parse().map_err(errors::message)?;
    if !target.is_compiled() {
        return Err(errors::message(format!("the simulator does not run code for {mcpu}")));
    }
    let limits = target.limits();
    let described = json!({
        "wave_size": limits.wave_size,
        "lds_bytes": limits.lds_bytes,
        "waves_per_unit": limits.max_waves * limits.simds_per_pool,
        "registers_per_unit": limits.vector_file * limits.wave_size * limits.simds_per_pool,
    });
    Ok(described.to_string())
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    // The running program is Python, which stays the same when rewave is upgraded.
    rewave_cache::set_library(module.filename()?.extract()?);
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<device::Device>()?;
    module.add_class::<document::Document>()?;
    module.add_class::<program::Program>()?;
    module.add_function(wrap_pyfunction!(command, module)?)?;
    module.add_function(wrap_pyfunction!(limits, module)?)
}
