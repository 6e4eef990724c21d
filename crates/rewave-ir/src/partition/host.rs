//! Cuts the host's module of a HIP file.
//!
//! clang ends it with a constructor that registers the fat binary and every kernel, so any edit of
//! any kernel changes it. Without that registration, it falls into pieces that name nothing of one
//! another. The optimiser treats each of those as it would in the whole module.

use std::{borrow::Cow, collections::BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    groups::{Piece, group},
    symbols::{self, Symbol, Symbols, assembly_templates},
};
use crate::{
    lexer::{Kind, is_name_byte},
    slice::anonymous_slice,
    split::Key,
};

/// What the front end is given as the fat binary, so that it need not wait for the devices' code.
pub const PLACEHOLDER: &str = "the fat binary is yet to come";

const CONSTRUCTORS: &str = "llvm.global_ctors";
const CONSTRUCTOR_TYPE: &str = "{ i32, ptr, ptr }";
const HIP_CONSTRUCTOR: &str = "{ i32, ptr, ptr } { i32 65535, ptr @__hip_module_ctor, ptr null }";

#[derive(Debug)]
pub struct HostPartition {
    /// Each is the text of a module that stays the same while the others change.
    pub parts: Vec<String>,
    /// The text before and after the fat binary. A file with nothing for the device has none.
    registration: Option<(String, String)>,
    /// The internal variables that the registration names. They are hidden ones in the parts, and
    /// have to become local again once all is linked.
    pub promoted: BTreeSet<String>,
}

impl HostPartition {
    /// The module that is to be linked last, so that its constructor runs last.
    pub fn registration(&self, fat_binary: &[u8]) -> Option<String> {
        let (before, after) = self.registration.as_ref()?;
        let mut module = format!("{before}[{} x i8] c\"", fat_binary.len());
        let digit = |nibble: u8| char::from(b"0123456789ABCDEF"[usize::from(nibble)]);
        for byte in fat_binary {
            module.extend(['\\', digit(byte >> 4), digit(byte & 15)]);
        }
        Some(module + "\"" + after)
    }
}

/// `None` if the registration is not as it is known here, or the module cannot be cut.
pub fn partition_host(module: &str) -> Option<HostPartition> {
    let items = symbols::items(module)?;
    let keyless = items.iter().filter(|item| item.key.is_none()).map(|item| item.text(module));
    let assembly: String = keyless.map(global_directive).collect::<Option<_>>()?;
    let symbols = Symbols::read(module, &items)?;
    if symbols.all.iter().any(needs_whole_object) {
        return None;
    }
    let registration = Registration::find(&symbols);

    let mut promoted = BTreeSet::new();
    let mut in_parts = FxHashMap::default();
    let mut in_registration = FxHashMap::default();
    for &variable in &registration.registered {
        let variable = &symbols.all[variable];
        let key = Key::Symbol(variable.name.into());
        in_parts.insert(key.clone(), exported(variable)?);
        in_registration.insert(key, declared(variable)?);
        if variable.is_local() {
            promoted.insert(variable.name.to_owned());
        }
    }
    let constructors = Key::Symbol(CONSTRUCTORS.into());
    let is_registered = !registration.members.is_empty();
    if is_registered {
        let (count, others) = other_constructors(symbols.texts.get(&constructors)?)?;
        in_parts.insert(constructors.clone(), constructor_list(count, others));
        in_registration.insert(constructors.clone(), constructor_list(1, HIP_CONSTRUCTOR));
    }

    let write = |keys: Vec<Key>, changed: &FxHashMap<Key, String>| {
        let lookup =
            |key| changed.get(&key).map(String::as_str).or(symbols.texts.get(&key).copied());
        anonymous_slice(keys, lookup).text
    };
    let mut groups = group(pieces(&symbols, &registration)?);
    if groups.is_empty() {
        groups.push(Vec::new());
    }
    let mut parts =
        Vec::from_iter(groups.iter().map(|members| write(symbols.keys(members), &in_parts)));
    parts[0] += &assembly;
    if !is_registered {
        let has_no_fat_binary = !module.contains(PLACEHOLDER);
        return has_no_fat_binary.then_some(HostPartition { parts, registration: None, promoted });
    }
    let last = write(vec![constructors], &in_registration);
    let placeholder = format!("[{} x i8] c\"{PLACEHOLDER}\"", PLACEHOLDER.len());
    let (before, after) = last.split_once(&placeholder)?;
    Some(HostPartition { parts, registration: Some((before.into(), after.into())), promoted })
}

/// Assembly may name any local symbol, and entries of the loader's tables run in the object's order.
fn needs_whole_object(symbol: &Symbol<'_>) -> bool {
    const TABLES: [&str; 5] = [".init", ".fini", ".preinit", ".ctors", ".dtors"];
    let is_in_table =
        section(symbol).is_some_and(|name| TABLES.iter().any(|it| name.starts_with(it)));
    is_in_table || assembly_templates(symbol.text).any(|template| !template.is_empty())
}

