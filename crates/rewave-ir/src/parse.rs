//! The parser: one top-level item at a time.

mod annotations;
mod attributes;
mod calls;
mod constants;
mod cursor;
mod directives;
pub(crate) mod floats;
mod function;
mod initializer;
mod instructions;
mod locals;
mod memory;
mod metadata;
pub(crate) mod numbers;
mod scope;
mod spellings;
mod symbol;
mod types;

use std::borrow::Cow;

use la_arena::Arena;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

pub use self::directives::{
    check_item, parse_attribute_group, parse_module_flags, parse_named_metadata, parse_setting,
    parse_triple,
};
pub use self::scope::ModuleScope;
use self::{annotations::AnnotationReader, locals::Locals, spellings::Spellings};
use crate::{
    Attributes, Declaration, DeclarationKind, Error, Flags, Function, Global, Intrinsic, Metadata,
    Prototype, Type, Types, Value, ValueData, ValueKind, Variable,
    lexer::{Kind, Lexer, Token},
    limits, verify,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parsed<T> {
    /// `None` if errors leave nothing to rely on.
    pub value: Option<T>,
    pub errors: Box<[Error]>,
    /// The other symbols that the item names. The parser does not look them up.
    pub references: Box<[Reference]>,
}

/// The first mention of a symbol in an item.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    pub name: SmolStr,
    pub address_space: u32,
    pub offset: u32,
}

/// What a module has under a symbol's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lookup {
    Undefined,
    Broken,
    Found { address_space: u32 },
}

impl Reference {
    pub fn check(&self, found: Lookup) -> Option<Error> {
        let Self { name, address_space: used, offset } = self;
        let message = match found {
            Lookup::Undefined => format!("`@{name}` is neither defined nor declared"),
            Lookup::Broken => format!("`@{name}` cannot be used, as its definition has errors"),
            Lookup::Found { address_space } if address_space == *used => return None,
            Lookup::Found { address_space } => {
                format!("`@{name}` is in address space {address_space}, not {used}")
            }
        };
        Some(Error::new(*offset, message))
    }
}

/// Where a function's parts are in its text. Names and debug information can be read from there.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Positions {
    /// The offset of the function's name.
    pub name: u32,
    values: Vec<u32>,
    /// For a kernel, what its parameters are called, since the runtime is told.
    pub parameter_names: Vec<Option<SmolStr>>,
    /// The id of each instruction's `!dbg` node, in the order of the text.
    pub debug_locations: Vec<(Value, u32)>,
    /// The offsets of debug records and `llvm.dbg.*` calls.
    pub debug_records: Vec<u32>,
}

impl Positions {
    /// The offset of a value's definition, or of a constant's first use.
    pub fn of(&self, value: Value) -> u32 {
        self.values[value.into_raw().into_u32() as usize]
    }
}

/// Parses and verifies a `define`.
pub fn parse_function(text: &str, scope: &dyn ModuleScope) -> (Parsed<Function>, Positions) {
    let mut parser = Parser::new(text, scope);
    let mut function = parser.recover(Parser::function).flatten();
    if let Some(parsed) = &function {
        let faults = verify::verify_parsed(parsed);
        if !faults.is_empty() {
            function = None;
        }
        let place = |(value, message)| Error::new(parser.positions.of(value), message);
        parser.errors.extend(faults.into_iter().take(limits::ERRORS_PER_FUNCTION).map(place));
        // Whatever follows the closing brace is no fault of the function.
        parser.recover(Parser::expect_end);
    }
    let mut positions = std::mem::take(&mut parser.positions);
    positions.values.shrink_to_fit();
    (parser.finish(function), positions)
}

/// Parses a variable, an alias, a `declare`, or a `define` up to its body. Errors in the last are
/// left for [`parse_function`] to report.
pub fn parse_declaration(text: &str, scope: &dyn ModuleScope) -> Parsed<Declaration> {
    let mut parser = Parser::new(text, scope);
    if parser.token.kind == Kind::Global {
        let declaration = parser.recover(Parser::variable_or_alias);
        return parser.finish(declaration);
    }
    let has_body = parser.token.is_word("define");
    // Callers can still be compiled against a function whose header is being typed.
    let declaration = parser.recover(Parser::function_declaration).unwrap_or_else(|| {
        let (kernel, unused_inputs, traits, target) = Default::default();
        let kind = DeclarationKind::Function { kernel, unused_inputs, traits, has_body, target };
        Declaration { kind, ..Declaration::default() }
    });
    if has_body {
        parser.errors.clear();
    }
    parser.finish(Some(declaration))
}

