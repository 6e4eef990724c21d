//! A module with one of everything loads the same by each route: written as a code object, written
//! as an object and linked by ld.lld, and written as assembly for llvm-mc and ld.lld.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use object::{Object, ObjectSymbol};
use rewave_isa::code::{Address, Fixup, FixupKind, MachineCode};
use rewave_isa::descriptor::KernelDescriptor;
use rewave_isa::kernel::{Denormals, FloatMode, KernelInputs, KernelSetup};
use rewave_isa::{Target, encode, parse};
use rewave_object::read::{CodeObject, RelocationBase};
use rewave_object::write::*;

use crate::llvm;

pub(super) fn check() -> Result<String> {
    let folder = tempfile::tempdir()?;
    let mut facts = 0;
    for (id, features, version) in
        [("gfx942", "", 6), ("gfx942:sramecc+:xnack-", "+sramecc,-xnack", 5)]
    {
        let parts = Parts::new(id.parse()?)?;
        facts += compare_routes(&parts.module(version), features, folder.path())
            .with_context(|| format!("on {id}"))?;
    }
    Ok(format!("{facts} facts are the same by all three routes"))
}

fn compare_routes(module: &Module<'_>, features: &str, folder: &Path) -> Result<usize> {
    let file = |name: &str| folder.join(name);
    std::fs::write(file("direct.hsaco"), loadable(module)?)?;
    std::fs::write(file("linked.o"), relocatable(module)?)?;
    std::fs::write(file("assembled.s"), assembly(module)?)?;
    let (cpu, features) = (format!("-mcpu={}", module.target.name()), format!("-mattr={features}"));
    llvm::run(
        "llvm-mc-22",
        &[
            &llvm::TRIPLE,
            &cpu,
            &features,
            &"-filetype=obj",
            &file("assembled.s"),
            &"-o",
            &file("assembled.o"),
        ],
    )?;
    for route in ["linked", "assembled"] {
        llvm::run(
            "ld.lld-22",
            &[
                &"-shared",
                &"--fatal-warnings",
                &file(&format!("{route}.o")),
                &"-o",
                &file(&format!("{route}.hsaco")),
            ],
        )?;
    }
    let wanted = view(module, &file("assembled.hsaco"))?;
    for route in ["direct.hsaco", "linked.hsaco"] {
        let found = view(module, &file(route))?;
        for fact in wanted.keys().chain(found.keys()) {
            let (found, wanted) = (found.get(fact), wanted.get(fact));
            ensure!(
                found == wanted,
                "in {route}, {fact} is {found:?}; by llvm-mc and ld.lld it is {wanted:?}"
            );
        }
    }
    Ok(wanted.len())
}

/// What a loader finds in a code object, with every address turned into the name of what is there.
fn view(module: &Module<'_>, path: &Path) -> Result<BTreeMap<String, String>> {
    let bytes = std::fs::read(path)?;
    let object = CodeObject::parse(&bytes)?;
    let place = |address: u64| {
        let symbol = object
            .symbols
            .iter()
            .find(|symbol| (symbol.address..symbol.address + symbol.size).contains(&address));
        symbol.map(|symbol| format!("{}+{}", symbol.name, address - symbol.address))
    };
    let pointer = |address: u64| {
        let relocation =
            object.relocations.iter().find(|relocation| relocation.address == address)?;
        match relocation.target {
            RelocationBase::Defined(base) => place(base.wrapping_add_signed(relocation.addend)),
            undefined => Some(format!("{undefined:?}+{}", relocation.addend)),
        }
    };
    let mut facts = BTreeMap::new();
    facts.insert("the header".into(), format!("{:?} {:#x}", &bytes[..9], object.flags));
    let notes = llvm::run("llvm-readelf-22", &[&"--notes", &path])?;
    facts.insert("the metadata".into(), notes.split_once("---").context("no metadata")?.1.into());
    for symbol in object::File::parse(&*bytes)?.dynamic_symbols() {
        facts.insert(
            format!("the export {}", symbol.name()?),
            format!("{:?} {}", symbol.flags(), symbol.size()),
        );
    }
    for kernel in &object.kernels {
        facts.insert(
            format!("the entry of {}", kernel.metadata.name),
            format!("{:?} {}", place(kernel.entry), kernel.entry % 256),
        );
    }
    for symbol in &object.symbols {
        let segment = object.segments.iter().find(|segment| {
            (segment.address..segment.address + segment.size).contains(&symbol.address)
        });
        let rights = segment.map(|segment| (segment.writable, segment.executable));
        let mut content =
            object.bytes_at(symbol.address, symbol.size as usize).unwrap_or_default().to_vec();
        let mut targets: Vec<_> =
            (0..symbol.size.min(64)).map(|offset| pointer(symbol.address + offset)).collect();
        let code = module
            .functions
            .iter()
            .find(|function| function.symbol.name == symbol.name)
            .map(|function| function.code);
        for fixup in code
            .iter()
            .flat_map(|code| &code.fixups)
            .filter(|fixup| matches!(fixup.kind, FixupKind::RelLo(_) | FixupKind::GotLo(_)))
        {
            // Each is followed by its high half, eight bytes on.
            let mut take = |at: u32| {
                u64::from(u32::from_le_bytes(std::mem::take(
                    &mut content.as_chunks_mut().0[at as usize / 4],
                )))
            };
            let distance = take(fixup.offset) | take(fixup.offset + 8) << 32;
            let address = (symbol.address + u64::from(fixup.offset) - 4).wrapping_add(distance);
            targets.push(if matches!(fixup.kind, FixupKind::GotLo(_)) {
                pointer(address)
            } else {
                place(address)
            });
        }
        if symbol.name.ends_with(".kd") {
            content[KernelDescriptor::ENTRY_OFFSET..][..8].fill(0);
        }
        facts.insert(
            format!("the symbol {}", symbol.name),
            format!("{rights:?} {} {content:x?} {targets:?}", symbol.size),
        );
    }
    Ok(facts)
}

