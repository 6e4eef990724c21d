//! `.amdhsa_kernel`: a kernel's descriptor, field by field.

use rewave_isa::{
    Target,
    target::{Family, Features},
};
use rewave_object::{
    image::relocation,
    write::{Descriptor, Visibility},
};

use crate::{
    Assembler, Result,
    expression::Expression,
    resolve::{Field, Fixup},
    symbols::Symbol,
    text,
};

const RSRC3: u32 = 44 * 8;
const RSRC1: u32 = 48 * 8;
const RSRC2: u32 = 52 * 8;
const PROPERTIES: u32 = 56 * 8;
const PRELOAD: u32 = 58 * 8;

/// The directives that stand in the descriptor as they are: name, first bit, width and default.
const FIELDS: [(&str, u32, u32, u32); 42] = [
    ("group_segment_fixed_size", 0, 32, 0),
    ("private_segment_fixed_size", 32, 32, 0),
    ("kernarg_size", 64, 32, 0),
    ("tg_split", RSRC3 + 16, 1, 0),
    ("float_round_mode_32", RSRC1 + 12, 2, 0),
    ("float_round_mode_16_64", RSRC1 + 14, 2, 0),
    ("float_denorm_mode_32", RSRC1 + 16, 2, 0),
    ("float_denorm_mode_16_64", RSRC1 + 18, 2, 3),
    ("dx10_clamp", RSRC1 + 21, 1, 1),
    ("ieee_mode", RSRC1 + 23, 1, 1),
    ("fp16_overflow", RSRC1 + 26, 1, 0),
    ("enable_private_segment", RSRC2, 1, 0),
    ("system_sgpr_workgroup_id_x", RSRC2 + 7, 1, 1),
    ("system_sgpr_workgroup_id_y", RSRC2 + 8, 1, 0),
    ("system_sgpr_workgroup_id_z", RSRC2 + 9, 1, 0),
    ("system_sgpr_workgroup_info", RSRC2 + 10, 1, 0),
    ("system_vgpr_workitem_id", RSRC2 + 11, 2, 0),
    ("exception_fp_ieee_invalid_op", RSRC2 + 24, 1, 0),
    ("exception_fp_denorm_src", RSRC2 + 25, 1, 0),
    ("exception_fp_ieee_div_zero", RSRC2 + 26, 1, 0),
    ("exception_fp_ieee_overflow", RSRC2 + 27, 1, 0),
    ("exception_fp_ieee_underflow", RSRC2 + 28, 1, 0),
    ("exception_fp_ieee_inexact", RSRC2 + 29, 1, 0),
    ("exception_int_div_zero", RSRC2 + 30, 1, 0),
    ("user_sgpr_dispatch_ptr", PROPERTIES + 1, 1, 0),
    ("user_sgpr_queue_ptr", PROPERTIES + 2, 1, 0),
    ("user_sgpr_kernarg_segment_ptr", PROPERTIES + 3, 1, 0),
    ("user_sgpr_dispatch_id", PROPERTIES + 4, 1, 0),
    ("user_sgpr_private_segment_size", PROPERTIES + 6, 1, 0),
    ("uses_dynamic_stack", PROPERTIES + 11, 1, 0),
    ("user_sgpr_kernarg_preload_length", PRELOAD, 7, 0),
    ("user_sgpr_kernarg_preload_offset", PRELOAD + 7, 9, 0),
    ("user_sgpr_private_segment_buffer", PROPERTIES, 1, 0),
    ("user_sgpr_flat_scratch_init", PROPERTIES + 5, 1, 0),
    ("system_sgpr_private_segment_wavefront_offset", RSRC2, 1, 0),
    ("wavefront_size32", PROPERTIES + 10, 1, 1),
    ("workgroup_processor_mode", RSRC1 + 29, 1, 1),
    ("memory_ordered", RSRC1 + 30, 1, 1),
    ("forward_progress", RSRC1 + 31, 1, 1),
    ("shared_vgpr_count", RSRC3, 4, 0),
    ("inst_pref_size", RSRC3 + 4, 8, 0),
    ("round_robin_scheduling", RSRC1 + 21, 1, 0),
];

