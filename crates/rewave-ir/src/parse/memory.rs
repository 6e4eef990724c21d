//! Instructions that allocate or access memory.

use super::{Parser, Result, cursor::fail, instructions::Typed};
use crate::{
    Access, Architecture, AtomicOp, Atomicity, Instruction, MemoryFlags, Ordering, Scope, Type,
    TypeKind,
};

impl Parser<'_> {
    pub(super) fn alloca(&mut self) -> Result<Typed> {
        let allocated = self.ty()?;
        let mut count = None;
        let mut align = self.types.align(allocated);
        let mut space = 0;
        while self.eat_operand_comma() {
            if self.eat_word("align") {
                align = self.alignment()?;
            } else if let Some(given) = self.address_space()? {
                space = given;
            } else {
                count = Some(self.typed_operand()?.1);
            }
        }
        Ok((
            self.types.intern(TypeKind::Ptr(space)),
            Instruction::Alloca { allocated, count, align },
        ))
    }

    pub(super) fn load(&mut self) -> Result<Typed> {
        let is_atomic = self.eat_word("atomic");
        let volatile = self.eat_word("volatile");
        let ty = self.ty()?;
        let pointer = self.next_operand()?;
        let atomic = is_atomic.then(|| self.atomicity()).transpose()?;
        let access = self.access(ty, volatile)?;
        Ok((ty, Instruction::Load { pointer, access, atomic, range: None }))
    }

    pub(super) fn store(&mut self) -> Result<Typed> {
        let is_atomic = self.eat_word("atomic");
        let volatile = self.eat_word("volatile");
        let (ty, value) = self.typed_operand()?;
        let pointer = self.next_operand()?;
        let atomic = is_atomic.then(|| self.atomicity()).transpose()?;
        let access = self.access(ty, volatile)?;
        Ok((Type::VOID, Instruction::Store { pointer, value, access, atomic }))
    }

    pub(super) fn atomic_rmw(&mut self) -> Result<Typed> {
        let volatile = self.eat_word("volatile");
        let op = self.expect_keyword(AtomicOp::from_keyword, "an atomic operation")?;
        let (_, pointer) = self.typed_operand()?;
        let value = self.next_operand()?;
        let ty = self.values[value].ty;
        let atomic = self.atomicity()?;
        let access = self.access(ty, volatile)?;
        Ok((ty, Instruction::AtomicRmw { op, pointer, value, access, atomic }))
    }

    pub(super) fn compare_exchange(&mut self) -> Result<Typed> {
        let weak = self.eat_word("weak");
        let volatile = self.eat_word("volatile");
        let (_, pointer) = self.typed_operand()?;
        let expected = self.next_operand()?;
        let ty = self.values[expected].ty;
        self.expect(b',')?;
        let new = self.operand_of(ty)?;
        let atomic = self.atomicity()?;
        let failure = self.ordering()?;
        let access = self.access(ty, volatile)?;
        let result =
            self.types.intern(TypeKind::Struct { fields: [ty, Type::I1].into(), packed: false });
        Ok((result, Instruction::CmpXchg { pointer, expected, new, access, atomic, failure, weak }))
    }

    #[inline]
    fn access(&mut self, ty: Type, volatile: bool) -> Result<Access> {
        let align = if self.eat_spelling(", align ") {
            self.promised_alignment()?
        } else if self.eat_operand_comma() {
            self.expect_word("align")?;
            self.promised_alignment()?
        } else {
            self.types.align(ty)
        };
        Ok(Access {
            align,
            flags: if volatile { MemoryFlags::VOLATILE } else { MemoryFlags::empty() },
        })
    }

    pub(super) fn atomicity(&mut self) -> Result<Atomicity> {
        let mut scope = Scope::System;
        let mut one_address_space = false;
        if self.eat_word("syncscope") {
            self.expect(b'(')?;
            let start = self.token.start;
            let name = self.string()?;
            self.expect(b')')?;
            let base = if name == "one-as" { Some("") } else { name.strip_suffix("-one-as") };
            one_address_space = base.is_some();
            let (architecture, found) = match self.types.architecture() {
                Architecture::Amdgcn => ("amdgcn", Scope::from_keyword(base.unwrap_or(&name))),
                Architecture::Spirv64 => ("spirv64", spirv_scope(&name)),
            };
            let Some(found) = found else {
                return fail(
                    start,
                    format!("{architecture} has no synchronisation scope `{name}`"),
                );
            };
            scope = found;
        }
        Ok(Atomicity { ordering: self.ordering()?, scope, one_address_space })
    }

    fn ordering(&mut self) -> Result<Ordering> {
        self.expect_keyword(Ordering::from_keyword, "an atomic ordering")
    }
}

fn spirv_scope(name: &str) -> Option<Scope> {
    Some(match name {
        "singlethread" | "work_item" => Scope::SingleThread,
        "subgroup" => Scope::Wavefront,
        "workgroup" => Scope::Workgroup,
        "device" => Scope::Agent,
        "" | "all_svm_devices" => Scope::System,
        _ => return None,
    })
}