const ODD_NAME: &str = "odd \"name\" \\ é#1";

/// What the module borrows.
struct Parts {
    target: Target,
    leaf: MachineCode,
    caller: MachineCode,
    kernel: MachineCode,
    descriptors: [Descriptor; 2],
    interface: KernelInterface,
}

/// Assembles lines, with a fixup for each that has one.
fn code(target: Target, lines: Vec<(&str, Option<(FixupKind, i64)>)>) -> Result<MachineCode> {
    let (mut bytes, mut fixups) = (Vec::new(), Vec::new());
    for (line, fixup) in lines {
        fixups.extend(fixup.map(|(kind, addend)| Fixup {
            offset: bytes.len() as u32 + 4,
            kind,
            addend,
        }));
        bytes.extend_from_slice(encode(target, &parse(target, line)?.inst)?.bytes());
    }
    Ok(MachineCode { bytes: bytes.into(), fixups: fixups.into(), ..MachineCode::default() })
}

impl Parts {
    fn new(target: Target) -> Result<Parts> {
        let address = |low, high, offset: i64| {
            [
                ("s_getpc_b64 s[4:5]", None),
                ("s_add_u32 s4, s4, lit(0)", Some((low, offset + 4))),
                ("s_addc_u32 s5, s5, lit(0)", Some((high, offset + 12))),
            ]
        };
        let near = |to: Address, offset| {
            address(FixupKind::RelLo(to.clone()), FixupKind::RelHi(to), offset)
        };
        let named = |name: &str, offset| near(Address::Symbol(name.into()), offset);
        let far =
            |name: &str| address(FixupKind::GotLo(name.into()), FixupKind::GotHi(name.into()), 0);
        let references = [
            named("local", 0),
            named("shared", 0),
            named(ODD_NAME, 0),
            named("zeroes", 8),
            named("pointers", 0),
            near(Address::LdsTable("tile".into()), 0),
            far("preemptible"),
            far("zeroes"),
            far("import"),
            far("optional"),
        ];
        let values = [
            (FixupKind::KernelId, 0),
            (FixupKind::DynamicLdsBase, 4),
            (FixupKind::StaticLdsSize, 0),
        ];
        let kernel = values.map(|fixup| ("s_mov_b32 s15, lit(0)", Some(fixup))).into_iter();
        let branches = ["s_cbranch_scc0 2", "s_cbranch_execz -2", "s_endpgm", "s_branch 0"]
            .map(|line| (line, None));

        let plain = KernelSetup {
            workgroup_size: (1, 1024),
            waves_per_eu: (4, 8),
            kernarg_align: 4,
            ..KernelSetup::default()
        };
        let full = KernelSetup {
            inputs: KernelInputs::all()
                - KernelInputs::PRIVATE_SEGMENT_BUFFER
                - KernelInputs::FLAT_SCRATCH_INIT,
            preload_dwords: 3,
            kernarg_bytes: 272,
            kernarg_align: 8,
            mode: FloatMode {
                ieee: false,
                f32_denormals: Denormals { input: true, output: false },
                ..FloatMode::default()
            },
            workgroup_size: (64, 64),
            waves_per_eu: (1, 2),
        };
        let pointer = Argument {
            name: Some("inf".into()),
            type_name: Some("a \"b\": #c\n\\é*".into()),
            size: 8,
            kind: ArgumentKind::GlobalBuffer,
            address_space: Some(1),
            actual_access: Some(Access::ReadOnly),
            is_const: true,
            ..Argument::default()
        };
        let local = Argument {
            offset: 8,
            size: 4,
            kind: ArgumentKind::DynamicSharedPointer,
            pointee_align: Some(4),
            ..Argument::default()
        };
        Ok(Parts {
            target,
            leaf: code(target, vec![("v_mov_b32 v0, 1.0", None), ("s_setpc_b64 s[30:31]", None)])?,
            caller: code(target, references.into_iter().flatten().collect())?,
            kernel: code(target, kernel.chain(branches).collect())?,
            descriptors: [
                Descriptor::new(target, &plain, &Resources::default(), 0),
                Descriptor::new(target, &full, &JOINED, 1000),
            ],
            interface: KernelInterface {
                arguments: [pointer, local].into(),
                hidden_offset: Some(16),
                hidden: HiddenArguments::all(),
                required_workgroup_size: Some([64, 1, 1]),
                workgroup_size_hint: Some([1, 2, 3]),
                most_workgroups: [Some(8), None, Some(2)],
                vec_type_hint: Some("int4".into()),
                uniform_workgroups: true,
                opencl_version: Some([2, 0]),
            },
        })
    }

