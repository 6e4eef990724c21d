//! Types, and their layout in memory.

use std::fmt;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

/// What a module's triple names. It decides the meaning of address spaces and the size of pointers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Architecture {
    #[default]
    Amdgcn,
    Spirv64,
}

impl Architecture {
    /// Whatever is not `spirv64` for kernels is read as amdgcn.
    pub fn of_triple(triple: &str) -> Self {
        let first = triple.split('-').next().unwrap_or_default();
        let version = first.strip_prefix("spirv64");
        match version {
            _ if triple.contains("-vulkan") => Self::Amdgcn,
            Some(version) if version.is_empty() || version.starts_with("v1.") => Self::Spirv64,
            _ => Self::Amdgcn,
        }
    }
}

/// The numbers of amdgcn's address spaces.
pub mod address_space {
    pub const FLAT: u32 = 0;
    pub const GLOBAL: u32 = 1;
    pub const REGION: u32 = 2;
    pub const LDS: u32 = 3;
    pub const CONSTANT: u32 = 4;
    pub const PRIVATE: u32 = 5;
    pub const CONSTANT_32BIT: u32 = 6;
    pub const BUFFER_FAT: u32 = 7;
    pub const BUFFER_RESOURCE: u32 = 8;
    pub const BUFFER_STRIDED: u32 = 9;

    pub const fn pointer_bits(space: u32) -> u32 {
        match space {
            REGION | LDS | PRIVATE | CONSTANT_32BIT => 32,
            BUFFER_FAT => 160,
            BUFFER_RESOURCE => 128,
            BUFFER_STRIDED => 192,
            _ => 64,
        }
    }
}

/// An index into a [`Types`]. Within one table, equal types have equal indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Type(u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Void,
    Int(u32),
    Half,
    BFloat,
    Float,
    Double,
    /// A pointer into this address space.
    Ptr(u32),
    Vector {
        element: Type,
        len: u32,
    },
    Array {
        element: Type,
        len: u64,
    },
    Struct {
        fields: Box<[Type]>,
        packed: bool,
    },
    /// A struct with no body. It has no size.
    Opaque,
    Metadata,
    Token,
    /// `target("spirv.Image", void, 1, ..)`: a handle with the size of a pointer. Only on spirv64.
    Target(Box<TargetType>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TargetType {
    pub name: SmolStr,
    pub types: Box<[Type]>,
    pub numbers: Box<[u32]>,
}

impl Type {
    /// Small and dense, for side tables.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct TypeData {
    kind: TypeKind,
    bits: u64,
    align: u32,
    sized: bool,
    depth: u32,
    offsets: Option<Box<[u64]>>,
}

impl TypeData {
    const fn leaf(kind: TypeKind) -> Self {
        let (bits, max_align) = match kind {
            TypeKind::Int(bits) => (bits, 8),
            TypeKind::Half | TypeKind::BFloat => (16, 8),
            TypeKind::Float => (32, 8),
            TypeKind::Double => (64, 8),
            TypeKind::Ptr(space) => (address_space::pointer_bits(space), 32),
            _ => (0, 1),
        };
        let natural = bits.div_ceil(8).next_power_of_two();
        let align = if natural < max_align { natural } else { max_align };
        Self { kind, bits: bits as u64, align, sized: bits != 0, depth: 0, offsets: None }
    }
}

macro_rules! predefined {
    ($($index:literal $name:ident = $variant:ident $(($argument:literal))?,)*) => {
        impl Type {
            $(pub const $name: Type = Type($index);)*

            fn predefined(kind: &TypeKind) -> Option<Type> {
                match kind {
                    $(TypeKind::$variant $(($argument))? => Some(Type::$name),)*
                    _ => None,
                }
            }
        }

        static PREDEFINED: [TypeData; [$($index),*].len()] =
            [$(TypeData::leaf(TypeKind::$variant $(($argument))?)),*];
    };
}

predefined! {
    0 VOID = Void,
    1 I1 = Int(1),
    2 I8 = Int(8),
    3 I16 = Int(16),
    4 I32 = Int(32),
    5 I64 = Int(64),
    6 I128 = Int(128),
    7 HALF = Half,
    8 BFLOAT = BFloat,
    9 FLOAT = Float,
    10 DOUBLE = Double,
    11 PTR = Ptr(0),
    12 PTR_GLOBAL = Ptr(1),
    13 PTR_LDS = Ptr(3),
    14 PTR_CONSTANT = Ptr(4),
    15 PTR_PRIVATE = Ptr(5),
    16 OPAQUE = Opaque,
    17 METADATA = Metadata,
    18 TOKEN = Token,
}

/// A hash-consed table of types. Named structs are held by content.
#[derive(Clone, Debug, Default)]
pub struct Types {
    architecture: Architecture,
    data: Vec<TypeData>,
    index: FxHashMap<TypeKind, Type>,
}

impl PartialEq for Types {
    fn eq(&self, other: &Self) -> bool {
        self.architecture == other.architecture && self.data == other.data
    }
}

impl Eq for Types {}

impl std::hash::Hash for Types {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_usize(self.data.len());
        self.data.iter().for_each(|data| data.kind.hash(state));
    }
}

