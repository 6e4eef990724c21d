//! Cuts a device's module. Each part holds some kernels with all that they reach.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::{
    groups::{Piece, group},
    symbols::{self, Symbol, Symbols},
};
use crate::slice::{Slice, anonymous_slice};

/// What the compiler makes of the functions that are not kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Linking {
    /// All become internal, as in HIP, so each part may have a copy of its own.
    Internalised,
    /// Each keeps its linkage.
    Kept,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// A kernel, or anything else of which there must be exactly one. All that reach it stay together.
    Unique,
    /// A variable of which the linker keeps one, however many parts define it.
    Merged,
    /// A declaration, an internal function, LDS, or a constant whose address means nothing.
    Copyable,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Partition {
    /// Each is a module whose text stays the same while the others change.
    pub parts: Vec<Slice>,
    /// The functions whose addresses are taken. The parts are right only if the optimiser removes
    /// all of these, since a call through a pointer needs the resources of all that it may lead to.
    pub addressed: BTreeSet<String>,
}

/// `None` if a kernel's code may depend on what it does not name: there are aliases, constructors,
/// debug information beyond lines or assembly that leaves state, or `printf` has a table.
pub fn partition(module: &str, linking: Linking) -> Option<Partition> {
    let items = symbols::items(module)?;
    if items.iter().any(|item| item.key.is_none()) || module.contains("emissionKind: FullDebug") {
        return None;
    }
    let symbols = Symbols::read(module, &items)?;
    let mut roles: Vec<_> =
        symbols.all.iter().map(|it| role(it, linking)).collect::<Option<_>>()?;
    for function in lasting_functions(&symbols) {
        roles[function] = Role::Unique;
    }
    let mut groups = group(pieces(&symbols.all, &roles));
    if groups.is_empty() {
        groups.push(Vec::new());
    }
    let write = |roots: &Vec<usize>| {
        let keys = symbols.keys(&closure(&symbols.all, roots));
        anonymous_slice(keys, |key| symbols.texts.get(&key).copied())
    };
    let addressed = symbols.all.iter().filter(|it| it.is_function() && it.is_addressed);
    Some(Partition {
        parts: groups.iter().map(write).collect(),
        addressed: addressed.map(|function| function.name.into()).collect(),
    })
}

fn role(symbol: &Symbol<'_>, linking: Linking) -> Option<Role> {
    // A private function leaves no name in an object to show that it is still there.
    let is_untraceable = symbol.is_function() && symbol.is_addressed && symbol.has("private");
    let is_global_list = matches!(symbol.name, "llvm.global_ctors" | "llvm.global_dtors");
    // The optimiser numbers the formats of this function through the module.
    let has_table = symbol.name == "printf" && symbol.is_declaration();
    if is_untraceable || is_global_list || has_table || symbol.has("alias") || symbol.has("ifunc") {
        return None;
    }
    if symbol.is_declaration() || symbol.is_lds() || symbol.is_literal() {
        return Some(Role::Copyable);
    }
    if symbol.is_function() {
        let is_internal = linking == Linking::Internalised || symbol.is_local();
        let is_copyable = is_internal && !symbol.has("amdgpu_kernel");
        return Some(if is_copyable { Role::Copyable } else { Role::Unique });
    }
    let is_merged = symbol.has("linkonce_odr") || symbol.has("weak_odr");
    Some(if is_merged { Role::Merged } else { Role::Unique })
}

/// The functions that will not be inlined. LLVM fits each to all its callers, in its budget of registers
/// above all, so those must be in one part.
///
/// The libraries' own, such as `__assert_fail`, are left out. They are small, and would tie every kernel.
fn lasting_functions(symbols: &Symbols<'_>) -> Vec<usize> {
    let edges =
        |symbol: &Symbol<'_>| Vec::from_iter(symbol.mentions.iter().map(|&other| other as u32));
    let components = rewave_graph::Components::new(&Vec::from_iter(symbols.all.iter().map(edges)));
    let mut lasting = Vec::new();
    for component in 0..components.count() {
        for &member in components.members(component) {
            let function = &symbols.all[member as usize];
            if !function.has("define") || function.name.starts_with("__") {
                continue;
            }
            let is_recursive = components.is_cycle(component) || function.mentions_itself;
            if is_recursive || symbols.is_marked_noinline(function) {
                lasting.push(member as usize);
            }
        }
    }
    lasting
}