/// A variable with its types. `None` for any other item, or if [`parse_declaration`] finds errors.
pub fn parse_variable(text: &str, scope: &dyn ModuleScope) -> Option<Variable> {
    let mut parser = Parser::new(text, scope);
    let declaration = parser.variable_or_alias().ok()?;
    let DeclarationKind::Variable { facts, initializer: image } = declaration.kind else {
        return None;
    };
    let Parser { variable_contents, types, values, globals, .. } = parser;
    let ((ty, initializer), linkage) = (variable_contents?, declaration.linkage);
    Some(Variable { linkage, facts, ty, initializer, image, types, values, globals })
}

/// The header of a `declare` or a `define`, if it has no errors.
pub fn parse_prototype(text: &str, scope: &dyn ModuleScope) -> Option<Prototype> {
    let mut parser = Parser::new(text, scope);
    Some(Prototype { signature: parser.signature().ok()?, types: parser.types })
}

/// The error is boxed to keep results in registers.
type Result<T> = std::result::Result<T, Box<Error>>;

struct Parser<'a> {
    lexer: Lexer<'a>,
    token: Token<'a>,
    scope: &'a dyn ModuleScope,
    depth: u32,
    /// Whether named types need only exist. Checking every definition in full would be quadratic.
    is_shallow: bool,
    errors: Vec<Error>,
    /// Whether a type such as `b8` has been read.
    has_byte_types: bool,

    types: Types,
    values: Arena<ValueData>,
    positions: Positions,
    locals: Locals<'a>,
    globals: Arena<SmolStr>,
    references: Vec<Reference>,

    /// `None` while the type's own definition is being read.
    named_types: FxHashMap<Cow<'a, str>, Option<Type>>,
    type_spellings: Spellings,
    /// The last long run of flags, with the space after it.
    flags_spelling: (&'a [u8], Flags),
    /// The last intrinsic that was called, with its spelling.
    last_intrinsic: Option<(&'a str, Intrinsic)>,
    global_values: FxHashMap<Cow<'a, str>, Value>,
    simple_constants: FxHashMap<(Type, constants::Simple), Value>,
    attribute_groups: FxHashMap<u32, &'a Attributes>,
    checked_attributes: smallvec::SmallVec<[Attributes; 8]>,
    attachments: FxHashMap<u32, Metadata>,
    metadata_nodes: u32,
    /// Made when first needed, as only some function bodies need it.
    annotations: Option<Box<AnnotationReader<'a>>>,
    /// The type and initialiser of the variable that has been read.
    variable_contents: Option<(Type, Option<Value>)>,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, scope: &'a dyn ModuleScope) -> Self {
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

    fn recover<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        parse(self).map_err(|error| self.errors.push(*error)).ok()
    }

    /// An error that the rest can be read past. llc, which may not mind, then still gets the symbol.
    fn note_refusal(&mut self, offset: u32, checked: std::result::Result<(), String>) {
        self.recover(|_| checked.or_else(|message| cursor::fail(offset, message)));
    }

    fn finish<T>(mut self, value: Option<T>) -> Parsed<T> {
        self.errors.sort_by_key(|error| error.offset);
        Parsed { value, errors: self.errors.into(), references: self.references.into() }
    }

    #[inline(always)]
    fn add_value(&mut self, ty: Type, kind: ValueKind, offset: u32) -> Value {
        self.positions.values.push(offset);
        self.values.alloc(ValueData { ty, kind })
    }

    fn add_global(&mut self, name: &str, address_space: u32, offset: u32) -> Global {
        let name = SmolStr::new(name);
        self.references.push(Reference { name: name.clone(), address_space, offset });
        self.globals.alloc(name)
    }
}
