//! Gathers edits to a function, and applies them all in one sweep.

use std::borrow::Cow;

use rewave_graph::{Groups, Id, Table};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::rewritten::Rewritten;
use crate::{
    Block, Constant, Flags, Function, Global, Instruction, Type, Value, ValueData, ValueKind,
};

/// Blocks and operands stay as they were until [`Self::finish`], so a pass can walk the source while
/// it edits. The source is copied only once something is added, replaced or erased.
pub struct Rewriter<'a> {
    source: &'a Function,
    function: Cow<'a, Function>,
    /// One for each new value.
    origins: Vec<Value>,
    /// Each new instruction, after the one of the source that it goes before.
    inserted: Vec<(Value, Value)>,
    phis: Vec<(Block, Value)>,
    incoming: FxHashMap<Value, Vec<(Block, Value)>>,
    /// Leads from a value towards what replaces it. It is only as long as it needs to be.
    replacements: Table<Value, Value>,
    erased: Vec<Value>,
    constants: FxHashMap<(Type, Constant), Value>,
    /// Filled when first needed.
    globals: FxHashMap<SmolStr, Global>,
}

impl<'a> Rewriter<'a> {
    pub fn new(source: &'a Function) -> Self {
        Self {
            source,
            function: Cow::Borrowed(source),
            origins: Vec::new(),
            inserted: Vec::new(),
            phis: Vec::new(),
            incoming: FxHashMap::default(),
            replacements: Table::default(),
            erased: Vec::new(),
            constants: FxHashMap::default(),
            globals: FxHashMap::default(),
        }
    }

    /// The source, with the values and types that have been added so far.
    pub fn function(&self) -> &Function {
        &self.function
    }

    pub(super) fn function_mut(&mut self) -> &mut Function {
        self.function.to_mut()
    }

    fn add(&mut self, ty: Type, kind: ValueKind, origin: Value) -> Value {
        debug_assert!(origin.index() < self.source.values.len(), "an origin is of the source");
        self.origins.push(origin);
        self.function_mut().values.alloc(ValueData { ty, kind })
    }

    pub(super) fn add_constant(&mut self, ty: Type, constant: Constant, origin: Value) -> Value {
        let key = (ty, constant);
        if let Some(&known) = self.constants.get(&key) {
            return known;
        }
        let value = self.add(ty, ValueKind::Constant(key.1.clone()), origin);
        self.constants.insert(key, value);
        value
    }

    pub(super) fn global(&mut self, name: &SmolStr) -> Global {
        let named = &mut self.function.to_mut().globals;
        if self.globals.is_empty() {
            self.globals.extend(named.iter().map(|(global, name)| (name.clone(), global)));
        }
        *self.globals.entry(name.clone()).or_insert_with(|| named.alloc(name.clone()))
    }

    pub(super) fn insert_before(
        &mut self,
        anchor: Value,
        ty: Type,
        instruction: Instruction,
    ) -> Value {
        let value = self.add(ty, ValueKind::Instruction(instruction), anchor);
        self.inserted.push((anchor, value));
        value
    }

    /// Adds a phi after those that a block has. It takes its place in the text from `origin`.
    pub fn add_phi(&mut self, block: Block, ty: Type, origin: Value) -> Value {
        let phi = Instruction::Phi { incoming: Box::default(), flags: Flags::empty() };
        let value = self.add(ty, ValueKind::Instruction(phi), origin);
        self.phis.push((block, value));
        value
    }

    /// Gives a new phi its value along one edge.
    pub fn add_incoming(&mut self, phi: Value, predecessor: Block, value: Value) {
        self.incoming.entry(phi).or_default().push((predecessor, value));
    }

    /// What a value has been replaced by so far, or itself.
    pub fn resolve(&mut self, mut value: Value) -> Value {
        let table = &mut self.replacements;
        let next = |table: &[Value], value: Value| *table.get(value.index()).unwrap_or(&value);
        while next(table, value) != value {
            table[value] = next(table, table[value]);
            value = table[value];
        }
        value
    }

    /// Makes every use of `old`, those that are built later included, a use of `new`.
    pub fn replace_uses(&mut self, old: Value, new: Value) {
        debug_assert_eq!(self.function.ty(old), self.function.ty(new));
        // Unreachable code can be its own operand. Resolving first keeps a cycle out of the table.
        let new = self.resolve(new);
        let missing = self.replacements.len()..=old.index();
        self.replacements.extend(missing.map(Value::new));
        self.replacements[old] = new;
    }

    /// Takes an instruction out of its block. Any use of it that is left reads poison.
    pub fn erase(&mut self, instruction: Value) {
        self.erased.push(instruction);
    }

    /// Replaces an instruction's uses, and erases it.
    pub fn replace(&mut self, old: Value, new: Value) {
        self.replace_uses(old, new);
        self.erase(old);
    }

    /// `None` if nothing has changed.
    pub fn finish(mut self) -> Option<Rewritten> {
        let is_added_to = !self.inserted.is_empty() || !self.phis.is_empty();
        if !is_added_to && self.replacements.is_empty() && self.erased.is_empty() {
            return None;
        }
        let count = self.function.values.len();
        let resolved: Table<Value, Value> =
            (0..count).map(|index| self.resolve(Value::new(index))).collect();
        let mut is_erased = Table::filled(false, count);
        self.erased.iter().for_each(|&value| is_erased[value] = true);

        let mut function = self.function.into_owned();
        let new_phis = Groups::new(function.blocks.len(), &self.phis);
        let inserted = Groups::new(self.source.values.len(), &self.inserted);
        for (block, data) in function.blocks.iter_mut() {
            let mut instructions = Vec::with_capacity(data.instructions.len());
            let mut phis = &new_phis[block];
            for (value, instruction) in self.source.instructions(block) {
                if !matches!(instruction, Instruction::Phi { .. }) {
                    instructions.extend_from_slice(std::mem::take(&mut phis));
                }
                instructions.extend_from_slice(&inserted[value]);
                instructions.push(value);
            }
            instructions.retain(|&value| !is_erased[value]);
            data.instructions = instructions.into();
        }
        for (value, data) in function.values.iter_mut() {
            // Numbers must not change, so an erased instruction leaves a constant behind.
            if is_erased[value] {
                data.kind = ValueKind::Constant(Constant::Poison);
            }
            let ValueKind::Instruction(instruction) = &mut data.kind else { continue };
            if let Instruction::Phi { incoming, .. } = instruction
                && let Some(added) = self.incoming.remove(&value)
            {
                *incoming = added.into();
            }
            instruction.for_each_operand_mut(|operand| *operand = resolved[*operand]);
        }
        function.annotations.attached.retain(|&(value, _)| !is_erased[value]);

        let successor = |old: Value| Some(resolved[old]).filter(|&new| !is_erased[new]);
        let all = self.source.values.iter().map(|(old, _)| (old, successor(old)));
        let successors = all.filter(|&(old, new)| new != Some(old)).collect();
        Some(Rewritten { function, origins: self.origins.into(), successors })
    }
}
