//! The launch format: which kernel runs, on what grid, with which arguments.

mod buffer_file;
mod elements;
mod file;
mod npy;

use serde::Deserialize;

pub(crate) use elements::Number;
pub use elements::{ElementType, Elements};
pub(crate) use file::from_json;
pub use file::{LaunchFile, Save, WrittenArgument};

/// The most bytes that one launch's buffers may hold together.
pub(crate) const MAX_BUFFER_BYTES: u64 = 1 << 30;

/// One run of one kernel, with buffers of its own.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a launch")]
pub struct Launch<A = Argument> {
    pub kernel: String,
    /// In work-items.
    pub grid: Extent,
    pub workgroup: Extent,
    /// The global offset, one to three numbers.
    #[serde(default)]
    pub offset: Vec<u64>,
    pub dims: Option<u16>,
    #[serde(default)]
    pub dynamic_lds: u32,
    /// Bytes per lane beyond the fixed size, for a kernel that asks for a dynamic stack.
    #[serde(default = "Launch::default_dynamic_stack")]
    pub dynamic_stack: u32,
    /// How many instructions one workgroup may execute before it counts as a runaway.
    #[serde(default = "Launch::default_max_instructions")]
    pub max_instructions: u64,
    #[serde(default = "Vec::new")]
    pub args: Vec<A>,
}

impl<A> Launch<A> {
    fn with_args(&self, args: Vec<Argument>) -> Launch {
        Launch {
            kernel: self.kernel.clone(),
            grid: self.grid,
            workgroup: self.workgroup,
            offset: self.offset.clone(),
            dims: self.dims,
            dynamic_lds: self.dynamic_lds,
            dynamic_stack: self.dynamic_stack,
            max_instructions: self.max_instructions,
            args,
        }
    }
}

impl Launch {
    /// With no arguments yet.
    pub fn new(kernel: impl Into<String>, grid: Extent, workgroup: Extent) -> Launch {
        Launch {
            kernel: kernel.into(),
            grid,
            workgroup,
            offset: Vec::new(),
            dims: None,
            dynamic_lds: 0,
            dynamic_stack: Launch::default_dynamic_stack(),
            max_instructions: Launch::default_max_instructions(),
            args: Vec::new(),
        }
    }

    fn default_dynamic_stack() -> u32 {
        16384
    }

    fn default_max_instructions() -> u64 {
        100_000_000
    }

    pub(crate) fn dimensions(&self) -> u16 {
        let used = self.grid.0.iter().rposition(|&size| size > 1).map_or(1, |last| last + 1);
        self.dims.unwrap_or(used as u16)
    }
}

/// Sizes in x, y and z, none of them zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Vec<u32>")]
pub struct Extent(pub(crate) [u32; 3]);

impl TryFrom<Vec<u32>> for Extent {
    type Error = &'static str;

    fn try_from(sizes: Vec<u32>) -> Result<Self, Self::Error> {
        if !(1..=3).contains(&sizes.len()) || sizes.contains(&0) {
            return Err("expected one to three sizes, each at least 1");
        }
        Ok(Extent(std::array::from_fn(|axis| sizes.get(axis).copied().unwrap_or(1))))
    }
}

/// An explicit kernel argument.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "WrittenArgument")]
pub enum Argument {
    Value(Elements),
    Buffer(Elements),
    /// A buffer of this many zeroes, which is allocated only while its launch runs.
    Zeroes(ElementType, u32),
    /// An OpenCL local pointer to this many bytes.
    Local(u32),
    Null,
    Pointer(Pointer),
}

/// An address in a [`Device`](crate::Device)'s memory, with what findings need to name an element.
#[derive(Clone, Debug, PartialEq)]
pub struct Pointer {
    pub address: u64,
    /// How far the argument's elements reach from there.
    pub bytes: u64,
    /// Zero if their type is not known.
    pub element_bytes: u32,
    /// In place of the name that the kernel's metadata gives the argument.
    pub name: Option<String>,
}
