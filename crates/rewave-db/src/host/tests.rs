//! Which queries each kind of edit runs, read from salsa's events. Of the [`QUERIES`], one that a
//! snapshot leaves out did not run.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Write,
    sync::{Arc, Mutex},
};

use insta::assert_snapshot;
use salsa::{DatabaseKeyIndex, EventKind, plumbing::AsId};

use super::file::File;
use crate::{
    database::Db,
    model::{Emit, Options, WhatIf},
    queries::{functions, local_listing, source::function_ir},
};

/// Those that are reported on. The others only pick from these, or pass their results on.
const QUERIES: [&str; 23] = [
    "parsed_declaration",
    "parsed_function",
    "function_info",
    "machine_code",
    "function_fragment",
    "local_usage",
    "regions",
    "region_graph",
    "call_graph",
    "joined",
    "maxima",
    "spill_totals",
    "descriptor",
    "audit",
    "page_figures",
    "report",
    "page_findings",
    "diagnostics",
    "explanation",
    "listing",
    "local_listing",
    "output",
    "launch_findings",
];

const MODULE: &str = r#"
%cell = type { i32, i32 }

define hidden void @leaf(ptr addrspace(1) %p) #0 {
  %second = getelementptr %cell, ptr addrspace(1) %p, i32 0, i32 1
  store i32 1, ptr addrspace(1) %second
  call void asm sideeffect "", "~{v50}"()
  ret void
}

define hidden void @middle() #1 {
  call void @leaf(ptr addrspace(1) null)
  ret void
}

define amdgpu_kernel void @caller() #1 {
  call void @middle()
  ret void
}

define amdgpu_kernel void @bystander(ptr addrspace(1) %out) #1 !reqd_work_group_size !0 {
  store i32 2, ptr addrspace(1) %out
  ret void
}

attributes #0 = { noinline }
attributes #1 = { nounwind }
!0 = !{i32 64, i32 1, i32 1}
"#;

/// A file whose events are logged.
struct Probe {
    file: File,
    executed: Arc<Mutex<Vec<DatabaseKeyIndex>>>,
    discarded: Arc<Mutex<Vec<DatabaseKeyIndex>>>,
    validated: Arc<Mutex<usize>>,
}

impl Probe {
    fn new(text: &str) -> Self {
        let executed = Arc::<Mutex<Vec<_>>>::default();
        let validated = Arc::<Mutex<usize>>::default();
        let discarded = Arc::<Mutex<Vec<_>>>::default();
        let [log, bin] = [executed.clone(), discarded.clone()];
        let count = validated.clone();
        let storage = salsa::Storage::new(Some(Box::new(move |event| match event.kind {
            EventKind::WillExecute { database_key } => log.lock().unwrap().push(database_key),
            EventKind::DidValidateMemoizedValue { .. } => *count.lock().unwrap() += 1,
            EventKind::DidDiscard { key } => bin.lock().unwrap().push(key),
            _ => {}
        })));
        let file = File::with_storage(&Options::default(), storage);
        let mut probe = Self { file, executed, discarded, validated };
        probe.save(text);
        probe
    }

    /// The module, with `leaf` as the function that is being edited.
    fn in_leaf() -> Self {
        let mut probe = Self::new(&MODULE.replace("i32 1, ptr", "i32 0, ptr"));
        probe.save(MODULE);
        probe
    }

    fn edit(&mut self, old: &str, new: &str) -> String {
        assert!(self.file.text().contains(old));
        self.save(&self.file.text().replace(old, new))
    }

    fn save(&mut self, text: &str) -> String {
        self.file.set_text(text.into());
        self.ask_everything()
    }

