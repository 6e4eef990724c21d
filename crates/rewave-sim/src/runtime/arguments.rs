//! Fills the kernarg segment from a launch and the kernel's metadata.

use rewave_object::read::{ArgumentMetadata, KernelMetadata};

use super::host::Host;
use crate::launch::MAX_BUFFER_BYTES;
use crate::memory::{GlobalMemory, PRIVATE_APERTURE, Role, SHARED_APERTURE, junk_bytes};
use crate::{Argument, ElementType, Launch, Pointer};

/// Far beyond what any runtime accepts.
const MAX_KERNARG_BYTES: u32 = 1 << 24;

/// The memory that an argument points to.
pub(super) struct Buffer {
    pub(super) index: usize,
    pub(super) name: Option<String>,
    pub(super) address: u64,
    pub(super) bytes: u64,
    pub(super) element_bytes: u32,
    /// Its type, if it lasts only for the launch.
    pub(super) owned: Option<ElementType>,
}

pub(super) struct Arguments {
    /// Readable up to a multiple of 64 bytes.
    pub(super) bytes: Vec<u8>,
    pub(super) buffers: Vec<Buffer>,
    /// Static, dynamic and what local pointers take.
    pub(super) lds_bytes: u64,
}

impl Arguments {
    pub(super) fn new(
        kernel: &KernelMetadata,
        launch: &Launch,
        queue: u64,
        host: &Host,
        global: &mut GlobalMemory,
    ) -> Result<Arguments, String> {
        let (hidden, explicit): (Vec<_>, Vec<_>) =
            kernel.arguments.iter().partition(|slot| slot.is_hidden());
        if explicit.len() != launch.args.len() {
            return Err(format!(
                "it takes {} arguments, not {}",
                explicit.len(),
                launch.args.len()
            ));
        }
        if launch.args.iter().map(buffer_bytes).sum::<u64>() > MAX_BUFFER_BYTES {
            return Err(format!("the buffers take more than {} GiB", MAX_BUFFER_BYTES >> 30));
        }
        let end = |slot: &ArgumentMetadata| u64::from(slot.offset) + u64::from(slot.size);
        let size = kernel.kernarg_bytes;
        if size > MAX_KERNARG_BYTES || kernel.arguments.iter().any(|slot| end(slot) > size.into()) {
            return Err(format!("its metadata does not fit a kernarg segment of {size} bytes"));
        }

        let mut arguments = Arguments {
            bytes: junk_bytes(size.next_multiple_of(64) as usize),
            buffers: Vec::new(),
            lds_bytes: u64::from(kernel.lds_bytes) + u64::from(launch.dynamic_lds),
        };
        for (index, (slot, argument)) in explicit.into_iter().zip(&launch.args).enumerate() {
            let value = arguments.explicit(index, slot, argument, global).map_err(|problem| {
                let name = slot.name.as_ref().map(|name| format!(" (`{name}`)"));
                format!("argument {index}{} {problem}", name.unwrap_or_default())
            })?;
            arguments.put(slot, &value);
        }
        let dynamic_lds = arguments.lds_bytes - u64::from(kernel.lds_bytes);
        for slot in hidden {
            let value = hidden_value(&slot.kind, launch, queue, dynamic_lds);
            let value = value.unwrap_or_else(|| host.hidden_value(&slot.kind));
            arguments.put(slot, &value.to_le_bytes());
        }
        Ok(arguments)
    }

    fn put(&mut self, slot: &ArgumentMetadata, value: &[u8]) {
        let len = value.len().min(slot.size as usize);
        self.bytes[slot.offset as usize..][..len].copy_from_slice(&value[..len]);
    }

    fn explicit(
        &mut self,
        index: usize,
        slot: &ArgumentMetadata,
        argument: &Argument,
        global: &mut GlobalMemory,
    ) -> Result<Vec<u8>, String> {
        let is_local = slot.kind == "dynamic_shared_pointer";
        let size = slot.size as usize;
        let mut buffer = |ty: ElementType, contents: Vec<u8>| {
            let bytes = contents.len() as u64;
            let address = global.allocate(&format!("argument {index}"), contents, Role::Data);
            let (name, element_bytes) = (slot.name.clone(), ty.size() as u32);
            self.buffers.push(Buffer {
                index,
                name,
                address,
                bytes,
                element_bytes,
                owned: Some(ty),
            });
            address
        };
        let pointer = match argument {
            Argument::Null if is_local => u64::MAX,
            Argument::Local(bytes) if is_local => {
                let align = slot.pointee_align.unwrap_or(16).max(1);
                let start = self.lds_bytes.next_multiple_of(align.into());
                self.lds_bytes = start + u64::from(*bytes);
                start
            }
            _ if is_local => return Err("is a local pointer; give it as {\"local\": BYTES}".into()),
            Argument::Local(_) => return Err("is not a local pointer".into()),
            Argument::Value(value) => {
                let given = value.bytes.len();
                let element = value.ty.size();
                // A vector of three takes the room of four.
                return if given == size || (given, size) == (3 * element, 4 * element) {
                    Ok(value.bytes.clone())
                } else {
                    Err(format!("takes {size} bytes, not {given}"))
                };
            }
            _ if size != 8 => return Err(format!("is a value of {size} bytes, not a pointer")),
            Argument::Null => 0,
            &Argument::Pointer(Pointer { address, bytes, element_bytes, ref name }) => {
                let name = name.clone().or_else(|| slot.name.clone());
                self.buffers.push(Buffer {
                    index,
                    name,
                    address,
                    bytes,
                    element_bytes,
                    owned: None,
                });
                address
            }
            Argument::Buffer(elements) => buffer(elements.ty, elements.bytes.clone()),
            Argument::Zeroes(ty, _) => buffer(*ty, vec![0; buffer_bytes(argument) as usize]),
        };
        Ok(pointer.to_le_bytes().into())
    }
}

fn buffer_bytes(argument: &Argument) -> u64 {
    match argument {
        Argument::Buffer(elements) => elements.bytes.len() as u64,
        Argument::Zeroes(ty, count) => ty.size() as u64 * u64::from(*count),
        _ => 0,
    }
}

/// `None` for one that is the host's to give.
fn hidden_value(kind: &str, launch: &Launch, queue: u64, dynamic_lds: u64) -> Option<u64> {
    let (stem, axis) = match kind.rsplit_once('_') {
        Some((stem, "x")) => (stem, 0),
        Some((stem, "y")) => (stem, 1),
        Some((stem, "z")) => (stem, 2),
        _ => (kind, 0),
    };
    let grid = launch.grid.0[axis];
    let workgroup = launch.workgroup.0[axis];
    Some(match stem {
        "hidden_block_count" => (grid / workgroup).into(),
        "hidden_group_size" => workgroup.into(),
        "hidden_remainder" => (grid % workgroup).into(),
        "hidden_global_offset" => launch.offset.get(axis).copied().unwrap_or(0),
        "hidden_grid_dims" => launch.dimensions().into(),
        "hidden_dynamic_lds_size" => dynamic_lds,
        "hidden_private_base" => PRIVATE_APERTURE.into(),
        "hidden_shared_base" => SHARED_APERTURE.into(),
        "hidden_queue_ptr" => queue,
        _ => return None,
    })
}
