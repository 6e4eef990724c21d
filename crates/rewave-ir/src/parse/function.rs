//! A function's header and body.

use std::mem::take;

use smol_str::SmolStr;

use super::{
    Parser, Result,
    cursor::fail,
    locals::Locals,
    metadata::{Attached, Attachment},
};
use crate::{
    Attributes, Block, CalleeTraits, Declaration, DeclarationKind, Function, Instruction,
    Parameter, Signature, Type, Value, ValueKind,
    lexer::{Kind, Lexer, Token, line_end},
    limits, meaning,
};

struct Header {
    name: SmolStr,
    declaration: Declaration,
    signature: Signature,
    attributes: Attributes,
    align: Option<u32>,
    metadata: Vec<Attachment>,
}

/// The blocks read so far.
#[derive(Default)]
struct Body {
    layout: Vec<Block>,
    /// The last block, until its terminator.
    open: Option<Block>,
    instructions: Vec<Value>,
    /// The last statement had an error, and may have been a terminator.
    after_error: bool,
}

impl<'a> Parser<'a> {
    pub(super) fn function_declaration(&mut self) -> Result<Declaration> {
        let has_body = self.token.is_word("define");
        let mut header = self.header()?;
        // A definition's attachments are read with its body.
        if !has_body {
            self.function_attachments(&mut header.metadata)?;
            self.expect_end()?;
            self.note_refusal(self.positions.name, meaning::check_declared(&header.attributes));
        }
        let Header { declaration, signature, attributes, .. } = header;
        let kernel = signature.convention.is_kernel();
        let unused_inputs = attributes.unused_inputs();
        let target = attributes.target_request().map(Box::new);
        let keeps_type = signature.parameters.first().is_some_and(|it| it.ty == signature.result);
        let mut traits = attributes.callee_traits();
        traits.set(CalleeTraits::KEEPS_TYPE, keeps_type);
        let kind = DeclarationKind::Function { kernel, unused_inputs, traits, has_body, target };
        Ok(Declaration { kind, ..declaration })
    }

    pub(super) fn signature(&mut self) -> Result<Signature> {
        Ok(self.header()?.signature)
    }

    /// `None` if the body has errors, which are then in `self.errors`.
    pub(super) fn function(&mut self) -> Result<Option<Function>> {
        /// Few functions have less text than this for each value.
        const BYTES_PER_VALUE: usize = 32;
        self.locals = Locals::for_text(self.lexer.text);
        self.values = la_arena::Arena::with_capacity(self.lexer.text.len() / BYTES_PER_VALUE);
        self.positions.values.reserve(self.lexer.text.len() / BYTES_PER_VALUE);
        self.simple_constants.reserve((self.lexer.text.len() / (8 * BYTES_PER_VALUE)).min(200));

        let Header { name, declaration, signature, attributes, align, mut metadata } =
            self.header()?;
        if self.token.kind == Kind::Word {
            let word = self.token.text;
            return fail(self.token.start, format!("the attribute `{word}` is not known"));
        }
        self.check_attributes(&attributes, self.positions.name)?;
        self.function_attachments(&mut metadata)?;
        for Attachment { name, start, .. } in &metadata {
            meaning::check_attachment(name).or_else(|message| fail(*start, message))?;
        }
        let layout = self.body()?;
        if !self.errors.is_empty() {
            return Ok(None);
        }
        // Shrinking in place may free nothing, whereas a move leaves the room to the next function.
        let mut values = la_arena::Arena::with_capacity(self.values.len());
        values.extend(take(&mut self.values).into_iter().map(|(_, data)| data));
        Ok(Some(Function {
            name,
            linkage: declaration.linkage,
            visibility: declaration.visibility,
            align,
            signature,
            attributes,
            metadata: metadata.into_iter().map(|it| (it.name, it.node)).collect(),
            types: take(&mut self.types),
            values,
            blocks: take(&mut self.locals.blocks),
            layout: layout.into(),
            globals: take(&mut self.globals),
            annotations: self.annotations.take().map(|reader| reader.finish()).unwrap_or_default(),
        }))
    }

    /// Up to the attachments that may end it.
    fn header(&mut self) -> Result<Header> {
        let has_body = self.bump().is_word("define");
        let mut metadata = Vec::new();
        let mut align = None;
        self.function_attachments(&mut metadata)?;
        let (mut declaration, _) = self.linkage_and_visibility();
        let convention = self.calling_convention()?;
        let result_attributes = self.parameter_attributes()?;
        let result = self.result_type()?;
        self.positions.name = self.token.start;
        let name = self.symbol_name()?;
        if has_body && name.starts_with("llvm.") {
            return fail(self.positions.name, "names that start with `llvm.` are for intrinsics");
        }
        let (parameters, variadic) = self.parameters(convention.is_kernel())?;
        if convention.is_kernel() && (result != Type::VOID || variadic) {
            return fail(self.positions.name, "a kernel returns `void` and is not variadic");
        }
        let _ = self.eat_word("unnamed_addr") || self.eat_word("local_unnamed_addr");
        if self.address_space()?.is_some_and(|space| space != 0) {
            return fail(self.positions.name, "functions are in address space 0");
        }
        let attributes = self.function_attributes()?;
        while self.placement(&name, &mut declaration, &mut align)? {}
        let implicit = || attributes.get("implicit-section-name").map(SmolStr::new);
        declaration.section = declaration.section.or_else(implicit);
        if let word @ ("gc" | "prefix" | "prologue") = self.word() {
            return fail(self.token.start, format!("`{word}` on a function is not supported"));
        }
        // Nothing can unwind here, so the routine is never called.
        if self.eat_word("personality") {
            self.ty()?;
            self.expect_kind(Kind::Global, "a function's name")?;
        }
        let signature = Signature { convention, parameters, variadic, result, result_attributes };
        Ok(Header { name, declaration, signature, attributes, align, metadata })
    }

