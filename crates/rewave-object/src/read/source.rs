//! Bytes that are read a range at a time, so that a file of any size need not fit in memory.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    ops::Range,
    sync::{Mutex, PoisonError},
};

pub trait Source: Sync {
    fn size(&self) -> u64;

    /// Fills the whole buffer, from a range that lies within the size.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()>;
}

impl<T: AsRef<[u8]> + Sync> Source for T {
    fn size(&self) -> u64 {
        self.as_ref().len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        buffer.copy_from_slice(&self.as_ref()[offset as usize..][..buffer.len()]);
        Ok(())
    }
}

/// A regular file, which threads may share.
pub struct OpenFile {
    file: Mutex<File>,
    size: u64,
}

impl OpenFile {
    pub fn new(file: File) -> io::Result<OpenFile> {
        Ok(OpenFile { size: file.metadata()?.len(), file: Mutex::new(file) })
    }
}

impl Source for OpenFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(buffer)
    }
}

/// Reads a range of a source in order, and ends where either does.
pub(super) struct Reader<'a> {
    source: &'a dyn Source,
    rest: Range<u64>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(source: &'a dyn Source, range: Range<u64>) -> Self {
        let size = source.size();
        Reader { source, rest: range.start.min(size)..range.end.min(size) }
    }

    pub(super) fn position(&self) -> u64 {
        self.rest.start
    }
}

impl Read for Reader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.rest.end.saturating_sub(self.rest.start).min(buffer.len() as u64);
        self.source.read_at(self.rest.start, &mut buffer[..count as usize])?;
        self.rest.start += count;
        Ok(count as usize)
    }
}

/// A little-endian field of a header.
pub(super) fn number(bytes: &[u8], offset: usize, size: usize) -> Option<u64> {
    let field = bytes.get(offset..)?.get(..size)?;
    Some(field.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte)))
}
