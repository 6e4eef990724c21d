//! The host's side of a launch: `printf`, the messages of assertions, and the heap.

mod format;
mod heap;
mod hostcall;
mod layout;
mod messages;
mod output;
mod printf_buffer;

use std::ffi::CString;
use std::sync::Arc;

use rewave_object::read::KernelMetadata;

use crate::fault::Cause;
use crate::memory::GlobalMemory;
use heap::Heap;
use messages::Messages;
use output::Output;

// The services of a hostcall.
const PRINTF: u32 = 2;
const DEVICE_MEMORY: u32 = 3;

/// Each run of a launch starts from a clone.
#[derive(Clone)]
pub(super) struct Host {
    printf_formats: Arc<[CString]>,
    /// The addresses of what the kernel's metadata asks for.
    hostcall_buffer: Option<u64>,
    printf_buffer: Option<u64>,
    heap_header: Option<u64>,
    messages: Messages,
    heap: Heap,
    output: Output,
}

/// What the host has to tell after a run.
pub(super) struct Account {
    pub(super) output: String,
    /// What is wrong with the records that the kernel has left in the printf buffer.
    pub(super) damage: Option<Cause>,
}

impl Host {
    /// Maps the buffers of the services that a kernel may use, and no others.
    pub(super) fn new(kernel: &KernelMetadata, memory: &mut GlobalMemory) -> Host {
        let has = |kind: &str| kernel.arguments.iter().any(|argument| argument.kind == kind);
        let hostcall_buffer = has("hidden_hostcall_buffer").then(|| hostcall::map(memory));
        Host {
            printf_formats: kernel.printf_formats.clone(),
            hostcall_buffer,
            printf_buffer: has("hidden_printf_buffer").then(|| printf_buffer::map(memory)),
            heap_header: has("hidden_heap_v1").then(|| Heap::map_header(memory)),
            messages: Messages::default(),
            heap: hostcall_buffer.map(|_| Heap::new(memory)).unwrap_or_default(),
            output: Output::default(),
        }
    }

    /// The value of a hidden argument that leads to a service. One that is not modelled is null.
    pub(super) fn hidden_value(&self, kind: &str) -> u64 {
        let address = match kind {
            "hidden_hostcall_buffer" => self.hostcall_buffer,
            "hidden_printf_buffer" => self.printf_buffer,
            "hidden_heap_v1" => self.heap_header,
            _ => None,
        };
        address.unwrap_or(0)
    }

    /// Answers what waves have asked for, and says whether there was anything.
    pub(super) fn serve(&mut self, memory: &mut GlobalMemory) -> Result<bool, Cause> {
        if self.hostcall_buffer.is_none() {
            return Ok(false);
        }
        hostcall::serve(memory, |memory, service, request| match (service, request) {
            (PRINTF, _) => self.messages.receive(request, &mut self.output),
            (DEVICE_MEMORY, [0, size, ..]) => Ok(self.heap.allocate(memory, size)),
            (DEVICE_MEMORY, [address, ..]) => self.heap.free(memory, address).map(|()| 0),
            _ => Err(Cause::Service(format!("the simulator has no hostcall service {service}"))),
        })
    }

    /// Unmaps all but the heap. If the run has ended in a fault, it adds what it knows to the `cause`.
    pub(super) fn finish(
        mut self,
        memory: &mut GlobalMemory,
        cause: Option<&mut Cause>,
    ) -> Account {
        let mut damage = None;
        if self.printf_buffer.is_some() {
            damage = printf_buffer::print(memory, &self.printf_formats, &mut self.output).err();
            printf_buffer::unmap(memory);
        }
        if self.hostcall_buffer.is_some() {
            hostcall::unmap(memory);
        }
        if let Some(cause) = cause {
            self.explain(cause);
        }
        self.heap.finish(memory);
        Account { output: self.output.finish(), damage }
    }

    fn explain(&mut self, cause: &mut Cause) {
        if matches!(cause, Cause::Trap(_))
            && let Some(message) = self.output.take_last_error()
        {
            *cause = Cause::Assertion(message);
        } else if matches!(cause, Cause::Unmapped(_))
            && let Some(exhaustion) = self.heap.exhaustion()
        {
            *cause = Cause::Service(format!("{cause}, after {exhaustion}"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn launches_share_the_buffers_of_services_until_they_write_them() {
        let [mut first, second] = [(); 2].map(|()| {
            let mut memory = GlobalMemory::default();
            hostcall::map(&mut memory);
            printf_buffer::map(&mut memory);
            Heap::map_header(&mut memory);
            memory
        });
        let shared = |first: &GlobalMemory| {
            let pairs = first.regions().iter().zip(second.regions());
            pairs.filter(|(a, b)| Arc::ptr_eq(&a.bytes, &b.bytes)).count()
        };
        assert_eq!(shared(&first), 4);
        layout::store(&mut first, layout::PRINTF_BUFFER, &[1]).unwrap();
        assert_eq!(shared(&first), 3);
        assert_eq!(layout::load(&second, layout::PRINTF_BUFFER, 1).unwrap(), 0);
    }
}
