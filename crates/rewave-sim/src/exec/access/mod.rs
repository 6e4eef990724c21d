//! Memory instructions. Each family works out where a lane's access goes; what happens there is
//! the same for all. Data moves at once, and `timing` checks that the program would have waited.

mod atomic;
mod buffer;
mod flat;
mod lds;
mod scalar;

use rewave_isa::target::{Features, Setting};
use rewave_isa::{Reg, Target};

use super::Machine;
use super::bits::signed;
use crate::bytes::little_endian;
use crate::fault::{Cause, Stop};
use atomic::Atomic;
pub(super) use buffer::behaviour as buffer;
pub(super) use flat::behaviour as flat;
pub(super) use lds::behaviour as lds;
pub(super) use scalar::behaviour as scalar;

/// The most bytes that one lane moves.
const MAX_BYTES: usize = 16;

#[derive(Clone, Copy)]
enum Address {
    Global(u64),
    Lds(u32),
    /// Through `flat_scratch`.
    Scratch(i64),
    /// Through a swizzled buffer.
    Stack(i64),
}

/// How much a load or a store moves, and which part of the register it uses.
#[derive(Clone, Copy)]
struct Shape {
    bytes: usize,
    is_signed: bool,
    /// The first bit of the half that a `d16` access uses.
    half: Option<u32>,
    /// Whether a `d16` load keeps the other half, which it cannot under SRAM ECC.
    keeps_other_half: bool,
}

impl Shape {
    /// From the end of a mnemonic, such as `sbyte_d16_hi` or `b64`.
    fn parse(target: Target, name: &str) -> Option<Shape> {
        let (size, half) = match name.split_once('_') {
            None => (name, None),
            Some((size, "d16")) => (size, Some(0)),
            Some((size, "d16_hi")) => (size, Some(16)),
            Some(_) => return None,
        };
        let bytes = match size {
            "byte" | "ubyte" | "sbyte" | "b8" | "u8" | "i8" => 1,
            "short" | "ushort" | "sshort" | "b16" | "u16" | "i16" => 2,
            "dword" | "b32" => 4,
            "dwordx2" | "b64" => 8,
            "dwordx3" | "b96" => 12,
            "dwordx4" | "b128" => 16,
            _ => return None,
        };
        let is_signed = matches!(size, "sbyte" | "sshort" | "i8" | "i16");
        Some(Shape {
            bytes,
            is_signed,
            half,
            keeps_other_half: !target.has(Features::SRAMECC) || target.sramecc == Setting::Off,
        })
    }

    /// The register's value after a load of less than a dword.
    fn extend(self, loaded: u32, old: u32) -> u32 {
        let bits = 8 * self.bytes as u32;
        let value = if self.is_signed { signed(loaded.into(), bits) as u32 } else { loaded };
        let Some(shift) = self.half else { return value };
        let other = if self.keeps_other_half { old & !(0xffff << shift) } else { 0 };
        (value & 0xffff) << shift | other
    }
}

/// What a lane does at its address.
#[derive(Clone, Copy)]
enum Transfer {
    Load(Shape, Reg),
    /// A load that goes to LDS, at M0 plus this offset plus 4 bytes a lane, or 16 if it is wider.
    LoadToLds(Shape, i32),
    Store(Shape, Reg),
    Atomic {
        atomic: Atomic,
        operands: [Option<Reg>; 2],
        result: Option<Reg>,
    },
}

impl Transfer {
    /// For the vector memory families, whose names end alike. Loads to LDS have no `result`.
    fn parse(
        target: Target,
        name: &str,
        result: Option<Reg>,
        data: Option<Reg>,
        offset: i32,
    ) -> Option<Transfer> {
        Some(match name.split_once('_')? {
            ("load", shape) => {
                let shape = Shape::parse(target, shape.trim_start_matches("lds_"))?;
                result.map_or(Transfer::LoadToLds(shape, offset), |to| Transfer::Load(shape, to))
            }
            ("store", shape) => Transfer::Store(Shape::parse(target, shape)?, data?),
            ("atomic", name) => {
                let atomic = Atomic::of_memory(name)?;
                Transfer::Atomic { atomic, operands: atomic.split(data?), result }
            }
            _ => return None,
        })
    }

    fn bytes(self) -> usize {
        match self {
            Transfer::Load(shape, _)
            | Transfer::LoadToLds(shape, _)
            | Transfer::Store(shape, _) => shape.bytes,
            Transfer::Atomic { atomic, .. } => atomic.bytes,
        }
    }

