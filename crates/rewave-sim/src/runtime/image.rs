//! The loader: places a code object's segments and applies its dynamic relocations.

use rewave_object::read::{CodeObject, RelocationBase, RelocationField};

use super::LoadError;
use crate::fault::Cause;
use crate::memory::Region;

/// Just below a 4 GiB boundary, so that a lost carry in address arithmetic shows.
pub(super) const BASE: u64 = 0x1000_0000_0000 - 0x1000;
pub(super) const MAX_BYTES: u64 = 1 << 30;

/// An undefined symbol gets an unmapped address of its own, so that only its use is a fault.
const UNDEFINED_BASE: u64 = 0x0800_0000_0000;
const UNDEFINED_SPACING: u64 = 1 << 20;

pub(super) struct Image {
    pub(super) regions: Vec<Region<'static>>,
    undefined: Vec<String>,
}

impl Image {
    pub(super) fn load(object: &CodeObject<'_>) -> Result<Image, LoadError> {
        let mut image = Image { regions: Vec::new(), undefined: Vec::new() };
        let mut end = 0;
        for segment in &object.segments {
            if segment.address < end || segment.address + segment.size > MAX_BYTES {
                return Err(LoadError::Layout);
            }
            end = segment.address + segment.size;
            let mut bytes = vec![0; segment.size as usize];
            bytes[..segment.bytes.len()].copy_from_slice(segment.bytes);
            image.regions.push(Region {
                name: format!("the code object's segment at {:#x}", segment.address).into(),
                base: BASE + segment.address,
                bytes: bytes.into(),
                writable: segment.writable,
            });
        }
        for relocation in &object.relocations {
            let value = image.resolve(relocation.target).wrapping_add_signed(relocation.addend);
            let value = value.to_le_bytes();
            let field = match relocation.field {
                RelocationField::Low32 => &value[..4],
                RelocationField::High32 => &value[4..],
                RelocationField::Whole64 => &value[..],
            };
            let place = image.regions.iter_mut().find_map(|region| {
                let range = region.range(BASE.checked_add(relocation.address)?, field.len())?;
                Some(&mut region.bytes.to_mut()[range])
            });
            place.ok_or(LoadError::Relocation(relocation.address))?.copy_from_slice(field);
        }
        Ok(image)
    }

    fn resolve(&mut self, target: RelocationBase<'_>) -> u64 {
        match target {
            RelocationBase::Defined(address) => BASE.wrapping_add(address),
            RelocationBase::Undefined { weak: true, .. } => 0,
            RelocationBase::Undefined { name, .. } => {
                self.undefined.push(name.to_owned());
                UNDEFINED_BASE + (self.undefined.len() as u64 - 1) * UNDEFINED_SPACING
            }
        }
    }

    /// Names the undefined symbol that a bad address stands for, if there is one.
    pub(super) fn explain(&self, cause: Cause) -> Cause {
        let (Cause::Unmapped(address) | Cause::NoCode(address)) = cause else { return cause };
        let index = address.wrapping_sub(UNDEFINED_BASE) / UNDEFINED_SPACING;
        self.undefined.get(index as usize).map_or(cause, |name| Cause::Undefined(name.clone()))
    }
}
