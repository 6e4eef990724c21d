//! Assembly from which llvm-mc makes the same object file.

use std::fmt::{self, Display, Write};

use rewave_isa::{Inst, decode};

use super::plan::{
    CACHE_LINE, Comdats, Content, Entry, NOP, PREFETCHED_LINES, Plan, Relocation, RelocationKind,
    SectionKind,
};
use super::{Function, Linkage, Module, Resources, Variable, Visibility, WriteError, metadata};

pub fn assembly(module: &Module<'_>) -> Result<Vec<u8>, WriteError> {
    let plan = Plan::new(module, Comdats::Keep)?;
    check_names(&plan)?;
    let mut printer = Printer { plan: &plan, out: String::new(), section: None };
    printer.module(module).expect("a string takes any text");
    Ok(printer.out.into_bytes())
}

/// llvm-mc has no escape for a line break in a name, and reads none at all in `.amdhsa_kernel`.
fn check_names(plan: &Plan<'_>) -> Result<(), WriteError> {
    let symbols = plan
        .symbols
        .iter()
        .map(|entry| (&*entry.name, matches!(entry.content, Content::Descriptor(..))));
    let comdats = plan.sections.iter().filter_map(|section| Some((section.comdat?, true)));
    let is_unspellable = |&(name, is_raw): &(&str, bool)| {
        name.contains(['\n', '\r']) || is_raw && name.contains(['"', '\\'])
    };
    match symbols.chain(comdats).find(is_unspellable) {
        Some((name, _)) => Err(WriteError::Unspellable { name: name.into(), format: "assembly" }),
        None => Ok(()),
    }
}

/// A symbol's name, quoted if it must be.
struct Name<'a>(&'a str);

impl Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = matches!(self.0.as_bytes(), [b'.', b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] | [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..])
            && self.0.bytes().all(|c| c.is_ascii_alphanumeric() || b"_.$".contains(&c));
        if is_plain {
            return f.write_str(self.0);
        }
        write!(f, "\"{}\"", self.0.replace('\\', "\\\\").replace('"', "\\\""))
    }
}

/// The expression that a relocation stands for.
struct Expression<'a>(&'a Plan<'a>, &'a Relocation);

impl Display for Expression<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Relocation { kind, target, addend, .. } = *self.1;
        let specifier = match kind {
            RelocationKind::Value => return write!(f, "lit({:#x})", addend as u32),
            RelocationKind::Abs64 => "",
            RelocationKind::Rel64 => "@rel64",
            RelocationKind::GotLo => "@gotpcrel32@lo",
            RelocationKind::GotHi => "@gotpcrel32@hi",
            RelocationKind::RelLo => "@rel32@lo",
            RelocationKind::RelHi => "@rel32@hi",
        };
        // Always a sum: llvm-mc takes a difference for an absolute value.
        write!(f, "{}{specifier}+{addend}", Name(&self.0.symbols[target].name))
    }
}

struct Printer<'a> {
    plan: &'a Plan<'a>,
    out: String,
    section: Option<usize>,
}

