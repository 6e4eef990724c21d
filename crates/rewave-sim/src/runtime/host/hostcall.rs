//! The buffer through which a wave calls the host, as ROCm's device libraries use it.
//!
//! A wave pops a packet from the free stack, fills in a slot for each active lane, pushes it on the
//! ready stack, and spins until the host clears its flag. It then reads the answers and frees it.

use super::layout::{self, HOSTCALL_BUFFER, HOSTCALL_PAYLOADS, Initial, load, put, store};
use crate::bytes::little_endian;
use crate::fault::Cause;
use crate::memory::GlobalMemory;

/// A link is a packet's index, with a tag above it so that none is zero.
const PACKETS: u64 = 1024;

// The fields of the buffer.
const HEADERS_POINTER: u64 = 0;
const PAYLOADS_POINTER: u64 = 8;
const DOORBELL_POINTER: u64 = 16;
const FREE_STACK: u64 = 24;
const READY_STACK: u64 = 32;
const INDEX_MASK: u64 = 40;
/// A signal with no mailbox, so that a wave sends no interrupt.
const DOORBELL: u64 = 64;
const HEADERS: u64 = 128;

// The fields of a packet's header.
const NEXT: u64 = 0;
const ACTIVE_LANES: u64 = 8;
const SERVICE: u64 = 16;
const CONTROL: u64 = 20;
const HEADER_BYTES: u64 = 24;

const LANES: u64 = 64;
const SLOT_BYTES: u64 = 64;

/// What one lane asks of a service.
pub(super) type Request = [u64; 8];

/// Gives the buffer's address.
pub(super) fn map(memory: &mut GlobalMemory) -> u64 {
    static BUFFER: Initial = Initial::new(|| with_all_packets_free().into());
    static PAYLOADS: Initial =
        Initial::new(|| vec![0; (PACKETS * LANES * SLOT_BYTES) as usize].into());
    layout::map(memory, "the hostcall buffer", HOSTCALL_BUFFER, &BUFFER);
    layout::map(memory, "the hostcall payloads", HOSTCALL_PAYLOADS, &PAYLOADS);
    HOSTCALL_BUFFER
}

fn with_all_packets_free() -> Vec<u8> {
    let mut buffer = vec![0; (HEADERS + PACKETS * HEADER_BYTES) as usize];
    let mut set = |offset, value: u64| put(&mut buffer, offset, &value.to_le_bytes());
    set(HEADERS_POINTER, HOSTCALL_BUFFER + HEADERS);
    set(PAYLOADS_POINTER, HOSTCALL_PAYLOADS);
    set(DOORBELL_POINTER, HOSTCALL_BUFFER + DOORBELL);
    set(FREE_STACK, PACKETS);
    set(INDEX_MASK, PACKETS - 1);
    for index in 1..PACKETS {
        set(HEADERS + (index - 1) * HEADER_BYTES + NEXT, PACKETS + index);
    }
    buffer
}

pub(super) fn unmap(memory: &mut GlobalMemory) {
    layout::unmap(memory, HOSTCALL_BUFFER);
    layout::unmap(memory, HOSTCALL_PAYLOADS);
}

/// Has `answer` serve each lane of each ready packet, by its service. Says whether there was one.
pub(super) fn serve(
    memory: &mut GlobalMemory,
    mut answer: impl FnMut(&mut GlobalMemory, u32, Request) -> Result<u64, Cause>,
) -> Result<bool, Cause> {
    let ready = take_ready(memory)?;
    for &packet in ready.iter().rev() {
        let header = header(packet);
        let active = load(memory, header + ACTIVE_LANES, 8)?;
        let service = load(memory, header + SERVICE, 4)? as u32;
        for lane in (0..LANES).filter(|lane| active >> lane & 1 != 0) {
            let slot = HOSTCALL_PAYLOADS + (packet * LANES + lane) * SLOT_BYTES;
            let bytes = memory.read(slot, SLOT_BYTES as usize)?;
            let request = std::array::from_fn(|word| little_endian(&bytes[8 * word..][..8]));
            let result = answer(memory, service, request)?;
            store(memory, slot, &result.to_le_bytes())?;
        }
        store(memory, header + CONTROL, &0u32.to_le_bytes())?;
    }
    Ok(!ready.is_empty())
}

fn header(packet: u64) -> u64 {
    HOSTCALL_BUFFER + HEADERS + packet * HEADER_BYTES
}

/// Empties the ready stack, and gives its packets, the latest first.
fn take_ready(memory: &mut GlobalMemory) -> Result<Vec<u64>, Cause> {
    // A wave does not look whether the stack that it pops is empty.
    if load(memory, HOSTCALL_BUFFER + FREE_STACK, 8)? == 0 {
        let problem = format!("the hostcall buffer has none of its {PACKETS} packets free");
        return Err(Cause::Service(problem));
    }
    let mut packets = Vec::new();
    let mut link = load(memory, HOSTCALL_BUFFER + READY_STACK, 8)?;
    while link != 0 {
        if packets.len() as u64 == PACKETS {
            return Err(Cause::Service("the hostcall buffer's packets form a circle".into()));
        }
        packets.push(link % PACKETS);
        link = load(memory, header(link % PACKETS) + NEXT, 8)?;
    }
    if !packets.is_empty() {
        store(memory, HOSTCALL_BUFFER + READY_STACK, &0u64.to_le_bytes())?;
    }
    Ok(packets)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stack_that_never_ends_or_is_used_up_is_a_fault() {
        let last = header(PACKETS - 1) + NEXT;
        let circle = [(HOSTCALL_BUFFER + READY_STACK, PACKETS), (last, PACKETS)];
        let used_up = [(HOSTCALL_BUFFER + FREE_STACK, 0)];
        for (stores, message) in [(&circle[..], "form a circle"), (&used_up, "none of its 1024")] {
            let mut memory = GlobalMemory::default();
            map(&mut memory);
            for (address, value) in stores {
                store(&mut memory, *address, &value.to_le_bytes()).unwrap();
            }
            let error = serve(&mut memory, |_, _, _| Ok(0)).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }
}
