//! Debug information that names a module's own lines, so that LLVM's code for it can be traced back.

use std::fmt::Write;

use crate::{
    lexer::{Kind, Lexer},
    split::{Item, Key, header_and_body, split},
};

/// The module with a `!dbg` on each function and instruction. Its lines keep their numbers.
/// `None` if it has debug information already.
pub fn with_own_lines(module: &str) -> Option<String> {
    let items = split(module);
    let named = |name: &str| {
        items.iter().find(|it| matches!(&it.key, Some(Key::NamedMetadata(own)) if own == name))
    };
    if named("llvm.dbg.cu").is_some() {
        return None;
    }
    let mut writer = Writer::new(module, &items)?;
    let file = writer.node(r#"!DIFile(filename: "module", directory: ".")"#);
    let unit = writer.node(&format!(
        "distinct !DICompileUnit(language: DW_LANG_C, file: !{file}, emissionKind: LineTablesOnly)"
    ));
    let ty = writer.node("!DISubroutineType(types: !{})");
    let version = writer.node(r#"!{i32 2, !"Debug Info Version", i32 3}"#);
    let has_version = module.contains("Debug Info Version");
    let flags = named("llvm.module.flags");
    for item in &items {
        let text = item.text(module);
        let end = item.span.end as usize;
        if let Some((_, body)) = header_and_body(text) {
            let start = end - body.len();
            let line = writer.line_at(start);
            let scope = writer.node(&format!(
                "distinct !DISubprogram(name: \"f\", file: !{file}, line: {line}, type: !{ty}, \
                 spFlags: DISPFlagDefinition, unit: !{unit})"
            ));
            writer.insert(start, &format!("!dbg !{scope} "));
            writer.number_instructions(start, scope);
        } else if Some(item) == flags && !has_version {
            let separator =
                if text.strip_suffix('}')?.trim_end().ends_with('{') { "" } else { ", " };
            writer.insert(end - 1, &format!("{separator}!{version}"));
        }
    }
    writer.insert(module.len(), &format!("\n!llvm.dbg.cu = !{{!{unit}}}\n"));
    if flags.is_none() {
        writer.insert(module.len(), &format!("!llvm.module.flags = !{{!{version}}}\n"));
    }
    Some(writer.text + &writer.nodes)
}

struct Writer<'a> {
    module: &'a str,
    /// The new text of the module up to `copied`.
    text: String,
    copied: usize,
    /// The line at `copied`.
    line: usize,
    nodes: String,
    next_node: u64,
}

impl<'a> Writer<'a> {
    fn new(module: &'a str, items: &[Item]) -> Option<Self> {
        let numbers = items.iter().filter_map(|item| match item.key {
            Some(Key::Metadata(number)) => Some(number),
            _ => None,
        });
        let next_node = numbers.max().map_or(Some(0), |last| last.checked_add(1))?.into();
        let (text, nodes) = Default::default();
        Some(Writer { module, text, copied: 0, line: 1, nodes, next_node })
    }

    /// Gives its number.
    fn node(&mut self, definition: &str) -> u64 {
        _ = writeln!(self.nodes, "!{} = {definition}", self.next_node);
        self.next_node += 1;
        self.next_node - 1
    }

    fn line_at(&self, offset: usize) -> usize {
        self.line + self.module[self.copied..offset].matches('\n').count()
    }

    fn insert(&mut self, offset: usize, addition: &str) {
        self.line = self.line_at(offset);
        self.text.extend([&self.module[self.copied..offset], addition]);
        self.copied = offset;
    }

    /// An instruction is taken to end with its line, unless a bracket is open or a comma joins the next.
    fn number_instructions(&mut self, body: usize, scope: u64) {
        let mut lexer = Lexer::at(self.module, body);
        while !matches!(lexer.next().kind, Kind::Punctuation(b'{') | Kind::End) {}
        let mut depth = 0;
        let mut start = None;
        let mut previous = Kind::End;
        loop {
            let end = lexer.position;
            let token = lexer.next();
            let is_last = depth == 0 && token.kind == Kind::Punctuation(b'}');
            let is_joined = [previous, token.kind].contains(&Kind::Punctuation(b','));
            let is_on_new_line = self.module[end..lexer.position].contains('\n') && !is_joined;
            let is_label = depth == 0 && token.kind == Kind::Label;
            if (is_last || is_label || depth == 0 && is_on_new_line)
                && let Some(start) = start.take()
            {
                let line = self.line_at(start);
                let location = self.node(&format!("!DILocation(line: {line}, scope: !{scope})"));
                self.insert(end, &format!(", !dbg !{location}"));
            }
            match token.kind {
                _ if is_last => return,
                Kind::End | Kind::Unterminated => return,
                Kind::Punctuation(b'(' | b'[' | b'{' | b'<') => depth += 1,
                Kind::Punctuation(b')' | b']' | b'}' | b'>') => depth -= 1,
                _ => {}
            }
            if !is_label {
                start.get_or_insert(token.start as usize);
            }
            previous = token.kind;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_instruction_names_its_first_line() {
        let module = "define void @f(i32 %x) {
            entry: switch i32 %x, label %done [
              i32 0, label %done ] ; why
            done:
              ret void }
            !llvm.module.flags = !{!7}
            !7 = !{i32 1, !\"wchar_size\", i32 4}";
        let numbered = with_own_lines(module).unwrap();
        for part in [
            "@f(i32 %x) !dbg !12 {",
            "label %done ], !dbg !13 ; why",
            "ret void, !dbg !14 }",
            "!llvm.module.flags = !{!7, !11}",
            "!13 = !DILocation(line: 2, scope: !12)",
            "!14 = !DILocation(line: 5, scope: !12)",
        ] {
            assert!(numbered.contains(part), "{part} is not in {numbered}");
        }
        assert_eq!(with_own_lines(&numbered), None);
    }
}
