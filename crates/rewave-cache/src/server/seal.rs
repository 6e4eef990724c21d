//! Entries as a server holds them: a signed header, and then the payload.
//!
//! A checksum would catch accidents only, since a server could compute one for code of its own. The
//! signature is a keyed hash, under a secret that the server never sees. It covers the entry's key,
//! so one entry cannot pass for another, and its length, so a forgery is dropped after its header.

use std::{
    io::{self, Read},
    time::Duration,
};

use serde::{Deserialize, Serialize};

use crate::digest::Digest;

/// A server can try guesses at the secret against the entries that it holds.
pub(super) const MIN_SECRET: usize = 16;
pub(super) const MAX_PAYLOAD: u64 = 256 << 20;

const HEADER: usize = size_of::<Header>();
const SIGNATURE: usize = blake3::OUT_LEN;

/// Arrays of bytes, which postcard writes as they are.
#[derive(Serialize, Deserialize)]
struct Header {
    length: [u8; 8],
    /// How many microseconds the result took to compute.
    cost: [u8; 8],
    payload_hash: Digest,
}

pub(super) struct Secret([u8; 32]);

impl Secret {
    /// `None` if it is too short.
    pub(super) fn new(text: &str) -> Option<Self> {
        if text.len() < MIN_SECRET {
            return None;
        }
        Some(Self(blake3::derive_key("rewave shared cache 1", text.as_bytes())))
    }

    pub(super) fn seal(&self, key: &Digest) -> Seal {
        Seal(blake3::keyed_hash(&self.0, key).into())
    }
}

/// The key that names and signs one entry.
#[derive(Clone, Copy)]
pub(super) struct Seal([u8; 32]);

pub(super) struct Opened {
    pub(super) payload: Vec<u8>,
    pub(super) cost: Duration,
}

impl Seal {
    /// 64 hexadecimal digits, as Bazel's servers require. Those who have different secrets use
    /// different names, and so do not replace each other's entries.
    pub(super) fn name(self) -> String {
        blake3::keyed_hash(&self.0, b"name").to_string()
    }

    pub(super) fn close(self, payload: &[u8], cost: Duration) -> Vec<u8> {
        let header = Header {
            length: (payload.len() as u64).to_le_bytes(),
            cost: (cost.as_micros() as u64).to_le_bytes(),
            payload_hash: blake3::hash(payload).into(),
        };
        let header = postcard::to_stdvec(&header).expect("arrays of bytes can be written");
        [&header, &blake3::keyed_hash(&self.0, &header).as_bytes()[..], payload].concat()
    }

    /// `None` unless `body` is exactly what [`Self::close`] gave.
    pub(super) fn open(self, body: &mut dyn Read) -> io::Result<Option<Opened>> {
        let start = read_up_to(body, (HEADER + SIGNATURE) as u64)?;
        let Some(header) = self.authentic_header(&start) else { return Ok(None) };
        let length = u64::from_le_bytes(header.length).min(MAX_PAYLOAD);
        // Asking for one byte more finds the end, which frees the connection for the next request.
        let payload = read_up_to(body, length + 1)?;
        if blake3::hash(&payload) != header.payload_hash {
            return Ok(None);
        }
        Ok(Some(Opened { payload, cost: Duration::from_micros(u64::from_le_bytes(header.cost)) }))
    }

    fn authentic_header(self, start: &[u8]) -> Option<Header> {
        let (header, signature) = start.split_at_checked(HEADER)?;
        // A `Hash` is compared in constant time.
        if blake3::keyed_hash(&self.0, header) != *signature {
            return None;
        }
        postcard::from_bytes(header).ok()
    }
}

fn read_up_to(body: &mut dyn Read, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(limit as usize);
    body.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}
