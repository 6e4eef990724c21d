//! Writes assembled images as one file, without their debug information.
//!
//! The images are parts of one module: a name means the same in all of them, and its first
//! definition counts. A section that defines nothing new is left out.

use rmpv::Value;
use rustc_hash::FxHashSet;

use super::plan::{
    Builder, Comdats, Content, Plan, Relocation, RelocationKind, SectionKind, malformed,
};
use super::{Linkage, Symbol, Visibility, WriteError, loadable, relocatable};
use crate::image::{self, Image, Section, SymbolValue, relocation};

/// A code object that the runtime loads. There must be an image.
pub fn link_images(images: &[&Image]) -> Result<Vec<u8>, WriteError> {
    loadable::link(plan(images, Comdats::Merge)?)
}

/// A relocatable object. There must be an image.
pub fn merge_images(images: &[&Image]) -> Result<Vec<u8>, WriteError> {
    Ok(relocatable::write(&plan(images, Comdats::Keep)?))
}

fn plan<'a>(images: &[&'a Image], comdats: Comdats) -> Result<Plan<'a>, WriteError> {
    let Image { target, code_object_version, .. } = *images[0];
    let mut builder = Builder::new(target, code_object_version, metadata(images), comdats);
    let mut kept = Vec::new();
    for &image in images {
        let mut labels = vec![Vec::new(); image.sections.len()];
        for symbol in &image.symbols {
            if let SymbolValue::In { section, offset } = symbol.place {
                labels[section].push((symbol, offset));
            }
        }
        for (section, mut labels) in image.sections.iter().zip(labels) {
            labels.retain(|(symbol, _)| builder.plan.find(&symbol.name).is_none());
            let Some(kind) = kind(section).filter(|_| !labels.is_empty()) else { continue };
            let entry = builder.plan.symbols.len();
            let symbol = Symbol {
                name: "",
                linkage: Linkage::Private,
                visibility: Visibility::Default,
                comdat: section.comdat.as_deref(),
                section: Some(&*section.name).filter(|it| SectionKind::gathering(it).is_none()),
            };
            let name = format!("{} {entry}", section.name);
            let content = Content::Section(&section.bytes);
            let size = section.size.next_multiple_of(4);
            builder.define(name.into(), &symbol, content, kind, size, section.align.max(4))?;
            let start = builder.plan.symbols[entry].place;
            for (symbol, offset) in labels {
                let content = Content::Label { is_function: symbol.is_function };
                let label =
                    builder.add(symbol.name.as_str().into(), &described(symbol), content)?;
                label.place = start.map(|(section, start)| (section, start.wrapping_add(offset)));
                label.size = symbol.size;
            }
            kept.push((image, section, entry));
        }
    }
    builder.end_text();
    for (image, section, entry) in kept {
        let first = builder.plan.relocations.len();
        for each in &section.relocations {
            let planned = planned(&mut builder, image, section, each)?;
            builder.plan.relocations.push(planned);
        }
        builder.plan.symbols[entry].relocations = first..builder.plan.relocations.len();
    }
    Ok(builder.plan)
}

fn described(symbol: &image::Symbol) -> Symbol<'_> {
    let image::Symbol { ref name, linkage, visibility, .. } = *symbol;
    Symbol { name, linkage, visibility, comdat: None, section: None }
}

fn kind(section: &Section) -> Option<SectionKind> {
    let has_pointers = section.relocations.iter().any(|each| each.kind == relocation::ABS64);
    Some(match section.kind {
        image::SectionKind::Code => SectionKind::Text,
        image::SectionKind::Constants if has_pointers => SectionKind::RelocatedRodata,
        image::SectionKind::Constants => SectionKind::Rodata,
        image::SectionKind::Variables => SectionKind::Data,
        image::SectionKind::Zeroes => SectionKind::Bss,
        image::SectionKind::NotLoaded => return None,
    })
}

fn planned<'a>(
    builder: &mut Builder<'a>,
    image: &'a Image,
    section: &Section,
    each: &image::Relocation,
) -> Result<Relocation, WriteError> {
    let symbol = each.symbol.map(|index| &image.symbols[index]);
    let symbol = symbol.ok_or_else(|| malformed(&section.name, "is linked already"))?;
    let kind = match each.kind {
        relocation::ABS64 if section.kind != image::SectionKind::Code => RelocationKind::Abs64,
        relocation::REL64 => RelocationKind::Rel64,
        relocation::GOT32 | relocation::GOT32_LO => RelocationKind::GotLo,
        relocation::GOT32_HI => RelocationKind::GotHi,
        relocation::REL32 | relocation::REL32_LO => RelocationKind::RelLo,
        relocation::REL32_HI => RelocationKind::RelHi,
        _ => {
            let problem = "is used by its absolute address or as a branch target, which only a linker can fill in";
            return Err(malformed(&symbol.name, problem));
        }
    };
    if builder.plan.find(&symbol.name).is_none() {
        builder.add(symbol.name.as_str().into(), &described(symbol), Content::Import)?;
    }
    let target = builder.plan.find(&symbol.name).expect("it is there by now");
    Ok(Relocation { offset: each.offset, kind, target, addend: each.addend })
}

/// The first document, with the kernels of all.
fn metadata(images: &[&Image]) -> Vec<u8> {
    const KERNELS: &str = "amdhsa.kernels";
    let documents = images.iter().flat_map(|image| &image.metadata);
    let documents: Vec<Value> =
        documents.filter_map(|it| rmpv::decode::read_value(&mut &it[..]).ok()).collect();
    let mut seen = FxHashSet::default();
    let kernels = documents.iter().filter_map(|document| document[KERNELS].as_array()).flatten();
    let kernels = kernels.filter(|kernel| seen.insert(kernel[".symbol"].as_str())).cloned();
    let mut entries = vec![(KERNELS.into(), Value::Array(kernels.collect()))];
    match documents.first().and_then(Value::as_map) {
        Some(first) => {
            entries.extend(first.iter().filter(|(key, _)| key.as_str() != Some(KERNELS)).cloned());
        }
        None => entries.push(("amdhsa.version".into(), Value::Array(vec![1.into(), 2.into()]))),
    }
    let mut bytes = Vec::new();
    rmpv::encode::write_value(&mut bytes, &Value::Map(entries)).expect("memory takes any value");
    bytes
}
