//! Instructions that compute values or end blocks. The parser works out result types; whether the
//! operands suit the operation is for the verifier.

use super::{Parser, Result, constants::cast_op, cursor::fail};
use crate::{
    Accuracy, BinaryOp, CastOp, Flags, FloatPredicate, Instruction, IntPredicate, TailKind, Type,
    TypeKind, Value,
    lexer::{Kind, Token},
    limits,
};

pub(super) type Typed = (Type, Instruction);

impl<'a> Parser<'a> {
    /// `None` for a call that only carries debug information.
    pub(super) fn instruction(&mut self) -> Result<Option<Typed>> {
        if self.eat_spelling("tail call ") {
            let flags = self.flags();
            return self.call(TailKind::from_keyword("tail"), flags);
        }
        let Token { text: opcode, start, .. } = self.expect_kind(Kind::Word, "an instruction")?;
        let flags = self.flags();
        let typed = match opcode {
            "call" => return self.call(None, flags),
            "tail" | "musttail" | "notail" => {
                self.expect_word("call")?;
                let flags = self.flags();
                return self.call(TailKind::from_keyword(opcode), flags);
            }
            "load" => self.load(),
            "store" => self.store(),
            "getelementptr" | "select" | "extractelement" | "insertelement" | "shufflevector" => {
                self.value_operation(opcode, flags)
            }
            "icmp" | "fcmp" => {
                let predicate = self.bump();
                self.compare(opcode == "fcmp", predicate, flags, false)
            }
            "br" => self.branch(),
            "phi" => self.phi(flags),
            "ret" => {
                let value =
                    if self.eat_word("void") { None } else { Some(self.typed_operand()?.1) };
                Ok((Type::VOID, Instruction::Return { value }))
            }
            _ if let Some(op) = BinaryOp::from_keyword(opcode) => self.binary(op, flags, false),
            _ if let Some(op) = cast_op(opcode) => self.cast(op, flags),
            "fneg" => {
                self.typed_operand().map(|(ty, value)| (ty, Instruction::FNeg { value, flags }))
            }
            "freeze" => self.typed_operand().map(|(ty, value)| (ty, Instruction::Freeze { value })),
            "extractvalue" => {
                let (ty, aggregate) = self.typed_operand()?;
                let (member, indices) = self.member_path(ty)?;
                Ok((member, Instruction::ExtractValue { aggregate, indices }))
            }
            "insertvalue" => {
                let (ty, aggregate) = self.typed_operand()?;
                let element = self.next_operand()?;
                let (member, indices) = self.member_path(ty)?;
                self.require_type(self.values[element].ty, member, start)?;
                Ok((ty, Instruction::InsertValue { aggregate, element, indices }))
            }
            "alloca" => self.alloca(),
            "atomicrmw" => self.atomic_rmw(),
            "cmpxchg" => self.compare_exchange(),
            "fence" => Ok((Type::VOID, Instruction::Fence { atomic: self.atomicity()? })),
            "va_arg" => {
                let (_, list) = self.typed_operand()?;
                self.expect(b',')?;
                Ok((self.ty()?, Instruction::VaArg { list }))
            }
            "switch" => self.switch(),
            "unreachable" => Ok((Type::VOID, Instruction::Unreachable)),
            "invoke" | "resume" | "landingpad" | "catchswitch" | "catchpad" | "catchret"
            | "cleanuppad" | "cleanupret" | "callbr" | "indirectbr" => {
                fail(start, format!("the `{opcode}` instruction is not supported"))
            }
            _ => fail(start, format!("there is no instruction named `{opcode}`")),
        };
        typed.map(Some)
    }

    #[inline]
    pub(super) fn flags(&mut self) -> Flags {
        let mut flags = Flags::empty();
        if matches!(self.word(), "reassoc" | "nnan") {
            flags = self.fast_math_flags();
        }
        while let Some(flag) = self.eat_keyword(Flags::from_keyword) {
            flags |= flag;
        }
        flags
    }

    /// Some or all of the flags from here on. A function tends to have one long run of them.
    fn fast_math_flags(&mut self) -> Flags {
        let text = self.rest();
        let (spelling, mut flags) = self.flags_spelling;
        if !spelling.is_empty() && text.starts_with(spelling) {
            self.skip_bytes(spelling.len());
            return flags;
        }
        let start = self.token.start as usize;
        let mut end = 0;
        flags = Flags::empty();
        while let Some(flag) = Flags::from_keyword(self.word()) {
            flags |= flag;
            end = self.lexer.position - start;
            self.bump();
        }
        if text.get(end) == Some(&b' ') {
            self.flags_spelling = (&text[..=end], flags);
        }
        flags
    }