/// A piece's lines are those of each root with all that it reaches.
fn pieces<'a>(symbols: &[Symbol<'a>], roles: &[Role]) -> Vec<Piece<'a>> {
    let with_role = |role| (0..symbols.len()).filter(move |&symbol| roles[symbol] == role);
    let lines = Vec::from_iter(symbols.iter().map(Symbol::lines));
    let mut root_lines = vec![0; symbols.len()];
    let mut is_held = vec![false; symbols.len()];
    // With edges both ways between roots of which one reaches the other, components are pieces.
    let mut ties = vec![Vec::new(); symbols.len()];
    // The host may name a variable that no kernel does.
    for root in with_role(Role::Unique).chain(with_role(Role::Merged)) {
        if roles[root] == Role::Merged && is_held[root] {
            continue;
        }
        for member in closure(symbols, &[root]) {
            root_lines[root] += lines[member];
            is_held[member] = true;
            if roles[member] == Role::Unique {
                ties[root].push(member as u32);
                ties[member].push(root as u32);
            }
        }
    }
    let components = rewave_graph::Components::new(&ties);
    let piece = |component| {
        let mut roots = Vec::from_iter(components.members(component).iter().map(|&it| it as usize));
        // A precompiled header changes the order of the module.
        roots.sort_unstable_by_key(|&root| symbols[root].name);
        let lines = roots.iter().map(|&root| root_lines[root]).sum();
        Piece { name: symbols[roots[0]].name, roots, lines }
    };
    // Every other symbol is a component too.
    (0..components.count()).map(piece).filter(|piece| piece.lines > 0).collect()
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        partition::groups::GROUP_LINES,
        split::{Key, split},
    };

    fn partition(module: &str) -> Option<Partition> {
        super::partition(module, Linking::Internalised)
    }

    fn texts(module: &str) -> Vec<String> {
        partition(module).unwrap().parts.into_iter().map(|part| part.text).collect()
    }

    /// A kernel that is large enough to end a part.
    fn kernel(name: &str, body: &str) -> String {
        let padding = "\n".repeat(GROUP_LINES as usize);
        format!("define amdgpu_kernel void @{name}() {{\n  {body}{padding}\n  ret void\n}}\n")
    }

    /// For each part, the symbols that it has.
    fn names(module: &str) -> Option<Vec<String>> {
        names_with(module, Linking::Internalised)
    }

    fn names_with(module: &str, linking: Linking) -> Option<Vec<String>> {
        let of_part = |part: &Slice| {
            let keys = split(&part.text).into_iter().filter_map(|item| match item.key? {
                Key::Symbol(name) => Some(name.to_string()),
                _ => None,
            });
            Vec::from_iter(keys).join(" ")
        };
        Some(super::partition(module, linking)?.parts.iter().map(of_part).collect())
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
            assert_eq!(names(&module(unique)).unwrap(), ["a b v f"], "{unique}");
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
            "@0 = constant i8 0",
            "declare i32 @printf(ptr addrspace(4), ...)",
            "module asm \"s_nop 0\"",
            "!llvm.printf.fmts = !{!0}",
            "!0 = distinct !DICompileUnit(emissionKind: FullDebug)",
            "!unheard.of = !{!0}",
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
        assert_eq!(texts(&module(3)), texts(&module(7)));
        insta::assert_snapshot!(texts(&module(3)).concat().replace(&"\n".repeat(GROUP_LINES as usize), ""), @r#"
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

    #[test]
    fn a_numbered_type_is_told_from_a_value() {
        let module = "%0 = type { i32 }\ndefine amdgpu_kernel void @a(ptr byref(%0) %1) {
            %0 = getelementptr inbounds %0, ptr %0, i32 0
            %2 = phi %0 [ %0, %0 ]
            store %0 %0, ptr %0
            atomicrmw add ptr %0, i8 %0 acquire
            ret i8 %0\n}";
        insta::assert_snapshot!(texts(module).concat(), @r#"
        %.anonymous.0 = type { i32 }
        define amdgpu_kernel void @a(ptr byref(%.anonymous.0) %1) {
         %0 = getelementptr inbounds %.anonymous.0, ptr %0, i32 0
         %2 = phi %.anonymous.0 [ %0, %0 ]
         store %.anonymous.0 %0, ptr %0
         atomicrmw add ptr %0, i8 %0 acquire
         ret i8 %0
         }
        "#);
    }

    #[test]
    fn the_callers_of_a_function_that_is_not_inlined_stay_together() {
        let names = |name: &str, rest: &str| {
            let call = format!("call void @{name}()");
            let function =
                format!("define void @{name}() {rest}\nattributes #0 = {{ noinline }}\n");
            names(&(kernel("a", &call) + &kernel("b", &call) + &function)).unwrap()
        };
        assert_eq!(names("f", "#0 { ret void }"), ["a b f"]);
        assert_eq!(names("f", "{ call void @f() }"), ["a b f"]);
        assert_eq!(names("__assert_fail", "#0 { ret void }").len(), 2);
    }

    #[test]
    fn a_function_that_stays_visible_is_in_one_part() {
        let kernels = kernel("a", "call void @f()") + &kernel("b", "call void @f()");
        let names = |linkage| {
            let module = format!("define {linkage} void @f() {{ ret void }}\n{kernels}");
            names_with(&module, Linking::Kept).unwrap()
        };
        assert_eq!(names("internal"), ["a f", "b f"]);
        assert_eq!(names("linkonce_odr"), ["a b f"]);
    }

    #[test]
    fn a_part_does_not_change_when_its_lines_move() {
        let module = |first: u32, second: u32| {
            format!(
                "source_filename = \"k.hip\"
                 define amdgpu_kernel void @a() !dbg !1 {{ ret void, !dbg !2 }}
                 !0 = !DIFile(filename: \"./k.hip\", checksumkind: CSK_MD5, checksum: \"{first}\")
                 !1 = distinct !DISubprogram(file: !0, line: {first}, scopeLine: {first})
                 !2 = !DILocation(line: {second}, column: 3, scope: !1)"
            )
        };
        assert_eq!(texts(&module(1, 2)), texts(&module(30, 50)));
        let Slice { origins, .. } = partition(&module(30, 50)).unwrap().parts.remove(0);
        assert_eq!([0, 1, 2].map(|line| origins.line(line)), [0, 30, 50]);
        assert_eq!(origins.distance_from(48), Some(2));
    }
}
