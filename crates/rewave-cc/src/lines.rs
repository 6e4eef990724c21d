//! Where a source file defines its functions. A build without debug information does not tell.

use std::collections::HashMap;

use rewave_ir::{
    Architecture, Attributes, ModuleScope, debug,
    mentions::mentions,
    split::{self, Key},
};
use rewave_tools::jobs::Job;

use crate::run::run;

struct Metadata<'a>(HashMap<u32, &'a str>);

impl ModuleScope for Metadata<'_> {
    fn metadata_definition(&self, id: u32) -> Option<&str> {
        self.0.get(&id).copied()
    }

    fn type_definition(&self, _: &str) -> Option<&str> {
        None
    }

    fn attribute_group(&self, _: u32) -> Option<&Attributes> {
        None
    }

    fn architecture(&self) -> Architecture {
        Architecture::default()
    }
}

/// `FILE:LINE` by symbol, from another run of a device's front end.
pub(crate) fn of_functions(compile: &Job) -> Option<HashMap<String, String>> {
    let flags =
        ["-emit-llvm", "-disable-llvm-passes", "-debug-info-kind=line-tables-only", "-o", "-"];
    let mut job = compile.without_values(&["-o"]).replacing("-emit-obj", &flags);
    // With this clang would name each file relative to a folder that it shares with the build's.
    job.words.retain(|word| !word.starts_with("-fdebug-compilation-dir="));
    let module = run(&job.with(&["-fdebug-compilation-dir=."])).ok()?.stdout;
    Some(read(str::from_utf8(&module).ok()?))
}

fn read(module: &str) -> HashMap<String, String> {
    let items = split::split(module);
    let nodes = items.iter().filter_map(|item| match item.key {
        Some(Key::Metadata(id)) => Some((id, item.text(module))),
        _ => None,
    });
    let metadata = Metadata(nodes.collect());
    let place = |item: &split::Item| {
        let Some(Key::Symbol(name)) = &item.key else { return None };
        let names = mentions(item.text(module));
        let subprogram = names.skip_while(|it| (it.sigil, &*it.name) != ('!', "dbg")).nth(1)?;
        let line = debug::source_lines(subprogram.name.parse().ok()?, &metadata).pop()?;
        Some((name.to_string(), format!("{}:{}", line.file, line.line)))
    };
    items.iter().filter_map(place).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_function_is_where_its_subprogram_says() {
        let module = r#"define void @k() #0 !dbg !1 { ret void }
            !1 = distinct !DISubprogram(name: "k", scope: !2, file: !2, line: 7)
            !2 = !DIFile(filename: "src/a.hip", directory: ".")"#;
        assert_eq!(read(module), HashMap::from([("k".into(), "src/a.hip:7".into())]));
    }
}
