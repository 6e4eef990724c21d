//! Users' text in Markdown and in GitHub's workflow commands.

use rewave_report::print::names::printable;

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Format {
    Text,
    /// A table for a comment or a job summary
    Markdown,
    /// Annotations for GitHub Actions
    Github,
}

/// Text that stays text, in a table's cell too. What stands between backticks stays code.
pub(crate) fn markdown(text: &str) -> String {
    let (text, mut escaped) = (printable(text), String::new());
    let has_spans =
        text.matches('`').count() % 2 == 0 && !text.contains("``") && !text.contains('\\');
    let mut is_code = false;
    for character in text.chars() {
        is_code ^= has_spans && character == '`';
        let is_special = match character {
            '`' => !has_spans,
            '|' => true,
            _ => !is_code && "\\*_[]<>&~$#@!".contains(character),
        };
        escaped.extend(is_special.then_some('\\').into_iter().chain([character]));
    }
    escaped
}

pub(crate) fn annotation(
    level: &str,
    place: Option<(&str, usize)>,
    title: &str,
    message: &str,
) -> String {
    let data = |text: &str| printable(text).replace('%', "%25");
    let file = |path: &str| data(path).replace(':', "%3A").replace(',', "%2C");
    let place = place.map(|(path, line)| format!("file={},line={line},", file(path)));
    format!("::{level} {}title=rewave {title}::{}", place.unwrap_or_default(), data(message))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text() {
        assert_eq!(markdown("`f<a|b>` is <b>_x_"), r"`f<a\|b>` is \<b\>\_x\_");
        assert_eq!(markdown("`a`b` <i>"), r"\`a\`b\` \<i\>");
        let line = annotation("error", Some(("c:/a,b.hip", 3)), "spills", "50%\n::error::");
        assert_eq!(
            line,
            r"::error file=c%3A/a%2Cb.hip,line=3,title=rewave spills::50%25\n::error::"
        );
    }
}
