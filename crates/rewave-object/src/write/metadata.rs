//! The metadata from which the runtime launches kernels: MessagePack in a note, YAML in assembly.

use std::fmt::{self, Write};

use rewave_isa::Target;
use rewave_isa::target::Features;
use rmpv::ValueRef;
use serde::Serialize;

use super::{Access, Argument, ArgumentKind, HiddenArguments, Kernel, KernelInterface, Module};

const NT_AMDGPU_METADATA: u32 = 32;

/// Each hidden argument's kind, its offset in their block, its size, and what asks for it.
const HIDDEN: [(&str, u32, u32, HiddenArguments); 21] = {
    const ALWAYS: HiddenArguments = HiddenArguments::empty();
    [
        ("hidden_block_count_x", 0, 4, ALWAYS),
        ("hidden_block_count_y", 4, 4, ALWAYS),
        ("hidden_block_count_z", 8, 4, ALWAYS),
        ("hidden_group_size_x", 12, 2, ALWAYS),
        ("hidden_group_size_y", 14, 2, ALWAYS),
        ("hidden_group_size_z", 16, 2, ALWAYS),
        ("hidden_remainder_x", 18, 2, ALWAYS),
        ("hidden_remainder_y", 20, 2, ALWAYS),
        ("hidden_remainder_z", 22, 2, ALWAYS),
        ("hidden_global_offset_x", 40, 8, ALWAYS),
        ("hidden_global_offset_y", 48, 8, ALWAYS),
        ("hidden_global_offset_z", 56, 8, ALWAYS),
        ("hidden_grid_dims", 64, 2, ALWAYS),
        ("hidden_printf_buffer", 72, 8, HiddenArguments::PRINTF_BUFFER),
        ("hidden_hostcall_buffer", 80, 8, HiddenArguments::HOSTCALL_BUFFER),
        ("hidden_multigrid_sync_arg", 88, 8, HiddenArguments::MULTIGRID_SYNC),
        ("hidden_heap_v1", 96, 8, HiddenArguments::HEAP),
        ("hidden_default_queue", 104, 8, HiddenArguments::DEFAULT_QUEUE),
        ("hidden_completion_action", 112, 8, HiddenArguments::COMPLETION_ACTION),
        ("hidden_dynamic_lds_size", 120, 4, HiddenArguments::DYNAMIC_LDS_SIZE),
        ("hidden_queue_ptr", 200, 8, HiddenArguments::QUEUE_PTR),
    ]
};

/// A map, without the keys whose value is `None`. Keys are in LLVM's order, which is alphabetical.
macro_rules! map {
    ($serializer:expr; $($key:literal => $value:expr),+ $(,)?) => {{
        use serde::ser::SerializeMap;
        let mut map = $serializer.serialize_map(Some(0 $(+ usize::from($value.is_some()))+))?;
        $(if let Some(value) = $value {
            map.serialize_entry($key, &value)?;
        })+
        map.end()
    }};
}

struct Document<'a>(&'a Module<'a>);

impl Serialize for Document<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let module = self.0;

        let kernels = module.functions.iter().filter_map(|function| {
            Some(KernelEntry {
                name: function.symbol.name,
                kernel: function.kernel.as_ref()?,
                target: module.target,
            })
        });
        let kernels = kernels.collect::<Vec<_>>();
        let target = target_id(module);
        map! { serializer;
            "amdhsa.kernels" => Some(&kernels),
            "amdhsa.printf" => Some(&module.printf_formats).filter(|formats| !formats.is_empty()),
            "amdhsa.target" => Some(&target),
            "amdhsa.version" => Some([1, 2]),
        }
    }
}

struct KernelEntry<'a> {
    name: &'a str,
    kernel: &'a Kernel<'a>,
    target: Target,
}

impl Serialize for KernelEntry<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Kernel { descriptor, interface, vgpr_spills, sgpr_spills, .. } = *self.kernel;
        let arguments = arguments(interface, descriptor.setup.kernarg_bytes);
        let symbol = format!("{}.kd", self.name);
        map! { serializer;
            ".agpr_count" => (self.target.limits().addressable_agprs > 0).then_some(descriptor.agpr_count),
            ".args" => Some(&arguments),
            ".group_segment_fixed_size" => Some(descriptor.lds_bytes),
            ".kernarg_segment_align" => Some(descriptor.setup.kernarg_align.max(4)),
            ".kernarg_segment_size" => Some(descriptor.setup.kernarg_bytes),
            ".language" => interface.opencl_version.and(Some("OpenCL C")),
            ".language_version" => interface.opencl_version,
            ".max_flat_workgroup_size" => Some(descriptor.setup.workgroup_size.1),
            ".max_num_workgroups_x" => interface.most_workgroups[0],
            ".max_num_workgroups_y" => interface.most_workgroups[1],
            ".max_num_workgroups_z" => interface.most_workgroups[2],
            ".name" => Some(self.name),
            ".private_segment_fixed_size" => Some(descriptor.scratch_bytes),
            ".reqd_workgroup_size" => interface.required_workgroup_size,
            ".sgpr_count" => Some(descriptor.sgpr_count),
            ".sgpr_spill_count" => Some(sgpr_spills),
            ".symbol" => Some(&symbol),
            ".uniform_work_group_size" => interface.uniform_workgroups.then_some(1),
            ".uses_dynamic_stack" => Some(descriptor.uses_dynamic_stack),
            ".vec_type_hint" => interface.vec_type_hint.as_deref(),
            ".vgpr_count" => Some(descriptor.vgpr_count),
            ".vgpr_spill_count" => Some(vgpr_spills),
            ".wavefront_size" => Some(self.target.wave_size()),
            ".workgroup_processor_mode" => self.target.has(Features::WORKGROUP_PROCESSORS).then_some(u8::from(!descriptor.cu_mode)),
            ".workgroup_size_hint" => interface.workgroup_size_hint,
        }
    }
}

