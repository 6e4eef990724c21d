//! A whole module parsed in one go, for tests and tools that need no incrementality.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::{
    Architecture, Attributes, Declaration, DeclarationKind, Error, Function, Lookup, ModuleScope,
    Reference, SymbolFacts, check_item, parse_attribute_group, parse_declaration, parse_function,
    parse_triple,
    split::{Key, split},
};

#[derive(Debug, Default)]
pub struct Module {
    /// Those without errors, in the order of the text.
    pub functions: Vec<Function>,
    pub declarations: FxHashMap<SmolStr, Declaration>,
    pub facts: FxHashMap<SmolStr, SymbolFacts>,
    /// With offsets into the whole text.
    pub errors: Vec<Error>,
}

#[derive(Default)]
struct Scope<'a> {
    texts: FxHashMap<Key, &'a str>,
    groups: FxHashMap<u32, Attributes>,
    architecture: Architecture,
}

impl ModuleScope for Scope<'_> {
    fn type_definition(&self, name: &str) -> Option<&str> {
        self.texts.get(&Key::Type(name.into())).copied()
    }

    fn metadata_definition(&self, id: u32) -> Option<&str> {
        self.texts.get(&Key::Metadata(id)).copied()
    }

    fn attribute_group(&self, id: u32) -> Option<&Attributes> {
        self.groups.get(&id)
    }

    fn architecture(&self) -> Architecture {
        self.architecture
    }
}

impl Module {
    pub fn parse(text: &str) -> Self {
        let items = split(text);
        let mut scope = Scope::default();
        let mut module = Self::default();
        for item in &items {
            if item.key == Some(Key::Triple) {
                let triple = parse_triple(item.text(text)).unwrap_or_default();
                scope.architecture = Architecture::of_triple(&triple);
            }
            if let Some(Key::AttributeGroup(id)) = item.key {
                let group = parse_attribute_group(item.text(text), &scope);
                scope.groups.extend(group.map(|group| (id, group)));
            }
            scope.texts.extend(item.key.clone().map(|key| (key, item.text(text))));
        }

        let mut symbols = Vec::new();
        for item in &items {
            let Some(Key::Symbol(name)) = &item.key else {
                module.report(item.span.start, check_item(item.text(text), &scope));
                continue;
            };
            let parsed = parse_declaration(item.text(text), &scope);
            module.report(item.span.start, parsed.errors);
            module.declarations.extend(parsed.value.map(|value| (name.clone(), value)));
            symbols.push((name, item, parsed.references));
        }

        for (name, item, mut references) in symbols {
            let start = item.span.start;
            let mut function = None;
            let Some(declaration) = module.declarations.get(name) else { continue };
            let resolved = declaration.resolve(|name| module.declarations.get(name));
            module.facts.extend(resolved.map(|resolved| (name.clone(), resolved.facts)));
            if let DeclarationKind::Function { has_body: true, .. } = declaration.kind {
                let (parsed, _) = parse_function(item.text(text), &scope);
                module.report(start, parsed.errors);
                function = parsed.value;
                references = parsed.references;
            }
            let faults: Vec<_> =
                references.iter().filter_map(|each| module.check(each, &scope)).collect();
            if faults.is_empty() {
                module.functions.extend(function);
            }
            module.report(start, faults);
        }
        module.errors.sort_by_key(|error| error.offset);
        module
    }

    fn check(&self, reference: &Reference, scope: &Scope<'_>) -> Option<Error> {
        reference.check(match self.declarations.get(&reference.name) {
            Some(declaration) => Lookup::Found { address_space: declaration.address_space() },
            None if scope.texts.contains_key(&Key::Symbol(reference.name.clone())) => {
                Lookup::Broken
            }
            None => Lookup::Undefined,
        })
    }

    fn report(&mut self, start: u32, errors: impl IntoIterator<Item = Error>) {
        let placed =
            errors.into_iter().map(|error| Error { offset: start + error.offset, ..error });
        self.errors.extend(placed);
    }
}
