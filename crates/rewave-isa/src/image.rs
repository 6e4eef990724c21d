//! How many registers an image instruction's data and address take.

use arrayvec::ArrayVec;

use crate::target::Family;
use crate::{Extra, Field, Inst, Opcode, Target, VgprList};

/// By [`Extra::Dim`]: the coordinates of a texel, and the directions that it has gradients in.
const DIMENSIONS: [(u8, u8); 8] = [(1, 1), (2, 2), (3, 3), (3, 2), (2, 1), (3, 2), (3, 2), (4, 2)];

impl Opcode {
    /// Whether it tests a ray against a node of a bounding volume hierarchy.
    pub fn traces_ray(self) -> bool {
        self.name().ends_with("_intersect_ray")
    }

    /// Whether it goes through the texture sampler, whose results are in order only among
    /// themselves.
    pub fn samples(self) -> bool {
        self.info().position(Field::Sampler).is_some() || self == Opcode::image_msaa_load
    }
}

impl Inst {
    pub fn image_data_dwords(&self, target: Target) -> u8 {
        let extras = self.modifiers.extras;
        let loads_four_samples = match target.family() {
            Family::Gfx9 | Family::Gfx10 => false,
            Family::Gfx11 | Family::Gfx12 => self.opcode == Opcode::image_msaa_load,
        };
        let channels = match self.opcode {
            Opcode::image_bvh_dual_intersect_ray | Opcode::image_bvh8_intersect_ray => 10,
            opcode if opcode.traces_ray() || opcode.name().contains("gather4") => 4,
            _ if loads_four_samples => 4,
            _ => extras.get(Extra::Dmask).count_ones().max(1) as u8,
        };
        channels.div_ceil(1 + extras.get(Extra::D16)) + extras.get(Extra::Tfe)
    }

    /// GFX9 keeps the kind of image in the resource alone, so there this is only the least.
    pub fn image_address_dwords(&self, target: Target) -> u8 {
        if let Some(parts) = self.ray_parts() {
            return parts.iter().sum();
        }
        let extras = self.modifiers.extras;
        let count = |words: &[&str]| {
            self.opcode.name().split('_').filter(|word| words.contains(word)).count() as u8
        };
        let (coordinates, directions) = DIMENSIONS[usize::from(extras.get(Extra::Dim))];
        let coordinates = match self.opcode {
            Opcode::image_get_resinfo => 1,
            _ => coordinates + count(&["mip", "l", "cl"]),
        };
        let has_short_gradients = match target.family() {
            Family::Gfx9 => extras.has(Extra::A16),
            Family::Gfx10 | Family::Gfx11 | Family::Gfx12 => count(&["g16"]) > 0,
        };
        let gradients = 2 * directions.div_ceil(1 + u8::from(has_short_gradients));
        let offset_bias_and_depth = count(&["o", "b", "c"]);
        offset_bias_and_depth
            + gradients * count(&["d", "cd"])
            + coordinates.div_ceil(1 + extras.get(Extra::A16))
    }

    /// The widths of the tuples that a scattered address is made of. Where there are too few
    /// fields for a register each, the last takes the rest.
    pub(crate) fn image_address_tuples(&self, target: Target) -> ArrayVec<u8, { VgprList::MAX }> {
        let fields = match (target.family(), self.ray_parts()) {
            (Family::Gfx9, _) => 1,
            (Family::Gfx10, _) => VgprList::MAX as u8,
            (Family::Gfx11 | Family::Gfx12, Some(parts)) => return parts.iter().copied().collect(),
            (Family::Gfx12, None) if self.opcode.samples() => 4,
            (Family::Gfx11 | Family::Gfx12, None) => 5,
        };
        let dwords = self.image_address_dwords(target);
        let singles = dwords.min(fields) - 1;
        (0..singles).map(|_| 1).chain([dwords - singles]).collect()
    }

    /// The node, the ray's extent, its origin, and its direction with what follows that.
    fn ray_parts(&self) -> Option<&'static [u8]> {
        Some(match (self.opcode, self.modifiers.extras.has(Extra::A16)) {
            (Opcode::image_bvh_intersect_ray, false) => &[1, 1, 3, 3, 3],
            (Opcode::image_bvh_intersect_ray, true) => &[1, 1, 3, 3],
            (Opcode::image_bvh64_intersect_ray, false) => &[2, 1, 3, 3, 3],
            (Opcode::image_bvh64_intersect_ray, true) => &[2, 1, 3, 3],
            (Opcode::image_bvh_dual_intersect_ray, _) => &[2, 2, 3, 3, 2],
            (Opcode::image_bvh8_intersect_ray, _) => &[2, 2, 3, 3, 1],
            _ => return None,
        })
    }
}
