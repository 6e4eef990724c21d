//! Makes one module of parts that were optimised apart.
//!
//! Their names and source lines become the original ones again. Copies of an internal function are
//! kept once if they came out the same, and otherwise each later version gets the suffix `.copy.N`.

use std::{borrow::Cow, cell::RefCell, fmt::Write, rc::Rc};

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::{SmolStr, format_smolstr};

use super::symbols::Symbol;
use crate::{
    debug,
    lexer::{Kind, Lexer, Token},
    mentions::{self, mentions},
    slice::{Origins, slice},
    split::{Item, Key, split},
};

const COMPILE_UNITS: &str = "llvm.dbg.cu";

#[derive(Clone, Copy)]
pub struct OptimisedPart<'a> {
    pub text: &'a str,
    pub origins: &'a Origins,
}

pub struct Merged {
    pub text: String,
    /// For each part, what the functions that it defines are now called.
    pub functions: Vec<FxHashMap<SmolStr, SmolStr>>,
}

/// LLVM's code depends on these directives, but they say nothing of what a program does.
pub fn without_use_list_orders(module: &str) -> String {
    let is_kept = |line: &&str| !line.trim_start_matches([' ', ';']).starts_with("uselistorder");
    module.split_inclusive('\n').filter(is_kept).collect()
}

/// `is_same_code` says whether the function of a name has the same machine code in two parts.
pub fn merge(
    parts: &[OptimisedPart<'_>],
    is_same_code: impl Fn(&str, [usize; 2]) -> bool,
) -> Merged {
    let items = Vec::from_iter(parts.iter().map(|part| split(part.text)));
    let parts =
        Vec::from_iter(parts.iter().zip(&items).map(|(&part, items)| Part::new(part, items)));
    let mut versions = Versions { parts: &parts, is_same_code, first_parts: FxHashMap::default() };
    let mut writer = Writer::default();
    let mut functions = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        let mut names = FxHashMap::default();
        let mut supplied = Vec::new();
        for symbol in &part.symbols {
            let (name, is_new) = versions.name(index, symbol);
            if is_new {
                supplied.push(symbol);
            }
            names.insert(symbol.name, name);
        }
        let defined = part.symbols.iter().filter(|it| it.is_function() && !it.is_declaration());
        functions.push(defined.map(|it| (it.name.into(), unquoted(&names[it.name]))).collect());
        writer.add(part, &names, &supplied);
    }
    Merged { text: writer.finish(), functions }
}

fn unquoted(spelled: &str) -> SmolStr {
    Lexer::at(&format!("@{spelled}"), 0).next().name().into()
}

struct Part<'a> {
    text: &'a str,
    origins: &'a Origins,
    items: &'a [Item],
    texts: FxHashMap<&'a Key, &'a str>,
    symbols: Vec<Symbol<'a>>,
    /// What [`Self::reached`] has given.
    reached: RefCell<FxHashMap<&'a str, Rc<Reached>>>,
}

/// A symbol with all that it reaches.
struct Reached {
    /// In a form that is the same in any part.
    text: String,
    symbols: Vec<String>,
}

impl<'a> Part<'a> {
    fn new(OptimisedPart { text, origins }: OptimisedPart<'a>, items: &'a [Item]) -> Self {
        let keyed = || items.iter().filter_map(|item| Some((item.key.as_ref()?, item.text(text))));
        let symbols = keyed().filter_map(|(key, text)| match key {
            Key::Symbol(name) => Some(Symbol::new(name, text)),
            _ => None,
        });
        let symbols = symbols.collect();
        Part {
            text,
            origins,
            items,
            texts: keyed().collect(),
            symbols,
            reached: RefCell::default(),
        }
    }

    fn reached(&self, name: &'a str) -> Rc<Reached> {
        let find = || {
            let module = slice([Key::Symbol(name.into())], |key| self.texts.get(&key).copied());
            let symbols = mentions::symbols(&module).map(|(name, _)| name.into()).collect();
            let mut text = String::new();
            Renaming { origins: self.origins, symbols: None, firsts: Firsts::default() }
                .copy(&module, &mut text);
            Rc::new(Reached { text, symbols })
        };
        self.reached.borrow_mut().entry(name).or_insert_with(find).clone()
    }

