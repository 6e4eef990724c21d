//! The disk cache changes how much is compiled, and never what comes out.

use std::{fs, path::PathBuf, thread};

use rewave_db::{Cache, Emit, FileId, Host, Options};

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

/// What a fresh host compiles. Its output is checked against one that has no cache.
#[track_caller]
fn compiled(cache: &Cache, text: &str) -> Vec<String> {
    let [cached, plain] = [Some(cache.clone()), None].map(|cache| {
        let mut options = Options::default();
        options.cache = cache;
        let mut host = Host::new(options);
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
