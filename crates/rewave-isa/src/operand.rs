//! What may stand in an instruction's fields.

use crate::{Accepts, Reg};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Reg(Reg),
    /// The bits that the operation sees, zero-extended from the operand's width. The encoder
    /// chooses between an inline constant and a literal.
    Const(u64),
    /// A 32-bit literal that keeps its slot whatever its value, so that a fixup can fill it. The
    /// decoder gives this only for a literal that `Const` would have encoded inline.
    Literal(u32),
    /// A 64-bit literal, which gfx1250 has.
    WideLiteral(u64),
    /// The address of an image, where its registers need not follow each other.
    Scattered(VgprList),
    /// The second and third sources of one half of a [long dual](crate::Inst::long_dual) instruction.
    Pair(Reg, Reg),
    /// An optional register that is absent.
    Off,
}

impl Operand {
    #[inline]
    pub fn reg(self) -> Option<Reg> {
        match self {
            Operand::Reg(reg) => Some(reg),
            _ => None,
        }
    }

    /// The bits of a constant of any kind.
    pub fn constant(self) -> Option<u64> {
        match self {
            Operand::Const(bits) | Operand::WideLiteral(bits) => Some(bits),
            Operand::Literal(bits) => Some(bits.into()),
            _ => None,
        }
    }

    /// Every register that it names.
    #[inline]
    pub fn registers(self) -> impl Iterator<Item = Reg> {
        (0..).map_while(move |position| self.register_at(position))
    }

    #[inline]
    pub(crate) fn register_at(self, position: usize) -> Option<Reg> {
        match (self, position) {
            (Operand::Reg(reg) | Operand::Pair(reg, _), 0) | (Operand::Pair(_, reg), 1) => {
                Some(reg)
            }
            (Operand::Scattered(list), _) => list.get(position),
            _ => None,
        }
    }
}

impl From<Reg> for Operand {
    fn from(reg: Reg) -> Operand {
        Operand::Reg(reg)
    }
}

impl Accepts {
    /// Whether an operand is of an accepted kind, whatever its value.
    pub fn admits(self, operand: Operand) -> bool {
        self.intersects(match operand {
            Operand::Reg(reg) if reg.is_scalar() => Accepts::SCALAR,
            Operand::Reg(reg) if reg.is_agpr() => Accepts::AGPR,
            Operand::Reg(_) => Accepts::VGPR,
            Operand::Const(_) => Accepts::INLINE | Accepts::IMMEDIATE,
            Operand::Literal(_) | Operand::WideLiteral(_) => Accepts::LITERAL | Accepts::IMMEDIATE,
            Operand::Scattered(_) | Operand::Pair(..) => Accepts::empty(),
            Operand::Off => Accepts::OFF,
        })
    }
}

/// Single VGPRs, in any order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct VgprList {
    indices: [u8; VgprList::MAX],
    len: u8,
}

impl VgprList {
    pub const MAX: usize = 13;

    /// `None` if there are too many registers, or one is no VGPR.
    pub fn from_tuples(tuples: impl IntoIterator<Item = Reg>) -> Option<VgprList> {
        let mut list = VgprList::default();
        for number in tuples.into_iter().flat_map(Reg::range) {
            let index = number.checked_sub(Reg::FIRST_VGPR.into())?;
            *list.indices.get_mut(usize::from(list.len))? = index.try_into().ok()?;
            list.len += 1;
        }
        Some(list)
    }

    /// `None` unless it falls into tuples of exactly these widths.
    pub(crate) fn tuples(self, widths: &[u8]) -> Option<Vec<Reg>> {
        let mut tuples = Vec::new();
        let mut start = 0;
        for &dwords in widths {
            tuples.push(Reg::new(self.get(start)?.first, dwords));
            start += usize::from(dwords);
        }
        (VgprList::from_tuples(tuples.iter().copied()) == Some(self)).then_some(tuples)
    }

    fn get(self, position: usize) -> Option<Reg> {
        let index = self.indices[..self.len.into()].get(position)?;
        Some(Reg::vgpr((*index).into(), 1))
    }
}
