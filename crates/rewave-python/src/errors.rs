//! Rust's errors as the exceptions of `rewave.errors`.

use std::{any::Any, fmt::Display};

use pyo3::{PyErr, import_exception};
use rewave_sim::RunError;

import_exception!(rewave.errors, Error);
import_exception!(rewave.errors, Fault);
import_exception!(rewave.errors, InternalError);
import_exception!(rewave.errors, LaunchError);

pub(crate) fn message(error: impl Display) -> PyErr {
    // The alternate form has the causes too.
    let text = format!("{error:#}");
    // An error in flags comes laid out for a terminal, with hints after an empty line.
    let text = text.strip_prefix("error: ").map_or(&*text, first_paragraph);
    Error::new_err(text.trim_end().to_owned())
}

fn first_paragraph(text: &str) -> &str {
    text.split_once("\n\n").map_or(text, |(first, _)| first)
}

pub(crate) fn refusal(error: impl Display) -> PyErr {
    LaunchError::new_err(error.to_string())
}

pub(crate) fn of_launch(error: RunError) -> PyErr {
    match error {
        RunError::Fault(fault) => Fault::new_err((fault.to_string(), fault.output)),
        other => refusal(other),
    }
}

pub(crate) fn of_panic(payload: Box<dyn Any + Send>) -> PyErr {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    let text = formatted.or_else(|| payload.downcast_ref().copied()).unwrap_or("a panic");
    InternalError::new_err(format!("this is a bug in rewave: {text}"))
}
