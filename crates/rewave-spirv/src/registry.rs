//! Types, constants and whatever else stands outside functions, interned by structure.

use rspirv::{
    dr::Operand,
    spirv::{Capability, Op, StorageClass},
};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::{id::Id, stream::operands};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Storage {
    Function,
    CrossWorkgroup,
    UniformConstant,
    Workgroup,
    Generic,
    Input,
}

impl Storage {
    pub(crate) fn of_address_space(space: u32) -> Option<Self> {
        Some(match space {
            0 => Self::Function,
            1 => Self::CrossWorkgroup,
            2 => Self::UniformConstant,
            3 => Self::Workgroup,
            4 => Self::Generic,
            7 => Self::Input,
            _ => return None,
        })
    }

    pub(crate) fn class(self) -> StorageClass {
        match self {
            Self::Function => StorageClass::Function,
            Self::CrossWorkgroup => StorageClass::CrossWorkgroup,
            Self::UniformConstant => StorageClass::UniformConstant,
            Self::Workgroup => StorageClass::Workgroup,
            Self::Generic => StorageClass::Generic,
            Self::Input => StorageClass::Input,
        }
    }
}

/// The literal operands of `OpTypeImage`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Image {
    pub(crate) dim: u8,
    pub(crate) depth: bool,
    pub(crate) arrayed: bool,
    pub(crate) multisampled: bool,
    pub(crate) access: u8,
}

impl Image {
    pub(crate) const DIM_1D: u8 = 0;
    pub(crate) const DIM_2D: u8 = 1;
    pub(crate) const DIM_3D: u8 = 2;
    pub(crate) const DIM_BUFFER: u8 = 5;
    pub(crate) const READ_WRITE: u8 = 2;
}

/// An entry comes after those that it names. The first id of a constant is its type.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Entry {
    Void,
    Bool,
    Int(u32),
    Float(u32),
    Vector(Id, u32),
    Array {
        element: Id,
        len: Id,
    },
    Struct {
        fields: Box<[Id]>,
        packed: bool,
    },
    Pointer(Storage, Id),
    /// The result, then the parameters.
    Function(Box<[Id]>),
    Image {
        void: Id,
        image: Image,
    },
    SampledImage(Id),
    Sampler,
    Event,

    Boolean(Id, bool),
    Word(Id, u32),
    DoubleWord(Id, u64),
    Null(Id),
    Undef(Id),
    Composite {
        ty: Id,
        members: Box<[Id]>,
        has_addresses: bool,
    },
    /// An instruction in a variable's initialiser.
    Operation {
        ty: Id,
        op: u32,
        operands: Box<[Id]>,
    },
    LiteralSampler {
        ty: Id,
        addressing: u32,
        normalized: bool,
        linear: bool,
    },

    /// A function or variable, which its own fragment defines.
    Symbol(SmolStr),
    BuiltIn {
        ty: Id,
        built_in: u32,
    },
    OpenClStd,
    AsmTarget,
    Asm {
        ty: Id,
        signature: Id,
        target: Id,
        text: Box<[Box<str>; 2]>,
        side_effects: bool,
    },
}

impl Entry {
    pub(crate) fn renumbered(&self, new: impl Fn(Id) -> Id) -> Self {
        use Entry::*;
        let mut entry = self.clone();
        let all = |ids: &mut dyn Iterator<Item = &mut Id>| ids.for_each(|id| *id = new(*id));
        match &mut entry {
            Void | Bool | Int(_) | Float(_) | Sampler | Event | Symbol(_) | OpenClStd
            | AsmTarget => {}
            Vector(id, _)
            | Pointer(_, id)
            | Image { void: id, .. }
            | SampledImage(id)
            | Boolean(id, _)
            | Word(id, _)
            | DoubleWord(id, _)
            | Null(id)
            | Undef(id)
            | LiteralSampler { ty: id, .. }
            | BuiltIn { ty: id, .. } => *id = new(*id),
            Array { element, len } => all(&mut [element, len].into_iter()),
            Struct { fields: ids, .. } | Function(ids) => all(&mut ids.iter_mut()),
            Composite { ty, members: ids, .. } | Operation { ty, operands: ids, .. } => {
                all(&mut ids.iter_mut().chain([ty]));
            }
            Asm { ty, signature, target, .. } => all(&mut [ty, signature, target].into_iter()),
        }
        entry
    }