    /// `, TYPE VALUE`
    #[inline]
    pub(super) fn next_operand(&mut self) -> Result<Value> {
        self.expect(b',')?;
        Ok(self.typed_operand()?.1)
    }

    /// Two operands of one type, which constant expressions spell twice.
    #[inline]
    fn pair(&mut self, repeats_type: bool) -> Result<(Type, Value, Value)> {
        let (ty, lhs) = self.typed_operand()?;
        self.expect(b',')?;
        Ok((ty, lhs, if repeats_type { self.operand_of(ty)? } else { self.operand(ty)? }))
    }

    pub(super) fn binary(&mut self, op: BinaryOp, flags: Flags, constant: bool) -> Result<Typed> {
        let (ty, lhs, rhs) = self.pair(constant)?;
        Ok((ty, Instruction::Binary { op, lhs, rhs, flags, accuracy: Accuracy::default() }))
    }

    pub(super) fn cast(&mut self, op: CastOp, flags: Flags) -> Result<Typed> {
        let (from, value) = self.typed_operand()?;
        self.expect_word("to")?;
        let to = self.ty()?;
        // A byte type, which is read as an integer, can hold a pointer.
        let is_pointer = |ty| self.types.address_space(self.types.scalar(ty)).is_some();
        let op = match (op, is_pointer(from), is_pointer(to)) {
            _ if !self.has_byte_types => op,
            (CastOp::Bitcast, true, false) => CastOp::PtrToInt,
            (CastOp::Bitcast, false, true) => CastOp::IntToPtr,
            _ => op,
        };
        Ok((to, Instruction::Cast { op, value, flags }))
    }

    pub(super) fn compare(
        &mut self,
        float: bool,
        word: Token<'a>,
        flags: Flags,
        constant: bool,
    ) -> Result<Typed> {
        let int_predicate = if float { None } else { IntPredicate::from_keyword(word.text) };
        let float_predicate = if float { FloatPredicate::from_keyword(word.text) } else { None };
        let (ty, instruction) = if let Some(predicate) = int_predicate {
            let (ty, lhs, rhs) = self.pair(constant)?;
            (ty, Instruction::ICmp { predicate, lhs, rhs, flags })
        } else if let Some(predicate) = float_predicate {
            let (ty, lhs, rhs) = self.pair(constant)?;
            (ty, Instruction::FCmp { predicate, lhs, rhs, flags })
        } else {
            return fail(word.start, "expected a predicate of this comparison");
        };
        Ok((self.vector_if(self.types.vector_len(ty), Type::I1), instruction))
    }

    fn vector_if(&mut self, len: Option<u32>, element: Type) -> Type {
        len.map_or(element, |len| self.types.intern(TypeKind::Vector { element, len }))
    }

    /// The operations that read the same as instructions and as constant expressions.
    pub(super) fn value_operation(&mut self, opcode: &str, flags: Flags) -> Result<Typed> {
        if opcode == "getelementptr" {
            return self.element_pointer(flags);
        }
        let start = self.token.start;
        let (ty, first) = self.typed_operand()?;
        if opcode != "select" && self.types.vector_len(ty).is_none() {
            return fail(start, format!("`{opcode}` needs a vector"));
        }
        let second = self.next_operand()?;
        Ok(match opcode {
            "select" => {
                let ty = self.values[second].ty;
                self.expect(b',')?;
                let if_false = self.operand_of(ty)?;
                (ty, Instruction::Select { condition: first, if_true: second, if_false, flags })
            }
            "extractelement" => (
                self.types.scalar(ty),
                Instruction::ExtractElement { vector: first, index: second },
            ),
            "insertelement" => {
                let index = self.next_operand()?;
                (ty, Instruction::InsertElement { vector: first, element: second, index })
            }
            _ => {
                self.expect(b',')?;
                let mask = self.shuffle_mask()?;
                let ty = self.vector_if(Some(mask.len() as u32), self.types.scalar(ty));
                (ty, Instruction::ShuffleVector { lhs: first, rhs: second, mask })
            }
        })
    }

