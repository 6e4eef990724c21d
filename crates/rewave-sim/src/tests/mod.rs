//! Kernels assembled on the spot, so that the tests need neither a back end nor LLVM.

mod fixtures;
mod launches;
mod matrix_hazards;
mod random_code;

use rewave_isa::Target;
use rewave_isa::descriptor::KernelDescriptor;
use rewave_isa::target::Features;
use rewave_object::read::{ArgumentMetadata, CodeObject, Kernel, KernelMetadata, Segment, Symbol};

use crate::{Outcome, Simulator};

fn assemble(lines: &[impl AsRef<str>]) -> Vec<u8> {
    assemble_for(Target::GFX942, lines)
}

fn assemble_for(target: Target, lines: &[impl AsRef<str>]) -> Vec<u8> {
    let encode = |line: &str| {
        let parsed = rewave_isa::parse(target, line);
        let inst = parsed.unwrap_or_else(|error| panic!("{line}: {error}")).inst;
        rewave_isa::encode(target, &inst).unwrap().bytes().to_vec()
    };
    lines.iter().flat_map(|line| encode(line.as_ref())).collect()
}

fn argument(kind: &str, offset: u32, size: u32) -> ArgumentMetadata {
    ArgumentMetadata { kind: kind.into(), offset, size, ..Default::default() }
}

/// `k`, with two pointer arguments at `s[0:1]`, 32 VGPRs, 8 AGPRs, 26 SGPRs, 1,024 bytes of LDS, 64
/// of scratch, IEEE mode and denormals.
fn kernel() -> Kernel {
    let lds_bytes = 1024;
    let scratch_bytes = 64;
    let metadata = KernelMetadata {
        name: "k".into(),
        arguments: vec![argument("global_buffer", 0, 8), argument("global_buffer", 8, 8)],
        kernarg_bytes: 16,
        lds_bytes,
        scratch_bytes,
        max_workgroup_size: 256,
        ..Default::default()
    };
    let descriptor = KernelDescriptor {
        lds_bytes,
        scratch_bytes,
        rsrc1: 4 | 3 << 6 | 0xf0 << 12 | 1 << 21 | 1 << 23,
        rsrc2: 1 | 2 << 1 | 1 << 7,
        rsrc3: 7,
        properties: 1 << 3,
        ..Default::default()
    };
    Kernel { metadata, descriptor, entry: 0 }
}

fn code_object(kernel: Kernel, code: &[u8]) -> CodeObject<'_> {
    let size = code.len() as u64;
    CodeObject {
        flags: Target::GFX942.elf_flags(),
        target: None,
        segments: vec![Segment {
            address: 0,
            size,
            bytes: code,
            writable: false,
            executable: true,
        }],
        relocations: Vec::new(),
        symbols: vec![Symbol { name: "k", address: 0, size, is_function: true }],
        kernels: vec![kernel],
    }
}

/// The same for another target. Its scratch inputs, if it has some, are in `s[0:3]`, `s[6:7]` and `s9`.
fn code_object_for(target: Target, mut kernel: Kernel, code: &[u8]) -> CodeObject<'_> {
    let descriptor = &mut kernel.descriptor;
    if !target.has(Features::ARCHITECTED_FLAT_SCRATCH) {
        descriptor.properties |= 1 | 1 << 5;
        descriptor.rsrc2 += 6 << 1;
    } else if target.has(Features::WAVE32) {
        descriptor.rsrc2 += 13 << 1;
    }
    if target.has_separate_agprs() {
        descriptor.rsrc1 |= 7;
    }
    if target.has(Features::WAVE32) {
        descriptor.rsrc1 |= 15;
        descriptor.properties |= u16::from(target.wave_size() == 32) << 10;
    }
    CodeObject { flags: target.elf_flags(), ..code_object(kernel, code) }
}

fn run(object: CodeObject<'_>, launch: serde_json::Value) -> Result<Outcome, String> {
    let launch = serde_json::from_value(launch).unwrap();
    Simulator::new(object).unwrap().run(&launch).map_err(|error| error.to_string())
}

fn words(outcome: &Outcome, argument: usize) -> Vec<u32> {
    outcome.buffers[&argument].bytes.as_chunks().0.iter().map(|&w| u32::from_le_bytes(w)).collect()
}
