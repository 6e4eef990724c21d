//! Code from llc and clang: the assembler against llvm-mc, the llvm engine against llc on the whole
//! module, binaries in each wrapping, and the hints against opt.
//!
//! The modules are those of `test_data/`, and of the folder that `REWAVE_MODULES` names.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use rewave_db::{Emit, Engine, FileId, Host, Llc, Options, Report, WhatIf};
use rewave_isa::target::Processor;
use rewave_object::image::{Image, Section, SectionKind};

use crate::llvm::{TRIPLE, run};

const FILE: FileId = FileId(0);

const CPU: &str = "-mcpu=gfx942";

const HIP: &str = r#"
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void*, dim3, dim3, void**, unsigned long, void*);
__attribute__((device)) static inline int twice(volatile int* p) { return p[0] + p[1]; }
__attribute__((device, noinline)) static int far(int* p) { return twice(p); }
extern "C" __attribute__((global)) void fill(int* p) { *p = far(p); }
"#;

fn files(folders: &[&str], extension: &str) -> Result<Vec<PathBuf>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../test_data");
    let extra = env::var_os("REWAVE_MODULES").map(PathBuf::from);
    let mut found = Vec::new();
    for folder in folders.iter().map(|folder| root.join(folder)).chain(extra) {
        for entry in
            fs::read_dir(&folder).with_context(|| format!("cannot read {}", folder.display()))?
        {
            found.extend(
                Some(entry?.path())
                    .filter(|path| path.extension().is_some_and(|it| it == extension)),
            );
        }
    }
    found.sort();
    Ok(found)
}

/// One of each generation.
const PROCESSORS: &[Processor] = {
    use Processor::*;
    &[Gfx900, Gfx908, Gfx90a, Gfx942, Gfx950, Gfx1010, Gfx1030, Gfx1100, Gfx1201, Gfx1250]
};

pub(super) fn check() -> Result<String> {
    let scratch = tempfile::tempdir()?;
    let [text, object] = ["llc.s", "llc.o"].map(|name| scratch.path().join(name));
    let (written, modules) = (files(&["assembly"], "s")?, files(&["resources", "why"], "ll")?);
    for path in &written {
        assemble(CPU, path, &object).with_context(|| path.display().to_string())?;
    }
    for path in &modules {
        // IR that names a processor is for gfx942 alone.
        let is_tied = fs::read_to_string(path)?.contains("target-cpu");
        let chosen = if is_tied { vec![Processor::Gfx942] } else { PROCESSORS.to_vec() };
        for processor in chosen {
            let id = processor.name();
            let cpu = format!("-mcpu={id}");
            run("llc-22", &[&"-O2", &cpu, path, &"-o", &text])?;
            assemble(&cpu, &text, &object)
                .and_then(|()| engine(id, path, &text, &object))
                .with_context(|| format!("{} on {id}", path.display()))?;
        }
        hints(path).with_context(|| path.display().to_string())?;
    }
    wrappings(scratch.path())?;
    Ok(format!(
        "{} files of assembly, {} modules, and bundles and host programs",
        written.len(),
        modules.len()
    ))
}

/// Every loaded section has llvm-mc's bytes, and relocations to the same places.
fn assemble(cpu: &str, text: &Path, object: &Path) -> Result<()> {
    run("llvm-mc-22", &[&TRIPLE, &cpu, &"-filetype=obj", &text, &"-o", &object])?;
    let theirs = rewave_object::read::images(&fs::read(object)?, None)?.remove(0);
    let ours = rewave_asm::assemble(&fs::read_to_string(text)?, None);
    ensure!(ours.errors.is_empty(), "{:?}", ours.errors[0]);
    let references = |image: &Image, section: &Section| -> Vec<_> {
        let place = |address: u64| {
            let within = image.sections.iter().filter(|it| it.kind != SectionKind::NotLoaded);
            let within = within.min_by_key(|it| address.wrapping_sub(it.address).wrapping_add(256));
            within.map(|it| (it.name.clone(), address.wrapping_sub(it.address)))
        };
        section
            .relocations
            .iter()
            .map(|it| (it.offset, it.kind, image.destination(it).and_then(place)))
            .collect()
    };
    for section in
        theirs.sections.iter().filter(|it| it.kind != SectionKind::NotLoaded && it.name != ".note")
    {
        let name = &section.name;
        let is_twin = |it: &&Section| {
            it.name == *name && it.size == section.size && it.bytes == section.bytes
        };
        let twin = ours
            .image
            .sections
            .iter()
            .find(is_twin)
            .with_context(|| format!("the bytes of {name} differ"))?;
        ensure!(
            references(&ours.image, twin) == references(&theirs, section),
            "the relocations of {name} differ"
        );
    }
    let notes = |image: &Image| -> Result<Vec<_>> {
        image
            .metadata
            .iter()
            .map(|it| Ok(format!("{:?}", rewave_object::read::Metadata::parse(it)?)))
            .collect()
    };
    ensure!(notes(&ours.image)? == notes(&theirs)?, "the metadata differs");
    Ok(())
}

fn binary(path: &Path) -> Result<Host> {
    let mut host = Host::new(Options::default());
    host.set_binary(FILE, &fs::read(path)?)?;
    Ok(host)
}

