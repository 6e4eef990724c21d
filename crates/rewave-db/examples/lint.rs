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

const DOUBLE_SCALE: &str = "
define float @scale(float %x) {
  %wide = fpext float %x to double
  %sum = fmul double %wide, 0.1
  %y = fptrunc double %sum to float
  ret float %y
}";

/// The lines of a function, from 1, that have double-precision arithmetic. Most GPUs do it slowly.
#[salsa::tracked(returns(deref))]
fn double_precision(db: &dyn Db, function: Item) -> Vec<usize> {
    println!("linting {}", function.name(db));
    let instructions =
        queries::local_listing(db, function).into_iter().flat_map(|it| &it.instructions);
    let slow = instructions.filter(|instruction| instruction.text.contains("_f64"));
    let mut lines: Vec<_> = slow.filter_map(|instruction| instruction.place.line).collect();
    lines.sort_unstable();
    lines.dedup();
    lines
}

fn lint(db: &dyn Db) -> Vec<usize> {
    let mut lines = Vec::new();
    for &function in queries::functions(db) {
        let first = queries::start(db, function).line;
        lines.extend(double_precision(db, function).iter().map(|line| first + line - 1));
    }
    lines
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut host = Host::new(Options::default());
    host.set_text(FILE, MODULE.to_owned());
    assert!(host.snapshot(FILE).query(lint)?.is_empty());

    // Only `scale` is compiled and linted again, although `offset` moves down.
    host.set_function(FILE, DOUBLE_SCALE)?;
    let lines = host.snapshot(FILE).query(lint)?;
    println!("double precision on lines {lines:?}");
    assert_eq!(lines, [3, 4, 5]);
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
