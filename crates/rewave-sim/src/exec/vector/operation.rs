//! Turns a typed function of one lane into an operation on a whole wave.

use std::marker::PhantomData;

use half::f16;
use rewave_isa::{Modifiers, Omod};

use super::host::Host;
use crate::float::{Float, Mode};
use crate::wave::{LANES, Row};

/// The low and the high dword of each source. Only a 64-bit source has a meaningful high one.
pub(super) type Sources<'a> = [[&'a Row; 2]; 4];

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

/// One execution of an operation.
pub(super) struct Task<'a> {
    pub(super) host: Host,
    pub(super) mode: Mode,
    pub(super) modifiers: &'a Modifiers,
    pub(super) sources: Sources<'a>,
    /// How many lanes, from the first, need a result.
    pub(super) lanes: usize,
}

/// Fills a row for each dword of the result, and gives a bit for each lane: a comparison's outcome,
/// or a carry.
type Compute = Box<dyn Fn(&Task<'_>, &mut [Row]) -> u64 + Send + Sync>;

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

    /// For an operation whose last source is a mask: `plain` does the same where that is clear.
    pub(super) fn or_if_mask_is_clear(self, plain: Operation) -> Operation {
        let mask = self.source_widths.len() - 1;
        let compute = move |task: &Task<'_>, result: &mut [Row]| {
            let is_clear = task.sources[mask][0].iter().fold(0, |any, bit| any | bit) == 0;
            if is_clear { (plain.compute)(task, result) } else { (self.compute)(task, result) }
        };
        Operation { compute: Box::new(compute), ..self }
    }
}

