//! A lint as a query of the host's own: it is memoized, and runs again only where an edit reaches.
//!
//! `cargo run --package rewave-db --example lint`

use rewave_db::{Db, FileId, Host, Item, Options, queries};

const FILE: FileId = FileId(0);

const MODULE: &str = "
define float @scale(float %x) {
  %y = fmul float %x, 3.0
  ret float %y
}
define float @offset(float %x) {
  %y = fadd float %x, 1.0
  ret float %y
}";

const DOUBLE_OFFSET: &str = "
define float @offset(float %x) {
  %wide = fpext float %x to double
  %sum = fadd double %wide, 0.1
  %y = fptrunc double %sum to float
  ret float %y
}";

/// The lines whose code has double-precision arithmetic, which most GPUs do slowly.
#[salsa::tracked(returns(deref))]
fn double_precision(db: &dyn Db, function: Item) -> Vec<usize> {
    println!("linting {}", function.name(db));
    let instructions = queries::listing(db, function).into_iter().flat_map(|it| &it.instructions);
    let slow = instructions.filter(|instruction| instruction.text.contains("_f64"));
    let mut lines: Vec<_> = slow.filter_map(|instruction| instruction.place.line).collect();
    lines.sort_unstable();
    lines.dedup();
    lines
}

fn lint(db: &dyn Db) -> Vec<usize> {
    queries::functions(db).iter().flat_map(|&it| double_precision(db, it)).copied().collect()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut host = Host::new(Options::default());
    host.set_text(FILE, MODULE.to_owned());
    assert!(host.snapshot(FILE).query(lint)?.is_empty());

    // Only `offset` is compiled and linted again.
    host.set_function(FILE, DOUBLE_OFFSET)?;
    let lines = host.snapshot(FILE).query(lint)?;
    println!("double precision on lines {lines:?}");
    assert_eq!(lines, [7, 8, 9]);
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
