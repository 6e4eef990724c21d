//! What the parser refuses, so that later stages can recurse and count without checks.

/// Positions are 32-bit.
pub const MODULE_BYTES: usize = 1 << 31;
/// Types, constants or metadata inside one another.
pub const NESTING: u32 = 128;
pub const INTEGER_BITS: u32 = 1 << 16;
pub const VECTOR_ELEMENTS: u32 = 1 << 16;
pub const TYPE_BYTES: u64 = 1 << 40;
pub const VARIABLE_BYTES: u64 = 1 << 30;
/// Of a variable, a function or an `alloca`.
pub const ALIGNMENT: u32 = 1 << 30;
/// Of an access or a pointer. LLVM gives its largest to those through null.
pub const PROMISED_ALIGNMENT: u64 = 1 << 32;
/// Metadata that one item reads, counted with shared nodes written out.
pub const METADATA_NODES: u32 = 1 << 20;
/// Tokens of alias, TBAA and loop metadata that any function may read. What needs more is dropped.
pub const HINT_TOKENS: usize = 1024;
/// How many more for each such attachment that it has had so far.
pub const HINT_TOKENS_PER_ATTACHMENT: usize = 128;
/// A string counts as one more token for each so many bytes.
pub const HINT_STRING_BYTES: usize = 32;
/// One such token, with the spacing before it.
pub const HINT_TOKEN_BYTES: usize = 4096;
/// Aliases of aliases.
pub const ALIAS_CHAIN: usize = 64;
/// Further errors in one function are not reported.
pub const ERRORS_PER_FUNCTION: usize = 20;
