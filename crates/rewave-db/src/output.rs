//! Hands the results of the queries to the object writer.

use std::fmt;

use rewave_ir::{Declaration, DeclarationKind, Initializer, Linkage, Visibility};
use rewave_object::write;

use crate::{
    Cancelled,
    database::{Db, Item, Module},
    ledger::{Known, Ledger},
    queries::{
        calls::{is_directive, maxima, spills},
        interface::kernel_interface,
        kernels::{descriptor, lds_tables},
        settings::{code_object_version, printf_formats, target},
        symbols::{declaration, resolved},
    },
};

/// The form of a build's output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Emit {
    /// A code object that the runtime can load.
    CodeObject,
    /// A relocatable object for a linker.
    Object,
    /// Assembly, as UTF-8.
    Assembly,
    /// A SPIR-V module, from `spirv64` IR.
    Spirv,
    /// The same as UTF-8 text, which `spirv-as` reads.
    SpirvAssembly,
}

/// Why there is no output.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BuildError {
    /// The module changed meanwhile.
    Cancelled(Cancelled),
    /// [`Snapshot::diagnostics`](crate::Snapshot::diagnostics) has the errors.
    HasErrors,
    /// The module cannot be written in this form, for the reason given.
    Unwritable(String),
}

impl From<Cancelled> for BuildError {
    fn from(cancelled: Cancelled) -> Self {
        Self::Cancelled(cancelled)
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cancelled(cancelled) => cancelled.fmt(f),
            Self::HasErrors => f.write_str("the module has errors"),
            Self::Unwritable(reason) => f.write_str(reason),
        }
    }
}

impl std::error::Error for BuildError {}

pub(crate) fn write(db: &dyn Db, ledger: &Ledger, emit: Emit) -> Result<Vec<u8>, BuildError> {
    let module = describe(db, ledger).ok_or(BuildError::HasErrors)?;
    let written = db.stopwatch().time("lay out the output", || match emit {
        Emit::CodeObject => write::loadable(&module),
        Emit::Object => write::relocatable(&module),
        Emit::Assembly => write::assembly(&module),
        Emit::Spirv | Emit::SpirvAssembly => unreachable!("SPIR-V has a writer of its own"),
    });
    written.map_err(|error| BuildError::Unwritable(error.to_string()))
}

/// `None` if anything is missing, for which there is then an error.
/// Functions are taken from the ledger, which spares checking each one's queries again.
fn describe<'a>(db: &'a dyn Db, ledger: &'a Ledger) -> Option<write::Module<'a>> {
    let mut usages = ledger.functions.values().flat_map(|known| &known.usage);
    let has_tables = usages.any(|usage| !usage.lds_variables.is_empty());
    let tables = has_tables.then(|| lds_tables(db)).into_iter().flatten();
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
    for &item in Module::get(db).symbols(db) {
        if let Some(known) = ledger.functions.get(&item) {
            module.functions.push(function(db, item, known)?);
            continue;
        }
        let (declaration, resolved) = (declaration(db, item)?, resolved(db, item)?);
        let symbol = symbol(item.name(db), declaration);
        match &declaration.kind {
            DeclarationKind::Variable { facts, .. }
                if facts.is_lds() || is_directive(symbol.name, declaration) => {}
            _ if !resolved.facts.defined => module.declarations.push(symbol),
            DeclarationKind::Function { .. } => return None,
            DeclarationKind::Variable { facts, initializer } => {
                let (bytes, relocations) = match initializer {
                    Some(Initializer::Data { bytes, relocations }) => (&**bytes, &**relocations),
                    _ => Default::default(),
                };
                let pointers = relocations.iter().map(|each| write::Pointer {
                    offset: each.offset,
                    target: &each.symbol,
                    addend: each.addend,
                });
                let &rewave_ir::VariableFacts { size, align, constant, .. } = facts;
                let pointers = pointers.collect();
                module.variables.push(write::Variable {
                    symbol,
                    size,
                    align,
                    constant,
                    bytes,
                    pointers,
                });
            }
            DeclarationKind::Alias { .. } => {
                let (target, offset) = resolved.aliasee.as_ref()?;
                module.aliases.push(write::Alias { symbol, target, offset: *offset as u64 });
            }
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

fn function<'a>(db: &'a dyn Db, item: Item, known: &'a Known) -> Option<write::Function<'a>> {
    let kernel = || {
        let (descriptor, interface) = (descriptor(db, item)?, kernel_interface(db, item)?);
        let [vgpr_spills, sgpr_spills] = spills(db, item);
        let dynamic_lds_base = descriptor.lds_bytes;
        Some(write::Kernel { descriptor, interface, dynamic_lds_base, vgpr_spills, sgpr_spills })
    };
    let (code, align) = known.code.as_ref()?;
    let resources = db.settled().reach.get(&item)?.resources;
    Some(write::Function {
        symbol: symbol(item.name(db), known.declaration.as_ref()?),
        align: *align,
        code,
        local: known.usage.as_ref()?.resources,
        resources,
        kernel: if known.is_kernel { Some(kernel()?) } else { None },
    })
}