/// Calls [`each`] or one of its kin with a closure that the compiler would find too long to inline,
/// and so could not vectorise.
macro_rules! inlined {
    ($constructor:ident, $($closure:tt)*) => {
        $constructor(#[inline(always)] $($closure)*)
    };
}
pub(super) use inlined;

/// The function also runs on the junk in inactive lanes, so it must not overflow.
pub(super) fn each<A: Inputs, R: Output>(
    function: impl Fn(A) -> R + Send + Sync + 'static,
) -> Operation {
    inlined!(with_context, move |_, inputs| function(inputs))
}

pub(super) fn with_mode<A: Inputs, R: Output>(
    function: impl Fn(Mode, A) -> R + Send + Sync + 'static,
) -> Operation {
    inlined!(with_context, move |context, inputs| function(context.mode, inputs))
}

pub(super) fn with_context<A: Inputs, R: Output>(
    function: impl Fn(Context<'_>, A) -> R + Send + Sync + 'static,
) -> Operation {
    let compute = move |task: &Task<'_>, result: &mut [Row]| {
        if task.suits_vectors() {
            task.host.run(
                #[inline(always)]
                |_| task.in_vectors(&function, result),
            )
        } else {
            task.lane_by_lane(&function, result)
        }
    };
    Operation {
        source_widths: A::WIDTHS,
        result_width: R::WIDTH,
        sets_flags: R::HAS_FLAG,
        layout: Layout::Plain,
        compute: Box::new(compute),
    }
}

/// Vectors cover half of a wide wave at a time.
const HALF: usize = LANES / 2;

impl Task<'_> {
    /// Directed rounding and the output modifiers are rare, and would put branches into every loop.
    #[inline(always)]
    fn suits_vectors(&self) -> bool {
        let is_modified = self.modifiers.clamp || self.modifiers.omod != Omod::None;
        self.host.has_vectors() && self.lanes > 2 && self.mode.is_usual() && !is_modified
    }

    #[inline(never)]
    fn lane_by_lane<A: Inputs, R: Output>(
        &self,
        function: &impl Fn(Context<'_>, A) -> R,
        result: &mut [Row],
    ) -> u64 {
        let mut flags = 0;
        for lane in 0..self.lanes.min(LANES) {
            let context = Context { mode: self.mode, modifiers: self.modifiers, lane };
            let output = function(context, A::read(&self.sources, context));
            flags |= u64::from(output.flag()) << lane;
            let bits = output.encode(context);
            let dwords = R::WIDTH.div_ceil(32) as usize;
            for (row, half) in result[..dwords].iter_mut().zip([bits, bits >> 32]) {
                row[lane] = half as u32;
            }
        }
        flags
    }

    /// The same, in a form that the compiler vectorises: what [`Task::suits_vectors`] has tested is
    /// constant, and results gather where no source can be.
    #[inline(always)]
    fn in_vectors<A: Inputs, R: Output>(
        &self,
        function: &impl Fn(Context<'_>, A) -> R,
        result: &mut [Row],
    ) -> u64 {
        let mode = self.mode.usual();
        let modifiers = &Modifiers { clamp: false, omod: Omod::None, ..*self.modifiers };
        let sources = self.sources;
        let mut flags = 0;
        for half in 0..self.lanes.div_ceil(HALF) {
            let first = half % 2 * HALF;
            let mut low = [0; HALF];
            let mut high = [0; HALF];
            let mut half_flags = 0;
            for n in 0..HALF {
                let context = Context { mode, modifiers, lane: first + n };
                let output = function(context, A::read(&sources, context));
                half_flags |= u32::from(output.flag()) << n;
                let bits = output.encode(context);
                low[n] = bits as u32;
                high[n] = (bits >> 32) as u32;
            }
            flags |= u64::from(half_flags) << first;
            if R::WIDTH != 0 {
                result[0][first..][..HALF].copy_from_slice(&low);
            }
            if R::WIDTH == 64 {
                result[1][first..][..HALF].copy_from_slice(&high);
            }
        }
        flags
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
    #[inline(always)]
    fn flag(self) -> bool {
        false
    }
}

/// One input, or a tuple of them.
pub(super) trait Inputs {
    const WIDTHS: &'static [u32];
    fn read(sources: &Sources<'_>, context: Context<'_>) -> Self;
}

#[inline(always)]
fn input<A: Input>([low, high]: [&Row; 2], Context { mode, lane, .. }: Context<'_>) -> A {
    let high = if A::WIDTH == 64 { high[lane] } else { 0 };
    A::decode(u64::from(high) << 32 | u64::from(low[lane]), mode)
}

impl<A: Input> Inputs for A {
    const WIDTHS: &'static [u32] = &[A::WIDTH];

    #[inline(always)]
    fn read(sources: &Sources<'_>, context: Context<'_>) -> A {
        input(sources[0], context)
    }
}

macro_rules! tuple_inputs {
    ($($ty:ident $index:literal),*) => {
        impl<$($ty: Input),*> Inputs for ($($ty),*) {
            const WIDTHS: &'static [u32] = &[$($ty::WIDTH),*];

            #[inline(always)]
            fn read(sources: &Sources<'_>, context: Context<'_>) -> Self {
                ($(input::<$ty>(sources[$index], context)),*)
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

            #[inline(always)]
            fn decode(bits: u64, _: Mode) -> $ty {
                bits as $ty
            }
        }

        impl Output for $ty {
            const WIDTH: u32 = <$ty>::BITS;

            #[inline(always)]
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

            #[inline(always)]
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

            #[inline(always)]
            fn decode(bits: u64, mode: Mode) -> $ty {
                mode.input(<$ty>::with_bits(bits))
            }
        }

        impl Output for $ty {
            const WIDTH: u32 = <$ty as Float>::BITS;

            #[inline(always)]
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

    #[inline(always)]
    fn decode(bits: u64, _: Mode) -> bool {
        bits != 0
    }
}

impl Output for bool {
    const WIDTH: u32 = 0;
    const HAS_FLAG: bool = true;

    #[inline(always)]
    fn encode(self, _: Context<'_>) -> u64 {
        0
    }

    #[inline(always)]
    fn flag(self) -> bool {
        self
    }
}

impl<T: Output> Output for (T, bool) {
    const WIDTH: u32 = T::WIDTH;
    const HAS_FLAG: bool = true;

    #[inline(always)]
    fn encode(self, context: Context<'_>) -> u64 {
        self.0.encode(context)
    }

    #[inline(always)]
    fn flag(self) -> bool {
        self.1
    }
}
