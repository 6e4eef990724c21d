//! Compressed bundles and sections.

use std::io::{self, BufRead, Read};

use flate2::bufread::ZlibDecoder;
use ruzstd::decoding::{FrameDecoder, StreamingDecoder};

use super::ReadError;

/// The most that one code object or section may take in memory.
const MOST_BYTES: u64 = 1 << 31;

#[derive(Clone, Copy, Debug)]
pub(super) enum Method {
    Zlib,
    Zstd,
}

pub(super) enum Decoder<R: BufRead> {
    Zlib(ZlibDecoder<R>),
    Zstd(Box<StreamingDecoder<R, FrameDecoder>>),
}

impl<R: BufRead> Decoder<R> {
    pub(super) fn new(method: Method, stream: R) -> Result<Self, ReadError> {
        Ok(match method {
            Method::Zlib => Decoder::Zlib(ZlibDecoder::new(stream)),
            Method::Zstd => {
                Decoder::Zstd(StreamingDecoder::new(stream).map_err(|_| corrupt())?.into())
            }
        })
    }

    /// What it has not taken of its stream.
    pub(super) fn rest(&self) -> &R {
        match self {
            Decoder::Zlib(decoder) => decoder.get_ref(),
            Decoder::Zstd(decoder) => decoder.get_ref(),
        }
    }
}

impl<R: BufRead> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Decoder::Zlib(decoder) => decoder.read(buffer),
            Decoder::Zstd(decoder) => decoder.read(buffer),
        }
    }
}

pub(super) fn decompress(method: Method, stream: &[u8], size: u64) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::new();
    append(&mut Decoder::new(method, stream)?, size, &mut bytes)?;
    Ok(bytes)
}

/// Adds exactly `size` bytes. The buffer grows as they come, since the size may be a lie.
pub(super) fn append(
    decoder: &mut impl Read,
    size: u64,
    bytes: &mut Vec<u8>,
) -> Result<(), ReadError> {
    check_size(size)?;
    let count = decoder.take(size).read_to_end(bytes);
    if count.is_ok_and(|count| count as u64 == size) { Ok(()) } else { Err(corrupt()) }
}

pub(super) fn check_size(size: u64) -> Result<(), ReadError> {
    if size > MOST_BYTES {
        let message = format!("a part of {size} bytes is over the limit of {MOST_BYTES}");
        return Err(ReadError::Damaged(message));
    }
    Ok(())
}

pub(super) fn corrupt() -> ReadError {
    ReadError::truncated("compressed data")
}
