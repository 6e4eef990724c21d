//! Finding code objects in files that are never read whole.

use std::{
    io::{self, Read},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use rewave_isa::Target;
use rewave_object::read::{Found, ReadError, Search, Source};

const LARGE: usize = 4 << 20;

/// Only its header is a code object's.
fn code_object(target: &str, size: usize) -> Vec<u8> {
    let mut bytes: Vec<_> = (0..size).map(|at| (at % 251) as u8).collect();
    bytes[..4].copy_from_slice(b"\x7fELF");
    bytes[48..52].copy_from_slice(&target.parse::<Target>().unwrap().elf_flags().to_le_bytes());
    bytes
}

fn bundle(contents: &[&[u8]]) -> Vec<u8> {
    const ID: &[u8] = b"hipv4-amdgcn-amd-amdhsa";
    let mut bytes = [&b"__CLANG_OFFLOAD_BUNDLE__"[..], &contents.len().to_le_bytes()].concat();
    let mut offset = bytes.len() + contents.len() * (24 + ID.len());
    for content in contents {
        bytes.extend([offset, content.len(), ID.len()].map(usize::to_le_bytes).concat());
        bytes.extend(ID);
        offset += content.len();
    }
    [bytes, contents.concat()].concat()
}

fn compressed(bundle: &[u8], version: u8, method: u8) -> Vec<u8> {
    let mut stream = Vec::new();
    if method == 0 {
        let mut encoder = flate2::read::ZlibEncoder::new(bundle, flate2::Compression::fast());
        encoder.read_to_end(&mut stream).unwrap();
    } else {
        stream =
            ruzstd::encoding::compress_to_vec(bundle, ruzstd::encoding::CompressionLevel::Fastest);
    }
    let narrow = |size: usize| (size as u32).to_le_bytes();
    let sizes = match version {
        1 => narrow(bundle.len()).to_vec(),
        2 => [24 + stream.len(), bundle.len()].map(narrow).concat(),
        _ => [32 + stream.len(), bundle.len()].map(usize::to_le_bytes).concat(),
    };
    [&b"CCOB"[..], &[version, 0, method, 0], &sizes, &[0; 8], &stream].concat()
}

/// The code objects for gfx942, and the errors. Each is read again from its address.
fn search(source: &dyn Source) -> (Vec<Vec<u8>>, Vec<ReadError>) {
    let mut search = Search::new(source);
    let (mut wanted, mut errors) = (Vec::new(), Vec::new());
    while let Some(found) = search.next(|target| target == Target::GFX942).transpose() {
        match found {
            Ok(Found::Wanted { bytes, address, .. }) => {
                assert!(address.read(source).unwrap() == bytes);
                wanted.push(bytes);
            }
            Ok(_) => {}
            Err(error) => errors.push(error),
        }
    }
    (wanted, errors)
}

struct Counting(Vec<u8>, AtomicUsize);

impl Source for Counting {
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.1.fetch_add(buffer.len(), Relaxed);
        self.0.read_at(offset, buffer)
    }
}

#[test]
fn code_for_other_targets_is_not_read() {
    let wanted = code_object("gfx942", 100);
    let file = Counting(bundle(&[&code_object("gfx90a", LARGE), &wanted]), 0.into());
    assert_eq!(search(&file).0, [wanted]);
    assert!(file.1.into_inner() < LARGE / 8);
}

#[test]
fn a_bundle_is_found_wherever_a_window_ends() {
    let wanted = code_object("gfx942", 100);
    for start in ((1 << 18) - 70..(1 << 18) + 70).step_by(7) {
        let file = [vec![0; start], bundle(&[&wanted])].concat();
        assert_eq!(search(&file).0.len(), 1, "at {start}");
    }
}

#[test]
fn every_form_of_compression_is_read() {
    let wanted = code_object("gfx942", 1000);
    let plain = bundle(&[&code_object("gfx90a", 3000), b"BC\xc0\xde", &wanted]);
    for (version, method) in [(1, 0), (1, 1), (2, 0), (2, 1), (3, 0), (3, 1)] {
        let (found, errors) = search(&compressed(&plain, version, method).repeat(2));
        assert!(found == [&wanted[..]; 2] && errors.is_empty(), "{version}, {method}: {errors:?}");
    }
}

#[test]
fn damage_is_told_and_the_search_goes_on() {
    let wanted = code_object("gfx942", 1000);
    let sound = compressed(&bundle(&[&wanted]), 3, 0);
    let mut damaged = sound.clone();
    *damaged.last_mut().unwrap() ^= 1;
    let (found, errors) = search(&[&damaged[..], &sound].concat());
    assert!(found.last() == Some(&wanted) && errors.len() == 1);
    for file in [sound, compressed(&bundle(&[&wanted]), 1, 1), bundle(&[&wanted])] {
        // The last four bytes of zstd are a checksum, which it may do without.
        assert!((24..file.len() - 4).all(|end| !search(&&file[..end]).1.is_empty()));
    }
}
