//! Blocks, the edges of both graphs, and the function that they make.

use rewave_isa::Reg;
use smallvec::SmallVec;

use super::{
    bank::{Bank, Cfg},
    inst::Inst,
    moves::Move,
    operand::{Operand, Source, Temp},
};
use crate::index::{Groups, Table, id};

id!(Block, "bb");

#[derive(Clone, Copy, Debug)]
pub(crate) struct TempData {
    pub(crate) bank: Bank,
    pub(crate) dwords: u8,
    /// If it only holds a constant, it is made again instead of being spilled.
    pub(crate) constant: Option<u64>,
    /// A mask for which `vcc` allows a shorter encoding.
    pub(crate) prefers_vcc: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Edge {
    pub(crate) target: Block,
    pub(crate) args: Vec<Operand>,
    /// After a [`Kind::Fork`](super::Kind::Fork), the value of the condition in the lanes that take it.
    pub(crate) when: bool,
    /// What allocation does on it.
    pub(crate) moves: Vec<Move>,
    /// After a fork, whether those moves would harm the lanes that go the other way.
    pub(crate) needs_mask: bool,
}

impl Edge {
    pub(crate) fn new(target: Block, args: Vec<Operand>) -> Edge {
        Edge { target, args, when: true, moves: Vec::new(), needs_mask: false }
    }
}

/// A block's part in one graph.
#[derive(Clone, Debug, Default)]
pub(crate) struct Links {
    pub(crate) params: Vec<Operand>,
    /// For each parameter that has no register on entry, the slot that it arrives in.
    pub(crate) spilled_params: Vec<(Temp, u32)>,
    /// In the linear graph, a block with two edges passes nothing along them, and is the only
    /// predecessor of each target.
    pub(crate) edges: SmallVec<[Edge; 1]>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct BlockData {
    pub(crate) insts: Vec<Inst>,
    pub(crate) linear: Links,
    pub(crate) logical: Links,
}

impl BlockData {
    pub(crate) fn links(&self, cfg: Cfg) -> &Links {
        match cfg {
            Cfg::Linear => &self.linear,
            Cfg::Logical => &self.logical,
        }
    }

    pub(crate) fn links_mut(&mut self, cfg: Cfg) -> &mut Links {
        match cfg {
            Cfg::Linear => &mut self.linear,
            Cfg::Logical => &mut self.logical,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Function {
    pub(crate) temps: Table<Temp, TempData>,
    pub(crate) blocks: Table<Block, BlockData>,
    pub(crate) moves: Vec<Vec<Move>>,
    /// Whether it makes a call that comes back.
    pub(crate) makes_calls: bool,
    /// Whether it has a frame pointer apart from the stack pointer.
    pub(crate) has_frame_pointer: bool,
    /// Whether it has matrix products.
    pub(crate) has_products: bool,
    pub(crate) uses_agprs: bool,
    /// The most that constants take throughout a loop.
    pub(crate) vgprs_of_constants: u8,
}

impl Function {
    pub(crate) const ENTRY: Block = Block(0);

    pub(crate) fn new_temp(&mut self, bank: Bank, dwords: u8) -> Operand {
        let temp = self.temps.add(TempData { bank, dwords, constant: None, prefers_vcc: false });
        Operand::new(Source::Temp(temp, 0), Reg::new(bank.base(), dwords))
    }

    /// Those that can have temporaries.
    pub(crate) fn banks(&self) -> &'static [Bank] {
        if self.uses_agprs { &Bank::ALL } else { &[Bank::Scalar, Bank::Vector] }
    }

    /// How many loops each block is in. Each is the blocks that an edge jumps back over.
    pub(crate) fn loop_depths(&self) -> Table<Block, u32> {
        let mut depths = Table::filled(0, self.blocks.len());
        let mut headers: Vec<Block> = Vec::new();
        for (block, data) in self.blocks.entries().rev() {
            for edge in data.linear.edges.iter().filter(|edge| edge.target <= block) {
                if headers.last() != Some(&edge.target) {
                    headers.push(edge.target);
                }
            }
            depths[block] = headers.len() as u32;
            while headers.pop_if(|header| *header == block).is_some() {}
        }
        depths
    }

    pub(crate) fn predecessors(&self, cfg: Cfg) -> Groups<Block, Block> {
        let edges = self.blocks.entries().flat_map(|(block, data)| {
            data.links(cfg).edges.iter().map(move |edge| (edge.target, block))
        });
        Groups::new(self.blocks.len(), &edges.collect::<Vec<_>>())
    }
}
