//! Compiles kernels, runs them in the simulator, and compares their results with known values.
//! The audit must find nothing in any of them.

mod accumulators;
mod allocas;
mod arguments;
mod audit;
mod floats;
mod generic;
mod integers;
mod library;
mod operation;
mod passes;
mod programs;
mod rewrites;
mod sanitizer;
mod sizes;
mod tables;

use rewave_db::{Effort, Emit, FileId, Host, Options};
use rewave_isa::Target;
use rewave_sim::{Argument, Device, ElementType, Elements, LaunchFile, Simulator};

const FILE: FileId = FileId(0);

/// One of each kind of processor and wave.
const TARGETS: [&str; 11] = [
    "gfx942",
    "gfx908",
    "gfx90a",
    "gfx950",
    "gfx1030",
    "gfx1030:wavefrontsize64+",
    "gfx1100",
    "gfx1100:wavefrontsize64+",
    "gfx1151",
    "gfx1201",
    "gfx1201:wavefrontsize64+",
];

fn load(module: &str, target: &str) -> Simulator {
    load_with(module, target, Effort::Full)
}

fn load_with(module: &str, target: &str, effort: Effort) -> Simulator {
    try_load(module, target.parse().unwrap(), effort)
        .unwrap_or_else(|problem| panic!("{problem}\n{module:.3000}"))
}

fn try_load(module: &str, target: Target, effort: Effort) -> Result<Simulator, String> {
    let mut options = Options::default();
    options.effort = effort;
    load_with_options(module, target, options)
}

fn load_with_options(module: &str, target: Target, options: Options) -> Result<Simulator, String> {
    Ok(Simulator::load(&build(module, target, options)?).unwrap())
}

fn build(module: &str, target: Target, mut options: Options) -> Result<Vec<u8>, String> {
    options.target = Some(target.to_string().parse().unwrap());
    let mut host = Host::new(options);
    host.set_text(FILE, module.to_owned());
    let snapshot = host.snapshot(FILE);
    let built = snapshot.build(Emit::CodeObject);
    let bytes = built.map_err(|_| format!("{:?}", snapshot.diagnostics()))?;
    let report = snapshot.audited_report().unwrap();
    match report.functions().flat_map(|function| &function.defects).next() {
        Some(defect) => Err(defect.message.clone()),
        None => Ok(bytes),
    }
}

fn assembly(module: &str, target: &str, mut options: Options) -> String {
    options.target = Some(target.parse().unwrap());
    let mut host = Host::new(options);
    host.set_text(FILE, module.to_owned());
    String::from_utf8(host.snapshot(FILE).build(Emit::Assembly).unwrap()).unwrap()
}

/// Runs a kernel whose arguments are these buffers, and gives what it leaves in the first.
fn run(simulator: &Simulator, kernel: &str, extent: [usize; 2], buffers: Vec<Vec<u8>>) -> Vec<u8> {
    try_run(simulator, kernel, extent, buffers).unwrap_or_else(|error| panic!("{kernel}: {error}"))
}

fn try_run(
    simulator: &Simulator,
    kernel: &str,
    extent: [usize; 2],
    buffers: Vec<Vec<u8>>,
) -> Result<Vec<u8>, String> {
    launch(simulator, kernel, extent, buffers.into_iter().map(buffer).collect())
}

fn buffer(bytes: Vec<u8>) -> Argument {
    Argument::Buffer(Elements { ty: ElementType::U8, bytes })
}

fn launch(
    simulator: &Simulator,
    kernel: &str,
    [grid, workgroup]: [usize; 2],
    arguments: Vec<Argument>,
) -> Result<Vec<u8>, String> {
    let text = format!(
        r#"{{"kernel": "{kernel}", "grid": [{grid}], "workgroup": [{workgroup}], "dynamic_lds": 1024, "args": []}}"#
    );
    let (mut launch, _) =
        LaunchFile::parse(&text).unwrap().launches()[0].load("".as_ref()).unwrap();
    launch.args = arguments;
    // Generated kernels store poison, and their workgroups overwrite one another's working memory.
    let options = rewave_sim::Options { sanitize: false, ..Default::default() };
    let outcome = Device::default().launch(simulator, &launch, &options);
    let mut outcome = outcome.map_err(|error| error.to_string())?;
    match outcome.findings.first() {
        Some(finding) => Err(finding.to_string()),
        None => Ok(outcome.buffers.remove(&0).unwrap().bytes),
    }
}

/// Runs one workgroup of a kernel that fills a buffer with an `i32` for each work-item.
fn run_lanes(simulator: &Simulator, kernel: &str, lanes: usize) -> Vec<i32> {
    let bytes = run(simulator, kernel, [lanes; 2], vec![vec![0; 4 * lanes]]);
    bytes.as_chunks().0.iter().map(|&chunk| i32::from_le_bytes(chunk)).collect()
}
