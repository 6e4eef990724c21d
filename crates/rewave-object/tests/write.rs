//! Written modules, read back. `cargo xtask conformance objects` holds them against LLVM's tools.

use object::{Object, ObjectSection, ObjectSymbol};
use rewave_isa::Target;
use rewave_isa::code::{Address, Fixup, FixupKind, MachineCode};
use rewave_isa::kernel::{KernelInputs, KernelSetup};
use rewave_object::read::{CodeObject, RelocationBase};
use rewave_object::write::*;

const T: Target = Target::GFX942;
const S_MOV_LITERAL: [u8; 8] = [0xff, 0x00, 0x80, 0xbe, 0, 0, 0, 0];

/// One `s_mov_b32 s0, <literal>` for each fixup.
fn code(kinds: impl IntoIterator<Item = FixupKind>) -> MachineCode {
    let fixups: Box<[_]> = kinds
        .into_iter()
        .zip(0..)
        .map(|(kind, i)| Fixup { offset: 8 * i + 4, kind, addend: 0 })
        .collect();
    MachineCode {
        bytes: S_MOV_LITERAL.repeat(fixups.len()).into(),
        fixups,
        ..MachineCode::default()
    }
}

fn near(name: &str) -> FixupKind {
    FixupKind::RelLo(Address::Symbol(name.into()))
}

fn symbol(name: &str) -> Symbol<'_> {
    Symbol {
        name,
        linkage: Linkage::External,
        visibility: Visibility::Hidden,
        comdat: None,
        section: None,
    }
}

fn function<'a>(name: &'a str, code: &'a MachineCode) -> Function<'a> {
    let resources = Resources::default();
    Function { symbol: symbol(name), align: 0, code, local: resources, resources, kernel: None }
}

fn variable<'a>(
    name: &'a str,
    size: u64,
    bytes: &'a [u8],
    pointers: Vec<Pointer<'a>>,
) -> Variable<'a> {
    Variable { symbol: symbol(name), size, align: 8, constant: false, bytes, pointers }
}

fn module<'a>(functions: Vec<Function<'a>>, variables: Vec<Variable<'a>>) -> Module<'a> {
    Module {
        target: T,
        code_object_version: 6,
        functions,
        variables,
        aliases: Vec::new(),
        declarations: Vec::new(),
        lds_tables: Vec::new(),
        maxima: Maxima::default(),
        printf_formats: Vec::new(),
    }
}

fn setup() -> KernelSetup {
    KernelSetup {
        inputs: KernelInputs::KERNARG_PTR
            | KernelInputs::WORKGROUP_ID_X
            | KernelInputs::WORKITEM_ID_Y,
        kernarg_bytes: 24,
        workgroup_size: (1, 256),
        waves_per_eu: (1, 8),
        ..KernelSetup::default()
    }
}

#[test]
fn descriptors_count_inputs_and_pad_for_a_wave_limit() {
    let figures = |setup: &KernelSetup, resources: &Resources| {
        let d = Descriptor::new(T, setup, resources, 0);
        [d.vgpr_count, d.next_free_vgpr, d.accum_offset, d.sgpr_count, d.next_free_sgpr]
    };
    let used = Resources { num_vgpr: 41, num_agpr: 3, numbered_sgpr: 33, ..Resources::default() };
    assert_eq!(figures(&setup(), &used), [47, 47, 44, 39, 33]);
    assert_eq!(figures(&setup(), &Resources::default()), [0, 1, 4, 9, 3]);
    assert_eq!(
        figures(&KernelSetup { waves_per_eu: (1, 2), ..setup() }, &Resources::default()),
        [0, 169, 4, 9, 96]
    );
}

