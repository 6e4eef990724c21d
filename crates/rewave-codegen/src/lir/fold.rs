//! Integer and boolean operations, simplified as they are built.

use rewave_ir::IntPredicate;

use super::{Builder, IntOp, Op, Ty, Value};

/// An operand that may be given as a number. It takes the type of the other operand.
pub(crate) trait Rhs {
    fn value(self, builder: &mut Builder, ty: Ty) -> Value;
}

impl Rhs for Value {
    fn value(self, _: &mut Builder, _: Ty) -> Value {
        self
    }
}

impl Rhs for u32 {
    fn value(self, builder: &mut Builder, ty: Ty) -> Value {
        builder.constant(self.into(), ty)
    }
}

macro_rules! shorthands {
    ($($name:ident = $op:ident,)*) => {
        impl Builder {
            $(pub(crate) fn $name(&mut self, a: Value, b: impl Rhs) -> Value {
                let is_shift = matches!(IntOp::$op, IntOp::Shl | IntOp::LShr | IntOp::AShr);
                let b = b.value(self, if is_shift { Ty::B32 } else { self.ty(a) });
                self.binary(IntOp::$op, a, b)
            })*
        }
    };
}

shorthands! {
    add = Add, sub = Sub, mul = Mul, mul_high = MulHighUnsigned, and = And, or = Or, xor = Xor,
    shl = Shl, lshr = LShr, ashr = AShr, umin = UMin, smin = SMin, smax = SMax,
}

impl Builder {
    pub(crate) fn binary(&mut self, op: IntOp, a: Value, b: Value) -> Value {
        // A constant goes second, where the folds look for it.
        let swap = op.commutes() && self.as_constant(a).is_some();
        let (a, b) = if swap { (b, a) } else { (a, b) };
        let folded = match self.ty(a) {
            Ty::Bool => self.fold_boolean(op, a, b),
            Ty::B32 => self.fold_dword(op, a, b),
            _ => self.fold_pair(op, a, b),
        };
        let widens = matches!(op, IntOp::MulWideUnsigned | IntOp::MulWideSigned);
        let ty = if widens { Ty::B64 } else { self.ty(a) };
        if let Some(folded) = folded {
            return folded;
        }
        let value = self.emit(Op::Int(op), ty, &[a, b]);
        // No bit of it can be set.
        if self.known(value).ones == 0 { self.constant(0, ty) } else { value }
    }

    fn fold_boolean(&mut self, op: IntOp, a: Value, b: Value) -> Option<Value> {
        match (op, self.as_constant(b)) {
            (IntOp::And, Some(0)) | (IntOp::Or, Some(1)) => Some(b),
            (IntOp::Xor, Some(1)) => Some(self.not(a)),
            (_, Some(_)) => Some(a),
            (IntOp::And | IntOp::Or, None) if a == b => Some(a),
            _ => None,
        }
    }

    fn fold_dword(&mut self, op: IntOp, a: Value, b: Value) -> Option<Value> {
        use IntOp::*;
        let Some(constant) = self.as_constant(b) else {
            return match (op, self.as_constant(a)) {
                (Shl | LShr | AShr, Some(0)) => Some(a),
                (Sub | Xor, _) if a == b => Some(self.dword(0)),
                (And | Or, _) if a == b => Some(a),
                _ => None,
            };
        };
        let c = constant as u32;
        if let Some(x) = self.as_constant(a) {
            let ty = if matches!(op, MulWideUnsigned | MulWideSigned) { Ty::B64 } else { Ty::B32 };
            return Some(self.constant(evaluate(op, x as u32, c), ty));
        }
        // The bits of `a` that may be set, and so also the most that it can be.
        let ones = self.known(a).ones as u32;
        // `a` as `x op inner`, with the same operation and another constant.
        let inner = self.function.as_immediate(a, op).map(|(x, inner)| (x, inner as u32));
        Some(match (op, c, inner) {
            // The hardware reads five bits of an amount.
            (Shl | LShr | AShr, 32.., _) => {
                let amount = self.dword(c % 32);
                self.binary(op, a, amount)
            }
            (Add | Sub | Or | Xor | Shl | LShr | AShr | UMax, 0, _) | (Mul, 1, _) => a,
            (Mul | MulHighUnsigned | UMin, 0, _) | (Or, u32::MAX, _) => b,
            (Sub, _, _) => self.add(a, c.wrapping_neg()),
            (Mul, _, _) if c.is_power_of_two() => self.shl(a, c.ilog2()),
            (MulWideUnsigned, _, _) if u64::from(ones) * constant <= u32::MAX.into() => {
                let low = self.mul(a, c);
                self.zero_extend_pair(low)
            }
            (And, _, _) if ones & !c == 0 => a,
            (UMin, _, _) if ones <= c => a,
            (Xor, u32::MAX, _) => self.not(a),
            (AShr, _, _) if ones >> 31 == 0 => self.lshr(a, c),
            (Add | And | Or | Xor, _, Some((x, inner))) => {
                let merged = self.constant(evaluate(op, inner, c), Ty::B32);
                self.binary(op, x, merged)
            }
            (Shl | LShr | AShr, _, Some((x, inner))) if inner + c < 32 => {
                let amount = self.dword(inner + c);
                self.binary(op, x, amount)
            }
            // The mask clears only bits that are shifted out.
            (Shl, _, _)
                if let Some((x, mask)) = self.function.as_immediate(a, And)
                    && !(mask as u32) << c == 0 =>
            {
                self.shl(x, c)
            }
            // Down and up again by one amount clears the low bits.
            (Shl, _, _) => {
                let down =
                    [LShr, AShr].into_iter().find_map(|op| self.function.as_immediate(a, op));
                let (x, _) = down.filter(|&(_, amount)| amount == constant)?;
                self.and(x, u32::MAX << c)
            }
            // Up and down again extends a sign.
            (AShr, _, _) => match self.function.as_immediate(a, Shl) {
                Some((x, shift)) if shift == constant => self.sign_extend(x, 32 - c),
                _ => return None,
            },
            _ => return None,
        })
    }

