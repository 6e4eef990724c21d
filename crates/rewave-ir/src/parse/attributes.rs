//! Attributes and calling conventions.

use smol_str::SmolStr;

use super::{Parser, Result, cursor::fail, numbers};
use crate::{
    Attribute, Attributes, CallingConvention, IntRange, ParameterAttributes, ParameterFlags,
    lexer::Kind,
    meaning::{self, Meaning},
};

fn refuse_parameter_attribute<T>(offset: u32, name: &str) -> Result<T> {
    fail(offset, format!("the attribute `{name}` is not supported"))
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
            "" => {
                let start = self.token.start;
                return match self.string_attribute()?.name {
                    name if name.starts_with("amdgpu-") => refuse_parameter_attribute(start, &name),
                    _ => Ok(true),
                };
            }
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
            word => {
                return match meaning::parameter_keyword(word) {
                    None => Ok(false),
                    Some(Meaning::Refused) => refuse_parameter_attribute(self.token.start, word),
                    Some(_) => self.keyword_attribute().map(|_| true),
                };
            }
        };
        match self.bump().text {
            "byval" | "byref" | "sret" => {
                self.expect(b'(')?;
                attributes.pointee = Some(self.ty()?);
                self.expect(b')')?;
            }
            "align" => {
                let bracketed = self.eat(b'(');
                attributes.align = Some(self.promised_alignment()?);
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
        let value = if self.eat(b'=') { self.string()? } else { SmolStr::default() };
        Ok(Attribute { name, value, is_keyword: false })
    }

    /// The attributes of a function or call. Mostly they are one group, which is then shared.
    pub(super) fn function_attributes(&mut self) -> Result<Attributes> {
        let mut first = Attributes::default();
        let mut more = Vec::new();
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
                // Nothing but the list tells an attribute after a call from the next instruction.
                Kind::Word if meaning::function_keyword(self.token.text).is_some() => {
                    more.push(self.keyword_attribute()?);
                }
                _ if more.is_empty() => return Ok(first),
                _ => return Ok(first.as_slice().iter().cloned().chain(more).collect()),
            }
        }
    }

    /// Refuses those that would be ignored. They belong to what stands at `offset`.
    pub(super) fn check_attributes(&mut self, attributes: &Attributes, offset: u32) -> Result<()> {
        // A function's calls share a few groups.
        if self.checked_attributes.iter().any(|checked| checked.is_same_list(attributes)) {
            return Ok(());
        }
        meaning::check_attributes(attributes).or_else(|message| fail(offset, message))?;
        if self.checked_attributes.len() < self.checked_attributes.inline_size() {
            self.checked_attributes.push(attributes.clone());
        }
        Ok(())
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
        Ok(Attribute { name, value: value.into(), is_keyword: true })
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