/// The one kind of assembly that may stand in any part. libstdc++'s `<iostream>` has it.
fn global_directive(item: &str) -> Option<String> {
    let name = item.strip_prefix("module asm \".globl ")?.strip_suffix('"')?;
    name.bytes().all(is_name_byte).then(|| format!("{item}\n"))
}

/// By positions among the symbols.
struct Registration {
    members: FxHashSet<usize>,
    /// What stands for the kernels and the device's variables on the host.
    registered: FxHashSet<usize>,
}

impl Registration {
    fn find(symbols: &Symbols<'_>) -> Registration {
        let list = symbols.positions.get("__hip_register_globals");
        let listed = list.iter().flat_map(|&&list| &symbols.all[list].mentions).copied();
        let is_variable = |it: &Symbol<'_>| !it.is_declaration() && !is_text(it);
        let registered: FxHashSet<_> = listed.filter(|&it| is_variable(&symbols.all[it])).collect();
        let mut members = FxHashSet::default();
        let mut stack = Vec::from_iter(symbols.positions.get("__hip_module_ctor").copied());
        while let Some(member) = stack.pop() {
            // It only reads the kernels' names, so it may have copies of those.
            let is_own = !registered.contains(&member) && !is_text(&symbols.all[member]);
            if is_own && members.insert(member) {
                stack.extend(&symbols.all[member].mentions);
            }
        }
        Registration { members, registered }
    }
}

fn is_text(symbol: &Symbol<'_>) -> bool {
    symbol.is_literal() && symbol.has("private") && symbol.mentions.is_empty()
}

/// A variable's definition, such that the optimiser keeps it and the linker finds it.
fn exported(variable: &Symbol<'_>) -> Option<String> {
    let (name, rest) = variable.text.split_once(" = ")?;
    let (linkage, tail) = rest.split_once(' ')?;
    let linkage = match linkage {
        "internal" => "hidden",
        "linkonce_odr" => "weak_odr",
        "private" | "linkonce" | "available_externally" => return None,
        other => other,
    };
    let is_plain = !variable.is_function() && !variable.has("thread_local");
    is_plain.then(|| format!("{name} = {linkage} {tail}"))
}

fn declared(variable: &Symbol<'_>) -> Option<String> {
    let (name, _) = variable.text.split_once(" = ")?;
    let is_near =
        ["internal", "hidden", "protected", "dso_local"].iter().any(|it| variable.has(it));
    let preemption = if is_near { "dso_local " } else { "" };
    Some(format!("{name} = external {preemption}global i8"))
}

/// How many constructors come before HIP's, and their entries.
fn other_constructors(list: &str) -> Option<(usize, &str)> {
    let (_, rest) = list.split_once(" = appending global [")?;
    let (count, entries) = rest.split_once(&format!(" x {CONSTRUCTOR_TYPE}] ["))?;
    let others = entries.strip_suffix(']')?.strip_suffix(HIP_CONSTRUCTOR)?;
    Some((count.parse::<usize>().ok()?.checked_sub(1)?, others.trim_end_matches(", ")))
}

fn constructor_list(count: usize, entries: &str) -> String {
    format!("@{CONSTRUCTORS} = appending global [{count} x {CONSTRUCTOR_TYPE}] [{entries}]")
}

/// The connected components of all but the registration. `None` if one of them names part of that.
fn pieces<'a>(symbols: &Symbols<'a>, registration: &Registration) -> Option<Vec<Piece<'a>>> {
    let all = &symbols.all;
    let is_member = |it: usize| !all[it].is_declaration() && !registration.members.contains(&it);
    let mut ties = vec![Vec::new(); all.len()];
    let mut comdats = FxHashMap::default();
    let mut sections = FxHashMap::default();
    for own in (0..all.len()).filter(|&own| is_member(own)) {
        let symbol = &all[own];
        let partner = comdat(symbol).map(|comdat| *comdats.entry(comdat).or_insert(own));
        // A program may walk a section of its own, in the order of the source.
        let own_section = section(symbol).filter(|name| name != "llvm.metadata");
        let neighbour = own_section.map(|name| *sections.entry(name).or_insert(own));
        for &other in symbol.mentions.iter().chain(&partner).chain(&neighbour) {
            if is_member(other) {
                ties[own].push(other as u32);
                ties[other].push(own as u32);
            } else if !all[other].is_declaration() && symbol.name != CONSTRUCTORS {
                return None;
            }
        }
    }
    let components = rewave_graph::Components::new(&ties);
    let piece = |component| {
        let members = components.members(component).iter().map(|&member| member as usize);
        let mut roots = Vec::from_iter(members.filter(|&member| is_member(member)));
        roots.sort_unstable();
        // A text that nothing here names is the registration's, and texts are numbered through the file.
        let named = roots.iter().filter(|&&root| !is_text(&all[root]));
        let name = named.map(|&root| all[root].name).min()?;
        let lines = roots.iter().map(|&root| all[root].lines()).sum();
        Some(Piece { name, roots, lines })
    };
    Some((0..components.count()).filter_map(piece).collect())
}

