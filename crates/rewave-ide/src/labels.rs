//! What tells apart the functions that start on one line.

use rewave_report::print::names::{distinct, identifier, is_instantiation, short};

/// A label for each. No two are equal, and that of a lone function that is no template is empty.
pub(crate) fn labels(symbols: &[&str]) -> Vec<String> {
    let labels = distinct(symbols);
    let names: Vec<_> = symbols.iter().map(|symbol| short(symbol)).collect();
    let Some(template) = names.first().map(|name| identifier(name)) else { return labels };
    if names.len() == 1 && !names[0].contains('<') {
        return vec![String::new()];
    }
    if !names.iter().all(|name| is_instantiation(name) && identifier(name) == template) {
        return labels;
    }
    // The line itself names the template.
    let arguments = |label: &String| {
        label.strip_prefix(template).filter(|it| it.starts_with('<')).unwrap_or(label).to_owned()
    };
    labels.iter().map(arguments).collect()
}

#[cfg(test)]
mod tests {
    /// `test_data/ide/names/`: each line has the symbols of functions that start on one line.
    #[test]
    fn labels() {
        rewave_fixtures::check_all("ide/names", &["txt"], |fixture| {
            let mut shown = String::new();
            for line in fixture.text.lines().filter(|line| !line.starts_with('#')) {
                let symbols: Vec<_> = line.split(' ').collect();
                for (symbol, label) in symbols.iter().zip(super::labels(&symbols)) {
                    shown += &format!("`{label}` for {}\n", super::short(symbol));
                }
                shown.push('\n');
            }
            shown
        });
    }
}
