//! Launches with their expected results, as a `NAME.cases.json` file lists them.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::launch::{self, Number};
use crate::{ElementType, Elements, FindingKind, Launch, Simulator};

/// Runs every case in the text of a cases file against a code object.
///
/// The error has a line for each case that faults, has a finding or gives a wrong value.
pub fn check_cases(code_object: &[u8], cases: &str) -> Result<(), String> {
    check_cases_allowing(code_object, cases, &[])
}

/// As [`check_cases`], but findings of the `allowed` kinds fail no case.
pub fn check_cases_allowing(
    code_object: &[u8],
    cases: &str,
    allowed: &[FindingKind],
) -> Result<(), String> {
    let cases: Vec<Case> = launch::from_json(cases).map_err(|error| error.to_string())?;
    if cases.is_empty() {
        return Err("the file has no cases".to_owned());
    }
    let simulator = Simulator::load(code_object).map_err(|error| error.to_string())?;
    let failure = |case: &Case| {
        let problem = case.check(&simulator, allowed).err()?;
        Some(format!("{}: {problem}", case.name))
    };
    let failures: Vec<String> = cases.iter().filter_map(failure).collect();
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n")) }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    name: String,
    launch: Launch,
    expect: BTreeMap<usize, Expectation>,
    /// What the kernel must print.
    output: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Expectation {
    /// May differ from the type that the buffer was given with.
    r#type: ElementType,
    /// `None` accepts anything.
    values: Vec<Option<Number>>,
    #[serde(default)]
    ulp: u64,
    #[serde(default)]
    tolerance: f64,
}

impl Case {
    fn check(&self, simulator: &Simulator, allowed: &[FindingKind]) -> Result<(), String> {
        let outcome = simulator.run(&self.launch).map_err(|error| error.to_string())?;
        if let Some(finding) = outcome.findings.iter().find(|each| !allowed.contains(&each.kind)) {
            return Err(finding.to_string());
        }
        if let Some(wanted) = self.output.as_ref().filter(|&wanted| *wanted != outcome.output) {
            return Err(format!("it prints {:?}, not {wanted:?}", outcome.output));
        }
        self.expect.iter().try_for_each(|(index, expectation)| {
            let buffer = outcome.buffers.get(index).ok_or_else(|| " is not a buffer".to_owned());
            let checked = buffer.and_then(|buffer| expectation.check(buffer));
            checked.map_err(|problem| format!("argument {index}{problem}"))
        })
    }
}

impl Expectation {
    fn check(&self, buffer: &Elements) -> Result<(), String> {
        let found = buffer.bits_as(self.r#type);
        if found.len() < self.values.len() {
            return Err(format!(" has {} elements, not {}", found.len(), self.values.len()));
        }
        for (place, (bits, wanted)) in found.zip(&self.values).enumerate() {
            if let Some(wanted) = wanted.filter(|&wanted| !self.accepts(bits, wanted)) {
                return Err(format!("[{place}] is {}, not {wanted}", self.r#type.decode(bits)));
            }
        }
        Ok(())
    }

    fn accepts(&self, bits: u64, wanted: Number) -> bool {
        let ty = self.r#type;
        let found = ty.decode(bits);
        if !ty.is_float() {
            let pair = found.as_integer().zip(wanted.as_integer());
            return pair.is_some_and(|(a, b)| a.abs_diff(b) as f64 <= self.tolerance);
        }
        let a = found.as_float();
        let b = wanted.as_float();
        if a.is_nan() || b.is_nan() {
            return a.is_nan() && b.is_nan();
        }
        // A float's place among its type's values, so that a difference counts ulps.
        let sign = 1 << (8 * ty.size() - 1);
        let place = |bits: u64| i128::from(bits & !sign) * if bits & sign == 0 { 1 } else { -1 };
        let near = |wanted| place(bits).abs_diff(place(wanted)) <= self.ulp.into();
        ty.encode(wanted).is_some_and(near) || (a - b).abs() <= self.tolerance
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(found: &[f32], expectation: &str) -> Result<(), String> {
        let bytes = found.iter().flat_map(|x| x.to_le_bytes()).collect();
        let expectation: Expectation = serde_json::from_str(expectation).unwrap();
        expectation.check(&Elements { ty: ElementType::F32, bytes })
    }

    #[test]
    fn floats_compare_by_value_within_their_bounds() {
        let found = [-0.0, -f32::NAN, 1f32.next_up(), 7.0];
        let close = r#"{"type": "f32", "values": [0, "nan", 1, null], "ulp": 1}"#;
        assert_eq!(check(&found, close), Ok(()));
        let exact = r#"{"type": "f32", "values": [0, "nan", 1]}"#;
        assert_eq!(check(&found, exact).unwrap_err(), "[2] is 1.0000001192092896, not 1");
        assert!(check(&[f32::NAN], r#"{"type": "f32", "values": [1], "tolerance": 9}"#).is_err());
        assert!(check(&[1.5], r#"{"type": "f32", "values": [1], "tolerance": 0.5}"#).is_ok());
    }

    #[test]
    fn a_buffer_can_be_viewed_through_another_type() {
        assert_eq!(check(&[-1.0], r#"{"type": "i16", "values": [0, -16512]}"#), Ok(()));
        let long = r#"{"type": "u32", "values": [0, 0]}"#;
        assert_eq!(check(&[0.0], long).unwrap_err(), " has 1 elements, not 2");
    }
}