/// The linker keeps or drops a comdat's members together, so they must be in one object.
fn comdat<'a>(symbol: &Symbol<'a>) -> Option<Cow<'a, str>> {
    let mut tokens = symbol.header();
    tokens.find(|token| token.is_word("comdat"))?;
    let named = tokens.nth(1).filter(|token| token.kind == Kind::Comdat);
    Some(named.map_or(symbol.name.into(), |token| token.name()))
}

fn section<'a>(symbol: &Symbol<'a>) -> Option<Cow<'a, str>> {
    let mut tokens = symbol.header();
    tokens.find(|token| token.is_word("section"))?;
    Some(tokens.next()?.name())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::partition::groups::GROUP_LINES;

    fn module(more: &str) -> String {
        let padding = "\n".repeat(GROUP_LINES as usize);
        let length = PLACEHOLDER.len();
        format!(
            r#"module asm ".globl _ZSt21ios_base_library_initv"
$group = comdat any
@k = internal constant ptr @stub
@guard = linkonce_odr global i8 0, comdat($group)
@0 = private unnamed_addr constant [2 x i8] c"k\00"
@1 = private constant [{length} x i8] c"{PLACEHOLDER}", section ".hip_fatbin"
@llvm.global_ctors = appending global [2 x {CONSTRUCTOR_TYPE}] [{CONSTRUCTOR_TYPE} {{ i32 65535, ptr @init, ptr null }}, {HIP_CONSTRUCTOR}]
define internal void @stub() {{ call void @launch(ptr @k) }}
define internal void @init() {{ ret void }}
define void @large() comdat($group) {{ call void @stub() {padding}}}
declare void @launch(ptr)
define internal void @__hip_register_globals() {{ call void @register(ptr @k, ptr @0) }}
define internal void @__hip_module_ctor() {{ call void @__hip_register_globals(ptr @1) }}
{more}"#
        )
    }

    #[test]
    fn the_registration_stands_apart() {
        let cut = partition_host(&module("")).unwrap();
        let all = [cut.parts.join("---\n"), cut.registration(b"\"\n").unwrap()].join("---\n");
        assert_eq!(Vec::from_iter(cut.promoted), ["k"]);
        insta::assert_snapshot!(all.replace(&"\n".repeat(GROUP_LINES as usize), ""), @r#"
        @k = hidden constant ptr @stub
        @guard = linkonce_odr global i8 0, comdat($group)
        define internal void @stub() { call void @launch(ptr @k) }
        define void @large() comdat($group) { call void @stub() }
        $group = comdat any
        declare void @launch(ptr)
        module asm ".globl _ZSt21ios_base_library_initv"
        ---
        @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @init, ptr null }]
        define internal void @init() { ret void }
        ---
        @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @__hip_module_ctor, ptr null }]
        define internal void @__hip_module_ctor() { call void @__hip_register_globals(ptr @.anonymous.0) }
        define internal void @__hip_register_globals() { call void @register(ptr @k, ptr @.anonymous.1) }
        @.anonymous.0 = private constant [2 x i8] c"\22\0A", section ".hip_fatbin"
        @k = external dso_local global i8
        @.anonymous.1 = private unnamed_addr constant [2 x i8] c"k\00"
        "#);
    }

    #[test]
    fn an_unrelated_function_leaves_a_large_part_alone() {
        let first = |more| partition_host(&module(more)).unwrap().parts.remove(0);
        assert_eq!(first(""), first("define void @other() { call void @launch(ptr null) }"));
    }

    #[test]
    fn what_a_program_may_compare_or_walk_stays_together() {
        let padding = "\n".repeat(GROUP_LINES as usize);
        for (shared, mention) in [("", "ptr @0"), ("section \"table\"", "")] {
            let function =
                |name| format!("define void @{name}() {shared} {{ {mention} {padding}}}\n");
            let parts = partition_host(&module(&(function("f") + &function("g")))).unwrap().parts;
            assert!(
                parts.iter().any(|part| part.contains("@f(") && part.contains("@g(")),
                "{shared}"
            );
        }
    }

    #[test]
    fn a_file_with_no_kernels_has_no_registration() {
        let cut = partition_host("define void @f() { ret void }").unwrap();
        assert_eq!((cut.parts.len(), cut.registration(b"")), (1, None));
    }

    #[test]
    fn what_ties_the_whole_object_keeps_it_whole() {
        for tie in [
            "define void @f() { call void @__hip_module_ctor() }",
            r#"module asm "nop""#,
            r#"define void @f() { call void asm "lea stub(%rip), %rax", ""() }"#,
            r#"@entry = internal global ptr @init, section ".init_array.5""#,
        ] {
            assert!(partition_host(&module(tie)).is_none(), "{tie}");
        }
    }
}
