//! Any sequence of edits gives what a fresh build gives.

use std::num::NonZeroUsize;

use proptest::{prelude::*, test_runner::RngSeed};
use rewave_db::{BuildError, Cache, Diagnostic, Emit, FileId, Host, Options, Report};

const FILE: FileId = FileId(0);

/// The first few symbols are callable, and the rest are kernels.
const CALLABLE: usize = 5;
const SYMBOLS: usize = 7;

#[derive(Clone, Debug)]
enum Statement {
    Call(usize),
    CallAlias,
    CallPointer,
    TakeAddress(usize),
    Clobber(u32),
    Frame(u32),
    Lds(usize),
    Field,
}

#[derive(Clone, Debug)]
enum Edit {
    Define(usize, Vec<Statement>),
    Declare(usize),
    Linkage(usize, &'static str),
    Swap(usize, usize),
    Renumber,
    Resize(u32),
    Retarget(usize),
    /// One save with a stretch of text cut out, or written twice.
    Slip {
        place: prop::sample::Index,
        length: usize,
        repeats: bool,
    },
}

#[derive(Default)]
struct Program {
    bodies: [Option<Vec<Statement>>; SYMBOLS],
    linkages: [&'static str; SYMBOLS],
    order: Vec<usize>,
    group: u32,
    size: u32,
    target: usize,
}

impl Statement {
    fn text(&self, n: usize) -> String {
        match self {
            Self::Call(callee) => format!("call void @s{callee}(i32 %x)"),
            Self::CallAlias => "call void @alias(i32 %x)".into(),
            Self::CallPointer => format!("%p{n} = load ptr, ptr addrspace(1) @slot call void %p{n}(i32 1)"),
            Self::TakeAddress(callee) => format!("store ptr @s{callee}, ptr addrspace(1) @slot"),
            Self::Clobber(vgpr) => format!("call void asm sideeffect \"\", \"~{{v{vgpr}}}\"()"),
            Self::Frame(words) => {
                format!("%a{n} = alloca [{words} x i32], addrspace(5) store volatile i32 %x, ptr addrspace(5) %a{n}")
            }
            Self::Lds(variable) => format!("store i32 %x, ptr addrspace(3) @lds{variable}"),
            Self::Field => "store i32 %x, ptr addrspace(1) getelementptr (%t, ptr addrspace(1) @data, i32 0, i32 1)".into(),
        }
    }
}

impl Program {
    fn apply(&mut self, edit: &Edit) {
        match *edit {
            Edit::Define(symbol, ref body) => self.bodies[symbol] = Some(body.clone()),
            Edit::Declare(symbol) => self.bodies[symbol] = None,
            Edit::Linkage(symbol, linkage) => self.linkages[symbol] = linkage,
            Edit::Swap(a, b) => self.order.swap(a, b),
            Edit::Renumber => self.group += 1,
            Edit::Resize(size) => self.size = size,
            Edit::Retarget(target) => self.target = target,
            Edit::Slip { .. } => {}
        }
    }

