//! Metadata. Only what code may depend on is followed to its definition; the rest is skipped.

use smallvec::SmallVec;
use smol_str::SmolStr;

use super::{
    Parser, Result, annotations::AnnotationReader, cursor::fail, floats, numbers, tuples::Node,
};
use crate::{
    Accuracy, Annotation, Instruction, IntRange, MemoryFlags, Metadata, ParameterAttributes, Type,
    address_space, debug, lexer::Kind, limits, meaning,
};

pub(super) struct Attachment {
    pub(super) name: SmolStr,
    pub(super) node: Metadata,
    pub(super) start: u32,
}

/// Those of an instruction's attachments that are not held in the instruction.
#[derive(Default)]
pub(super) struct Attached {
    /// The id of its `!dbg` node.
    pub(super) location: Option<u32>,
    pub(super) annotations: SmallVec<[Annotation; 4]>,
}

impl<'a> Parser<'a> {
    /// The attachments after an instruction.
    pub(super) fn attachments(&mut self, ty: Type, target: &mut Instruction) -> Result<Attached> {
        let mut attached = Attached::default();
        if self.eat_spelling(", !tbaa ") {
            attached
                .annotations
                .extend(self.hint(AnnotationReader::tbaa_tag)?.map(Annotation::Tbaa));
        }
        while self.eat(b',') {
            match self.expect_kind(Kind::Metadata, "metadata such as `!dbg`")?.text {
                "dbg" => {
                    attached.location = self.metadata_id();
                    self.skip_metadata()?;
                }
                name @ ("tbaa" | "alias.scope" | "noalias" | "llvm.loop") => {
                    attached.annotations.extend(self.hint(|reader, node| match name {
                        "tbaa" => reader.tbaa_tag(node).map(Annotation::Tbaa),
                        "alias.scope" => reader.scope_list(node).map(Annotation::Scopes),
                        "noalias" => reader.scope_list(node).map(Annotation::NoAlias),
                        _ => reader.loop_id(node).map(Annotation::Loop),
                    })?);
                }
                name @ ("fpmath" | "range" | "noalias.addrspace") => {
                    let node = self.attachment()?;
                    self.attach(name, node.items(), ty, target);
                }
                name => {
                    self.check_attachment(name)?;
                    self.skip_metadata()?;
                    let known = MemoryFlags::ATTACHMENTS.iter().find(|(known, _)| *known == name);
                    if let (Some(flags), Some(&(_, flag))) = (memory_flags(target), known) {
                        *flags |= flag;
                    }
                }
            }
        }
        Ok(attached)
    }

    /// Moves past a node, of which only the syntax here can be wrong, and gives it to `read`.
    #[inline]
    pub(super) fn hint<T>(
        &mut self,
        read: impl FnOnce(&mut AnnotationReader<'a>, Node<'a>) -> Option<T>,
    ) -> Result<Option<T>> {
        let node = if let Some(id) = self.metadata_id() {
            self.bump();
            Node::Numbered(id)
        } else {
            let start = self.token.start as usize;
            self.skip_metadata()?;
            Node::Inline(&self.lexer.text[start..self.token.start as usize])
        };
        let reader = self.annotation_reader();
        reader.tuples.allow_for_attachment();
        Ok(read(reader, node))
    }

