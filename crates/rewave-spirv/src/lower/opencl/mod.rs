//! OpenCL C's built-in functions, which reach the IR as calls of mangled names.
//!
//! Each family answers `None` for a name that it does not know. A function that none knows is
//! imported like any other.

mod atomic;
mod bit_field;
mod convert;
mod group;
mod image;
mod mangling;
mod math;
mod memory;
mod work_item;

use rewave_ir::{Call, Type, Value};
use smallvec::SmallVec;

use self::mangling::Parameter;
use super::{Lowering, number::Number, types::Shape};
use crate::{Error, Result, id::Id};

/// A call of what may be a built-in.
struct BuiltIn<'a> {
    name: &'a str,
    /// It alone tells apart the overloads whose IR types are the same.
    first: Parameter,
    arguments: SmallVec<[Value; 6]>,
    result: Type,
}

/// What a built-in has computed.
enum Outcome {
    Nothing,
    Number(Number),
    /// With its value type.
    Other {
        id: Id,
        ty: Id,
    },
}

impl From<Number> for Option<Outcome> {
    fn from(number: Number) -> Self {
        Some(Outcome::Number(number))
    }
}

impl BuiltIn<'_> {
    fn mismatch<T>(&self) -> Result<T> {
        Err(Error::new(format!("this call does not have a type that OpenCL's `{}` has", self.name)))
    }
}

impl Lowering<'_> {
    /// Says whether the callee is a built-in.
    pub(super) fn built_in(&mut self, value: Value, symbol: &str, call: &Call) -> Result<bool> {
        let Some((name, first)) = mangling::demangle(symbol) else { return Ok(false) };
        let arguments = call.arguments.iter().map(|argument| argument.value).collect();
        let call = BuiltIn { name, first, arguments, result: self.ty(value) };
        let families = [
            Self::work_item,
            Self::conversion,
            Self::memory_function,
            Self::atomic_function,
            Self::group_function,
            Self::image_function,
            Self::bit_field,
            Self::math,
        ];
        let outcome = families.iter().find_map(|family| family(self, &call).transpose());
        match outcome.transpose()? {
            None => return Ok(false),
            Some(Outcome::Nothing) if call.result == Type::VOID => {}
            Some(Outcome::Number(number)) if self.try_shape(call.result) == Some(number.shape) => {
                self.set(value, number.id)?;
            }
            Some(Outcome::Other { id, ty }) if self.value_type(call.result)? == ty => {
                self.set(value, id)?;
            }
            Some(_) => return call.mismatch(),
        }
        Ok(true)
    }

    /// The shape of the result, which must be one that OpenCL has.
    fn result_shape(&self, call: &BuiltIn<'_>) -> Result<Shape> {
        match self.try_shape(call.result) {
            Some(shape) if !shape.is_odd() && !shape.is_split() => Ok(shape),
            _ => call.mismatch(),
        }
    }

    /// An argument that is a number of a type that OpenCL has.
    fn argument(&mut self, call: &BuiltIn<'_>, value: Value) -> Result<Number> {
        match self.try_shape(self.ty(value)) {
            Some(shape) if !shape.is_odd() && !shape.is_split() => self.number(value),
            _ => call.mismatch(),
        }
    }

    fn argument_of(&mut self, call: &BuiltIn<'_>, value: Value, shape: Shape) -> Result<Number> {
        if self.try_shape(self.ty(value)) == Some(shape) {
            self.number(value)
        } else {
            call.mismatch()
        }
    }

    /// Translates one of OpenCL's enumerations. `otherwise` is for values that the table lacks.
    fn look_up(
        &mut self,
        call: &BuiltIn<'_>,
        value: Value,
        table: &[(u64, u32)],
        otherwise: u32,
    ) -> Result<Number> {
        if let Some(key) = self.literal(value) {
            let found = table.iter().find(|entry| entry.0 == key);
            return Ok(self.word(found.map_or(otherwise, |entry| entry.1)));
        }
        let key = self.argument_of(call, value, Shape::I32)?;
        let mut result = self.word(otherwise);
        for &(case, word) in table {
            let is_case = self.compare_with(rspirv::spirv::Op::IEqual, key, case);
            let word = self.word(word);
            result = self.choose(is_case, word, result);
        }
        Ok(result)
    }
}
