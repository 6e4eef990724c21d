//! Images and samplers.

use rewave_ir::{TypeKind, Value};
use rspirv::{
    dr::Operand,
    spirv::{Capability, ImageOperands, Op},
};

use super::{BuiltIn, Outcome};
use crate::{
    Result, inexpressible,
    lower::{
        Lowering,
        number::Number,
        types::{self, Shape},
    },
    registry::{Entry, Image},
    stream::operands,
};

/// `CLK_SNORM_INT8` and `CLK_R`, from which SPIR-V counts formats and channel orders.
const FIRST_FORMAT: u64 = 0x10d0;
const FIRST_ORDER: u64 = 0x10b0;

impl Lowering<'_> {
    pub(super) fn image_function(&mut self, call: &BuiltIn<'_>) -> Result<Option<Outcome>> {
        let [first, ref rest @ ..] = *call.arguments else { return Ok(None) };
        if call.name == "__translate_sampler_initializer" {
            return self.literal_sampler(first);
        }
        let TypeKind::Target(target) = self.ir.types.kind(self.ty(first)) else { return Ok(None) };
        let Some(image) = types::image(target) else { return Ok(None) };
        match call.name.split_once("_image") {
            Some(("read", texel @ ("f" | "h" | "i" | "ui"))) => {
                self.read_image(call, image, first, rest, self.extension(texel))
            }
            Some(("write", texel @ ("f" | "h" | "i" | "ui"))) => {
                self.write_image(call, first, rest, self.extension(texel))
            }
            Some(("get", property)) => self.query_image(call, image, first, property),
            _ => Ok(None),
        }
    }

    fn literal_sampler(&mut self, bits: Value) -> Result<Option<Outcome>> {
        let Some(bits) = self.literal(bits).filter(|bits| bits >> 1 & 7 <= 4) else {
            return inexpressible("a sampler that is not a constant of OpenCL's flags");
        };
        let ty = self.intern(Entry::Sampler);
        let addressing = bits as u32 >> 1 & 7;
        let normalized = bits & 1 != 0;
        let linear = bits & 0x20 != 0;
        let id = self.intern(Entry::LiteralSampler { ty, addressing, normalized, linear });
        Ok(Some(Outcome::Other { id, ty }))
    }

    /// SPIR-V's integers have no sign, and only since 1.4 can it say that texels have one.
    fn extension(&self, texel: &str) -> ImageOperands {
        match texel {
            "i" if self.environment.minor_version >= 4 => ImageOperands::SIGN_EXTEND,
            "ui" if self.environment.minor_version >= 4 => ImageOperands::ZERO_EXTEND,
            _ => ImageOperands::empty(),
        }
    }

    fn read_image(
        &mut self,
        call: &BuiltIn<'_>,
        image: Image,
        handle: Value,
        rest: &[Value],
        extension: ImageOperands,
    ) -> Result<Option<Outcome>> {
        let shape = self.result_shape(call)?;
        let (sampler, rest) = match *rest {
            [sampler, ref rest @ ..] if self.is_handle(self.ty(sampler)) => (Some(sampler), rest),
            _ => (None, rest),
        };
        let numbers = rest.iter().map(|&it| self.argument(call, it)).collect::<Result<Vec<_>>>()?;
        let (coordinate, extra) = match *numbers {
            [coordinate, ref extra @ ..] if shape.lanes == if image.depth { 1 } else { 4 } => {
                (coordinate, extra)
            }
            _ => return call.mismatch(),
        };
        let Some(sampler) = sampler else {
            let mask = match extra {
                [] => extension,
                [_] if image.multisampled => extension | ImageOperands::SAMPLE,
                _ => return call.mismatch(),
            };
            let operands =
                with_image_operands(operands![self.get(handle)?, coordinate], mask, extra);
            return Ok(self.compute(Op::ImageRead, shape, operands).into());
        };

        let level_zero = [self.int(Shape::float(32), 0)];
        let gradients;
        let (mask, extra) = match *extra {
            [] => (ImageOperands::LOD, &level_zero[..]),
            // OpenCL C gives a volume's gradients a fourth element.
            [dx, dy] if image.dim == Image::DIM_3D => {
                gradients = [dx, dy].map(|it| {
                    let lanes = self.scalars(it);
                    self.join(&lanes[..lanes.len().min(3)])
                });
                (ImageOperands::GRAD, &gradients[..])
            }
            [_] => (ImageOperands::LOD, extra),
            [_, _] => (ImageOperands::GRAD, extra),
            _ => return call.mismatch(),
        };
        if numbers.len() > 1 {
            self.require(Capability::ImageMipmap);
        }
        let image_type = self.value_type(self.ty(handle))?;
        let ty = self.intern(Entry::SampledImage(image_type));
        let parts = operands![self.get(handle)?, self.get(sampler)?];
        let sampled = self.emit(Op::SampledImage, ty, parts);
        let operands = with_image_operands(operands![sampled, coordinate], mask | extension, extra);
        let texel = self.compute(Op::ImageSampleExplicitLod, shape.with_lanes(4), operands);
        Ok(if image.depth { self.extract(texel, 0) } else { texel }.into())
    }

    fn write_image(
        &mut self,
        call: &BuiltIn<'_>,
        handle: Value,
        rest: &[Value],
        mut mask: ImageOperands,
    ) -> Result<Option<Outcome>> {
        let numbers = rest.iter().map(|&it| self.argument(call, it)).collect::<Result<Vec<_>>>()?;
        let [coordinate, ref level @ .., texel] = *numbers else { return call.mismatch() };
        match level {
            [] => {}
            [_] => {
                self.require(Capability::ImageMipmap);
                mask |= ImageOperands::LOD;
            }
            _ => return call.mismatch(),
        }
        let operands = operands![self.get(handle)?, coordinate, texel];
        self.code.state(Op::ImageWrite, with_image_operands(operands, mask, level));
        Ok(Some(Outcome::Nothing))
    }

    fn query_image(
        &mut self,
        call: &BuiltIn<'_>,
        image: Image,
        handle: Value,
        property: &str,
    ) -> Result<Option<Outcome>> {
        let handle = self.get(handle)?;
        let ask = |this: &mut Self, op| this.compute(op, Shape::I32, operands![handle]);
        let dimensions = match image.dim {
            Image::DIM_2D => 2,
            Image::DIM_3D => 3,
            _ => 1,
        };
        let lanes = match property {
            "_channel_data_type" | "_channel_order" => {
                let (op, first) = match property {
                    "_channel_order" => (Op::ImageQueryOrder, FIRST_ORDER),
                    _ => (Op::ImageQueryFormat, FIRST_FORMAT),
                };
                let number = ask(self, op);
                return Ok(self.binary_with(Op::IAdd, number, first).into());
            }
            "_num_samples" => return Ok(ask(self, Op::ImageQuerySamples).into()),
            "_num_mip_levels" => {
                self.require(Capability::ImageMipmap);
                return Ok(ask(self, Op::ImageQueryLevels).into());
            }
            "_width" => 0..1,
            "_height" if dimensions > 1 => 1..2,
            "_depth" if dimensions > 2 => 2..3,
            "_array_size" if image.arrayed => dimensions..dimensions + 1,
            "_dim" => 0..dimensions,
            _ => return Ok(None),
        };
        let bits = self.result_shape(call)?.bits;
        let shape = Shape::int(bits).with_lanes(dimensions + u32::from(image.arrayed));
        let sizes = if image.dim == Image::DIM_BUFFER || image.multisampled {
            self.compute(Op::ImageQuerySize, shape, operands![handle])
        } else {
            let level = self.word(0);
            self.compute(Op::ImageQuerySizeLod, shape, operands![handle, level])
        };
        let mut lanes: Vec<_> = lanes.map(|lane| self.extract(sizes, lane)).collect();
        if lanes.len() == 3 {
            lanes.push(self.int(shape.scalar(), 0));
        }
        Ok(self.join(&lanes).into())
    }
}

fn with_image_operands(
    mut operands: Vec<Operand>,
    mask: ImageOperands,
    values: &[Number],
) -> Vec<Operand> {
    if !mask.is_empty() {
        operands.push(mask.into());
        operands.extend(values.iter().map(|&value| Operand::from(value)));
    }
    operands
}
