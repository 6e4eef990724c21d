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
    assert_eq!(counts(edited("!10 = !{!12}", "!10 = !{!12, !99}")), [2, 2, 1]);
    assert_eq!(counts(edited("char\", !25", "char\", !22")), [2, 2, 1]);
    let chain: String =
        (100..20_000).map(|n| format!("!{n} = !{{!\"t\", !{}, i64 0}}\n", n + 1)).collect();
    let deep = TEXT.replace("\"pair\", !24", "\"pair\", !100") + &chain + "!20000 = !{!\"root\"}";
    assert_eq!(counts(parse(&deep)), [2, 3, 1]);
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
