//! Embeds the database: edits a module, and prints what the edit moved.
//!
//! `cargo run --package rewave-db --example embed`

use rewave_db::{FileId, FunctionReport, Host, Options};

const FILE: FileId = FileId(0);

const MODULE: &str = r#"
define hidden void @helper() {
  call void asm sideeffect "", "~{v40}"()
  ret void
}
define amdgpu_kernel void @caller() { call void @helper() ret void }
define amdgpu_kernel void @bystander() { ret void }
"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut host = Host::new(Options::default());
    host.set_text(FILE, MODULE.to_owned());
    let before = host.snapshot(FILE).report()?;
    println!("compiled {:?}", host.take_compiled(FILE));

    let at = MODULE.find("v40").expect("the module names it");
    host.edit(FILE, at..at + 3, "v100")?;

    // A snapshot answers on any thread. Another edit would make it give `Cancelled`.
    let snapshot = host.snapshot(FILE);
    let worker = std::thread::spawn(move || snapshot.report());
    let after = worker.join().expect("the worker does not panic")?;
    println!("compiled {:?}", host.take_compiled(FILE));

    let vgprs = |function: Option<&FunctionReport>| Some(function?.resources?.num_vgpr);
    for change in after.changes_since(&before) {
        println!("{}: {:?} -> {:?} VGPRs", change.name, vgprs(change.before), vgprs(change.after));
    }
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
