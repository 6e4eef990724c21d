//! On every target, a descriptor's bytes are what llvm-mc makes of its directives.

use std::fmt::Write;

use anyhow::{Context, Result, ensure};
use object::{Object, ObjectSection};
use rewave_isa::Target;
use rewave_isa::kernel::{KernelInputs, KernelSetup};
use rewave_isa::target::Features;
use rewave_object::write::{Descriptor, Resources};

use crate::llvm;

const KERNELS: u32 = 40;

pub(super) fn check() -> Result<String> {
    let folder = tempfile::tempdir()?;
    let (source, output) = (folder.path().join("a.s"), folder.path().join("a.o"));
    let mut random = fastrand::Rng::with_seed(1);
    for target in Target::all() {
        let (mut text, mut ours) = (String::new(), Vec::new());
        for kernel in 0..KERNELS {
            let descriptor = any_descriptor(target, &mut random);
            writeln!(text, ".text\nk{kernel}: s_endpgm\n.rodata\n.amdhsa_kernel k{kernel}")?;
            for (name, value) in descriptor.directives(target) {
                writeln!(text, ".amdhsa_{name} {value}")?;
            }
            text += ".end_amdhsa_kernel\n";
            ours.extend(descriptor.to_bytes(target));
        }
        std::fs::write(&source, text)?;
        let (cpu, lanes) = (
            format!("-mcpu={}", target.name()),
            format!("-mattr=+wavefrontsize{}", target.wave_size()),
        );
        llvm::run(
            "llvm-mc-22",
            &[&llvm::TRIPLE, &cpu, &lanes, &"-filetype=obj", &source, &"-o", &output],
        )?;
        let bytes = std::fs::read(&output)?;
        let theirs = object::File::parse(&*bytes)?
            .section_by_name(".rodata")
            .context("no descriptors")?
            .data()?;
        let difference = ours.iter().zip(theirs).position(|(a, b)| a != b);
        ensure!(ours == theirs, "{target}: the descriptors differ at byte {difference:?}");
    }
    Ok(format!(
        "{KERNELS} descriptors on each of {} targets agree with llvm-mc",
        Target::all().count()
    ))
}

fn any_descriptor(target: Target, random: &mut fastrand::Rng) -> Descriptor {
    let mut inputs = KernelInputs::from_bits_truncate(random.u16(..));
    if target.has(Features::ARCHITECTED_FLAT_SCRATCH) {
        inputs -= KernelInputs::PRIVATE_SEGMENT_BUFFER
            | KernelInputs::FLAT_SCRATCH_INIT
            | KernelInputs::SCRATCH_WAVE_OFFSET;
    }
    let limits = target.limits();
    let setup = KernelSetup {
        inputs,
        waves_per_eu: (1, random.u32(1..=limits.max_waves)),
        ..KernelSetup::default()
    };
    let resources = Resources {
        num_vgpr: random.u32(..=limits.addressable_vgprs),
        num_agpr: random.u32(..=limits.addressable_agprs),
        numbered_sgpr: random.u32(..=limits.addressable_sgprs),
        private_seg_size: 16 * random.u32(..2),
        uses_vcc: random.bool(),
        uses_flat_scratch: random.bool(),
        has_recursion: random.bool(),
        ..Resources::default()
    };
    Descriptor::new(target, &setup, &resources, random.u32(..=limits.lds_bytes))
}
