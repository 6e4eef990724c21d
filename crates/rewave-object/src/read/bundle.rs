//! Finds the code objects in a file: itself, clang's offload bundles, and whatever embeds either.
//!
//! Programs, libraries and archives of any host are searched for the marks that start a bundle or a
//! code object, so their own formats do not matter.

use rewave_isa::{Target, target::Setting};

use super::compression::{Method, decompress};
use super::{ReadError, image};
use crate::image::Image;

const BUNDLE: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
const COMPRESSED: &[u8] = b"CCOB";
const ELF: &[u8] = b"\x7fELF";
/// 64 bits, little-endian, for the HSA runtime.
const CODE_OBJECT: &[u8] = b"\x7fELF\x02\x01\x01\x40";
const EM_AMDGPU: u64 = 224;
const MOST_ENTRIES: u64 = 4096;

/// Whether a file starts as a code object, a bundle, a program, a library or an archive does.
pub fn is_binary(bytes: &[u8]) -> bool {
    let is_windows = bytes.starts_with(b"MZ") && bytes.iter().take(64).any(|&byte| byte == 0);
    is_windows || [ELF, BUNDLE, COMPRESSED, b"!<arch>\n"].iter().any(|it| bytes.starts_with(it))
}

/// The code objects for one target: `wanted`, or else the only supported one that there is.
pub fn images(bytes: &[u8], wanted: Option<Target>) -> Result<Vec<Image>, ReadError> {
    let mut search = Search { wanted, ids: Vec::new(), images: Vec::new() };
    search.file(bytes)?;
    let Search { mut ids, images, .. } = search;
    ids.sort();
    ids.dedup();
    let Some(first) = images.first() else {
        return Err(match (wanted, &ids[..]) {
            (_, []) => ReadError::Empty,
            (Some(wanted), _) => {
                ReadError::NoSuchTarget { wanted: wanted.to_string(), found: ids.join(", ") }
            }
            (None, [id]) => id.parse::<Target>().map_or_else(Into::into, |_| ReadError::Empty),
            (None, _) => ReadError::NoSuchTarget {
                wanted: "a supported target".into(),
                found: ids.join(", "),
            },
        });
    };
    if images.iter().any(|image| !agree(image.target, first.target)) {
        return Err(ReadError::SeveralTargets(ids.join(", ")));
    }
    Ok(images)
}

fn agree(a: Target, b: Target) -> bool {
    let setting = |a, b| a == b || a == Setting::Any || b == Setting::Any;
    a.processor == b.processor && setting(a.xnack, b.xnack) && setting(a.sramecc, b.sramecc)
}

struct Search {
    wanted: Option<Target>,
    /// Of all that was found, wanted or not.
    ids: Vec<String>,
    images: Vec<Image>,
}

fn number(bytes: &[u8], offset: usize, size: usize) -> Option<u64> {
    let field = bytes.get(offset..)?.get(..size)?;
    Some(field.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte)))
}

fn part(bytes: &[u8], offset: u64, size: u64) -> Option<&[u8]> {
    bytes.get(offset.try_into().ok()?..)?.get(..size.try_into().ok()?)
}

impl Search {
    fn file(&mut self, bytes: &[u8]) -> Result<(), ReadError> {
        if bytes.starts_with(ELF) && number(bytes, 18, 2).is_none_or(|it| it == EM_AMDGPU) {
            return self.code_object(bytes);
        }
        let marks = [BUNDLE, COMPRESSED, CODE_OBJECT];
        let mut starts: Vec<usize> =
            marks.iter().flat_map(|mark| memchr::memmem::find_iter(bytes, mark)).collect();
        starts.sort_unstable();
        let mut end = 0;
        for start in starts {
            let rest = &bytes[start..];
            if start >= end && (start == 0 || is_header(rest)) {
                end = start
                    + match rest[0] {
                        b'_' => self.bundle(rest)?,
                        b'C' => self.compressed(rest)?,
                        _ => self.embedded(rest)?,
                    };
            }
        }
        Ok(())
    }

    fn code_object(&mut self, bytes: &[u8]) -> Result<(), ReadError> {
        let id = image::target_id(bytes)?;
        if id.parse().is_ok_and(|target| self.wanted.is_none_or(|wanted| agree(wanted, target))) {
            self.images.push(image::parse(bytes)?);
        }
        self.ids.push(id);
        Ok(())
    }

    /// This and the next two take the rest of the file, and give the size of what starts it.
    fn embedded(&mut self, bytes: &[u8]) -> Result<usize, ReadError> {
        let whole = || {
            let headers = number(bytes, 58, 2)? * number(bytes, 60, 2)?;
            part(bytes, 0, number(bytes, 40, 8)?.checked_add(headers)?)
        };
        let whole = whole().ok_or_else(|| ReadError::truncated("an embedded code object"))?;
        self.code_object(whole).map(|()| whole.len())
    }

    fn bundle(&mut self, bytes: &[u8]) -> Result<usize, ReadError> {
        let damaged = || ReadError::truncated("the offload bundle");
        let count = number(bytes, BUNDLE.len(), 8).filter(|&count| count <= MOST_ENTRIES);
        let mut at = BUNDLE.len() + 8;
        let mut end = 0;
        for _ in 0..count.ok_or_else(damaged)? {
            let entry = || {
                let offset = number(bytes, at, 8)?;
                let size = number(bytes, at + 8, 8)?;
                let id = part(bytes, at as u64 + 24, number(bytes, at + 16, 8)?)?;
                Some((offset as usize, part(bytes, offset, size)?, id))
            };
            let (offset, content, id) = entry().ok_or_else(damaged)?;
            (at, end) = (at + 24 + id.len(), end.max(offset + content.len()));
            if memchr::memmem::find(id, b"amdgcn").is_some() && content.starts_with(ELF) {
                self.code_object(content)?;
            }
        }
        Ok(end.max(at))
    }

    fn compressed(&mut self, bytes: &[u8]) -> Result<usize, ReadError> {
        let header = || {
            let method = *[Method::Zlib, Method::Zstd].get(number(bytes, 6, 2)? as usize)?;
            let (start, total, size) = match number(bytes, 4, 2)? {
                1 => (20, bytes.len() as u64, number(bytes, 8, 4)?),
                2 => (24, number(bytes, 8, 4)?, number(bytes, 12, 4)?),
                3 => (32, number(bytes, 8, 8)?, number(bytes, 16, 8)?),
                _ => return None,
            };
            // The first version does not say where it ends.
            let known = if start == 20 { start } else { total as usize };
            Some((method, part(bytes, 0, total)?.get(start..)?, size, known))
        };
        let (method, stream, size, known) =
            header().ok_or_else(|| ReadError::truncated("the compressed offload bundle"))?;
        self.bundle(&decompress(method, stream, size)?).map(|_| known)
    }
}

/// Whether a mark inside a file is followed by a header, and so is not merely a string.
fn is_header(bytes: &[u8]) -> bool {
    match bytes[0] {
        b'_' => number(bytes, BUNDLE.len(), 8).is_some_and(|n| (1..=MOST_ENTRIES).contains(&n)),
        b'C' => matches!(bytes.get(4..8), Some([1..=3, 0, 0 | 1, 0])),
        _ => number(bytes, 18, 2) == Some(EM_AMDGPU),
    }
}
