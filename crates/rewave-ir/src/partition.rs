//! Cuts the unoptimised IR of a HIP file into modules that can be compiled apart and then linked.
//!
//! Each part holds some kernels with all that they reach. It relies on the compiler making every
//! function but the kernels internal, so that each part may have a copy of its own.
//!
//! The text is only split and scanned, never parsed, so it may be of any release of LLVM.

use std::{
    collections::{BTreeMap, BTreeSet},
    hash::BuildHasher,
};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::{
    lexer::{Kind, Lexer, is_name_byte},
    limits,
    mentions::{self, Use},
    slice::{NAMED_METADATA, anonymous_slice},
    split::{Key, split},
};

/// A part has about this much text, counted for each kernel with all that it reaches. Starting a
/// compiler costs as much as a small kernel does.
const PART_BYTES: u64 = 1 << 19;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Kernel,
    Function,
    /// A variable of which the program must have exactly one. All that reach it stay together.
    Unique,
    /// A variable of which the linker keeps one, however many parts define it.
    Merged,
    /// A declaration, LDS, or a constant whose address means nothing.
    Copyable,
}

struct Symbol<'a> {
    name: &'a str,
    bytes: usize,
    role: Role,
    /// By their positions among the symbols, in the order of its text.
    mentions: Vec<usize>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Partition {
    /// Each is the text of a module that stays the same while the others change.
    pub parts: Vec<String>,
    /// The functions whose addresses are taken. The parts are right only if the optimiser removes
    /// all of these, since a call through a pointer needs the resources of all that it may lead to.
    pub addressed: BTreeSet<String>,
}

/// `None` if a kernel's code may depend on what it does not name: there are aliases, constructors,
/// debug information or assembly that leaves state, or `printf` has a table.
pub fn partition(module: &str) -> Option<Partition> {
    if module.len() > limits::MODULE_BYTES {
        return None;
    }
    let items = split(module);
    let mut texts = FxHashMap::default();
    let mut definitions = Vec::new();
    for item in &items {
        let key = item.key.as_ref()?;
        match key {
            Key::Symbol(name) => definitions.push((name.as_str(), item.text(module))),
            Key::NamedMetadata(name) if !is_copyable_metadata(name) => return None,
            _ => {}
        }
        texts.insert(key, item.text(module));
    }
    let mut addressed = BTreeSet::new();
    let symbols = read_symbols(&definitions, &mut addressed)?;
    let write = |members: Vec<usize>| {
        let keys = members.into_iter().map(|member| Key::Symbol(symbols[member].name.into()));
        anonymous_slice(keys, |key| texts.get(&key).copied())
    };
    let parts = group(&symbols, units(&symbols)).into_iter().map(write).collect();
    Some(Partition { parts, addressed })
}

fn is_copyable_metadata(name: &str) -> bool {
    NAMED_METADATA.contains(&name) && !matches!(name, "llvm.dbg.cu" | "llvm.printf.fmts")
}

fn read_symbols<'a>(
    definitions: &[(&'a str, &str)],
    addressed: &mut BTreeSet<String>,
) -> Option<Vec<Symbol<'a>>> {
    let positions: FxHashMap<_, _> = definitions.iter().map(|&(name, _)| name).zip(0..).collect();
    let mut symbols = Vec::new();
    for (own, &(name, text)) in definitions.iter().enumerate() {
        let mut mentioned = Vec::new();
        for (other, usage) in mentions::symbols(text) {
            let Some(&position) = positions.get(&*other) else { continue };
            let (_, other_text): (_, &str) = definitions[position];
            if usage == Use::Any && !other_text.starts_with('@') {
                // A private function leaves no name in an object to show that it is still there.
                if leading_words(other_text).contains(&"private") {
                    return None;
                }
                addressed.insert(other.into_owned());
            }
            if position != own {
                mentioned.push(position);
            }
        }
        let mut seen = FxHashSet::default();
        mentioned.retain(|&position| seen.insert(position));
        symbols.push(Symbol {
            name,
            bytes: text.len(),
            role: role(name, text)?,
            mentions: mentioned,
        });
    }
    Some(symbols)
}

fn role(name: &str, text: &str) -> Option<Role> {
    // LLVM names an unnamed symbol by its position.
    if name.parse::<u32>().is_ok() || matches!(name, "llvm.global_ctors" | "llvm.global_dtors") {
        return None;
    }
    if has_stateful_assembly(text) {
        return None;
    }
    let words = leading_words(text);
    let has = |word| words.contains(&word);
    let is_local = has("private") || has("internal");
    let is_lds = words.windows(2).any(|pair| pair == ["addrspace", "3"]);
    let is_immutable = has("constant") && !has("externally_initialized");
    let has_idle_address = has("unnamed_addr") || has("local_unnamed_addr");
    Some(if has("alias") || has("ifunc") {
        return None;
    } else if has("define") {
        if has("amdgpu_kernel") { Role::Kernel } else { Role::Function }
    } else if has("declare") || has("external") || has("extern_weak") || is_lds {
        Role::Copyable
    } else if has("linkonce_odr") || has("weak_odr") {
        Role::Merged
    } else if is_local && is_immutable && has_idle_address {
        Role::Copyable
    } else {
        Role::Unique
    })
}

