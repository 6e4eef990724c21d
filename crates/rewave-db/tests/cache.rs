//! The disk cache changes how much is compiled, and never what comes out.

use std::{fs, path::PathBuf, thread};

use rewave_db::{Cache, Effort, Emit, FileId, Host, Options};

const FILE: FileId = FileId(0);

const MODULE: &str = r#"
@table = addrspace(3) global [4 x i32] poison
define hidden void @leaf(i32 %x) {
  store i32 %x, ptr addrspace(3) @table
  ret void
}
define amdgpu_kernel void @kernel() {
  call void @leaf(i32 1)
  ret void
}"#;

fn host(cache: Option<Cache>) -> Host {
    let mut options = Options::default();
    (options.cache, options.records_timings) = (cache, true);
    Host::new(options)
}

/// What a fresh host compiles. Its output is checked against one that has no cache.
#[track_caller]
fn compiled(cache: &Cache, text: &str) -> Vec<String> {
    let [cached, plain] = [Some(cache.clone()), None].map(|cache| {
        let mut host = host(cache);
        host.set_text(FILE, text.into());
        let snapshot = host.snapshot(FILE);
        ((snapshot.build(Emit::CodeObject).unwrap(), snapshot.report()), host.take_compiled(FILE))
    });
    assert!(cached.0 == plain.0);
    cached.1
}

fn entries(cache: &Cache) -> Vec<PathBuf> {
    let list = |folder| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    list(cache.folder().to_owned()).flat_map(list).collect()
}

#[test]
fn a_fresh_host_compiles_only_what_changed() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::new(folder.path().join("new"), 1 << 30);
    assert_eq!(compiled(&cache, MODULE), ["kernel", "leaf"]);
    let moved = format!("source_filename = \"/elsewhere\"\n{}", MODULE.replace("%x", "%y"));
    assert_eq!(compiled(&cache, &moved), [""; 0]);
    assert_eq!(compiled(&cache, &MODULE.replace("i32 1", "i32 2")), ["kernel"]);
    assert_eq!(compiled(&cache, &MODULE.replace("hidden ", "")), ["kernel", "leaf"]);
}

#[test]
fn a_library_function_that_a_call_may_become_is_part_of_the_key() {
    const ROOT: &str = "
define float @_Z5rootnfi(float %x, i32 %n) { ret float 1.0 }
define amdgpu_kernel void @third(float %x) {
  %root = call float @_Z5rootnfi(float %x, i32 3)
  ret void
}
";
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::new(folder.path(), 1 << 30);
    let with = |name| format!("{ROOT}@{name} = alias float (float), ptr @_Z5rootnfi");
    assert_eq!(compiled(&cache, &with("other")), ["_Z5rootnfi", "third"]);
    assert_eq!(compiled(&cache, &with("_Z4cbrtf")), ["third"]);
}

#[test]
fn a_large_kernel_is_compiled_again_only_if_a_callees_footprint_changes() {
    const CALLING: &str = r#"
define internal void @leaf() {
  call void asm sideeffect "", "~{v10}"()
  ret void
}
define amdgpu_kernel void @large(ptr addrspace(1) %p) "amdgpu-flat-work-group-size"="1,64" {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr <512 x i32>, ptr addrspace(1) %p, i32 %lane
  %kept = load <512 x i32>, ptr addrspace(1) %own
  call void @leaf()
  store <512 x i32> %kept, ptr addrspace(1) %own
  ret void
}"#;
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::new(folder.path(), 1 << 30);
    let mut running = host(None);
    for (old, new, wanted) in [
        ("v10", "v10", &["large", "leaf"][..]),
        ("v10", "v39", &["leaf"]),
        ("v10", "v20", &["leaf"]),
        ("v10", "v50", &["large", "leaf"]),
        ("v10", "v99", &["leaf"]),
        ("  call void asm", "  call void @leaf()\n  call void asm", &["large", "leaf"]),
        ("v10", "a0", &["leaf"]),
    ] {
        let text = CALLING.replace(old, new);
        assert_eq!(compiled(&cache, &text), wanted, "{new}");
        running.set_text(FILE, text);
        running.snapshot(FILE).report().unwrap();
        assert_eq!(running.take_compiled(FILE), wanted, "{new}");
    }
}

