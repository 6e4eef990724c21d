//! Checks that need LLVM's tools, one to a file.

mod audit;
mod cmake;
mod convention;
mod decoding;
mod descriptors;
mod editors;
mod encodings;
mod foreign;
mod forms;
mod kernel_metadata;
mod launcher;
mod objects;
mod page;
mod processors;
mod services;
mod shared_cache;
mod source_lines;
mod sources;
mod spirv;
mod spirv_execution;
mod tables;

use anyhow::{Result, ensure};

use crate::llvm;

/// A check gives a line that says what it covered.
type Check = fn() -> Result<String>;

const CHECKS: &[(&str, Check)] = &[
    // In the order in which each rests on the last.
    ("tables", tables::check),
    ("processors", processors::check),
    ("encodings", encodings::check),
    ("decoding", decoding::check),
    ("descriptors", descriptors::check),
    ("objects", objects::check),
    ("foreign", foreign::check),
    ("audit", audit::check),
    ("page", page::check),
    ("kernel-metadata", kernel_metadata::check),
    ("convention", convention::check),
    ("spirv", spirv::check),
    ("spirv-execution", spirv_execution::check),
    ("sources", sources::check),
    ("source-lines", source_lines::check),
    ("services", services::check),
    ("launcher", launcher::check),
    ("cmake", cmake::check),
    ("shared-cache", shared_cache::check),
    ("editors", editors::check),
];

/// Some checks need ROCm or packages from conda-forge, which not every machine can install.
fn reason_to_skip(name: &str) -> Option<anyhow::Error> {
    match name {
        "spirv-execution" => spirv_execution::runtime().err(),
        "services" => services::device_libraries().err(),
        "cmake" => cmake::environment().err(),
        _ => None,
    }
}

pub(crate) fn run(wanted: &[String]) -> Result<()> {
    let names: Vec<&str> = CHECKS.iter().map(|&(name, _)| name).collect();
    for name in wanted {
        ensure!(
            names.contains(&name.as_str()),
            "no check is named `{name}`; there are: {}",
            names.join(", ")
        );
    }
    llvm::require(&[
        "llvm-mc-22",
        "llc-22",
        "llvm-objdump-22",
        "llvm-readelf-22",
        "ld.lld-22",
        "clang-22",
    ])?;
    let mut failed = Vec::new();
    for &(name, check) in CHECKS {
        if wanted.is_empty()
            && let Some(reason) = reason_to_skip(name)
        {
            println!("skipped {name}: {reason}");
        } else if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            match check() {
                Ok(summary) => println!("ok      {name}: {summary}"),
                Err(error) => {
                    println!("FAILED  {name}: {error:#}");
                    failed.push(name);
                }
            }
        }
    }
    ensure!(failed.is_empty(), "failed: {}", failed.join(", "));
    Ok(())
}
