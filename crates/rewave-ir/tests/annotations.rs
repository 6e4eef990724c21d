//! Alias scopes, TBAA and loop metadata.

use std::cell::RefCell;

use rewave_ir::{
    Annotation, Architecture, Attributes, Function, LoopProperty, Module, ModuleScope, Unroll,
    parse_function,
};

const TEXT: &str = include_str!("../../../test_data/ir/annotations.ll");

fn parse(text: &str) -> Function {
    let mut module = Module::parse(text);
    assert_eq!(module.errors, []);
    module.functions.remove(0)
}

fn edited(from: &str, to: &str) -> Function {
    assert!(TEXT.contains(from), "{from}");
    parse(&TEXT.replace(from, to))
}

/// Those of the load, the store and the back edge.
fn in_loop(function: &Function) -> Vec<Vec<Annotation>> {
    let instructions = function.instructions(function.layout[1]);
    instructions.map(|(value, _)| function.annotations.of(value).collect()).collect()
}

#[test]
fn they_print_and_parse_again() {
    let function = parse(TEXT);
    insta::assert_snapshot!(function);
    assert_eq!(parse(&function.to_string()), function);
}

#[test]
fn numbers_comments_and_lines_are_not_identity() {
    let renumbered = TEXT.replace("!1", "!91").replace("!2", "!82").replace("!3", "!73");
    assert_eq!(parse(&renumbered), parse(TEXT));
    assert_eq!(edited("argument", "other"), parse(TEXT));
    assert_eq!(edited("line: 7", "line: 8"), parse(TEXT));
    assert_eq!(edited("!noalias !11", "!noalias !{!13}"), parse(TEXT));
}

#[test]
fn content_is_identity() {
    for (from, to) in
        [("\"int\"", "\"long\""), ("!23, i64 4}\n!21", "!23, i64 0}\n!21"), ("i32 4", "i32 2")]
    {
        assert_ne!(edited(from, to), parse(TEXT), "{to}");
    }
    let twin =
        TEXT.replace("!21 = !{!23, !23,", "!26 = !{!\"int\", !24, i64 0}\n!21 = !{!26, !26,");
    assert_eq!(parse(&twin), parse(TEXT));
}

#[test]
fn scopes_that_look_alike_stay_distinct() {
    let function = parse(TEXT);
    let [_, Annotation::Scopes(own), Annotation::NoAlias(other)] = in_loop(&function)[0][..] else {
        panic!("{function}");
    };
    let annotations = &function.annotations;
    let [own, other] = [own, other].map(|list| annotations.scope_lists[list][0]);
    assert_ne!(own, other);
    assert_eq!(annotations.scopes[own].domain, annotations.scopes[other].domain);
    assert_ne!(edited("!11 = !{!13}", "!11 = !{!12}"), function);
}

#[test]
fn scopes_with_one_name_are_one() {
    let named =
        TEXT.replace("distinct !{!12,", "!{!\"a\",").replace("distinct !{!13,", "!{!\"a\",");
    assert_eq!(parse(&named).annotations.scopes.len(), 1);
}

#[test]
fn a_loop_has_typed_properties() {
    let function = parse(TEXT);
    let [Annotation::Loop(id)] = in_loop(&function)[2][..] else { panic!("{function}") };
    let vectorize = LoopProperty::Other("llvm.loop.vectorize.enable".into(), Some(1));
    let wanted = [LoopProperty::MustProgress, LoopProperty::Unroll(Unroll::Count(4)), vectorize];
    assert_eq!(*function.annotations.loops[id], wanted);
}

#[test]
fn what_cannot_be_read_is_dropped_whole() {
    let counts = |function| in_loop(&function).iter().map(Vec::len).collect::<Vec<_>>();
    assert_eq!(counts(parse(TEXT)), [3, 3, 1]);
    // Half of a list would promise more than the whole.
    assert_eq!(counts(edited("!11 = !{!13}", "!11 = !{!13, !99}")), [2, 2, 1]);
    assert_eq!(counts(edited("char\", !25", "char\", !22")), [2, 2, 1]);
    let chain: String =
        (100..20_000).map(|n| format!("!{n} = !{{!\"t\", !{}, i64 0}}\n", n + 1)).collect();
    let deep = TEXT.replace("\"pair\", !24", "\"pair\", !100") + &chain + "!20000 = !{!\"root\"}";
    assert_eq!(counts(parse(&deep)), [2, 3, 1]);
}