/// The directives from which fields are computed.
const COUNTS: [&str; 7] = [
    "next_free_vgpr",
    "next_free_sgpr",
    "accum_offset",
    "user_sgpr_count",
    "reserve_vcc",
    "reserve_flat_scratch",
    "reserve_xnack_mask",
];

/// How many user SGPRs each unit of a directive takes.
const USER_SGPRS: [(&str, u32); 8] = [
    ("user_sgpr_private_segment_buffer", 4),
    ("user_sgpr_flat_scratch_init", 2),
    ("user_sgpr_dispatch_ptr", 2),
    ("user_sgpr_queue_ptr", 2),
    ("user_sgpr_kernarg_segment_ptr", 2),
    ("user_sgpr_dispatch_id", 2),
    ("user_sgpr_private_segment_size", 1),
    ("user_sgpr_kernarg_preload_length", 1),
];

fn exists_on(target: Target, directive: &str) -> bool {
    let is_architected = target.has(Features::ARCHITECTED_FLAT_SCRATCH);
    match directive {
        "enable_private_segment" => is_architected,
        "user_sgpr_private_segment_buffer"
        | "user_sgpr_flat_scratch_init"
        | "system_sgpr_private_segment_wavefront_offset"
        | "reserve_flat_scratch" => !is_architected,
        "accum_offset" | "tg_split" => target.has(Features::UNIFIED_AGPRS),
        "user_sgpr_kernarg_preload_length" | "user_sgpr_kernarg_preload_offset" => {
            target.has(Features::KERNARG_PRELOAD)
        }
        "dx10_clamp" | "ieee_mode" => !target.has(Features::FIXED_NAN_MODE),
        "shared_vgpr_count" => target.family() == Family::Gfx11,
        "round_robin_scheduling" => target.family() == Family::Gfx12,
        "wavefront_size32"
        | "workgroup_processor_mode"
        | "memory_ordered"
        | "forward_progress"
        | "inst_pref_size" => target.family() != Family::Gfx9,
        _ => true,
    }
}

