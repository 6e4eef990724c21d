//! Loads from memory straight to LDS. Each touches both memories and `m0`, so it passes through the
//! back end as inline assembly does, and no pass moves an access of memory across it.

use rewave_ir::{Amdgcn, BufferIntrinsic, Type};
use rewave_isa::{OperandType, is_inline_constant};

use super::{Lowered, Site, buffer::VOLATILE};
use crate::{
    diagnostic::Result,
    lir::{Assembly, Async, Author, Builder, Constraint, IntOp, Op, Ty, Value, Values},
    lower::{Lowerer, Parts},
};

impl Lowerer<'_> {
    pub(super) fn lds_load_intrinsic(&mut self, site: &Site, op: Amdgcn) -> Lowered {
        use Amdgcn::*;
        let step = match op {
            LoadToLds | GlobalLoadLds => return self.load_to_lds(site, None, false).map(Some),
            LoadAsyncToLds | GlobalLoadAsyncLds => {
                return self.load_to_lds(site, None, true).map(Some);
            }
            AsyncMark => Async::Mark,
            WaitAsyncMark => Async::Wait(self.immediate(site, site.args[0])? as u16),
            _ => return Ok(None),
        };
        self.b.effect(Op::Async(step), &[]);
        Ok(Some(Parts::new()))
    }

    /// From global memory, unless it goes through a buffer.
    pub(super) fn load_to_lds(
        &mut self,
        site: &Site,
        buffer: Option<BufferIntrinsic>,
        is_async: bool,
    ) -> Result<Parts> {
        let is_buffer = buffer.is_some();
        let &[source, lds, bytes, ref offsets @ .., constant, policy] = site.args else {
            return site.wrong_count();
        };
        let is_indexed = buffer.is_some_and(|buffer| buffer.is_indexed);
        if offsets.len() != 2 * usize::from(is_buffer) + usize::from(is_indexed) {
            return site.wrong_count();
        }
        if self.source.ty(lds) != Type::PTR_LDS {
            return site.unsupported_type(self.types, self.source.ty(lds));
        }
        let size = match self.immediate(site, bytes)? {
            1 => "ubyte",
            2 => "ushort",
            4 => "dword",
            12 => "dwordx3",
            16 => "dwordx4",
            _ => return Err(self.lacks(site)),
        };
        let constant = self.immediate(site, constant)? as i32;
        let policy = self.immediate(site, policy)?;
        let cache = self.cache_policy(policy, true);
        let is_volatile = policy & VOLATILE != 0;
        let [sc0, nt, sc1] = [(cache.sc0, " sc0"), (cache.nt, " nt"), (cache.sc1, " sc1")]
            .map(|(is_set, word)| if is_set { word } else { "" });
        let spell = |operands: &str| format!("{operands} offset:{constant}{sc0}{nt}{sc1}");

        // The target has it if a sample can be encoded.
        let (mnemonic, operands, sample) = match (is_buffer, is_indexed) {
            (false, _) => ("global_load_lds", "$1, off", "v[0:1], off"),
            (true, false) => ("buffer_load", "$1, $2, $3 offen lds", "v0, s[0:3], s0 offen lds"),
            (true, true) => {
                ("buffer_load", "$1, $2, $3 idxen offen lds", "v[0:1], s[0:3], s0 idxen offen lds")
            }
        };
        rewave_isa::parse(self.target, &format!("{mnemonic}_{size} {sample}"))
            .map_err(|_| self.lacks(site))?;

        let lds = self.tuple(site, lds, 1)?;
        let (lds, set_m0) = match self.b.function.as_immediate(lds, IntOp::Add) {
            // It writes SCC, which any assembly is taken to do.
            Some((base, term)) => (base, format!("s_add_i32 m0, $0, {term:#x}")),
            None => (lds, "s_mov_b32 m0, $0".to_owned()),
        };
        let text = format!("{set_m0}\n{mnemonic}_{size} {}", spell(operands));
        let lds = match self.b.as_constant(lds) {
            Some(_) => lds,
            None => self.b.emit(Op::ReadFirstLane, Ty::B32, &[lds]),
        };
        let Some((&scalar_offset, vector_offsets)) = offsets.split_last() else {
            let address = self.tuple(site, source, 2)?;
            self.b.load_to_lds(&text, &[lds, address], is_async);
            self.b.after_volatile_if(is_volatile);
            return Ok(Parts::new());
        };
        let vector =
            vector_offsets.iter().map(|&it| self.tuple(site, it, 1)).collect::<Result<Values>>()?;
        let resource = self.tuple(site, source, 4)?;
        let mut uniform = self.b.dwords(resource);
        uniform.push(self.tuple(site, scalar_offset, 1)?);
        self.with_uniform(&uniform, 0, |b, uniform| {
            let operands = [lds, b.pack(&vector), b.pack(&uniform[..4]), uniform[4]];
            b.load_to_lds(&text, &operands, is_async);
            Values::new()
        });
        self.b.after_volatile_if(is_volatile);
        Ok(Parts::new())
    }
}

impl Builder {
    /// The second operand is the only one that differs by lane.
    fn load_to_lds(&mut self, text: &str, operands: &[Value], is_async: bool) {
        let constraint = |(index, &operand)| match self.as_constant(operand) {
            _ if index == 1 => Constraint::Vector,
            // Only the write of `m0` has room for a literal.
            Some(bits) if index == 0 || is_inline_constant(bits, OperandType::B32) => {
                Constraint::Immediate((bits as i32).into())
            }
            _ => Constraint::Scalar,
        };
        let inputs = operands.iter().enumerate().map(constraint).collect();
        let site = self.function.assembly.len() as u32;
        self.function.assembly.push(Assembly {
            template: text.into(),
            outputs: vec![],
            inputs,
            clobbers: vec![],
            author: Author::LoadToLds { is_async },
        });
        self.emit_results(Op::Assembly(site), &[], operands);
    }
}
