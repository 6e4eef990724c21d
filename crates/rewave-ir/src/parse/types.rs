//! Types.

use super::{
    Parser, Result,
    cursor::{fail, too_deep},
};
use crate::{Architecture, TargetType, Type, TypeKind, lexer::Kind, limits};

impl Parser<'_> {
    /// Any type, `void` included.
    pub(super) fn result_type(&mut self) -> Result<Type> {
        let start = self.token.start;
        let ty = match self.token.kind {
            Kind::Word => self.keyword_type()?,
            Kind::Local => self.named_type()?,
            Kind::Punctuation(b'<') => self.recalled(b'>', |it| it.nested(Self::compound_type))?,
            Kind::Punctuation(b'[' | b'{') => self.nested(Self::compound_type)?,
            _ => return self.expected("a type"),
        };
        if self.at(b'*') {
            return fail(
                start,
                "typed pointers are not supported: write `ptr`, as LLVM 16 and later do",
            );
        }
        Ok(ty)
    }

    /// A type that a value can have.
    #[inline]
    pub(super) fn ty(&mut self) -> Result<Type> {
        let start = self.token.start;
        match self.result_type()? {
            Type::VOID => fail(start, "no value has the type `void`"),
            ty => Ok(ty),
        }
    }

    /// Parses a type that may end with `close`, unless it has just been read.
    #[inline]
    fn recalled(
        &mut self,
        close: u8,
        parse: impl FnOnce(&mut Self) -> Result<Type>,
    ) -> Result<Type> {
        let text = self.rest();
        if let Some((ty, len)) = self.type_spellings.find(text) {
            self.skip_bytes(len);
            return Ok(ty);
        }
        let ty = parse(self)?;
        let read = text.len() - self.rest().len();
        self.type_spellings.add(text[..read].trim_ascii_end(), close, ty);
        Ok(ty)
    }

    fn pointer_type(&mut self) -> Result<Type> {
        self.bump();
        let space = self.address_space()?.unwrap_or(0);
        Ok(self.types.intern(TypeKind::Ptr(space)))
    }

    #[inline]
    fn keyword_type(&mut self) -> Result<Type> {
        let start = self.token.start;
        let ty = match self.token.text {
            "i32" => Type::I32,
            "i64" => Type::I64,
            "i8" => Type::I8,
            "i1" => Type::I1,
            "float" => Type::FLOAT,
            "double" => Type::DOUBLE,
            "half" => Type::HALF,
            "bfloat" => Type::BFLOAT,
            "void" => Type::VOID,
            "metadata" => Type::METADATA,
            "token" => Type::TOKEN,
            "ptr" => return self.recalled(b')', Self::pointer_type),
            "target" if self.types.architecture() == Architecture::Spirv64 => {
                return self.target_type();
            }
            word @ ("fp128" | "x86_fp80" | "ppc_fp128" | "x86_mmx" | "x86_amx" | "target") => {
                return fail(start, format!("`{word}` types are not supported"));
            }
            word => match word.strip_prefix(['i', 'b']).and_then(|bits| bits.parse().ok()) {
                Some(bits @ 1..=limits::INTEGER_BITS) => {
                    self.has_byte_types |= word.starts_with('b');
                    self.types.intern(TypeKind::Int(bits))
                }
                Some(_) => {
                    return fail(
                        start,
                        format!("integers have 1 to {} bits", limits::INTEGER_BITS),
                    );
                }
                None => return self.expected("a type"),
            },
        };
        self.bump();
        Ok(ty)
    }

    #[cold]
    fn target_type(&mut self) -> Result<Type> {
        self.bump();
        self.expect(b'(')?;
        let name = self.string()?;
        let mut types = Vec::new();
        let mut numbers = Vec::new();
        while self.eat(b',') {
            let start = self.token.start;
            if self.token.kind == Kind::Number {
                numbers.push(self.unsigned()?);
                continue;
            }
            let ty = self.nested(Self::result_type)?;
            if self.types.depth(ty) > 0 || matches!(self.types.kind(ty), TypeKind::Target(_)) {
                return fail(
                    start,
                    "the parameters of a `target` type are scalar types or numbers",
                );
            }
            types.push(ty);
        }
        self.expect(b')')?;
        let target = TargetType { name, types: types.into(), numbers: numbers.into() };
        Ok(self.types.intern(TypeKind::Target(Box::new(target))))
    }

    /// An optional `addrspace(N)`.
    #[inline]
    pub(super) fn address_space(&mut self) -> Result<Option<u32>> {
        if !self.eat_word("addrspace") {
            return Ok(None);
        }
        self.expect(b'(')?;
        let symbolic = [("\"A\"", 5), ("\"G\"", 1), ("\"P\"", 0)];
        let space = match symbolic.iter().find(|(name, _)| *name == self.token.text) {
            Some(&(_, space)) => {
                self.bump();
                space
            }
            None => self.unsigned()?,
        };
        self.expect(b')')?;
        Ok(Some(space))
    }

    fn compound_type(&mut self) -> Result<Type> {
        let open = self.bump();
        let kind = match open.text {
            "{" => self.struct_body(false)?,
            "<" if self.eat(b'{') => {
                let kind = self.struct_body(true)?;
                self.expect(b'>')?;
                kind
            }
            "<" => self.vector_body(open.start)?,
            _ => {
                let len = self.unsigned()?;
                self.expect_word("x")?;
                let element = self.member_type()?;
                self.expect(b']')?;
                TypeKind::Array { element, len }
            }
        };
        let ty = self.types.intern(kind);
        if self.types.depth(ty) > limits::NESTING {
            return too_deep(open.start);
        }
        if self.types.store_size(ty) > limits::TYPE_BYTES {
            return fail(open.start, format!("this type is over {} bytes", limits::TYPE_BYTES));
        }
        Ok(ty)
    }

    fn vector_body(&mut self, start: u32) -> Result<TypeKind> {
        if self.token.is_word("vscale") {
            return fail(start, "scalable vectors are not supported");
        }
        let len = self.unsigned()?;
        self.expect_word("x")?;
        let element = self.ty()?;
        self.expect(b'>')?;
        if !(1..=limits::VECTOR_ELEMENTS).contains(&len) {
            return fail(start, format!("vectors have 1 to {} elements", limits::VECTOR_ELEMENTS));
        }
        let is_handle = matches!(self.types.kind(element), TypeKind::Target(_));
        if self.types.depth(element) > 0 || !self.types.is_sized(element) || is_handle {
            return fail(start, "vectors hold integers, floating-point numbers or pointers");
        }
        Ok(TypeKind::Vector { element, len })
    }

    fn struct_body(&mut self, packed: bool) -> Result<TypeKind> {
        let mut fields = Vec::new();
        self.list(b'}', |parser| parser.member_type().map(|field| fields.push(field)))?;
        Ok(TypeKind::Struct { fields: fields.into(), packed })
    }

    fn member_type(&mut self) -> Result<Type> {
        let start = self.token.start;
        match self.ty()? {
            Type::METADATA | Type::TOKEN => fail(start, "arrays and structs cannot hold this type"),
            ty => Ok(ty),
        }
    }

    fn named_type(&mut self) -> Result<Type> {
        let mention = self.bump();
        let name = mention.name();
        match self.named_types.get(&name) {
            Some(&Some(ty)) => return Ok(ty),
            Some(None) => {
                return fail(mention.start, format!("the type `%{name}` contains itself"));
            }
            None => {}
        }
        let Some(text) = self.scope.type_definition(&name) else {
            return fail(mention.start, format!("there is no type named `%{name}`"));
        };
        if self.is_shallow {
            return Ok(Type::I8);
        }
        self.named_types.insert(name.clone(), None);
        let result = self.nested(|parser| parser.in_definition(text, mention, Self::type_body));
        match result {
            Ok(ty) => self.named_types.insert(name, Some(ty)),
            Err(_) => self.named_types.remove(&name),
        };
        result
    }

    /// What follows the `=` of a type's definition.
    pub(super) fn type_body(&mut self) -> Result<Type> {
        self.expect_word("type")?;
        if self.eat_word("opaque") { Ok(Type::OPAQUE) } else { self.member_type() }
    }
}