impl Types {
    pub fn new(architecture: Architecture) -> Self {
        Self { architecture, ..Self::default() }
    }

    pub fn architecture(&self) -> Architecture {
        self.architecture
    }

    /// Sizes saturate instead of overflowing; the parser refuses types long before that.
    pub fn intern(&mut self, kind: TypeKind) -> Type {
        if let Some(ty) = self.find(&kind) {
            return ty;
        }
        let ty = Type((PREDEFINED.len() + self.data.len()) as u32);
        self.data.push(self.lay_out(kind.clone()));
        self.index.insert(kind, ty);
        ty
    }

    /// The type of this kind, if the table has it.
    pub fn find(&self, kind: &TypeKind) -> Option<Type> {
        match Type::predefined(kind) {
            // These two have 32 bits.
            Some(Type::PTR_LDS | Type::PTR_PRIVATE)
                if self.architecture != Architecture::Amdgcn =>
            {
                self.index.get(kind).copied()
            }
            predefined => predefined.or_else(|| self.index.get(kind).copied()),
        }
    }

    fn lay_out(&self, kind: TypeKind) -> TypeData {
        match kind {
            TypeKind::Vector { element, len } => {
                let bits = self.bits(element).saturating_mul(len.into());
                let align = bits.div_ceil(8).min(1 << 31).next_power_of_two() as u32;
                TypeData { kind, bits, align, sized: true, depth: 1, offsets: None }
            }
            TypeKind::Array { element, len } => {
                let bits = self.alloc_size(element).saturating_mul(len).saturating_mul(8);
                let &TypeData { align, sized, depth, .. } = self.data(element);
                TypeData { kind, bits, align, sized, depth: depth + 1, offsets: None }
            }
            TypeKind::Struct { ref fields, packed } => {
                let mut size = 0u64;
                let mut align = 1;
                let mut sized = true;
                let mut depth = 0;
                let round = |size: u64, align: u32| {
                    size.checked_next_multiple_of(align.into()).unwrap_or(u64::MAX)
                };
                let offsets = fields.iter().map(|&field| {
                    let data = self.data(field);
                    let field_align = if packed { 1 } else { data.align };
                    let offset = round(size, field_align);
                    size = offset.saturating_add(self.alloc_size(field));
                    align = align.max(field_align);
                    sized &= data.sized;
                    depth = depth.max(data.depth);
                    offset
                });
                let offsets = Some(offsets.collect());
                let bits = round(size, align).saturating_mul(8);
                TypeData { kind, bits, align, sized, depth: depth + 1, offsets }
            }
            TypeKind::Ptr(_) | TypeKind::Target(_)
                if self.architecture == Architecture::Spirv64 =>
            {
                TypeData { kind, bits: 64, align: 8, sized: true, depth: 0, offsets: None }
            }
            _ => TypeData::leaf(kind),
        }
    }

    #[inline]
    fn data(&self, ty: Type) -> &TypeData {
        let index = ty.0 as usize;
        PREDEFINED.get(index).unwrap_or_else(|| &self.data[index - PREDEFINED.len()])
    }

    #[inline]
    pub fn kind(&self, ty: Type) -> &TypeKind {
        &self.data(ty).kind
    }

    /// The size in bits: 1 for `i1`, 96 for `<3 x i32>`.
    #[inline]
    pub fn bits(&self, ty: Type) -> u64 {
        self.data(ty).bits
    }

    /// The bytes that a store writes.
    pub fn store_size(&self, ty: Type) -> u64 {
        self.bits(ty).div_ceil(8)
    }

    /// The distance between elements of an array.
    pub fn alloc_size(&self, ty: Type) -> u64 {
        self.store_size(ty).next_multiple_of(self.align(ty).into())
    }