/// Slices give the code of the whole module, and its object tells of the same calls and frames.
fn engine(id: &str, module: &Path, text: &Path, object: &Path) -> Result<()> {
    let mut options = Options::default();
    options.engine = Engine::Llvm(Llc::at("llc-22")?);
    options.target = Some(id.parse()?);
    let (mut sliced, mut whole) = (Host::new(options), Host::new(Options::default()));
    sliced.set_text(FILE, fs::read_to_string(module)?);
    whole.set_assembly(FILE, fs::read_to_string(text)?);
    let (sliced, whole, read) =
        (sliced.snapshot(FILE), whole.snapshot(FILE), binary(object)?.snapshot(FILE).report()?);
    sliced.build(Emit::Object).with_context(|| format!("{:?}", sliced.diagnostics()))?;
    let (report, expected): (Report, Report) = (sliced.report()?, whole.report()?);
    for function in expected.functions() {
        let name = &function.name;
        let code = |snapshot: &rewave_db::Snapshot| -> Result<Vec<_>> {
            let listing = snapshot.listing(name)?.with_context(|| format!("{name} has no code"))?;
            Ok(listing.instructions.into_iter().map(|it| it.text).collect())
        };
        ensure!(code(&sliced)? == code(&whole)?, "the code of {name} differs in its slice");
        let found = report.function(name).context("a function is missing")?;
        ensure!(found.local == function.local, "the figures of {name} differ in its slice");
        ensure!(
            function.occupancy.is_none() || found.resources == function.resources,
            "{name} declares other figures"
        );

        let found = read.function(name).context("a function is missing")?;
        let frames = found.local.zip(function.local).context("a function cannot be decoded")?;
        // A leaf does not move the stack pointer, so only what it touches shows.
        let (bytes, stated) = (frames.0.private_seg_size, frames.1.private_seg_size);
        ensure!(
            bytes == stated || bytes < stated && function.callees.is_empty(),
            "{name} has a frame of {stated}, not {bytes}"
        );
        ensure!(
            found.callees.len() == function.callees.len(),
            "the object's {name} has other callees"
        );
    }
    Ok(())
}

/// opt marks functions in the order of its call graph, so cycles are left out.
fn hints(module: &Path) -> Result<()> {
    let marked = run("opt-22", &[&CPU, &"-passes=amdgpu-perf-hint", &"-S", &module])?;
    let mut host = Host::new(Options::default());
    host.set_text(FILE, fs::read_to_string(module)?);
    for function in host.snapshot(FILE).report_with_hints()?.functions() {
        let is_acyclic = function.resources.is_some_and(|it| !it.has_recursion);
        let Some(hints) = function.hints.as_ref().filter(|_| is_acyclic) else { continue };
        let name = format!("@{}(", function.name);
        let header = marked.lines().find(|line| line.starts_with("define") && line.contains(&name));
        let group = header.and_then(|line| line.split(' ').find(|word| word.starts_with('#')));
        let group = group
            .and_then(|id| marked.lines().find(|it| it.starts_with(&format!("attributes {id} "))));
        let theirs = ["amdgpu-memory-bound", "amdgpu-wave-limiter"]
            .map(|it| group.is_some_and(|group| group.contains(it)));
        ensure!(
            [hints.memory_bound, hints.wave_limiter] == theirs,
            "opt's hints for {} are {theirs:?}",
            function.name
        );
    }
    Ok(())
}

fn wrappings(folder: &Path) -> Result<()> {
    let [source, out, stripped] = ["fill.hip", "out", "stripped"].map(|name| folder.join(name));
    fs::write(&source, HIP)?;
    let common =
        "-x hip --offload-arch=gfx803 --offload-arch=gfx942 -nogpuinc -nogpulib -O2 -g -fPIC -c";
    for flags in
        ["", "--offload-compress", "--cuda-device-only --offload-compress", "--cuda-device-only"]
    {
        let words: Vec<_> = common.split(' ').chain(flags.split_terminator(' ')).collect();
        let mut arguments: Vec<&dyn AsRef<std::ffi::OsStr>> =
            words.iter().map(|it| it as _).collect();
        arguments.extend([&source as &dyn AsRef<_>, &"-o", &out]);
        run("clang-22", &arguments)?;
        let snapshot = binary(&out).with_context(|| format!("with `{flags}`"))?.snapshot(FILE);
        let why = snapshot.why("fill", WhatIf::default())?.context("there is no kernel")?;
        let listing = snapshot.listing(&why.report.callees[0])?.context("there is no callee")?;
        let lines = |it: &rewave_db::Instruction| {
            it.place.source.iter().map(|it| it.line).collect::<Vec<_>>()
        };
        ensure!(
            listing.instructions.iter().any(|it| lines(it) == [4, 5]),
            "with `{flags}`, inlining is lost"
        );
        fs::write(&stripped, snapshot.build(Emit::CodeObject)?)?;
    }
    let before = binary(&stripped)?.snapshot(FILE).report()?;
    run("llvm-strip-22", &[&stripped])?;
    let after = binary(&stripped)?.snapshot(FILE).report()?;
    let sizes = |report: &Report| {
        report.functions().map(|it| (it.code_bytes, it.callees.len())).collect::<Vec<_>>()
    };
    ensure!(sizes(&before) == sizes(&after), "stripping changes the functions that are found");
    Ok(())
}