/// Whether inline assembly has a directive, a named label or an assignment. Those hold for the rest
/// of the file, so other functions' assembly may rely on them.
fn has_stateful_assembly(function: &str) -> bool {
    let leaves_state = |statement: &str| {
        let label = statement.split_once(':').map(|(label, _)| label.trim());
        let is_name =
            |label: &str| label.parse::<u32>().is_err() && label.bytes().all(is_name_byte);
        statement.trim_start().starts_with('.')
            || statement.contains('=')
            || label.is_some_and(is_name)
    };
    memchr::memmem::find_iter(function.as_bytes(), " asm ").any(|start| {
        let mut lexer = Lexer::at(function, start);
        let mut tokens = std::iter::repeat_with(|| lexer.next());
        let template = tokens.find(|token| token.kind != Kind::Word);
        template.is_some_and(|it| it.is_quoted() && it.name().lines().any(leaves_state))
    })
}

/// The words and numbers before a function's name, or before a variable's type.
fn leading_words(text: &str) -> Vec<&str> {
    let mut lexer = Lexer::at(text, 0);
    let mut words = Vec::new();
    loop {
        let token = lexer.next();
        match token.kind {
            Kind::Word | Kind::Number => words.push(token.text),
            Kind::Global if token.start > 0 => return words,
            Kind::End => return words,
            _ => {}
        }
        if matches!(words.last(), Some(&("global" | "constant" | "alias" | "ifunc"))) {
            return words;
        }
    }
}

/// The smallest set of roots that can stand alone.
struct Unit {
    roots: Vec<usize>,
    /// Of each root with all that it reaches.
    bytes: usize,
}

/// By the first name among their roots.
fn units<'a>(symbols: &[Symbol<'a>]) -> BTreeMap<&'a str, Unit> {
    let is_root = |symbol: usize| matches!(symbols[symbol].role, Role::Kernel | Role::Unique);
    let mut root_bytes = vec![0; symbols.len()];
    let mut is_held = vec![false; symbols.len()];
    // With edges both ways between roots of which one reaches the other, components are units.
    let mut ties = vec![Vec::new(); symbols.len()];
    let roots = (0..symbols.len()).filter(|&symbol| is_root(symbol));
    // The host may name a variable that no kernel does.
    let merged = (0..symbols.len()).filter(|&symbol| symbols[symbol].role == Role::Merged);
    for root in roots.chain(merged) {
        if !is_root(root) && is_held[root] {
            continue;
        }
        for member in closure(symbols, &[root]) {
            root_bytes[root] += symbols[member].bytes;
            is_held[member] = true;
            if is_root(member) {
                ties[root].push(member as u32);
                ties[member].push(root as u32);
            }
        }
    }
    let components = rewave_graph::Components::new(&ties);
    let mut units = BTreeMap::new();
    for component in 0..components.count() {
        let roots = Vec::from_iter(components.members(component).iter().map(|&root| root as usize));
        let bytes = roots.iter().map(|&root| root_bytes[root]).sum();
        // Every other symbol is a component too.
        if bytes > 0
            && let Some(name) = roots.iter().map(|&root| symbols[root].name).min()
        {
            units.insert(name, Unit { roots, bytes });
        }
    }
    units
}

