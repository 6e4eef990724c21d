//! What rewave says of each processor is what LLVM does: its opcodes, ELF flags, limits and occupancy.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use rewave_isa::target::{Features, Processor};
use rewave_isa::{Opcode, Target};
use rewave_resources::Demand;
use rewave_tools::process;

use crate::generate_isa;

const KERNELS: u32 = 30;
/// llc ignores a clobber of any later VGPR.
const MOST_CLOBBERED: u32 = 256;
/// Where `e_flags` stands in an ELF header.
const ELF_FLAGS: usize = 48;

pub(super) fn check() -> Result<String> {
    every_processor_is_known()?;
    for processor in Processor::ALL {
        let target = Target::new(processor);
        opcodes(target).and_then(|()| elf_flags(target)).context(processor.name())?;
    }
    let in_cu_mode = Target::all().filter(|it| it.has(Features::WORKGROUP_PROCESSORS));
    let targets: Vec<_> = Target::all().chain(in_cu_mode.map(|it| it.with_cu_mode(true))).collect();
    let mut random = Rng::with_seed(1);
    for &target in &targets {
        limits(target).and_then(|()| occupancy(target, &mut random)).context(target.to_string())?;
    }
    Ok(format!("{} processors in {} modes agree with llc", Processor::ALL.len(), targets.len()))
}

/// llc's output and its messages.
fn llc(target: Target, module: &str, kind: &str) -> Result<(Vec<u8>, String)> {
    let mut command = Command::new("llc-22");
    command.args(["-mtriple=amdgcn-amd-amdhsa", "-O0", "-filetype", kind, "-mcpu", target.name()]);
    command.args(target.wide_waves.then_some("-mattr=+wavefrontsize64"));
    command.args(target.cu_mode.then_some("-mattr=+cumode"));
    let version =
        "!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"amdhsa_code_object_version\", i32 600}";
    let output = process::run(&mut command, format!("{module}\n{version}").as_bytes())?;
    Ok((output.stdout, output.stderr))
}

fn every_processor_is_known() -> Result<()> {
    let help = process::run(Command::new("llc-22").args(["-mtriple=amdgcn", "-mcpu=help"]), b"")?;
    let rows = help.stderr.lines().filter(|line| line.ends_with(" processor."));
    let names = rows.filter_map(|line| line.split_whitespace().next());
    let theirs: BTreeSet<_> =
        names.filter(|it| it.starts_with("gfx9") || it.starts_with("gfx1")).collect();
    let ours = BTreeSet::from(Processor::ALL.map(Processor::name));
    ensure!(ours == theirs, "only one knows {:?}", ours.symmetric_difference(&theirs));
    Ok(())
}

/// This also shows that a processor which shares a table may do so.
fn opcodes(target: Target) -> Result<()> {
    let theirs = generate_isa::opcode_names(target.processor)?;
    let is_listed =
        |opcode: &&Opcode| target.forms(**opcode).is_some() && opcode.unscaled().is_none();
    let ours: BTreeSet<_> = Opcode::ALL.iter().filter(is_listed).map(ToString::to_string).collect();
    let odd: Vec<_> = ours.symmetric_difference(&theirs).collect();
    ensure!(odd.is_empty(), "only one has {odd:?}");
    Ok(())
}

fn elf_flags(target: Target) -> Result<()> {
    let (object, _) = llc(target, "", "obj")?;
    let flags = object.get(ELF_FLAGS..).and_then(|rest| rest.first_chunk()).context("no object")?;
    let flags = u32::from_le_bytes(*flags);
    ensure!(flags == target.elf_flags(), "llc's ELF flags are {flags:#x}");
    Ok(())
}

/// llc names its limits of LDS and stack when a kernel exceeds them.
fn limits(target: Target) -> Result<()> {
    let module = "@lds = addrspace(3) global [999999 x i8] poison
        define amdgpu_kernel void @k() {
          %stack = alloca [3000000 x i8], addrspace(5)
          store volatile i8 0, ptr addrspace(5) %stack
          store volatile i8 0, ptr addrspace(3) @lds
          ret void
        }";
    let (_, messages) = llc(target, module, "null")?;
    for limit in [target.limits().lds_bytes, target.limits().max_frame_bytes] {
        ensure!(messages.contains(&format!("limit ({limit})")), "not {limit} bytes:\n{messages}");
    }
    Ok(())
}

/// The kernels keep clear of the two rules in which LLVM 22 is wrong: they have few SGPRs, and whole
/// granules of LDS.
fn occupancy(target: Target, random: &mut Rng) -> Result<()> {
    let limits = target.limits();
    let mut module = String::new();
    let mut demands = Vec::new();
    for kernel in 0..KERNELS {
        let size = 1 << random.u32(5..=10);
        let most = target.vector_budget(target.min_waves_for_workgroup(size));
        // Small figures are where occupancy changes most often.
        let most_vgprs = most.min(MOST_CLOBBERED) >> random.u32(..3);
        let most_granules = (limits.lds_bytes / limits.lds_granule) >> random.u32(..6);
        let vgprs = random.u32(8..=most_vgprs.max(8));
        let granules = random.u32(1..=most_granules);
        let lds_bytes = granules * limits.lds_granule;
        writeln!(
            module,
            r#"@lds{kernel} = addrspace(3) global [{lds_bytes} x i8] poison
            define amdgpu_kernel void @k{kernel}() "amdgpu-flat-work-group-size"="{size},{size}" {{
              store volatile i8 0, ptr addrspace(3) @lds{kernel}
              call void asm sideeffect "", "~{{v{}}}"()
              ret void
            }}"#,
            vgprs - 1
        )?;
        demands.push(Demand {
            vector_registers: vgprs,
            scalar_registers: 0,
            lds_bytes,
            workgroup_size: (size, size),
            most_waves: limits.max_waves,
            cu_mode: target.cu_mode,
        });
    }
    let (assembly, messages) = llc(target, &module, "asm")?;
    let assembly = String::from_utf8(assembly)?;
    let stated: Vec<_> =
        assembly.lines().filter_map(|it| it.strip_prefix("; Occupancy: ")).collect();
    ensure!(stated.len() == demands.len(), "llc failed:\n{messages}");
    for (demand, theirs) in demands.into_iter().zip(stated) {
        let (ours, _) = demand.occupancy(target);
        ensure!(ours.to_string() == theirs, "{ours} waves, and llc's {theirs}, for {demand:?}");
    }
    Ok(())
}