    /// The register that the address of a load to LDS comes from.
    fn implied_read(self) -> Option<Reg> {
        matches!(self, Transfer::LoadToLds(..)).then_some(Reg::M0)
    }
}

impl Machine<'_, '_> {
    /// With no place, as outside a buffer's range, a load gives zero and a store is dropped.
    fn transfer(
        &mut self,
        lane: usize,
        place: Option<Address>,
        what: Transfer,
    ) -> Result<(), Stop> {
        let mut buffer = [0; MAX_BYTES];
        let done = self.move_bytes(lane, place, what, &mut buffer);
        done.map_err(|cause| cause.in_lane(lane))
    }

    fn move_bytes(
        &mut self,
        lane: usize,
        place: Option<Address>,
        what: Transfer,
        buffer: &mut [u8; MAX_BYTES],
    ) -> Result<(), Cause> {
        let len = what.bytes();
        if let (Some(place), false) = (place, matches!(what, Transfer::Store(..))) {
            buffer[..len].copy_from_slice(self.readable(lane, place, len)?);
        }
        let dwords = buffer.as_chunks_mut::<4>().0;
        match what {
            Transfer::Load(shape, to) => {
                for (row, &mut dword) in self.wave.rows_mut(to).iter_mut().zip(dwords) {
                    let loaded = u32::from_le_bytes(dword);
                    row[lane] = if len < 4 { shape.extend(loaded, row[lane]) } else { loaded };
                }
                return Ok(());
            }
            Transfer::LoadToLds(shape, offset) => {
                if len < 4 {
                    dwords[0] = shape.extend(u32::from_le_bytes(dwords[0]), 0).to_le_bytes();
                }
                let (len, stride) = (len.max(4), if len > 4 { 16 } else { 4 });
                let address =
                    (self.wave.m0() & 0x3ffff).wrapping_add_signed(offset + stride * lane as i32);
                self.lds.bytes(address, len)?.copy_from_slice(&buffer[..len]);
                self.wave.timing.loading_to_lds(address, len);
                return Ok(());
            }
            Transfer::Store(shape, from) => {
                for (row, dword) in self.wave.rows(from).iter().zip(dwords) {
                    *dword = (row[lane] >> shape.half.unwrap_or(0)).to_le_bytes();
                }
            }
            Transfer::Atomic { atomic, operands, result } => {
                place.iter().try_for_each(|&place| check_atomic(place, len))?;
                let old = little_endian(&buffer[..len]);
                let [a, b] =
                    operands.map(|reg| reg.map_or(0, |reg| self.wave.value(reg.into(), lane)));
                let lds_mode = matches!(place, Some(Address::Lds(_))).then_some(self.wave.mode);
                buffer[..8].copy_from_slice(&atomic.apply(old, a, b, lds_mode).to_le_bytes());
                if let Some(result) = result {
                    self.wave.set_lane(Reg::new(result.first, len as u8 / 4), lane, old);
                }
            }
        }
        if let Some(place) = place {
            self.writable(lane, place, len)?.copy_from_slice(&buffer[..len]);
        }
        Ok(())
    }

    fn readable(&mut self, lane: usize, place: Address, len: usize) -> Result<&[u8], Cause> {
        match place {
            Address::Global(address) => self.global.read(address, len),
            _ => self.writable(lane, place, len).map(|bytes| &*bytes),
        }
    }

    fn writable(&mut self, lane: usize, place: Address, len: usize) -> Result<&mut [u8], Cause> {
        match place {
            Address::Global(address) => {
                self.wave.timing.storing(address, len, self.concerns);
                self.global.write_past_scalar_cache(address, len)
            }
            Address::Lds(address) => {
                self.wave.timing.touching_lds(address, len, self.concerns);
                self.lds.bytes(address, len)
            }
            Address::Scratch(_)
                if self.wave.scalar(Reg::FLAT_SCRATCH) != self.wave.scratch.base =>
            {
                Err(Cause::ScratchNotSetUp("a flat_scratch"))
            }
            Address::Scratch(offset) | Address::Stack(offset) => {
                self.wave.scratch.bytes(lane, offset, len)
            }
        }
    }
}

fn check_atomic(place: Address, len: usize) -> Result<(), Cause> {
    let address = match place {
        Address::Global(address) => address,
        Address::Lds(address) => address.into(),
        Address::Scratch(_) if len > 4 => {
            return Err(Cause::Unsupported("64-bit atomics on scratch, which the hardware drops"));
        }
        Address::Scratch(offset) | Address::Stack(offset) => offset as u64,
    };
    if address.is_multiple_of(len as u64) { Ok(()) } else { Err(Cause::MisalignedAtomic(len)) }
}
