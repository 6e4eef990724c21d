//! Annotations, as attachments and numbered nodes.

use std::fmt::{self, Formatter};

use rewave_graph::Id;

use super::text::{commas, quoted};
use crate::{Annotation, Annotations, Value};

/// The first `!N` of each kind of node. Scope lists start at 0.
pub(super) struct Numbering<'a> {
    annotations: &'a Annotations,
    scopes: usize,
    domains: usize,
    tags: usize,
    types: usize,
    loops: usize,
}

impl<'a> Numbering<'a> {
    pub(super) fn new(annotations: &'a Annotations) -> Self {
        let scopes = annotations.scope_lists.len();
        let domains = scopes + annotations.scopes.len();
        let tags = domains + annotations.domains.len();
        let types = tags + annotations.tbaa_tags.len();
        let loops = types + annotations.tbaa_types.len();
        Self { annotations, scopes, domains, tags, types, loops }
    }

    pub(super) fn attachments(&self, f: &mut Formatter<'_>, instruction: Value) -> fmt::Result {
        self.annotations.of(instruction).try_for_each(|annotation| match annotation {
            Annotation::Tbaa(tag) => write!(f, ", !tbaa !{}", self.tags + tag.index()),
            Annotation::Scopes(list) => write!(f, ", !alias.scope !{}", list.index()),
            Annotation::NoAlias(list) => write!(f, ", !noalias !{}", list.index()),
            Annotation::Loop(id) => write!(f, ", !llvm.loop !{}", self.loops + id.index()),
        })
    }

    pub(super) fn definitions(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.scope_nodes(f)?;
        self.tbaa_nodes(f)?;
        self.loop_nodes(f)
    }

    fn scope_nodes(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (number, scopes) in self.annotations.scope_lists.values().enumerate() {
            let scopes = scopes.iter().map(|scope| format!("!{}", self.scopes + scope.index()));
            writeln!(f, "!{number} = !{{{}}}", commas(scopes))?;
        }
        for (number, scope) in (self.scopes..).zip(self.annotations.scopes.values()) {
            let domain = self.domains + scope.domain.index();
            writeln!(f, "!{number} = distinct !{{!{number}, !{domain}}}")?;
        }
        (self.domains..self.tags)
            .try_for_each(|number| writeln!(f, "!{number} = distinct !{{!{number}}}"))
    }

    fn tbaa_nodes(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (number, tag) in (self.tags..).zip(self.annotations.tbaa_tags.values()) {
            let [base, access] = [tag.base, tag.access].map(|ty| self.types + ty.index());
            let constant = if tag.is_constant { ", i64 1" } else { "" };
            writeln!(f, "!{number} = !{{!{base}, !{access}, i64 {}{constant}}}", tag.offset)?;
        }
        for (number, ty) in (self.types..).zip(self.annotations.tbaa_types.values()) {
            write!(f, "!{number} = !{{!{}", quoted(ty.name.as_bytes()))?;
            for (field, offset) in &ty.fields {
                write!(f, ", !{}, i64 {offset}", self.types + field.index())?;
            }
            f.write_str("}\n")?;
        }
        Ok(())
    }

    fn loop_nodes(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (number, properties) in (self.loops..).zip(self.annotations.loops.values()) {
            write!(f, "!{number} = distinct !{{!{number}")?;
            for property in properties {
                let (name, operand) = property.spelling();
                let operand = operand.map(|number| format!(", i64 {number}")).unwrap_or_default();
                write!(f, ", !{{!{}{operand}}}", quoted(name.as_bytes()))?;
            }
            f.write_str("}\n")?;
        }
        Ok(())
    }
}
