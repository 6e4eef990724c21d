//! What a function expects to become of denormals: `denormal_fpenv`, or before LLVM 23 the strings
//! `denormal-fp-math` and `denormal-fp-math-f32`.

use crate::Attributes;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Denormal {
    #[default]
    Kept,
    /// To a zero of the same sign.
    Flushed,
    /// As its caller has it.
    Dynamic,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DenormalMode {
    pub output: Denormal,
    pub input: Denormal,
}

impl Attributes {
    /// For `float`, and for the other types. The parser refuses a function for which this fails.
    pub fn denormal_modes(&self) -> Result<[DenormalMode; 2], String> {
        let mut general = DenormalMode::default();
        let mut float = None;
        for part in self.get("denormal_fpenv").into_iter().flat_map(|text| text.split(',')) {
            match part.split_once(':') {
                Some((ty, text)) if ty.trim() == "float" => float = Some(mode(text, '|')?),
                _ => general = mode(part, '|')?,
            }
        }
        if let Some(text) = self.get("denormal-fp-math") {
            general = mode(text, ',')?;
        }
        if let Some(text) = self.get("denormal-fp-math-f32") {
            float = Some(mode(text, ',')?);
        }
        Ok([float.unwrap_or(general), general])
    }
}

/// Reads the output's word and the input's, or one for both.
fn mode(text: &str, separator: char) -> Result<DenormalMode, String> {
    let (output, input) = text.split_once(separator).unwrap_or((text, text));
    let read = |word: &str, is_output: bool| match word.trim() {
        "ieee" | "" => Ok(Denormal::Kept),
        "preservesign" | "preserve-sign" => Ok(Denormal::Flushed),
        "dynamic" => Ok(Denormal::Dynamic),
        // The hardware can only flush with the sign kept. An output need not be flushed at all.
        "positivezero" | "positive-zero" if is_output => Ok(Denormal::Kept),
        _ => Err(format!("the denormal mode `{}` is not supported", text.trim())),
    };
    Ok(DenormalMode { output: read(output, true)?, input: read(input, false)? })
}
