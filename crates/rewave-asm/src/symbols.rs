//! Labels and assigned names.

use rewave_object::write::{Linkage, Visibility};
use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};

use crate::{
    Assembler, Result,
    expression::{Expression, Symbol, Value},
    text,
};

/// Predefined: one past the highest register of each kind that instructions have named so far.
pub(crate) const NEXT_FREE_VGPR: Symbol = 0;
pub(crate) const NEXT_FREE_SGPR: Symbol = 1;
pub(crate) const PREDEFINED: [&str; 5] = [
    ".amdgcn.next_free_vgpr",
    ".amdgcn.next_free_sgpr",
    ".amdgcn.gfx_generation_number",
    ".amdgcn.gfx_generation_minor",
    ".amdgcn.gfx_generation_stepping",
];

pub(crate) struct SymbolData {
    pub(crate) name: SmolStr,
    pub(crate) definition: Definition,
    /// Where it is defined, or else first mentioned.
    pub(crate) at: u32,
    pub(crate) linkage: Option<Linkage>,
    pub(crate) visibility: Visibility,
    pub(crate) is_function: bool,
    pub(crate) size: Option<(Expression, u32)>,
}

pub(crate) enum Definition {
    None,
    Label {
        section: usize,
        offset: u64,
    },
    Value(Value),
    /// An expression that mentions what is defined later.
    Pending(Expression),
}

pub(crate) struct Symbols {
    pub(crate) all: Vec<SymbolData>,
    by_name: FxHashMap<SmolStr, Symbol>,
    /// How often each numbered label has been defined.
    numbered: FxHashMap<u32, u32>,
}

impl Symbols {
    pub(crate) fn new() -> Symbols {
        let (all, by_name, numbered) = Default::default();
        let mut symbols = Symbols { all, by_name, numbered };
        PREDEFINED.iter().for_each(|name| _ = symbols.get(name, 0));
        symbols
    }

    /// The three numbers are those in the processor's name, as in gfx-9-0-a.
    pub(crate) fn predefine(&mut self, target: rewave_isa::Target) {
        let digits = target.name().trim_start_matches("gfx");
        let (major, rest) = digits.split_at(digits.len() - 2);
        let numbers = [("0", 10), ("0", 10), (major, 10), (&rest[..1], 16), (&rest[1..], 16)];
        for (data, (digits, radix)) in self.all.iter_mut().zip(numbers) {
            let number = i64::from_str_radix(digits, radix).unwrap_or(0);
            data.definition = Definition::Value(Value::Number(number));
        }
    }

    pub(crate) fn get(&mut self, name: &str, at: u32) -> Symbol {
        if let Some(&symbol) = self.by_name.get(name) {
            return symbol;
        }
        self.by_name.insert(name.into(), self.all.len());
        self.all.push(SymbolData {
            name: name.into(),
            definition: Definition::None,
            at,
            linkage: None,
            visibility: Visibility::Default,
            is_function: false,
            size: None,
        });
        self.all.len() - 1
    }

    /// The last or the next label of this number.
    pub(crate) fn numbered(&mut self, number: u32, is_next: bool, at: u32) -> Symbol {
        let count = self.numbered.get(&number).unwrap_or(&0) + u32::from(is_next);
        self.get(&format_smolstr!(".L{number} ({count})"), at)
    }

    pub(crate) fn is_defined(&self, name: &str) -> bool {
        self.by_name
            .get(name)
            .is_some_and(|&it| !matches!(self.all[it].definition, Definition::None))
    }

    pub(crate) fn value(&self, symbol: Symbol) -> Value {
        match self.all[symbol].definition {
            Definition::Value(value) => value,
            _ => Value::Address { symbol, addend: 0, relocation: None },
        }
    }

    /// The section and offset of an address near a label.
    pub(crate) fn place(&self, value: Value) -> Option<(usize, i64)> {
        let Value::Address { symbol, addend, relocation: None } = value else { return None };
        let Definition::Label { section, offset } = self.all[symbol].definition else {
            return None;
        };
        Some((section, addend.wrapping_add(offset as i64)))
    }

    pub(crate) fn number(&self, value: Value) -> Result<i64> {
        match value {
            Value::Number(number) => Ok(number),
            Value::Address { symbol, .. } => {
                let SymbolData { name, definition, .. } = &self.all[symbol];
                Err(match definition {
                    Definition::None => format!("`{name}` is not defined"),
                    Definition::Pending(_) => format!("the value of `{name}` is not known here"),
                    _ => format!("`{name}` is an address, and a number is needed"),
                })
            }
        }
    }

    pub(crate) fn raise(&mut self, symbol: Symbol, least: i64) {
        if let Definition::Value(Value::Number(value)) = &mut self.all[symbol].definition {
            *value = least.max(*value);
        }
    }
}

impl Assembler<'_> {
    pub(crate) fn label(&mut self, name: &str) -> Result<()> {
        let symbol = match name.parse() {
            Ok(number) => {
                *self.symbols.numbered.entry(number).or_default() += 1;
                self.symbols.numbered(number, false, self.at)
            }
            Err(_) => self.symbols.get(name, self.at),
        };
        let (section, offset) = self.position();
        let data = &mut self.symbols.all[symbol];
        if !matches!(data.definition, Definition::None) {
            return Err(format!("`{name}` is defined twice"));
        }
        (data.definition, data.at) = (Definition::Label { section, offset }, self.at);
        Ok(())
    }

    /// A new label at the current position.
    pub(crate) fn here(&mut self) -> Symbol {
        let symbol = self.symbols.get(&format!(".L ({})", self.symbols.all.len()), self.at);
        let (section, offset) = self.position();
        self.symbols.all[symbol].definition = Definition::Label { section, offset };
        symbol
    }

    pub(crate) fn assign(&mut self, name: &str, text: &str) -> Result<()> {
        if self.sections.is_debug() {
            return Ok(());
        }
        let expression = self.expression(text)?;
        let share = text.trim_start().trim_start_matches("max(");
        if let (true, Ok(share)) = (name.contains('.'), text::word(share).0.parse()) {
            self.image.own_shares.insert(name.trim_start_matches(".L").into(), share);
        }
        let is_known =
            expression.symbols().all(|it| self.symbols.place(self.symbols.value(it)).is_some());
        let definition = if is_known {
            Definition::Value(self.evaluate(&expression)?)
        } else {
            Definition::Pending(expression)
        };
        let symbol = self.symbols.get(name, self.at);
        let data = &mut self.symbols.all[symbol];
        if matches!(data.definition, Definition::Label { .. }) {
            return Err(format!("`{name}` is a label already"));
        }
        (data.definition, data.at) = (definition, self.at);
        Ok(())
    }

    /// Changes each symbol of a list.
    pub(crate) fn mark(&mut self, names: &str, change: impl Fn(&mut SymbolData)) -> Result<()> {
        for name in text::list(names) {
            let symbol = self.symbols.get(&text::only_name(name)?, self.at);
            change(&mut self.symbols.all[symbol]);
        }
        Ok(())
    }
}
