//! The parser, verifier and printer, on fixtures and on what is made from them.

use rewave_ir::{
    DeclarationKind, Initializer, Module, Relocation, Type, TypeKind, Types, limits,
    split::{common_ends, resplit, resplit_window, split, window},
};

const SYNTAX: &str = include_str!("../../../test_data/ir/syntax.ll");
const ERRORS: &str = include_str!("../../../test_data/ir/errors.ll");

fn sound(text: &str) -> Module {
    let module = Module::parse(text);
    assert_eq!(module.errors, []);
    module
}

fn printed(module: &Module) -> String {
    module.functions.iter().map(ToString::to_string).collect()
}

/// A seeded linear congruential generator.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }

    fn span(&mut self, text: &str, longest: usize) -> std::ops::Range<usize> {
        let start = text.floor_char_boundary(self.below(text.len() + 1));
        start..text.floor_char_boundary(start + self.below(longest))
    }

    fn damage(&mut self, text: &mut String) {
        const PIECES: [&str; 20] = [
            "",
            "\"",
            "{",
            "}",
            "(",
            ")",
            "<",
            "[",
            ";",
            "\n",
            "/*",
            "*/",
            "\ndefine ",
            " = ",
            "é",
            "-",
            "99999999999999999999",
            "0",
            "!9",
            "%0",
        ];
        let (hole, piece) = match self.below(3) {
            0 => (self.span(text, 4), PIECES[self.below(PIECES.len())].to_owned()),
            1 => (self.span(text, 60), text[self.span(text, 60)].to_owned()),
            _ => {
                // Swapping whole words mostly keeps the syntax, and so reaches the verifier.
                let words: Vec<_> = text
                    .split([' ', ',', '(', ')', '\n'])
                    .filter(|word| !word.is_empty())
                    .collect();
                let [old, new] = [0; 2].map(|_| words[self.below(words.len())]);
                let start = old.as_ptr() as usize - text.as_ptr() as usize;
                (start..start + old.len(), new.to_owned())
            }
        };
        text.replace_range(hole, &piece);
    }
}

#[test]
fn every_form_parses_and_prints() {
    insta::assert_snapshot!(printed(&sound(SYNTAX)));
}

#[test]
fn printed_text_parses_to_the_same() {
    let text = printed(&sound(SYNTAX));
    let data = "@tile = external addrspace(3) global i8 @text = external addrspace(4) global i8 declare void @printf()";
    assert_eq!(printed(&sound(&format!("{text}{data}"))), text);
}

#[test]
fn names_numbers_and_layout_are_not_identity() {
    let other = SYNTAX
        .replace("%slot", "%\"a b\"")
        .replace("#1", "#71")
        .replace("!2", "!72")
        .replace("%pair", "%duo");
    let other = format!("\u{feff}{}", other.replace('\n', " \r\n\r\n").replace("  ", "\t"));
    assert_eq!(sound(&other).functions, sound(SYNTAX).functions);
    assert_eq!(sound(&SYNTAX.replace('\n', "\r")).functions, sound(SYNTAX).functions);
}

#[test]
fn initialisers_become_bytes_and_relocations() {
    let module = sound(SYNTAX);
    let data = |name: &str| match &module.declarations[name].kind {
        DeclarationKind::Variable {
            initializer: Some(Initializer::Data { bytes, relocations }),
            ..
        } => (bytes.to_vec(), relocations.to_vec()),
        other => panic!("{other:?}"),
    };
    let mut table = vec![0xff, 0, 1, 0, 2, 1];
    table.resize(16, 0);
    table.extend([0b1101, 0, 0, 0x3c, 0, 0, 0, 0]);
    assert_eq!(
        data("table"),
        (table, vec![Relocation { offset: 8, symbol: "pairs".into(), addend: 22 }])
    );
    assert_eq!(data("text").0, b"a\"}\\\0");
    assert_eq!(data("invalid").0, [0xff; 4]);
    let alias = module.facts["other_name"];
    assert!(alias.is_function() && alias.defined && alias.is_preemptible());
    assert!(!module.facts["odd \"name\""].is_preemptible());
}

#[test]
fn layout_is_amdgcns() {
    let mut types = Types::default();
    let mut layout = |kind| {
        let ty = types.intern(kind);
        (types.store_size(ty), types.alloc_size(ty), types.align(ty))
    };
    assert_eq!(layout(TypeKind::Int(24)), (3, 4, 4));
    assert_eq!(layout(TypeKind::Int(129)), (17, 24, 8));
    assert_eq!(layout(TypeKind::Ptr(7)), (20, 32, 32));
    assert_eq!(layout(TypeKind::Vector { element: Type::FLOAT, len: 3 }), (12, 16, 16));
    assert_eq!(layout(TypeKind::Vector { element: Type::I1, len: 17 }), (3, 4, 4));
    assert_eq!(
        layout(TypeKind::Struct { fields: [Type::I64, Type::PTR_LDS].into(), packed: false }),
        (16, 16, 8)
    );
}

