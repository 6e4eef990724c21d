//! What a `getelementptr` adds to its base.

use smallvec::SmallVec;

use crate::{Function, Type, TypeKind, Value};

/// A constant, and a factor for each index that is not one.
#[derive(Clone, Debug, Default)]
pub struct Offsets {
    pub constant: i64,
    pub scaled: SmallVec<[(Value, u64); 2]>,
}

impl Offsets {
    pub fn of(function: &Function, source: Type, indices: &[Value]) -> Offsets {
        let types = &function.types;
        let mut offsets = Offsets::default();
        let mut ty = source;
        for (position, &index) in indices.iter().enumerate() {
            let constant = function.signed_int(index);
            match *types.kind(ty) {
                _ if position == 0 => {}
                TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => ty = element,
                _ => {
                    let field = constant.and_then(|field| types.member(ty, field as u64));
                    let (member, offset) = field.expect("the verifier checks struct indices");
                    ty = member;
                    offsets.constant = offsets.constant.wrapping_add(offset as i64);
                    continue;
                }
            }
            let stride = types.alloc_size(ty);
            match constant {
                Some(count) => {
                    offsets.constant =
                        offsets.constant.wrapping_add(count.wrapping_mul(stride as i64))
                }
                None => offsets.scaled.push((index, stride)),
            }
        }
        offsets
    }
}
