//! Which queries an edit runs, read from salsa's events. What is not listed did not run.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, Mutex},
};

use salsa::{Database, DatabaseKeyIndex, EventKind, plumbing::FromId};

use crate::{Emit, Options, database::Item, file::File, queries::code::contain};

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

struct Probe {
    file: File,
    events: Arc<Mutex<Vec<DatabaseKeyIndex>>>,
}

/// For each query that ran, the symbols that it ran on; none for a query about the whole module.
#[derive(Debug)]
struct Ran(BTreeMap<String, BTreeSet<String>>);

impl Probe {
    fn new() -> Self {
        let events = Arc::<Mutex<Vec<_>>>::default();
        let log = events.clone();
        let storage = salsa::Storage::new(Some(Box::new(move |event| {
            if let EventKind::WillExecute { database_key } = event.kind {
                log.lock().unwrap().push(database_key);
            }
        })));
        let mut probe = Self { file: File::with_storage(&Options::default(), storage), events };
        probe.save(MODULE.into()).only("machine_code", "bystander caller leaf middle");
        probe
    }

    fn edit(&mut self, old: &str, new: &str) -> Ran {
        assert!(self.file.text().contains(old));
        self.save(self.file.text().replace(old, new))
    }

    fn save(&mut self, text: String) -> Ran {
        self.file.set_text(text);
        self.build()
    }

    fn build(&mut self) -> Ran {
        const WHOLE_MODULE: &str = "architecture generator outline named_target triple module_flags target source_version \
            opencl_version printf_formats indirect_targets call_graph maxima lds_tables";
        let snapshot = self.file.snapshot();
        snapshot.report().unwrap();
        snapshot.build(Emit::CodeObject).unwrap();

        let (db, mut ran) = (&self.file.db, BTreeMap::<_, BTreeSet<_>>::new());
        for key in self.events.lock().unwrap().drain(..) {
            let query = db.ingredient_debug_name(key.ingredient_index()).into_owned();
            let is_keyed = !WHOLE_MODULE.split(' ').any(|name| name == query);
            let symbol = is_keyed.then(|| Item::from_id(key.key_index()).name(db).to_string());
            ran.entry(query).or_default().extend(symbol);
        }
        Ran(ran)
    }
}

impl Ran {
    #[track_caller]
    fn only(&self, queries: &str, symbols: &str) -> &Self {
        for query in queries.split(' ') {
            let ran = self.0.get(query).unwrap_or_else(|| panic!("{query} did not run: {self:?}"));
            assert_eq!(Vec::from_iter(ran.iter().cloned()).join(" "), symbols, "{query}");
        }
        self
    }

    #[track_caller]
    fn never(&self, queries: &str) -> &Self {
        queries.split(' ').for_each(|query| assert_eq!(self.0.get(query), None, "{query}"));
        self
    }
}

#[test]
fn the_same_text_runs_only_lookups() {
    const LOOKUPS: [&str; 5] = ["call_graph", "maxima", "outline", "reach", "spills"];
    let ran = Probe::new().save(MODULE.into());
    assert!(ran.0.keys().all(|query| LOOKUPS.contains(&query.as_str())), "{ran:?}");
}

#[test]
fn another_target_parses_nothing() {
    let mut probe = Probe::new();
    probe.file.set_options(&Options { target: "gfx90a".parse().ok(), ..Options::default() });
    probe
        .build()
        .only("machine_code", "bystander caller leaf middle")
        .never("parsed_declaration parsed_function");
}

#[test]
fn a_body_edit_that_moves_no_figure_stays_in_its_function() {
    Probe::new()
        .edit("store i32 1,", "store i32 3,")
        .only("parsed_function function_ir function_info machine_code measure callees", "leaf")
        .only("function_report", "leaf")
        .never("component joined descriptor lds_layout");
}

#[test]
fn a_body_edit_that_needs_more_registers_moves_its_callers_without_compiling_them() {
    Probe::new()
        .edit("v50", "v90")
        .only("parsed_function machine_code local_usage", "leaf")
        .only("joined function_report", "caller leaf middle")
        .only("descriptor", "caller")
        .never("component");
}

