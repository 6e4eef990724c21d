//! Launch files, whose buffers may come from other files and go to them.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::buffer_file::{self, BufferFormat};
use super::elements::OneOrMany;
use super::{Argument, ElementType, Elements, Launch, MAX_BUFFER_BYTES, npy};

/// What a launch file holds.
#[derive(Debug, PartialEq)]
pub enum LaunchFile {
    One(Launch<WrittenArgument>),
    List(Vec<Launch<WrittenArgument>>),
}

impl LaunchFile {
    pub fn parse(text: &str) -> serde_json::Result<Self> {
        if without_mark(text).trim_start().starts_with('[') {
            from_json(text).map(LaunchFile::List)
        } else {
            from_json(text).map(LaunchFile::One)
        }
    }

    pub fn launches(&self) -> &[Launch<WrittenArgument>] {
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

/// An argument as a launch file has it.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "ArgumentFields")]
pub struct WrittenArgument {
    content: Content,
    save: Option<(PathBuf, BufferFormat)>,
}

#[derive(Clone, Debug, PartialEq)]
enum Content {
    Given(Argument),
    File { path: PathBuf, ty: Option<ElementType> },
}

/// A buffer that goes to a file once its launch has finished.
#[derive(Debug)]
pub struct Save {
    /// The argument's index.
    pub index: usize,
    pub path: PathBuf,
    format: BufferFormat,
    /// That of the array which the buffer was read from.
    shape: Option<Vec<usize>>,
}

impl Save {
    /// What the file is to hold.
    pub fn encode(&self, buffer: Elements) -> Vec<u8> {
        match self.format {
            BufferFormat::Npy => npy::encode(&buffer, self.shape.clone()),
            BufferFormat::Raw => buffer.bytes,
        }
    }
}

impl Launch<WrittenArgument> {
    /// Reads the buffers that are in files. Paths start from `folder`.
    pub fn load(&self, folder: &Path) -> Result<(Launch, Vec<Save>), String> {
        let mut args = Vec::new();
        let mut saves = Vec::new();
        let mut room = MAX_BUFFER_BYTES;
        for (index, written) in self.args.iter().enumerate() {
            let refusal =
                |problem| format!("cannot launch `{}`: argument {index}: {problem}", self.kernel);
            let (argument, shape) = written.content.load(folder, &mut room).map_err(refusal)?;
            args.push(argument);
            if let Some((path, format)) = &written.save {
                saves.push(Save { index, path: folder.join(path), format: *format, shape });
            }
        }
        Ok((self.with_args(args), saves))
    }
}

impl Content {
    /// Also gives an array's shape, and takes what it reads from `room`.
    fn load(
        &self,
        folder: &Path,
        room: &mut u64,
    ) -> Result<(Argument, Option<Vec<usize>>), String> {
        match self {
            Content::Given(argument) => Ok((argument.clone(), None)),
            Content::File { path, ty } => {
                let path = folder.join(path);
                let (elements, shape) = buffer_file::read(&path, *ty, *room)
                    .map_err(|problem| format!("cannot read {}: {problem}", path.display()))?;
                *room -= elements.bytes.len() as u64;
                Ok((Argument::Buffer(elements), shape))
            }
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an argument")]
struct ArgumentFields {
    r#type: Option<ElementType>,
    value: Option<OneOrMany>,
    buffer: Option<OneOrMany>,
    file: Option<PathBuf>,
    save: Option<PathBuf>,
    local: Option<u32>,
    #[serde(default)]
    null: bool,
}

impl TryFrom<ArgumentFields> for WrittenArgument {
    type Error = String;

    fn try_from(fields: ArgumentFields) -> Result<Self, String> {
        let ArgumentFields { r#type, value, buffer, file, save, local, null } = fields;
        if save.is_some() && buffer.is_none() && file.is_none() {
            return Err("only a buffer can be saved".to_owned());
        }
        let content = match (r#type, value, buffer, file, local, null) {
            (Some(ty), Some(value), None, None, None, false) => {
                Content::Given(Argument::Value(Elements::encode(ty, value.as_slice())?))
            }
            (Some(ty), None, Some(buffer), None, None, false) => {
                Content::Given(listed_buffer(ty, buffer)?)
            }
            (ty, None, None, Some(path), None, false) => Content::File { path, ty },
            (_, None, None, None, Some(bytes), false) => Content::Given(Argument::Local(bytes)),
            (_, None, None, None, None, true) => Content::Given(Argument::Null),
            _ => {
                return Err("an argument has `type` and `value`, `type` and `buffer`, `file`, \
                            `local`, or `\"null\": true`"
                    .to_owned());
            }
        };
        let with_format = |path: PathBuf| match BufferFormat::of(&path) {
            Ok(format) => Ok((path, format)),
            Err(problem) => Err(format!("cannot save to {}: {problem}", path.display())),
        };
        Ok(WrittenArgument { content, save: save.map(with_format).transpose()? })
    }
}

fn listed_buffer(ty: ElementType, buffer: OneOrMany) -> Result<Argument, String> {
    match buffer {
        OneOrMany::Many(numbers) => Elements::encode(ty, &numbers).map(Argument::Buffer),
        OneOrMany::One(count) => {
            let length = count.as_integer().and_then(|count| count.try_into().ok());
            let length = length.ok_or_else(|| format!("{count} is not a buffer's length"))?;
            Ok(Argument::Zeroes(ty, length))
        }
    }
}

/// For a launch that has no folder, such as a case's.
impl TryFrom<WrittenArgument> for Argument {
    type Error = &'static str;

    fn try_from(written: WrittenArgument) -> Result<Self, Self::Error> {
        match written {
            WrittenArgument { content: Content::Given(argument), save: None } => Ok(argument),
            _ => Err("only a launch file can have `file` or `save`"),
        }
    }
}
