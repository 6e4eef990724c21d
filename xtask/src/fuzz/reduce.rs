//! Shrinks a failing program by removing lines and blocks while it still fails.

use std::ops::Range;

/// The smallest text found for which `still_fails` holds.
pub(super) fn reduce(text: &str, mut still_fails: impl FnMut(&str) -> bool) -> String {
    let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
    let mut attempt = |lines: &mut Vec<&str>, removed: &[Range<usize>]| {
        let kept = |index: &usize| !removed.iter().any(|range| range.contains(index));
        let candidate: Vec<&str> =
            (0..lines.len()).filter(kept).map(|index| lines[index]).collect();
        still_fails(&candidate.concat()).then(|| *lines = candidate).is_some()
    };
    loop {
        let before = lines.len();
        // From the end, so that uses go before their declarations. Success doubles the next bite.
        let mut end = lines.len();
        let mut bite = 1;
        while end > 0 {
            let Some(start) = start_of_items(&lines[..end], bite) else {
                (end, bite) = if bite > 1 { (end, 1) } else { (end - 1, 1) };
                continue;
            };
            let is_block = bite == 1 && end - start > 2;
            if attempt(&mut lines, std::slice::from_ref(&(start..end))) {
                (end, bite) = (start, 2 * bite);
            } else if bite > 1 {
                bite = 1;
            } else if is_block
                && is_removable_wrapper(lines[start])
                && attempt(&mut lines, &[start..start + 1, end - 1..end])
            {
                end -= 2;
            } else {
                end -= 1;
            }
        }
        if lines.len() == before {
            return lines.concat();
        }
    }
}

/// Where the last `count` statements or whole blocks begin, if their block has that many.
fn start_of_items(lines: &[&str], mut count: usize) -> Option<usize> {
    let mut depth = 0;
    for (index, line) in lines.iter().enumerate().rev() {
        depth += line.matches('}').count() as isize - line.matches('{').count() as isize;
        if depth < 0 {
            return None;
        }
        count -= usize::from(depth == 0);
        if count == 0 {
            return Some(index);
        }
    }
    None
}

/// The test around a recursive call is what ends the recursion.
fn is_removable_wrapper(line: &str) -> bool {
    line.starts_with(' ') && !line.contains("recursed")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_failure_needs_is_left() {
        let text = "f() {\n  a;\n  if (b) {\n    c;\n    bad;\n    d;\n  }\n  e;\n  g;\n}\nh() {\n  i;\n}\n";
        assert_eq!(reduce(text, |candidate| candidate.contains("bad")), "f() {\n    bad;\n}\n");
    }
}