    /// A line for each query that ran, with the symbols that it ran on if it is about one.
    fn ask_everything(&mut self) -> String {
        let snapshot = self.file.snapshot();
        snapshot.report().unwrap();
        let emit = if snapshot.is_spirv().unwrap() { Emit::Spirv } else { Emit::CodeObject };
        snapshot.build(emit).unwrap();
        for kernel in ["caller", "bystander"] {
            snapshot.why(kernel, WhatIf::default()).unwrap();
            snapshot.listing(kernel).unwrap();
        }

        let db = self.file.db.view();
        let mut names = BTreeMap::new();
        for &function in functions(db) {
            names.insert(function.as_id(), function.name(db));
            names.extend(function_ir(db, function).map(|ir| (ir.as_id(), function.name(db))));
        }
        let mut ran = BTreeMap::<_, BTreeSet<_>>::new();
        for key in self.executed.lock().unwrap().drain(..) {
            let query = db.ingredient_debug_name(key.ingredient_index()).into_owned();
            ran.entry(query).or_default().extend(names.get(&key.key_index()));
        }
        let mut lines = String::new();
        for (query, symbols) in QUERIES.iter().filter_map(|&it| Some((it, ran.get(it)?))) {
            lines.push_str(query);
            symbols.iter().for_each(|symbol: &&&_| write!(lines, " @{symbol}").unwrap());
            lines.push('\n');
        }
        lines
    }
}

