//! The table with a row for each target.

use std::io::{self, Write};

use rewave_report::{
    print::{Row, columns},
    saved::Described,
    summary::{Summary, Sums},
};

const HEADINGS: [&str; 9] = [
    "Files",
    "Kernels",
    "Spill",
    "Use stack",
    "Unsafe",
    "Unread",
    "Most VGPRs",
    "Fewest waves",
    "Code",
];

pub(super) fn write(out: &mut impl Write, all: &[Described]) -> io::Result<()> {
    let mut rows = vec![Row::new(HEADINGS, "Target")];
    rows.extend(Summary::of(all).targets.iter().map(row));
    write!(out, "{}", columns(&rows))
}

fn row(sums: &Sums) -> Row {
    let counts = [
        sums.files,
        sums.kernels,
        sums.with_spills,
        sums.with_scratch,
        sums.unsafe_functions,
        sums.without_figures,
    ];
    let extremes = [sums.most_vgprs, sums.least_occupancy];
    let mut cells = Vec::from(counts.map(|count| count.to_string()));
    cells.extend(extremes.map(|extreme| extreme.map_or("-".into(), |it| it.to_string())));
    cells.push(sums.code_bytes.to_string());
    Row::new(cells, &sums.target)
}