    fn shuffle_mask(&mut self) -> Result<Box<[Option<u32>]>> {
        let start = self.token.start;
        let ty = self.ty()?;
        let &TypeKind::Vector { element: Type::I32, len } = self.types.kind(ty) else {
            return fail(start, "a shuffle's mask is a vector of `i32`");
        };
        let undefined = |parser: &mut Self| parser.eat_word("poison") || parser.eat_word("undef");
        let element = |parser: &mut Self| {
            parser.expect_word("i32")?;
            if undefined(parser) { Ok(None) } else { parser.unsigned().map(Some) }
        };
        let uniform = if undefined(self) {
            None
        } else if self.eat_word("zeroinitializer") {
            Some(0)
        } else if self.eat_word("splat") {
            self.expect(b'(')?;
            let index = element(self)?;
            self.expect(b')')?;
            index
        } else {
            self.expect(b'<')?;
            let mut mask = Vec::with_capacity(len as usize);
            self.list(b'>', |parser| element(parser).map(|index| mask.push(index)))?;
            if mask.len() != len as usize {
                return fail(start, format!("this mask must have {len} elements"));
            }
            return Ok(mask.into());
        };
        Ok(vec![uniform; len as usize].into())
    }

    fn element_pointer(&mut self, flags: Flags) -> Result<Typed> {
        let source = self.ty()?;
        self.expect(b',')?;
        let start = self.token.start;
        let (ty, base) = self.typed_operand()?;
        let pointer = self.types.scalar(ty);
        let mut len = self.types.vector_len(ty);
        if self.types.address_space(pointer).is_none() {
            return fail(start, "`getelementptr` needs a pointer or a vector of pointers");
        }
        let mut indices = smallvec::SmallVec::<[Value; 4]>::new();
        while self.eat_operand_comma() {
            self.eat_word("inrange");
            let (ty, index) = self.typed_operand()?;
            len = len.or(self.types.vector_len(ty));
            indices.push(index);
        }
        let indices = indices[..].into();
        Ok((
            self.vector_if(len, pointer),
            Instruction::GetElementPtr { source, base, indices, flags },
        ))
    }

    /// The indices of `extractvalue` and `insertvalue`, and the type that they lead to.
    fn member_path(&mut self, mut ty: Type) -> Result<(Type, Box<[u32]>)> {
        let mut indices = Vec::new();
        self.expect(b',')?;
        loop {
            let start = self.token.start;
            let index: u32 = self.unsigned()?;
            let Some((member, _)) = self.types.member(ty, index.into()) else {
                return fail(start, format!("`{}` has no member {index}", self.types.display(ty)));
            };
            indices.push(index);
            ty = member;
            if !self.eat_operand_comma() {
                return Ok((ty, indices.into()));
            }
        }
    }

    fn phi(&mut self, flags: Flags) -> Result<Typed> {
        let ty = self.ty()?;
        let mut incoming = Vec::with_capacity(2);
        let mut more = self.at(b'[');
        while more {
            self.expect(b'[')?;
            let value = self.operand(ty)?;
            self.expect(b',')?;
            incoming.push((self.use_block()?, value));
            self.expect(b']')?;
            more = self.eat_operand_comma();
        }
        Ok((ty, Instruction::Phi { incoming: incoming.into(), flags }))
    }

    fn branch(&mut self) -> Result<Typed> {
        if self.token.is_word("label") {
            return Ok((Type::VOID, Instruction::Jump { target: self.label()? }));
        }
        let condition = self.operand_of(Type::I1)?;
        self.expect(b',')?;
        let if_true = self.label()?;
        self.expect(b',')?;
        Ok((Type::VOID, Instruction::Branch { condition, if_true, if_false: self.label()? }))
    }

    fn switch(&mut self) -> Result<Typed> {
        let (ty, value) = self.typed_operand()?;
        self.expect(b',')?;
        let default = self.label()?;
        self.expect(b'[')?;
        let mut cases = Vec::new();
        while !self.eat(b']') {
            let case = self.operand_of(ty)?;
            self.expect(b',')?;
            cases.push((case, self.label()?));
        }
        Ok((Type::VOID, Instruction::Switch { value, default, cases: cases.into() }))
    }

    /// A number of bytes after `align`.
    fn alignment_up_to(&mut self, most: u64) -> Result<u64> {
        let start = self.token.start;
        let align: u64 = self.unsigned()?;
        if !align.is_power_of_two() || align > most {
            return fail(start, format!("this alignment must be a power of two up to {most}"));
        }
        Ok(align)
    }

    /// The alignment that an object is to be given.
    pub(super) fn alignment(&mut self) -> Result<u32> {
        self.alignment_up_to(limits::ALIGNMENT.into()).map(|align| align as u32)
    }

    /// The alignment that a pointer is said to have. It is safe to believe less.
    pub(super) fn promised_alignment(&mut self) -> Result<u32> {
        let align = self.alignment_up_to(limits::PROMISED_ALIGNMENT)?;
        Ok(align.min(limits::ALIGNMENT.into()) as u32)
    }
}