#[test]
fn errors_are_where_the_fixture_says() {
    let module = Module::parse(ERRORS);
    let line = |offset: u32| ERRORS[..offset as usize].matches('\n').count();
    let expected = ERRORS
        .lines()
        .enumerate()
        .filter_map(|(line, text)| Some((line, text.split_once("; error: ")?.1)));
    let expected: Vec<_> = expected.collect();
    let found = module.errors.iter().map(|error| {
        let (line, message) = (line(error.offset), error.message.as_str());
        expected
            .iter()
            .copied()
            .find(|&(at, part)| at == line && message.contains(part))
            .unwrap_or((line, message))
    });
    assert_eq!(found.collect::<Vec<_>>(), expected);
    let names: Vec<_> = module.functions.iter().map(|function| function.name.as_str()).collect();
    assert_eq!(names, ["sound_first", "sound_last"]);
}

#[test]
fn limits_are_enforced() {
    let deep = limits::NESTING as usize * 100;
    let chain: String = (0..deep).map(|n| format!("%t{n} = type {{ %t{} }}\n", n + 1)).collect();
    let doubling = (0..40).map(|n| format!("!{n} = !{{!{0}, !{0}}}\n", n + 1)).collect::<String>();
    for (text, part) in [
        (format!("@g = global {}", "[1 x ".repeat(deep)), "nested more than"),
        (format!("@g = global i64 {}", "add (i64 ".repeat(deep)), "nested more than"),
        (format!("!0 = {}", "!{".repeat(deep)), "nested more than"),
        (format!("@g = external global %t0\n{chain}"), "nested more than"),
        (
            format!("define void @f() !x !0 {{ ret void }}\n{doubling}!40 = !{{}}"),
            "more than 1048576 nodes",
        ),
        ("@g = global i65537 0".into(), "1 to 65536 bits"),
        ("@g = global <65537 x i8> poison".into(), "1 to 65536 elements"),
        ("@g = global [18446744073709551615 x [9 x i64]] poison".into(), "this type is over"),
        ("@g = global [2000000000 x i8] poison".into(), "this variable is over"),
    ] {
        let errors = Module::parse(&text).errors;
        assert!(errors[0].message.contains(part), "{:?}", errors[0]);
    }
}

/// Each block defines a value that one other block uses, in random graphs with irreducible loops.
#[test]
fn dominance_agrees_with_its_definition() {
    const BLOCKS: usize = 9;
    let mut random = Random(1);
    for _ in 0..1500 {
        let targets = [(); BLOCKS].map(|()| [(); 2].map(|()| 1 + random.below(BLOCKS - 1)));
        let uses = [(); BLOCKS].map(|()| random.below(BLOCKS));
        let reaches_without = |goal: usize, removed: usize| {
            let (mut seen, mut pending) = ([false; BLOCKS], vec![0]);
            while let Some(block) = pending.pop() {
                if block != removed && !std::mem::replace(&mut seen[block], true) {
                    pending.extend(targets[block]);
                }
            }
            seen[goal]
        };
        let block = |n: usize| {
            let ([yes, no], used) = (targets[n], uses[n]);
            format!("b{n}: %v{n} = freeze i1 0 br i1 %v{used}, label %b{yes}, label %b{no}\n")
        };
        let text = format!("define void @f() {{{}}}", (0..BLOCKS).map(block).collect::<String>());
        let errors = Module::parse(&text).errors;
        let faulty = errors.iter().map(|error| text[..error.offset as usize].matches('\n').count());
        let expected = (0..BLOCKS).filter(|&n| reaches_without(n, uses[n]));
        assert!(faulty.eq(expected), "{text}");
    }
}

#[test]
fn a_function_of_many_blocks_needs_no_deep_stack() {
    let block = |n| format!("b{n}:\n  br i1 %c, label %b{}, label %b50000\n", n + 1);
    let blocks: String = (0..50_000).map(block).collect();
    let module = sound(&format!("define void @f(i1 %c) {{\n{blocks}b50000:\n  ret void\n}}"));
    assert_eq!(module.functions[0].blocks.len(), 50_001);
}

#[test]
fn an_unclosed_bracket_hides_no_later_item() {
    for (unclosed, gap) in [("declare void @a(i32", ' '), ("!0 = !DIFile(filename: 1", '\r')] {
        let text = format!("{unclosed}{gap}@g = global i32 0{gap}declare void @b()");
        let items = Vec::from_iter(split(&text).iter().map(|item| item.text(&text)));
        assert_eq!(items, [unclosed, "@g = global i32 0", "declare void @b()"]);
    }
}

#[test]
fn damaged_text_never_panics_and_splits_as_if_afresh() {
    let rounds = std::env::var("REWAVE_FUZZ_ROUNDS").map_or(400, |rounds| rounds.parse().unwrap());
    for seed in 0..rounds {
        let mut random = Random(seed);
        let mut text = if seed % 4 == 0 { ERRORS } else { SYNTAX }.to_owned();
        let mut items = split(&text);
        for _ in 0..4 {
            let old = text.clone();
            random.damage(&mut text);
            let (prefix, suffix) = common_ends(&old, &text);
            let near = window(&items, old.len(), prefix..old.len() - suffix);
            let new = &text[near.start..text.len() - (old.len() - near.end)];
            let mut windowed = items.clone();
            resplit(&mut items, &old, &text);
            if resplit_window(&mut windowed, old.len(), near, new).is_some() {
                assert_eq!(windowed, items, "seed {seed}");
            }
            assert_eq!(items, split(&text), "seed {seed}");
            let module = Module::parse(&text);
            assert!(
                module.errors.iter().all(|error| text.is_char_boundary(error.offset as usize)),
                "seed {seed}"
            );
            printed(&module);
        }
    }
}
