//! Values of several dwords. Where it can, taking one apart or putting one together only names
//! another range of the same temporary.

use super::{Selector, operands::Operands};
use crate::{
    index::Table,
    lir::{Function, IntOp, Op, Ty, Value},
    mir::{Bank, Kind, Operand, Source},
};

pub(super) struct Tuples {
    /// Whether anything but an `Extract` reads the value.
    is_read_whole: Table<Value, bool>,
    /// Bit `n` says that dwords `n` and `n + 1` are put together again somewhere.
    pairs: Table<Value, u32>,
    /// For a value that has been split, where its dwords start in `dwords`.
    first_dword: Table<Value, Option<u32>>,
    dwords: Vec<Operand>,
}

impl Tuples {
    pub(super) fn survey(function: &Function) -> Tuples {
        let count = function.nodes.len();
        let mut is_read_whole = Table::filled(false, count);
        let mut pairs = Table::filled(0, count);
        for node in
            function.blocks.iter().flat_map(|data| &data.body).map(|&value| &function.nodes[value])
        {
            if !matches!(node.op, Op::Extract(_)) {
                for &arg in &node.args {
                    is_read_whole[arg] = true;
                }
            }
            let (Op::Pack, &[low, high]) = (node.op, &node.args[..]) else { continue };
            let low = &function.nodes[low];
            let high = &function.nodes[high];
            if let Op::Extract(index) = low.op
                && index.is_multiple_of(2)
                && matches!(high.op, Op::Extract(next) if next == index + 1)
                && high.args == low.args
            {
                pairs[low.args[0]] |= 1 << index;
            }
        }
        let edges = function.blocks.iter().flat_map(|data| data.terminator.edges());
        for &arg in edges.flat_map(|edge| &edge.args) {
            is_read_whole[arg] = true;
        }
        Tuples { is_read_whole, pairs, first_dword: Table::filled(None, count), dwords: Vec::new() }
    }
}

impl Selector<'_> {
    /// Gives the pieces of a loaded tuple lives of their own, so that each frees its registers
    /// when it is done with.
    pub(super) fn split(&mut self, value: Value, whole: Operand) {
        let pairs = self.tuples.pairs[value];
        if whole.dwords() == 1
            || self.tuples.is_read_whole[value]
            || whole.dwords() == 2 && pairs != 0
        {
            return;
        }
        self.tuples.first_dword[value] = Some(self.tuples.dwords.len() as u32);
        let mut pieces = Operands::new();
        let mut start = 0;
        while start < whole.dwords() {
            let starts_pair = pairs >> start & 1 != 0;
            let piece = self.function.new_temp(Bank::of(whole.reg()), 1 + u8::from(starts_pair));
            self.tuples.dwords.extend((0..piece.dwords()).map(|index| piece.slice(index, 1)));
            start += piece.dwords();
            pieces.push(piece);
        }
        self.push(Kind::Split, &pieces, &[whole]);
    }

    pub(super) fn extract(&mut self, whole: Value, index: u8) -> Operand {
        match self.tuples.first_dword[whole] {
            Some(first) => self.tuples.dwords[first as usize + usize::from(index)],
            None => self.locations[whole].slice(index, 1),
        }
    }

    /// Both halves of a pair, without making it if it is only a `Pack`.
    pub(super) fn halves(&self, pair: Value) -> [Operand; 2] {
        let node = &self.source.nodes[pair];
        if matches!(node.op, Op::Pack) && self.homes[pair] == Some(self.here) {
            return [self.locations[node.args[0]], self.locations[node.args[1]]];
        }
        self.locations[pair].halves()
    }

    pub(super) fn pack(&mut self, value: Value) -> Operand {
        let pieces: Operands =
            self.source.nodes[value].args.iter().map(|&arg| self.locations[arg]).collect();
        let bank = self.bank(value);
        let count = pieces.len() as u8;
        // Pieces that already lie in order in one temporary, suitably aligned, need no copy.
        if let Some((_, offset)) = pieces[0].temp_in(bank)
            && offset.is_multiple_of(bank.alignment(self.target, count))
            && (0..).zip(&pieces).all(|(index, &piece)| piece == pieces[0].slice(index, 1))
        {
            return pieces[0].slice(0, count);
        }
        self.collect(bank, &pieces)
    }

    /// Makes later readers of a tuple's pieces find them in it. A piece that lived on beside the
    /// tuple would have to be copied there.
    pub(super) fn read_from_tuple(&mut self, tuple: Value) {
        let node = &self.source.nodes[tuple];
        let whole = self.locations[tuple];
        // The low half of an extension tends to outlive it by far.
        let extends = |&high: &Value| {
            self.source.constant(high).is_some()
                || self.source.nodes[high].op == Op::Int(IntOp::AShr)
        };
        if node.op != Op::Pack || !whole.is_vector() || node.args.last().is_some_and(extends) {
            return;
        }
        for (index, &piece) in (0..).zip(&node.args) {
            if self.homes[piece] == Some(self.here) && self.locations[piece].is_vector() {
                self.locations[piece] = whole.slice(index, 1);
            }
        }
    }

    /// After a divergent loop each lane needs its own last value, which a vector register keeps.
    pub(super) fn escape(&mut self, value: Value) -> Operand {
        let node = &self.source.nodes[value];
        let inside = self.locations[node.args[0]];
        match node.ty {
            _ if !self.divergence.is_captured[value] || inside.is_vector() => inside,
            Ty::Bool if matches!(inside.source(), Source::Const(_)) => inside,
            Ty::Bool => self.valu(
                rewave_isa::Opcode::v_cndmask_b32,
                &[Operand::dword(0), Operand::dword(1), inside],
            ),
            _ => self.copy(Bank::Vector, inside),
        }
    }
}