/// Some symbols with all that they reach, in the order in which clang would write them alone: it
/// adds all that a function names, and then goes into each of those.
///
/// In the whole module a function stands after its first user, which changes with the other parts.
fn closure(symbols: &[Symbol<'_>], roots: &[usize]) -> Vec<usize> {
    let mut members = roots.to_vec();
    let mut seen = FxHashSet::from_iter(roots.iter().copied());
    let mut stack = Vec::from_iter(roots.iter().rev().copied());
    while let Some(member) = stack.pop() {
        let known = members.len();
        members.extend(symbols[member].mentions.iter().filter(|&&other| seen.insert(other)));
        stack.extend(members[known..].iter().rev());
    }
    members
}

/// Joins units that are neighbours by name, as a template's instances are. Whether a part ends after
/// a unit depends on that unit alone, so an edit moves no other boundary.
fn group(symbols: &[Symbol<'_>], units: BTreeMap<&str, Unit>) -> Vec<Vec<usize>> {
    let mut parts = Vec::new();
    let mut open = Vec::new();
    for (name, Unit { roots, bytes }) in units {
        open.extend(roots);
        if FxBuildHasher.hash_one(name) % PART_BYTES < bytes as u64 {
            parts.push(std::mem::take(&mut open));
        }
    }
    if !open.is_empty() || parts.is_empty() {
        parts.push(open);
    }
    parts.iter().map(|roots| closure(symbols, roots)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A kernel that is large enough to end a part.
    fn kernel(name: &str, body: &str) -> String {
        let padding = " ".repeat(PART_BYTES as usize);
        format!("define amdgpu_kernel void @{name}() {{\n  {body}{padding}\n  ret void\n}}\n")
    }

    /// For each part, the symbols that it has.
    fn names(module: &str) -> Option<Vec<String>> {
        let of_part = |part: &String| {
            let keys = split(part).into_iter().filter_map(|item| match item.key? {
                Key::Symbol(name) => Some(name.to_string()),
                _ => None,
            });
            Vec::from_iter(keys).join(" ")
        };
        Some(partition(module)?.parts.iter().map(of_part).collect())
    }

    #[test]
    fn kernels_stay_together_only_if_they_share_what_must_be_one() {
        let kernels = kernel("a", "call void @f()") + &kernel("b", "call void @f()");
        let module = |variable: &str| {
            format!("@v = {variable}\ndefine internal void @f() {{ load i32, ptr @v }}\n{kernels}")
        };
        for copied in [
            "internal addrspace(3) global i32 poison",
            "internal unnamed_addr addrspace(4) constant i32 1",
            "linkonce_odr addrspace(1) global i32 0",
            "external addrspace(1) global i32",
        ] {
            assert_eq!(names(&module(copied)).unwrap(), ["a f v", "b f v"], "{copied}");
        }
        for unique in [
            "internal addrspace(1) global i32 0",
            "internal addrspace(4) constant i32 1",
            "protected addrspace(4) externally_initialized constant i32 0",
            "addrspace(1) global ptr addrspace(3) null",
        ] {
            assert_eq!(names(&module(unique)).unwrap(), ["v a b f"], "{unique}");
        }
    }

    #[test]
    fn a_variable_that_no_kernel_names_is_kept() {
        let module =
            "@x = addrspace(1) global i32 0\n@y = linkonce_odr addrspace(1) global i32 0\n";
        assert_eq!(names(&(module.to_owned() + &kernel("a", ""))).unwrap(), ["a", "x y"]);
    }

    #[test]
    fn a_part_does_not_change_when_a_function_that_it_shares_moves() {
        let [f, g] = ["f", "g"].map(|name| format!("define void @{name}() {{ ret void }}\n"));
        let kernel = kernel("a", "call void @f() call void @g()");
        assert_eq!(partition(&format!("{kernel}{f}{g}")), partition(&format!("{g}{kernel}{f}")));
    }

    #[test]
    fn a_function_that_is_not_only_called_is_named() {
        let functions = "define void @f() { ret void }\ndefine void @g() { ret void }\n";
        let module = functions.to_owned() + &kernel("a", "call void @f(ptr @g)");
        assert_eq!(Vec::from_iter(partition(&module).unwrap().addressed), ["g"]);
    }

    #[test]
    fn what_ties_the_whole_module_keeps_it_whole() {
        for tie in [
            "@other = alias void (), ptr @v",
            r#"define void @g() { call void asm sideeffect "s_nop 0\0A .set A, 5", ""() }"#,
            r#"define void @g() { call void asm "again: s_nop 0", ""() }"#,
            r#"define void @g() { call void asm "A = 5", ""() }"#,
            "@0 = private constant i8 0",
            "module asm \"s_nop 0\"",
            "!llvm.printf.fmts = !{}",
            "!llvm.dbg.cu = !{}",
            "!unheard.of = !{}",
        ] {
            let module = format!("{tie}\ndefine void @f() {{ ret void }}\n{}", kernel("a", ""));
            assert_eq!(partition(&module), None, "{tie}");
        }
    }

    #[test]
    fn a_part_does_not_change_with_what_clang_numbers() {
        let module = |n: u32| {
            let body = format!(
                "load %struct.S.{n}, ptr @.str.{n} call void asm \"1: v_nop a:1\", \"\"() #{n}, !srcloc !{n}"
            );
            format!(
                "%struct.S.{n} = type {{ i32 }}\n@.str.{n} = private unnamed_addr constant i32 1\n\
                 {}attributes #{n} = {{ nounwind }}\n!{n} = !{{i64 {n}}}\n",
                kernel("a", &body)
            )
        };
        assert_eq!(partition(&module(3)), partition(&module(7)));
        insta::assert_snapshot!(partition(&module(3)).unwrap().parts.concat(), @r#"
        %.anonymous.1 = type { i32 }
        define amdgpu_kernel void @a() {
         load %.anonymous.1, ptr @.anonymous.0 call void asm "1: v_nop a:1", ""() #0, !srcloc !0
         ret void
         }
        @.anonymous.0 = private unnamed_addr constant i32 1
        attributes #0 = { nounwind }
        !0 = !{i64 0}
        "#);
    }
}
