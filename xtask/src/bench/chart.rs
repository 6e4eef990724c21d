//! The CPU times as an SVG bar chart.

use std::{collections::BTreeMap, fmt::Write};

use super::compiling::{COMPILERS, Row};

const COLOURS: [&str; 4] = ["#6b7280", "#b6bcc6", "#c2410c", "#f0a070"];
const WIDTH: usize = 760;
/// Where the bars start, and how long that of llc -O2 is.
const LEFT: usize = 90;
const FULL: f64 = 520.0;
const LINE: usize = 20;
/// With more families than these, only the total is drawn.
const MOST_FAMILIES: usize = 6;

/// A group of bars for all modules, and one for each family: those whose names agree up to a `-`.
pub(super) fn draw(rows: &[Row], mcpu: &str) -> String {
    let mut families = BTreeMap::<_, Vec<_>>::new();
    for row in rows {
        families.entry(row.name.split('-').next().unwrap_or_default()).or_default().push(row);
    }
    let mut groups = vec![Row::total(&format!("All {} modules", rows.len()), rows.iter())];
    if (2..=MOST_FAMILIES).contains(&families.len()) {
        let total = |(name, rows): (&&str, &Vec<&Row>)| {
            Row::total(&format!("{name} ({})", rows.len()), rows.iter().copied())
        };
        groups.extend(families.iter().map(total));
    }

    let (mut body, mut y) = (String::new(), LINE);
    let title =
        format!("CPU seconds of cold builds for {mcpu}. Each group is scaled to its longest bar.");
    _ = writeln!(body, r#"<text x="8" y="{y}">{}</text>"#, escaped(&title));
    for Row { name, seconds, .. } in &groups {
        y += LINE * 3 / 2;
        _ = writeln!(body, r#"<text x="8" y="{y}" font-weight="bold">{}</text>"#, escaped(name));
        let longest = seconds.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        for (index, time) in seconds.iter().enumerate() {
            y += LINE;
            let (length, colour, compiler) =
                (FULL * time / longest, COLOURS[index], COMPILERS[index]);
            let ratio = (index > 0).then(|| format!(", 1/{:.1} of llc -O2", seconds[0] / time));
            _ = writeln!(
                body,
                r#"<text x="{}" y="{y}" text-anchor="end">{compiler}</text>
<rect x="{LEFT}" y="{}" width="{length:.1}" height="15" fill="{colour}"/>
<text x="{:.0}" y="{y}">{time:.2} s{}</text>"#,
                LEFT - 6,
                y - 12,
                LEFT as f64 + length + 6.0,
                ratio.unwrap_or_default()
            );
        }
    }
    let height = y + LINE;
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" font-family="sans-serif" font-size="13" fill="#1f2937">
<rect width="{WIDTH}" height="{height}" fill="white"/>
{body}</svg>
"##
    )
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}
