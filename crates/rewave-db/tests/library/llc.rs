//! The llvm engine, with a script in place of llc.

use rewave_db::{Emit, Engine, Host, Llc, Options};

use crate::FILE;

/// Gives each definition one instruction. Some words in the module make it fail.
const SCRIPT: &str = r#"module=$(cat)
case $module in *crash*) echo 'Stack dump:' >&2; kill -KILL $$;; esac
line=$(echo "$module" | grep -n refuse | cut -d: -f1)
[ -z "$line" ] || { echo "llc: error: llc: <stdin>:$line:3: error: no such thing" >&2; exit 1; }
for name in $(echo "$module" | sed -n 's/^define[^@]*@\([a-z]*\).*/\1/p'); do
  printf '.section .text.%s\n.globl %s\n%s: s_endpgm\n' "$name" "$name" "$name"
done
"#;

const MODULE: &str = "define void @shared() #3 {
  ret void
}
define void @first() {
  call void @shared()
  ret void
}
define void @second() {
  call void @shared()
  ret void
}
define void @alone() {
  %x = add i32 1, 2
  ret void
}
attributes #3 = { noinline }
";

#[test]
fn llc_runs_only_where_it_must() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("llc");
    rewave_fixtures::write_script(&path, SCRIPT);
    let mut options = Options::default();
    options.engine = Engine::Llvm(Llc::at(path).unwrap());
    let mut host = Host::new(options);
    let mut edit = |text: &str| {
        host.set_text(FILE, MODULE.into());
        host.snapshot(FILE).build(Emit::CodeObject).unwrap();
        host.take_compiled(FILE);
        host.set_text(FILE, text.into());
        let diagnostics = host.snapshot(FILE).diagnostics().unwrap();
        (
            host.take_compiled(FILE).join(" "),
            diagnostics.into_iter().map(|it| (it.location.line, it.message)).collect::<Vec<_>>(),
        )
    };
    assert_eq!(edit(&MODULE.replace("1, 2", "1, 3")).0, "alone");
    assert_eq!(edit(&format!("; moved\n{}", MODULE.replace("#3", "#9"))).0, "");
    assert_eq!(edit(&MODULE.replace("noinline", "cold")).0, "first second shared");
    // Whether `shared` saves registers now depends on a call in `first`.
    assert_eq!(edit(&MODULE.replacen("  call", "  tail call", 1)).0, "first second shared");
    assert_eq!(
        edit(&MODULE.replace("%x = add i32 1, 2", "call void @alone()")).0,
        "alone first second shared"
    );
    // A named section cannot be put together from slices.
    let placed = MODULE.replace("@alone() {", "@alone() section \"mine\" {");
    assert_eq!(edit(&placed).0, "alone first second shared");
    let list =
        r#"@llvm.used = appending global [0 x ptr] zeroinitializer, section "llvm.metadata""#;
    assert_eq!(edit(&(MODULE.replace("1, 2", "1, 3") + list)).0, "alone");

    assert_eq!(edit(&MODULE.replace("%x", "%refuse")).1, [(13, "llc: no such thing".into())]);
    let (line, message) = &edit(&MODULE.replace("%x", "%crash")).1[0];
    assert!(
        *line == 12 && message.ends_with("failed (signal: 9 (SIGKILL)): Stack dump:"),
        "{message}"
    );
}