impl Printer<'_> {
    fn module(&mut self, module: &Module<'_>) -> fmt::Result {
        let plan = self.plan;
        writeln!(self.out, "\t.amdgcn_target \"{}\"", metadata::target_id(module))?;
        writeln!(self.out, "\t.amdhsa_code_object_version {}", module.code_object_version)?;
        for (index, entry) in plan.symbols.iter().enumerate() {
            self.out.push('\n');
            self.symbol(index, entry)?;
        }
        self.out.push('\n');
        self.enter(SectionKind::Text as usize)?;
        writeln!(self.out, "\t.p2alignl {}, {NOP:#x}", CACHE_LINE.ilog2())?;
        writeln!(self.out, "\t.fill {}, 4, {NOP:#x}\n", PREFETCHED_LINES * CACHE_LINE / 4)?;
        writeln!(self.out, "\t.section .AMDGPU.gpr_maximums,\"\",@progbits")?;
        let maxima = module.maxima;
        for (name, value) in [
            ("vgpr", maxima.num_vgpr),
            ("agpr", maxima.num_agpr),
            ("sgpr", maxima.numbered_sgpr),
            ("named_barrier", 0),
        ] {
            writeln!(self.out, "\t.set amdgpu.max_num_{name}, {value}")?;
        }
        self.out.push_str("\n\t.amdgpu_metadata\n");
        metadata::write_yaml(&plan.metadata, &mut self.out)?;
        self.out.write_str("\t.end_amdgpu_metadata\n")
    }

    fn enter(&mut self, index: usize) -> fmt::Result {
        if self.section.replace(index) == Some(index) {
            return Ok(());
        }
        let section = &self.plan.sections[index];
        let (rights, kind) = match section.kind {
            SectionKind::Rodata => ("a", "progbits"),
            SectionKind::Text => ("ax", "progbits"),
            SectionKind::RelocatedRodata | SectionKind::Data => ("aw", "progbits"),
            SectionKind::Bss => ("aw", "nobits"),
        };
        write!(self.out, "\t.section {},", Name(&section.name()))?;
        match section.comdat {
            Some(comdat) => writeln!(self.out, "\"{rights}G\",@{kind},{},comdat", Name(comdat)),
            None => writeln!(self.out, "\"{rights}\",@{kind}"),
        }
    }

    fn symbol(&mut self, index: usize, entry: &Entry<'_>) -> fmt::Result {
        let name = Name(&entry.name);
        if let Some((section, _)) =
            entry.place.filter(|_| !matches!(entry.content, Content::Alias { .. }))
        {
            self.enter(section)?;
            writeln!(self.out, "\t.p2align {}", entry.align.ilog2())?;
        }
        if let Content::Descriptor(descriptor, kernel) = entry.content {
            writeln!(self.out, "\t.amdhsa_kernel {}", Name(&self.plan.symbols[kernel].name))?;
            descriptor
                .directives(self.plan.target)
                .try_for_each(|(name, value)| writeln!(self.out, "\t\t.amdhsa_{name} {value}"))?;
            return self.out.write_str("\t.end_amdhsa_kernel\n");
        }
        self.attributes(entry)?;
        match entry.content {
            Content::Import | Content::Descriptor(..) => return Ok(()),
            Content::Alias { target, offset } => writeln!(
                self.out,
                "\t.set {name}, {}+{offset}",
                Name(&self.plan.symbols[target].name)
            )?,
            _ => writeln!(self.out, "{name}:")?,
        }
        match entry.content {
            Content::Function(function) => self.code(index, entry, &function.code.bytes)?,
            Content::Variable(variable) => self.initial_value(entry, variable)?,
            Content::LdsTable(table) => table
                .offsets
                .iter()
                .try_for_each(|offset| writeln!(self.out, "\t.long {offset}"))?,
            _ => {}
        }
        match entry.content {
            // Measured, so that the function can be edited and assembled again.
            Content::Function(function) => {
                writeln!(self.out, ".Lfunc_end{index}:\n\t.size {name}, .Lfunc_end{index}-{name}")?;
                self.resource_symbols(function)
            }
            _ => writeln!(self.out, "\t.size {name}, {}", entry.size),
        }
    }

    fn attributes(&mut self, entry: &Entry<'_>) -> fmt::Result {
        let name = Name(&entry.name);
        match entry.linkage {
            Linkage::External => writeln!(self.out, "\t.globl {name}")?,
            Linkage::Weak => writeln!(self.out, "\t.weak {name}")?,
            Linkage::Private | Linkage::Internal => {}
        }
        match entry.visibility {
            Visibility::Hidden => writeln!(self.out, "\t.hidden {name}")?,
            Visibility::Protected => writeln!(self.out, "\t.protected {name}")?,
            Visibility::Default => {}
        }
        if entry.place.is_some() {
            writeln!(
                self.out,
                "\t.type {name},@{}",
                if self.plan.is_function(entry) { "function" } else { "object" }
            )?;
        }
        Ok(())
    }

    fn code(&mut self, function: usize, entry: &Entry<'_>, bytes: &[u8]) -> fmt::Result {
        let target = self.plan.target;
        let mut listing: Vec<(usize, usize, Option<Inst>)> = Vec::new();
        let mut at = 0;
        while at < bytes.len() {
            let (inst, len) =
                decode(target, &bytes[at..]).map_or((None, 4), |(inst, len)| (Some(inst), len));
            listing.push((at, at + len, inst));
            at += len;
        }
        let destination = |end: usize, inst: &Inst| {
            let offset = end.checked_add_signed(inst.branch_distance()? as isize)?;
            (offset == bytes.len() || listing.binary_search_by_key(&offset, |line| line.0).is_ok())
                .then_some(offset)
        };
        let mut labels: Vec<usize> =
            listing.iter().filter_map(|(_, end, inst)| destination(*end, inst.as_ref()?)).collect();
        labels.sort_unstable();
        labels.dedup();
        let label = |offset: usize| {
            labels.binary_search(&offset).ok().map(|number| format!(".LBB{function}_{number}"))
        };

        let mut relocations = self.plan.relocations_of(entry).iter().peekable();
        for (start, end, inst) in &listing {
            label(*start).map_or(Ok(()), |label| writeln!(self.out, "{label}:"))?;
            let relocation = relocations.next_if(|relocation| relocation.offset < *end as u64);
            let Some(inst) = inst else {
                writeln!(
                    self.out,
                    "\t.long {:#010x}",
                    u32::from_le_bytes(bytes.as_chunks().0[start / 4])
                )?;
                continue;
            };
            let printed = inst.display(target);
            match (relocation, destination(*end, inst).and_then(label)) {
                (Some(relocation), _) => writeln!(
                    self.out,
                    "\t{}",
                    printed.with_expression(&Expression(self.plan, relocation))
                ),
                (None, Some(label)) => writeln!(self.out, "\t{}", printed.with_expression(&label)),
                (None, None) => writeln!(self.out, "\t{printed}"),
            }?;
        }
        label(bytes.len()).map_or(Ok(()), |label| writeln!(self.out, "{label}:"))
    }

    /// Each is the function's own value, joined with a constant for all that it reaches. Naming the
    /// callees instead, as LLVM does, cannot express a cycle.
    fn resource_symbols(&mut self, function: &Function<'_>) -> fmt::Result {
        let values = |r: &Resources| {
            [
                ("num_vgpr", r.num_vgpr),
                ("num_agpr", r.num_agpr),
                ("numbered_sgpr", r.numbered_sgpr),
                ("num_named_barrier", 0),
                ("private_seg_size", r.private_seg_size),
                ("uses_vcc", r.uses_vcc.into()),
                ("uses_flat_scratch", r.uses_flat_scratch.into()),
                ("has_dyn_sized_stack", r.has_dyn_sized_stack.into()),
                ("has_recursion", r.has_recursion.into()),
                ("has_indirect_call", r.has_indirect_call.into()),
            ]
        };
        let prefix = match function.symbol.linkage {
            Linkage::Private => ".L.L",
            Linkage::Internal => ".L",
            Linkage::External | Linkage::Weak => "",
        };
        for ((suffix, local), (_, joined)) in
            values(&function.local).into_iter().zip(values(&function.resources))
        {
            write!(
                self.out,
                "\t.set {}, ",
                Name(&format!("{prefix}{}.{suffix}", function.symbol.name))
            )?;
            match suffix {
                _ if joined <= local => writeln!(self.out, "{joined}"),
                "private_seg_size" => writeln!(self.out, "{local}+{}", joined - local),
                _ if suffix.starts_with("num") => writeln!(self.out, "max({local}, {joined})"),
                _ => writeln!(self.out, "or({local}, {joined})"),
            }?;
        }
        Ok(())
    }

    fn initial_value(&mut self, entry: &Entry<'_>, variable: &Variable<'_>) -> fmt::Result {
        let mut at = 0;
        for relocation in self.plan.relocations_of(entry) {
            self.bytes(variable.bytes, at, relocation.offset)?;
            writeln!(self.out, "\t.quad {}", Expression(self.plan, relocation))?;
            at = relocation.offset + 8;
        }
        self.bytes(variable.bytes, at, variable.size)
    }

    /// The bytes `from..to` of a value that is zero after `known`.
    fn bytes(&mut self, known: &[u8], from: u64, to: u64) -> fmt::Result {
        let clamp = |offset: u64| offset.min(known.len() as u64) as usize;
        let part = &known[clamp(from)..clamp(to)];
        let part = &part[..part.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
        for line in part.chunks(16) {
            line.iter().enumerate().try_for_each(|(i, byte)| {
                write!(self.out, "{}{byte}", if i == 0 { "\t.byte " } else { "," })
            })?;
            self.out.push('\n');
        }
        match to - from - part.len() as u64 {
            0 => Ok(()),
            zeroes => writeln!(self.out, "\t.zero {zeroes}"),
        }
    }
}
