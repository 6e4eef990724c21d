//! The values of a kernel's arguments.

use fastrand::Rng;

use super::types::Type;

pub(super) struct Argument {
    /// With its type, for the host.
    pub(super) constant: String,
    /// For the GPU.
    pub(super) bytes: Vec<u8>,
    align: usize,
}

impl Argument {
    /// Whether it is aligned to its size, or made of such types.
    pub(super) fn can_be(ty: &Type) -> bool {
        match ty {
            Type::Int(bits) => *bits <= 64,
            Type::Float(_) => true,
            Type::Pointer(_) => false,
            Type::Vector(..) => ty.width() >= 8 && ty.width().is_power_of_two(),
            Type::Array(..) | Type::Struct(_) => ty.members().iter().all(Argument::can_be),
        }
    }

    pub(super) fn any(ty: &Type, rng: &mut Rng) -> Argument {
        if ty.is_number() {
            return Argument::number(ty, rng);
        }
        let mut bytes = Vec::new();
        let mut align = 1;
        let mut constants = Vec::new();
        for member in ty.members() {
            let member = Argument::any(&member, rng);
            bytes.resize(bytes.len().next_multiple_of(member.align), 0xa5);
            bytes.extend(member.bytes);
            align = align.max(member.align);
            constants.push(member.constant);
        }
        bytes.resize(bytes.len().next_multiple_of(align), 0xa5);
        Argument { constant: format!("{ty} {}", ty.aggregate_of(constants)), bytes, align }
    }

    fn number(ty: &Type, rng: &mut Rng) -> Argument {
        let elements: Vec<i128> = (0..ty.length()).map(|_| ty.any_element(rng)).collect();
        let mut bytes = Vec::new();
        for &element in &elements {
            let bits = element as u128 & u128::MAX >> (128 - ty.width());
            bytes.extend(&bits.to_le_bytes()[..ty.width().div_ceil(8) as usize]);
        }
        let align = bytes.len().next_power_of_two();
        bytes.resize(align, 0xa5);
        Argument { constant: format!("{ty} {}", ty.constant_of(&elements)), bytes, align }
    }
}