#[test]
fn a_loop_keeps_its_properties_beside_anything() {
    for other in
        ["null", "!DILocation(line: 1, scope: !14)", "!{null}", "i32 -1", "<2 x i8> <i8 1, i8 2>"]
    {
        assert_eq!(edited("!30, !31,", &format!("!30, {other},")), parse(TEXT), "{other}");
        assert_eq!(edited("!33, !34}", &format!("!33, !34, {other}}}")), parse(TEXT), "{other}");
    }
}

/// A function whose last store has a list of scopes, which are numbered from `first` on.
fn with_scopes(earlier_stores: usize, scopes: usize, first: usize) -> Function {
    let ids = first..first + scopes;
    let list: Vec<_> = ids.clone().map(|id| format!("!{id}")).collect();
    let nodes: String = ids.map(|id| format!("!{id} = distinct !{{!{id}, !1}}\n")).collect();
    parse(&format!(
        "define void @f(ptr %p) {{\n{}store i8 0, ptr %p, !noalias !0\nret void\n}}
         !0 = !{{{}}}\n!1 = distinct !{{!1}}\n!2 = !{{}}\n{nodes}",
        "store i8 0, ptr %p, !noalias !2\n".repeat(earlier_stores),
        list.join(", ")
    ))
}

#[test]
fn the_budget_grows_with_the_function_and_takes_whole_lists() {
    let longest =
        |function: Function| function.annotations.scope_lists.values().map(|list| list.len()).max();
    // Each scope takes two tokens of the list and four of its own, and the domain takes two.
    for first in [3, 1_000_000_000] {
        assert_eq!(longest(with_scopes(0, 191, first)), Some(191));
        assert_eq!(longest(with_scopes(0, 192, first)), None);
        assert_eq!(longest(with_scopes(40, 1000, first)), Some(1000));
    }
    assert_eq!(with_scopes(0, 5000, 3).annotations.scopes.len(), 0);
}

#[test]
fn a_large_type_is_dropped_and_small_hints_stay() {
    let fields = ", !23, i64 4".repeat(5000);
    let wide = edited("i64 0, !23, i64 4}", &format!("i64 0{fields}}}"));
    let named = edited("pair", &"é".repeat(5000));
    for function in [wide, named] {
        assert_eq!(in_loop(&function).iter().map(Vec::len).collect::<Vec<_>>(), [2, 3, 1]);
    }
    assert_eq!(edited("argument", &"long".repeat(5000)), parse(TEXT));
}

#[test]
fn scopes_go_with_a_declaration_that_is_dropped() {
    let function = edited("metadata !10", "metadata !{!12, !99}");
    let left = in_loop(&function).concat();
    assert!(matches!(left[..], [Annotation::Tbaa(_), Annotation::Tbaa(_), Annotation::Loop(_)]));
}

/// The fixture's nodes, with a list of those that are asked for.
#[derive(Default)]
struct Counting(RefCell<Vec<u32>>);

impl ModuleScope for Counting {
    fn metadata_definition(&self, id: u32) -> Option<&str> {
        self.0.borrow_mut().push(id);
        TEXT.lines().find(|line| line.starts_with(&format!("!{id} =")))
    }

    fn type_definition(&self, _: &str) -> Option<&str> {
        None
    }

    fn attribute_group(&self, _: u32) -> Option<&Attributes> {
        None
    }

    fn architecture(&self) -> Architecture {
        Architecture::Amdgcn
    }
}

#[test]
fn each_node_is_read_once() {
    let scope = Counting::default();
    let (parsed, _) = parse_function(&TEXT[..=TEXT.find('}').unwrap()], &scope);
    assert_eq!(parsed.value, Some(parse(TEXT)));
    let mut read = scope.0.into_inner();
    read.sort_unstable();
    assert_eq!(read, Vec::from_iter((10..=14).chain(20..=25).chain(30..=34)));
}
