//! The report on a folder, such as Triton's cache: a row for each kernel of each configuration.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::{self, Write},
    num::NonZeroUsize,
};

use anyhow::{Context, Result, anyhow, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use rayon::prelude::*;
use rewave_db::{FunctionKind, Severity, Target};
use rewave_report::{
    print::{
        Row, columns,
        names::{printable, readable},
        table::{HEADINGS, cells, origin},
    },
    saved::Described,
};

use crate::{
    diagnostics,
    input::{FILE, Input, Metadata, ending},
    reports,
};

/// Files that differ only in these endings are one configuration, read from the first that is there.
/// Machine code is what runs, and assembly tells more of it than a binary.
const ENDINGS: [&str; 5] = ["amdgcn", "hsaco", "co", "llir", "ll"];

/// Also says whether every file could be read and is free of errors.
pub(super) fn describe(folder: &Input) -> Result<(Vec<Described>, bool)> {
    let (files, mut errors) = find(&folder.path);
    ensure!(
        !files.is_empty() || !errors.is_empty(),
        "{} holds no file that ends in .{}",
        folder.path,
        ENDINGS.join(", .")
    );
    let threads = folder.jobs.map_or(0, NonZeroUsize::get);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let read_all = || files.par_iter().map(|it| read_configuration(folder, it)).collect();
    let (results, warnings): (Vec<_>, Vec<_>) = pool.install(read_all);
    warnings.iter().flatten().for_each(|warning| diagnostics::show_warning(warning));
    let mut all = Vec::new();
    for result in results.into_iter().flatten() {
        match result {
            Ok((described, error)) => {
                all.push(described);
                errors.extend(error);
            }
            Err(error) => errors.push(error),
        }
    }
    errors.iter().for_each(diagnostics::show_failure);
    Ok((all, errors.is_empty()))
}

/// The files of each configuration, the best first.
fn find(folder: &Utf8Path) -> (Vec<Vec<Utf8PathBuf>>, Vec<anyhow::Error>) {
    let mut configurations = BTreeMap::<_, BTreeSet<_>>::new();
    let mut errors = Vec::new();
    for entry in walkdir::WalkDir::new(folder) {
        let path = entry
            .map_err(anyhow::Error::from)
            .and_then(|it| Ok(Utf8PathBuf::try_from(it.into_path())?));
        let path = match path {
            Ok(path) => path,
            Err(error) => {
                errors.push(error);
                continue;
            }
        };
        if let Some(rank) = ENDINGS.iter().position(|&it| it == ending(&path))
            && path.is_file()
        {
            configurations.entry(path.with_extension("")).or_default().insert((rank, path));
        }
    }
    let paths = |ranked: BTreeSet<_>| ranked.into_iter().map(|(_, path)| path).collect();
    (configurations.into_values().map(paths).collect(), errors)
}

/// A report, with the first error in its input.
type Outcome = Result<(Described, Option<anyhow::Error>)>;

fn first_error(outcomes: &[Outcome]) -> Option<&anyhow::Error> {
    outcomes.iter().find_map(|outcome| match outcome {
        Ok((_, error)) => error.as_ref(),
        Err(error) => Some(error),
    })
}

/// A dump that cannot be read gives way to a code object, which is the same code, with a warning.
fn read_configuration(folder: &Input, files: &[Utf8PathBuf]) -> (Vec<Outcome>, Option<String>) {
    let outcomes = read(folder, &files[0]);
    if let Some(error) = first_error(&outcomes) {
        for binary in files[1..].iter().filter(|it| matches!(&*ending(it), "hsaco" | "co")) {
            let others = read(folder, binary);
            if first_error(&others).is_none() {
                return (others, Some(format!("{error:#}; {binary} is read instead")));
            }
        }
    }
    (outcomes, None)
}

/// IR with no JSON beside it is compiled for each target that is asked for. Anything else has its
/// own, and is left out if that is not among them.
fn read(folder: &Input, path: &Utf8Path) -> Vec<Outcome> {
    let mut input = folder.for_target(None);
    input.path = path.into();
    // The files are read in parallel already.
    input.jobs = Some(NonZeroUsize::MIN);
    let is_wanted = |target: Option<Target>| {
        let processor = |target: Target| target.to_string().split(':').next().map(String::from);
        folder.mcpu.is_empty()
            || folder.mcpu.iter().any(|&it| Some(processor(it)) == target.map(processor))
    };
    match Metadata::beside(path) {
        Err(error) => vec![Err(error)],
        Ok(Some(metadata)) if !metadata.is_for_amd() || !is_wanted(metadata.target().ok()) => {
            Vec::new()
        }
        Ok(None) if ending(path).starts_with("ll") && !folder.mcpu.is_empty() => {
            folder.mcpu.iter().map(|&target| analyse(&input.for_target(Some(target)))).collect()
        }
        Ok(_) => match analyse(&input) {
            Ok((described, _)) if !is_wanted(described.report.target()) => Vec::new(),
            outcome => vec![outcome],
        },
    }
}

fn analyse(input: &Input) -> Outcome {
    let mut host = input.host().with_context(|| format!("cannot read {}", input.path))?;
    input.load(&mut host, FILE, input.read_module()?)?;
    let snapshot = host.snapshot(FILE);
    let first = snapshot.diagnostics()?.into_iter().find(|it| it.severity == Severity::Error);
    let error = first.map(|it| anyhow!("{}:{}: {}", input.path, it.location.line, it.message));
    let described = reports::describe(input, &snapshot, snapshot.report()?)?;
    Ok((Described { file: Some(input.path.to_string()), ..described }, error))
}

pub(super) fn write(out: &mut impl Write, folder: &Utf8Path, all: &[Described]) -> io::Result<()> {
    let mut kernels: Vec<_> =
        all.iter().flat_map(|each| each.report.functions().map(move |it| (each, it))).collect();
    kernels.retain(|(_, function)| function.kind == FunctionKind::Kernel);
    kernels.sort_by_cached_key(|(each, kernel)| (&kernel.name, each.target()));
    if kernels.is_empty() {
        return writeln!(out, "No kernel was found.");
    }
    let mut origins: Vec<_> = all.iter().map(|it| origin(it.report.generator())).collect();
    origins.sort_unstable();
    origins.dedup();
    writeln!(out, "From {}. Figures include callees; sizes are in bytes.", origins.join(" and "))?;
    if all.iter().any(|it| it.launch.is_some()) {
        writeln!(out, "Where warps are given, LDS and waves are those of Triton's launch.")?;
    }

    let headings = HEADINGS.into_iter().chain(["Warps", "Stages", "Target"]);
    let widths = kernels.iter().map(|(_, kernel)| readable(&kernel.name).chars().count());
    let width = widths.fold("Kernel".len(), usize::max);
    let mut rows = vec![Row::new(headings, format!("{:width$}  File", "Kernel"))];
    let mut notes = Vec::new();
    for (each, kernel) in kernels {
        let launch = each.launch_of(kernel);
        let path = Utf8Path::new(each.file.as_deref().unwrap_or_default());
        let file = printable(path.strip_prefix(folder).unwrap_or(path).as_str());
        let options = [launch.map(|it| it.num_warps), launch.and_then(|it| it.num_stages)];
        let options = options.map(|option| option.map_or("-".into(), |it| it.to_string()));
        let cells = cells(kernel, launch).into_iter().chain(options).chain([each.target()]);
        rows.push(Row::new(cells, format!("{:width$}  {file}", readable(&kernel.name))));
        if let Some(obstacle) = launch.and_then(|it| it.obstacle.as_ref()) {
            notes.push(format!("{file}: it cannot launch: {}.", printable(obstacle)));
        }
    }
    write!(out, "\n{}", columns(&rows))?;
    if !notes.is_empty() {
        writeln!(out)?;
    }
    notes.iter().try_for_each(|note| writeln!(out, "{note}"))
}