/// A descriptor that waits for the end of the file, where its expressions have values.
pub(crate) struct Kernel {
    code: Symbol,
    descriptor: Symbol,
    position: (usize, u64),
    settings: Vec<(&'static str, Expression, u32)>,
    at: u32,
}

impl Assembler<'_> {
    pub(crate) fn descriptor(&mut self, operands: &str) -> Result<()> {
        let (at, mut settings) = (self.at, Vec::new());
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
            let mut names =
                FIELDS.iter().map(|field| field.0).chain(COUNTS).filter(|it| exists_on(target, it));
            let setting = match names.find(|&known| name.strip_prefix(".amdhsa_") == Some(known)) {
                None => Err(text::expected("a directive of this target's descriptor", &line.code)),
                Some(name) if settings.iter().any(|&(other, _, _)| other == name) => {
                    Err(format!("`.amdhsa_{name}` is given twice"))
                }
                Some(name) => self.expression(value).map(|it| settings.push((name, it, self.at))),
            };
            self.note(setting);
            self.at = at;
        }
        let name = text::only_name(operands)?;
        let (descriptor, position) = (format!("{name}.kd"), self.position());
        self.label(&descriptor)?;
        self.set_size(&descriptor, &Descriptor::SIZE.to_string())?;
        self.emit(&[0], Descriptor::SIZE as u64)?;
        if self.section().bytes.is_empty() {
            return Err("a descriptor cannot stand in a section of zeroes".into());
        }
        let (code, descriptor) = (self.symbols.get(&name, at), self.symbols.get(&descriptor, at));
        self.fixups.push(Fixup {
            section: position.0,
            offset: position.1 + Descriptor::ENTRY_OFFSET as u64,
            field: Field::Data(8),
            expression: Expression::address(
                code,
                relocation::REL64,
                Descriptor::ENTRY_OFFSET as i64,
            ),
            at,
        });
        self.kernels.push(Kernel { code, descriptor, position, settings, at });
        Ok(())
    }

    pub(crate) fn finish_descriptor(&mut self, kernel: &Kernel) -> Result<()> {
        let code = &mut self.symbols.all[kernel.code];
        let (linkage, visibility) = (code.linkage, code.visibility);
        // The descriptor holds the distance to the code, so the loader must not bind that elsewhere.
        if visibility == Visibility::Default {
            code.visibility = Visibility::Protected;
        }
        code.is_function = true;
        let descriptor = &mut self.symbols.all[kernel.descriptor];
        (descriptor.linkage, descriptor.visibility) = (linkage, visibility);

        let mut values = Vec::new();
        for (name, expression, at) in &kernel.settings {
            self.at = *at;
            let value = self.symbols.number(self.evaluate(expression)?)?;
            let width = FIELDS.iter().find(|field| field.0 == *name).map_or(16, |field| field.2);
            let is_short = *name == "inst_pref_size" && self.image.target.family() == Family::Gfx11;
            if !(0..1 << if is_short { 6 } else { width }).contains(&value) {
                return Err(format!("{value} is out of range for `.amdhsa_{name}`"));
            }
            values.push((*name, value as u32));
        }
        self.at = kernel.at;
        if self.symbols.place(self.symbols.value(kernel.code)).is_none() {
            return Err(format!("the kernel `{}` has no code", self.symbols.all[kernel.code].name));
        }
        let get = |name: &str| values.iter().find(|value| value.0 == name).map(|value| value.1);
        let target = self.image.target;
        let plain = FIELDS.iter().filter(|field| exists_on(target, field.0)).map(
            |&(name, bit, _, default)| {
                let is_wide = name == "wavefront_size32" && target.wave_size() == 64;
                let is_cu_mode = name == "workgroup_processor_mode" && target.cu_mode;
                (bit, get(name).unwrap_or(if is_wide || is_cu_mode { 0 } else { default }))
            },
        );
        let mut words = [0u32; Descriptor::SIZE / 4];
        for (bit, value) in plain.chain(self.counted_fields(get)?) {
            words[bit as usize / 32] |= value << (bit % 32);
        }
        let (section, offset) = kernel.position;
        self.image.sections[section].bytes[offset as usize..][..Descriptor::SIZE]
            .copy_from_slice(words.map(u32::to_le_bytes).as_flattened());
        Ok(())
    }

    fn counted_fields(&self, get: impl Fn(&str) -> Option<u32>) -> Result<[(u32, u32); 4]> {
        let (target, limits) = (self.image.target, self.image.target.limits());
        let within = |name: &str, most: u32| match get(name) {
            Some(value) if value <= most => Ok(value),
            Some(value) => Err(format!("`.amdhsa_{name}` is {value}, and can be at most {most}")),
            None => Err(format!("`.amdhsa_{name}` is missing")),
        };
        let vgprs =
            within("next_free_vgpr", limits.addressable_vgprs + limits.addressable_agprs)?.max(1);
        let uses_flat_scratch = get("reserve_flat_scratch") != Some(0);
        let sgprs = within("next_free_sgpr", limits.addressable_sgprs)?
            + target.extra_sgprs(get("reserve_vcc") != Some(0), uses_flat_scratch);
        let accum_offset = match exists_on(target, "accum_offset") {
            true => within("accum_offset", vgprs.next_multiple_of(4).min(256))?,
            false => 4,
        };
        if accum_offset == 0 || accum_offset % 4 != 0 {
            return Err("`.amdhsa_accum_offset` must be a positive multiple of 4".into());
        }
        let implied = USER_SGPRS.iter().map(|(name, size)| size * get(name).unwrap_or(0)).sum();
        let user_sgprs = get("user_sgpr_count").unwrap_or(implied);
        if !(implied..=limits.max_user_sgprs).contains(&user_sgprs) {
            let most = limits.max_user_sgprs;
            return Err(format!(
                "the inputs take {implied} user SGPRs, of {user_sgprs} and at most {most}"
            ));
        }
        Ok([
            (RSRC1, vgprs.div_ceil(limits.vgpr_encoding_granule) - 1),
            // Later families give every wave all the SGPRs.
            (
                RSRC1 + 6,
                if target.family() == Family::Gfx9 { sgprs.max(1).div_ceil(8) - 1 } else { 0 },
            ),
            (RSRC3, accum_offset / 4 - 1),
            (RSRC2 + 1, user_sgprs),
        ])
    }
}