    fn module(&self, code_object_version: u32) -> Module<'_> {
        use {Linkage::*, Visibility::*};
        let symbol = |name, linkage, visibility| Symbol {
            name,
            linkage,
            visibility,
            comdat: None,
            section: None,
        };
        let in_comdat =
            |name, comdat| Symbol { comdat: Some(comdat), ..symbol(name, Weak, Hidden) };
        let function = |symbol, code, descriptor: Option<usize>| {
            let kernel = descriptor.map(|index| Kernel {
                descriptor: &self.descriptors[index],
                interface: &self.interface,
                dynamic_lds_base: 1024,
                vgpr_spills: 1,
                sgpr_spills: 2,
            });
            Function {
                symbol,
                align: 0,
                code,
                local: Resources::default(),
                resources: JOINED,
                kernel,
            }
        };
        let variable = |symbol, size, align, constant, bytes, targets: &[&'static str]| {
            let pointers = targets
                .iter()
                .zip(1..)
                .map(|(&target, slot)| Pointer { offset: 8 * slot, target, addend: 4 })
                .collect();
            Variable { symbol, size, align, constant, bytes, pointers }
        };
        Module {
            target: self.target,
            code_object_version,
            functions: vec![
                function(symbol("local", Private, Default), &self.leaf, None),
                function(symbol("plain", External, Default), &self.kernel, Some(0)),
                function(symbol(ODD_NAME, External, Default), &self.leaf, None),
                function(in_comdat("shared", "shared"), &self.leaf, None),
                function(in_comdat("caller", "unnamed group"), &self.caller, None),
                function(
                    Symbol { visibility: Protected, ..in_comdat("0 full", "0 full") },
                    &self.kernel,
                    Some(1),
                ),
            ],
            variables: vec![
                variable(symbol("v0", Internal, Default), 40, 1, true, b"text\0\xff", &[]),
                variable(
                    symbol("preemptible", Weak, Default),
                    24,
                    0x4000,
                    false,
                    &[7; 8],
                    &["v0", "preemptible"],
                ),
                variable(
                    symbol("pointers", External, Protected),
                    40,
                    8,
                    true,
                    &[],
                    &["shared", "import", "alias"],
                ),
                variable(symbol("zeroes", External, Hidden), 1 << 20, 256, false, &[], &[]),
                variable(in_comdat("guard", "shared"), 4, 4, false, &[1], &[]),
            ],
            aliases: vec![
                Alias { symbol: symbol("alias", External, Default), target: "local", offset: 0 },
                Alias { symbol: symbol("tail", Weak, Protected), target: "v0", offset: 4 },
            ],
            declarations: vec![
                symbol("optional", Weak, Default),
                symbol("unused", External, Hidden),
            ],
            lds_tables: vec![LdsTable { variable: "tile", offsets: vec![0, 512] }],
            maxima: Maxima { num_vgpr: 41, num_agpr: 3, numbered_sgpr: 40 },
            printf_formats: vec!["1:1:4:%d\\n", "12"],
        }
    }
}

const JOINED: Resources = Resources {
    num_vgpr: 41,
    num_agpr: 3,
    numbered_sgpr: 40,
    private_seg_size: 48,
    uses_vcc: true,
    uses_flat_scratch: false,
    has_dyn_sized_stack: false,
    has_recursion: true,
    has_indirect_call: false,
};
