//! SPIR-V gives the host's values on a real OpenCL runtime, at legal and odd widths and lengths.
//!
//! The same IR functions go through rewave to PoCL, and through clang to the host CPU.

use std::{env, fmt::Write as _, fs, path::PathBuf, process::Command};

use anyhow::{Context, Result, ensure};
use rewave_db::Emit;

use crate::{llvm, project_root, target_folder};

/// Widths and numbers of lanes.
const TYPES: [(u32, u32); 11] =
    [(1, 1), (4, 1), (8, 1), (24, 1), (48, 1), (64, 1), (1, 8), (4, 4), (24, 5), (32, 5), (48, 2)];
/// The host program gives each item three operands of this many lanes.
const MAX_LANES: u32 = 8;

/// Functions that take three operands and give one result, each of `lanes` 64-bit integers.
pub(super) struct Suite {
    pub(super) name: String,
    definitions: String,
    functions: Vec<String>,
    lanes: u32,
}

pub(super) fn suites() -> Result<Vec<Suite>> {
    let read = |name| fs::read_to_string(project_root().join("test_data/spirv").join(name));
    let (definitions, template) = (read("programs.ll")?, read("operations.template")?);
    let name = |line: &str| Some(line.strip_prefix("define i64 @")?.split_once('(')?.0.to_owned());
    let functions = definitions.lines().filter_map(name).collect();
    let programs = Suite { name: "programs.ll".into(), definitions, functions, lanes: 1 };
    let operations = TYPES.map(|(bits, lanes)| Suite::of_operations(&template, bits, lanes));
    Ok([programs].into_iter().chain(operations).collect())
}

fn vector(lanes: u32, element: &str) -> String {
    if lanes == 1 { element.into() } else { format!("<{lanes} x {element}>") }
}

impl Suite {
    fn of_operations(template: &str, bits: u32, lanes: u32) -> Self {
        let (narrow, widen) = if bits == 64 { ("bitcast", "bitcast") } else { ("trunc", "zext") };
        let (mut text, mut functions) = (String::new(), Vec::new());
        let lines = template.lines().filter(|line| !line.starts_with(';'));
        for (label, body) in lines.filter_map(|line| line.split_once(' ')) {
            let name = match label.split_once(':') {
                None => label,
                Some(("scalar", name)) if lanes == 1 => name,
                Some(("vector", name)) if lanes > 1 => name,
                Some(("bytes", name)) if bits.is_multiple_of(16) => name,
                Some(_) => continue,
            };
            functions.push(format!("op_{name}"));
            // A shift of `i1` must be by nothing.
            let shift =
                if bits == 1 { "and $T %b, $(0)".into() } else { format!("urem $T %b, $({bits})") };
            _ = writeln!(
                text,
                "define $L @op_{name}($L %wide.a, $L %wide.b, $L %wide.c) {{; entry:; \
                 %a = {narrow} $L %wide.a to $T; %b = {narrow} $L %wide.b to $T; \
                 %c = {narrow} $L %wide.c to $T; %is.zero = icmp eq $T %b, $(0); \
                 %d = select $B %is.zero, $T $(1), $T %b; %s = {shift}; {body}; \
                 %wide.r = {widen} $T %r to $L; ret $L %wide.r; }}"
            );
        }
        let element = format!("i{bits}");
        let pair = "%x = extractvalue {$T, $B} %p, 0; %y = extractvalue {$T, $B} %p, 1; \
                    %r = select $B %y, $T %c, $T %x";
        for (key, value) in [
            ("$PAIR", pair.to_owned()),
            ("; ", "\n".into()),
            ("$BYTES", (bits * lanes).div_ceil(8).to_string()),
            ("$T", vector(lanes, &element)),
            ("$B", vector(lanes, "i1")),
            ("$L", vector(lanes, "i64")),
            ("$D", vector(lanes, "double")),
            ("$E", element.clone()),
            ("$N", lanes.to_string()),
        ] {
            text = text.replace(key, &value);
        }
        let mut parts = text.split("$(");
        let mut definitions = parts.next().unwrap_or_default().to_owned();
        for (constant, rest) in parts.filter_map(|part| part.split_once(')')) {
            let (ty, number) = constant.split_once(' ').unwrap_or((&element, constant));
            let constant =
                if lanes == 1 { number.into() } else { format!("splat ({ty} {number})") };
            definitions.extend([&constant, rest]);
        }
        Self { name: vector(lanes, &element), definitions, functions, lanes }
    }

    fn results(&self) -> usize {
        self.functions.len() * self.lanes as usize
    }

