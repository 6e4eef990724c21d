//! Memory instructions. Each family works out where the lanes' accesses go; what happens there is
//! the same for all. Data moves at once, and `timing` checks that the program would have waited.

mod atomic;
mod buffer;
mod flat;
mod lanes;
mod lds;
mod ordering;
mod scalar;
mod spaces;

use rewave_isa::target::{Features, Setting};
use rewave_isa::{Reg, Target};

use super::bits::signed;
use atomic::Atomic;
pub(super) use buffer::behaviour as buffer;
pub(super) use flat::behaviour as flat;
pub(super) use lds::behaviour as lds;
pub(crate) use ordering::fence;
pub(super) use scalar::behaviour as scalar;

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
    /// Of whole dwords.
    fn whole(bytes: usize) -> Shape {
        Shape { bytes, is_signed: false, half: None, keeps_other_half: false }
    }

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
