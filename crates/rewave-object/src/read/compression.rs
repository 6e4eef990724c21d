//! Compressed bundles and sections.

use std::io::Read;

use super::ReadError;

/// The most that one compressed bundle or section may grow to.
const MOST_BYTES: u64 = 1 << 31;

#[derive(Clone, Copy)]
pub(super) enum Method {
    Zlib,
    Zstd,
}

pub(super) fn decompress(method: Method, stream: &[u8], size: u64) -> Result<Vec<u8>, ReadError> {
    if size > MOST_BYTES {
        let message = format!("compressed data of {size} bytes is over the limit of {MOST_BYTES}");
        return Err(ReadError::Damaged(message));
    }
    let bytes = match method {
        Method::Zlib => {
            miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(stream, size as usize).ok()
        }
        Method::Zstd => ruzstd::decoding::StreamingDecoder::new(stream).ok().and_then(|decoder| {
            let mut bytes = Vec::new();
            decoder.take(size).read_to_end(&mut bytes).ok().map(|_| bytes)
        }),
    };
    bytes
        .filter(|bytes| bytes.len() as u64 == size)
        .ok_or_else(|| ReadError::truncated("compressed data"))
}
