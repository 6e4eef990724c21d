//! `test_data/ide/`: what the editor shows of each fixture, in a folder for each feature.
//!
//! Each `$0` marks a cursor. Each `; edit: OLD => NEW` in the header is typed in turn.
//! A fixture with lines of `; source: ` is the IR that clang gave for `k.hip`, which has those lines.
//! Its edits are made to the IR, and each `; type: OLD => NEW` to the source, where clang refuses it.

use std::ops::Range;

use rewave_db::{Encoding, Options};
use rewave_fixtures::{Fixture, check_all};
use rewave_ide::{Call, Language, Lens, View, Workspace};
use rewave_source::Compiled;
use rewave_tools::{Level, Message, Translation};

const CURSOR: &str = "$0";

/// `show` gives the lines for one state of the document.
fn check(feature: &str, show: impl Fn(&View, &[usize]) -> Vec<String>) {
    check_all(&format!("ide/{feature}"), &["ll", "s"], |fixture| {
        if fixture.values("source").next().is_some() {
            return show_source(fixture, &show);
        }
        let (text, cursors) = take_cursors(&fixture.text);
        let path = fixture.path.as_path().try_into().unwrap();
        let mut workspace = Workspace::new(Options::default());
        let file = workspace.open(path, Language::of(path).unwrap(), text);
        let mut lines = show(&workspace.view(file), &cursors);
        for edit in fixture.values("edit") {
            let (old, new) = edit.split_once(" => ").unwrap();
            let text = workspace.text(file);
            // The header has it too.
            let start = text.slice(0..text.len()).unwrap().rfind(old).unwrap();
            workspace.edit(file, start..start + old.len(), new).unwrap();
            lines.push(format!("\n-- {edit}"));
            lines.extend(show(&workspace.view(file), &cursors));
        }
        lines.join("\n")
    });
}

fn show_source(fixture: &Fixture, show: impl Fn(&View, &[usize]) -> Vec<String>) -> String {
    let (text, cursors) = take_cursors(&Vec::from_iter(fixture.values("source")).join("\n"));
    let mut workspace = Workspace::new(Options::default());
    let file = workspace.open("/k.hip".into(), Language::Source, text);
    let mut translate = |ir: &str| {
        let ir = Some(ir.to_owned());
        let translation = Translation { ir, directory: "/".into(), ..Translation::default() };
        workspace.set_compiled(file, Compiled { translation, ..Compiled::default() });
        show(&workspace.view(file), &cursors)
    };
    let mut ir = fixture.text.clone();
    let mut lines = translate(&ir);
    for edit in fixture.values("edit") {
        let (old, new) = edit.split_once(" => ").unwrap();
        let start = ir.rfind(old).unwrap();
        ir.replace_range(start..start + old.len(), new);
        lines.push(format!("\n-- {edit}"));
        lines.extend(translate(&ir));
    }
    for edit in fixture.values("type") {
        let typed = edit.replace("\\n", "\n");
        let (old, new) = typed.split_once(" => ").unwrap();
        let start = workspace.text(file).to_string().rfind(old).unwrap();
        workspace.edit(file, start..start + old.len(), new).unwrap();
        let text = "expected expression".into();
        let messages = vec![Message { level: Level::Error, text, place: None, included_at: None }];
        let translation = Translation { messages, directory: "/".into(), ..Translation::default() };
        workspace.set_compiled(file, Compiled { translation, ..Compiled::default() });
        lines.push(format!("\n-- {edit}"));
        lines.extend(show(&workspace.view(file), &cursors));
    }
    lines.join("\n")
}

fn take_cursors(text: &str) -> (String, Vec<usize>) {
    let marks = text.match_indices(CURSOR).enumerate();
    let cursors = marks.map(|(earlier, (offset, _))| offset - earlier * CURSOR.len());
    (text.replace(CURSOR, ""), cursors.collect())
}

fn whole(view: &View) -> Range<usize> {
    0..view.text().len()
}

/// Its line and column, from 1, and its text.
fn quote(view: &View, range: &Range<usize>) -> String {
    let start = view.text().position(range.start, Encoding::Utf8);
    let text = view.text().slice(range.clone()).unwrap();
    format!("{}:{} `{text}`", start.line + 1, start.column + 1)
}

#[test]
fn hover() {
    check("hover", |view, cursors| {
        let at = |&cursor| match view.hover(cursor).unwrap() {
            Some(hover) => format!("{}\n{}\n", quote(view, &hover.range), hover.text),
            None => "nothing\n".to_owned(),
        };
        cursors.iter().map(at).collect()
    });
}

#[test]
fn lenses() {
    check("lenses", |view, _| {
        let lenses = view.lenses(whole(view)).unwrap();
        let row = |row: &[Lens]| {
            let texts: Vec<_> = row.iter().map(|lens| lens.text.as_str()).collect();
            format!("{} {}", quote(view, &row[0].range), texts.join(" | "))
        };
        lenses.chunk_by(|a, b| a.range == b.range).map(row).collect()
    });
}

