//! The simulator's device, and a launch on copies of the host's arrays.

use std::{
    num::NonZero,
    panic::{self, AssertUnwindSafe},
    sync::Mutex,
};

use pyo3::{prelude::*, pybacked::PyBackedBytes};
use rewave_sim::{Argument, ElementType, Elements, Launch, Options, Outcome, Pointer};
use serde_json::json;

use crate::{errors, program::Program, worker};

/// An address of the host, a name, the bytes that lie there, and whether they may be written.
type Mirror = (u64, String, PyBackedBytes, bool);

#[derive(FromPyObject)]
enum Encoded {
    Value(PyBackedBytes),
    Local(u32),
    /// The address, the bytes from there on, those of one element, and the name.
    Pointer(u64, u64, u32, Option<String>),
}

#[pyclass(frozen, module = "rewave._native")]
#[derive(Default)]
pub(crate) struct Device(Mutex<rewave_sim::Device>);

impl Device {
    fn with<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut rewave_sim::Device) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        worker::run(py, || work(&mut worker::lock(&self.0)))
    }
}

#[pymethods]
impl Device {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn allocate(&self, py: Python<'_>, name: String, data: PyBackedBytes) -> PyResult<u64> {
        self.with(py, |device| Ok(device.allocate(&name, data.to_vec())))
    }

    fn free(&self, py: Python<'_>, address: u64) -> PyResult<()> {
        self.with(py, |device| device.free(address).map(drop).map_err(errors::message))
    }

    fn read(&self, py: Python<'_>, address: u64, size: usize) -> PyResult<Vec<u8>> {
        self.with(py, |device| device.read(address, size).map(Vec::from).map_err(errors::message))
    }

    fn write(&self, py: Python<'_>, address: u64, data: PyBackedBytes) -> PyResult<()> {
        self.with(py, |device| device.write(address, &data).map_err(errors::message))
    }

    fn variable(&self, py: Python<'_>, program: &Program, name: &str) -> PyResult<(u64, u64)> {
        self.with(py, |device| device.global(&program.0, name).map_err(errors::message))
    }

    fn unload(&self, py: Python<'_>, program: &Program) -> PyResult<()> {
        self.with(py, |device| {
            device.unload(&program.0);
            Ok(())
        })
    }

    /// Gives the outcome as JSON, and each mirror's bytes after the launch.
    fn launch(
        &self,
        py: Python<'_>,
        program: &Program,
        launch: &str,
        arguments: Vec<Option<Encoded>>,
        mirrors: Vec<Mirror>,
        options: (bool, Option<NonZero<usize>>),
    ) -> PyResult<(String, Vec<Vec<u8>>)> {
        let mut launch: Launch = serde_json::from_str(launch).map_err(errors::refusal)?;
        launch.args = arguments.into_iter().map(argument).collect();
        let (sanitize, threads) = options;
        let options = Options { sanitize, threads, ..Options::default() };
        worker::run_until_signal(py, &options.interrupt, || {
            let (outcome, contents) = mirrored(&mut worker::lock(&self.0), &mirrors, |device| {
                device.launch(&program.0, &launch, &options).map_err(errors::of_launch)
            })?;
            Ok((describe(&outcome), contents))
        })
    }
}

fn argument(encoded: Option<Encoded>) -> Argument {
    match encoded {
        None => Argument::Null,
        Some(Encoded::Local(bytes)) => Argument::Local(bytes),
        Some(Encoded::Value(bytes)) => {
            Argument::Value(Elements { ty: ElementType::U8, bytes: bytes.to_vec() })
        }
        Some(Encoded::Pointer(address, bytes, element_bytes, name)) => {
            Argument::Pointer(Pointer { address, bytes, element_bytes, name })
        }
    }
}

/// Does the work while the device holds the mirrors, and takes them out whatever comes of it.
fn mirrored<T>(
    device: &mut rewave_sim::Device,
    mirrors: &[Mirror],
    work: impl FnOnce(&mut rewave_sim::Device) -> PyResult<T>,
) -> PyResult<(T, Vec<Vec<u8>>)> {
    let mut placed = Vec::new();
    let result = panic::catch_unwind(AssertUnwindSafe(|| {
        for (address, name, bytes, is_writable) in mirrors {
            device.allocate_at(*address, name, bytes.to_vec()).map_err(errors::refusal)?;
            placed.push(*address);
            if !is_writable {
                device.protect(*address).map_err(errors::refusal)?;
            }
        }
        work(device)
    }));
    let freed: Vec<_> = placed.into_iter().map(|address| device.free(address)).collect();
    let answer = result.map_err(errors::of_panic)??;
    let contents = freed.into_iter().collect::<Result<_, _>>().map_err(errors::message)?;
    Ok((answer, contents))
}

fn describe(outcome: &Outcome) -> String {
    let findings: Vec<_> = outcome.findings.iter().map(|it| (it, it.to_string())).collect();
    json!({ "findings": findings, "stats": outcome.stats, "output": outcome.output }).to_string()
}