    /// The hardware adds and shifts 64 bits at once; everything else is done on the halves.
    fn fold_pair(&mut self, op: IntOp, a: Value, b: Value) -> Option<Value> {
        use IntOp::*;
        let [a_low, a_high] = self.halves(a);
        let a_known = self.known(a);
        let b_known = self.known(b);
        let halves = match (op, self.as_constant(b)) {
            (And | Or | Xor, _) => {
                let [b_low, b_high] = self.halves(b);
                [self.binary(op, a_low, b_low), self.binary(op, a_high, b_high)]
            }
            (Add | Sub | Shl | LShr | AShr, Some(0)) => return Some(a),
            (Sub, Some(c)) => return Some(self.add_constant(a, (c as i64).wrapping_neg())),
            (Add, Some(c)) if let Some(x) = self.as_constant(a) => {
                return Some(self.constant(x.wrapping_add(c), Ty::B64));
            }
            (Add, Some(c)) if let Some((x, inner)) = self.function.as_immediate(a, Add) => {
                return Some(self.add_constant(x, c.wrapping_add(inner) as i64));
            }
            // Nothing can carry into the high half.
            (Add, _) if a_known.ones.saturating_add(b_known.ones) <= u32::MAX.into() => {
                let b_low = self.extract(b, 0);
                [self.add(a_low, b_low), self.dword(0)]
            }
            (Mul, Some(c)) if c.is_power_of_two() => return Some(self.shl(a, c.ilog2())),
            (Mul, _) => return Some(self.multiply_pairs(a, b)),
            (Shl | LShr | AShr, Some(c @ 64..)) => {
                let amount = self.dword(c as u32 % 64);
                return Some(self.binary(op, a, amount));
            }
            (Shl | LShr | AShr, Some(c)) if let Some(x) = self.as_constant(a) => {
                let bits = match op {
                    Shl => x << c,
                    LShr => x >> c,
                    _ => (x as i64 >> c) as u64,
                };
                return Some(self.constant(bits, Ty::B64));
            }
            (Shl, Some(c @ 32..)) => [self.dword(0), self.shl(a_low, c as u32 - 32)],
            (LShr, Some(c @ 32..)) => [self.lshr(a_high, c as u32 - 32), self.dword(0)],
            (AShr, Some(c @ 32..)) => [self.ashr(a_high, c as u32 - 32), self.ashr(a_high, 31)],
            (Shl, Some(c)) if a_known.fits_unsigned(32 - c as u32) => {
                [self.shl(a_low, b), self.dword(0)]
            }
            (LShr | AShr, Some(_)) if a_known.fits_unsigned(32) => {
                [self.lshr(a_low, b), self.dword(0)]
            }
            _ => return None,
        };
        Some(self.pack(&halves))
    }

    fn multiply_pairs(&mut self, a: Value, b: Value) -> Value {
        let [a_low, a_high] = self.halves(a);
        let [b_low, b_high] = self.halves(b);
        if self.is_sign_extension(a)
            && self.is_sign_extension(b)
            && !(self.known(a).fits_unsigned(32) && self.known(b).fits_unsigned(32))
        {
            return self.binary(IntOp::MulWideSigned, a_low, b_low);
        }
        let product = self.binary(IntOp::MulWideUnsigned, a_low, b_low);
        let [low, mut high] = self.halves(product);
        // The product of the two high halves lies wholly above 64 bits.
        for (x, y) in [(a_low, b_high), (a_high, b_low)] {
            let cross = self.mul(x, y);
            high = self.add(high, cross);
        }
        self.pack(&[low, high])
    }

