//! Attributes and calling conventions.

use smol_str::SmolStr;

use super::{Parser, Result, cursor::fail, numbers};
use crate::{
    Attribute, Attributes, CallingConvention, IntRange, ParameterAttributes, ParameterFlags,
    lexer::Kind,
};

/// Nothing but this list tells an attribute after a call from the next instruction.
#[rustfmt::skip]
fn is_function_attribute(word: &str) -> bool {
    matches!(
        word,
        "alignstack" | "allockind" | "allocsize" | "alwaysinline" | "argmemonly" | "builtin" | "cold"
        | "convergent" | "coro_elide_safe" | "coro_only_destroy_when_complete"
        | "disable_sanitizer_instrumentation" | "fn_ret_thunk_extern" | "hot" | "hybrid_patchable"
        | "inaccessiblemem_or_argmemonly" | "inaccessiblememonly" | "inlinehint" | "jumptable"
        | "memory" | "minsize" | "mustprogress" | "naked" | "nobuiltin" | "nocallback" | "nocf_check"
        | "nocreateundeforpoison" | "nodivergencesource" | "noduplicate" | "nofree"
        | "noimplicitfloat" | "noinline" | "nomerge" | "nonlazybind" | "noprofile" | "norecurse"
        | "noredzone" | "noreturn" | "nosanitize_bounds" | "nosanitize_coverage" | "nosync"
        | "nounwind" | "null_pointer_is_valid" | "optdebug" | "optforfuzzing" | "optnone" | "optsize"
        | "presplitcoroutine" | "readnone" | "readonly" | "returns_twice" | "safestack"
        | "shadowcallstack" | "skipprofile" | "speculatable" | "speculative_load_hardening" | "ssp"
        | "sspreq" | "sspstrong" | "strictfp" | "uwtable" | "vscale_range" | "willreturn" | "writeonly"
    ) || word.starts_with("sanitize_")
}

/// Attributes of parameters that change no code.
#[rustfmt::skip]
fn is_parameter_hint(word: &str) -> bool {
    matches!(
        word,
        "noundef" | "nocapture" | "captures" | "dereferenceable" | "dereferenceable_or_null"
        | "nofpclass" | "immarg" | "returned" | "nofree" | "initializes" | "writable"
        | "dead_on_unwind" | "dead_on_return" | "allocalign" | "allocptr" | "elementtype" | "noext"
    )
}

impl<'a> Parser<'a> {
    #[inline]
    pub(super) fn calling_convention(&mut self) -> Result<CallingConvention> {
        if let Some(convention) = self.eat_keyword(CallingConvention::from_keyword) {
            return Ok(convention);
        }
        match self.word() {
            word if word.ends_with("cc")
                || word.starts_with("amdgpu_")
                || word.starts_with("ptx_") =>
            {
                fail(self.token.start, format!("the calling convention `{word}` is not supported"))
            }
            _ => Ok(CallingConvention::C),
        }
    }

    #[inline]
    pub(super) fn parameter_attributes(&mut self) -> Result<ParameterAttributes> {
        let mut attributes = ParameterAttributes::default();
        self.eat_word("noundef");
        while matches!(self.token.kind, Kind::Word | Kind::String)
            && self.parameter_attribute(&mut attributes)?
        {}
        Ok(attributes)
    }

    fn parameter_attribute(&mut self, attributes: &mut ParameterAttributes) -> Result<bool> {
        attributes.flags |= match self.word() {
            "" => return self.string_attribute().map(|_| true),
            "signext" => ParameterFlags::SIGNEXT,
            "zeroext" => ParameterFlags::ZEROEXT,
            "inreg" => ParameterFlags::INREG,
            "noalias" => ParameterFlags::NOALIAS,
            "readonly" => ParameterFlags::READONLY,
            "writeonly" => ParameterFlags::WRITEONLY,
            "readnone" => ParameterFlags::READNONE,
            "nonnull" => ParameterFlags::NONNULL,
            "byval" => ParameterFlags::BYVAL,
            "byref" => ParameterFlags::BYREF,
            "sret" => ParameterFlags::SRET,
            "align" | "range" => ParameterFlags::empty(),
            word if is_parameter_hint(word) => {
                self.bump();
                if self.at(b'(') {
                    self.skip_parentheses()?;
                }
                return Ok(true);
            }
            _ => return Ok(false),
        };
        match self.bump().text {
            "byval" | "byref" | "sret" => {
                self.expect(b'(')?;
                attributes.pointee = Some(self.ty()?);
                self.expect(b')')?;
            }
            "align" => {
                let bracketed = self.eat(b'(');
                attributes.align = Some(self.alignment()?);
                if bracketed {
                    self.expect(b')')?;
                }
            }
            "range" => attributes.range = self.range()?.map(Box::new),
            _ => {}
        }
        Ok(true)
    }

