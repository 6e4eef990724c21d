//! Goes down the dominator tree with what each piece holds, and turns accesses into uses of that.

use rewave_graph::{Dominators, Graph};
use rewave_ir::{
    Argument, BinaryOp, Block, Builder, CastOp, Constant, Function, Instruction, IntPredicate,
    Rewriter, Type, TypeKind, Value,
};
use rustc_hash::FxHashMap;

use super::{
    address::Term,
    image::{self, Dword, Image},
    phis::Phis,
    pieces::Pieces,
    variables::{Access, Variables},
};

struct Renamer<'a> {
    function: &'a Function,
    variables: &'a Variables,
    pieces: &'a Pieces,
    phis: &'a Phis,
    /// What each piece holds now. `None` while it is undefined.
    held: Vec<Option<Value>>,
    /// Each write, with what it replaced, so that leaving a block's subtree can take it back.
    undo: Vec<(usize, Option<Value>)>,
    products: FxHashMap<Term, Value>,
}

pub(super) fn rename(
    function: &Function,
    dominators: &Dominators<Block>,
    variables: &Variables,
    pieces: &Pieces,
    phis: &Phis,
    rewriter: &mut Rewriter<'_>,
) {
    let held = vec![None; pieces.all.len()];
    let mut renamer = Renamer {
        function,
        variables,
        pieces,
        phis,
        held,
        undo: Vec::new(),
        products: FxHashMap::default(),
    };
    // The blocks that dominate the current one, each with the length of `undo` before it.
    let mut path: Vec<(Block, usize)> = Vec::new();
    for &block in dominators.preorder() {
        while let Some((_, mark)) = path.pop_if(|above| above.0 != dominators.immediate(block)) {
            renamer.take_back(mark);
        }
        path.push((block, renamer.undo.len()));
        renamer.block(block, rewriter);
    }
    // These too must lose their accesses, and give something to the phis that they lead to.
    for &block in function.layout.iter().filter(|&&block| !dominators.is_reachable(block)) {
        renamer.take_back(0);
        renamer.block(block, rewriter);
    }
}

