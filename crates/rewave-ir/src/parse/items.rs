//! Parses the item of a symbol.

use super::{
    Parser,
    parsed::{Parsed, Positions},
    scope::ModuleScope,
};
use crate::{
    Declaration, DeclarationKind, Error, Function, Prototype, Variable, lexer::Kind, limits, verify,
};

/// Parses and verifies a `define`.
pub fn parse_function(text: &str, scope: &dyn ModuleScope) -> (Parsed<Function>, Positions) {
    let mut parser = Parser::new(text, scope);
    let mut function = parser.recover(Parser::function).flatten();
    if let Some(parsed) = &function {
        let faults = verify::verify_parsed(parsed);
        if !faults.is_empty() {
            function = None;
        }
        let place = |(value, message)| Error::new(parser.positions.of(value), message);
        parser.errors.extend(faults.into_iter().take(limits::ERRORS_PER_FUNCTION).map(place));
        // Whatever follows the closing brace is no fault of the function.
        parser.recover(Parser::expect_end);
    }
    let mut positions = std::mem::take(&mut parser.positions);
    positions.values.shrink_to_fit();
    (parser.finish(function), positions)
}

/// Parses a variable, an alias, a `declare`, or a `define` up to its body. Errors in the last are
/// left for [`parse_function`] to report.
pub fn parse_declaration(text: &str, scope: &dyn ModuleScope) -> Parsed<Declaration> {
    let mut parser = Parser::new(text, scope);
    if parser.token.kind == Kind::Global {
        let declaration = parser.recover(Parser::variable_or_alias);
        return parser.finish(declaration);
    }
    let has_body = parser.token.is_word("define");
    // Callers can still be compiled against a function whose header is being typed.
    let declaration = parser.recover(Parser::function_declaration).unwrap_or_else(|| {
        let (kernel, unused_inputs, traits, target) = Default::default();
        let kind = DeclarationKind::Function { kernel, unused_inputs, traits, has_body, target };
        Declaration { kind, ..Declaration::default() }
    });
    if has_body {
        parser.errors.clear();
    }
    parser.finish(Some(declaration))
}

/// A variable with its types. `None` for any other item, or if [`parse_declaration`] finds errors.
pub fn parse_variable(text: &str, scope: &dyn ModuleScope) -> Option<Variable> {
    let mut parser = Parser::new(text, scope);
    let declaration = parser.variable_or_alias().ok()?;
    let DeclarationKind::Variable { facts, initializer: image } = declaration.kind else {
        return None;
    };
    let Parser { variable_contents, types, values, globals, .. } = parser;
    let (ty, initializer) = variable_contents?;
    let linkage = declaration.linkage;
    Some(Variable { linkage, facts, ty, initializer, image, types, values, globals })
}

/// The header of a `declare` or a `define`, if it has no errors.
pub fn parse_prototype(text: &str, scope: &dyn ModuleScope) -> Option<Prototype> {
    let mut parser = Parser::new(text, scope);
    Some(Prototype { signature: parser.signature().ok()?, types: parser.types })
}
