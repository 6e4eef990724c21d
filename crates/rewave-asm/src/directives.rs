//! Hands each directive to the part that knows it.

use rewave_isa::{Target, target::Triple};
use rewave_object::write::{Linkage, Visibility};

use crate::{Assembler, Result, metadata, text};

/// What a target id does not tell. The wave size decides how the instructions before
/// them read.
#[derive(Clone, Copy)]
pub(crate) struct Modes {
    wide_waves: bool,
    cu_mode: bool,
}

impl Modes {
    pub(crate) fn find(text: &str, requested: Option<Target>) -> Modes {
        let is_off = |directive: &str| {
            let found = memchr::memmem::find(text.as_bytes(), directive.as_bytes());
            found.is_some_and(|at| text::word(text[at + directive.len()..].trim_start()).0 == "0")
        };
        Modes {
            wide_waves: is_off(".amdhsa_wavefront_size32")
                || requested.is_some_and(|it| it.wide_waves),
            cu_mode: requested.is_some_and(|it| it.cu_mode),
        }
    }
}

impl Assembler<'_> {
    pub(crate) fn directive(&mut self, name: &str, operands: &str, comment: &str) -> Result<()> {
        match name {
            ".loc" => self.location(operands, comment),
            ".file" => self.file(operands),
            ".set" | ".equ" | ".equiv" => {
                let (symbol, value) = text::name_and_rest(operands)?;
                self.assign(&symbol, value)
            }
            ".globl" | ".global" => self.mark(operands, |it| it.linkage = Some(Linkage::External)),
            ".weak" => self.mark(operands, |it| it.linkage = Some(Linkage::Weak)),
            ".local" => self.mark(operands, |it| it.linkage = Some(Linkage::Internal)),
            ".protected" => self.mark(operands, |it| it.visibility = Visibility::Protected),
            ".hidden" | ".internal" => self.mark(operands, |it| it.visibility = Visibility::Hidden),
            ".type" => {
                let (symbol, kind) = text::name_and_rest(operands)?;
                let symbol = self.symbols.get(&symbol, self.at);
                self.symbols.all[symbol].is_function =
                    kind.contains("function") || kind == "STT_FUNC";
                Ok(())
            }
            ".size" => {
                let (symbol, size) = text::name_and_rest(operands)?;
                self.set_size(&symbol, size)
            }
            ".amdgcn_target" => self.target(operands),
            ".amdhsa_code_object_version" => match self.constant(operands)? {
                version @ 4..=6 => {
                    self.image.code_object_version = version as u32;
                    Ok(())
                }
                version => Err(format!("code object version {version} is not supported")),
            },
            ".amdhsa_kernel" => self.descriptor(operands),
            ".amdgpu_metadata" => {
                let document = metadata::pack(self.input.verbatim(".end_amdgpu_metadata")?)?;
                self.image.metadata.push(document);
                Ok(())
            }
            ".error" | ".err" => {
                let message =
                    text::string(operands).map_or("`.error` is reached".into(), |it| it.0);
                Err(String::from_utf8_lossy(&message).into())
            }
            ".end" => {
                self.input.stop();
                Ok(())
            }
            ".ident" | ".addrsig" | ".addrsig_sym" | ".extern" | ".warning" | ".print" => Ok(()),
            _ if name.starts_with(".cfi_") => Ok(()),
            _ => self
                .conditional(name, operands)
                .or_else(|| self.expansion(name, operands))
                .or_else(|| self.section_directive(name, operands))
                .unwrap_or_else(|| self.data_directive(name, operands)),
        }
    }

    pub(crate) fn set_size(&mut self, name: &str, size: &str) -> Result<()> {
        let size = self.expression(size)?;
        let symbol = self.symbols.get(name, self.at);
        self.symbols.all[symbol].size = Some((size, self.at));
        Ok(())
    }

    pub(crate) fn set_target(&mut self, target: Target) {
        let wide = if self.modes.wide_waves { target.with_wave_size(64) } else { None };
        self.image.target = wide.unwrap_or(target).with_cu_mode(self.modes.cu_mode);
        self.symbols.predefine(target);
    }

    /// Nothing can be read for another target than ours, so a mismatch ends the file.
    fn target(&mut self, operands: &str) -> Result<()> {
        let id = text::only_name(operands)?;
        // The processor follows the triple's four parts.
        let named = match (Triple::parse(&id), id.splitn(5, '-').nth(4)) {
            (Some(_), Some(id)) => id.parse::<Target>().map_err(|error| error.to_string()),
            _ => Err(format!("`{id}` is not supported: only `amdgcn-amd-amdhsa` is")),
        };
        let target = named.and_then(|named| match self.requested {
            Some(requested) if requested.processor != named.processor => {
                Err(format!("this assembly is for {named}, not {requested}"))
            }
            _ => Ok(named),
        });
        let target = target.inspect_err(|_| self.input.stop())?;
        self.set_target(target);
        Ok(())
    }
}
