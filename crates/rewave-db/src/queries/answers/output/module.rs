//! Describes a module of our own code to the object writer.

use rewave_ir::{Declaration, DeclarationKind, Initializer, Linkage, VariableFacts, Visibility};
use rewave_object::write;
use rewave_resources::Resources;

use crate::{
    database::Db,
    inputs::Item,
    queries::{
        resources::{
            interface::kernel_interface,
            kernels::{descriptor, lds_tables},
            local::page_summaries,
            reach::reach,
            totals::{maxima, spills},
        },
        source::{
            Page, code_object_version, declaration, is_defined, is_directive, is_emitted_function,
            printf_formats, resolved, symbol_pages, target,
        },
    },
};

/// The resource symbols of a page's functions.
#[salsa::tracked(returns(deref))]
pub(crate) fn page_resources<'db>(db: &'db dyn Db, page: Page<'db>) -> Vec<Resources> {
    page_summaries(db, page).iter().map(|summary| reach(db, summary.function).resources).collect()
}

/// `None` if anything is missing, for which there is then an error.
pub(super) fn describe(db: &dyn Db) -> Option<write::Module<'_>> {
    let tables = lds_tables(db).iter();
    let mut module = write::Module {
        target: target(db)?,
        code_object_version: code_object_version(db),
        functions: Vec::new(),
        variables: Vec::new(),
        aliases: Vec::new(),
        declarations: Vec::new(),
        lds_tables: tables
            .map(|(variable, offsets)| write::LdsTable { variable, offsets: offsets.clone() })
            .collect(),
        maxima: maxima(db)?,
        printf_formats: printf_formats(db).iter().map(|format| format.as_str()).collect(),
    };
    let of_page = |&page| page_summaries(db, page).iter().zip(page_resources(db, page));
    let mut functions = symbol_pages(db).iter().flat_map(of_page);
    for &item in db.module().symbols(db) {
        let declaration = declaration(db, item)?;
        let symbol = symbol(item.name(db), declaration);
        match &declaration.kind {
            DeclarationKind::Function { .. } if is_emitted_function(declaration) => {
                let (summary, &resources) = functions.next()?;
                module.functions.push(write::Function {
                    symbol,
                    align: summary.align.unwrap_or(0),
                    code: summary.code.as_ref()?,
                    local: summary.usage()?.resources,
                    resources,
                    kernel: if summary.is_kernel { Some(kernel(db, item)?) } else { None },
                });
            }
            DeclarationKind::Variable { facts, .. }
                if facts.is_lds() || is_directive(symbol.name, declaration) => {}
            DeclarationKind::Variable { facts, initializer } if is_defined(db, item) => {
                module.variables.push(variable(symbol, facts, initializer.as_ref()));
            }
            DeclarationKind::Alias { .. } if is_defined(db, item) => {
                let (target, offset) = resolved(db, item)?.aliasee.as_ref()?;
                module.aliases.push(write::Alias { symbol, target, offset: *offset as u64 });
            }
            _ => module.declarations.push(symbol),
        }
    }
    Some(module)
}

fn symbol<'a>(name: &'a str, declaration: &'a Declaration) -> write::Symbol<'a> {
    let linkage = match declaration.linkage {
        Linkage::Private => write::Linkage::Private,
        Linkage::Internal => write::Linkage::Internal,
        linkage if linkage.is_weak() => write::Linkage::Weak,
        _ => write::Linkage::External,
    };
    let visibility = match declaration.visibility {
        Visibility::Default => write::Visibility::Default,
        Visibility::Hidden => write::Visibility::Hidden,
        Visibility::Protected => write::Visibility::Protected,
    };
    let comdat = declaration.comdat.as_deref();
    let section = declaration.section.as_deref().filter(|name| !name.is_empty());
    write::Symbol { name, linkage, visibility, comdat, section }
}

fn variable<'a>(
    symbol: write::Symbol<'a>,
    facts: &VariableFacts,
    initializer: Option<&'a Initializer>,
) -> write::Variable<'a> {
    let (bytes, relocations) = match initializer {
        Some(Initializer::Data { bytes, relocations }) => (&**bytes, &**relocations),
        _ => Default::default(),
    };
    let pointers = relocations.iter().map(|relocation| write::Pointer {
        offset: relocation.offset,
        target: &relocation.symbol,
        addend: relocation.addend,
    });
    let &VariableFacts { size, align, constant, .. } = facts;
    write::Variable { symbol, size, align, constant, bytes, pointers: pointers.collect() }
}

fn kernel(db: &dyn Db, item: Item) -> Option<write::Kernel<'_>> {
    let descriptor = descriptor(db, item)?;
    let spills = spills(db, item);
    Some(write::Kernel {
        descriptor,
        interface: kernel_interface(db, item)?,
        dynamic_lds_base: descriptor.lds_bytes,
        vgpr_spills: spills.vgprs,
        sgpr_spills: spills.sgprs,
    })
}
