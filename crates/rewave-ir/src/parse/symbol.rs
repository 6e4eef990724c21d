//! Variables, aliases, and what they share with functions.

use smol_str::SmolStr;

use super::{Parser, Result, cursor::fail};
use crate::{
    Declaration, DeclarationKind, Initializer, Linkage, Type, VariableFacts, Visibility,
    address_space, lexer::Kind, limits, meaning,
};

impl Parser<'_> {
    pub(super) fn symbol_name(&mut self) -> Result<SmolStr> {
        let token = self.expect_kind(Kind::Global, "a name that starts with `@`")?;
        match std::str::from_utf8(&token.bytes()) {
            Ok(name) if !name.is_empty() && !name.contains('\0') => Ok(name.into()),
            _ => fail(token.start, "a symbol's name is UTF-8, not empty, and has no zero byte"),
        }
    }

    /// Also says whether the linkage was spelled out.
    pub(super) fn linkage_and_visibility(&mut self) -> (Declaration, bool) {
        let linkage = self.eat_keyword(Linkage::from_keyword);
        let dso_local = !self.eat_word("dso_preemptable") && self.eat_word("dso_local");
        let visibility = self.eat_keyword(Visibility::from_keyword).unwrap_or_default();
        let _ = self.eat_word("dllimport") || self.eat_word("dllexport");
        let declaration = Declaration {
            linkage: linkage.unwrap_or_default(),
            visibility,
            dso_local,
            ..Default::default()
        };
        (declaration, linkage.is_some())
    }

    /// One of `section`, `partition`, `comdat` and `align`, if it is next.
    pub(super) fn placement(
        &mut self,
        name: &SmolStr,
        declaration: &mut Declaration,
        align: &mut Option<u32>,
    ) -> Result<bool> {
        if self.eat_word("section") {
            declaration.section = Some(self.string()?);
        } else if self.token.is_word("partition") {
            let start = self.bump().start;
            self.string()?;
            self.note_refusal(start, Err("`partition` is not supported".into()));
        } else if self.eat_word("prefalign") {
            // Only a preference.
            self.expect(b'(')?;
            self.alignment()?;
            self.expect(b')')?;
        } else if self.eat_word("code_model") {
            self.string()?;
        } else if self.eat_word("align") {
            *align = Some(self.alignment()?);
        } else if self.eat_word("comdat") {
            declaration.comdat = Some(name.clone());
            if self.eat(b'(') {
                declaration.comdat =
                    Some(self.expect_kind(Kind::Comdat, "a comdat")?.name().into());
                self.expect(b')')?;
            }
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    pub(super) fn variable_or_alias(&mut self) -> Result<Declaration> {
        let name = self.symbol_name()?;
        self.expect(b'=')?;
        let (mut declaration, spelled) = self.linkage_and_visibility();
        let _ = self.eat_word("unnamed_addr") || self.eat_word("local_unnamed_addr");
        if let word @ ("thread_local" | "ifunc") = self.word() {
            return fail(self.token.start, format!("`{word}` is not supported"));
        }
        declaration.kind = if self.eat_word("alias") {
            self.alias()?
        } else {
            let is_external =
                matches!(declaration.linkage, Linkage::External | Linkage::ExternWeak);
            self.variable(&name, &mut declaration, spelled && is_external)?
        };
        self.expect_end()?;
        Ok(declaration)
    }

    fn alias(&mut self) -> Result<DeclarationKind> {
        self.result_type()?;
        if self.eat(b'(') {
            self.parameter_types()?;
        }
        self.expect(b',')?;
        let start = self.token.start;
        // An expression stands here without its type.
        let value =
            if matches!(self.word(), "getelementptr" | "bitcast" | "addrspacecast" | "inttoptr") {
                let (ty, expression) =
                    self.nested(|parser| parser.constant_expression(Type::PTR))?;
                let constant = crate::Constant::Expression(Box::new(expression));
                self.add_value(ty, crate::ValueKind::Constant(constant), start)
            } else {
                let ty = self.ty()?;
                self.constant(ty)?
            };
        self.verify_constants()?;
        match (self.evaluate(value)?, self.types.address_space(self.values[value].ty)) {
            ((Some(target), offset), Some(address_space)) => {
                Ok(DeclarationKind::Alias { target, offset, address_space })
            }
            _ => fail(start, "an alias stands for the address of a symbol"),
        }
    }

    fn variable(
        &mut self,
        name: &SmolStr,
        declaration: &mut Declaration,
        is_external: bool,
    ) -> Result<DeclarationKind> {
        let space = self.address_space()?.unwrap_or(0);
        self.eat_word("externally_initialized");
        let constant = self.eat_word("constant");
        if !constant {
            self.expect_word("global")?;
        }
        let start = self.token.start;
        let ty = self.ty()?;
        let size = self.types.alloc_size(ty);
        if size > limits::VARIABLE_BYTES {
            return fail(start, format!("this variable is over {} bytes", limits::VARIABLE_BYTES));
        }
        if !is_external && !self.types.is_sized(ty) {
            return fail(start, "this variable's type has no size");
        }
        let value = (!is_external).then(|| self.constant(ty)).transpose()?;
        let initializer = value.map(|value| self.initializer(value)).transpose()?;
        self.variable_contents = Some((ty, value));
        if space == address_space::LDS
            && !matches!(initializer, None | Some(Initializer::Undefined))
        {
            return fail(start, "LDS cannot be initialised: write `poison` or `undef`");
        }

        let mut align = None;
        while self.eat(b',') {
            let is_sanitizer_mark = |word: &str| word.contains("sanitize_").then_some(());
            if self.token.kind == Kind::Metadata {
                let name = self.bump().text;
                self.check_attachment(name)?;
                self.skip_metadata()?;
            } else if self.eat_keyword(is_sanitizer_mark).is_none()
                && !self.placement(name, declaration, &mut align)?
            {
                return self.expected("`align`, `section`, `comdat` or metadata");
            }
        }
        let attributes_start = self.token.start;
        let attributes = self.function_attributes()?;
        self.note_refusal(attributes_start, meaning::check_attributes(&attributes));
        if declaration.section.is_none() {
            let attribute = section_attribute(constant, initializer.as_ref());
            declaration.section = attribute.and_then(|it| attributes.get(it)).map(SmolStr::new);
        }
        let align = align.unwrap_or(self.types.align(ty));
        let facts = VariableFacts { address_space: space, size, align, constant };
        Ok(DeclarationKind::Variable { facts, initializer })
    }
}

/// The attribute in which `#pragma clang section` names the section for a variable of this kind.
fn section_attribute(is_constant: bool, initializer: Option<&Initializer>) -> Option<&'static str> {
    let (has_pointers, is_zero) = match initializer? {
        Initializer::Data { bytes, relocations } => {
            (!relocations.is_empty(), relocations.is_empty() && bytes.iter().all(|&it| it == 0))
        }
        _ => (false, true),
    };
    Some(match (is_constant, has_pointers, is_zero) {
        (true, true, _) => "relro-section",
        (true, false, _) => "rodata-section",
        (false, _, true) => "bss-section",
        (false, _, false) => "data-section",
    })
}
