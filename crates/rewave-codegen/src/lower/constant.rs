//! Constants, and the addresses of globals.

use rewave_ir::{self as ir, Constant, SymbolKind, address_space};
use rewave_isa::code::{Address, FixupKind};
use smol_str::SmolStr;

use super::{Lowerer, Parts, memory::Place, shape};
use crate::{
    Diagnostic,
    diagnostic::{Result, unsupported},
    lir::{Op, Ty, Value},
};

impl Lowerer<'_> {
    pub(super) fn constant(&mut self, value: ir::Value, constant: &Constant) -> Result<Parts> {
        let ty = self.source.ty(value);
        let count = shape::part_count(self.types, ty);
        Ok(match constant {
            &Constant::Int(bit) if ty == ir::Type::I1 => {
                [self.b.boolean(bit != 0)].into_iter().collect()
            }
            Constant::Int(bits) | Constant::Float(bits) => self.words(&[*bits], count),
            Constant::WideInt(words) => self.words(words, count),
            Constant::Null | Constant::Zero => self.filled(ty, |this, ty| this.b.constant(0, ty)),
            Constant::Undef | Constant::Poison => self.undefined(ty),
            Constant::Aggregate(members) => {
                let mut parts = Parts::new();
                for &member in members {
                    parts.extend(self.parts(member)?);
                }
                parts
            }
            &Constant::Splat(element) => {
                self.parts(element)?.iter().copied().cycle().take(count).collect()
            }
            Constant::Bytes(bytes) => bytes.iter().map(|&byte| self.b.dword(byte.into())).collect(),
            &Constant::Global(global) => {
                let address = self.symbol_address(&self.source.globals[global])?;
                self.b.dwords(address).into_iter().take(count).collect()
            }
            Constant::Expression(expression) => self.instruction(value, expression)?,
            Constant::Metadata(_) => Parts::new(),
        })
    }

    fn words(&mut self, words: &[u64], count: usize) -> Parts {
        (0..count)
            .map(|index| self.b.dword((words[index / 2] >> (32 * (index % 2))) as u32))
            .collect()
    }

    pub(super) fn undefined(&mut self, ty: ir::Type) -> Parts {
        self.filled(ty, |this, ty| this.b.undef(ty))
    }

    fn filled(&mut self, ty: ir::Type, mut part: impl FnMut(&mut Self, Ty) -> Value) -> Parts {
        let types = self.types;
        let mut parts = Parts::new();
        shape::for_each_scalar(types, ty, |scalar, _| {
            let part = part(self, if scalar == ir::Type::I1 { Ty::Bool } else { Ty::B32 });
            parts.extend(std::iter::repeat_n(part, shape::part_count(types, scalar)));
        });
        parts
    }

    pub(super) fn symbol_address(&mut self, name: &SmolStr) -> Result<Value> {
        let Some(facts) = self.module.symbol(name) else {
            return Err(Diagnostic::error(format!("`@{name}` is not declared")));
        };
        if let SymbolKind::Variable(variable) = facts.kind {
            use address_space::*;
            match variable.address_space {
                LDS => return Ok(self.lds_address(name)),
                FLAT | GLOBAL | CONSTANT | CONSTANT_32BIT => {}
                other => {
                    return unsupported(format_args!(
                        "`@{name}`, a variable in address space {other},"
                    ));
                }
            }
        }
        if facts.is_preemptible() {
            let slot = self.relative_address(
                name,
                [FixupKind::GotLo(name.clone()), FixupKind::GotHi(name.clone())],
            );
            let dwords = self.b.load(Place::constant(slot), 8);
            return Ok(self.b.pack(&dwords));
        }
        let address = || Address::Symbol(name.clone());
        Ok(self.relative_address(name, [FixupKind::RelLo(address()), FixupKind::RelHi(address())]))
    }

    fn relative_address(&mut self, name: &SmolStr, halves: [FixupKind; 2]) -> Value {
        let fixups = &mut self.b.function.fixups;
        let first = *self.fixups.entry(name.clone()).or_insert_with(|| {
            fixups.extend(halves);
            fixups.len() as u32 - 2
        });
        self.b.emit(Op::Address(first), Ty::B64, &[])
    }

    /// A kernel knows where its variables are. A callee serves several kernels, so it asks a table.
    fn lds_address(&mut self, name: &SmolStr) -> Value {
        let offset = if let Some(kernel_id) = self.inputs.kernel_id {
            let table = || Address::LdsTable(name.clone());
            let table =
                self.relative_address(name, [FixupKind::RelLo(table()), FixupKind::RelHi(table())]);
            let entry = self.b.shl(kernel_id, 2);
            let entry = self.b.zero_extend_pair(entry);
            let entry = self.b.add(table, entry);
            self.b.load(Place::constant(entry), 4)[0]
        } else if let Some(offset) = self.inputs.lds_offsets.get(name) {
            return self.b.dword(*offset);
        } else if !self.info.has_calls {
            // No callee's variables can come between the kernel's own and those of the launch.
            let lds = &self.info.lds;
            let start =
                u64::from(lds.bytes).next_multiple_of(lds.dynamic_align.unwrap_or(1).into());
            return self.b.constant(start, Ty::B32);
        } else {
            self.linked(FixupKind::DynamicLdsBase)
        };
        self.b.bound(offset, self.target.limits().lds_bytes.into())
    }

    pub(super) fn linked(&mut self, kind: FixupKind) -> Value {
        let fixups = &mut self.b.function.fixups;
        let known = self.links.iter().find(|&&fixup| fixups[fixup as usize] == kind).copied();
        let fixup = known.unwrap_or_else(|| {
            fixups.push(kind);
            *self.links.push_mut(fixups.len() as u32 - 1)
        });
        self.b.emit(Op::Linked(fixup), Ty::B32, &[])
    }
}
