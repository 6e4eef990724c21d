//! A symbol apart from any function body.

use la_arena::Arena;
use smol_str::SmolStr;

use crate::{
    CalleeTraits, Linkage, Signature, SymbolFacts, SymbolKind, TargetRequest, Type, Types,
    UnusedInputs, Value, ValueData, VariableFacts, Visibility, limits,
};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Declaration {
    pub linkage: Linkage,
    pub visibility: Visibility,
    pub dso_local: bool,
    pub section: Option<SmolStr>,
    pub comdat: Option<SmolStr>,
    pub kind: DeclarationKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DeclarationKind {
    Function {
        kernel: bool,
        unused_inputs: UnusedInputs,
        traits: CalleeTraits,
        has_body: bool,
        target: Option<Box<TargetRequest>>,
    },
    Variable {
        facts: VariableFacts,
        initializer: Option<Initializer>,
    },
    Alias {
        target: SmolStr,
        offset: i64,
        address_space: u32,
    },
}

impl Default for DeclarationKind {
    fn default() -> Self {
        Self::Function {
            kernel: false,
            unused_inputs: UnusedInputs::empty(),
            traits: CalleeTraits::empty(),
            has_body: false,
            target: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Initializer {
    Undefined,
    Zero,
    Data { bytes: Box<[u8]>, relocations: Box<[Relocation]> },
}

/// A 64-bit address in a variable's data.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Relocation {
    pub offset: u64,
    pub symbol: SmolStr,
    pub addend: i64,
}

/// A variable with its type and its initialiser as a constant, for output that is typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub linkage: Linkage,
    pub facts: VariableFacts,
    pub ty: Type,
    pub initializer: Option<Value>,
    /// The same initialiser, flattened.
    pub image: Option<Initializer>,
    pub types: Types,
    pub values: Arena<ValueData>,
    pub globals: Arena<SmolStr>,
}

/// A function's signature, whose parameters have types but no values to look up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prototype {
    pub signature: Signature,
    pub types: Types,
}

/// The end of a chain of aliases.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resolved {
    pub facts: SymbolFacts,
    /// For an alias, the function or variable that it stands for, and how far into it.
    pub aliasee: Option<(SmolStr, i64)>,
}

impl Declaration {
    pub fn address_space(&self) -> u32 {
        match self.kind {
            DeclarationKind::Function { .. } => 0,
            DeclarationKind::Variable { facts, .. } => facts.address_space,
            DeclarationKind::Alias { address_space, .. } => address_space,
        }
    }

    /// `None` for an alias that leads nowhere, round in a circle or past the limit.
    pub fn resolve<'a>(
        &'a self,
        lookup: impl Fn(&str) -> Option<&'a Declaration>,
    ) -> Option<Resolved> {
        let mut current = self;
        let mut aliasee = None::<(SmolStr, i64)>;
        for _ in 0..=limits::ALIAS_CHAIN {
            let (kind, has_content) = match current.kind {
                DeclarationKind::Function { kernel, unused_inputs, traits, has_body, .. } => {
                    (SymbolKind::Function { kernel, unused_inputs, traits }, has_body)
                }
                DeclarationKind::Variable { facts, ref initializer } => {
                    (SymbolKind::Variable(facts), initializer.is_some())
                }
                DeclarationKind::Alias { ref target, offset, .. } => {
                    let so_far = aliasee.map_or(0, |(_, offset)| offset);
                    aliasee = Some((target.clone(), so_far.wrapping_add(offset)));
                    current = lookup(target)?;
                    continue;
                }
            };
            let &Self { linkage, visibility, dso_local, .. } = self;
            let defined = has_content && current.linkage != Linkage::AvailableExternally;
            let facts = SymbolFacts { linkage, visibility, dso_local, defined, kind };
            return Some(Resolved { facts, aliasee });
        }
        None
    }
}