    /// The ABI alignment in bytes.
    pub fn align(&self, ty: Type) -> u32 {
        self.data(ty).align
    }

    /// Whether values of this type can be held in memory.
    pub fn is_sized(&self, ty: Type) -> bool {
        self.data(ty).sized
    }

    /// How many vectors, arrays and structs lie inside one another here.
    pub fn depth(&self, ty: Type) -> u32 {
        self.data(ty).depth
    }

    /// The byte offsets of a struct's fields; empty for any other type.
    pub fn field_offsets(&self, ty: Type) -> &[u64] {
        self.data(ty).offsets.as_deref().unwrap_or_default()
    }

    /// The type and byte offset of a member of an array or struct.
    pub fn member(&self, ty: Type, index: u64) -> Option<(Type, u64)> {
        match *self.kind(ty) {
            TypeKind::Array { element, len } if index < len => {
                Some((element, self.alloc_size(element).saturating_mul(index)))
            }
            TypeKind::Struct { ref fields, .. } => {
                let index = usize::try_from(index).ok()?;
                Some((*fields.get(index)?, self.field_offsets(ty)[index]))
            }
            _ => None,
        }
    }

    /// A vector's element type, or the type itself.
    #[inline]
    pub fn scalar(&self, ty: Type) -> Type {
        match *self.kind(ty) {
            TypeKind::Vector { element, .. } => element,
            _ => ty,
        }
    }

    #[inline]
    pub fn vector_len(&self, ty: Type) -> Option<u32> {
        match *self.kind(ty) {
            TypeKind::Vector { len, .. } => Some(len),
            _ => None,
        }
    }

    pub fn int_bits(&self, ty: Type) -> Option<u32> {
        match *self.kind(ty) {
            TypeKind::Int(bits) => Some(bits),
            _ => None,
        }
    }

    #[inline]
    pub fn address_space(&self, ty: Type) -> Option<u32> {
        match *self.kind(ty) {
            TypeKind::Ptr(space) => Some(space),
            _ => None,
        }
    }

    pub fn is_float(&self, ty: Type) -> bool {
        matches!(ty, Type::HALF | Type::BFLOAT | Type::FLOAT | Type::DOUBLE)
    }

    pub fn is_aggregate(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Array { .. } | TypeKind::Struct { .. })
    }

    /// The type as IR spells it, with named structs written out.
    pub fn display(&self, ty: Type) -> impl fmt::Display {
        fmt::from_fn(move |f| self.write(f, ty, &mut 256))
    }

    /// Written out, named structs can be exponentially long, hence `fuel`.
    fn write(&self, f: &mut fmt::Formatter<'_>, ty: Type, fuel: &mut u32) -> fmt::Result {
        *fuel = fuel.saturating_sub(1);
        match *self.kind(ty) {
            TypeKind::Void => f.write_str("void"),
            TypeKind::Int(bits) => write!(f, "i{bits}"),
            TypeKind::Half => f.write_str("half"),
            TypeKind::BFloat => f.write_str("bfloat"),
            TypeKind::Float => f.write_str("float"),
            TypeKind::Double => f.write_str("double"),
            TypeKind::Ptr(0) => f.write_str("ptr"),
            TypeKind::Ptr(space) => write!(f, "ptr addrspace({space})"),
            TypeKind::Opaque => f.write_str("opaque"),
            TypeKind::Metadata => f.write_str("metadata"),
            TypeKind::Token => f.write_str("token"),
            TypeKind::Target(ref target) => {
                write!(f, "target({:?}", target.name)?;
                target.types.iter().try_for_each(|&ty| write!(f, ", {}", self.display(ty)))?;
                target.numbers.iter().try_for_each(|number| write!(f, ", {number}"))?;
                f.write_str(")")
            }
            TypeKind::Vector { element, len } => write!(f, "<{len} x {}>", self.display(element)),
            TypeKind::Array { element, len } => {
                write!(f, "[{len} x ")?;
                self.write(f, element, fuel)?;
                f.write_str("]")
            }
            TypeKind::Struct { ref fields, packed } => {
                f.write_str(if packed { "<{" } else { "{" })?;
                for (index, &field) in fields.iter().enumerate() {
                    f.write_str(if index == 0 { " " } else { ", " })?;
                    if *fuel == 0 {
                        f.write_str("...")?;
                        break;
                    }
                    self.write(f, field, fuel)?;
                }
                f.write_str(if packed { " }>" } else { " }" })
            }
        }
    }
}
