//! Any sequence of edits gives what a fresh build gives.

use std::{num::NonZeroUsize, thread};

use proptest::{prelude::*, test_runner::RngSeed};
use rewave_db::{Cache, Effort, Emit, Engine, FileId, Host, Llc, Options, WhatIf};

const FILE: FileId = FileId(0);

/// The first few symbols are callable, and the rest are kernels.
const CALLABLE: usize = 5;
const SYMBOLS: usize = 7;

/// Stands in for llc. Each function keeps its direct calls and its clobbers, and nothing else.
const LLC: &str = r#"awk '
/^ *define/ { match($0, /@s[0-9]/); f = substr($0, RSTART + 1, 2); print ".section .text." f; print ".globl " f; print ".type " f ",@function"; print f ":" }
match($0, /~.v[0-9]+/) { print "v_mov_b32 " substr($0, RSTART + 2, RLENGTH - 2) ", 0" }
match($0, /call void @s[0-9]/) {
  g = substr($0, RSTART + 11, 2)
  print "s_getpc_b64 s[0:1]"
  print "s_add_u32 s0, s0, " g "@rel32@lo+4"
  print "s_addc_u32 s1, s1, " g "@rel32@hi+12"
  print "s_swappc_b64 s[30:31], s[0:1]"
}
/ret void/ { print "s_setpc_b64 s[30:31]" }'
"#;