#[test]
fn a_loader_finds_kernels_values_and_addresses() {
    let resources = Resources {
        num_vgpr: 9,
        private_seg_size: 16,
        has_recursion: true,
        ..Resources::default()
    };
    let descriptor = Descriptor::new(T, &setup(), &resources, 100);
    let interface = KernelInterface { hidden_offset: Some(8), ..KernelInterface::default() };
    let kernel = Some(Kernel {
        descriptor: &descriptor,
        interface: &interface,
        dynamic_lds_base: 112,
        vgpr_spills: 0,
        sgpr_spills: 0,
    });
    let (empty, values) =
        (code([]), [FixupKind::KernelId, FixupKind::StaticLdsSize, FixupKind::DynamicLdsBase]);
    let body = code(values.into_iter().chain([near("data"), FixupKind::GotLo("import".into())]));
    let functions = vec![
        Function { kernel, ..function("first", &empty) },
        function("f", &empty),
        Function { kernel, ..function("k", &body) },
    ];
    let data = variable("data", 16, &[1, 2], vec![Pointer { offset: 8, target: "k", addend: 4 }]);
    let bytes = loadable(&module(functions, vec![data])).unwrap();

    let object = CodeObject::parse(&bytes).unwrap();
    let (k, d) = (&object.kernels[1], object.kernels[1].descriptor);
    assert_eq!((k.metadata.name.as_str(), k.entry % 256), ("k", 0));
    assert_eq!(
        (
            d.lds_bytes,
            d.scratch_bytes,
            d.vector_registers(T) / 8,
            d.user_sgpr_count(),
            d.workitem_ids()
        ),
        (100, 16, 2, 2, 2)
    );
    assert!(d.uses_dynamic_stack() && d.scratch_enabled() && d.ieee_mode());
    // Only these hidden arguments fit in the segment's 24 bytes.
    assert_eq!(
        k.metadata.arguments.iter().map(|argument| argument.offset).collect::<Vec<_>>(),
        [8, 12, 16, 20, 22]
    );

    let place = |index: u64| k.entry + 8 * index + 4;
    let literal = |index| {
        u64::from(u32::from_le_bytes(object.bytes_at(place(index), 4).unwrap().try_into().unwrap()))
    };
    assert_eq!([0, 1, 2].map(literal), [1, 100, 112]);
    let (data, slot) = (place(3) + literal(3), place(4) + literal(4));
    assert_eq!(object.bytes_at(data, 3), Some(&[1, 2, 0][..]));
    let relocations: Vec<_> =
        object.relocations.iter().map(|r| (r.address, r.target, r.addend)).collect();
    let import = RelocationBase::Undefined { name: "import", weak: false };
    assert_eq!(
        relocations,
        [(slot, import, 0), (data + 8, RelocationBase::Defined(0), k.entry as i64 + 4)]
    );
}

#[test]
fn assembly_of_a_function() {
    let mut body = code([near("a b")]);
    // s_cbranch_scc0 to the start, then a word that is no instruction.
    body.bytes = [&body.bytes[..], &[0xfd, 0xff, 0x84, 0xbf], &[0xff; 4]].concat().into();
    let local = Resources { num_vgpr: 2, private_seg_size: 16, ..Resources::default() };
    let resources = Resources { num_vgpr: 40, private_seg_size: 48, uses_vcc: true, ..local };
    let f = Function {
        symbol: Symbol {
            linkage: Linkage::Internal,
            visibility: Visibility::Default,
            ..symbol("f")
        },
        local,
        resources,
        ..function("f", &body)
    };
    let text = String::from_utf8(assembly(&module(vec![f], Vec::new())).unwrap()).unwrap();
    assert_eq!(text, include_str!("../../../test_data/object/function.s"));
}

#[test]
fn more_comdats_than_a_symbol_can_number() {
    let names: Vec<String> = (0..33_000).map(|index| format!("f{index}")).collect();
    let body = code([]);
    let in_comdat = names.iter().map(|name| Function {
        symbol: Symbol { comdat: Some(name), ..symbol(name) },
        ..function(name, &body)
    });
    let bytes = relocatable(&module(in_comdat.collect(), Vec::new())).unwrap();
    let file = object::File::parse(&*bytes).unwrap();
    let section = file.symbol_by_name("f32999").unwrap().section_index().unwrap();
    assert_eq!(file.section_by_index(section).unwrap().name(), Ok(".text.f32999"));
}

#[test]
fn what_cannot_be_written_is_named() {
    let (empty, calls, needs_id) = (code([]), code([near("missing")]), code([FixupKind::KernelId]));
    let error =
        |functions, variables| loadable(&module(functions, variables)).unwrap_err().to_string();
    assert!(
        error(vec![function("f", &calls)], vec![])
            .starts_with("`missing`, which `f` uses, must be in the same code object")
    );
    assert!(relocatable(&module(vec![function("f", &calls)], vec![])).is_ok());
    assert_eq!(
        error(vec![function("f", &empty)], vec![variable("f", 0, &[], vec![])]),
        "`f` is defined twice"
    );
    assert_eq!(
        error(vec![function("f", &needs_id)], vec![]),
        "`f` needs a value that only a kernel has"
    );
    let outside = vec![Pointer { offset: 4, target: "v", addend: 0 }];
    assert_eq!(
        error(vec![], vec![variable("v", 8, &[], outside)]),
        "`v` has relocations that overlap or lie outside it"
    );
    assert!(
        error(vec![], vec![variable("v", u64::MAX, &[1], vec![])])
            .starts_with("with `v`, the module passes the limit")
    );
    let error = assembly(&module(vec![function("a\nb", &empty)], vec![])).unwrap_err();
    assert_eq!(error.to_string(), r#"the symbol name "a\nb" cannot be written in assembly"#);
}
