//! The loader: places a code object's segments and applies its dynamic relocations.

use std::sync::Arc;

use rewave_object::read::{CodeObject, RelocationBase, RelocationField};

use super::LoadError;
use crate::fault::Cause;
use crate::memory::{Region, Role};

/// Just below a 4 GiB boundary, so that a lost carry in address arithmetic shows.
const FIRST_BASE: u64 = 0x1000_0000_0000 - 0x1000;
const BASE_SPACING: u64 = 1 << 32;
/// How many code objects fit below the allocations.
pub(super) const MAX_LOADED: usize = 4095;
pub(super) const MAX_BYTES: u64 = 1 << 30;

/// An undefined symbol gets an unmapped address of its own, so that only its use is a fault.
const UNDEFINED_BASE: u64 = 0x0800_0000_0000;
const UNDEFINED_SPACING: u64 = 1 << 20;

/// Where a device loads its code object of this number.
pub(super) fn base(slot: usize) -> u64 {
    FIRST_BASE + slot as u64 * BASE_SPACING
}

/// A dynamic relocation, with its symbol looked up.
struct Patch {
    segment: usize,
    offset: usize,
    field: RelocationField,
    value: u64,
    /// The value counts from where the image is loaded.
    is_relative: bool,
}

pub(super) struct Variable {
    pub(super) name: String,
    pub(super) address: u64,
    pub(super) size: u64,
}

/// Addresses are those of the code object.
pub(super) struct Image {
    segments: Vec<Region>,
    patches: Vec<Patch>,
    undefined: Vec<String>,
    pub(super) variables: Vec<Variable>,
}

impl Image {
    pub(super) fn new(object: &CodeObject<'_>) -> Result<Image, LoadError> {
        let data = object.symbols.iter().filter(|symbol| !symbol.is_function);
        let variables = data.map(|it| Variable {
            name: it.name.to_owned(),
            address: it.address,
            size: it.size,
        });
        let (segments, patches, undefined) = Default::default();
        let mut image = Image { segments, patches, undefined, variables: variables.collect() };
        let mut end = 0;
        for segment in &object.segments {
            if segment.address < end || segment.address + segment.size > MAX_BYTES {
                return Err(LoadError::Layout);
            }
            end = segment.address + segment.size;
            let mut bytes = vec![0; segment.size as usize];
            bytes[..segment.bytes.len()].copy_from_slice(segment.bytes);
            image.segments.push(Region {
                name: format!("the code object's segment at {:#x}", segment.address).into(),
                base: segment.address,
                bytes: bytes.into(),
                role: if segment.writable { Role::Data } else { Role::ReadOnly },
            });
        }
        for relocation in &object.relocations {
            let field = relocation.field;
            let len = if matches!(field, RelocationField::Whole64) { 8 } else { 4 };
            let mut segments = image.segments.iter().enumerate();
            let place = segments
                .find_map(|(index, it)| Some((index, it.range(relocation.address, len)?.start)));
            let (segment, offset) = place.ok_or(LoadError::Relocation(relocation.address))?;
            let value = image.resolve(relocation.target).wrapping_add_signed(relocation.addend);
            let is_relative = matches!(relocation.target, RelocationBase::Defined(_));
            image.patches.push(Patch { segment, offset, field, value, is_relative });
        }
        Ok(image)
    }

    fn resolve(&mut self, target: RelocationBase<'_>) -> u64 {
        match target {
            RelocationBase::Defined(address) => address,
            RelocationBase::Undefined { weak: true, .. } => 0,
            RelocationBase::Undefined { name, .. } => {
                self.undefined.push(name.to_owned());
                UNDEFINED_BASE + (self.undefined.len() as u64 - 1) * UNDEFINED_SPACING
            }
        }
    }

    /// The segments as they are when loaded at `base`.
    pub(super) fn place(&self, base: u64) -> Vec<Region> {
        let mut segments = self.segments.clone();
        for patch in &self.patches {
            let value = patch.value.wrapping_add(if patch.is_relative { base } else { 0 });
            let value = value.to_le_bytes();
            let field = match patch.field {
                RelocationField::Low32 => &value[..4],
                RelocationField::High32 => &value[4..],
                RelocationField::Whole64 => &value[..],
            };
            let bytes = Arc::make_mut(&mut segments[patch.segment].bytes);
            bytes[patch.offset..][..field.len()].copy_from_slice(field);
        }
        segments.iter_mut().for_each(|segment| segment.base += base);
        segments
    }

    /// Names the undefined symbol that a bad address stands for, if there is one.
    pub(super) fn explain(&self, cause: Cause) -> Cause {
        let (Cause::Unmapped(address) | Cause::NoCode(address)) = cause else { return cause };
        let index = address.wrapping_sub(UNDEFINED_BASE) / UNDEFINED_SPACING;
        self.undefined.get(index as usize).map_or(cause, |name| Cause::Undefined(name.clone()))
    }
}
