//! Where a build goes, and in what form.

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

use anyhow::{Context, Result};
use camino::Utf8Path;
use rewave_db::{Emit, Snapshot};

use crate::{input::Input, usage_error};

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Form {
    /// A loadable code object (`.hsaco`, `.co`)
    Hsaco,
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
}

impl<'a> Output<'a> {
    pub(crate) fn new(path: &'a Utf8Path, form: Option<Form>, input: &Input) -> Result<Self> {
        let emit = match (form, path.extension()) {
            (Some(Form::Hsaco), _) | (None, Some("hsaco" | "co")) => Emit::CodeObject,
            (Some(Form::Obj), _) | (None, Some("o")) => Emit::Object,
            (Some(Form::Asm), _) | (None, Some("s")) => Emit::Assembly,
            (Some(Form::Spirv), _) | (None, Some("spv")) => Emit::Spirv,
            (Some(Form::Spvasm), _) | (None, Some("spvasm")) => Emit::SpirvAssembly,
            (None, _) => {
                return Err(usage_error(format!(
                    "`{path}` does not end in .hsaco, .co, .o, .s, .spv or .spvasm: \
                     say what to write with --emit"
                )));
            }
        };
        let target = path.canonicalize().ok();
        if target.is_some() && target == input.path.canonicalize().ok() && path != "-" {
            return Err(usage_error(format!("the output `{path}` is the input")));
        }
        Ok(Self { path, emit })
    }

    pub(crate) fn is_spirv(&self) -> bool {
        matches!(self.emit, Emit::Spirv | Emit::SpirvAssembly)
    }

    pub(crate) fn write(&self, snapshot: &Snapshot) -> Result<()> {
        self.save(&self.build(snapshot)?)
    }

    pub(crate) fn build(&self, snapshot: &Snapshot) -> Result<Vec<u8>> {
        snapshot.build(self.emit).with_context(|| format!("cannot write {}", self.path))
    }

    pub(crate) fn save(&self, bytes: &[u8]) -> Result<()> {
        let path = self.path;
        if path == "-" {
            let mut out = io::stdout().lock();
            return Ok(out.write_all(bytes).and_then(|()| out.flush())?);
        }
        replace(path.as_std_path(), bytes).with_context(|| format!("cannot write {path}"))
    }
}

/// Readers see the old file or the new one, never a part. Links are followed, and anything but a
/// regular file, such as `/dev/null`, is written to as it is.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return fs::write(path, bytes);
    }
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    let mut draft = tempfile::Builder::new()
        .prefix(".rewave")
        .make_in(folder, |draft| fs::File::create_new(draft))?;
    draft.write_all(bytes)?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.persist(&path)?;
    Ok(())
}
