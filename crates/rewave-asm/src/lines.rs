//! `.file` and `.loc`: the source lines of the instructions that follow.

use rewave_object::image::SourceLine;

use crate::{Assembler, Result, text};

impl Assembler<'_> {
    /// `.file 1 "folder" "name"`, where the folder is optional.
    pub(crate) fn file(&mut self, operands: &str) -> Result<()> {
        let (number, rest) = text::word(operands);
        let Ok(number) = number.parse() else { return Ok(()) };
        let (mut path, rest) = text::string(rest.trim_start())?;
        if let Ok((name, _)) = text::string(rest) {
            let stands_alone = name.starts_with(b"/") || path.is_empty();
            path = if stands_alone { name } else { [path, name].join(&b'/') };
        }
        self.files.insert(number, String::from_utf8_lossy(&path).trim_start_matches("./").into());
        Ok(())
    }

    /// `.loc file line column`. LLVM's comment adds the calls that it was inlined through, as in
    /// `a.h:3:1 @[ b.c:9:5 ]`.
    pub(crate) fn location(&mut self, operands: &str, comment: &str) -> Result<()> {
        let mut numbers = operands.split_whitespace().map_while(|word| word.parse::<u32>().ok());
        let (Some(file), Some(line)) = (numbers.next(), numbers.next()) else {
            return Err("`.loc` needs a file's number and a line".into());
        };
        let file =
            self.files.get(&file.into()).ok_or_else(|| format!("there is no `.file {file}`"))?;
        let column = numbers.next().unwrap_or(0);
        let own = SourceLine { file: file.clone(), line, column, function: None };
        let calls = comment.split(" @[ ").skip(1).filter_map(call_site);
        let lines: Vec<_> = [own].into_iter().chain(calls).filter(|it| it.line > 0).collect();
        self.source = (!lines.is_empty()).then(|| lines.into());
        Ok(())
    }
}

fn call_site(text: &str) -> Option<SourceLine> {
    fn split(text: &str) -> Option<(&str, u32)> {
        let (rest, number) = text.rsplit_once(':')?;
        Some((rest, number.parse().ok()?))
    }
    let (rest, last) = split(text.trim_end_matches([' ', ']']))?;
    let (file, line, column) =
        split(rest).map_or((rest, last, 0), |(file, line)| (file, line, last));
    Some(SourceLine { file: file.trim_start_matches("./").into(), line, column, function: None })
}
