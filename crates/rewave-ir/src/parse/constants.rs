//! Operands and constants.

use super::{Parser, Result, cursor::fail, floats, numbers, parser::Simple};
use crate::{
    BinaryOp, CastOp, Constant, Flags, Instruction, Type, TypeKind, Value, ValueKind, lexer::Kind,
};

impl<'a> Parser<'a> {
    /// `TYPE VALUE`
    #[inline]
    pub(super) fn typed_operand(&mut self) -> Result<(Type, Value)> {
        let ty = self.ty()?;
        Ok((ty, self.operand(ty)?))
    }

    #[inline]
    pub(super) fn operand(&mut self, ty: Type) -> Result<Value> {
        // Only constants nest, and they cannot hold local values.
        if self.token.kind == Kind::Local && self.depth == 0 {
            return self.use_value(ty);
        }
        self.constant(ty)
    }

    pub(super) fn constant(&mut self, ty: Type) -> Result<Value> {
        let start = self.token.start;
        let simple = match (self.token.kind, self.token.text) {
            _ if ty == Type::METADATA => {
                let metadata = self.metadata()?;
                return Ok(self.add_constant(ty, Constant::Metadata(Box::new(metadata)), start));
            }
            (Kind::Number, _) => return self.number(ty),
            (Kind::Global, _) => return self.global(ty),
            (Kind::Word, "poison") => Simple::Poison,
            (Kind::Word, "undef") => Simple::Undef,
            (Kind::Word, "zeroinitializer") => Simple::Bits(0),
            (Kind::Word, "true") if ty == Type::I1 => Simple::Bits(1),
            (Kind::Word, "false") if ty == Type::I1 => Simple::Bits(0),
            (Kind::Word, "null") if self.types.address_space(ty).is_some() => Simple::Bits(0),
            (Kind::Word, "none") if ty == Type::TOKEN => Simple::Bits(0),
            (Kind::Word, word) if word.get(1..3) == Some("0x") => return self.number(ty),
            _ => {
                let constant = self.nested(|parser| parser.compound_constant(ty))?;
                return Ok(self.add_constant(ty, constant, start));
            }
        };
        self.bump();
        Ok(self.simple_constant(ty, simple, start))
    }

    pub(super) fn add_constant(&mut self, ty: Type, constant: Constant, offset: u32) -> Value {
        self.add_value(ty, ValueKind::Constant(constant), offset)
    }

    fn simple_constant(&mut self, ty: Type, simple: Simple, offset: u32) -> Value {
        if let Some(&value) = self.simple_constants.get(&(ty, simple)) {
            return value;
        }
        let constant = match (simple, self.types.kind(ty)) {
            (Simple::Undef, _) => Constant::Undef,
            (Simple::Poison, _) => Constant::Poison,
            (Simple::Bits(bits), TypeKind::Int(..=64)) => Constant::Int(bits),
            (Simple::Bits(_), TypeKind::Int(width)) => {
                Constant::WideInt(vec![0; width.div_ceil(64) as usize].into())
            }
            (Simple::Bits(bits), _) if self.types.is_float(ty) => Constant::Float(bits),
            (Simple::Bits(_), TypeKind::Ptr(_)) => Constant::Null,
            (Simple::Bits(_), _) => Constant::Zero,
        };
        let value = self.add_constant(ty, constant, offset);
        self.simple_constants.insert((ty, simple), value);
        value
    }

    fn number(&mut self, ty: Type) -> Result<Value> {
        let token = self.token;
        let bits = match (self.types.int_bits(ty), token.number()) {
            (Some(width @ ..=64), Some(value)) => Some(value & (u64::MAX >> (64 - width))),
            (Some(width), _) => match numbers::integer(token.text, width) {
                Some(words) if width > 64 => {
                    self.bump();
                    return Ok(self.add_constant(
                        ty,
                        Constant::WideInt(words[..].into()),
                        token.start,
                    ));
                }
                words => words.map(|words| words[0]),
            },
            _ if self.types.is_float(ty) => floats::float(self.float_text(), ty),
            _ => None,
        };
        let Some(bits) = bits else {
            return self.expected(&format!("a value that `{}` can hold", self.types.display(ty)));
        };
        self.bump();
        Ok(self.simple_constant(ty, Simple::Bits(bits), token.start))
    }