    /// Where a function is defined. Variables come first, and all that has no place last.
    fn place(&self, symbol: &Symbol<'a>) -> Place<'a> {
        let node = |id| self.texts.get(&Key::Metadata(id)).copied();
        let find = || {
            let mut names = mentions(symbol.text.lines().next()?).skip_while(|it| it.name != "dbg");
            let subprogram = names.nth(1)?.name.parse().ok()?;
            let line = u32::try_from(debug::field(node(subprogram)?, "line")?.number()?).ok()?;
            Some(Place::Line(debug::file_of(subprogram, node)?, self.origins.line(line)))
        };
        if symbol.is_function() { find().unwrap_or(Place::Unknown) } else { Place::Variable }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place<'a> {
    Variable,
    Line(&'a str, u32),
    Unknown,
}

/// Decides which symbols of the parts are one.
struct Versions<'p, 'a, F> {
    parts: &'p [Part<'a>],
    is_same_code: F,
    /// By the original name, the first part that has each version, and its name there.
    first_parts: FxHashMap<SmolStr, Vec<(usize, &'a str)>>,
}

impl<'a, F: Fn(&str, [usize; 2]) -> bool> Versions<'_, 'a, F> {
    /// How a symbol is to be spelled, and whether no earlier part has supplied it.
    fn name(&mut self, part: usize, symbol: &Symbol<'a>) -> (SmolStr, bool) {
        let spelled = spelling(symbol);
        let original = SmolStr::new(self.parts[part].origins.name(spelled).unwrap_or(spelled));
        let versions = self.first_parts.entry(original.clone()).or_default();
        let is_shareable = symbol.is_function() || symbol.is_lds() || symbol.is_literal();
        let is_same = |&(other, name): &(usize, &'a str)| {
            let own = self.parts[part].reached(symbol.name);
            own.text == self.parts[other].reached(name).text
                && own.symbols.iter().all(|name| (self.is_same_code)(name, [part, other]))
        };
        let found =
            versions.iter().position(|it| !symbol.is_local() || is_shareable && is_same(it));
        let version = found.unwrap_or(versions.len());
        if found.is_none() {
            versions.push((part, symbol.name));
        }
        let name = match (version, original.strip_suffix('"')) {
            (0, _) => original,
            (_, Some(open)) => format_smolstr!("{open}.copy.{version}\""),
            (_, None) => format_smolstr!("{original}.copy.{version}"),
        };
        (name, found.is_none())
    }
}

/// A symbol's name with any quotes.
fn spelling<'a>(symbol: &Symbol<'a>) -> &'a str {
    symbol.header().find(|token| token.kind == Kind::Global).map_or("", |name| name.text)
}

/// The numbers at which a part's attribute groups and metadata nodes start.
#[derive(Clone, Copy, Default)]
struct Firsts {
    group: u64,
    node: u64,
}

struct Renaming<'p, 'a> {
    origins: &'a Origins,
    /// Without these, each symbol gets its original name.
    symbols: Option<&'p FxHashMap<&'a str, SmolStr>>,
    firsts: Firsts,
}

impl Renaming<'_, '_> {
    fn copy(&self, text: &str, out: &mut String) {
        let mut lexer = Lexer::at(text, 0);
        let mut copied = 0;
        let mut follows_line = false;
        loop {
            let token = lexer.next();
            if token.kind == Kind::End {
                return out.extend([&text[copied..], "\n"]);
            }
            if let Some(new) = self.replacement(token, follows_line) {
                out.extend([&text[copied..lexer.position - token.text.len()], &new]);
                copied = lexer.position;
            }
            follows_line = debug::names_line(token);
        }
    }

    /// Without the sigil.
    fn replacement(&self, token: Token<'_>, is_line: bool) -> Option<SmolStr> {
        let number = match token.kind {
            Kind::Global if let Some(symbols) = self.symbols => {
                return symbols.get(&*token.name()).cloned();
            }
            Kind::Global | Kind::Local => return self.origins.name(token.text).map(Into::into),
            Kind::Hash => self.firsts.group + token.number()?,
            Kind::Metadata => self.firsts.node + token.number()?,
            Kind::Number if is_line => self.origins.line(token.number()?.try_into().ok()?).into(),
            _ => return None,
        };
        Some(format_smolstr!("{number}"))
    }
}

#[derive(Default)]
struct Writer<'a> {
    /// The settings, types and comdats.
    head: String,
    symbols: Vec<(Place<'a>, String)>,
    /// The attribute groups and metadata.
    tail: String,
    /// Of the items that are the same in every part that has them.
    written: FxHashSet<Cow<'a, Key>>,
    compile_units: Vec<String>,
    firsts: Firsts,
}

