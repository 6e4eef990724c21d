//! Turns a typed function of one lane into an operation on a whole wave.

use std::marker::PhantomData;

use half::f16;
use rewave_isa::{Modifiers, Omod};

use crate::float::{Float, Mode};
use crate::wave::LANES;

/// An operand's bits in every lane.
pub(super) type Lanes = [u64; LANES];

/// The buffers that operands pass through.
pub(crate) struct Alu {
    pub(super) sources: [Lanes; 4],
    pub(super) result: Lanes,
    /// One bit a lane: a comparison's outcome, or a carry.
    pub(super) flags: u64,
}

impl Default for Alu {
    fn default() -> Alu {
        Alu { sources: [[0; LANES]; 4], result: [0; LANES], flags: 0 }
    }
}

/// What a lane's function may need besides its operands.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub(super) mode: Mode,
    pub(super) modifiers: &'a Modifiers,
    pub(super) lane: usize,
}

/// How the operands' halves are used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    /// A 16-bit result clears the upper half.
    Plain,
    /// A 16-bit result leaves the other half alone.
    KeepsHalf,
    /// The operation runs once for each half.
    Packed,
    /// Each source is an f32 or an f16; a 16-bit result goes to this half and keeps the other.
    Mixed { high: bool },
    /// The first two sources are pairs, whose halves are chosen as for a packed operation.
    Pairs,
    /// `neg` is for the operation to interpret.
    Signs,
}

/// Computes the first so many lanes.
type Compute = Box<dyn Fn(&mut Alu, Context<'_>, usize) + Send + Sync>;

pub(super) struct Operation {
    /// In bits; 1 is a lane mask.
    pub(super) source_widths: &'static [u32],
    /// In bits; 0 for a comparison.
    pub(super) result_width: u32,
    pub(super) sets_flags: bool,
    pub(super) layout: Layout,
    pub(super) compute: Compute,
}

impl Operation {
    pub(super) fn laid_out(self, layout: Layout) -> Operation {
        Operation { layout, ..self }
    }

    pub(super) fn keeping_half(self) -> Operation {
        self.laid_out(Layout::KeepsHalf)
    }
}

/// The function also runs on the junk in inactive lanes, so it must not overflow.
pub(super) fn each<A: Inputs, R: Output>(
    function: impl Fn(A) -> R + Send + Sync + 'static,
) -> Operation {
    with_context(move |_, inputs| function(inputs))
}

pub(super) fn with_mode<A: Inputs, R: Output>(
    function: impl Fn(Mode, A) -> R + Send + Sync + 'static,
) -> Operation {
    with_context(move |context, inputs| function(context.mode, inputs))
}

pub(super) fn with_context<A: Inputs, R: Output>(
    function: impl Fn(Context<'_>, A) -> R + Send + Sync + 'static,
) -> Operation {
    let compute = move |alu: &mut Alu, context: Context<'_>, lanes: usize| {
        // Copied, so that the loop can see that they never change.
        let modifiers = *context.modifiers;
        let mut flags = 0;
        for lane in 0..lanes.min(LANES) {
            let context = Context { lane, modifiers: &modifiers, ..context };
            let output = function(context, A::read(&alu.sources, context));
            flags |= u64::from(output.flag()) << lane;
            alu.result[lane] = output.encode(context);
        }
        alu.flags = flags;
    };
    Operation {
        source_widths: A::WIDTHS,
        result_width: R::WIDTH,
        sets_flags: R::HAS_FLAG,
        layout: Layout::Plain,
        compute: Box::new(compute),
    }
}

pub(super) trait Input: Copy + 'static {
    const WIDTH: u32;
    fn decode(bits: u64, mode: Mode) -> Self;
}

pub(super) trait Output: Copy {
    const WIDTH: u32;
    const HAS_FLAG: bool = false;
    fn encode(self, context: Context<'_>) -> u64;
    fn flag(self) -> bool {
        false
    }
}

/// One input, or a tuple of them.
pub(super) trait Inputs {
    const WIDTHS: &'static [u32];
    fn read(sources: &[Lanes; 4], context: Context<'_>) -> Self;
}

impl<A: Input> Inputs for A {
    const WIDTHS: &'static [u32] = &[A::WIDTH];