    fn parameters(&mut self, kernel: bool) -> Result<(Box<[Parameter]>, bool)> {
        let mut parameters = Vec::new();
        let mut variadic = false;
        self.expect(b'(')?;
        self.list(b')', |parser| {
            if variadic {
                return parser.expected("nothing after `...`");
            }
            variadic = parser.eat_word("...");
            if !variadic {
                let start = parser.token.start;
                let ty = parser.ty()?;
                let attributes = parser.parameter_attributes()?;
                let name = (parser.token.kind == Kind::Local).then(|| parser.bump());
                if kernel {
                    let name = name.filter(|name| name.number().is_none());
                    parser.positions.parameter_names.push(name.map(|name| name.name().into()));
                }
                let kind = ValueKind::Parameter(parameters.len() as u32);
                let value = parser.define_value(name, ty, kind, start)?;
                parameters.push(Parameter { value, ty, attributes });
            }
            Ok(())
        })?;
        Ok((parameters.into(), variadic))
    }

    fn body(&mut self) -> Result<Vec<Block>> {
        self.expect(b'{')?;
        let mut body = Body::default();
        while !self.at(b'}') {
            if self.token.kind == Kind::End {
                return if body.after_error { Ok(body.layout) } else { self.expected("`}`") };
            }
            let start = self.token.start;
            body.after_error = self.recover(|parser| parser.statement(&mut body)).is_none();
            if body.after_error {
                if self.errors.len() >= limits::ERRORS_PER_FUNCTION {
                    return Ok(body.layout);
                }
                self.skip_statement(start);
            }
        }
        if !body.after_error && (body.open.is_some() || body.layout.is_empty()) {
            return self.unterminated_block();
        }
        self.bump();
        let room = limits::ERRORS_PER_FUNCTION - self.errors.len();
        self.errors.extend(self.locals.undefined().take(room));
        Ok(body.layout)
    }

    fn unterminated_block<T>(&self) -> Result<T> {
        self.expected("the block to end with `ret`, `br`, `switch` or `unreachable`")
    }

    /// Resumes at the line after the one on which a faulty statement started.
    fn skip_statement(&mut self, start: u32) {
        let text = self.lexer.text;
        let mut first = Lexer::at(text, start as usize);
        if first.next().kind == Kind::Label {
            self.lexer = first;
        } else {
            let next_line = line_end(text.as_bytes(), first.position);
            if self.token.start as usize > next_line {
                return;
            }
            self.lexer.position = next_line;
        }
        self.bump();
    }

    fn statement(&mut self, body: &mut Body) -> Result<()> {
        let start = self.token.start;
        match self.token.kind {
            Kind::Label => {
                if body.open.is_some() && !body.after_error {
                    self.recover(|parser| parser.unterminated_block::<()>());
                }
                let name = self.bump();
                return self.open_block(body, Some(name), start);
            }
            Kind::Hash if self.token.text.starts_with("dbg_") => {
                self.bump();
                self.positions.debug_records.push(start);
                return self.skip_parentheses().map(drop);
            }
            _ if body.open.is_none() => self.open_block(body, None, start)?,
            _ => {}
        }
        let name = (self.token.kind == Kind::Local).then_some(self.token);
        self.named_instruction(body, name, start).inspect_err(|_| {
            if let Some(name) = name {
                self.locals.mark_broken(name);
            }
        })
    }

    fn open_block(&mut self, body: &mut Body, name: Option<Token<'a>>, start: u32) -> Result<()> {
        let block = self.define_block(name, start)?;
        body.layout.push(block);
        body.open = Some(block);
        Ok(())
    }

    #[inline]
    fn named_instruction(
        &mut self,
        body: &mut Body,
        name: Option<Token<'a>>,
        start: u32,
    ) -> Result<()> {
        if name.is_some() {
            self.bump_and_expect(b'=')?;
        }
        let Some((ty, mut instruction)) = self.instruction()? else {
            self.positions.debug_records.push(start);
            return self.attachments(Type::VOID, &mut Instruction::Unreachable).map(drop);
        };
        let attached =
            if self.at(b',') { Some(self.attachments(ty, &mut instruction)?) } else { None };
        let ends_block = instruction.is_terminator();
        let value = self.define_value(name, ty, ValueKind::Instruction(instruction), start)?;
        if let Some(Attached { location, annotations }) = &attached {
            self.positions.debug_locations.extend(location.map(|id| (value, id)));
            annotations.iter().for_each(|&each| self.annotation_reader().attach(value, each));
        }
        body.instructions.push(value);
        if ends_block && let Some(block) = body.open.take() {
            self.locals.blocks[block].instructions = body.instructions[..].into();
            body.instructions.clear();
        }
        Ok(())
    }
}