    pub(super) fn annotation_reader(&mut self) -> &mut AnnotationReader<'a> {
        self.annotations.get_or_insert_with(|| Box::new(AnnotationReader::new(self.scope)))
    }

    fn attach(&self, name: &str, items: &[Metadata], ty: Type, target: &mut Instruction) {
        use Metadata::{Float, Int};
        match (name, items) {
            ("fpmath", &[Float(bits)]) => {
                let given = Accuracy::from_ulps(f64::from_bits(bits) as f32);
                match target {
                    Instruction::Binary { accuracy, .. } => *accuracy = given,
                    Instruction::Call(call) => call.accuracy = given,
                    _ => {}
                }
            }
            ("range", &[Int(start), Int(end)])
                if let Some(bits @ ..=64) = self.types.int_bits(ty) =>
            {
                let mask = u64::MAX >> (64 - bits);
                let given =
                    Some(Box::new(IntRange { start: start as u64 & mask, end: end as u64 & mask }));
                match target {
                    Instruction::Load { range, .. } => *range = given,
                    Instruction::Call(call) => {
                        call.result = ParameterAttributes { range: given, ..*call.result }.into()
                    }
                    _ => {}
                }
            }
            ("noalias.addrspace", _) if let Some(flags) = memory_flags(target) => {
                let private = address_space::PRIVATE.into();
                let excludes = |pair: &[Metadata]| matches!(*pair, [Int(start), Int(end)] if (start..end).contains(&private));
                flags.set(MemoryFlags::NOT_PRIVATE, items.chunks(2).any(excludes));
            }
            _ => {}
        }
    }

    /// A node that many instructions are likely to share.
    fn attachment(&mut self) -> Result<Metadata> {
        let id = self.metadata_id();
        if let Some(node) = id.and_then(|id| self.attachments.get(&id)).cloned() {
            self.bump();
            return Ok(node);
        }
        let node = self.metadata()?;
        // Copying a large node for each use would escape the limit on metadata.
        let is_small =
            node.items().len() <= 8 && node.items().iter().all(|item| item.items().is_empty());
        if let Some(id) = id
            && is_small
        {
            self.attachments.insert(id, node.clone());
        }
        Ok(node)
    }

    /// The attachments of a function that bear on its code or its kernel metadata.
    pub(super) fn function_attachments(&mut self, into: &mut Vec<Attachment>) -> Result<()> {
        while self.token.kind == Kind::Metadata {
            match self.bump().text {
                "dbg" | "prof" | "type" | "section_prefix" => self.skip_metadata()?,
                name => {
                    let start = self.token.start;
                    into.push(Attachment { name: name.into(), node: self.metadata()?, start });
                }
            }
        }
        Ok(())
    }

    /// For the attachment whose name has just been read.
    pub(super) fn check_attachment(&self, name: &str) -> Result<()> {
        meaning::check_attachment(name).or_else(|message| fail(self.token.start, message))
    }

    fn metadata_id(&self) -> Option<u32> {
        if self.token.kind != Kind::Metadata {
            return None;
        }
        self.token.number()?.try_into().ok()
    }

    pub(super) fn metadata(&mut self) -> Result<Metadata> {
        self.metadata_nodes += 1;
        if self.metadata_nodes > limits::METADATA_NODES {
            let limit = limits::METADATA_NODES;
            return fail(self.token.start, format!("this metadata has more than {limit} nodes"));
        }
        if let Some(id) = self.metadata_id() {
            let mention = self.bump();
            let Some(text) = self.scope.metadata_definition(id) else {
                return fail(mention.start, format!("there is no metadata `!{id}`"));
            };
            if debug::is_debug_node(text) {
                return Ok(Metadata::Other);
            }
            return self.nested(|parser| parser.in_definition(text, mention, Self::metadata));
        }
        match self.token.kind {
            Kind::Metadata if self.token.is_quoted() => {
                Ok(Metadata::String(self.bump().name().into()))
            }
            Kind::Punctuation(b'!') => {
                let mut items = Vec::new();
                self.tuple(|parser| parser.metadata().map(|item| items.push(item)))?;
                Ok(Metadata::Tuple(items.into()))
            }
            _ => self.metadata_leaf(),
        }
    }

    /// Checks a node's syntax without following what it refers to.
    pub(super) fn skip_metadata(&mut self) -> Result<()> {
        self.eat_word("distinct");
        match self.token.kind {
            Kind::Metadata => {
                let node = self.bump();
                if node.number().is_none() && !node.is_quoted() {
                    self.skip_parentheses()?;
                }
                Ok(())
            }
            Kind::Punctuation(b'!') => self.tuple(Self::skip_metadata),
            _ => self.metadata_leaf().map(drop),
        }
    }

    fn tuple(&mut self, item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.expect(b'!')?;
        self.expect(b'{')?;
        self.nested(|parser| parser.list(b'}', item))
    }

    fn metadata_leaf(&mut self) -> Result<Metadata> {
        if self.token.kind == Kind::Metadata || self.token.is_word("distinct") {
            return self.skip_metadata().map(|()| Metadata::Other);
        }
        if self.eat_word("null") {
            return Ok(Metadata::Other);
        }
        let ty = self.ty()?;
        let text = self.token.text;
        let known = match self.types.int_bits(ty) {
            _ if matches!(text, "undef" | "poison") => {
                Some(Metadata::Type(self.types.display(ty).to_string().into()))
            }
            Some(1) => Some(Metadata::Int(matches!(text, "true" | "1").into())),
            Some(bits @ ..=64) => numbers::integer(text, bits)
                .map(|words| Metadata::Int(numbers::sign_extend(words[0], bits).into())),
            None if self.types.is_float(ty) => floats::float(text, ty)
                .map(|bits| Metadata::Float(floats::widen(bits, ty).to_bits())),
            _ => None,
        };
        self.skip_operand()?;
        Ok(known.unwrap_or(Metadata::Other))
    }

    /// Skips a value in metadata, where naming a symbol is not a use of it.
    fn skip_operand(&mut self) -> Result<()> {
        let start = self.token.start;
        let mut open = 0u32;
        loop {
            match self.token.kind {
                Kind::Punctuation(b',' | b')' | b'}') if open == 0 => break,
                Kind::Punctuation(b'(' | b'{' | b'[' | b'<') => open += 1,
                Kind::Punctuation(b')' | b'}' | b']' | b'>') if open > 0 => open -= 1,
                Kind::End => return self.expected("`}`"),
                _ => {}
            }
            self.bump();
        }
        if self.token.start == start { self.expected("a value") } else { Ok(()) }
    }
}

fn memory_flags(instruction: &mut Instruction) -> Option<&mut MemoryFlags> {
    match instruction {
        Instruction::Load { access, .. }
        | Instruction::Store { access, .. }
        | Instruction::AtomicRmw { access, .. }
        | Instruction::CmpXchg { access, .. } => Some(&mut access.flags),
        _ => None,
    }
}
