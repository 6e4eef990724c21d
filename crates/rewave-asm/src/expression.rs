//! Expressions, held in postfix order so that evaluating one needs no recursion.

/// An index into the table of symbols.
pub(crate) type Symbol = usize;

#[derive(Clone, Debug, Default)]
pub(crate) struct Expression(pub(crate) Vec<Step>);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Step {
    Number(i64),
    /// With the relocation that its `@` suffix asks for.
    Symbol(Symbol, Option<u32>),
    Unary(u8),
    Binary(&'static str),
    Call(&'static str, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Number(i64),
    /// The symbol is a label, or is not defined.
    Address {
        symbol: Symbol,
        addend: i64,
        relocation: Option<u32>,
    },
}

impl Expression {
    pub(crate) fn address(symbol: Symbol, relocation: u32, addend: i64) -> Expression {
        let symbol = Step::Symbol(symbol, Some(relocation));
        Expression(vec![symbol, Step::Number(addend), Step::Binary("+")])
    }

    /// Those whose values were not yet numbers when it was read.
    pub(crate) fn symbols(&self) -> impl Iterator<Item = Symbol> {
        self.0.iter().filter_map(|step| match *step {
            Step::Symbol(symbol, _) => Some(symbol),
            _ => None,
        })
    }

    /// Whether it is more than a name with signs before it, which may as well be a register.
    pub(crate) fn is_compound(&self) -> bool {
        self.0.iter().any(|step| !matches!(step, Step::Symbol(_, None) | Step::Unary(_)))
    }
}
