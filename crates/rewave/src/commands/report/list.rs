//! The table of many files or targets: a row for each kernel of each.

use std::io::{self, Write};

use camino::Utf8Path;
use rewave_db::Defect;
use rewave_report::{
    print::{
        Row, columns,
        names::{Spell, printable},
        table::{HEADINGS, cells},
    },
    saved::Described,
    select::{Entry, kernels},
    summary::target_order,
};

use crate::{survey::Inputs, text::origins};

/// A few long names do not push every file's name to the right.
const WIDEST_PADDING: usize = 60;

/// A kernel's rows stand together.
pub(super) fn by_name(all: &[Described]) -> Vec<Entry<'_>> {
    let mut kernels = kernels(all);
    kernels.sort_by_cached_key(|(each, kernel)| (&kernel.name, target_order(each.target())));
    kernels
}

pub(super) fn write(
    out: &mut impl Write,
    inputs: &Inputs,
    kernels: &[Entry<'_>],
    spell: Spell<'_>,
) -> io::Result<()> {
    if kernels.is_empty() {
        return writeln!(out, "No kernel was found.");
    }
    let origins = origins(kernels.iter().map(|(each, _)| each.report.generator()));
    writeln!(out, "From {origins}. Figures include callees; sizes are in bytes.")?;
    let has_launches = kernels.iter().any(|(each, _)| each.launch.is_some());
    if has_launches {
        writeln!(out, "Where warps are given, LDS and waves are those of Triton's launch.")?;
    }

    let widths = kernels.iter().map(|(_, kernel)| spell(&kernel.name).chars().count());
    let width = widths.filter(|&it| it <= WIDEST_PADDING).fold("Kernel".len(), usize::max);
    let label = |name: &str, file: &str| match inputs.are_several() {
        true => format!("{name:width$}  {file}"),
        false => name.to_owned(),
    };
    let of_launch = ["Warps", "Stages"].into_iter().filter(|_| has_launches);
    let headings = HEADINGS.into_iter().chain(of_launch).chain(["Target"]);
    let mut rows = vec![Row::new(headings, label("Kernel", "File"))];
    let mut notes = Vec::new();
    for &(each, kernel) in kernels {
        let launch = each.launch_of(kernel);
        let file = shown_path(inputs, each);
        let options = [launch.map(|it| it.num_warps), launch.and_then(|it| it.num_stages)];
        let options = options.map(|option| option.map_or("-".into(), |it| it.to_string()));
        let options = options.into_iter().filter(|_| has_launches);
        let cells = cells(kernel, launch).into_iter().chain(options).chain([each.target()]);
        rows.push(Row::new(cells, label(&spell(&kernel.name), &file)));
        if let Some(obstacle) = launch.and_then(|it| it.obstacle.as_ref()) {
            notes.push(format!("{file}: it cannot launch: {}.", printable(obstacle)));
        }
    }
    let unsound =
        kernels.iter().filter(|(_, kernel)| kernel.defects.iter().any(Defect::is_grave)).count();
    if unsound > 0 {
        notes.push(format!("Unsafe kernels among these: {unsound}. `rewave check` says why."));
    }
    write!(out, "\n{}", columns(&rows))?;
    if !notes.is_empty() {
        writeln!(out)?;
    }
    notes.iter().try_for_each(|note| writeln!(out, "{note}"))
}

/// Without the folder, if that is the only input.
fn shown_path(inputs: &Inputs, described: &Described) -> String {
    let path = Utf8Path::new(described.file.as_deref().unwrap_or(inputs.first.name()));
    let is_in_only_folder = inputs.are_several() && inputs.paths().count() == 1;
    let within = path.strip_prefix(&inputs.first.path).ok().filter(|_| is_in_only_folder);
    printable(within.unwrap_or(path).as_str())
}