    /// The current token, which a NaN's payload in brackets is made part of.
    fn float_text(&mut self) -> &'a str {
        let text = &self.lexer.text[self.token.start as usize..];
        let after = &text[self.token.text.len()..];
        if self.token.text.ends_with("nan")
            && after.starts_with('(')
            && let Some(close) = after.find([')', '\n'])
        {
            self.lexer.position += close + 1;
            return &text[..=self.token.text.len() + close];
        }
        self.token.text
    }

    fn global(&mut self, ty: Type) -> Result<Value> {
        let Some(space) = self.types.address_space(ty) else { return self.expected_value(ty) };
        let token = self.bump();
        let name = token.name();
        if name.starts_with("llvm.") {
            return fail(token.start, format!("the address of `@{name}` cannot be taken"));
        }
        match self.global_values.get(&name) {
            Some(&value) if self.values[value].ty == ty => Ok(value),
            Some(_) => fail(token.start, format!("`@{name}` was used in another address space")),
            None => {
                let global = self.add_global(&name, space, token.start);
                let value = self.add_constant(ty, Constant::Global(global), token.start);
                self.global_values.insert(name, value);
                Ok(value)
            }
        }
    }

    fn expected_value<T>(&self, ty: Type) -> Result<T> {
        let what = if self.token.kind == Kind::Local { "constant" } else { "value" };
        self.expected(&format!("a {what} of type `{}`", self.types.display(ty)))
    }

    fn compound_constant(&mut self, ty: Type) -> Result<Constant> {
        let start = self.token.start;
        match (self.token.text, self.types.kind(ty)) {
            ("splat", &TypeKind::Vector { element, .. }) => {
                self.bump();
                self.expect(b'(')?;
                let value = self.operand_of(element)?;
                self.expect(b')')?;
                Ok(Constant::Splat(value))
            }
            ("c", &TypeKind::Array { element: Type::I8, len }) => {
                self.bump();
                let bytes = self.expect_kind(Kind::String, "a string")?.bytes();
                if bytes.len() as u64 != len {
                    return fail(
                        start,
                        format!("this string has {} bytes, not {len}", bytes.len()),
                    );
                }
                Ok(Constant::Bytes(bytes.into()))
            }
            ("<", &TypeKind::Vector { len, .. }) => self.members(ty, len.into(), b'>'),
            ("[", &TypeKind::Array { len, .. }) => self.members(ty, len, b']'),
            ("{", TypeKind::Struct { fields, packed: false }) => {
                self.members(ty, fields.len() as u64, b'}')
            }
            ("<", TypeKind::Struct { fields, packed: true }) => {
                let len = fields.len() as u64;
                self.bump();
                if !self.at(b'{') {
                    return self.expected("`{`");
                }
                let members = self.members(ty, len, b'}')?;
                self.expect(b'>')?;
                Ok(members)
            }
            _ => {
                let (found, expression) = self.constant_expression(ty)?;
                self.require_type(found, ty, start)?;
                Ok(Constant::Expression(Box::new(expression)))
            }
        }
    }

    fn members(&mut self, ty: Type, len: u64, close: u8) -> Result<Constant> {
        let start = self.bump().start;
        let miscounted = || fail(start, format!("this constant must have {len} members"));
        let mut members = Vec::new();
        self.list(close, |parser| {
            let member = match parser.types.member(ty, members.len() as u64) {
                Some((member, _)) => member,
                None if parser.types.is_aggregate(ty) => return miscounted(),
                None => parser.types.scalar(ty),
            };
            parser.operand_of(member).map(|value| members.push(value))
        })?;
        if members.len() as u64 != len {
            miscounted()?;
        }
        Ok(Constant::Aggregate(members.into()))
    }

    /// `TYPE VALUE`, where the type is known already.
    pub(super) fn operand_of(&mut self, wanted: Type) -> Result<Value> {
        let start = self.token.start;
        let ty = self.ty()?;
        self.require_type(ty, wanted, start)?;
        self.operand(ty)
    }

    #[inline]
    pub(super) fn require_type(&self, found: Type, wanted: Type, offset: u32) -> Result<()> {
        if found == wanted {
            return Ok(());
        }
        let found = self.types.display(found);
        let wanted = self.types.display(wanted);
        fail(offset, format!("expected the type `{wanted}`, found `{found}`"))
    }

    /// Those of every LLVM since 16, which had many more than today's.
    pub(super) fn constant_expression(&mut self, ty: Type) -> Result<(Type, Instruction)> {
        let word = self.word();
        let binary = BinaryOp::from_keyword(word);
        let cast = cast_op(word);
        let other = matches!(
            word,
            "getelementptr"
                | "icmp"
                | "fcmp"
                | "select"
                | "extractelement"
                | "insertelement"
                | "shufflevector"
        );
        if matches!(word, "blockaddress" | "dso_local_equivalent" | "no_cfi" | "ptrauth") {
            return fail(self.token.start, format!("`{word}` is not supported"));
        }
        if binary.is_none() && cast.is_none() && !other {
            return self.expected_value(ty);
        }
        self.bump();
        let flags = self.flags();
        if self.eat_word("inrange") {
            self.skip_parentheses()?;
        }
        let comparison = matches!(word, "icmp" | "fcmp").then(|| self.bump());
        self.expect(b'(')?;
        let result = match (binary, cast, comparison) {
            (Some(op), ..) => self.binary(op, flags, true),
            (_, Some(op), _) => self.cast(op, flags),
            (.., Some(predicate)) => self.compare(word == "fcmp", predicate, Flags::empty(), true),
            _ => self.value_operation(word, flags),
        }?;
        self.expect(b')')?;
        Ok(result)
    }
}

/// `ptrtoaddr` is `ptrtoint` for every pointer that can be compiled.
pub(super) fn cast_op(word: &str) -> Option<CastOp> {
    CastOp::from_keyword(word).or((word == "ptrtoaddr").then_some(CastOp::PtrToInt))
}
