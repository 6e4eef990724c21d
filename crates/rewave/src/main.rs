//! The `rewave` command.

fn main() {}
