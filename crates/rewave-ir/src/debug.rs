//! What people call a value, and where in the source it comes from. Both are read from the text when
//! they are wanted, since the model holds neither.

use smol_str::SmolStr;

use crate::{
    ModuleScope,
    lexer::{Kind, Lexer, Token},
};

/// Longer chains of inlined calls or of scopes are cut off.
const MOST_LINKS: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    pub file: SmolStr,
    pub line: u32,
    pub column: u32,
    pub function: Option<SmolStr>,
}

/// The `%name` that starts `text`.
pub fn value_name(text: &str) -> Option<String> {
    let token = Lexer::at(text, 0).next();
    (token.kind == Kind::Local).then(|| format!("%{}", token.name()))
}

/// Whether a definition is of a node such as `!DILocation(..)`. A function's IR and errors never
/// depend on any more of its text than that.
pub fn is_debug_node(definition: &str) -> bool {
    let mut lexer = Lexer::at(definition, 0);
    let _name_and_equals = [lexer.next(), lexer.next()];
    let mut token = lexer.next();
    if token.is_word("distinct") {
        token = lexer.next();
    }
    token.kind == Kind::Metadata && token.text.starts_with("DI")
}

/// The place that a `DILocation` or `DISubprogram` names, then each call that it was inlined
/// through, outwards.
pub fn source_lines(location: u32, scope: &dyn ModuleScope) -> Vec<SourceLine> {
    let field = |node: u32, name: &str| field(scope.metadata_definition(node)?, name);
    let number = |node, name: &str| u32::try_from(field(node, name)?.number()?).ok();
    let chain = |first: Option<u32>, link: &'static str| {
        std::iter::successors(first, move |&node| number(node, link)).take(MOST_LINKS)
    };
    let line = |location: u32| {
        let mut scopes = chain(Some(location), "scope");
        let file = scopes.clone().find_map(|scope| field(number(scope, "file")?, "filename"))?;
        Some(SourceLine {
            file: file.name().trim_start_matches("./").into(),
            line: number(location, "line").filter(|&line| line > 0)?,
            column: number(location, "column").unwrap_or(0),
            function: scopes.find_map(|scope| field(scope, "name")).map(|name| name.name().into()),
        })
    };
    chain(Some(location), "inlinedAt").filter_map(line).collect()
}

/// The first token of a field's value, in the definition of a node.
pub(crate) fn field<'a>(node: &'a str, name: &str) -> Option<Token<'a>> {
    let mut lexer = Lexer::at(node, 0);
    let mut tokens = std::iter::from_fn(|| Some(lexer.next()).filter(|it| it.kind != Kind::End));
    tokens.find(|token| token.kind == Kind::Label && token.text == name).and(tokens.next())
}

/// Whether a token is the name of a field that holds a source line.
pub(crate) fn names_line(token: Token<'_>) -> bool {
    token.kind == Kind::Label && matches!(token.text, "line" | "scopeLine")
}

/// The name of a scope's file, as it is spelled between its quotes.
pub(crate) fn file_of<'a>(scope: u32, node: impl Fn(u32) -> Option<&'a str>) -> Option<&'a str> {
    let file = u32::try_from(field(node(scope)?, "file")?.number()?).ok()?;
    Some(field(node(file)?, "filename")?.text.trim_matches('"'))
}
