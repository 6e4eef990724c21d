//! Makes a load fetch only what is read, and extend its sign if that is all that happens to it.

use rewave_isa::Target;

use crate::{
    convention::has_buffer_stack,
    index::Table,
    lir::{Access, Function, IntOp, Known, Node, Op, Space, Ty, Value},
};

/// Stands for a reader that needs the value as it is.
const WHOLE: u8 = u8::MAX;
/// Stands for a reader that extends the sign of all that was loaded.
const SIGN_EXTENDED: u8 = 1 << 7;

pub(super) fn trim_loads(target: Target, function: &mut Function) {
    let may_change = |node: &Node| matches!(node.op, Op::Load(access) if access.bytes != 4);
    if !function.nodes.iter().any(may_change) {
        return;
    }
    // For each load, the dwords that are read.
    let mut read = Table::<Value, u8>::filled(0, function.nodes.len());
    for data in function.blocks.iter() {
        for node in data.body.iter().map(|&value| &function.nodes[value]) {
            for &arg in &node.args {
                read[arg] |= match (node.op, function.nodes[arg].op) {
                    (Op::Extract(index @ ..4), _) => 1 << index,
                    (Op::Int(IntOp::SignExtend(bits)), Op::Load(it)) if bits == 8 * it.bytes => {
                        SIGN_EXTENDED
                    }
                    _ => WHOLE,
                };
            }
        }
        let passed = data.terminator.edges().iter().flat_map(|edge| &edge.args);
        for &value in passed.chain(data.terminator.operands()) {
            read[value] = WHOLE;
        }
    }
    // From here on, for each load that has changed, how many dwords it skips.
    let mut skipped = Table::<Value, Option<u8>>::filled(None, function.nodes.len());
    for &value in function.blocks.iter().flat_map(|data| &data.body) {
        let source =
            function.nodes[value].args.first().map(|&it| (function.nodes[it].ty, skipped[it]));
        let node = &mut function.nodes[value];
        match (node.op, source) {
            (Op::Load(access), _) if access.ordered || read[value] == WHOLE => {}
            (Op::Load(Access { space: Space::Private, .. }), _) if has_buffer_stack(target) => {}
            (Op::Load(access), _) if read[value] == SIGN_EXTENDED => {
                node.op = Op::Load(Access { is_signed: true, ..access });
                node.known = Known::nothing(Ty::B32);
                skipped[value] = Some(0);
            }
            (Op::Load(access), _)
                if let Some((first, narrow)) = trimmed(target, access, read[value]) =>
            {
                node.op = Op::Load(narrow);
                node.ty = Ty::Dwords(narrow.bytes / 4);
                node.known = Known::nothing(node.ty);
                skipped[value] = Some(first);
            }
            // The load itself now gives what this extract or extension did.
            (_, Some((Ty::B32, Some(_)))) => node.op = Op::Copy,
            (Op::Extract(index), Some((_, Some(first)))) => node.op = Op::Extract(index - first),
            _ => {}
        }
    }
}

/// The first dword that is read, and the access from there to the last.
fn trimmed(target: Target, access: Access, read: u8) -> Option<(u8, Access)> {
    let first = read.trailing_zeros() as u8;
    let bytes = 4 * (read.checked_ilog2()? as u8 + 1 - first);
    let align =
        if first == 0 { access.align } else { access.align.min(4 << first.trailing_zeros()) };
    let narrow = Access { offset: access.offset + 4 * i32::from(first), bytes, align, ..access };
    // Three dwords are not selected for the scalar unit, and in LDS they need more alignment.
    let exists = bytes != 12 || access.space != Space::Lds && !access.suits_scalar_load();
    if bytes >= access.bytes || !exists {
        return None;
    }
    let is_in_range = access.space.offsets(target).contains(&narrow.offset.into());
    is_in_range.then_some((first, narrow))
}