    fn read(sources: &[Lanes; 4], context: Context<'_>) -> A {
        A::decode(sources[0][context.lane], context.mode)
    }
}

macro_rules! tuple_inputs {
    ($($ty:ident $index:literal),*) => {
        impl<$($ty: Input),*> Inputs for ($($ty),*) {
            const WIDTHS: &'static [u32] = &[$($ty::WIDTH),*];

            fn read(sources: &[Lanes; 4], context: Context<'_>) -> Self {
                ($($ty::decode(sources[$index][context.lane], context.mode)),*)
            }
        }
    };
}

tuple_inputs!(A 0, B 1);
tuple_inputs!(A 0, B 1, C 2);
tuple_inputs!(A 0, B 1, C 2, D 3);

/// An integer result before it is narrowed to `T`: wrapped, or saturated under `clamp`.
#[derive(Clone, Copy)]
pub(super) struct Exact<T>(i64, PhantomData<T>);

pub(super) fn exact<T>(value: i64) -> Exact<T> {
    Exact(value, PhantomData)
}

macro_rules! integers {
    ($($ty:ty),*) => {$(
        impl Input for $ty {
            const WIDTH: u32 = <$ty>::BITS;

            fn decode(bits: u64, _: Mode) -> $ty {
                bits as $ty
            }
        }

        impl Output for $ty {
            const WIDTH: u32 = <$ty>::BITS;

            fn encode(self, _: Context<'_>) -> u64 {
                self as u64 & u64::MAX >> (64 - <$ty>::BITS)
            }
        }
    )*};
}

integers!(u16, i16, u32, i32, u64, i64);

macro_rules! saturating {
    ($($ty:ty),*) => {$(
        impl Output for Exact<$ty> {
            const WIDTH: u32 = <$ty>::BITS;

            fn encode(self, context: Context<'_>) -> u64 {
                let saturated = self.0.clamp(<$ty>::MIN.into(), <$ty>::MAX.into());
                (if context.modifiers.clamp { saturated } else { self.0 } as $ty).encode(context)
            }
        }
    )*};
}

saturating!(u16, i16, u32, i32);

macro_rules! floats {
    ($($ty:ty),*) => {$(
        impl Input for $ty {
            const WIDTH: u32 = <$ty as Float>::BITS;

            fn decode(bits: u64, mode: Mode) -> $ty {
                mode.input(<$ty>::with_bits(bits))
            }
        }

        impl Output for $ty {
            const WIDTH: u32 = <$ty as Float>::BITS;

            fn encode(self, Context { mode, modifiers, .. }: Context<'_>) -> u64 {
                let is_plain = modifiers.omod == Omod::None && !modifiers.clamp;
                mode.output(if is_plain { self } else { modified(self, mode, modifiers) }).bits()
            }
        }
    )*};
}

floats!(f16, f32, f64);

#[cold]
fn modified<F: Float>(x: F, mode: Mode, modifiers: &Modifiers) -> F {
    let scaled = match modifiers.omod {
        // The hardware ignores the field unless it is free to lose denormals and signalling NaNs.
        _ if mode.ieee() || mode.keeps_output_denormals::<F>() => x,
        Omod::None => x,
        _ if x.magnitude() == 0 => F::with_bits(0),
        Omod::Mul2 => mode.ldexp(x, 1),
        Omod::Mul4 => mode.ldexp(x, 2),
        Omod::Div2 => mode.ldexp(x, -1),
    };
    if modifiers.clamp { mode.saturate(scaled) } else { scaled }
}

impl Input for bool {
    const WIDTH: u32 = 1;

    fn decode(bits: u64, _: Mode) -> bool {
        bits != 0
    }
}

impl Output for bool {
    const WIDTH: u32 = 0;
    const HAS_FLAG: bool = true;

    fn encode(self, _: Context<'_>) -> u64 {
        0
    }

    fn flag(self) -> bool {
        self
    }
}

impl<T: Output> Output for (T, bool) {
    const WIDTH: u32 = T::WIDTH;
    const HAS_FLAG: bool = true;

    fn encode(self, context: Context<'_>) -> u64 {
        self.0.encode(context)
    }

    fn flag(self) -> bool {
        self.1
    }
}
