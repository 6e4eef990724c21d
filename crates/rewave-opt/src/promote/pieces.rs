//! Cuts variables into the pieces that become values.
//!
//! Dwords that only one load or store ever touches, counting those of one type at one offset as
//! one, are a piece of that type, so that a pointer or a float stays one, unless the type would take
//! more registers than they are. Any other dword is a piece by itself, an `i32`, so that bytes and
//! halves share registers as they shared memory.

use std::ops::Range;

use rewave_ir::{Function, Type, TypeKind, Types, Value};

use super::variables::{Access, Variables};

pub(super) struct Piece {
    pub(super) ty: Type,
    /// Whether every access to it is to all of it, as `ty`.
    is_typed: bool,
    pub(super) alloca: Value,
}

pub(super) struct Pieces {
    pub(super) all: Vec<Piece>,
    /// For each dword of the variables, the index of its piece.
    of_dword: Vec<usize>,
}

/// What touches a dword.
#[derive(Clone, Copy, PartialEq)]
enum Claim {
    None,
    /// Only accesses of this type, at this offset in the variable.
    Sole(u32, Type),
    Mixed,
}

impl Pieces {
    pub(super) fn cut(function: &Function, variables: &Variables) -> Self {
        let claims = claims(variables);
        let mut pieces = Self { all: Vec::new(), of_dword: Vec::with_capacity(claims.len()) };
        for variable in variables.promoted() {
            while pieces.of_dword.len() < variable.dwords.end {
                let dword = pieces.of_dword.len();
                let mut piece = Piece { ty: Type::I32, is_typed: false, alloca: variable.alloca };
                let mut end = dword + 1;
                if let claim @ Claim::Sole(offset, ty) = claims[dword] {
                    let bytes = function.types.store_size(ty) as u32;
                    let span = span(variable.dwords.start, offset, bytes);
                    let is_alone = claims[span.clone()].iter().all(|&other| other == claim);
                    if is_alone && registers(&function.types, ty) <= span.len() as u64 {
                        piece = Piece { ty, is_typed: true, ..piece };
                        end = span.end;
                    }
                }
                pieces.of_dword.resize(end, pieces.all.len());
                pieces.all.push(piece);
            }
        }
        pieces
    }

    /// The pieces that an access may touch.
    pub(super) fn touched(&self, variables: &Variables, access: &Access) -> Range<usize> {
        let dwords = dwords(variables, access);
        if dwords.is_empty() {
            return 0..0;
        }
        self.of_dword[dwords.start]..self.of_dword[dwords.end - 1] + 1
    }

    /// The pieces that a write certainly leaves nothing of.
    pub(super) fn overwritten(&self, variables: &Variables, access: &Access) -> Range<usize> {
        let touched = self.touched(variables, access);
        match access.fixed_offset() {
            _ if self.typed(&touched).is_some() => touched,
            Some(offset) if !touched.is_empty() => {
                let starts_within = !offset.is_multiple_of(4);
                let ends_within = !(offset + access.bytes).is_multiple_of(4);
                touched.start + usize::from(starts_within)..touched.end - usize::from(ends_within)
            }
            _ => 0..0,
        }
    }

    /// The one piece that an access touches, if that has the access's type.
    pub(super) fn typed(&self, touched: &Range<usize>) -> Option<usize> {
        (touched.len() == 1 && self.all[touched.start].is_typed).then_some(touched.start)
    }
}

/// How many a value takes when no two of its scalars share one.
fn registers(types: &Types, ty: Type) -> u64 {
    match *types.kind(ty) {
        _ if types.bits(ty) == 0 => 0,
        TypeKind::Vector { element, len } => registers(types, element) * u64::from(len),
        TypeKind::Array { element, len } => registers(types, element) * len,
        TypeKind::Struct { ref fields, .. } => {
            fields.iter().map(|&field| registers(types, field)).sum()
        }
        _ => types.bits(ty).div_ceil(32),
    }
}

fn claims(variables: &Variables) -> Vec<Claim> {
    let count = variables.promoted().last().map_or(0, |last| last.dwords.end);
    let mut claims = vec![Claim::None; count];
    for access in variables.accesses.iter().flatten() {
        let claim = match (access.fixed_offset(), access.ty) {
            (Some(offset), Some(ty)) => Claim::Sole(offset, ty),
            _ => Claim::Mixed,
        };
        for earlier in &mut claims[dwords(variables, access)] {
            *earlier = if [Claim::None, claim].contains(earlier) { claim } else { Claim::Mixed };
        }
    }
    claims
}

/// The dwords that an access may touch.
fn dwords(variables: &Variables, access: &Access) -> Range<usize> {
    let all = &variables.all[access.variable].dwords;
    match access.fixed_offset() {
        _ if access.bytes == 0 => 0..0,
        Some(offset) => span(all.start, offset, access.bytes),
        None => all.clone(),
    }
}

/// The dwords that hold some bytes of the variable that starts at dword `first`.
fn span(first: usize, offset: u32, bytes: u32) -> Range<usize> {
    first + (offset / 4) as usize..first + (offset + bytes).div_ceil(4) as usize
}