    /// `(i32 0, 64)`
    fn range(&mut self) -> Result<Option<IntRange>> {
        self.expect(b'(')?;
        let ty = self.ty()?;
        let bits = self.types.int_bits(ty).filter(|&bits| bits <= 64);
        let mut bound = |after| -> Result<_> {
            let text = self.expect_kind(Kind::Number, "a number")?.text;
            self.expect(after)?;
            Ok(bits.and_then(|bits| Some(numbers::integer(text, bits)?[0])))
        };
        let bounds = bound(b',')?.zip(bound(b')')?);
        Ok(bounds.map(|(start, end)| IntRange { start, end }))
    }

    fn string_attribute(&mut self) -> Result<Attribute> {
        let name = self.string()?;
        Ok(Attribute {
            name,
            value: if self.eat(b'=') { self.string()? } else { SmolStr::default() },
        })
    }

    /// The attributes of a function or call. Mostly they are one group, which is then shared.
    pub(super) fn function_attributes(&mut self) -> Result<Attributes> {
        let (mut first, mut more) = (Attributes::default(), Vec::new());
        loop {
            match self.token.kind {
                Kind::Hash if self.token.number().is_some() => {
                    let group = self.attribute_group()?;
                    if first.as_slice().is_empty() && more.is_empty() {
                        first = group.clone();
                    } else {
                        more.extend_from_slice(group.as_slice());
                    }
                }
                Kind::String => more.push(self.string_attribute()?),
                Kind::Word if is_function_attribute(self.token.text) => {
                    more.push(self.keyword_attribute()?);
                }
                _ if more.is_empty() => return Ok(first),
                _ => return Ok(first.as_slice().iter().cloned().chain(more).collect()),
            }
        }
    }

    /// The inside of `attributes #N = { .. }`, where any word is an attribute.
    pub(super) fn attribute_group_body(&mut self) -> Result<Attributes> {
        self.expect(b'{')?;
        let mut attributes = Vec::new();
        while !self.eat(b'}') {
            attributes.push(match self.token.kind {
                Kind::String => self.string_attribute()?,
                Kind::Word => self.keyword_attribute()?,
                _ => return self.expected("an attribute or `}`"),
            });
        }
        Ok(attributes.into_iter().collect())
    }

    fn keyword_attribute(&mut self) -> Result<Attribute> {
        let name = self.bump().text.into();
        let kind = self.token.kind;
        let value = match kind {
            Kind::Punctuation(b'(') => self.skip_parentheses()?,
            _ if self.eat(b'=') => self.expect_kind(Kind::Number, "a number")?.text,
            _ => "",
        };
        Ok(Attribute { name, value: value.into() })
    }

    /// LLVM takes a missing group as empty. Here it is an error, since a file that has lost its
    /// end would otherwise compile with other budgets.
    fn attribute_group(&mut self) -> Result<&'a Attributes> {
        let token = self.bump();
        let group = token.number().and_then(|id| {
            let id = u32::try_from(id).ok()?;
            if let Some(&group) = self.attribute_groups.get(&id) {
                return Some(group);
            }
            let group = self.scope.attribute_group(id)?;
            self.attribute_groups.insert(id, group);
            Some(group)
        });
        group.map_or_else(
            || {
                fail(
                    token.start,
                    format!("the attribute group `#{}` is missing or has errors", token.text),
                )
            },
            Ok,
        )
    }
}
