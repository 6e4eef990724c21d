//! An object file for a linker.

use object::elf;
use object::write::elf::{SectionHeader, Sym};
use rustc_hash::FxHashMap;

use super::elf::{BARE_SYMBOL, File, encoder, put_relocation, symbol};
use super::plan::{Comdats, Plan, RelocationKind, Section};
use super::{Module, WriteError};

/// The sections that a linker keeps or drops together.
struct Group<'a> {
    name: &'a str,
    members: Vec<&'a Section<'a>>,
}

pub fn relocatable(module: &Module<'_>) -> Result<Vec<u8>, WriteError> {
    Ok(write(&Plan::new(module, Comdats::Keep)?))
}

pub(super) fn write(plan: &Plan<'_>) -> Vec<u8> {
    let groups = groups(plan);

    // A group is named by a symbol. Where the module has none of that name, a local one is added.
    let unnamed: Vec<usize> =
        (0..groups.len()).filter(|&group| plan.find(groups[group].name).is_none()).collect();
    let (locals, globals): (Vec<usize>, Vec<usize>) = (0..plan.symbols.len())
        .filter(|&index| plan.symbols[index].is_listed())
        .partition(|&index| plan.symbols[index].is_local());
    let mut numbers = vec![0; plan.symbols.len()];
    for (position, &index) in locals.iter().chain(&globals).enumerate() {
        numbers[index] = (1 + unnamed.len() + position) as u32;
    }

    let mut writer = Writer {
        plan,
        file: File::new(plan, 0),
        numbers,
        sections: vec![0; plan.sections.len()],
        linked: Vec::new(),
    };
    for section in
        plan.sections.iter().filter(|section| section.comdat.is_none() && !section.is_empty())
    {
        writer.section(section);
    }
    let mut signatures = Vec::new();
    for group in &groups {
        let signature = plan
            .find(group.name)
            .map_or(signatures.len() as u32 + 1, |index| writer.numbers[index]);
        let index = writer.group(group, signature);
        if signature as usize <= unnamed.len() {
            signatures.push((group.name, Sym { section: Some(index), ..BARE_SYMBOL }));
        }
    }

    let Writer { mut file, sections, linked, .. } = writer;
    let symbols = locals.iter().chain(&globals).map(|&index| {
        let entry = &plan.symbols[index];
        let place = entry.place.map(|(section, offset)| (sections[section], offset));
        (&*entry.name, symbol(plan, entry, entry.is_local(), place))
    });
    let table =
        file.symbol_table(signatures.len() + locals.len(), signatures.into_iter().chain(symbols));
    linked.into_iter().for_each(|index| file.header(index).sh_link = table);
    file.finish(plan, elf::ET_REL, &[])
}

fn groups<'a>(plan: &'a Plan<'a>) -> Vec<Group<'a>> {
    let mut groups = Vec::new();
    let mut by_name = FxHashMap::default();
    for section in &plan.sections {
        if let Some(name) = section.comdat {
            let index = *by_name.entry(name).or_insert_with(|| {
                groups.push(Group { name, members: Vec::new() });
                groups.len() - 1
            });
            groups[index].members.push(section);
        }
    }
    groups
}

struct Writer<'a> {
    plan: &'a Plan<'a>,
    file: File,
    /// The ELF index of each of the plan's symbols.
    numbers: Vec<u32>,
    /// The ELF index of each of the plan's sections.
    sections: Vec<u32>,
    /// The sections that refer to the symbol table.
    linked: Vec<u32>,
}

impl Writer<'_> {
    fn has_relocations(&self, section: &Section<'_>) -> bool {
        let mut relocations = section
            .members
            .iter()
            .flat_map(|&member| self.plan.relocations_of(&self.plan.symbols[member]));
        relocations.any(|relocation| relocation.kind != RelocationKind::Value)
    }

    fn section(&mut self, section: &Section<'_>) {
        let plan = self.plan;
        let index = self.file.planned_section(plan, section);
        let members = || {
            section
                .members
                .iter()
                .filter_map(|&member| Some((&plan.symbols[member], plan.symbols[member].place?)))
        };
        if let Some((_, (planned, _))) = members().next() {
            self.sections[planned] = index;
        }
        if !self.has_relocations(section) {
            return;
        }
        let sh_flags = if section.comdat.is_some() {
            elf::SHF_INFO_LINK | elf::SHF_GROUP
        } else {
            elf::SHF_INFO_LINK
        };
        let header =
            SectionHeader { sh_info: index, sh_flags, ..encoder().relocation_section_header(true) };
        self.linked.push(self.file.section(&format!(".rela{}", section.name()), header, |out| {
            for (entry, (_, start)) in members() {
                for r in
                    plan.relocations_of(entry).iter().filter(|r| r.kind != RelocationKind::Value)
                {
                    put_relocation(
                        out,
                        start + r.offset,
                        r.kind as u32,
                        self.numbers[r.target],
                        r.addend,
                    );
                }
            }
        }));
    }

    /// The group's section comes first, and its members directly after.
    fn group(&mut self, group: &Group<'_>, signature: u32) -> u32 {
        let count: u32 =
            group.members.iter().map(|section| 1 + u32::from(self.has_relocations(section))).sum();
        let first = self.file.next_index() + 1;
        let words = [elf::GRP_COMDAT.0].into_iter().chain(first..first + count);
        let header = SectionHeader { sh_info: signature, ..encoder().comdat_section_header() };
        let index =
            self.file.section(".group", header, |out| out.extend(words.flat_map(u32::to_le_bytes)));
        self.linked.push(index);
        group.members.iter().for_each(|section| self.section(section));
        index
    }
}
