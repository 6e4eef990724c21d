//! Arithmetic on scalars of any type, in terms of what the hardware has.

mod bits;
mod convert;
mod divide;
mod dwords;
mod float;
mod integer;
mod packed;
mod quotient;
mod transcendental;

pub(super) use self::{
    float::{Extremum, Float, Precision, by_format},
    packed::{Arithmetic, packs_floats},
    transcendental::Base,
};
