//! The value of an expression, as far as its symbols have values.

use rewave_isa::Target;
use rewave_object::image::relocation;

use crate::{
    Result,
    expression::{Expression, Step, Value},
    symbols::Symbols,
};

impl Expression {
    pub(crate) fn evaluate(&self, symbols: &Symbols, target: Target) -> Result<Value> {
        let mut stack: Vec<Value> = Vec::new();
        for &step in &self.0 {
            let mut pop = || stack.pop().expect("the parser puts operands first");
            let value = match step {
                Step::Number(number) => Value::Number(number),
                Step::Symbol(symbol, suffix) => match (symbols.value(symbol), suffix) {
                    (Value::Address { symbol, addend, .. }, Some(_)) => {
                        Value::Address { symbol, addend, relocation: suffix }
                    }
                    (Value::Number(n), Some(relocation::ABS32_HI)) => Value::Number(n >> 32),
                    (value, _) => value,
                },
                Step::Unary(operator) => {
                    let operand = symbols.number(pop())?;
                    Value::Number(match operator {
                        b'-' => operand.wrapping_neg(),
                        b'~' => !operand,
                        b'!' => (operand == 0).into(),
                        _ => operand,
                    })
                }
                Step::Binary(operator) => {
                    let right = pop();
                    let left = pop();
                    binary(operator, left, right, symbols)?
                }
                Step::Call(name, count) => {
                    let arguments = stack.drain(stack.len() - count..).map(|it| symbols.number(it));
                    Value::Number(call(name, &arguments.collect::<Result<Vec<_>>>()?, target)?)
                }
            };
            stack.push(value);
        }
        Ok(stack[0])
    }
}

fn binary(operator: &str, left: Value, right: Value, symbols: &Symbols) -> Result<Value> {
    match (operator, left, right) {
        ("+", Value::Number(_), Value::Address { .. }) => return binary("+", right, left, symbols),
        ("+" | "-", Value::Address { symbol, addend, relocation }, Value::Number(n)) => {
            let addend = addend.wrapping_add(if operator == "-" { n.wrapping_neg() } else { n });
            return Ok(Value::Address { symbol, addend, relocation });
        }
        ("-", ..)
            if let (Some(left), Some(right)) = (symbols.place(left), symbols.place(right))
                && left.0 == right.0 =>
        {
            return Ok(Value::Number(left.1.wrapping_sub(right.1)));
        }
        _ => {}
    }
    let a = symbols.number(left)?;
    let b = symbols.number(right)?;
    let truth = |holds: bool| -i64::from(holds);
    Ok(Value::Number(match operator {
        "/" | "%" if b == 0 => return Err("division by zero".into()),
        "+" => a.wrapping_add(b),
        "-" => a.wrapping_sub(b),
        "*" => a.wrapping_mul(b),
        "/" => a.wrapping_div(b),
        "%" => a.wrapping_rem(b),
        "<<" => a.wrapping_shl(b as u32),
        ">>" => (a as u64).wrapping_shr(b as u32) as i64,
        "&" => a & b,
        "|" => a | b,
        "^" => a ^ b,
        "&&" => (a != 0 && b != 0).into(),
        "||" => (a != 0 || b != 0).into(),
        "==" => truth(a == b),
        "<" => truth(a < b),
        "<=" => truth(a <= b),
        ">" => truth(a > b),
        ">=" => truth(a >= b),
        _ => truth(a != b),
    }))
}

/// The lines of 128 bytes to fetch as a kernel starts, as far as the descriptor's field holds them.
fn prefetched_lines(code_bytes: u32, target: Target) -> u32 {
    // A target without the field answers as GFX11 does.
    let most = (1 << target.prefetch_size_bits().max(6)) - 1;
    code_bytes.div_ceil(128).min(most)
}

fn call(name: &str, arguments: &[i64], target: Target) -> Result<i64> {
    let count = |value: i64| value.clamp(0, 1 << 30) as u32;
    let align = |value: i64, to: i64| (value as u64).checked_next_multiple_of(to as u64);
    let by_vgprs = |[most, granule, file]: [i64; 3], vgprs: i64| {
        let taken = align(vgprs.max(1), granule)?;
        Some(((file as u64 / taken) as i64).max(1).min(most))
    };
    let value = match (name, arguments) {
        ("max", _) => arguments.iter().copied().max(),
        ("or", _) => arguments.iter().copied().reduce(|a, b| a | b),
        ("alignto", &[value, to]) => align(value, to).map(|value| value as i64),
        ("totalnumvgprs", &[agprs, vgprs]) => {
            Some(target.total_vgprs(count(vgprs), count(agprs)).into())
        }
        ("extrasgprs", &[vcc, flat_scratch, xnack]) => {
            use rewave_isa::target::Setting::{Off, On};
            let target = Target { xnack: if xnack == 0 { Off } else { On }, ..target };
            Some(target.extra_sgprs(vcc != 0, flat_scratch != 0).into())
        }
        ("min", _) => arguments.iter().copied().min(),
        ("instprefsize", &[bytes]) => Some(prefetched_lines(count(bytes), target).into()),
        ("occupancy", &[most, granule, file, generation, limit, sgprs, vgprs]) => {
            // The table of LLVM 22, which wrote this form.
            let by_sgprs = match sgprs {
                _ if generation >= 9 => limit,
                ..=80 => 10,
                81..=88 => 9,
                89..=100 => 8,
                _ => 7,
            };
            by_vgprs([most, granule, file], vgprs).map(|waves| waves.min(limit).min(by_sgprs))
        }
        ("occupancy", &[most, granule, file, limit, _, _, _, sgprs, vgprs]) => {
            let by_sgprs = target.waves_for_sgprs(count(sgprs)).into();
            by_vgprs([most, granule, file], vgprs).map(|waves| waves.min(limit).min(by_sgprs))
        }
        _ => None,
    };
    value.ok_or_else(|| format!("`{name}` cannot take these arguments"))
}
