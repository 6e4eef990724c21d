//! Sections, and the directives that put data in them.

use rewave_object::image::{Section, SectionKind};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::{
    Assembler, Result,
    resolve::{Field, Fixup},
    text,
};

/// The most code and initialised data in a file.
const MOST_BYTES: u64 = 1 << 30;
const MOST_ZEROES: u64 = 1 << 40;
/// `s_nop 0`, which pads code.
pub(crate) const NOP: [u8; 4] = 0xbf80_0000_u32.to_le_bytes();

#[derive(Default)]
pub(crate) struct Sections {
    current: usize,
    previous: usize,
    pushed: Vec<usize>,
    by_name: FxHashMap<(SmolStr, Option<SmolStr>), usize>,
    is_debug: bool,
    stored: u64,
}

impl Sections {
    pub(crate) fn is_debug(&self) -> bool {
        self.is_debug
    }
}

fn kind_by_name(name: &str) -> SectionKind {
    match name.split('.').nth(1) {
        Some("text") => SectionKind::Code,
        Some("rodata") => SectionKind::Constants,
        Some("data") => SectionKind::Variables,
        Some("bss") => SectionKind::Zeroes,
        _ => SectionKind::NotLoaded,
    }
}

impl Assembler<'_> {
    pub(crate) fn section(&mut self) -> &mut Section {
        &mut self.image.sections[self.sections.current]
    }

    pub(crate) fn position(&self) -> (usize, u64) {
        (self.sections.current, self.image.sections[self.sections.current].size)
    }

    pub(crate) fn switch_section(
        &mut self,
        name: &str,
        kind: Option<SectionKind>,
        comdat: Option<SmolStr>,
    ) {
        let all = &mut self.image.sections;
        let index =
            *self.sections.by_name.entry((name.into(), comdat.clone())).or_insert_with(|| {
                let kind = kind.unwrap_or_else(|| kind_by_name(name));
                all.push(Section {
                    name: name.into(),
                    kind,
                    comdat,
                    align: 1,
                    ..Section::default()
                });
                all.len() - 1
            });
        self.enter_section(index);
    }

    fn enter_section(&mut self, index: usize) {
        self.sections.previous = std::mem::replace(&mut self.sections.current, index);
        self.sections.is_debug = self.section().name.starts_with(".debug_");
    }

    /// `name, "flags", @type, entry size, group`
    fn named_section(&mut self, operands: &str) -> Result<()> {
        let items = text::list(operands);
        let item = |index: usize| items.get(index).map(|item| item.trim_matches('"'));
        let name = item(0).ok_or_else(|| text::expected("a section's name", ""))?;
        let flags = item(1).filter(|flags| !flags.starts_with('#'));
        let has = |flag| flags.is_some_and(|flags| flags.contains(flag));
        let kind = match item(2) {
            _ if !has('a') => None,
            Some("@nobits" | "%nobits") => Some(SectionKind::Zeroes),
            _ if has('x') => Some(SectionKind::Code),
            _ if has('w') => Some(SectionKind::Variables),
            _ => Some(SectionKind::Constants),
        };
        let comdat = item(3 + usize::from(has('M'))).filter(|_| has('G'));
        self.switch_section(name, kind, comdat.map(Into::into));
        Ok(())
    }

    /// Appends `count` bytes of a repeating pattern.
    pub(crate) fn emit(&mut self, pattern: &[u8], count: u64) -> Result<()> {
        let section = &mut self.image.sections[self.sections.current];
        if section.kind == SectionKind::Zeroes {
            if pattern.iter().any(|&byte| byte != 0) {
                return Err(format!("the section `{}` can hold only zeroes", section.name));
            }
            let size = section.size.checked_add(count).filter(|&size| size <= MOST_ZEROES);
            section.size = size.ok_or("this passes the limit of 1 TiB for a section")?;
            return Ok(());
        }
        if count > MOST_BYTES - self.sections.stored {
            return Err("this passes the limit of 1 GiB of code and data".into());
        }
        if count == pattern.len() as u64 {
            section.bytes.extend_from_slice(pattern);
        } else {
            section.bytes.extend(pattern.iter().cycle().take(count as usize));
        }
        section.size += count;
        self.sections.stored += count;
        Ok(())
    }

    fn align(&mut self, to: u64, fill: Option<&[u8]>, most: Option<u64>) -> Result<()> {
        if !to.is_power_of_two() || to > MOST_BYTES {
            return Err("the alignment is no power of two up to 1 GiB".into());
        }
        let section = self.section();
        section.align = section.align.max(to);
        let gap = section.size.next_multiple_of(to) - section.size;
        let is_code = section.kind == SectionKind::Code;
        match fill {
            _ if most.is_some_and(|most| gap > most) => Ok(()),
            None | Some([0]) if is_code => {
                self.emit(&[0], gap % 4)?;
                self.emit(&NOP, gap - gap % 4)
            }
            _ => self.emit(fill.unwrap_or(&[0]), gap),
        }
    }

    /// The numbers of a list, some of which may be left out.
    fn numbers(&mut self, operands: &str) -> Result<(u64, Option<i64>, Option<i64>)> {
        let items = text::list(operands);
        let first = self.count(items.first().unwrap_or(&""))?;
        let mut optional = |index: usize| {
            items.get(index).filter(|item| !item.is_empty()).map(|it| self.constant(it)).transpose()
        };
        Ok((first, optional(1)?, optional(2)?))
    }

    fn integers(&mut self, size: u8, operands: &str) -> Result<()> {
        for item in text::list(operands) {
            let (expression, (section, offset)) = (self.expression(item)?, self.position());
            let field = Field::Data(size);
            if expression.symbols().next().is_none() {
                let value = self.symbols.number(self.evaluate(&expression)?)?;
                self.emit(&field.fit(value)?[..size.into()], size.into())?;
            } else {
                self.emit(&[1], size.into())?;
                self.fixups.push(Fixup { section, offset, field, expression, at: self.at });
            }
        }
        Ok(())
    }

    /// `.comm name, size, alignment`. On this target the alignment is an exponent of two.
    fn common(&mut self, operands: &str) -> Result<()> {
        let (name, rest) = text::name_and_rest(operands)?;
        let (size, exponent, _) = self.numbers(rest)?;
        let exponent = u32::try_from(exponent.unwrap_or(0)).ok();
        let align = exponent.and_then(|exponent| 1u64.checked_shl(exponent)).unwrap_or(0);
        let before = self.sections.current;
        let size_text = size.to_string();
        self.switch_section(&format!(".bss.{name}"), None, None);
        let defined = self.align(align, None, None).and_then(|()| {
            self.label(&name)?;
            self.set_size(&name, &size_text)?;
            self.emit(&[0], size)
        });
        self.enter_section(before);
        defined
    }

    /// `None` unless the directive changes the section.
    pub(crate) fn section_directive(&mut self, name: &str, operands: &str) -> Option<Result<()>> {
        match name {
            ".text" | ".data" | ".bss" | ".rodata" => self.switch_section(name, None, None),
            ".section" => return Some(self.named_section(operands)),
            ".pushsection" => {
                self.sections.pushed.push(self.sections.current);
                return Some(self.named_section(operands));
            }
            ".popsection" => match self.sections.pushed.pop() {
                Some(index) => self.enter_section(index),
                None => return Some(Err("`.popsection` has no `.pushsection`".into())),
            },
            ".previous" => self.enter_section(self.sections.previous),
            ".comm" | ".lcomm" => return Some(self.common(operands)),
            _ => return None,
        }
        Some(Ok(()))
    }

    pub(crate) fn data_directive(&mut self, name: &str, operands: &str) -> Result<()> {
        match name {
            // Debug information is not kept, and `.loc` has told the lines.
            _ if self.sections.is_debug => Ok(()),
            ".byte" | ".1byte" => self.integers(1, operands),
            ".short" | ".2byte" | ".hword" | ".value" => self.integers(2, operands),
            ".long" | ".4byte" | ".int" => self.integers(4, operands),
            ".quad" | ".8byte" => self.integers(8, operands),
            ".float" | ".single" | ".double" => text::list(operands).iter().try_for_each(|item| {
                let bytes = match name {
                    ".double" => item.parse().map(|it: f64| it.to_le_bytes().to_vec()),
                    _ => item.parse().map(|it: f32| it.to_le_bytes().to_vec()),
                };
                let bytes = bytes.map_err(|_| text::expected("a number", item))?;
                self.emit(&bytes, bytes.len() as u64)
            }),
            ".ascii" | ".asciz" | ".string" => text::list(operands).iter().try_for_each(|item| {
                let (mut bytes, _) = text::string(item)?;
                bytes.extend((name != ".ascii").then_some(0));
                self.emit(&bytes, bytes.len() as u64)
            }),
            ".zero" | ".space" | ".skip" => {
                let (count, fill, _) = self.numbers(operands)?;
                self.emit(&[fill.unwrap_or(0) as u8], count)
            }
            ".fill" => {
                let (count, size, value) = self.numbers(operands)?;
                let size = size.unwrap_or(1).clamp(0, 8) as usize;
                let pattern = u64::from(value.unwrap_or(0) as u32).to_le_bytes();
                self.emit(&pattern[..size], count.saturating_mul(size as u64))
            }
            ".p2align" | ".p2alignl" | ".align" | ".balign" | ".balignl" => {
                let (amount, fill, most) = self.numbers(operands)?;
                let to = if name.starts_with(".p2") { 1 << amount.min(63) } else { amount.max(1) };
                let fill = fill.map(i64::to_le_bytes);
                let size = if name.ends_with('l') { 4 } else { 1 };
                self.align(to, fill.as_ref().map(|it| &it[..size]), most.map(|most| most as u64))
            }
            _ => Err(format!("the directive `{name}` is not supported")),
        }
    }
}