    /// The definitions, and `@compute`, which calls them all.
    fn module(&self, pointer: &str) -> String {
        let ty = vector(self.lanes, "i64");
        let mut text = self.definitions.clone();
        _ = writeln!(text, "define void @compute({pointer} %operands, {pointer} %results) {{");
        for (name, at) in ["a", "b", "c"].into_iter().zip((0..).step_by(MAX_LANES as usize)) {
            _ = writeln!(text, "%{name}.at = getelementptr i64, {pointer} %operands, i64 {at}");
            _ = writeln!(text, "%{name} = load {ty}, {pointer} %{name}.at, align 8");
        }
        for (name, at) in self.functions.iter().zip((0..).step_by(self.lanes as usize)) {
            _ = writeln!(text, "%r{at} = call {ty} @{name}({ty} %a, {ty} %b, {ty} %c)");
            _ = writeln!(text, "%at{at} = getelementptr i64, {pointer} %results, i64 {at}");
            _ = writeln!(text, "store {ty} %r{at}, {pointer} %at{at}, align 8");
        }
        text + "ret void\n}\n"
    }

    pub(super) fn device_module(&self) -> String {
        let (operands, results, global) = (3 * MAX_LANES, self.results(), "ptr addrspace(1)");
        format!(
            "target triple = \"spirv64\"
{}
declare i64 @_Z13get_global_idj(i32)
define spir_kernel void @run({global} %all.operands, {global} %all.results) {{
  %id = call i64 @_Z13get_global_idj(i32 0)
  %operands = getelementptr [{operands} x i64], {global} %all.operands, i64 %id
  %results = getelementptr [{results} x i64], {global} %all.results, i64 %id
  call void @compute({global} %operands, {global} %results)
  ret void
}}
",
            self.module(global)
        )
    }
}

/// Where PoCL is installed. Debian's does not read SPIR-V.
pub(super) fn runtime() -> Result<PathBuf> {
    let runtime = env::var_os("REWAVE_POCL").map_or(target_folder().join("pocl"), PathBuf::from);
    ensure!(
        runtime.join("include/CL/cl.h").exists(),
        "PoCL is missing. Set REWAVE_POCL to its prefix, or run: \
         micromamba create -p {} -c conda-forge pocl-cpu=7.1",
        runtime.display()
    );
    Ok(runtime)
}

pub(super) fn check() -> Result<String> {
    let (runtime, scratch) = (runtime()?, tempfile::tempdir()?);
    let [module, functions, program] =
        ["device.spv", "host.ll", "host"].map(|it| scratch.path().join(it));
    let (source, libraries) = (project_root().join("test_data/spirv/host.c"), runtime.join("lib"));
    let search_path = env::var_os("PATH").unwrap_or_default();
    let search_path =
        env::join_paths([runtime.join("bin")].into_iter().chain(env::split_paths(&search_path)))?;
    let (suites, mut compared, mut faults) = (suites()?, 0, Vec::new());
    for suite in &suites {
        let [words] = super::spirv::build(&suite.device_module(), "1.4", [Emit::Spirv])?;
        fs::write(&module, words)?;
        fs::write(&functions, suite.module("ptr"))?;
        let (headers, library) = (runtime.join("include"), libraries.join("libOpenCL.so"));
        let (lint, quiet) = (["-Wall", "-Wextra", "-Werror"], "-Wno-override-module");
        llvm::run(
            "clang-22",
            &[
                &lint[0],
                &lint[1],
                &lint[2],
                &quiet,
                &"-idirafter",
                &headers,
                &source,
                &functions,
                &library,
                &"-lm",
                &"-o",
                &program,
            ],
        )?;
        let output = Command::new(&program)
            .arg(&module)
            .arg(suite.results().to_string())
            .env("PATH", &search_path)
            .env("LD_LIBRARY_PATH", &libraries)
            .env("OCL_ICD_VENDORS", runtime.join("etc/OpenCL/vendors"))
            .env("POCL_CACHE_DIR", target_folder().join("pocl-cache"))
            .output()?;
        let log = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{}: {}\n{log}", suite.name, output.status);
        let mut lines = str::from_utf8(&output.stdout)?.lines();
        compared += lines.next_back().context("there is no count")?.parse::<usize>()?;
        let mut wrong = std::collections::BTreeMap::new();
        for (at, fault) in lines.filter_map(|line| line.split_once(' ')) {
            wrong
                .entry(&suite.functions[at.parse::<usize>()? / suite.lanes as usize])
                .or_insert(fault);
        }
        faults
            .extend(wrong.iter().map(|(name, fault)| format!("{name} of {} {fault}", suite.name)));
    }
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    let functions: usize = suites.iter().map(|suite| suite.functions.len()).sum();
    Ok(format!("{compared} results of {functions} functions on PoCL are the host's"))
}