/// What the host is given of a program.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Form {
    #[default]
    Ir,
    /// IR with nothing that keeps llc from taking it in slices, unless its calls do.
    SliceableIr,
    Spirv,
    /// What the native engine makes of its IR.
    Assembly,
}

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
    Reform(Form),
    /// Another processor and effort.
    Options(&'static str, Effort),
    /// An edit, with a question left running for the next edit to cancel.
    Interrupted(Box<Edit>),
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
    form: Form,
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

    /// The stores give the function's pointer a type, which moves its signature.
    fn spirv_text(&self, caller: usize) -> String {
        match *self {
            Self::Call(callee) if callee > caller || caller >= CALLABLE => {
                format!("call void @s{callee}(ptr addrspace(1) %p)")
            }
            // This may recurse, which is an error.
            Self::CallAlias => "call void @s0(ptr addrspace(1) %p)".into(),
            Self::Clobber(value) => format!("store i16 {value}, ptr addrspace(1) %p"),
            Self::Frame(value) => format!("store i64 {value}, ptr addrspace(1) %p"),
            _ => "store i32 1, ptr addrspace(1) getelementptr (%t, ptr addrspace(1) @data, i32 0, i32 1)".into(),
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
            Edit::Reform(form) => self.form = form,
            Edit::Interrupted(ref edit) => self.apply(edit),
            Edit::Options(..) | Edit::Slip { .. } => {}
        }
    }

    fn text(&self) -> String {
        if self.form != Form::Assembly {
            return self.ir();
        }
        let mut host = Host::new(Options::default());
        host.set_text(FILE, self.ir());
        String::from_utf8(host.snapshot(FILE).build(Emit::Assembly).unwrap()).unwrap()
    }

    fn ir(&self) -> String {
        let Self { group, size, target, .. } = self;
        let mut text = format!(
            "%t = type {{ [{size} x i32], i32 }}
             @data = addrspace(1) global %t zeroinitializer
             @lds0 = addrspace(3) global %t poison
             @lds1 = addrspace(3) global i64 poison\n"
        );
        text += &match self.form {
            Form::Spirv => "target triple = \"spirv64\"\n".into(),
            Form::SliceableIr => String::new(),
            Form::Ir | Form::Assembly => format!(
                "@slot = addrspace(1) global ptr @s{target}
                 @alias = alias void (i32), ptr @s0
                 @lds2 = external addrspace(3) global [0 x i32]\n"
            ),
        };
        text.extend(self.order.iter().map(|&symbol| self.function(symbol)));
        text + &format!("attributes #{group} = {{ \"amdgpu-flat-work-group-size\"=\"1,256\" }}\n")
    }

    fn function(&self, symbol: usize) -> String {
        let (kernel, parameter) = match self.form {
            Form::Spirv => ("spir_kernel", "ptr addrspace(1) %p"),
            _ => ("amdgpu_kernel", "i32 %x"),
        };
        let Some(body) = &self.bodies[symbol] else {
            return format!("declare void @s{symbol}({parameter})\n");
        };
        let line = |(n, statement): (usize, &Statement)| match (self.form, statement) {
            (Form::Spirv, _) => format!("  {}\n", statement.spirv_text(symbol)),
            (Form::SliceableIr, Statement::Call(callee))
                if *callee <= symbol && symbol < CALLABLE =>
            {
                String::new()
            }
            (Form::SliceableIr, Statement::Call(_) | Statement::Clobber(_) | Statement::Field)
            | (Form::Ir | Form::Assembly, _) => format!("  {}\n", statement.text(n)),
            (Form::SliceableIr, _) => String::new(),
        };
        let lines: String = body.iter().enumerate().map(line).collect();
        let head = if symbol < CALLABLE { self.linkages[symbol] } else { kernel };
        let group = self.group;
        format!("define {head} void @s{symbol}({parameter}) #{group} {{\n{lines}  ret void\n}}\n")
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

fn edit(forms: &'static [Form]) -> impl Strategy<Value = Edit> {
    let linkage = prop::sample::select(&["", "hidden", "internal", "private", "weak"][..]);
    prop_oneof![
        12 => (0..SYMBOLS, body()).prop_map(|(symbol, body)| Edit::Define(symbol, body)),
        1 => (1..SYMBOLS).prop_map(Edit::Declare),
        1 => (0..CALLABLE, linkage).prop_map(|(symbol, linkage)| Edit::Linkage(symbol, linkage)),
        1 => (0..SYMBOLS, 0..SYMBOLS).prop_map(|(a, b)| Edit::Swap(a, b)),
        3 => (0..SYMBOLS, body()).prop_map(|(symbol, body)| Edit::Interrupted(Box::new(Edit::Define(symbol, body)))),
        1 => prop::sample::select(vec![Edit::Options("gfx942", Effort::Minimal), Edit::Options("gfx950", Effort::Full)]),
        1 => Just(Edit::Renumber),
        1 => prop::sample::select(forms).prop_map(Edit::Reform),
        1 => (0..99u32).prop_map(Edit::Resize),
        1 => (0..CALLABLE).prop_map(Edit::Retarget),
        2 => (any::<prop::sample::Index>(), 1..300usize, any::<bool>())
            .prop_map(|(place, length, repeats)| Edit::Slip { place, length, repeats }),
    ]
}

/// A program, and how it is edited.
#[derive(Debug)]
struct History {
    form: Form,
    bodies: [Vec<Statement>; SYMBOLS],
    edits: Vec<Edit>,
    by_range: bool,
    is_cached: bool,
}

/// It starts in the first of the forms.
fn history(forms: &'static [Form]) -> impl Strategy<Value = History> {
    let edits = prop::collection::vec(edit(forms), 1..16);
    (prop::array::uniform7(body()), edits, any::<[bool; 2]>()).prop_map(
        |(bodies, edits, [by_range, is_cached])| History {
            form: forms[0],
            bodies,
            edits,
            by_range,
            is_cached,
        },
    )
}

fn load(host: &mut Host, form: Form, text: String) {
    match form {
        Form::Assembly => host.set_assembly(FILE, text),
        _ => host.set_text(FILE, text),
    }
}

/// Every kind of answer, and whether there is a build among them.
fn answers(host: &Host, form: Form) -> (impl PartialEq + use<>, bool) {
    let snapshot = host.snapshot(FILE);
    let built = snapshot.build(if form == Form::Spirv { Emit::Spirv } else { Emit::CodeObject });
    let is_built = built.is_ok();
    let explained = (snapshot.why("s6", WhatIf::default()), snapshot.listing("s0"));
    ((snapshot.diagnostics(), snapshot.report(), explained, built), is_built)
}

fn check(history: History, engine: Engine) -> Result<(), TestCaseError> {
    let mut program = Program {
        bodies: history.bodies.map(Some),
        order: (0..SYMBOLS).collect(),
        form: history.form,
        ..Program::default()
    };
    let mut options = Options::default();
    options.engine = engine;
    let mut serial = options.clone();
    serial.jobs = Some(NonZeroUsize::MIN);
    let folder = tempfile::tempdir().unwrap();
    options.cache = history.is_cached.then(|| Cache::new(folder.path(), 1 << 30));
    // With a cache, the edits start from functions that the second host has never parsed.
    let [_, mut edited] = [options.clone(), options].map(|options| {
        let mut host = Host::new(options);
        load(&mut host, program.form, program.text());
        host.snapshot(FILE).report().unwrap();
        host
    });
    let mut questions = Vec::new();
    for edit in &history.edits {
        let form_before = program.form;
        program.apply(edit);
        if let &Edit::Options(target, effort) = edit {
            // Assembly names its own target.
            serial.target = if history.form == Form::Assembly { None } else { target.parse().ok() };
            serial.effort = effort;
            let mut options = serial.clone();
            options.cache.clone_from(&edited.options().cache);
            edited.set_options(options);
        }
        let mut text = program.text();
        if let &Edit::Slip { place, length, repeats } = edit {
            let start = place.index(text.len());
            let span = start..text.len().min(start + length);
            text.replace_range(span.clone(), &text[span].repeat(2 * usize::from(repeats)));
        }
        let mut fresh = Host::new(serial.clone());
        load(&mut fresh, program.form, text.clone());
        if history.by_range && program.form == form_before {
            let (prefix, suffix) = rewave_ir::split::common_ends(edited.text(FILE), &text);
            let old = prefix..edited.text(FILE).len() - suffix;
            edited.edit(FILE, old, &text[prefix..text.len() - suffix]).unwrap();
        } else {
            load(&mut edited, program.form, text.clone());
        }
        prop_assert_eq!(&**edited.text(FILE), &text);
        if let Edit::Interrupted(_) = edit {
            let snapshot = edited.snapshot(FILE);
            questions.push(thread::spawn(move || _ = snapshot.report()));
            continue;
        }
        let (found, is_built) = answers(&edited, program.form);
        prop_assert!(found == answers(&fresh, program.form).0);
        let may_fail = matches!(edit, Edit::Slip { .. })
            || (program.form == Form::Spirv && text.contains("call void @s0"))
            // The stand-in calls a declared function as if it were near.
            || (serial.engine != Engine::Native && text.contains("declare"));
        let snapshot = fresh.snapshot(FILE);
        prop_assert!(
            is_built || may_fail,
            "{:?}",
            (snapshot.diagnostics(), snapshot.build(Emit::CodeObject).err())
        );
    }
    questions.into_iter().for_each(|question| question.join().unwrap());
    Ok(())
}

fn config(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn edits_of_ir_equal_a_fresh_build(history in history(&[Form::Ir])) {
        check(history, Engine::Native)?;
    }
}

proptest! {
    #![proptest_config(config(12))]

    #[test]
    fn edits_of_spirv_equal_a_fresh_build(history in history(&[Form::Spirv, Form::Ir])) {
        check(history, Engine::Native)?;
    }

    #[test]
    fn edits_of_assembly_equal_a_fresh_build(history in history(&[Form::Assembly, Form::Ir])) {
        check(history, Engine::Native)?;
    }

    #[test]
    fn edits_under_llc_equal_a_fresh_build(history in history(&[Form::SliceableIr, Form::Ir])) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("llc");
        rewave_fixtures::write_script(&path, LLC);
        check(history, Engine::Llvm(Llc::at(path).unwrap()))?;
    }
}
