//! Calls.

use super::{Parser, Result, annotations::AnnotationReader, cursor::fail, instructions::Typed};
use crate::{
    Accuracy, Argument, Call, Callee, Constant, Flags, Generic, InlineAsm, Instruction, Intrinsic,
    Metadata, TailKind, Type, Value, address_space, lexer::Kind,
};

impl Parser<'_> {
    /// What follows `call` and its flags. `None` for a call that only carries debug information.
    pub(super) fn call(&mut self, tail: Option<TailKind>, flags: Flags) -> Result<Option<Typed>> {
        let convention = self.calling_convention()?;
        let result = self.parameter_attributes()?.into();
        let pointer = self.callee_pointer_type()?;
        let ty = self.result_type()?;
        let spelled = self.eat(b'(').then(|| self.parameter_types()).transpose()?;

        let start = self.token.start;
        let name = (self.token.kind == Kind::Global).then(|| self.token.name());
        let callee = match name.as_deref().and_then(|name| name.strip_prefix("llvm.")) {
            Some(name) if name.starts_with("dbg.") => {
                self.bump();
                self.skip_parentheses()?;
                self.function_attributes()?;
                return Ok(None);
            }
            Some(name) => {
                let spelling = self.bump().text;
                self.last_intrinsic.take_if(|(last, _)| *last != spelling);
                let resolve = || (spelling, Intrinsic::resolve(name));
                Callee::Intrinsic(self.last_intrinsic.get_or_insert_with(resolve).1.clone())
            }
            None if self.eat_word("asm") => Callee::InlineAsm(Box::new(self.inline_asm()?)),
            None => Callee::Value(self.operand(pointer)?),
        };

        let mut arguments = smallvec::SmallVec::<[_; 4]>::new();
        let declares_scopes =
            matches!(callee, Callee::Intrinsic(Intrinsic::Generic(Generic::NoaliasScopeDecl)));
        self.expect(b'(')?;
        self.list(b')', |parser| {
            let ty = parser.ty()?;
            let attributes = parser.parameter_attributes()?.into();
            let value = if declares_scopes && ty == Type::METADATA {
                parser.declared_scopes()?
            } else {
                parser.operand(ty)?
            };
            arguments.push(Argument { value, attributes });
            Ok(())
        })?;
        let attributes = self.function_attributes()?;
        self.check_attributes(&attributes, start)?;
        if self.eat(b'[') {
            self.list(b']', Self::operand_bundle)?;
        }

        let mut fixed_parameters = None;
        if let Some((parameters, variadic)) = spelled {
            let given = arguments.iter().map(|argument| self.values[argument.value].ty);
            let compared = if variadic { parameters.len() } else { arguments.len() };
            if !given.take(compared).eq(parameters.iter().copied()) {
                return fail(start, "the arguments do not match the function type of this call");
            }
            fixed_parameters = variadic.then_some(parameters.len() as u32);
        }
        let arguments = arguments.into_iter().collect();
        let accuracy = Accuracy::default();
        let call = Call {
            callee,
            arguments,
            fixed_parameters,
            result,
            convention,
            tail,
            flags,
            accuracy,
            attributes,
        };
        Ok(Some((ty, Instruction::Call(Box::new(call)))))
    }

    fn declared_scopes(&mut self) -> Result<Value> {
        let start = self.token.start;
        let node =
            self.hint(AnnotationReader::declared_scopes)?.map_or(Metadata::Other, Metadata::Scopes);
        Ok(self.add_constant(Type::METADATA, Constant::Metadata(Box::new(node)), start))
    }

    /// Virtual calls go through global pointers, which hold the same bits as flat ones.
    fn callee_pointer_type(&mut self) -> Result<Type> {
        let start = self.token.start;
        match self.address_space()? {
            None | Some(address_space::FLAT) => Ok(Type::PTR),
            Some(address_space::GLOBAL) => Ok(Type::PTR_GLOBAL),
            Some(address_space::CONSTANT) => Ok(Type::PTR_CONSTANT),
            Some(space) => fail(start, format!("there is no code in address space {space}")),
        }
    }

    /// The parameters of a function type, and whether more may follow them.
    pub(super) fn parameter_types(&mut self) -> Result<(Vec<Type>, bool)> {
        let mut types = Vec::new();
        let mut variadic = false;
        self.list(b')', |parser| {
            if variadic {
                return parser.expected("nothing after `...`");
            }
            variadic = parser.eat_word("...");
            if variadic { Ok(()) } else { parser.ty().map(|ty| types.push(ty)) }
        })?;
        Ok((types, variadic))
    }

    fn inline_asm(&mut self) -> Result<InlineAsm> {
        let side_effects = self.eat_word("sideeffect");
        while self.eat_word("alignstack")
            || self.eat_word("inteldialect")
            || self.eat_word("unwind")
        {}
        let template = self.string()?.as_str().into();
        self.expect(b',')?;
        Ok(InlineAsm { template, constraints: self.string()?.as_str().into(), side_effects })
    }

    /// Bundles that only inform the optimiser are dropped.
    fn operand_bundle(&mut self) -> Result<()> {
        let start = self.token.start;
        match self.string()?.as_str() {
            "align"
            | "nonnull"
            | "noundef"
            | "dereferenceable"
            | "dereferenceable_or_null"
            | "separate_storage"
            | "ignore"
            | "cold"
            | "convergencectrl" => self.skip_parentheses().map(drop),
            tag => fail(start, format!("the operand bundle `{tag}` is not supported")),
        }
    }
}
