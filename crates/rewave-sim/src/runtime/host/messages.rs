//! `printf` by hostcall, as HIP and Triton have it. A message comes in pieces of up to seven words.

use rustc_hash::FxHashMap;

use super::format::Arguments;
use super::hostcall::Request;
use super::output::{MAX_OUTPUT_BYTES, Output, Stream};
use crate::bytes::little_endian;
use crate::fault::Cause;

// The fields of the descriptor, which is a request's first word.
const BEGINS: u64 = 1;
const ENDS: u64 = 2;
const LENGTH_SHIFT: u32 = 5;
const LENGTH_MASK: u64 = 7;
const ID_SHIFT: u32 = 8;

/// What all unfinished messages may hold together.
const MAX_PENDING_BYTES: usize = 4 * MAX_OUTPUT_BYTES;
/// What each counts for beyond its words.
const MESSAGE_OVERHEAD: usize = 64;

/// The messages that have begun and not ended.
#[derive(Clone, Default)]
pub(super) struct Messages {
    pending: FxHashMap<u64, Vec<u8>>,
    pending_bytes: usize,
    next_id: u64,
}

impl Messages {
    /// Gives the descriptor for the next piece or, after the last, the result of `printf`.
    pub(super) fn receive(&mut self, request: Request, output: &mut Output) -> Result<u64, Cause> {
        let [descriptor, words @ ..] = request;
        let id = if descriptor & BEGINS != 0 { self.begin() } else { descriptor >> ID_SHIFT };
        let Some(mut message) = self.pending.remove(&id) else {
            return Err(Cause::Service(format!(
                "`printf` adds to message {id}, which is not open"
            )));
        };
        let words = &words[..(descriptor >> LENGTH_SHIFT & LENGTH_MASK) as usize];
        message.extend(words.iter().flat_map(|word| word.to_le_bytes()));
        self.pending_bytes += size_of_val(words);
        if descriptor & ENDS != 0 {
            self.pending_bytes -= message.len();
            return print(&message, output);
        }
        if self.pending_bytes + self.pending.len() * MESSAGE_OVERHEAD > MAX_PENDING_BYTES {
            let limit = MAX_PENDING_BYTES >> 20;
            return Err(Cause::Service(format!("unfinished calls of `printf` exceed {limit} MiB")));
        }
        self.pending.insert(id, message);
        Ok(id << ID_SHIFT)
    }

    fn begin(&mut self) -> u64 {
        self.next_id += 1;
        self.pending.insert(self.next_id, Vec::new());
        self.next_id
    }
}

/// A message has a word that chooses the stream, the format, and the arguments.
fn print(message: &[u8], output: &mut Output) -> Result<u64, Cause> {
    let mut arguments = Arguments::Words(message);
    let control = arguments.number().map(little_endian);
    let Some((control, text)) = control.zip(arguments.string()) else {
        return Err(Cause::Service("a message of `printf` has no format".into()));
    };
    Ok(output.print(Stream::of(control), text, arguments) as u64)
}
