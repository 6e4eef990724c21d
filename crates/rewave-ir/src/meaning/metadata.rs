//! Metadata. LangRef lets a compiler drop any of it, but for the few kinds that shape its output.

use super::{Checked, refuse};
use crate::Metadata;

/// By its name, on an instruction, a function or a variable.
pub(crate) fn check_attachment(name: &str) -> Checked {
    let purpose = match name {
        "absolute_symbol" => "LDS that LLVM has laid out already",
        "associated" => "an enqueued block or a section that follows another",
        "elf_section_properties" | "exclude" | "implicit.ref" | "pcsections" => {
            "a section of its own"
        }
        "func_sanitize" | "kcfi_type" => "data in front of a function",
        _ => return Ok(()),
    };
    refuse(format_args!("the metadata `!{name}`, which is for {purpose},"))
}

/// An entry of `!llvm.module.flags`. Any front end may add its own, so only an unknown one for
/// AMDGPU is refused.
pub fn check_module_flag(name: &str, value: &Metadata) -> Checked {
    match name {
        // The database reads these.
        "amdhsa_code_object_version"
        | "amdgpu_code_object_version"
        | "amdgpu.sramecc"
        | "amdgpu.xnack" => Ok(()),
        // The front end has acted on these.
        "amdgpu_hostcall" | "amdgpu_printf_kind" => Ok(()),
        // They say which buffer accesses may be joined, and none are.
        "amdgpu.buffer.oob.mode" | "amdgpu.tbuffer.oob.mode" => Ok(()),
        "override-stack-alignment" if value.as_int().is_some_and(|bytes| bytes <= 16) => Ok(()),
        "override-stack-alignment" => refuse(format_args!("the module flag `{name}` above 16")),
        _ if name.starts_with("amdgpu") || name.starts_with("amdhsa") => {
            refuse(format_args!("the module flag `{name}`"))
        }
        _ => Ok(()),
    }
}

/// A list such as `!llvm.ident`, given what counts its nodes.
pub fn check_named_metadata(name: &str, count: impl FnOnce() -> usize) -> Checked {
    let is_for_linker = matches!(name, "llvm.dependent-libraries" | "llvm.linker.options");
    if is_for_linker && count() > 0 { refuse(format_args!("`!{name}`")) } else { Ok(()) }
}