impl<'a> Writer<'a> {
    fn add(
        &mut self,
        part: &Part<'a>,
        names: &FxHashMap<&'a str, SmolStr>,
        supplied: &[&Symbol<'a>],
    ) {
        let firsts = self.firsts;
        let renaming = Renaming { origins: part.origins, symbols: Some(names), firsts };
        for symbol in supplied {
            let mut text = String::new();
            renaming.copy(&with_named_comdat(symbol, &names[symbol.name]), &mut text);
            self.symbols.push((part.place(symbol), text));
        }
        for item in part.items {
            let Some(key) = &item.key else { continue };
            let text = item.text(part.text);
            match key {
                Key::Symbol(_) => {}
                &Key::AttributeGroup(id) => {
                    self.firsts.group = self.firsts.group.max(firsts.group + u64::from(id) + 1);
                    renaming.copy(text, &mut self.tail);
                }
                &Key::Metadata(id) => {
                    self.firsts.node = self.firsts.node.max(firsts.node + u64::from(id) + 1);
                    renaming.copy(text, &mut self.tail);
                }
                Key::NamedMetadata(name) if name == COMPILE_UNITS => {
                    let units = mentions(text).filter_map(|unit| unit.name.parse::<u64>().ok());
                    self.compile_units.extend(units.map(|id| format!("!{}", firsts.node + id)));
                }
                _ => self.add_once(key, text, &renaming),
            }
        }
    }

    fn add_once(&mut self, key: &'a Key, text: &str, renaming: &Renaming<'_, '_>) {
        let original = match key {
            Key::Type(name) => renaming.origins.name(name).map(|name| Key::Type(name.into())),
            _ => None,
        };
        if self.written.insert(original.map_or(Cow::Borrowed(key), Cow::Owned)) {
            let is_metadata = matches!(key, Key::NamedMetadata(_));
            renaming.copy(text, if is_metadata { &mut self.tail } else { &mut self.head });
        }
    }

    fn finish(mut self) -> String {
        self.symbols.sort_by_key(|&(place, _)| place);
        let mut module = self.head;
        module.extend(self.symbols.iter().map(|(_, text)| text.as_str()));
        module += &self.tail;
        if !self.compile_units.is_empty() {
            _ = writeln!(module, "!{COMPILE_UNITS} = !{{{}}}", self.compile_units.join(", "));
        }
        module
    }
}

/// A bare `comdat` is named after its symbol, so a symbol that is renamed has to spell it out.
fn with_named_comdat<'a>(symbol: &Symbol<'a>, new_name: &str) -> Cow<'a, str> {
    let name = spelling(symbol);
    if name != new_name
        && let Some(keyword) = symbol.header().find(|token| token.is_word("comdat"))
    {
        let (before, after) = symbol.text.split_at(keyword.start as usize + keyword.text.len());
        if !after.starts_with('(') {
            return format!("{before}(${name}){after}").into();
        }
    }
    symbol.text.into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        partition::{Linking, groups::GROUP_LINES, partition},
        slice::Slice,
    };

    /// Three kernels that each fill a part, and share a function.
    fn parts() -> Vec<Slice> {
        let padding = "\n".repeat(GROUP_LINES as usize);
        let kernel = |name, node, line| {
            format!(
                "define amdgpu_kernel void @{name}() !dbg !{node} {{ call void @f(){padding} }}
                 !{node} = distinct !DISubprogram(file: !0, line: {line}, unit: !1)\n"
            )
        };
        let shared = r#"%struct.S = type { i32 }
            $f = comdat any
            @.str.7 = private unnamed_addr constant i32 1
            define internal void @f() #4 comdat { load %struct.S, ptr @.str.7 }
            attributes #4 = { nounwind }
            !llvm.dbg.cu = !{!1}
            !0 = !DIFile(filename: "k.hip")
            !1 = distinct !DICompileUnit(file: !0)"#;
        let module = [kernel("a", 2, 30), kernel("b", 3, 20), kernel("c", 4, 10), shared.into()];
        let mut parts = partition(&module.concat(), Linking::Internalised).unwrap().parts;
        parts.iter_mut().for_each(|part| part.text = part.text.replace(&padding, ""));
        parts
    }

    fn merged(parts: &[Slice], is_same_code: bool) -> Merged {
        let parts = parts.iter().map(|it| OptimisedPart { text: &it.text, origins: &it.origins });
        merge(&Vec::from_iter(parts), |_, _| is_same_code)
    }

    #[test]
    fn copies_are_kept_once_unless_they_differ() {
        let mut parts = parts();
        parts[1].text = parts[1].text.replace("nounwind", "nounwind cold");
        let Merged { text, functions } = merged(&parts, true);
        assert_eq!([0, 1, 2].map(|part| &*functions[part]["f"]), ["f", "f.copy.1", "f"]);
        insta::assert_snapshot!(text, @r#"
        %struct.S = type { i32 }
        $f = comdat any
        @.str.7 = private unnamed_addr constant i32 1
        define amdgpu_kernel void @c() !dbg !6 { call void @f() }
        define amdgpu_kernel void @b() !dbg !3 { call void @f.copy.1() }
        define amdgpu_kernel void @a() !dbg !0 { call void @f() }
        define internal void @f() #0 comdat { load %struct.S, ptr @.str.7 }
        define internal void @f.copy.1() #1 comdat($f) { load %struct.S, ptr @.str.7 }
        !0 = distinct !DISubprogram(file: !2, line: 30, unit: !1)
        attributes #0 = { nounwind }
        !1 = distinct !DICompileUnit(file: !2)
        !2 = !DIFile(filename: "k.hip")
        !3 = distinct !DISubprogram(file: !5, line: 20, unit: !4)
        attributes #1 = { nounwind cold }
        !4 = distinct !DICompileUnit(file: !5)
        !5 = !DIFile(filename: "k.hip")
        !6 = distinct !DISubprogram(file: !8, line: 10, unit: !7)
        attributes #2 = { nounwind }
        !7 = distinct !DICompileUnit(file: !8)
        !8 = !DIFile(filename: "k.hip")
        !llvm.dbg.cu = !{!1, !4, !7}
        "#);
    }

    #[test]
    fn copies_whose_code_differs_are_kept_apart() {
        assert_eq!(merged(&parts(), false).functions[2]["f"], "f.copy.2");
    }
}
