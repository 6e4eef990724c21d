//! The parser's state: where it is, what it has built, and what it remembers to save time.

use std::borrow::Cow;

use la_arena::Arena;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{
    annotations::AnnotationReader,
    locals::Locals,
    parsed::{Parsed, Positions, Reference},
    scope::ModuleScope,
    spellings::Spellings,
};
use crate::{
    Attributes, Error, Flags, Global, Intrinsic, Metadata, Type, Types, Value, ValueData,
    ValueKind,
    lexer::{Lexer, Token},
};

/// The constants that a function holds only once.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Simple {
    /// An integer, a floating-point number, or the zero of any other type.
    Bits(u64),
    Undef,
    Poison,
}

/// The error is boxed to keep results in registers.
pub(super) type Result<T> = std::result::Result<T, Box<Error>>;

pub(super) struct Parser<'a> {
    pub(super) lexer: Lexer<'a>,
    pub(super) token: Token<'a>,
    pub(super) scope: &'a dyn ModuleScope,
    pub(super) depth: u32,
    /// Whether named types need only exist. Checking every definition in full would be quadratic.
    pub(super) is_shallow: bool,
    pub(super) errors: Vec<Error>,
    /// Whether a type such as `b8` has been read.
    pub(super) has_byte_types: bool,

    pub(super) types: Types,
    pub(super) values: Arena<ValueData>,
    pub(super) positions: Positions,
    pub(super) locals: Locals<'a>,
    pub(super) globals: Arena<SmolStr>,
    pub(super) references: Vec<Reference>,

    /// `None` while the type's own definition is being read.
    pub(super) named_types: FxHashMap<Cow<'a, str>, Option<Type>>,
    pub(super) type_spellings: Spellings,
    /// The last long run of flags, with the space after it.
    pub(super) flags_spelling: (&'a [u8], Flags),
    /// The last intrinsic that was called, with its spelling.
    pub(super) last_intrinsic: Option<(&'a str, Intrinsic)>,
    pub(super) global_values: FxHashMap<Cow<'a, str>, Value>,
    pub(super) simple_constants: FxHashMap<(Type, Simple), Value>,
    pub(super) attribute_groups: FxHashMap<u32, &'a Attributes>,
    pub(super) checked_attributes: smallvec::SmallVec<[Attributes; 8]>,
    pub(super) attachments: FxHashMap<u32, Metadata>,
    pub(super) metadata_nodes: u32,
    /// Made when first needed, as only some function bodies need it.
    pub(super) annotations: Option<Box<AnnotationReader<'a>>>,
    /// The type and initialiser of the variable that has been read.
    pub(super) variable_contents: Option<(Type, Option<Value>)>,
}

impl<'a> Parser<'a> {
    pub(super) fn new(text: &'a str, scope: &'a dyn ModuleScope) -> Self {
        let mut lexer = Lexer::at(text, 0);
        Self {
            token: lexer.next(),
            lexer,
            scope,
            depth: 0,
            is_shallow: false,
            errors: Vec::new(),
            has_byte_types: false,
            types: Types::new(scope.architecture()),
            values: Arena::new(),
            positions: Positions::default(),
            locals: Locals::default(),
            globals: Arena::new(),
            references: Vec::new(),
            named_types: FxHashMap::default(),
            type_spellings: Spellings::default(),
            flags_spelling: Default::default(),
            last_intrinsic: None,
            global_values: FxHashMap::default(),
            simple_constants: FxHashMap::default(),
            attribute_groups: FxHashMap::default(),
            checked_attributes: Default::default(),
            attachments: FxHashMap::default(),
            metadata_nodes: 0,
            annotations: None,
            variable_contents: None,
        }
    }

    pub(super) fn recover<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        parse(self).map_err(|error| self.errors.push(*error)).ok()
    }

    /// An error that the rest can be read past. llc, which may not mind, then still gets the symbol.
    pub(super) fn note_refusal(&mut self, offset: u32, checked: std::result::Result<(), String>) {
        self.errors.extend(checked.err().map(|message| Error::new(offset, message)));
    }

    pub(super) fn finish<T>(mut self, value: Option<T>) -> Parsed<T> {
        self.errors.sort_by_key(|error| error.offset);
        Parsed { value, errors: self.errors.into(), references: self.references.into() }
    }

    #[inline(always)]
    pub(super) fn add_value(&mut self, ty: Type, kind: ValueKind, offset: u32) -> Value {
        self.positions.values.push(offset);
        self.values.alloc(ValueData { ty, kind })
    }

    pub(super) fn add_global(&mut self, name: &str, address_space: u32, offset: u32) -> Global {
        let name = SmolStr::new(name);
        self.references.push(Reference { name: name.clone(), address_space, offset });
        self.globals.alloc(name)
    }
}