/// In each pair the functions' text is the same, and only what it names differs.
#[test]
fn what_a_function_reads_is_part_of_its_key() {
    const NAMING: &str = r#"
%pair = type { i32, %inner }
%inner = type { i32, i32 }
@shared = hidden addrspace(1) global i32 0
define hidden ptr @field(ptr %p) {
  %at = getelementptr %pair, ptr %p, i32 3
  ret ptr %at
}
define hidden float @ratio(float %a, float %b) #0 {
  %q = fdiv float %a, %b, !fpmath !0
  ret float %q
}
define hidden ptr addrspace(1) @address() { ret ptr addrspace(1) @shared }
define hidden ptr @pointer() { ret ptr @field }
attributes #0 = { "denormal-fp-math-f32"="preserve-sign" }
!0 = !{float 2.5}"#;
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::new(folder.path(), 1 << 30);
    compiled(&cache, NAMING);
    for (old, new, function) in [
        ("{ i32, i32 }", "{ i32, i64 }", "field"),
        ("preserve-sign", "ieee", "ratio"),
        ("2.5", "0.5", "ratio"),
        ("= hidden", "=", "address"),
        ("ret ptr @field", "call void @ratio() ret ptr @field", "pointer"),
    ] {
        assert_eq!(compiled(&cache, &NAMING.replace(old, new)), [function]);
        assert_eq!(compiled(&cache, NAMING), [""; 0]);

        // The same change, made after the function was taken from its batch.
        let [mut warm, mut fresh] = [Some(cache.clone()), None].map(host);
        warm.set_text(FILE, NAMING.into());
        warm.snapshot(FILE).report().unwrap();
        let stages = warm.snapshot(FILE).timings();
        assert!(stages.iter().any(|it| it.stage == "read the cache"));
        assert!(stages.iter().all(|it| it.stage != "parse and verify"));
        let built = [&mut warm, &mut fresh].map(|host| {
            host.set_text(FILE, NAMING.replace(old, new));
            (host.snapshot(FILE).build(Emit::Object).unwrap(), host.snapshot(FILE).report())
        });
        assert!(built[0] == built[1]);
    }
}

#[test]
fn a_loops_source_lines_are_no_part_of_a_batchs_key() {
    const LOOP: &str = r#"
define void @spin() {
  br label %loop
loop:
  br label %loop, !llvm.loop !0
}
!0 = distinct !{!0, !1, !2}
!1 = !DILocation(line: 7, scope: !3)
!2 = !{!"llvm.loop.unroll.disable"}
!3 = distinct !DISubprogram()"#;
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::new(folder.path(), 1 << 30);
    compiled(&cache, LOOP);
    let is_parsed = |text: String| {
        let mut host = host(Some(cache.clone()));
        host.set_text(FILE, text);
        host.snapshot(FILE).report().unwrap();
        host.snapshot(FILE).timings().iter().any(|it| it.stage == "parse and verify")
    };
    assert!(!is_parsed(LOOP.replace("line: 7", "line: 80")));
    let property = r#"!{!"llvm.loop.mustprogress"}"#;
    assert!(is_parsed(LOOP.replace("!DILocation(line: 7, scope: !3)", property)));
}

#[test]
fn the_effort_is_part_of_the_key() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::new(folder.path(), 1 << 30);
    compiled(&cache, MODULE);
    let mut host = host(Some(cache));
    host.set_text(FILE, MODULE.into());
    for (effort, names) in [(Effort::Full, &[][..]), (Effort::Minimal, &["kernel", "leaf"])] {
        let mut options = host.options().clone();
        options.effort = effort;
        host.set_options(options);
        host.snapshot(FILE).report().unwrap();
        assert_eq!(host.take_compiled(FILE), names);
    }
}

#[test]
fn a_damaged_entry_is_a_miss_and_is_mended() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::new(folder.path(), 1 << 30);
    compiled(&cache, MODULE);
    let files = entries(&cache);
    let damages: [fn(&mut [Vec<u8>]); 4] = [
        |all| all.iter_mut().for_each(Vec::clear),
        |all| all.iter_mut().for_each(|bytes| bytes.truncate(40)),
        |all| all.iter_mut().for_each(|bytes| bytes[9] ^= 1),
        |all| all.rotate_left(1),
    ];
    for damage in damages {
        let mut all: Vec<_> = files.iter().map(|file| fs::read(file).unwrap()).collect();
        damage(&mut all);
        files.iter().zip(all).for_each(|(file, bytes)| fs::write(file, bytes).unwrap());
        assert_eq!(compiled(&cache, MODULE), ["kernel", "leaf"]);
        assert_eq!(compiled(&cache, MODULE), [""; 0]);
    }
}

#[test]
fn it_keeps_to_its_limit_while_shared_and_clears_only_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::new(folder.path(), 1 << 19);
    let text: String =
        (0..300).map(|n| format!("define i32 @f{n}() {{ ret i32 {n} }}\n")).collect();
    thread::scope(|scope| {
        scope.spawn(|| compiled(&cache, &text));
        compiled(&cache, &text);
    });
    let usage = cache.usage().unwrap();
    assert!((cache.limit() / 2..=cache.limit()).contains(&usage.bytes), "{usage:?}");

    let foreign = entries(&cache)[0].with_file_name("notes.txt");
    fs::write(&foreign, "mine").unwrap();
    cache.clear().unwrap();
    assert_eq!(entries(&cache), [foreign]);
}

#[test]
fn a_folder_that_cannot_be_made_only_costs_time() {
    let file = tempfile::NamedTempFile::new().unwrap();
    assert_eq!(compiled(&Cache::new(file.path(), 1 << 30), MODULE), ["kernel", "leaf"]);
}
