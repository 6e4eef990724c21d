//! A buffer in a file of its own: a NumPy array, or nothing but its elements.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::{ElementType, Elements, MAX_BUFFER_BYTES, npy};

/// Endings of formats that arrays are often kept in, whose bytes are not just the elements.
const OTHER_FORMATS: &[&str] = &[
    "csv",
    "tsv",
    "txt",
    "json",
    "npz",
    "pt",
    "pth",
    "pkl",
    "safetensors",
    "h5",
    "mat",
    "gz",
    "zip",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum BufferFormat {
    Npy,
    /// Little-endian elements, one after another.
    Raw,
}

impl BufferFormat {
    pub(super) fn of(path: &Path) -> Result<BufferFormat, String> {
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        if OTHER_FORMATS.contains(&ending.as_str()) {
            return Err(format!("a buffer is kept as .npy or as raw bytes, not as .{ending}"));
        }
        Ok(if ending == "npy" { BufferFormat::Npy } else { BufferFormat::Raw })
    }
}

/// At most `room` bytes of elements, and their shape if the file has one.
pub(super) fn read(
    path: &Path,
    ty: Option<ElementType>,
    room: u64,
) -> Result<(Elements, Option<Vec<usize>>), String> {
    let format = BufferFormat::of(path)?;
    let too_large = || format!("the buffers take more than {} GiB", MAX_BUFFER_BYTES >> 30);
    let limit = room + npy::MAX_HEADER_BYTES as u64;
    let bytes =
        read_up_to(path, limit).map_err(|error| error.to_string())?.ok_or_else(too_large)?;
    let (elements, shape) = if format == BufferFormat::Npy || bytes.starts_with(npy::MAGIC) {
        let (elements, shape) = npy::decode(bytes, ty)?;
        (elements, Some(shape))
    } else {
        (raw(bytes, ty)?, None)
    };
    if elements.bytes.len() as u64 > room { Err(too_large()) } else { Ok((elements, shape)) }
}

/// `None` if the file has more.
fn read_up_to(path: &Path, limit: u64) -> std::io::Result<Option<Vec<u8>>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if size > limit {
        return Ok(None);
    }
    let mut bytes = Vec::with_capacity(size as usize);
    // A pipe has no size.
    let count = file.take(limit + 1).read_to_end(&mut bytes)?;
    Ok((count as u64 <= limit).then_some(bytes))
}

fn raw(bytes: Vec<u8>, ty: Option<ElementType>) -> Result<Elements, String> {
    let ty = ty.ok_or("it is no .npy file, so the argument needs a `type`")?;
    if !bytes.len().is_multiple_of(ty.size()) {
        return Err(format!("its {} bytes are no whole number of {ty}", bytes.len()));
    }
    Ok(Elements { ty, bytes })
}
