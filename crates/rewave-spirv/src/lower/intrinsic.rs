//! LLVM's intrinsics. The verifier has checked the types of all that are named here.

use rewave_ir::{
    Call, CastOp, Constant,
    Generic::{self, *},
    IntPredicate, Intrinsic, Reduction, Role, Type, Value,
};
use rspirv::spirv::{Decoration, FPRoundingMode, Op, OpenclStd100Op as Std};

use super::{Lowering, lowering::Pointer, number::Number, types::Shape};
use crate::{Result, inexpressible, stream::operands, unsupported};

impl Lowering<'_> {
    pub(super) fn intrinsic(
        &mut self,
        value: Value,
        callee: &Intrinsic,
        call: &Call,
    ) -> Result<()> {
        let Intrinsic::Generic(op) = *callee else { return unknown(callee) };
        let arguments: smallvec::SmallVec<[_; 4]> =
            call.arguments.iter().map(|it| it.value).collect();
        if let Ok(all) = (&*call.arguments).try_into() {
            match op {
                Memcpy | MemcpyInline => return self.copy_block(all, false),
                Memmove => return self.copy_block(all, true),
                Memset | MemsetInline => return self.fill_block(all),
                _ => {}
            }
        }
        match (op, &*arguments) {
            _ if callee.role() == Role::Hint && self.ty(value) == Type::VOID => Ok(()),
            (_, &[a, ..]) if callee.role() == Role::Identity => self.copy(value, a),
            (InvariantStart | IsConstant, _) => {
                let zero = self.zero(self.ty(value))?;
                self.set(value, zero)
            }
            (ObjectSize, &[_, wants_least, ..]) => {
                let unknown = if self.literal(wants_least) == Some(1) { 0 } else { u64::MAX };
                self.elementwise(value, [], |this, shape, []| Ok(this.int(shape, unknown)))
            }
            (PtrMask, &[pointer, mask]) => {
                let address = self.address_of(pointer)?;
                let mask = self.number(mask)?;
                let mask = self.resize(mask, 64, true);
                let masked = self.binary(Op::BitwiseAnd, address, mask);
                let ty = self.value_type(self.ty(value))?;
                let id = self.emit(Op::ConvertUToPtr, ty, operands![masked]);
                self.set(value, id)
            }
            (IsFpClass, &[a, classes]) => {
                let classes = self.literal(classes).unwrap_or_default();
                self.elementwise(value, [a], |this, _, [a]| Ok(this.is_in_classes(a, classes)))
            }
            (FpTruncRound, &[a, mode]) => self.truncate_rounding(value, a, mode),
            (Frexp | Modf | SinCos, &[a]) => self.two_results(value, op, a),
            (_, &[a, b]) if let Some((op, is_signed)) = op.overflowing() => {
                self.pairwise(value, [a, b], |this, [a, b]| {
                    [this.integer(op, a, b), this.overflows(op, a, b, is_signed)]
                })
            }
            (_, &[.., vector]) if let Some(step) = op.reduction() => {
                let mut lanes = self.lanes(vector)?;
                if let [start, _] = *arguments {
                    lanes.insert(0, self.number(start)?);
                }
                let result = lanes[1..].iter().try_fold(lanes[0], |sum, &lane| match step {
                    Reduction::Binary(op) => Ok(self.integer(op, sum, lane)),
                    Reduction::Intrinsic(op) => {
                        self.of_two(op, sum, lane, sum.shape).map_or_else(|| unknown(callee), Ok)
                    }
                })?;
                self.set(value, result.id)
            }
            _ if self.ty(value) == Type::VOID => unknown(callee),
            (Abs | Ctlz | Cttz, &[a, _]) | (_, &[a]) => {
                self.elementwise(value, [a], |this, to, [a]| {
                    this.of_one(op, a, to).map_or_else(|| unknown(callee), Ok)
                })
            }
            (_, &[a, b]) => self.elementwise(value, [a, b], |this, to, [a, b]| {
                this.of_two(op, a, b, to).map_or_else(|| unknown(callee), Ok)
            }),
            (_, &[a, b, c]) => self.elementwise(value, [a, b, c], |this, _, all| match op {
                Fma => Ok(this.library(Std::fma, &all)),
                FMulAdd => Ok(this.library(Std::mad, &all)),
                Fshl | Fshr => Ok(this.funnel_shift(all, op == Fshl)),
                _ => unknown(callee),
            }),
            _ => unknown(callee),
        }
    }

    fn of_one(&mut self, op: Generic, a: Number, to: Shape) -> Option<Number> {
        let function = match op {
            Abs => return Some(self.widened(Std::s_abs, &[a], true)),
            Ctpop => return Some(self.widened(Std::popcount, &[a], false)),
            Ctlz => return Some(self.leading_zeros(a)),
            Cttz => return Some(self.trailing_zeros(a)),
            Bswap => return Some(self.reverse(a, 8)),
            BitReverse => return Some(self.reverse(a, 1)),
            FpToSiSat | FpToUiSat => return Some(self.saturate(a, to, op == FpToSiSat)),
            LRound | LLRound | LRint | LLRint => {
                let function = if matches!(op, LRound | LLRound) { Std::round } else { Std::rint };
                let rounded = self.library(function, &[a]);
                return Some(self.convert(CastOp::FpToSi, rounded, to));
            }
            ConvertToFp16 => {
                let half = self.convert(CastOp::FpTrunc, a, Shape::float(16));
                return Some(self.bits_of(half));
            }
            ConvertFromFp16 => {
                let half = self.reinterpret(a, Shape::float(16));
                return Some(self.convert(CastOp::FpExt, half, to));
            }
            Canonicalize => {
                let one = self.int(a.shape, exponent_mask(a.shape) >> 1 & exponent_mask(a.shape));
                return Some(self.binary(Op::FMul, a, one));
            }
            FAbs => Std::fabs,
            Sqrt => Std::sqrt,
            Sin => Std::sin,
            Cos => Std::cos,
            Tan => Std::tan,
            Asin => Std::asin,
            Acos => Std::acos,
            Atan => Std::atan,
            Sinh => Std::sinh,
            Cosh => Std::cosh,
            Tanh => Std::tanh,
            Exp => Std::exp,
            Exp2 => Std::exp2,
            Exp10 => Std::exp10,
            Log => Std::log,
            Log2 => Std::log2,
            Log10 => Std::log10,
            Floor => Std::floor,
            Ceil => Std::ceil,
            Trunc => Std::trunc,
            Round => Std::round,
            Rint | NearbyInt | RoundEven => Std::rint,
            _ => return None,
        };
        Some(self.library(function, &[a]))
    }

    fn of_two(&mut self, op: Generic, a: Number, b: Number, to: Shape) -> Option<Number> {
        Some(match op {
            SMin => self.widened(Std::s_min, &[a, b], true),
            SMax => self.widened(Std::s_max, &[a, b], true),
            UMin => self.widened(Std::u_min, &[a, b], false),
            UMax => self.widened(Std::u_max, &[a, b], false),
            SAddSat => self.saturating(Std::s_add_sat, a, b),
            UAddSat => self.saturating(Std::u_add_sat, a, b),
            SSubSat => self.saturating(Std::s_sub_sat, a, b),
            USubSat => self.saturating(Std::u_sub_sat, a, b),
            SShlSat | UShlSat => self.saturating_shift(a, b, op == SShlSat),
            SCmp | UCmp => {
                let less = if op == SCmp { IntPredicate::Slt } else { IntPredicate::Ult };
                let is_less = self.compare_integers(less, a, b);
                let is_more = self.compare_integers(less, b, a);
                let minus_one = self.int(to, u64::MAX);
                let otherwise = self.flag(is_more, to, 1);
                self.choose(is_less, minus_one, otherwise)
            }
            Pow => self.library(Std::pow, &[a, b]),
            Atan2 => self.library(Std::atan2, &[a, b]),
            CopySign => self.library(Std::copysign, &[a, b]),
            MinNum => self.library(Std::fmin, &[a, b]),
            MaxNum => self.library(Std::fmax, &[a, b]),
            Minimum | Maximum => self.extremum(a, b, op == Maximum, true),
            MinimumNum | MaximumNum => self.extremum(a, b, op == MaximumNum, false),
            Powi | Ldexp => {
                let exponent = self.clamp_signed(b, 32);
                self.library(if op == Powi { Std::pown } else { Std::ldexp }, &[a, exponent])
            }
            _ => return None,
        })
    }

    /// The nearest signed integer of this width.
    fn clamp_signed(&mut self, mut a: Number, bits: u32) -> Number {
        if a.shape.bits > bits {
            a = self.signed(a);
            let most = (1u64 << (bits - 1)) - 1;
            let least = self.int(a.shape, !most);
            let most = self.int(a.shape, most);
            a = self.library(Std::s_clamp, &[a, least, most]);
        }
        self.resize(a, bits, true)
    }

    fn saturate(&mut self, a: Number, to: Shape, is_signed: bool) -> Number {
        let op = if is_signed { Op::ConvertFToS } else { Op::ConvertFToU };
        let wide = self.compute(op, to.container(), operands![a]);
        self.decorate(wide.id, operands![Decoration::SaturatedConversion]);
        if is_signed || !to.is_odd() {
            return self.clamp_signed(wide, to.bits);
        }
        let most = self.int(wide.shape, to.all_ones());
        let clamped = self.library(Std::u_min, &[wide, most]);
        self.resize(clamped, to.bits, false)
    }

    /// The larger or smaller number, with -0 below +0. A NaN either wins or loses.
    pub(super) fn extremum(
        &mut self,
        a: Number,
        b: Number,
        is_max: bool,
        nan_wins: bool,
    ) -> Number {
        let plain = self.library(if is_max { Std::fmax } else { Std::fmin }, &[a, b]);
        // Equal numbers differ at most in the sign of zero.
        let x = self.bits_of(a);
        let y = self.bits_of(b);
        let merged = self.binary(if is_max { Op::BitwiseAnd } else { Op::BitwiseOr }, x, y);
        let merged = self.reinterpret(merged, a.shape);
        let is_tie = self.compare(Op::FOrdEqual, a, b);
        let result = self.choose(is_tie, merged, plain);
        if !nan_wins {
            return result;
        }
        let nan = self.int(a.shape, exponent_mask(a.shape) | quiet_bit(a.shape));
        let has_nan = self.compare(Op::Unordered, a, b);
        self.choose(has_nan, nan, result)
    }

    /// Each class is a range of bit patterns.
    fn is_in_classes(&mut self, a: Number, classes: u64) -> Number {
        let infinity = exponent_mask(a.shape);
        let quiet = quiet_bit(a.shape);
        let sign = a.shape.sign_bit();
        let nans = [(infinity + 1, infinity + quiet - 1), (infinity + quiet, sign - 1)];
        let positive =
            [(0, 0), (1, 2 * quiet - 1), (2 * quiet, infinity - 1), (infinity, infinity)];
        let negative = positive.iter().rev().map(|&(first, last)| (first | sign, last | sign));
        let bits = self.bits_of(a);
        let magnitude = self.binary_with(Op::BitwiseAnd, bits, sign - 1);
        let mut result = self.int(a.shape.as_int(1), 0);
        for (class, (first, last)) in nans.into_iter().chain(negative).chain(positive).enumerate() {
            if classes >> class & 1 == 1 {
                let tested = if class < nans.len() { magnitude } else { bits };
                let offset = self.binary_with(Op::ISub, tested, first);
                let is_inside = self.compare_with(Op::ULessThanEqual, offset, last - first);
                result = self.binary(Op::LogicalOr, result, is_inside);
            }
        }
        result
    }

    fn truncate_rounding(&mut self, value: Value, a: Value, mode: Value) -> Result<()> {
        let mode = match self.constant_of(mode) {
            Some(Constant::Metadata(node)) if let Some(mode) = node.as_str() => mode,
            _ => "",
        };
        let mode = match mode {
            "round.tonearest" => FPRoundingMode::RTE,
            "round.towardzero" => FPRoundingMode::RTZ,
            "round.upward" => FPRoundingMode::RTP,
            "round.downward" => FPRoundingMode::RTN,
            _ => return inexpressible("this rounding mode"),
        };
        self.elementwise(value, [a], |this, to, [a]| {
            let result = this.convert(CastOp::FpTrunc, a, to);
            this.decorate(result.id, operands![Decoration::FPRoundingMode, mode]);
            Ok(result)
        })
    }

    /// OpenCL gives the second result through a pointer.
    fn two_results(&mut self, value: Value, op: Generic, a: Value) -> Result<()> {
        let (second, _) = self.ir.types.member(self.ty(value), 1).expect("the result is a pair");
        let wanted = self.shape(second)?.scalar();
        let (function, shape) = match op {
            Frexp => (Std::frexp, Shape::I32),
            Modf => (Std::modf, wanted),
            _ => (Std::sincos, wanted),
        };
        let ty = self.shape_type(shape);
        let Pointer { id: variable, .. } = self.variable(ty, shape.bits / 8);
        self.pairwise(value, [a], |this, [a]| {
            let result_type = this.shape_type(a.shape);
            let id = this.extended(function as u32, result_type, operands![a, variable]);
            let second = this.compute(Op::Load, shape, operands![variable]);
            let second =
                if shape == wanted { second } else { this.resize(second, wanted.bits, true) };
            [Number { id, ..a }, second]
        })
    }

    /// Defines a struct of two numbers or vectors, a lane at a time.
    fn pairwise<const N: usize>(
        &mut self,
        value: Value,
        operands: [Value; N],
        mut operation: impl FnMut(&mut Self, [Number; N]) -> [Number; 2],
    ) -> Result<()> {
        let lanes = operands.iter().map(|&it| self.lanes(it)).collect::<Result<Vec<_>>>()?;
        let results = (0..lanes[0].len()).map(|lane| {
            <(_, _)>::from(operation(self, std::array::from_fn(|operand| lanes[operand][lane])))
        });
        let (first, second): (Vec<_>, Vec<_>) = results.unzip();
        let members = [self.join(&first).id, self.join(&second).id];
        let ty = self.value_type(self.ty(value))?;
        let pair = self.composite(ty, members.into());
        self.set(value, pair)
    }
}

fn unknown<T>(intrinsic: &Intrinsic) -> Result<T> {
    let name = intrinsic.name();
    let is_trap = matches!(intrinsic, Intrinsic::Generic(Trap | DebugTrap | UbsanTrap));
    match intrinsic.architecture() {
        Some("amdgcn" | "r600") => inexpressible(format!("the AMDGPU intrinsic `llvm.{name}`")),
        None if !is_trap => unsupported(format!("`llvm.{name}`")),
        _ => inexpressible(format!("`llvm.{name}`")),
    }
}

/// The highest bit of the fraction.
fn quiet_bit(float: Shape) -> u64 {
    match float.bits {
        16 => 1 << 9,
        32 => 1 << 22,
        _ => 1 << 51,
    }
}

fn exponent_mask(float: Shape) -> u64 {
    float.sign_bit() - 2 * quiet_bit(float)
}
