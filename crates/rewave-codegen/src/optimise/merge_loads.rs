//! Joins loads of neighbouring dwords into wide ones.

use crate::{
    convention::has_buffer_stack,
    index::Table,
    lir::{Access, Function, Op, Space, Stability, Ty, Value, Values},
};

/// A load is not moved up past more nodes than this, which bounds the registers that it ties up.
const REACH: u32 = 96;

#[derive(Clone, Copy)]
struct Load {
    /// Loads of one epoch have no write between them.
    epoch: u32,
    address: Value,
    access: Access,
    position: u32,
    value: Value,
}

impl Load {
    fn end(&self) -> i32 {
        self.access.offset + i32::from(self.access.bytes)
    }
}

pub(crate) fn merge_loads(target: rewave_isa::Target, function: &mut Function) {
    let mut loads = Vec::new();
    for block in function.blocks.ids() {
        loads.clear();
        let mut epoch = 1;
        for (position, &value) in (0..).zip(&function.blocks[block].body) {
            let node = &function.nodes[value];
            match node.op {
                Op::Load(Access { space: Space::Private, ordered: false, .. })
                    if has_buffer_stack(target) => {}
                Op::Load(access) if !access.ordered && access.bytes >= 4 && access.align >= 4 => {
                    let epoch = if access.stability == Stability::Invariant { 0 } else { epoch };
                    loads.push(Load { epoch, address: node.args[0], access, position, value });
                }
                op => epoch += u32::from(op.has_effect()),
            }
        }
        loads.sort_unstable_by_key(|load| {
            (load.epoch, load.address, load.access.offset, load.position)
        });
        let mut insertions = Vec::new();
        let mut rest = &loads[..];
        while !rest.is_empty() {
            let run;
            (run, rest) = rest.split_at(run_length(&function.nodes, rest));
            if run.len() > 1 {
                insertions.push(merge(function, run));
            }
        }
        if !insertions.is_empty() {
            insertions.sort_unstable_by_key(|&(position, _)| std::cmp::Reverse(position));
            let body = &mut function.blocks[block].body;
            for (position, value) in (0..).zip(std::mem::take(body)) {
                body.extend(
                    insertions
                        .pop_if(|last| last.0 == position)
                        .into_iter()
                        .flat_map(|(_, nodes)| nodes),
                );
                body.push(value);
            }
        }
    }
}

/// How many of the first loads one instruction can do.
fn run_length(nodes: &Table<Value, crate::lir::Node>, loads: &[Load]) -> usize {
    let first = &loads[0];
    let is_scalar = first.access.suits_scalar_load();
    // Only an input register is known to be uniform so early.
    let is_wide = is_scalar && matches!(nodes[first.address].op, Op::Input(reg) if reg.is_scalar());
    let fits = |bytes: i32| match (first.access.space, bytes) {
        (_, 32) => is_wide,
        (Space::Lds, 16) => first.access.align >= 8,
        (Space::Lds, 12) => first.access.align >= 16,
        (_, 12) => !is_scalar,
        _ => bytes == 8 || bytes == 16,
    };
    let mut best = 1;
    for (index, pair) in loads.windows(2).take(7).enumerate() {
        let (last, next) = (&pair[0], &pair[1]);
        let alike = Access {
            offset: first.access.offset,
            bytes: first.access.bytes,
            align: first.access.align,
            ..next.access
        };
        let follows = (next.epoch, next.address, next.access.offset, alike)
            == (first.epoch, first.address, last.end(), first.access);
        if !follows || next.position.abs_diff(first.position) > REACH {
            break;
        }
        if fits(next.end() - first.access.offset) {
            best = index + 2;
        }
    }
    best
}

/// Makes the wide load and its dwords, and gives the position where they belong.
fn merge(function: &mut Function, run: &[Load]) -> (u32, Values) {
    let first = run[0];
    let bytes = (run[run.len() - 1].end() - first.access.offset) as u8;
    let wide = function.add_node(
        Op::Load(Access { bytes, ..first.access }),
        Ty::Dwords(bytes / 4),
        &[first.address],
    );
    function.nodes[wide].origin = function.nodes[first.value].origin;
    let dwords: Values = (0..bytes / 4)
        .map(|index| function.add_node(Op::Extract(index), Ty::B32, &[wide]))
        .collect();
    for load in run {
        let own = &dwords[(load.access.offset - first.access.offset) as usize / 4..]
            [..load.access.bytes as usize / 4];
        let node = &mut function.nodes[load.value];
        (node.op, node.args) =
            (if own.len() == 1 { Op::Copy } else { Op::Pack }, Values::from_slice(own));
    }
    let position = run.iter().map(|load| load.position).min().unwrap_or(0);
    (position, [wide].into_iter().chain(dwords).collect())
}