enum ArgumentEntry<'a> {
    Explicit(&'a Argument),
    Hidden { kind: &'static str, offset: u32, size: u32 },
}

/// The runtime must not write past the segment, so a short hidden block lists only what it holds.
fn arguments(interface: &KernelInterface, segment_bytes: u32) -> Vec<ArgumentEntry<'_>> {
    let hidden = HIDDEN.iter().filter_map(|&(kind, offset, size, asked_by)| {
        let offset = interface.hidden_offset?.checked_add(offset)?;
        let is_wanted =
            interface.hidden.contains(asked_by) && offset.checked_add(size)? <= segment_bytes;
        is_wanted.then_some(ArgumentEntry::Hidden { kind, offset, size })
    });
    interface.arguments.iter().map(ArgumentEntry::Explicit).chain(hidden).collect()
}

impl Serialize for ArgumentEntry<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        const SPACES: [&str; 6] = ["generic", "global", "region", "local", "constant", "private"];
        let access = |access: Access| ["read_only", "write_only", "read_write"][access as usize];
        match *self {
            ArgumentEntry::Hidden { kind, offset, size } => map! { serializer;
                ".offset" => Some(offset),
                ".size" => Some(size),
                ".value_kind" => Some(kind),
            },
            ArgumentEntry::Explicit(argument) => map! { serializer;
                ".access" => argument.access.map(access),
                ".actual_access" => argument.actual_access.map(access),
                ".address_space" => argument.address_space.and_then(|space| SPACES.get(space as usize)),
                ".is_const" => argument.is_const.then_some(true),
                ".is_pipe" => argument.is_pipe.then_some(true),
                ".is_restrict" => argument.is_restrict.then_some(true),
                ".is_volatile" => argument.is_volatile.then_some(true),
                ".name" => argument.name.as_deref(),
                ".offset" => Some(argument.offset),
                ".pointee_align" => argument.pointee_align,
                ".size" => Some(argument.size),
                ".type_name" => argument.type_name.as_deref(),
                ".value_kind" => Some(kind_name(argument.kind)),
            },
        }
    }
}

fn kind_name(kind: ArgumentKind) -> &'static str {
    match kind {
        ArgumentKind::ByValue => "by_value",
        ArgumentKind::GlobalBuffer => "global_buffer",
        ArgumentKind::DynamicSharedPointer => "dynamic_shared_pointer",
        ArgumentKind::Sampler => "sampler",
        ArgumentKind::Image => "image",
        ArgumentKind::Pipe => "pipe",
        ArgumentKind::Queue => "queue",
    }
}

pub(super) fn target_id(module: &Module<'_>) -> String {
    format!("amdgcn-amd-amdhsa--{}", module.target.id())
}

pub(super) fn pack(module: &Module<'_>) -> Vec<u8> {
    rmp_serde::to_vec(&Document(module)).expect("plain data serialises into memory")
}

/// Appends the whole note.
pub(super) fn write_note(document: &[u8], out: &mut Vec<u8>) {
    const OWNER: &[u8] = b"AMDGPU\0";
    let header = [OWNER.len() as u32, document.len() as u32, NT_AMDGPU_METADATA];
    out.extend(header.into_iter().flat_map(u32::to_le_bytes));
    out.extend(OWNER.iter().chain(&[0]).chain(document));
    out.resize(out.len().next_multiple_of(4), 0);
}

pub(super) fn write_yaml(packed: &[u8], out: &mut String) -> fmt::Result {
    let document = rmpv::decode::read_value_ref(&mut &packed[..]).expect("it has just been packed");
    out.push_str("---");
    yaml(out, &document, 0, false)?;
    out.write_str("\n...\n")
}

/// Continues the current line, which ends in a key or, if `is_item`, in a dash.
fn yaml(out: &mut String, value: &ValueRef<'_>, indent: usize, is_item: bool) -> fmt::Result {
    match value {
        ValueRef::Map(entries) => {
            entries.iter().enumerate().try_for_each(|(index, (key, value))| {
                let ValueRef::String(key) = key else { return Err(fmt::Error) };
                let key = key.as_str().ok_or(fmt::Error)?;
                if is_item && index == 0 {
                    write!(out, " {key}:")
                } else {
                    write!(out, "\n{:indent$}{key}:", "")
                }?;
                yaml(out, value, indent + 2, false)
            })
        }
        ValueRef::Array(items) if items.is_empty() => out.write_str(" []"),
        ValueRef::Array(items) => items.iter().try_for_each(|item| {
            write!(out, "\n{:indent$}-", "")?;
            yaml(out, item, indent + 2, true)
        }),
        ValueRef::String(text) => yaml_string(out, text.as_str().ok_or(fmt::Error)?),
        scalar => write!(out, " {scalar}"),
    }
}

/// llvm-mc guesses the type even of a quoted scalar, so doubtful text is tagged.
fn yaml_string(out: &mut String, text: &str) -> fmt::Result {
    const WORDS: [&str; 12] =
        ["true", "false", "yes", "no", "y", "n", "on", "off", "null", "inf", "infinity", "nan"];
    let is_plain = text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.bytes().all(|c| c.is_ascii_alphanumeric() || b"_.-".contains(&c))
        && !WORDS.iter().any(|word| word.eq_ignore_ascii_case(text));
    if is_plain {
        return write!(out, " {text}");
    }
    out.push_str(" !str \"");
    for c in text.chars() {
        match c {
            '"' | '\\' => write!(out, "\\{c}")?,
            ' '..='~' => out.push(c),
            _ => write!(out, "\\U{:08x}", u32::from(c))?,
        }
    }
    out.write_char('"')
}