    /// Its opcode, result type and operands. `None` if it is not among the types and constants.
    pub(crate) fn instruction(&self) -> Option<(Op, Option<Id>, Vec<Operand>)> {
        let list = |ids: &[Id]| ids.iter().map(|&id| id.into()).collect::<Vec<_>>();
        Some(match *self {
            Self::Void => (Op::TypeVoid, None, vec![]),
            Self::Bool => (Op::TypeBool, None, vec![]),
            Self::Int(bits) => (Op::TypeInt, None, operands![bits, 0u32]),
            Self::Float(bits) => (Op::TypeFloat, None, operands![bits]),
            Self::Vector(element, len) => (Op::TypeVector, None, operands![element, len]),
            Self::Array { element, len } => (Op::TypeArray, None, operands![element, len]),
            Self::Struct { ref fields, .. } => (Op::TypeStruct, None, list(fields)),
            Self::Pointer(storage, to) => (Op::TypePointer, None, operands![storage.class(), to]),
            Self::Function(ref types) => (Op::TypeFunction, None, list(types)),
            Self::Image { void, image: Image { dim, depth, arrayed, multisampled, access } } => {
                // OpenCL leaves sampling and the format to run time.
                let words = [dim, depth.into(), arrayed.into(), multisampled.into(), 0, 0, access];
                let words = words.map(|word| Operand::from(u32::from(word)));
                (Op::TypeImage, None, [void.into()].into_iter().chain(words).collect())
            }
            Self::SampledImage(image) => (Op::TypeSampledImage, None, operands![image]),
            Self::Sampler => (Op::TypeSampler, None, vec![]),
            Self::Event => (Op::TypeEvent, None, vec![]),
            Self::Boolean(ty, true) => (Op::ConstantTrue, Some(ty), vec![]),
            Self::Boolean(ty, false) => (Op::ConstantFalse, Some(ty), vec![]),
            Self::Word(ty, bits) => (Op::Constant, Some(ty), operands![bits]),
            Self::DoubleWord(ty, bits) => (Op::Constant, Some(ty), operands![bits]),
            Self::Null(ty) => (Op::ConstantNull, Some(ty), vec![]),
            Self::Undef(ty) => (Op::Undef, Some(ty), vec![]),
            Self::Composite { ty, ref members, has_addresses } => {
                let op =
                    if has_addresses { Op::SpecConstantComposite } else { Op::ConstantComposite };
                (op, Some(ty), list(members))
            }
            Self::Operation { ty, op, ref operands } => {
                (Op::SpecConstantOp, Some(ty), [operands![op], list(operands)].concat())
            }
            Self::LiteralSampler { ty, addressing, normalized, linear } => {
                let words = operands![addressing, u32::from(normalized), u32::from(linear)];
                (Op::ConstantSampler, Some(ty), words)
            }
            Self::BuiltIn { ty, .. } => (Op::Variable, Some(ty), operands![StorageClass::Input]),
            Self::AsmTarget => (Op::AsmTargetINTEL, None, operands!["spirv64-unknown-unknown"]),
            Self::Asm { ty, signature, target, ref text, .. } => {
                (Op::AsmINTEL, Some(ty), operands![signature, target, &*text[0], &*text[1]])
            }
            Self::Symbol(_) | Self::OpenClStd => return None,
        })
    }

    /// What a module that holds it must declare.
    pub(crate) fn capabilities(&self) -> impl Iterator<Item = Capability> {
        let one = match *self {
            Self::Int(8) => Some(Capability::Int8),
            Self::Int(16) => Some(Capability::Int16),
            Self::Int(64) => Some(Capability::Int64),
            Self::Float(16) => Some(Capability::Float16Buffer),
            Self::Float(64) => Some(Capability::Float64),
            Self::Vector(_, 8 | 16) => Some(Capability::Vector16),
            Self::Pointer(Storage::Generic, _) => Some(Capability::GenericPointer),
            Self::Image { .. } | Self::Sampler => Some(Capability::ImageBasic),
            Self::LiteralSampler { .. } => Some(Capability::LiteralSampler),
            Self::AsmTarget => Some(Capability::AsmINTEL),
            _ => None,
        };
        let image = if let Self::Image { image, .. } = *self { Some(image) } else { None };
        let of_image = image.into_iter().flat_map(|image| {
            [
                (image.dim == Image::DIM_1D).then_some(Capability::Sampled1D),
                (image.dim == Image::DIM_BUFFER).then_some(Capability::SampledBuffer),
                (image.access == Image::READ_WRITE).then_some(Capability::ImageReadWrite),
            ]
        });
        one.into_iter().chain(of_image.flatten())
    }
}

#[derive(Default)]
pub(crate) struct Registry {
    pub(crate) entries: Vec<Entry>,
    ids: FxHashMap<Entry, Id>,
}

impl Registry {
    pub(crate) fn intern(&mut self, entry: Entry) -> Id {
        *self.ids.entry(entry).or_insert_with_key(|entry| {
            self.entries.push(entry.clone());
            Id::of_entry(self.entries.len() - 1)
        })
    }

    pub(crate) fn reserve(&mut self, entries: usize) {
        self.entries.reserve(entries);
        self.ids.reserve(entries);
    }

    pub(crate) fn get(&self, id: Id) -> Option<&Entry> {
        Some(&self.entries[id.entry()?])
    }

    /// Interns all of another registry's entries, and gives the ids that they have here.
    pub(crate) fn import(&mut self, entries: &[Entry]) -> Renumbering {
        let mut ids = Renumbering(Vec::with_capacity(entries.len()));
        for entry in entries {
            let id = self.intern(entry.renumbered(|id| ids.of(id)));
            ids.0.push(id);
        }
        ids
    }
}

/// A new id for each entry of a registry.
pub(crate) struct Renumbering(pub(crate) Vec<Id>);

impl Renumbering {
    pub(crate) fn of(&self, id: Id) -> Id {
        self.0[id.entry().expect("entries name only entries")]
    }
}
