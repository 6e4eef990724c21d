//! Writes clang's offload bundle, from which the HIP runtime picks the code object for a device.

use rewave_isa::{Target, target::Setting};

use super::WriteError;

const MAGIC: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
/// Every bundle has an entry for the host, which is empty. Nothing reads its triple, so it is the
/// same on any machine.
const HOST: &str = "host-x86_64-unknown-linux-gnu-";
const DEVICE: &str = "hipv4-amdgcn-amd-amdhsa--";
/// That of a page, so that a code object can be mapped where it lies.
const ALIGNMENT: usize = 4096;
/// An entry's offset, its size and the length of its id.
const ENTRY_BYTES: usize = 24;
/// The offset of `e_flags` in an ELF header.
const E_FLAGS: usize = 48;

/// Bundles code objects, in the order of their target ids.
pub fn bundle(code_objects: &[Vec<u8>]) -> Result<Vec<u8>, WriteError> {
    let mut entries = Vec::new();
    let mut targets = Vec::new();
    for code_object in code_objects {
        let target = target_of(code_object).ok_or(WriteError::NoCodeObject)?;
        if let Some(other) = targets.iter().find(|&&other| clash(other, target)) {
            return Err(WriteError::Clash(other.id(), target.id()));
        }
        targets.push(target);
        entries.push((format!("{DEVICE}{}", target.id()), &code_object[..]));
    }
    entries.sort();
    entries.insert(0, (HOST.into(), &[]));

    let mut bytes = MAGIC.to_vec();
    bytes.extend((entries.len() as u64).to_le_bytes());
    let mut end = bytes.len() + entries.iter().map(|it| ENTRY_BYTES + it.0.len()).sum::<usize>();
    for (id, content) in &entries {
        let offset = end.next_multiple_of(ALIGNMENT);
        for number in [offset, content.len(), id.len()] {
            bytes.extend((number as u64).to_le_bytes());
        }
        bytes.extend(id.as_bytes());
        end = offset + content.len();
    }
    for (_, content) in entries {
        bytes.resize(bytes.len().next_multiple_of(ALIGNMENT), 0);
        bytes.extend(content);
    }
    Ok(bytes)
}

fn target_of(code_object: &[u8]) -> Option<Target> {
    let flags = code_object.get(E_FLAGS..)?.first_chunk()?;
    Target::from_elf_flags(u32::from_le_bytes(*flags))
}

/// clang's rule: the ids of one processor differ, and each names the same features.
fn clash(a: Target, b: Target) -> bool {
    let left_open = |it: Target| [it.xnack, it.sramecc].map(|setting| setting == Setting::Any);
    a.processor == b.processor && (a.id() == b.id() || left_open(a) != left_open(b))
}