    /// Whether a pair's high half only repeats the sign of its low half.
    pub(crate) fn is_sign_extension(&mut self, pair: Value) -> bool {
        let [low, high] = self.halves(pair);
        self.known(pair).fits_unsigned(31)
            || self.function.as_immediate(high, IntOp::AShr) == Some((low, 31))
            || self.as_constant(pair).is_some_and(|bits| i32::try_from(bits as i64).is_ok())
    }

    pub(crate) fn add_constant(&mut self, value: Value, addend: i64) -> Value {
        let addend = self.constant(addend as u64, self.ty(value));
        self.add(value, addend)
    }

    pub(crate) fn negate(&mut self, value: Value) -> Value {
        let zero = self.constant(0, self.ty(value));
        self.sub(zero, value)
    }

    pub(crate) fn not(&mut self, value: Value) -> Value {
        let ty = self.ty(value);
        match self.op(value) {
            Op::Const(bits) => self.constant(!bits, ty),
            Op::Int(IntOp::Not) => self.arg(value, 0),
            Op::Compare(predicate) => {
                self.compare(inverse(predicate), self.arg(value, 0), self.arg(value, 1))
            }
            _ => self.emit(Op::Int(IntOp::Not), ty, &[value]),
        }
    }

    /// One of the operations that count or reverse the bits of a dword.
    pub(crate) fn unary(&mut self, op: IntOp, value: Value) -> Value {
        match self.as_constant(value) {
            Some(bits) => self.constant(evaluate(op, bits as u32, 0), Ty::B32),
            None => self.emit(Op::Int(op), Ty::B32, &[value]),
        }
    }

    /// Clears all but the low `bits` of a dword.
    pub(crate) fn zero_extend(&mut self, value: Value, bits: u32) -> Value {
        self.and(value, u32::MAX >> (32 - bits))
    }

    pub(crate) fn sign_extend(&mut self, value: Value, bits: u32) -> Value {
        if self.known(value).fits_signed(bits) {
            return value;
        }
        if matches!(self.op(value), Op::Select)
            && [1, 2].iter().all(|&arm| self.as_constant(self.arg(value, arm)).is_some())
        {
            let [yes, no] = [1, 2].map(|arm| self.sign_extend(self.arg(value, arm), bits));
            return self.select(self.arg(value, 0), yes, no);
        }
        self.unary(IntOp::SignExtend(bits as u8), value)
    }

    pub(crate) fn zero_extend_pair(&mut self, low: Value) -> Value {
        let high = self.dword(0);
        self.pack(&[low, high])
    }

    pub(crate) fn compare(&mut self, predicate: IntPredicate, a: Value, b: impl Rhs) -> Value {
        use IntPredicate::*;
        let ty = self.ty(a);
        let b = b.value(self, ty);
        match (self.as_constant(a), self.as_constant(b)) {
            (Some(a), Some(b)) => return self.boolean(holds(predicate, a, b, ty)),
            (Some(_), None) => return self.compare(mirrored(predicate), b, a),
            (None, Some(c)) if matches!(self.op(a), Op::Select) => {
                // A choice between two constants is compared arm by arm.
                if let Some(yes) = self.as_constant(self.arg(a, 1))
                    && let Some(no) = self.as_constant(self.arg(a, 2))
                {
                    let [yes, no] = [yes, no].map(|arm| self.boolean(holds(predicate, arm, c, ty)));
                    return self.select(self.arg(a, 0), yes, no);
                }
            }
            _ => {}
        }
        if ty == Ty::B64 {
            let a_low = self.extract(a, 0);
            let b_low = self.extract(b, 0);
            if self.known(a).fits_unsigned(32) && self.known(b).fits_unsigned(32) {
                return self.compare(unsigned(predicate), a_low, b_low);
            }
            if self.is_sign_extension(a) && self.is_sign_extension(b) {
                return self.compare(predicate, a_low, b_low);
            }
            // A test of the sign needs only the high half. Both halves of the constant are alike.
            if let (Slt | Sge, Some(0)) | (Sgt | Sle, Some(u64::MAX)) =
                (predicate, self.as_constant(b))
            {
                let a_high = self.extract(a, 1);
                return self.compare(predicate, a_high, b_low);
            }
        }
        self.emit(Op::Compare(predicate), Ty::Bool, &[a, b])
    }

