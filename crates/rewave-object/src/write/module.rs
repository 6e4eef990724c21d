//! A plain description of a module, borrowed from whoever computed it.

use rewave_isa::Target;
use rewave_isa::code::MachineCode;

use super::{Descriptor, Resources};
use crate::linkage::{Linkage, Visibility};

#[derive(Clone, Debug)]
pub struct Module<'a> {
    pub target: Target,
    /// 5 or 6.
    pub code_object_version: u32,
    /// A kernel's id is its index among the kernels of this list.
    pub functions: Vec<Function<'a>>,
    pub variables: Vec<Variable<'a>>,
    pub aliases: Vec<Alias<'a>>,
    /// Names that are defined elsewhere. One that is used and not listed is external, with default
    /// visibility; one that is listed and not used is left out.
    pub declarations: Vec<Symbol<'a>>,
    pub lds_tables: Vec<LdsTable<'a>>,
    pub maxima: Maxima,
    /// The strings of `llvm.printf.fmts`.
    pub printf_formats: Vec<&'a str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbol<'a> {
    pub name: &'a str,
    pub linkage: Linkage,
    pub visibility: Visibility,
    pub comdat: Option<&'a str>,
    /// A section of the program's choosing.
    pub section: Option<&'a str>,
}

#[derive(Clone, Debug)]
pub struct Function<'a> {
    pub symbol: Symbol<'a>,
    /// Raised to what the hardware needs, so 0 will do.
    pub align: u32,
    pub code: &'a MachineCode,
    pub local: Resources,
    /// With all that it can reach.
    pub resources: Resources,
    pub kernel: Option<Kernel<'a>>,
}

/// The largest local register counts among the functions that are not kernels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Maxima {
    pub num_vgpr: u32,
    pub num_agpr: u32,
    pub numbered_sgpr: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Kernel<'a> {
    pub descriptor: &'a Descriptor,
    pub interface: &'a KernelInterface,
    /// Where launch-time LDS starts.
    pub dynamic_lds_base: u32,
    pub vgpr_spills: u32,
    pub sgpr_spills: u32,
}

/// What the runtime is told of a kernel's arguments and launch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct KernelInterface {
    pub arguments: Box<[Argument]>,
    /// Where the block of hidden arguments starts, if the kernel has one.
    pub hidden_offset: Option<u32>,
    pub hidden: HiddenArguments,
    pub required_workgroup_size: Option<[u32; 3]>,
    pub workgroup_size_hint: Option<[u32; 3]>,
    /// For each dimension of the grid that has a limit.
    pub most_workgroups: [Option<u32>; 3],
    pub vec_type_hint: Option<Box<str>>,
    pub uniform_workgroups: bool,
    /// From `opencl.ocl.version`.
    pub opencl_version: Option<[u32; 2]>,
}

bitflags::bitflags! {
    /// The hidden arguments that the runtime fills in only when asked. Grid sizes and offsets are
    /// always there.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct HiddenArguments: u8 {
        const PRINTF_BUFFER = 1 << 0;
        const HOSTCALL_BUFFER = 1 << 1;
        const MULTIGRID_SYNC = 1 << 2;
        const HEAP = 1 << 3;
        const DEFAULT_QUEUE = 1 << 4;
        const COMPLETION_ACTION = 1 << 5;
        const DYNAMIC_LDS_SIZE = 1 << 6;
        const QUEUE_PTR = 1 << 7;
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Argument {
    pub name: Option<Box<str>>,
    pub type_name: Option<Box<str>>,
    pub offset: u32,
    pub size: u32,
    pub kind: ArgumentKind,
    /// A pointer's address space, by its number in IR.
    pub address_space: Option<u32>,
    /// For [`ArgumentKind::DynamicSharedPointer`].
    pub pointee_align: Option<u32>,
    /// As the source declares it.
    pub access: Option<Access>,
    /// As the code behaves.
    pub actual_access: Option<Access>,
    pub is_const: bool,
    pub is_restrict: bool,
    pub is_volatile: bool,
    pub is_pipe: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ArgumentKind {
    #[default]
    ByValue,
    GlobalBuffer,
    DynamicSharedPointer,
    Sampler,
    Image,
    Pipe,
    Queue,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    ReadOnly,
    WriteOnly,
    ReadWrite,
}

/// A variable in global or constant memory.
#[derive(Clone, Debug)]
pub struct Variable<'a> {
    pub symbol: Symbol<'a>,
    pub size: u64,
    pub align: u32,
    pub constant: bool,
    /// The start of its initial value; the rest, up to `size`, is zero.
    pub bytes: &'a [u8],
    /// In the order of their offsets.
    pub pointers: Vec<Pointer<'a>>,
}

/// Eight bytes of an initial value that hold an address.
#[derive(Clone, Copy, Debug)]
pub struct Pointer<'a> {
    pub offset: u64,
    pub target: &'a str,
    pub addend: i64,
}

#[derive(Clone, Copy, Debug)]
pub struct Alias<'a> {
    pub symbol: Symbol<'a>,
    /// A function or variable of this module, not another alias.
    pub target: &'a str,
    pub offset: u64,
}

/// Where each kernel, by id, keeps an LDS variable.
#[derive(Clone, Debug)]
pub struct LdsTable<'a> {
    pub variable: &'a str,
    pub offsets: Vec<u32>,
}
