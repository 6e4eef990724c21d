//! Reads the operands of hints' nodes, within one function's budget.
//!
//! Any number of functions may lead to one large node, so each may read only in proportion to its
//! own attachments. The budget counts tokens, since bytes would depend on how nodes are numbered.

use smallvec::SmallVec;

use super::scope::ModuleScope;
use crate::{
    lexer::{Kind, Lexer, Token},
    limits,
};

/// A mention of a node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Node<'a> {
    Numbered(u32),
    /// The text of one that is written in place.
    Inline(&'a str),
}

#[derive(Clone, Copy)]
pub(super) enum Operand<'a> {
    Node(Node<'a>),
    String(Token<'a>),
    Int(u64),
    /// Such as `null`, or a `!DILocation(..)` that is written in place.
    Other,
}

/// A node's operands. Those that are nodes have not been read.
pub(super) struct Tuple<'a> {
    /// Whether it is marked so, or starts by naming itself.
    pub(super) is_distinct: bool,
    pub(super) operands: SmallVec<[Operand<'a>; 8]>,
}

pub(super) struct TupleReader<'a> {
    scope: &'a dyn ModuleScope,
    tokens_left: usize,
}

impl<'a> TupleReader<'a> {
    pub(super) fn new(scope: &'a dyn ModuleScope) -> Self {
        Self { scope, tokens_left: limits::HINT_TOKENS }
    }

    pub(super) fn allow_for_attachment(&mut self) {
        self.tokens_left = self.tokens_left.saturating_add(limits::HINT_TOKENS_PER_ATTACHMENT);
    }

    /// Up to `most` operands. `None` if it is no tuple, or if the budget ends before they do.
    pub(super) fn read(&mut self, node: Node<'a>, most: usize) -> Option<Tuple<'a>> {
        let mut lexer = match node {
            Node::Inline(text) => Lexer::at(text, 0),
            Node::Numbered(id) => {
                let mut lexer = Lexer::at(self.scope.metadata_definition(id)?, 0);
                let _name_and_equals = [short_token(&mut lexer)?, short_token(&mut lexer)?];
                lexer
            }
        };
        // The opening is free, so that nothing depends on the text of a debug node.
        let mut token = short_token(&mut lexer)?;
        let is_marked = token.is_word("distinct");
        if is_marked {
            token = short_token(&mut lexer)?;
        }
        if token.kind != Kind::Punctuation(b'!')
            || short_token(&mut lexer)?.kind != Kind::Punctuation(b'{')
        {
            return None;
        }
        let mut operands = SmallVec::new();
        let mut is_last = false;
        while !is_last && operands.len() < most {
            let first = self.token(&mut lexer)?;
            if first.kind == Kind::Punctuation(b'}') {
                break;
            }
            let (operand, end) = self.operand(&mut lexer, first)?;
            operands.push(operand);
            is_last = end.kind == Kind::Punctuation(b'}');
        }
        let names_itself = matches!(operands.first(), Some(&Operand::Node(first)) if first == node);
        Some(Tuple { is_distinct: is_marked || names_itself, operands })
    }

    /// The operand that starts with `first`, which has just been read, and the `,` or `}` after it.
    fn operand(
        &mut self,
        lexer: &mut Lexer<'a>,
        first: Token<'a>,
    ) -> Option<(Operand<'a>, Token<'a>)> {
        let mut last = first;
        let mut count = 0;
        let mut open = 0u32;
        let mut token = first;
        loop {
            match token.kind {
                Kind::Punctuation(b',' | b'}') if open == 0 => break,
                Kind::Punctuation(b'(' | b'{' | b'[' | b'<') => open += 1,
                Kind::Punctuation(b')' | b'}' | b']' | b'>') => open = open.checked_sub(1)?,
                _ => {}
            }
            last = token;
            count += 1;
            token = self.token(lexer)?;
        }
        let operand = match (first.kind, count) {
            (Kind::Metadata, 1) if first.is_quoted() => Some(Operand::String(first)),
            (Kind::Metadata, 1) => {
                let id = first.number().and_then(|id| id.try_into().ok());
                id.map(|id| Operand::Node(Node::Numbered(id)))
            }
            (Kind::Word, 2) if first.text.starts_with('i') => integer(last).map(Operand::Int),
            (Kind::Punctuation(b'!'), _) => {
                let text = &lexer.text[first.start as usize..token.start as usize];
                Some(Operand::Node(Node::Inline(text)))
            }
            _ => None,
        };
        Some((operand.unwrap_or(Operand::Other), token))
    }

    /// Pays for a token. A string may be copied, so it costs by its length.
    fn token(&mut self, lexer: &mut Lexer<'a>) -> Option<Token<'a>> {
        let token = short_token(lexer)?;
        let extra =
            if token.is_quoted() { token.text.len() / limits::HINT_STRING_BYTES } else { 0 };
        self.tokens_left = self.tokens_left.checked_sub(1 + extra)?;
        Some(token)
    }
}

/// The next token, unless the text ends or the token is too far to look for its end.
fn short_token<'a>(lexer: &mut Lexer<'a>) -> Option<Token<'a>> {
    let end = lexer.text.floor_char_boundary(lexer.position + limits::HINT_TOKEN_BYTES);
    let mut window = Lexer::at(&lexer.text[..end], lexer.position);
    let token = window.next();
    lexer.position = window.position;
    let may_be_cut = window.position == end && end < lexer.text.len();
    if may_be_cut || matches!(token.kind, Kind::End | Kind::Unterminated) {
        return None;
    }
    Some(token)
}

fn integer(token: Token<'_>) -> Option<u64> {
    match token.kind {
        Kind::Number => token.number(),
        _ if token.is_word("true") => Some(1),
        _ if token.is_word("false") => Some(0),
        _ => None,
    }
}