    pub(crate) fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        match (self.op(condition), self.ty(yes)) {
            (Op::Const(0), _) => no,
            (Op::Const(_), _) => yes,
            _ if yes == no || matches!(self.op(no), Op::Undef) => yes,
            _ if matches!(self.op(yes), Op::Undef) => no,
            (Op::Int(IntOp::Not), _) => self.select(self.arg(condition, 0), no, yes),
            (_, Ty::B32) => self.select_dword(condition, yes, no),
            (_, Ty::Bool) => self.select_boolean(condition, yes, no),
            _ => {
                let [yes_low, yes_high] = self.halves(yes);
                let [no_low, no_high] = self.halves(no);
                let halves = [
                    self.select(condition, yes_low, no_low),
                    self.select(condition, yes_high, no_high),
                ];
                self.pack(&halves)
            }
        }
    }

    /// Rounding to `bfloat` by hand chooses between the high half of a sum and a constant. If the
    /// shift comes last, what joins two such halves can take them where they are.
    fn select_dword(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        for (shifted, other) in [(yes, no), (no, yes)] {
            if let Some((sum, 16)) = self.function.as_immediate(shifted, IntOp::LShr)
                && self.op(sum) == Op::Int(IntOp::Add)
                && let Some(bits @ ..=0xffff) = self.as_constant(other)
            {
                let raised = self.constant(bits << 16, Ty::B32);
                let [yes, no] = if shifted == yes { [sum, raised] } else { [raised, sum] };
                let chosen = self.emit(Op::Select, Ty::B32, &[condition, yes, no]);
                return self.lshr(chosen, 16);
            }
        }
        self.emit(Op::Select, Ty::B32, &[condition, yes, no])
    }

    pub(crate) fn select_constant(&mut self, condition: Value, yes: u32, no: u32) -> Value {
        let yes = self.dword(yes);
        let no = self.dword(no);
        self.select(condition, yes, no)
    }

    fn select_boolean(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        if self.as_constant(yes) == Some(1) {
            return self.or(condition, no);
        }
        let otherwise = self.not(condition);
        if self.as_constant(no) == Some(1) {
            return self.or(otherwise, yes);
        }
        let yes = self.and(condition, yes);
        let no = self.and(otherwise, no);
        self.or(yes, no)
    }
}

fn evaluate(op: IntOp, a: u32, b: u32) -> u64 {
    use IntOp::*;
    let unsigned = u64::from(a) * u64::from(b);
    let signed = (i64::from(a as i32) * i64::from(b as i32)) as u64;
    let dword = match op {
        MulWideUnsigned => return unsigned,
        MulWideSigned => return signed,
        Add => a.wrapping_add(b),
        Sub => a.wrapping_sub(b),
        Mul => unsigned as u32,
        MulHighUnsigned => (unsigned >> 32) as u32,
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        Not => !a,
        Shl => a.wrapping_shl(b),
        LShr => a.wrapping_shr(b),
        AShr => (a as i32).wrapping_shr(b) as u32,
        UMin => a.min(b),
        UMax => a.max(b),
        SMin => (a as i32).min(b as i32) as u32,
        SMax => (a as i32).max(b as i32) as u32,
        SignExtend(bits) => ((a << (32 - bits)) as i32 >> (32 - bits)) as u32,
        CountOnes => a.count_ones(),
        ReverseBits => a.reverse_bits(),
        LeadingZeros | TrailingZeros if a == 0 => u32::MAX,
        LeadingZeros => a.leading_zeros(),
        TrailingZeros => a.trailing_zeros(),
    };
    dword.into()
}

fn holds(predicate: IntPredicate, a: u64, b: u64, ty: Ty) -> bool {
    use IntPredicate::*;
    // Flipping the sign bits turns the signed order into the unsigned one.
    let flip = if unsigned(predicate) == predicate { 0 } else { 1 << (32 * ty.dwords() - 1) };
    let order = (a ^ flip).cmp(&(b ^ flip));
    match predicate {
        Eq => order.is_eq(),
        Ne => order.is_ne(),
        Ugt | Sgt => order.is_gt(),
        Uge | Sge => order.is_ge(),
        Ult | Slt => order.is_lt(),
        Ule | Sle => order.is_le(),
    }
}

/// Finds a predicate's partner among pairs of them. One that is in no pair is its own.
fn partner(predicate: IntPredicate, pairs: &[(IntPredicate, IntPredicate)]) -> IntPredicate {
    for &(a, b) in pairs {
        if predicate == a {
            return b;
        }
        if predicate == b {
            return a;
        }
    }
    predicate
}

fn inverse(predicate: IntPredicate) -> IntPredicate {
    use IntPredicate::*;
    partner(predicate, &[(Eq, Ne), (Ugt, Ule), (Uge, Ult), (Sgt, Sle), (Sge, Slt)])
}

fn mirrored(predicate: IntPredicate) -> IntPredicate {
    use IntPredicate::*;
    partner(predicate, &[(Ugt, Ult), (Uge, Ule), (Sgt, Slt), (Sge, Sle)])
}

pub(crate) fn unsigned(predicate: IntPredicate) -> IntPredicate {
    use IntPredicate::*;
    match predicate {
        Sgt => Ugt,
        Sge => Uge,
        Slt => Ult,
        Sle => Ule,
        other => other,
    }
}