#[test]
fn choices() {
    check("choices", |view, cursors| {
        let mut lines = Vec::new();
        for &cursor in cursors {
            let choices = view.choices(cursor).unwrap();
            assert_eq!(
                view.function_at(cursor).unwrap().as_ref(),
                choices.first().map(|it| &it.function)
            );
            lines.push(format!("line {}", view.text().locate(cursor).line));
            lines.extend(
                choices
                    .iter()
                    .map(|it| format!("  {} is {}: {}", it.label, it.function, it.figures)),
            );
        }
        lines
    });
}

#[test]
fn hints() {
    check("hints", |view, _| {
        let mut lines = Vec::new();
        for hint in view.pressure(whole(view)).unwrap() {
            let line = view.text().position(hint.offset, Encoding::Utf8).line;
            let code = view.text().slice(view.text().line_range(line)).unwrap();
            let live = format!("{}v {}a {}s", hint.vgprs, hint.agprs, hint.sgprs);
            let spill = if hint.has_spill { " spill" } else { "" };
            let peak = if hint.is_peak { " peak" } else { "" };
            lines.push(format!("{:22}{:.60}", live + spill + peak, code.trim()));
            lines.extend(hint.highest_in.map(|name| format!("  highest in {name}")));
        }
        lines
    });
}

#[test]
fn machine_code() {
    check("machine_code", |view, cursors| {
        let function = view.function_at(cursors[0]).unwrap().unwrap();
        let mut lines = Vec::new();
        for code in view.machine_code(&function).unwrap() {
            let line = code.line.map_or("none".to_owned(), |line| (line + 1).to_string());
            lines.push(format!("line {line}: {}", code.instruction.text));
        }
        lines
    });
}

#[test]
fn references() {
    check("references", |view, cursors| {
        let mut lines = Vec::new();
        for &cursor in cursors {
            let definition = view.definition(cursor);
            lines.push(definition.as_ref().map_or("nothing".to_owned(), |it| quote(view, it)));
            for reference in view.references(cursor) {
                if reference.is_definition {
                    assert_eq!(Some(reference.range), definition);
                } else {
                    lines.push(format!("  used at {}", quote(view, &reference.range)));
                }
            }
        }
        lines
    });
}

#[test]
fn symbols() {
    check("symbols", |view, _| {
        let symbols = view.symbols(&|_| true).unwrap();
        symbols.iter().map(|it| format!("{} {:?}", quote(view, &it.name_range), it.kind)).collect()
    });
}

#[test]
fn calls() {
    check("calls", |view, cursors| {
        let line = |verb, call: Call| {
            let sites: Vec<_> = call.sites.iter().map(|site| quote(view, site)).collect();
            format!("  {verb} {} at {}", call.symbol.name, sites.join(", "))
        };
        let mut lines = Vec::new();
        for &cursor in cursors {
            let name = view.callable_at(cursor).unwrap().unwrap().name;
            lines.push(name.clone());
            lines.extend(view.callers(&name).unwrap().into_iter().map(|it| line("called by", it)));
            lines.extend(view.callees(&name).unwrap().into_iter().map(|it| line("calls", it)));
        }
        lines
    });
}

#[test]
fn problems() {
    check("problems", |view, _| {
        let mut lines = Vec::new();
        for problem in view.problems().unwrap() {
            let place = quote(view, &problem.range);
            let code = problem.code.map(|code| format!("[{code}]")).unwrap_or_default();
            lines.push(format!("{place} {:?}{code}: {}", problem.level, problem.message));
        }
        lines
    });
}

#[test]
fn a_kernel_that_is_being_compiled_keeps_its_arrow_and_outlasts_an_error() {
    let kernel = |name: &str, line: u32, last_vgpr: u32| {
        format!(
            r#"define amdgpu_kernel void @{name}() !dbg !{line} {{
              call void asm sideeffect "", "~{{v{last_vgpr}}}"()
              ret void
            }}
            !{line} = distinct !DISubprogram(file: !0, line: {line})
            "#
        )
    };
    let mut workspace = Workspace::new(Options::default());
    let file = workspace.open("/k.hip".into(), Language::Source, "void a();\nvoid b();\n".into());
    let mut show = |kernels: &[String], is_partial| {
        let mut translation = Translation { directory: "/".into(), ..Translation::default() };
        if kernels.is_empty() {
            translation.add_log("error: expected expression\n");
        } else {
            translation.ir = Some(kernels.concat() + "!0 = !DIFile(filename: \"k.hip\")");
        }
        workspace.set_compiled(file, Compiled { translation, code: None, is_partial });
        let lenses = workspace.view(file).lenses(0..20).unwrap();
        let figures = lenses.iter().filter_map(|lens| lens.text.split(',').next());
        Vec::from_iter(figures).join(" | ")
    };
    show(&[kernel("a", 1, 9), kernel("b", 2, 19)], false);
    assert_eq!(show(&[kernel("a", 1, 10)], true), "native (still compiling): VGPR 10 -> 11");
    let whole = [kernel("a", 1, 10), kernel("b", 2, 20)];
    assert_eq!(show(&whole, false), "native: VGPR 10 -> 11 | native: VGPR 20 -> 21");
    show(&[kernel("a", 1, 11)], true);
    assert_eq!(show(&[], false), "native: VGPR 11 | native: VGPR 21");
}
