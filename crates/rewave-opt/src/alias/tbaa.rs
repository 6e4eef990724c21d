//! Type-based alias analysis, with paths through structs. The parser bounds the depth of a type.

use std::iter::successors;

use rewave_ir::{Annotations, TbaaTag, TbaaTagData, TbaaType};
use smallvec::SmallVec;

pub(super) fn may_alias(annotations: &Annotations, a: TbaaTag, b: TbaaTag) -> bool {
    if a == b {
        return true;
    }
    let a = annotations.tbaa_tags[a];
    let b = annotations.tbaa_tags[b];
    // Types with different roots are of different languages, whose rules say nothing of each other.
    let Some(common) = common_ancestor(annotations, a.access, b.access) else { return true };
    let is_of_common_type = |tag: TbaaTagData| tag.base == common && tag.access == common;
    if is_of_common_type(a) || is_of_common_type(b) {
        return true;
    }
    meet_inside(annotations, a, b).or_else(|| meet_inside(annotations, b, a)).unwrap_or(false)
}

fn common_ancestor(annotations: &Annotations, a: TbaaType, b: TbaaType) -> Option<TbaaType> {
    let parent = |&ty: &TbaaType| annotations.tbaa_types[ty].fields.first().map(|field| field.0);
    let above_a: SmallVec<[TbaaType; 8]> = successors(Some(a), parent).collect();
    successors(Some(b), parent).find(|ty| above_a.contains(ty))
}

/// If the path of `outer` leads through the base type of `inner`, whether they meet there.
fn meet_inside(annotations: &Annotations, outer: TbaaTagData, inner: TbaaTagData) -> Option<bool> {
    let field_at = |&(ty, offset): &(TbaaType, u64)| {
        let fields = &annotations.tbaa_types[ty].fields;
        let after = fields.partition_point(|&(_, start)| start <= offset);
        let &(field, start) = fields[..after].last()?;
        Some((field, offset.checked_sub(start)?))
    };
    let mut path = successors(Some((outer.base, outer.offset)), field_at);
    let (ty, offset) = path.find(|&(ty, _)| ty == inner.base)?;
    Some(offset == inner.offset || ty == outer.access || inner.base == inner.access)
}
