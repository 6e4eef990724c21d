//! Where a build goes, and in what form.

pub(crate) mod depfile;
mod destination;

use std::{path::PathBuf, sync::Arc};

use anyhow::{Context, Result, ensure};
use camino::Utf8Path;
use rewave_db::{Emit, Snapshot};

pub(crate) use self::destination::Destination;
use crate::{input::Input, usage::usage_error};

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Form {
    /// A loadable code object (`.hsaco`, `.co`)
    Hsaco,
    /// An offload bundle, with a code object for each target (`.hipfb`)
    Bundle,
    /// A relocatable object (`.o`)
    Obj,
    /// Assembly (`.s`)
    Asm,
    /// SPIR-V, from spirv64 IR or OpenCL C (`.spv`)
    Spirv,
    /// SPIR-V as text (`.spvasm`)
    Spvasm,
}

impl Form {
    pub(crate) fn ending(self) -> &'static str {
        match self {
            Form::Hsaco => "hsaco",
            Form::Bundle => "hipfb",
            Form::Obj => "o",
            Form::Asm => "s",
            Form::Spirv => "spv",
            Form::Spvasm => "spvasm",
        }
    }
}

pub(crate) struct Output<'a> {
    pub(crate) path: &'a Utf8Path,
    emit: Emit,
    pub(crate) is_bundle: bool,
}

impl<'a> Output<'a> {
    pub(crate) fn new(path: &'a Utf8Path, form: Option<Form>, input: &Input) -> Result<Self> {
        let is_bundle =
            matches!((form, path.extension()), (Some(Form::Bundle), _) | (None, Some("hipfb")));
        let emit = match (form, path.extension()) {
            (Some(Form::Hsaco | Form::Bundle), _) | (None, Some("hsaco" | "co" | "hipfb")) => {
                Emit::CodeObject
            }
            (Some(Form::Obj), _) | (None, Some("o")) => Emit::Object,
            (Some(Form::Asm), _) | (None, Some("s")) => Emit::Assembly,
            (Some(Form::Spirv), _) | (None, Some("spv")) => Emit::Spirv,
            (Some(Form::Spvasm), _) | (None, Some("spvasm")) => Emit::SpirvAssembly,
            (None, _) => {
                return Err(usage_error(format!(
                    "`{path}` does not end in .hsaco, .co, .hipfb, .o, .s, .spv or .spvasm: \
                     say what to write with --emit"
                )));
            }
        };
        let target = path.canonicalize().ok();
        if target.is_some() && target == input.path.canonicalize().ok() && path != "-" {
            return Err(usage_error(format!("the output `{path}` is the input")));
        }
        Ok(Self { path, emit, is_bundle })
    }

    pub(crate) fn is_spirv(&self) -> bool {
        matches!(self.emit, Emit::Spirv | Emit::SpirvAssembly)
    }

    /// Tells an input what it is read for.
    pub(crate) fn prepare(&self, input: &mut Input) {
        input.must_load = self.emit == Emit::CodeObject;
        input.is_for_assembly = self.emit == Emit::Assembly;
    }

    /// Fails if it is one of the files that it is made from.
    pub(crate) fn spare(&self, inputs: &[PathBuf]) -> Result<()> {
        let is_input = Destination::of(self.path).is_ok_and(|it| it.is_among(inputs));
        ensure!(!is_input, "the output `{}` is an input", self.path);
        Ok(())
    }

    pub(crate) fn build(&self, snapshot: &Snapshot) -> Result<Arc<Vec<u8>>> {
        let part = self.build_part(snapshot)?;
        if self.is_bundle { self.bundle(&[part]).map(Arc::new) } else { Ok(part) }
    }

    /// One target's share of a bundle, or the whole of any other output.
    pub(crate) fn build_part(&self, snapshot: &Snapshot) -> Result<Arc<Vec<u8>>> {
        snapshot.build_shared(self.emit).with_context(|| format!("cannot write {}", self.path))
    }

    pub(crate) fn bundle(&self, code_objects: &[Arc<Vec<u8>>]) -> Result<Vec<u8>> {
        let code_objects = Vec::from_iter(code_objects.iter().map(|bytes| bytes.to_vec()));
        let bundle = rewave_object::write::bundle(&code_objects);
        bundle.with_context(|| format!("cannot write {}", self.path))
    }

    pub(crate) fn save(&self, bytes: &[u8]) -> Result<()> {
        save(self.path, bytes)
    }
}

pub(crate) fn save(path: &Utf8Path, bytes: &[u8]) -> Result<()> {
    let written = Destination::of(path).and_then(|destination| destination.write(bytes));
    written.with_context(|| format!("cannot write {path}"))
}
