//! Calls of functions and inline assembly.

use rewave_ir::{Call, Callee, Constant, InlineAsm, TailKind, Type, Value};
use rspirv::spirv::Op;

use super::Lowering;
use crate::{Error, Result, id::Id, inexpressible, registry::Entry, stream::operands, unsupported};

impl<'a> Lowering<'a> {
    pub(super) fn call(&mut self, value: Value, call: &'a Call) -> Result<()> {
        if call.tail == Some(TailKind::MustTail) {
            return inexpressible("a `musttail` call");
        }
        let callee = match call.callee {
            Callee::Intrinsic(ref intrinsic) => {
                return self.intrinsic(value, intrinsic, call);
            }
            Callee::InlineAsm(ref asm) => return self.inline_assembly(value, asm, call),
            Callee::Value(callee) => callee,
        };
        let Some(&Constant::Global(global)) = self.constant_of(callee) else {
            return inexpressible("a call through a pointer");
        };
        let name = self.ir.globals[global].as_str();
        if self.module.forbids_calls(name) {
            return Err(Error::new(format!("`@{name}` is called, and is marked `dontcall-error`")));
        }
        if !self.module.defines(name) && self.built_in(value, name, call)? {
            return Ok(());
        }
        if call.fixed_parameters.is_some() {
            return inexpressible("a variadic call of anything but `printf`");
        }
        if self.module.interface(name).is_some_and(|callee| callee.is_kernel) {
            return inexpressible("a call of a kernel");
        }
        let passed = || [value].into_iter().chain(call.arguments.iter().map(|it| it.value));
        let wanted =
            passed().map(|it| self.passed_type(self.ty(it))).collect::<Result<Vec<_>>>()?;
        let Some((id, ty)) = self.symbol(name, value) else {
            return unsupported(format!("`@{name}`"));
        };
        let types = match self.registry.get(ty) {
            Some(Entry::Function(types))
                if types.iter().map(|&ty| self.without_pointee(ty)).eq(wanted) =>
            {
                types.clone()
            }
            _ => return inexpressible(format!("a call that does not match the type of `@{name}`")),
        };
        let mut operands = operands![id];
        for (argument, &ty) in call.arguments.iter().zip(&types[1..]) {
            operands.push(self.get_as(argument.value, ty)?.into());
        }
        let result = self.emit(Op::FunctionCall, types[0], operands);
        self.set_passed(value, result, types[0])
    }

    fn passed_type(&mut self, ty: Type) -> Result<Passed> {
        match self.storage(ty)? {
            Some(storage) => Ok(Passed::Pointer(storage)),
            None => self.value_type(ty).map(Passed::Other),
        }
    }

    fn without_pointee(&self, ty: Id) -> Passed {
        match self.registry.get(ty) {
            Some(&Entry::Pointer(storage, _)) => Passed::Pointer(storage),
            _ => Passed::Other(ty),
        }
    }

    fn inline_assembly(&mut self, value: Value, asm: &InlineAsm, call: &Call) -> Result<()> {
        if !self.environment.inline_assembly {
            let message = "inline assembly needs the extension `SPV_INTEL_inline_assembly`, \
                           which was not asked for";
            return Err(Error::new(message));
        }
        let text = Box::new([asm.template.clone(), asm.constraints.clone()]);
        if text.iter().any(|text| text.contains('\0')) {
            return inexpressible("a zero byte in inline assembly");
        }
        let arguments = || call.arguments.iter().map(|argument| argument.value);
        let types = [value].into_iter().chain(arguments()).map(|it| self.value_type(self.ty(it)));
        let types: Box<[_]> = types.collect::<Result<_>>()?;
        let ty = types[0];
        let signature = self.intern(Entry::Function(types));
        let target = self.intern(Entry::AsmTarget);
        let side_effects = asm.side_effects;
        let mut operands =
            operands![self.intern(Entry::Asm { ty, signature, target, text, side_effects })];
        for argument in arguments() {
            operands.push(self.get(argument)?.into());
        }
        let result = self.emit(Op::AsmCallINTEL, ty, operands);
        self.set_foreign(value, result)
    }
}

/// What a caller and its callee must agree on.
#[derive(PartialEq)]
enum Passed {
    Pointer(crate::registry::Storage),
    Other(Id),
}
