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
/// Aliases of aliases.
pub const ALIAS_CHAIN: usize = 64;
/// Further errors in one function are not reported.
pub const ERRORS_PER_FUNCTION: usize = 20;
