//! The state of lowering one symbol.

use la_arena::Arena;
use rewave_graph::Table;
use rewave_ir::{Types, Value, ValueData};
use rspirv::{
    dr::Operand,
    spirv::{Capability, Op},
};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::{
    Environment, Error, ModuleFacts, Result,
    id::Id,
    pointees::Pointees,
    registry::{Entry, Registry, Storage},
    stream::Stream,
};

#[derive(Clone, Copy)]
pub(super) enum Slot {
    Empty,
    Whole(Id),
    Pointer(Pointer),
    /// Where a split vector starts in [`Lowering::lanes`].
    Split(u32),
}

#[derive(Clone, Copy)]
pub(super) struct Pointer {
    pub(super) id: Id,
    pub(super) storage: Storage,
    pub(super) pointee: Id,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Known {
    pub(super) value: Option<Id>,
    pub(super) memory: Option<Id>,
    pub(super) is_plain: Option<bool>,
}

#[derive(Default)]
pub(super) struct TypeCache {
    /// By element type and number of lanes.
    pub(super) shapes: [[Option<Id>; 17]; 8],
    pub(super) types: Vec<Known>,
}

/// The IR of a function, a variable or a prototype.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub(super) types: &'a Types,
    pub(super) values: &'a Arena<ValueData>,
    pub(super) globals: &'a Arena<SmolStr>,
}

pub(super) struct Lowering<'a> {
    pub(super) environment: Environment,
    pub(super) module: &'a dyn ModuleFacts,
    pub(super) ir: Source<'a>,
    pub(super) pointees: Pointees,

    pub(super) registry: Registry,
    pub(super) type_cache: TypeCache,
    pub(super) slots: Table<Value, Slot>,
    /// The scalars of split vectors.
    pub(super) lanes: Vec<Id>,
    pub(super) local_ids: u32,
    /// The symbols that have been named, with their types.
    pub(super) symbols: FxHashMap<&'a str, (Id, Id)>,
    pub(super) uses: Vec<(SmolStr, u32)>,
    pub(super) capabilities: Vec<u32>,
    pub(super) forbids_contraction: bool,

    /// In an initialiser, instructions become constants.
    pub(super) is_initializer: bool,
    pub(super) is_in_prologue: bool,
    /// The block that instructions go to.
    pub(super) label: Id,
    pub(super) decorations: Stream,
    pub(super) variables: Stream,
    /// Constant expressions, which are computed once, after the variables.
    pub(super) prologue: Stream,
    pub(super) code: Stream,
}

impl<'a> Lowering<'a> {
    pub(super) fn new(
        environment: Environment,
        module: &'a dyn ModuleFacts,
        ir: Source<'a>,
    ) -> Self {
        Self {
            environment,
            module,
            ir,
            pointees: Pointees::none(),
            registry: Registry::default(),
            type_cache: TypeCache::default(),
            slots: Table::filled(Slot::Empty, ir.values.len()),
            lanes: Vec::new(),
            local_ids: 0,
            symbols: FxHashMap::default(),
            uses: Vec::new(),
            capabilities: Vec::new(),
            forbids_contraction: false,
            is_initializer: false,
            is_in_prologue: false,
            label: Id(0),
            decorations: Stream::default(),
            variables: Stream::default(),
            prologue: Stream::default(),
            code: Stream::default(),
        }
    }

    pub(super) fn fresh(&mut self) -> Id {
        self.local_ids += 1;
        Id(self.local_ids - 1)
    }

    pub(super) fn intern(&mut self, entry: Entry) -> Id {
        self.registry.intern(entry)
    }

    /// An instruction with a result.
    pub(super) fn emit(&mut self, op: Op, ty: Id, operands: Vec<Operand>) -> Id {
        if self.is_initializer {
            let operands = operands.iter().filter_map(Operand::id_ref_any).map(Id).collect();
            return self.intern(Entry::Operation { ty, op: op as u32, operands });
        }
        let id = self.fresh();
        self.code.push(op, Some(ty), Some(id), operands);
        id
    }

    pub(super) fn decorate(&mut self, target: Id, mut decoration: Vec<Operand>) {
        decoration.insert(0, target.into());
        self.decorations.state(Op::Decorate, decoration);
    }

    pub(super) fn require(&mut self, capability: Capability) {
        if !self.capabilities.contains(&(capability as u32)) {
            self.capabilities.push(capability as u32);
        }
    }

    pub(super) fn require_version(&self, minor: u8, construct: &str) -> Result<()> {
        if self.environment.minor_version >= minor {
            return Ok(());
        }
        Err(Error::new(format!("`{construct}` needs SPIR-V 1.{minor} or later")))
    }

    /// The id and type of another symbol. `None` if it has no interface.
    pub(super) fn symbol(&mut self, name: &'a str, mention: Value) -> Option<(Id, Id)> {
        if let Some(&known) = self.symbols.get(name) {
            return Some(known);
        }
        let interface = self.module.interface(name)?;
        let ty = self.registry.import(&interface.entries).of(interface.ty);
        let id = self.intern(Entry::Symbol(name.into()));
        self.symbols.insert(name, (id, ty));
        self.uses.push((name.into(), mention.into_raw().into_u32()));
        Some((id, ty))
    }
}
