//! `printf` through a buffer that is read after the launch, as OpenCL and HIP's
//! `-mprintf-kind=buffered` have it. The formats are in the code object's metadata.

use std::ffi::CString;

use rustc_hash::FxHashMap;

use super::format::Arguments;
use super::layout::{self, Initial, PRINTF_BUFFER, load, put};
use super::output::{MAX_OUTPUT_BYTES, Output, Stream};
use crate::bytes::little_endian;
use crate::fault::Cause;
use crate::memory::GlobalMemory;

// The fields of the buffer.
const USED: u64 = 0;
const CAPACITY: u64 = 4;
const RECORDS: u64 = 8;

/// A record that does not fit is dropped without a trace, so records beyond the limit are let in to
/// show that it was reached.
const BUFFER_BYTES: usize = MAX_OUTPUT_BYTES + (1 << 20);

// The fields of the dword that starts a record of HIP's.
const HAS_HASH: u64 = 2;
const SIZE_SHIFT: u32 = 2;

/// Gives the buffer's address.
pub(super) fn map(memory: &mut GlobalMemory) -> u64 {
    static EMPTY: Initial = Initial::new(|| {
        let mut buffer = vec![0; BUFFER_BYTES];
        put(&mut buffer, CAPACITY, &(BUFFER_BYTES as u32 - RECORDS as u32).to_le_bytes());
        buffer.into()
    });
    layout::map(memory, "the printf buffer", PRINTF_BUFFER, &EMPTY);
    PRINTF_BUFFER
}

pub(super) fn unmap(memory: &mut GlobalMemory) {
    layout::unmap(memory, PRINTF_BUFFER);
}

/// Prints each record, up to the first that is damaged.
pub(super) fn print(
    memory: &GlobalMemory,
    formats: &[CString],
    output: &mut Output,
) -> Result<(), Cause> {
    let damaged = |offset: usize, problem: &str| {
        Cause::Service(format!(
            "the launch leaves the printf buffer damaged at byte {offset}: {problem}"
        ))
    };
    let used = load(memory, PRINTF_BUFFER + USED, 4)? as usize;
    if used == 0 {
        return Ok(());
    }
    let records = memory.read(PRINTF_BUFFER + RECORDS, used);
    let mut records = records.map_err(|_| damaged(0, "it counts more bytes than it has"))?;
    if used > MAX_OUTPUT_BYTES {
        output.cut();
    }
    let table = Table::new(formats);
    while !records.is_empty() {
        let offset = RECORDS as usize + used - records.len();
        table.print_record(&mut records, output).map_err(|problem| damaged(offset, problem))?;
    }
    Ok(())
}

/// The formats of `amdhsa.printf`. An entry that cannot be read is left out.
enum Table<'a> {
    /// By number.
    OpenCl(FxHashMap<u64, OpenClFormat>),
    /// By hash.
    Hip(FxHashMap<u64, &'a [u8]>),
}

struct OpenClFormat {
    /// Of each argument.
    sizes: Vec<usize>,
    text: Vec<u8>,
}

impl<'a> Table<'a> {
    fn new(formats: &'a [CString]) -> Table<'a> {
        let entries = formats.iter().map(|entry| entry.as_bytes());
        let hashed = entries.clone().filter_map(|entry| entry.strip_prefix(b"0:0:"));
        if hashed.clone().next().is_some() {
            Table::Hip(hashed.filter_map(hip_entry).collect())
        } else {
            Table::OpenCl(entries.filter_map(opencl_entry).collect())
        }
    }

    /// Takes one record from the front of `records`.
    fn print_record(&self, records: &mut &[u8], output: &mut Output) -> Result<(), &'static str> {
        const CUT_SHORT: &str = "a record is cut short";
        const UNKNOWN: &str = "a record names a format that the code object does not have";
        let first = little_endian(records.split_off(..4).ok_or(CUT_SHORT)?);
        match self {
            // A wave that had not yet filled its record when another faulted has left zeroes.
            _ if first == 0 => {}
            Table::OpenCl(formats) => {
                let OpenClFormat { sizes, text } = formats.get(&first).ok_or(UNKNOWN)?;
                let bytes = records.split_off(..sizes.iter().sum()).ok_or(CUT_SHORT)?;
                output.print(Stream::Output, text, Arguments::Listed { bytes, sizes });
            }
            Table::Hip(formats) => {
                let size = ((first >> SIZE_SHIFT) as usize).checked_sub(4).ok_or(CUT_SHORT)?;
                let mut arguments = Arguments::Words(records.split_off(..size).ok_or(CUT_SHORT)?);
                let text = if first & HAS_HASH != 0 {
                    let hash = little_endian(arguments.number().ok_or(CUT_SHORT)?);
                    formats.get(&hash).ok_or(UNKNOWN)?
                } else {
                    arguments.string().ok_or(CUT_SHORT)?
                };
                output.print(Stream::of(first), text, arguments);
            }
        }
        Ok(())
    }
}

/// `HASH,FORMAT`.
fn hip_entry(entry: &[u8]) -> Option<(u64, &[u8])> {
    let comma = entry.iter().position(|&byte| byte == b',')?;
    let hash = u64::from_str_radix(str::from_utf8(&entry[..comma]).ok()?, 16).ok()?;
    Some((hash, &entry[comma + 1..]))
}

/// `NUMBER:ARGUMENTS:SIZE:...:FORMAT`. An argument that the format does not use has no size.
fn opencl_entry(entry: &[u8]) -> Option<(u64, OpenClFormat)> {
    let colon = entry.iter().rposition(|&byte| byte == b':')?;
    let fields = str::from_utf8(&entry[..colon]).ok()?.split(':');
    let fields: Vec<u32> = fields.map(|field| field.parse().ok()).collect::<Option<_>>()?;
    let [number, _, sizes @ ..] = &fields[..] else { return None };
    let sizes = sizes.iter().map(|&size| size as usize).collect();
    Some(((*number).into(), OpenClFormat { sizes, text: unescaped(&entry[colon + 1..]) }))
}

fn unescaped(mut text: &[u8]) -> Vec<u8> {
    const ESCAPES: [(&str, u8); 7] = [
        (r"\a", 0x07),
        (r"\b", 0x08),
        (r"\f", 0x0c),
        (r"\n", b'\n'),
        (r"\r", b'\r'),
        (r"\v", 0x0b),
        (r"\72", b':'),
    ];
    let mut plain = Vec::new();
    while let Some(&first) = text.first() {
        let escape = ESCAPES.iter().find(|(spelling, _)| text.starts_with(spelling.as_bytes()));
        let (length, byte) = escape.map_or((1, first), |&(spelling, byte)| (spelling.len(), byte));
        plain.push(byte);
        text = &text[length..];
    }
    plain
}
