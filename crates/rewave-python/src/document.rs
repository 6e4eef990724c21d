//! An input, with all that has been compiled from it.

use std::sync::Mutex;

use pyo3::{prelude::*, pybacked::PyBackedBytes};
use rewave::embed::{self, Contents};
use rewave_db::WhatIf;

use crate::{errors, program::Program, worker};

/// An IR type, and the alignment that a pointer is promised.
type Parameter = (String, Option<u32>);

#[pyclass(frozen, module = "rewave._native")]
pub(crate) struct Document(Mutex<embed::Document>);

impl Document {
    fn with<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut embed::Document) -> anyhow::Result<T> + Send,
    ) -> PyResult<T> {
        worker::run(py, || work(&mut worker::lock(&self.0)).map_err(errors::message))
    }
}

#[pymethods]
impl Document {
    #[new]
    fn new(py: Python<'_>, name: &str, flags: Vec<String>) -> PyResult<Self> {
        let open = || embed::Document::new(name, &flags).map_err(errors::message);
        Ok(Self(worker::run(py, open)?.into()))
    }

    fn read(&self, py: Python<'_>) -> PyResult<()> {
        self.with(py, embed::Document::read)
    }

    fn set(&self, py: Python<'_>, form: &str, data: PyBackedBytes) -> PyResult<()> {
        self.with(py, |document| {
            document.set(match form {
                "ir" => Contents::Ir(String::from_utf8(data.to_vec())?),
                "assembly" => Contents::Assembly(String::from_utf8(data.to_vec())?),
                _ => Contents::Binary(data.to_vec()),
            })
        })
    }

    fn contents(&self, py: Python<'_>) -> PyResult<(&'static str, Vec<u8>)> {
        Ok(match self.with(py, |document| document.contents())? {
            Contents::Ir(text) => ("ir", text.into()),
            Contents::Assembly(text) => ("assembly", text.into()),
            Contents::Binary(bytes) => ("binary", bytes),
        })
    }

    fn target(&self, py: Python<'_>) -> PyResult<Option<String>> {
        self.with(py, |document| Ok(document.target()))
    }

    fn text(&self, py: Python<'_>) -> PyResult<String> {
        self.with(py, |document| Ok(document.text().into()))
    }

    fn set_text(&self, py: Python<'_>, text: String) -> PyResult<()> {
        self.with(py, |document| document.set_text(text))
    }

    fn set_function(&self, py: Python<'_>, definition: &str) -> PyResult<()> {
        self.with(py, |document| document.set_function(definition))
    }

    fn diagnostics(&self, py: Python<'_>) -> PyResult<(bool, String, String)> {
        let found = self.with(py, |document| document.diagnostics())?;
        Ok((found.has_errors, found.text, found.json.to_string()))
    }

    fn take_compiled(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.with(py, |document| Ok(document.take_compiled()))
    }

    fn code_object(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.with(py, |document| document.code_object())
    }

    fn assembly(&self, py: Python<'_>) -> PyResult<String> {
        self.with(py, |document| document.assembly())
    }

    fn report(&self, py: Python<'_>) -> PyResult<String> {
        self.with(py, |document| Ok(serde_json::to_string(&document.report()?)?))
    }

    fn why(
        &self,
        py: Python<'_>,
        function: &str,
        workgroup_size: Option<u32>,
        dynamic_lds: Option<u32>,
    ) -> PyResult<(String, String)> {
        let mut launch = WhatIf::default();
        launch.workgroup_size = workgroup_size;
        launch.dynamic_lds = dynamic_lds;
        self.with(py, |document| {
            let (explanation, text) = document.why(function, launch)?;
            Ok((serde_json::to_string(&explanation)?, text))
        })
    }

    fn parameters(&self, py: Python<'_>, function: &str) -> PyResult<Option<Vec<Parameter>>> {
        let parameters = self.with(py, |document| document.parameters(function))?;
        Ok(parameters.map(|all| all.into_iter().map(|it| (it.ty, it.align)).collect()))
    }

    fn program(&self, py: Python<'_>) -> PyResult<Program> {
        self.with(py, |document| document.simulator()).map(Program)
    }
}
