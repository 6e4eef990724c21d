//! The code object, and the other forms of a build's output.

mod module;

use std::sync::Arc;

use rewave_object::{image::Image, write};

pub(crate) use self::module::page_resources;
use super::diagnostics::diagnostics;
use crate::{
    database::Db,
    inputs::Module,
    model::{BuildError, Emit, Severity},
    queries::{
        code::{llc, spirv},
        source::{Producer, producer},
    },
};

type Output = Result<Vec<u8>, BuildError>;

#[salsa::tracked(no_eq)]
pub(crate) fn output(db: &dyn Db, _module: Module, emit: Emit) -> Result<Arc<Vec<u8>>, BuildError> {
    write(db, emit).map(Arc::new)
}

fn write(db: &dyn Db, emit: Emit) -> Output {
    if has_errors(db) {
        return Err(BuildError::HasErrors);
    }
    let is_spirv = matches!(emit, Emit::Spirv | Emit::SpirvAssembly);
    match producer(db) {
        Producer::Spirv if is_spirv => write_spirv(db, emit),
        Producer::Spirv => Err(unwritable("`spirv64` IR can be written only as SPIR-V")),
        _ if is_spirv => Err(unwritable("SPIR-V is made only from IR whose triple is `spirv64`")),
        Producer::Native => write_native(db, emit),
        Producer::Llc if emit == Emit::Assembly => {
            llc::whole_assembly(db).map(String::into_bytes).map_err(unwritable)
        }
        Producer::Llc => link(&llc::images(db).ok_or(BuildError::HasErrors)?, emit),
        Producer::Clang => write_generated(db, emit),
        Producer::Assembly if emit == Emit::Assembly => Ok(db.document().text.as_bytes().to_vec()),
        Producer::Assembly => link(&imported_images(db), emit),
        Producer::Binary => extract(&imported_images(db), emit),
    }
}

/// Unlike the diagnostics, it stays equal when a warning moves.
#[salsa::tracked(returns(copy))]
fn has_errors(db: &dyn Db) -> bool {
    diagnostics(db).iter().any(|diagnostic| diagnostic.severity == Severity::Error)
}

fn unwritable(reason: impl ToString) -> BuildError {
    BuildError::Unwritable(reason.to_string())
}

fn write_native(db: &dyn Db, emit: Emit) -> Output {
    let module = module::describe(db).ok_or(BuildError::HasErrors)?;
    let written = db.stopwatch().time("lay out the output", || match emit {
        Emit::CodeObject => write::loadable(&module),
        Emit::Object => write::relocatable(&module),
        Emit::Assembly => write::assembly(&module),
        Emit::Spirv | Emit::SpirvAssembly => unreachable!("SPIR-V has a writer of its own"),
    });
    written.map_err(unwritable)
}

fn write_generated(db: &dyn Db, emit: Emit) -> Output {
    let generated = db.document().generated.as_ref().ok_or(BuildError::HasErrors)?;
    if emit == Emit::Assembly {
        let assembly = generated.assembly().map(Vec::from);
        return assembly.ok_or_else(|| unwritable("the source was compiled in parts"));
    }
    link(&Vec::from_iter(&generated.images()), emit)
}

fn write_spirv(db: &dyn Db, emit: Emit) -> Output {
    let fragments = Vec::from_iter(spirv::fragments(db).into_iter().map(|(_, fragment)| fragment));
    let environment = spirv::environment(db);
    let words = db.stopwatch().time("link", || rewave_spirv::link(environment, &fragments));
    let bytes = words.and_then(|words| match emit {
        Emit::Spirv => Ok(Vec::from_iter(words.into_iter().map(u32::to_le_bytes)).into_flattened()),
        _ => rewave_spirv::disassemble(&words).map(String::into_bytes),
    });
    bytes.map_err(|error| unwritable(error.message))
}

fn imported_images(db: &dyn Db) -> Vec<&Image> {
    db.document().import.iter().flat_map(|import| &import.images).collect()
}

fn link(images: &[&Image], emit: Emit) -> Output {
    let linked = match emit {
        Emit::Object => write::merge_images(images),
        _ => write::link_images(images),
    };
    linked.map_err(unwritable)
}

/// The code object that a binary holds.
fn extract(images: &[&Image], emit: Emit) -> Output {
    let reason = match (images, emit) {
        ([Image { loadable: Some(file), .. }], Emit::CodeObject) => return Ok(file.to_vec()),
        ([_], Emit::CodeObject) => "this is a relocatable object; link it with `ld.lld -shared`",
        (_, Emit::CodeObject) => "the input holds several code objects",
        _ => "a binary can only be written as the code object that it holds",
    };
    Err(unwritable(reason))
}
