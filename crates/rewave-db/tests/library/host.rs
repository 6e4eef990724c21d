//! What a host can do with its files.

use std::sync::atomic::{AtomicUsize, Ordering};

use rewave_db::{
    BadFunction, Db, DiagnosticCode, Emit, FileId, Host, Item, Options, Pass, queries,
};

use crate::FILE;

const MODULE: &str = "define void @leaf() #0 { ret void }
define void @top() { call void @leaf() ret void }
attributes #0 = { noinline } ; no line break follows";

fn open(text: &str) -> Host {
    let mut host = Host::new(Options::default());
    host.set_text(FILE, text.into());
    host.snapshot(FILE).report().unwrap();
    host.take_compiled(FILE);
    host
}

fn leaf_with(vgpr: u32) -> String {
    format!(
        "define void @leaf() #0 {{ call void asm sideeffect \"\", \"~{{v{vgpr}}}\"() ret void }}"
    )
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

#[test]
fn a_file_keeps_its_own_target() {
    let mut host = open(MODULE);
    let other = FileId(1);
    host.set_target(other, "gfx1100".parse().ok());
    host.set_text(other, MODULE.into());
    let mut options = host.options().clone();
    options.target = "gfx90a".parse().ok();
    host.set_options(options);
    let targets = |host: &Host| {
        [FILE, other]
            .map(|file| host.snapshot(file).report().unwrap().target().unwrap().to_string())
    };
    assert_eq!(targets(&host), ["gfx90a", "gfx1100"]);
    host.set_target(other, None);
    assert_eq!(targets(&host), ["gfx90a", "gfx90a"]);
}

#[test]
fn a_function_is_replaced_or_added_by_its_own_text() {
    let mut host = open(MODULE);
    host.set_function(FILE, &format!("; wider\n{}\n", leaf_with(99))).unwrap();
    host.set_function(FILE, "define void @new() { call void @top() ret void }").unwrap();
    let new = host.snapshot(FILE).function("new").unwrap().unwrap();
    assert_eq!(new.resources.unwrap().num_vgpr, 100);
    assert_eq!(host.take_compiled(FILE), ["leaf", "new"]);

    let before = host.text(FILE).to_string();
    for text in ["", "declare void @leaf()", "@leaf = global i32 0", MODULE] {
        assert_eq!(host.set_function(FILE, text), Err(BadFunction::NotOneDefinition));
    }
    assert_eq!(**host.text(FILE), before);
    host.set_assembly(FILE, "leaf: s_endpgm".into());
    assert_eq!(host.set_function(FILE, &leaf_with(1)), Err(BadFunction::NotIr));
}

#[test]
fn a_hosts_query_runs_again_only_when_its_answer_can_move() {
    static RUNS: AtomicUsize = AtomicUsize::new(0);

    #[salsa::tracked(returns(copy))]
    fn is_wide(db: &dyn Db, function: Item) -> bool {
        RUNS.fetch_add(1, Ordering::Relaxed);
        queries::function_report(db, function).resources.is_some_and(|it| it.num_vgpr > 64)
    }

    let mut host = open(MODULE);
    let mut ask = |leaf: &str| {
        host.set_function(FILE, leaf).unwrap();
        let answer =
            host.snapshot(FILE).query(|db| is_wide(db, queries::function(db, "top").unwrap()));
        (answer.unwrap(), RUNS.swap(0, Ordering::Relaxed))
    };
    assert_eq!(ask(&leaf_with(50)), (false, 1));
    assert_eq!(ask(&leaf_with(50).replace("ret", "fence release ret")), (false, 0));
    assert_eq!(ask(&leaf_with(99)), (true, 1));
}

#[test]
fn a_diagnostic_has_a_code_and_a_range() {
    let text = "define void @f() {\r\n  call void @\"no such\"()\r\n  ret void\r\n}";
    let [diagnostic] = &open(text).snapshot(FILE).diagnostics().unwrap()[..] else { panic!() };
    assert_eq!(diagnostic.code, DiagnosticCode::UnresolvedSymbol);
    assert_eq!(diagnostic.code.to_string(), "unresolved-symbol");
    assert_eq!(&text[diagnostic.range()], "@\"no such\"");
    assert_eq!([diagnostic.end.line, diagnostic.end.column], [2, 23]);
}

#[test]
fn a_disabled_pass_is_left_out() {
    let mut host = open(
        "define i32 @f(i32 %x) {
           %a = alloca i32, addrspace(5)
           store i32 %x, ptr addrspace(5) %a
           %y = load i32, ptr addrspace(5) %a
           ret i32 %y
         }",
    );
    let stack = |host: &Host| {
        host.snapshot(FILE).function("f").unwrap().unwrap().local.unwrap().private_seg_size
    };
    assert_eq!(stack(&host), 0);
    let mut options = host.options().clone();
    options.disabled_passes = vec![Pass::PromoteAllocas];
    host.set_options(options);
    assert!(stack(&host) >= 4);
}

/// Each link of a chain nests a query, unless the callees are asked first.
#[test]
fn long_chains_of_calls_need_no_deep_stack() {
    const LENGTH: usize = 1500;
    let link = |n| format!("define void @f{n}() {{ call void @f{}() ret void }}\n", n + 1);
    let chain: String = (0..LENGTH).map(link).collect();
    // The address makes one region of the whole chain.
    for extra in ["", "@pointer = addrspace(1) global ptr @f0\n"] {
        let last = |vgpr| leaf_with(vgpr).replace("@leaf() #0", &format!("@f{LENGTH}()"));
        let text = format!("{extra}{chain}{}", last(50));
        let work = move || {
            let mut host = open(&text);
            for vgpr in [60, 70] {
                host.set_function(FILE, &last(vgpr)).unwrap();
                let first = host.snapshot(FILE).function("f0").unwrap().unwrap();
                assert_eq!(first.resources.unwrap().num_vgpr, vgpr + 1);
            }
            host.snapshot(FILE).build(Emit::Object).unwrap();
        };
        std::thread::Builder::new().stack_size(512 << 10).spawn(work).unwrap().join().unwrap();
    }
}