impl Renamer<'_> {
    fn set(&mut self, piece: usize, value: Option<Value>) {
        self.undo.push((piece, std::mem::replace(&mut self.held[piece], value)));
    }

    fn take_back(&mut self, mark: usize) {
        self.undo.drain(mark..).rev().for_each(|(piece, old)| self.held[piece] = old);
    }

    fn value(&self, b: &mut Builder<'_, '_>, piece: usize) -> Value {
        self.held[piece].unwrap_or_else(|| b.constant(self.pieces.all[piece].ty, Constant::Undef))
    }

    fn block(&mut self, block: Block, rewriter: &mut Rewriter<'_>) {
        for &(piece, phi) in &self.phis[block] {
            self.set(piece, Some(phi));
        }
        for accesses in
            self.variables.accesses[block].chunk_by(|a, b| a.instruction == b.instruction)
        {
            self.instruction(accesses, rewriter);
        }
        for successor in self.function.successors(block) {
            for &(piece, phi) in &self.phis[successor] {
                let value = self.value(&mut rewriter.before(self.pieces.all[piece].alloca), piece);
                rewriter.add_incoming(phi, block, value);
            }
        }
    }

    /// Takes one instruction's accesses. Only a copy has two.
    fn instruction(&mut self, accesses: &[Access], rewriter: &mut Rewriter<'_>) {
        let access = &accesses[0];
        let this = access.instruction;
        let typed = self.pieces.typed(&self.pieces.touched(self.variables, access));
        let b = &mut rewriter.before(this);
        match (self.function.instruction(this), typed) {
            (Some(Instruction::Load { .. }), Some(piece)) => {
                let value = self.value(b, piece);
                rewriter.replace_uses(this, value);
            }
            (Some(Instruction::Load { .. }), None) => {
                let image = self.read(b, access);
                let value = image::read(b, &image, self.function.ty(this));
                rewriter.replace_uses(this, value);
            }
            (Some(&Instruction::Store { value, .. }), Some(piece)) => {
                self.set(piece, image::defined(b, value))
            }
            (Some(&Instruction::Store { value, .. }), None) => {
                let image = image::of(b, value);
                self.write(b, access, &image);
            }
            (Some(Instruction::Call(call)), _) => self.copy_or_fill(b, accesses, &call.arguments),
            _ => unreachable!("only loads, stores and calls are accesses"),
        }
    }

    /// An end of a copy that stays in memory is accessed as one integer.
    fn copy_or_fill(
        &mut self,
        b: &mut Builder<'_, '_>,
        accesses: &[Access],
        arguments: &[Argument],
    ) {
        let [to, from, ..] = arguments else { unreachable!("the verifier counts them") };
        let bytes = accesses[0].bytes;
        if bytes == 0 {
            return;
        }
        let align = |pointer: &Argument| pointer.attributes.align.unwrap_or(1);
        let image = match accesses.iter().find(|access| !access.is_write) {
            Some(source) => self.read(b, source),
            None if b.ty(from.value) == Type::I8 => {
                let byte = b.cast(CastOp::ZExt, from.value, Type::I32);
                let dword = b.binary_with(BinaryOp::Mul, byte, 0x0101_0101);
                Image::from_elem(Some(dword), bytes.div_ceil(4) as usize)
            }
            None => {
                let ty = b.intern(TypeKind::Int(8 * bytes));
                let value = b.load(ty, from.value, align(from));
                image::of(b, value)
            }
        };
        match accesses.iter().find(|access| access.is_write) {
            Some(destination) => self.write(b, destination, &image),
            None => {
                let ty = b.intern(TypeKind::Int(8 * bytes));
                let value = image::read(b, &image, ty);
                b.store(value, to.value, align(to));
            }
        }
    }

    /// For an access whose pieces are dwords.
    fn read(&mut self, b: &mut Builder<'_, '_>, access: &Access) -> Image {
        let touched = self.pieces.touched(self.variables, access);
        if let Some(offset) = access.fixed_offset() {
            return image::slice(b, &self.held[touched], offset % 4, access.bytes);
        }
        let mut image = image::undefined(access.bytes);
        let offset = self.byte_offset(b, access);
        let held = &self.held[touched];
        for start in starts(access, held.len()) {
            select_into(b, offset, start, &held[start..], &mut image);
        }
        image
    }

    /// For an access whose pieces are dwords.
    fn write(&mut self, b: &mut Builder<'_, '_>, access: &Access, new: &[Dword]) {
        let touched = self.pieces.touched(self.variables, access);
        let mut image = Image::from_slice(&self.held[touched.clone()]);
        if let Some(offset) = access.fixed_offset() {
            image::splice(b, &mut image, offset % 4, new, access.bytes);
        } else {
            let offset = self.byte_offset(b, access);
            for start in starts(access, image.len()) {
                select_into(b, offset, start, new, &mut image[start..]);
            }
        }
        touched.zip(image).for_each(|(piece, dword)| self.set(piece, dword));
    }

    /// Where in its variable an indexed access goes.
    fn byte_offset(&mut self, b: &mut Builder<'_, '_>, access: &Access) -> Value {
        let constant = access.offset.constant as u32;
        let mut sum = (constant != 0).then(|| b.int(Type::I32, constant.into()));
        for &term in &access.offset.terms {
            // The product stays where the source computed it, which may be outside a loop.
            let product = *self.products.entry(term).or_insert_with(|| {
                let b = &mut b.before(term.added_by);
                let is_narrow = b.function().types.bits(b.ty(term.index)) < 32;
                let resize = if is_narrow { CastOp::SExt } else { CastOp::Trunc };
                let index = b.cast(resize, term.index, Type::I32);
                b.binary_with(BinaryOp::Mul, index, (term.stride as u32).into())
            });
            sum = Some(sum.map_or(product, |sum| b.binary(BinaryOp::Add, product, sum)));
        }
        sum.expect("an indexed access has an index")
    }
}

/// The dwords, among `count`, at which an indexed access can start.
fn starts(access: &Access, count: usize) -> impl Iterator<Item = usize> + use<> {
    // The offset is its constant and a multiple of the largest power of two that divides each stride.
    let strides = access.offset.terms.iter().fold(1 << 16, |all, term| all | term.stride as u32);
    let step = 1usize << strides.trailing_zeros();
    let first = access.offset.constant as usize % step;
    let last = 4 * count - access.bytes as usize;
    (first..=last).step_by(step).map(|offset| offset / 4)
}

/// Gives `old` the dwords of `new` if `offset` is that of dword `start`.
fn select_into(
    b: &mut Builder<'_, '_>,
    offset: Value,
    start: usize,
    new: &[Dword],
    old: &mut [Dword],
) {
    let here = b.int(Type::I32, 4 * start as u64);
    let is_here = b.icmp(IntPredicate::Eq, offset, here);
    for (&new, old) in new.iter().zip(old) {
        *old = match (new, *old) {
            (Some(new), Some(old)) => Some(b.select(is_here, new, old)),
            // What is undefined may as well be what the other choice is.
            (new, old) => new.or(old),
        };
    }
}
