//! `.amdhsa_kernel`: a kernel's descriptor, field by field.

use rewave_isa::{
    Target,
    descriptor::{Directive, KernelDescriptor, implied_user_sgprs},
};
use rewave_object::{image::relocation, write::Visibility};

use crate::{
    Assembler, Result,
    expression::{Expression, Symbol},
    resolve::{Field, Fixup},
    text,
};

/// A descriptor that waits for the end of the file, where its expressions have values.
pub(crate) struct Kernel {
    code: Symbol,
    descriptor: Symbol,
    position: (usize, u64),
    settings: Vec<(Directive, Expression, u32)>,
    at: u32,
}

impl Assembler<'_> {
    pub(crate) fn descriptor(&mut self, operands: &str) -> Result<()> {
        let at = self.at;
        let mut settings = Vec::new();
        loop {
            let line = self.input.next_line().ok_or("there is no `.end_amdhsa_kernel` for this")?;
            let (name, value) = text::word(&line.code);
            if name == ".end_amdhsa_kernel" {
                break;
            } else if line.code.is_empty() {
                continue;
            }
            self.at = line.offset;
            let target = self.image.target;
            let directive =
                name.strip_prefix(".amdhsa_").and_then(|it| Directive::named(target, it));
            let setting = match directive {
                None => Err(text::expected("a directive of this target's descriptor", &line.code)),
                Some(directive) if settings.iter().any(|&(other, _, _)| other == directive) => {
                    Err(format!("`{name}` is given twice"))
                }
                Some(directive) => {
                    self.expression(value).map(|it| settings.push((directive, it, self.at)))
                }
            };
            self.note(setting);
            self.at = at;
        }
        let name = text::only_name(operands)?;
        let descriptor = format!("{name}.kd");
        let position = self.position();
        self.label(&descriptor)?;
        self.set_size(&descriptor, &KernelDescriptor::SIZE.to_string())?;
        self.emit(&[0], KernelDescriptor::SIZE as u64)?;
        if self.section().bytes.is_empty() {
            return Err("a descriptor cannot stand in a section of zeroes".into());
        }
        let code = self.symbols.get(&name, at);
        let descriptor = self.symbols.get(&descriptor, at);
        self.fixups.push(Fixup {
            section: position.0,
            offset: position.1 + KernelDescriptor::ENTRY_OFFSET as u64,
            field: Field::Data(8),
            expression: Expression::address(
                code,
                relocation::REL64,
                KernelDescriptor::ENTRY_OFFSET as i64,
            ),
            at,
        });
        self.kernels.push(Kernel { code, descriptor, position, settings, at });
        Ok(())
    }

    pub(crate) fn finish_descriptor(&mut self, kernel: &Kernel) -> Result<()> {
        let code = &mut self.symbols.all[kernel.code];
        let linkage = code.linkage;
        let visibility = code.visibility;
        // The descriptor holds the distance to the code, so the loader must not bind that elsewhere.
        if visibility == Visibility::Default {
            code.visibility = Visibility::Protected;
        }
        code.is_function = true;
        let descriptor = &mut self.symbols.all[kernel.descriptor];
        (descriptor.linkage, descriptor.visibility) = (linkage, visibility);

        let target = self.image.target;
        let mut values = Vec::new();
        for &(directive, ref expression, at) in &kernel.settings {
            self.at = at;
            let value = self.symbols.number(self.evaluate(expression)?)?;
            if !(0..1 << directive.width(target)).contains(&value) {
                return Err(format!("{value} is out of range for `.amdhsa_{}`", directive.name()));
            }
            values.push((directive, value as u32));
        }
        self.at = kernel.at;
        if self.symbols.place(self.symbols.value(kernel.code)).is_none() {
            return Err(format!("the kernel `{}` has no code", self.symbols.all[kernel.code].name));
        }
        check_counts(target, &values)?;
        let bytes = KernelDescriptor::from_directives(target, &values).to_bytes();
        let (section, offset) = kernel.position;
        self.image.sections[section].bytes[offset as usize..][..bytes.len()]
            .copy_from_slice(&bytes);
        Ok(())
    }
}

/// Checks the directives that count registers.
fn check_counts(target: Target, values: &[(Directive, u32)]) -> Result<()> {
    let limits = target.limits();
    let get = |directive| values.iter().find(|it| it.0 == directive).map(|it| it.1);
    let within = |directive: Directive, most: u32| {
        let name = directive.name();
        match get(directive) {
            Some(value) if value <= most => Ok(value),
            Some(value) => Err(format!("`.amdhsa_{name}` is {value}, and can be at most {most}")),
            None => Err(format!("`.amdhsa_{name}` is missing")),
        }
    };
    let vgprs = within(Directive::NextFreeVgpr, target.addressable_vectors())?;
    within(Directive::NextFreeSgpr, limits.addressable_sgprs)?;
    if Directive::AccumOffset.exists_on(target) {
        let offset = within(Directive::AccumOffset, vgprs.max(1).next_multiple_of(4).min(256))?;
        if offset == 0 || offset % 4 != 0 {
            return Err("`.amdhsa_accum_offset` must be a positive multiple of 4".into());
        }
    }
    let implied = implied_user_sgprs(values);
    let user_sgprs = get(Directive::UserSgprCount).unwrap_or(implied);
    let most = limits.max_user_sgprs;
    if !(implied..=most).contains(&user_sgprs) {
        return Err(format!(
            "the inputs take {implied} user SGPRs, of {user_sgprs} and at most {most}"
        ));
    }
    Ok(())
}
