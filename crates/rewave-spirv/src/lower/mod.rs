//! Lowers one symbol, legalising as it goes.
//!
//! - An integer of an odd width lives in the next legal one, and its spare bits are always zero.
//! - A vector of an illegal length is a list of scalars, and an array where it must be one value.
//! - A pointer has a pointee of its own. Inside memory and aggregates it points to bytes.

mod arithmetic;
mod atomic;
mod block_memory;
mod call;
mod cast;
mod constant;
mod control;
mod instruction;
mod intrinsic;
mod memory;
mod number;
mod opencl;
mod symbol;
mod types;
mod values;
mod vector;

use la_arena::Arena;
use rewave_ir::{Types, Value, ValueData};
use rspirv::{
    dr::Operand,
    spirv::{Capability, Op},
};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

pub use self::symbol::{
    function_interface, lower_function, lower_import, lower_variable, prototype_interface,
    variable_interface,
};
use self::{types::TypeCache, values::Slot};
use crate::{
    Environment, Error, ModuleFacts, Result,
    pointees::Pointees,
    registry::{Entry, Id, Registry},
    stream::Stream,
};

/// The IR of a function, a variable or a prototype.
#[derive(Clone, Copy)]
struct Source<'a> {
    types: &'a Types,
    values: &'a Arena<ValueData>,
    globals: &'a Arena<SmolStr>,
}

struct Lowering<'a> {
    environment: Environment,
    module: &'a dyn ModuleFacts,
    ir: Source<'a>,
    pointees: Pointees,

    registry: Registry,
    type_cache: TypeCache,
    slots: Vec<Slot>,
    /// The scalars of split vectors.
    lanes: Vec<Id>,
    local_ids: u32,
    /// The symbols that have been named, with their types.
    symbols: FxHashMap<&'a str, (Id, Id)>,
    uses: Vec<(SmolStr, u32)>,
    capabilities: Vec<u32>,
    forbids_contraction: bool,

    /// In an initialiser, instructions become constants.
    is_initializer: bool,
    is_in_prologue: bool,
    /// The block that instructions go to.
    label: Id,
    decorations: Stream,
    variables: Stream,
    /// Constant expressions, which are computed once, after the variables.
    prologue: Stream,
    code: Stream,
}

impl<'a> Lowering<'a> {
    fn new(environment: Environment, module: &'a dyn ModuleFacts, ir: Source<'a>) -> Self {
        Self {
            environment,
            module,
            ir,
            pointees: Pointees::none(),
            registry: Registry::default(),
            type_cache: TypeCache::default(),
            slots: vec![Slot::Empty; ir.values.len()],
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

    fn fresh(&mut self) -> Id {
        self.local_ids += 1;
        Id(self.local_ids - 1)
    }

    fn intern(&mut self, entry: Entry) -> Id {
        self.registry.intern(entry)
    }

    /// An instruction with a result.
    fn emit(&mut self, op: Op, ty: Id, operands: Vec<Operand>) -> Id {
        if self.is_initializer {
            let operands = operands.iter().filter_map(Operand::id_ref_any).map(Id).collect();
            return self.intern(Entry::Operation { ty, op: op as u32, operands });
        }
        let id = self.fresh();
        self.code.push(op, Some(ty), Some(id), operands);
        id
    }

    fn decorate(&mut self, target: Id, mut decoration: Vec<Operand>) {
        decoration.insert(0, target.into());
        self.decorations.state(Op::Decorate, decoration);
    }

    fn require(&mut self, capability: Capability) {
        if !self.capabilities.contains(&(capability as u32)) {
            self.capabilities.push(capability as u32);
        }
    }

    fn require_version(&self, minor: u8, construct: &str) -> Result<()> {
        if self.environment.minor_version >= minor {
            return Ok(());
        }
        Err(Error::new(format!("`{construct}` needs SPIR-V 1.{minor} or later")))
    }

    /// The id and type of another symbol. `None` if it has no interface.
    fn symbol(&mut self, name: &'a str, mention: Value) -> Option<(Id, Id)> {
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
