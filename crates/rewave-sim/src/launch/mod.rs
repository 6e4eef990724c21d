//! The launch format: which kernel runs, on what grid, with which arguments.

mod elements;

use serde::Deserialize;
use serde::de::DeserializeOwned;

pub(crate) use elements::Number;
use elements::OneOrMany;
pub use elements::{ElementType, Elements};

/// The most bytes that one launch's buffers may hold together.
pub(crate) const MAX_BUFFER_BYTES: u64 = 1 << 30;

/// One run of one kernel, with buffers of its own.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a launch")]
pub struct Launch {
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
    #[serde(default)]
    pub args: Vec<Argument>,
}

impl Launch {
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

/// What a launch file holds.
#[derive(Debug, PartialEq)]
pub enum LaunchFile {
    One(Launch),
    List(Vec<Launch>),
}

impl LaunchFile {
    pub fn parse(text: &str) -> serde_json::Result<Self> {
        if without_mark(text).trim_start().starts_with('[') {
            from_json(text).map(LaunchFile::List)
        } else {
            from_json(text).map(LaunchFile::One)
        }
    }

    pub fn launches(&self) -> &[Launch] {
        match self {
            LaunchFile::One(launch) => std::slice::from_ref(launch),
            LaunchFile::List(launches) => launches,
        }
    }
}

fn without_mark(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

pub(crate) fn from_json<T: DeserializeOwned>(text: &str) -> serde_json::Result<T> {
    serde_json::from_str(without_mark(text))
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
#[serde(try_from = "ArgumentFields")]
pub enum Argument {
    Value(Elements),
    Buffer(Elements),
    /// A buffer of this many zeroes, which is allocated only while its launch runs.
    Zeroes(ElementType, u32),
    /// An OpenCL local pointer to this many bytes.
    Local(u32),
    Null,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an argument")]
struct ArgumentFields {
    r#type: Option<ElementType>,
    value: Option<OneOrMany>,
    buffer: Option<OneOrMany>,
    local: Option<u32>,
    #[serde(default)]
    null: bool,
}

impl TryFrom<ArgumentFields> for Argument {
    type Error = String;

    fn try_from(fields: ArgumentFields) -> Result<Self, String> {
        let ArgumentFields { r#type, value, buffer, local, null } = fields;
        match (r#type, value, buffer, local, null) {
            (Some(ty), Some(value), None, None, false) => {
                Elements::encode(ty, value.as_slice()).map(Argument::Value)
            }
            (Some(ty), None, Some(OneOrMany::Many(numbers)), None, false) => {
                Elements::encode(ty, &numbers).map(Argument::Buffer)
            }
            (Some(ty), None, Some(OneOrMany::One(count)), None, false) => {
                let length = count.as_integer().and_then(|count| count.try_into().ok());
                let length = length.ok_or_else(|| format!("{count} is not a buffer's length"))?;
                Ok(Argument::Zeroes(ty, length))
            }
            (_, None, None, Some(bytes), false) => Ok(Argument::Local(bytes)),
            (_, None, None, None, true) => Ok(Argument::Null),
            _ => Err("an argument has `type` and `value`, `type` and `buffer`, `local`, \
                      or `\"null\": true`"
                .to_owned()),
        }
    }
}
