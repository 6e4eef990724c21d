//! `convert_T`, with saturation and rounding.

use rspirv::spirv::{Decoration, FPRoundingMode, Op};

use super::{BuiltIn, Outcome};
use crate::{Result, lower::Lowering, stream::operands};

/// A name without its `_rte` or the like, and the mode that this stands for.
pub(super) fn split_rounding(name: &str) -> (&str, Option<FPRoundingMode>) {
    match name.rsplit_once('_') {
        Some((base, "rte")) => (base, Some(FPRoundingMode::RTE)),
        Some((base, "rtz")) => (base, Some(FPRoundingMode::RTZ)),
        Some((base, "rtp")) => (base, Some(FPRoundingMode::RTP)),
        Some((base, "rtn")) => (base, Some(FPRoundingMode::RTN)),
        _ => (name, None),
    }
}

impl Lowering<'_> {
    pub(super) fn conversion(&mut self, call: &BuiltIn<'_>) -> Result<Option<Outcome>> {
        let Some(name) = call.name.strip_prefix("convert_") else { return Ok(None) };
        let (name, rounding) = split_rounding(name);
        let (name, saturates) = name.strip_suffix("_sat").map_or((name, false), |it| (it, true));
        let to_signed = match name.trim_end_matches(|c: char| c.is_ascii_digit()) {
            "char" | "short" | "int" | "long" | "half" | "float" | "double" => true,
            "uchar" | "ushort" | "uint" | "ulong" => false,
            _ => return Ok(None),
        };
        let [argument] = *call.arguments else { return call.mismatch() };
        let a = self.argument(call, argument)?;
        let to = self.result_shape(call)?;
        let from = a.shape;
        let from_signed = call.first.is_signed;
        if from.lanes != to.lanes || (saturates && to.is_float) {
            return call.mismatch();
        }
        let op = match (from.is_float, to.is_float) {
            (false, false) if saturates && from_signed != to_signed => {
                let op = if from_signed { Op::SatConvertSToU } else { Op::SatConvertUToS };
                return Ok(self.compute(op, to, operands![a]).into());
            }
            _ if from == to => return Ok(a.into()),
            (false, false) if from_signed => Op::SConvert,
            (false, false) => Op::UConvert,
            (false, true) if from_signed => Op::ConvertSToF,
            (false, true) => Op::ConvertUToF,
            (true, false) if to_signed => Op::ConvertFToS,
            (true, false) => Op::ConvertFToU,
            (true, true) => Op::FConvert,
        };
        let result = self.compute(op, to, operands![a]);
        if saturates && (from.is_float || to.bits < from.bits) {
            self.decorate(result.id, operands![Decoration::SaturatedConversion]);
        }
        if let Some(mode) = rounding
            && (from.is_float || to.is_float)
        {
            self.decorate(result.id, operands![Decoration::FPRoundingMode, mode]);
        }
        Ok(result.into())
    }
}
