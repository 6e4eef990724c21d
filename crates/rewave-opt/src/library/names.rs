//! The symbols of library functions: OpenCL's mangled names, and those of ROCm's `ocml`.

use smallvec::{SmallVec, smallvec};
use smol_str::{SmolStr, format_smolstr};

/// How `float`, `double` and the two half types are mangled.
const ELEMENTS: [&str; 4] = ["f", "d", "Dh", "DF16_"];

/// `pow` of `_Z3powff` and of `__ocml_pow_f32`.
pub(super) fn library_name(symbol: &str) -> Option<&str> {
    if let Some(rest) = symbol.strip_prefix("__ocml_") {
        let (name, suffix) = rest.rsplit_once('_')?;
        return matches!(suffix, "f16" | "2f16" | "f32" | "f64").then_some(name);
    }
    let rest = symbol.strip_prefix("_Z")?;
    let (length, rest) = rest.split_at(rest.find(|it: char| !it.is_ascii_digit())?);
    let (name, parameters) = rest.split_at_checked(length.parse().ok()?)?;
    // A class that holds one float is passed as that float, but its functions are the user's own.
    let vector = parameters.strip_prefix("Dv").and_then(|rest| rest.split_once('_'));
    let element = vector.map_or(parameters, |(_, element)| element);
    ELEMENTS.iter().any(|code| element.starts_with(code)).then_some(name)
}

/// The symbols that a call of this one may become, in order of preference.
/// Only OpenCL's `sincos` has a second, which takes a flat pointer.
pub(super) fn substitutes_of(symbol: &str) -> Option<SmallVec<[SmolStr; 2]>> {
    let name = library_name(symbol)?;
    let other = match name {
        "sin" | "cos" => "sincos",
        "rootn" => "cbrt",
        "pow" => "pown",
        _ => return None,
    };
    let parameters = symbol.split_once(name)?.1;
    if symbol.starts_with("__ocml_") {
        return Some(smallvec![format_smolstr!("__ocml_{other}{parameters}")]);
    }
    let lanes = if parameters.starts_with("Dv") { parameters.find('_')? + 1 } else { 0 };
    let (vector, rest) = parameters.split_at(lanes);
    let element = ELEMENTS.iter().find(|code| rest.starts_with(*code))?;
    let with = |more: &str| format_smolstr!("_Z{}{other}{vector}{element}{more}", other.len());
    // A vector type that comes again is spelled as a reference to the first.
    let again = if vector.is_empty() { element } else { "S_" };
    Some(match other {
        "sincos" => smallvec![with(&format!("PU3AS5{again}")), with(&format!("P{again}"))],
        "pown" => smallvec![with(&format!("{vector}i"))],
        _ => smallvec![with("")],
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As clang mangles them.
    #[test]
    fn names() {
        let check =
            |symbol, wanted: &str| assert_eq!(substitutes_of(symbol).unwrap().join(" "), wanted);
        check("_Z3sinf", "_Z6sincosfPU3AS5f _Z6sincosfPf");
        check("_Z3cosDv4_d", "_Z6sincosDv4_dPU3AS5S_ _Z6sincosDv4_dPS_");
        check("_Z3powDv16_DhS_", "_Z4pownDv16_DhDv16_i");
        check("_Z5rootnDv2_fDv2_i", "_Z4cbrtDv2_f");
        check("__ocml_cos_f64", "__ocml_sincos_f64");
    }
}
