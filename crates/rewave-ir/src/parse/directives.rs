//! The items that are not symbols.

use smol_str::SmolStr;

use super::{ModuleScope, Parser, Result, cursor::fail, scope::EmptyScope};
use crate::{Attributes, Error, Metadata, lexer::Kind};

/// The first fault of an item that is not a symbol. Faults that arise between named types are
/// found where those are used.
pub fn check_item(text: &str, scope: &dyn ModuleScope) -> Option<Error> {
    let mut parser = Parser::new(text, scope);
    parser.is_shallow = true;
    parser.item().and_then(|()| parser.expect_end()).err().map(|error| *error)
}

/// `attributes #0 = { .. }`
pub fn parse_attribute_group(text: &str, scope: &dyn ModuleScope) -> Option<Attributes> {
    Parser::new(text, scope).attribute_group_item().ok()
}

/// The string of `target triple`, `target datalayout` or `source_filename`.
pub fn parse_setting(text: &str, scope: &dyn ModuleScope) -> Option<SmolStr> {
    Parser::new(text, scope).setting().ok()
}

/// The string of `target triple`. It takes no scope, since a scope's architecture follows from it.
pub fn parse_triple(text: &str) -> Option<SmolStr> {
    parse_setting(text, &EmptyScope)
}

/// The nodes of `!name = !{ .. }`. Those with errors are [`Metadata::Other`].
pub fn parse_named_metadata(text: &str, scope: &dyn ModuleScope) -> Vec<Metadata> {
    let mut parser = Parser::new(text, scope);
    let mut nodes = Vec::new();
    parser.bump();
    while parser.token.kind != Kind::End {
        if parser.token.kind == Kind::Metadata {
            nodes.push(parser.metadata().unwrap_or(Metadata::Other));
        }
        parser.bump();
    }
    nodes
}

/// The names and values of `!llvm.module.flags`.
pub fn parse_module_flags(text: &str, scope: &dyn ModuleScope) -> Vec<(SmolStr, Metadata)> {
    let flag = |node: &Metadata| match node.items() {
        [_, Metadata::String(name), value] => Some((name.clone(), value.clone())),
        _ => None,
    };
    parse_named_metadata(text, scope).iter().filter_map(flag).collect()
}

impl Parser<'_> {
    fn item(&mut self) -> Result<()> {
        let first = self.token;
        match (first.kind, first.text) {
            (Kind::Word, "define" | "declare") => self.function_declaration().map(drop),
            (Kind::Word, "attributes") => self.attribute_group_item().map(drop),
            (Kind::Word, "target" | "source_filename") => self.setting().map(drop),
            (Kind::Word, "module") => {
                self.bump();
                self.expect_word("asm")?;
                match self.string()?.trim() {
                    "" => Ok(()),
                    _ => fail(first.start, "module-level inline assembly is not supported"),
                }
            }
            (Kind::Local | Kind::Comdat | Kind::Metadata | Kind::Summary, _) => {
                self.bump();
                self.expect(b'=')?;
                match first.kind {
                    Kind::Local => self.type_body().map(drop),
                    Kind::Metadata => self.skip_metadata(),
                    Kind::Comdat => {
                        self.expect_word("comdat")?;
                        match self.word() {
                            kind @ ("exactmatch" | "largest" | "nodeduplicate" | "samesize") => {
                                fail(self.token.start, format!("`comdat {kind}` is not supported"))
                            }
                            _ => self.expect_word("any"),
                        }
                    }
                    _ => {
                        while self.bump().kind != Kind::End {}
                        Ok(())
                    }
                }
            }
            _ => self.expect_end(),
        }
    }

    fn attribute_group_item(&mut self) -> Result<Attributes> {
        self.bump();
        if self.token.kind != Kind::Hash || self.token.number().is_none() {
            return self.expected("a group's number, such as `#0`");
        }
        self.bump();
        self.expect(b'=')?;
        self.attribute_group_body()
    }

    fn setting(&mut self) -> Result<SmolStr> {
        if self.bump().is_word("target") && !self.eat_word("datalayout") {
            self.expect_word("triple")?;
        }
        self.expect(b'=')?;
        self.string()
    }
}