    fn text(&self) -> String {
        let Self { group, size, target, .. } = self;
        let mut text = format!(
            "%t = type {{ [{size} x i32], i32 }}
             @data = addrspace(1) global %t zeroinitializer
             @slot = addrspace(1) global ptr @s{target}
             @alias = alias void (i32), ptr @s0
             @lds0 = addrspace(3) global %t poison
             @lds1 = addrspace(3) global i64 poison
             @lds2 = external addrspace(3) global [0 x i32]\n"
        );
        for &symbol in &self.order {
            let head = if symbol < CALLABLE { self.linkages[symbol] } else { "amdgpu_kernel" };
            text += &match &self.bodies[symbol] {
                Some(body) => {
                    let lines: String = body
                        .iter()
                        .enumerate()
                        .map(|(n, each)| format!("  {}\n", each.text(n)))
                        .collect();
                    format!(
                        "define {head} void @s{symbol}(i32 %x) #{group} {{\n{lines}  ret void\n}}\n"
                    )
                }
                None => format!("declare void @s{symbol}(i32)\n"),
            };
        }
        text + &format!("attributes #{group} = {{ \"amdgpu-flat-work-group-size\"=\"1,256\" }}\n")
    }
}

fn body() -> impl Strategy<Value = Vec<Statement>> {
    let statement = prop_oneof![
        5 => (0..CALLABLE).prop_map(Statement::Call),
        1 => Just(Statement::CallAlias),
        1 => Just(Statement::CallPointer),
        1 => (0..CALLABLE).prop_map(Statement::TakeAddress),
        2 => (0..200u32).prop_map(Statement::Clobber),
        2 => (1..50u32).prop_map(Statement::Frame),
        2 => (0..3usize).prop_map(Statement::Lds),
        1 => Just(Statement::Field),
    ];
    prop::collection::vec(statement, 0..4)
}

fn edit() -> impl Strategy<Value = Edit> {
    let linkage = prop::sample::select(&["", "hidden", "internal", "private", "weak"][..]);
    prop_oneof![
        12 => (0..SYMBOLS, body()).prop_map(|(symbol, body)| Edit::Define(symbol, body)),
        1 => (1..SYMBOLS).prop_map(Edit::Declare),
        1 => (0..CALLABLE, linkage).prop_map(|(symbol, linkage)| Edit::Linkage(symbol, linkage)),
        1 => (0..SYMBOLS, 0..SYMBOLS).prop_map(|(a, b)| Edit::Swap(a, b)),
        1 => Just(Edit::Renumber),
        1 => (0..99u32).prop_map(Edit::Resize),
        1 => (0..CALLABLE).prop_map(Edit::Retarget),
        2 => (any::<prop::sample::Index>(), 1..300usize, any::<bool>())
            .prop_map(|(place, length, repeats)| Edit::Slip { place, length, repeats }),
    ]
}

fn answers(host: &Host) -> (Vec<Diagnostic>, Report, Result<Vec<u8>, BuildError>) {
    let snapshot = host.snapshot(FILE);
    (snapshot.diagnostics().unwrap(), snapshot.report().unwrap(), snapshot.build(Emit::CodeObject))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn edits_equal_a_fresh_build(
        bodies in prop::array::uniform7(body()),
        edits in prop::collection::vec(edit(), 1..16),
        by_range: bool,
        is_cached: bool,
    ) {
        let order = (0..SYMBOLS).collect();
        let mut program = Program { bodies: bodies.map(Some), order, ..Program::default() };
        let mut serial = Options::default();
        serial.jobs = Some(NonZeroUsize::MIN);
        let (folder, mut options) = (tempfile::tempdir().unwrap(), Options::default());
        options.cache = is_cached.then(|| Cache::new(folder.path(), 1 << 30));
        let [mut earlier, mut edited] = [options.clone(), options].map(Host::new);
        // The edits then start from functions that were recalled, and never parsed.
        for host in [&mut earlier, &mut edited].into_iter().filter(|_| is_cached) {
            host.set_text(FILE, program.text());
            host.snapshot(FILE).report().unwrap();
        }
        for edit in &edits {
            program.apply(edit);
            let mut text = program.text();
            if let &Edit::Slip { place, length, repeats } = edit {
                let start = place.index(text.len());
                let span = start..text.len().min(start + length);
                text.replace_range(span.clone(), &text[span].repeat(2 * usize::from(repeats)));
            }
            let mut fresh = Host::new(serial.clone());
            fresh.set_text(FILE, text.clone());
            if by_range {
                let (prefix, suffix) = rewave_ir::split::common_ends(edited.text(FILE), &text);
                let old = prefix..edited.text(FILE).len() - suffix;
                edited.edit(FILE, old, &text[prefix..text.len() - suffix]).unwrap();
            } else {
                edited.set_text(FILE, text.clone());
            }
            prop_assert_eq!(&**edited.text(FILE), text);
            let found = answers(&edited);
            prop_assert!(found.2.is_ok() || matches!(edit, Edit::Slip { .. }), "{:?}", (found.0, found.2));
            prop_assert!(found == answers(&fresh));
        }
    }
}

#[test]
fn files_change_apart_and_share_options() {
    let (mut host, other) = (Host::new(Options::default()), FileId(7));
    let names = |host: &Host, file| -> Vec<_> {
        host.snapshot(file).report().unwrap().functions().map(|it| it.name.clone()).collect()
    };
    host.set_text(FILE, "define void @one() { ret void }".into());
    let held = host.snapshot(FILE);
    host.edit(other, 0..0, "define void @two() { ret void }").unwrap();
    assert!(held.function("one").unwrap().is_some());
    drop(held);
    assert_eq!(names(&host, other), ["two"]);

    let mut options = host.options().clone();
    options.target = "gfx90a".parse().ok();
    host.set_options(options);
    for file in host.files() {
        assert_eq!(host.snapshot(file).report().unwrap().target(), host.options().target);
    }
    host.remove(FILE);
    assert!(host.edit(FILE, 0..1, "").is_err());
    assert!(names(&host, FILE).is_empty());
    assert_eq!(Vec::from_iter(host.files()), [other]);
}