#[test]
fn a_signature_edit_compiles_the_callers_whose_calls_change() {
    let text = MODULE.replace("%p) #0", "%p, i32 %n) #0").replace("null)", "null, i32 7)");
    Probe::new().save(text).only("function_ir machine_code", "leaf middle").never("component");
}

#[test]
fn a_new_interface_compiles_direct_callers_only() {
    let mut probe = Probe::new();
    probe.edit("hidden void @leaf", "void @leaf").only("machine_code", "leaf middle");
    probe
        .edit("{ noinline }", r#"{ noinline "amdgpu-no-queue-ptr" }"#)
        .only("machine_code", "leaf middle");
    probe.edit("noinline", "cold").only("machine_code", "leaf");
}

#[test]
fn a_type_edit_compiles_its_users() {
    Probe::new().edit("{ i32, i32 }", "{ i64, i32 }").only("parsed_function machine_code", "leaf");
}

#[test]
fn a_new_or_removed_function_leaves_the_others_alone() {
    let (mut probe, added) =
        (Probe::new(), "define void @added() { call void @middle() ret void }");
    probe
        .edit("%cell = type", &format!("{added} %cell = type"))
        .only("parsed_function machine_code joined function_report", "added")
        .never("descriptor");
    probe.edit(added, "").never("parsed_function machine_code joined descriptor");
}

#[test]
fn a_cycle_made_or_broken_joins_again_only_what_reaches_it() {
    let mut probe = Probe::new();
    for (old, new, recurses) in [
        ("  store i32 1,", "  call void @middle() store i32 1,", true),
        ("  call void @middle() store", "  store", false),
    ] {
        probe
            .edit(old, new)
            .only("machine_code", "leaf")
            .only("joined", if recurses { "caller leaf" } else { "caller leaf middle" })
            .only("descriptor", "caller");
        let report = probe.file.snapshot().report().unwrap();
        assert_eq!(report.function("caller").unwrap().resources.unwrap().has_recursion, recurses);
    }
}

#[test]
fn renumbering_and_renaming_parse_again_and_compile_nothing() {
    let text = MODULE
        .replace("#1", "#2")
        .replace("#0", "#1")
        .replace("!0", "!7")
        .replace("%second", "%other");
    Probe::new()
        .save(format!("; moved\n{text}"))
        .only("parsed_function function_ir", "bystander caller leaf middle")
        .never("function_info machine_code local_usage component joined descriptor");
}

#[test]
fn moving_a_function_parses_nothing() {
    let (start, end) =
        (MODULE.find("define hidden").unwrap(), MODULE.find("define amdgpu").unwrap());
    let text = format!("{}{}{}", &MODULE[..start], &MODULE[end..], &MODULE[start..end]);
    Probe::new().save(text).never("parsed_function machine_code joined");
}

#[test]
fn a_keystroke_does_not_even_check_the_functions_that_it_cannot_move() {
    let checked = Arc::<Mutex<Vec<_>>>::default();
    let log = checked.clone();
    let storage = salsa::Storage::new(Some(Box::new(move |event| {
        if let EventKind::WillExecute { database_key }
        | EventKind::DidValidateMemoizedValue { database_key } = event.kind
        {
            log.lock().unwrap().push(database_key);
        }
    })));
    let mut file = File::with_storage(&Options::default(), storage);
    let mut cost = |length: usize| {
        let link = |n| format!("define void @f{n}() {{ call void @f{}() ret void }}\n", n + 1);
        let chain: String = (0..length).map(link).collect();
        file.set_text(format!("{chain}define void @f{length}() {{ ret void }}"));
        file.snapshot().report().unwrap();
        checked.lock().unwrap().clear();
        let at = chain.find("call void @f6(").unwrap();
        file.edit(at..at, "fence syncscope(\"agent\") release ");
        assert_eq!(file.snapshot().diagnostics().unwrap(), []);
        file.snapshot().report().unwrap();
        checked.lock().unwrap().len()
    };
    assert_eq!(cost(20), cost(200));
}

#[test]
fn a_panic_of_the_back_end_becomes_an_error() {
    let error = contain(|| std::panic::resume_unwind(Box::new("no such lane"))).unwrap_err();
    assert_eq!(error.message, "internal error, which is a bug in rewave: no such lane");
}