#[test]
fn the_same_text_only_places_the_diagnostics_again() {
    assert_snapshot!(Probe::new(MODULE).save(MODULE), @"
    diagnostics
    ");
}

#[test]
fn a_comment_compiles_nothing() {
    assert_snapshot!(Probe::in_leaf().edit("{v50}\"()", "{v50}\"() ; wide"), @"
    parsed_function @leaf
    local_usage @leaf
    page_findings
    diagnostics
    explanation @bystander @caller
    listing @bystander @caller
    ");
}

#[test]
fn an_edit_that_moves_no_figure_stays_in_its_function() {
    assert_snapshot!(Probe::in_leaf().edit("store i32 1,", "store i32 3,"), @"
    parsed_function @leaf
    function_info @leaf
    machine_code @leaf
    local_usage @leaf
    page_figures
    page_findings
    diagnostics
    explanation @caller
    output
    ");
}

#[test]
fn more_registers_move_the_callers_without_compiling_them() {
    assert_snapshot!(Probe::in_leaf().edit("v50", "v90"), @"
    parsed_function @leaf
    function_info @leaf
    machine_code @leaf
    local_usage @leaf
    joined @caller @leaf @middle
    maxima
    descriptor @caller
    page_figures
    report
    page_findings
    diagnostics
    explanation @caller
    output
    launch_findings @caller
    ");
}

#[test]
fn the_first_edit_of_another_function_compiles_it_alone() {
    assert_snapshot!(Probe::in_leaf().edit("store i32 2,", "store i32 3,"), @"
    parsed_function @bystander @leaf
    function_info @bystander
    machine_code @bystander
    local_usage @bystander @leaf
    joined @bystander @caller @leaf @middle
    descriptor @bystander @caller
    page_figures
    page_findings
    diagnostics
    explanation @bystander @caller
    listing @bystander
    output
    launch_findings @bystander @caller
    ");
}

#[test]
fn a_spill_is_summed_over_the_call_graph() {
    let mut probe = Probe::in_leaf();
    // More SGPRs than there are, all live at once.
    let define = |n| format!("%s{n} = call <16 x i32> asm sideeffect \"\", \"=s\"() ");
    let read = |n| format!("call void asm sideeffect \"\", \"s\"(<16 x i32> %s{n}) ");
    let spill = String::from_iter((0..7).map(define).chain((0..7).map(read))) + "store i32 1,";
    assert_snapshot!(probe.edit("store i32 1,", &spill), @"
    parsed_function @leaf
    function_info @leaf
    machine_code @leaf
    local_usage @leaf
    call_graph
    joined @caller @leaf @middle
    maxima
    spill_totals
    descriptor @caller
    page_figures
    report
    page_findings
    diagnostics
    explanation @bystander @caller
    listing @bystander @caller
    output
    launch_findings @caller
    ");
    let report = probe.file.snapshot().report().unwrap();
    assert!(report.function("caller").unwrap().sgpr_spills > Some(0));
    assert!(!probe.edit("v50", "v90").contains("spill_totals"));
}

#[test]
fn a_cycle_made_or_broken_joins_again_only_what_reaches_it() {
    let mut probe = Probe::in_leaf();
    let recurses = |probe: &Probe| {
        let caller = probe.file.snapshot().function("caller").unwrap().unwrap();
        caller.resources.unwrap().has_recursion
    };
    assert_snapshot!(probe.edit("  store i32 1,", "  call void @middle() store i32 1,"), @"
    parsed_function @leaf
    function_info @leaf
    machine_code @leaf
    local_usage @leaf
    regions
    region_graph @leaf
    joined @caller @leaf @middle
    descriptor @caller
    page_figures
    report
    page_findings
    diagnostics
    explanation @bystander @caller
    listing @bystander @caller
    output
    launch_findings @caller
    ");
    assert!(recurses(&probe));
    // A mention in a comment keeps the region, and leaves no cycle in it.
    assert_snapshot!(probe.edit("  call void @middle() store", "; @middle()\n store"), @"
    parsed_function @leaf
    function_info @leaf
    machine_code @leaf
    local_usage @leaf
    region_graph @leaf
    joined @caller @leaf @middle
    descriptor @caller
    page_figures
    report
    page_findings
    diagnostics
    explanation @bystander @caller
    listing @bystander @caller
    output
    launch_findings @caller
    ");
    assert!(!recurses(&probe));
}

#[test]
fn a_signature_edit_compiles_the_callers_whose_calls_change() {
    let text = MODULE.replace("%p) #0", "%p, i32 %n) #0").replace("null)", "null, i32 7)");
    assert_snapshot!(Probe::in_leaf().save(&text), @"
    parsed_declaration @leaf
    parsed_function @leaf @middle
    function_info @leaf @middle
    machine_code @leaf @middle
    local_usage @leaf @middle
    page_figures
    report
    page_findings
    diagnostics
    explanation @bystander @caller
    listing @bystander @caller
    output
    ");
}

#[test]
fn a_new_interface_compiles_direct_callers_only() {
    let mut probe = Probe::new(MODULE);
    for (old, new, compiled) in [
        ("hidden void @leaf", "void @leaf", "machine_code @leaf @middle"),
        ("noinline }", r#"noinline "amdgpu-no-queue-ptr" }"#, "machine_code @leaf @middle"),
        ("noinline", "cold", "machine_code @leaf"),
        ("{ i32, i32 }", "{ i64, i32 }", "machine_code @leaf"),
    ] {
        let ran = probe.edit(old, new);
        assert!(ran.lines().any(|line| line == compiled), "{ran}");
    }
}

#[test]
fn a_new_or_removed_function_leaves_the_others_alone() {
    let mut probe = Probe::new(MODULE);
    let added = "define void @added() { call void @middle() ret void }";
    assert_snapshot!(probe.edit("attributes #0", &format!("{added} attributes #0")), @"
    parsed_declaration @added
    parsed_function @added
    function_info @added
    machine_code @added
    local_usage @added
    regions
    joined @added
    maxima
    page_figures
    report
    page_findings
    diagnostics
    output
    ");
    assert_snapshot!(probe.edit(added, ""), @"
    parsed_declaration
    parsed_function
    regions
    maxima
    page_figures
    report
    page_findings
    diagnostics
    output
    ");
}

#[test]
fn renumbering_and_renaming_parse_again_and_compile_nothing() {
    let text = MODULE.replace("#1", "#2").replace("#0", "#1").replace("!0", "!7");
    let text = format!("; moved\n{}", text.replace("%second", "%other"));
    assert_snapshot!(Probe::new(MODULE).save(&text), @"
    parsed_declaration @bystander @caller @leaf @middle
    parsed_function @bystander @caller @leaf @middle
    local_usage @bystander @caller @leaf @middle
    descriptor @bystander @caller
    page_findings
    diagnostics
    explanation @bystander @caller
    listing @bystander @caller
    ");
}

#[test]
fn moving_a_function_parses_nothing() {
    let start = MODULE.find("define hidden").unwrap();
    let end = MODULE.find("define amdgpu").unwrap();
    let text = [&MODULE[..start], &MODULE[end..], &MODULE[start..end]].concat();
    assert_snapshot!(Probe::new(MODULE).save(&text), @"
    regions
    maxima
    page_figures
    report
    page_findings
    diagnostics
    explanation @bystander @caller
    listing @bystander @caller
    output
    ");
}

#[test]
fn another_target_parses_nothing() {
    let mut probe = Probe::new(MODULE);
    probe.file.set_own_target("gfx90a".parse().ok(), &Options::default());
    assert_snapshot!(probe.ask_everything(), @"
    function_info @bystander @caller @leaf @middle
    machine_code @bystander @caller @leaf @middle
    local_usage @bystander @caller @leaf @middle
    joined @bystander @caller @leaf @middle
    descriptor @bystander @caller
    page_figures
    report
    page_findings
    diagnostics
    explanation @bystander @caller
    listing @bystander @caller
    output
    launch_findings @bystander @caller
    ");
}

#[test]
fn a_spirv_edit_lowers_one_function() {
    let mut probe = Probe::new(
        "target triple = \"spirv64\"
         define spir_func i32 @leaf() { ret i32 1 }
         define spir_kernel void @top() { call spir_func i32 @leaf() ret void }",
    );
    assert_snapshot!(probe.edit("i32 1", "i32 2"), @"
    parsed_function @leaf
    function_fragment @leaf
    page_findings
    diagnostics
    output
    ");
}

#[test]
fn a_parameters_name_and_an_earlier_mention_are_part_of_the_body() {
    let mut probe = Probe::in_leaf();
    let renamed = probe.edit("%p", "%pointer");
    assert!(
        !renamed.contains("parsed_declaration") && !renamed.contains("machine_code"),
        "{renamed}"
    );
    assert!(probe.edit("store i32 1,", "; @middle()\n store i32 1,").contains("regions"));
    assert!(!probe.edit("@middle()\n store", "\n store").contains("regions"));
    assert!(!probe.edit("\n store", "@middle()\n store").contains("regions"));
}

#[test]
fn an_edit_above_a_function_leaves_its_local_listing() {
    let mut probe = Probe::in_leaf();
    let ask = |probe: &mut Probe| {
        let listed = |db: &dyn Db| local_listing(db, db.symbol("bystander")).is_some();
        assert!(probe.file.snapshot().query(listed).unwrap());
        probe.ask_everything()
    };
    assert!(ask(&mut probe).contains("local_listing @bystander"));
    probe.edit("store i32 1,", "store i32 100,");
    assert_eq!(ask(&mut probe), "");
}

#[test]
fn a_removed_functions_code_is_freed() {
    let mut probe = Probe::new(MODULE);
    probe.discarded.lock().unwrap().clear();
    probe.edit("@bystander", "@renamed");
    let db = probe.file.db.view();
    let discarded = probe.discarded.lock().unwrap();
    let mut queries = discarded.iter().map(|key| db.ingredient_debug_name(key.ingredient_index()));
    assert!(queries.any(|query| query == "machine_code"));
}

/// How many results salsa checks after a keystroke in `@f5`, in a chain of calls from `@f0`.
/// With `has_pointer`, all from `@f10` on are one region.
fn checks_per_keystroke(length: usize, has_pointer: bool, edited_before: &[usize]) -> usize {
    let link = |n| format!("define void @f{n}() {{ call void @f{}() ret void }}\n", n + 1);
    let mut text: String = (0..length).map(link).collect();
    text += &format!("define void @f{length}() {{ ret void }}\n");
    text += if has_pointer { "@pointer = addrspace(1) global ptr @f10" } else { "" };
    let mut probe = Probe::new(&text);
    for function in edited_before.iter().chain(&[5, 5, 5]) {
        *probe.validated.lock().unwrap() = 0;
        let at = probe.file.text().find(&format!("call void @f{}(", function + 1)).unwrap();
        probe.file.edit(at..at, "fence syncscope(\"agent\") release ");
        assert_eq!(probe.file.snapshot().diagnostics().unwrap(), []);
        probe.file.snapshot().report().unwrap();
    }
    *probe.validated.lock().unwrap()
}

#[test]
fn a_keystroke_checks_pages_and_not_the_functions_that_it_cannot_move() {
    for has_pointer in [false, true] {
        let [short, long] =
            [500, 1500].map(|length| checks_per_keystroke(length, has_pointer, &[]));
        assert!(long - short < 1000 / 4, "{long} against {short}");
    }
}

#[test]
fn earlier_edits_elsewhere_make_a_keystroke_no_dearer() {
    for has_pointer in [false, true] {
        let fresh = checks_per_keystroke(500, has_pointer, &[]);
        let later = checks_per_keystroke(500, has_pointer, &[499, 250, 100]);
        assert!(later < fresh + 50, "{later} after {fresh}");
    }
}
