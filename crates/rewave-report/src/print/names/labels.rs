//! Names for a set of functions, each no longer than it takes to tell it from the others.

use rustc_hash::FxHashMap;

use super::{
    contrast::{contrast, groups},
    demangle::{Detail, looks_mangled, printable, readable, spelt, split_repeat},
    short::{short, short_parameters},
};

/// If no name is longer than this, there is nothing to gain by shortening any.
const LONGEST_WHOLE_NAME: usize = 48;

/// What the functions of a table or a page are called. By default they have their whole names.
#[derive(Default)]
pub struct Labels(FxHashMap<String, String>);

impl Labels {
    pub fn new<'a>(symbols: impl IntoIterator<Item = &'a str>) -> Labels {
        let firsts = symbols.into_iter().map(|symbol| split_repeat(symbol).0);
        let mut mangled: Vec<_> = firsts.filter(|symbol| looks_mangled(symbol)).collect();
        mangled.sort_unstable();
        mangled.dedup();
        let is_brief = |symbol: &&str| readable(symbol).len() <= LONGEST_WHOLE_NAME;
        let labels = if mangled.iter().all(is_brief) {
            told_apart(mangled.iter().map(|symbol| readable(symbol)).collect(), &mangled)
        } else {
            distinct(&mangled)
        };
        Labels(mangled.into_iter().map(String::from).zip(labels).collect())
    }

    /// A symbol that is not of the set has its whole name.
    pub fn of(&self, symbol: &str) -> String {
        let (first, repeat) = split_repeat(symbol);
        self.0.get(first).map_or_else(|| readable(symbol), |label| format!("{label}{repeat}"))
    }
}

/// A short name for each symbol. No two are equal.
pub fn distinct(symbols: &[&str]) -> Vec<String> {
    let names: Vec<_> = symbols.iter().map(|symbol| short(symbol)).collect();
    told_apart(contrasted(&names), symbols)
}

fn contrasted(names: &[String]) -> Vec<String> {
    contrast(&Vec::from_iter(names.iter().map(String::as_str)))
}

/// Puts back what was left out, where that is all that differs.
fn told_apart(mut labels: Vec<String>, symbols: &[&str]) -> Vec<String> {
    let each = |symbols: &[&str], spell: &dyn Fn(&str) -> String| -> Vec<String> {
        symbols.iter().map(|symbol| spell(symbol)).collect()
    };
    lengthen(&mut labels, symbols, |label, alike| {
        let lists = each(alike, &|it| short_parameters(it).unwrap_or_default());
        contrasted(&lists).iter().map(|list| format!("{label}{list}")).collect()
    });
    for detail in [Detail::Name, Detail::Result, Detail::Hashes] {
        lengthen(&mut labels, symbols, |_, alike| {
            contrasted(&each(alike, &|it| spelt(it, detail)))
        });
    }
    lengthen(&mut labels, symbols, |_, alike| each(alike, &printable));
    labels
}

/// Gives the symbols that share a label the `longer` ones, unless those are all equal too.
fn lengthen(
    labels: &mut [String],
    symbols: &[&str],
    longer: impl Fn(&str, &[&str]) -> Vec<String>,
) {
    for group in groups(labels.iter()).into_iter().filter(|group| group.len() > 1) {
        let alike: Vec<_> = group.iter().map(|&index| symbols[index]).collect();
        let longer = longer(&labels[group[0]], &alike);
        if longer.iter().any(|label| *label != longer[0]) {
            for (index, label) in group.into_iter().zip(longer) {
                labels[index] = label;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `test_data/names/`: each line has the symbols of one table.
    #[test]
    fn labels() {
        rewave_fixtures::check_all("names", &["txt"], |fixture| {
            let mut shown = String::new();
            for line in fixture.text.lines().filter(|line| !line.starts_with('#')) {
                let labels = Labels::new(line.split(' '));
                shown.extend(line.split(' ').map(|symbol| labels.of(symbol) + "\n"));
                shown.push('\n');
            }
            shown
        });
    }

    #[test]
    fn a_name_that_doubles_with_each_argument_stays_mangled() {
        let pair = |number| format!("S_IS{number:X}_S{number:X}_E");
        let pairs: String = (0..15).map(pair).collect();
        let symbol = format!("_Z1f4PairIiiE{pairs}");
        assert_eq!(readable(&symbol), symbol);
        assert!(readable(&format!("_Z1f4PairIiiE{}", pair(0))).starts_with("f(Pair<int, int>, "));
    }
}
