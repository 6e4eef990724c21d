//! The end of the file: gives symbols their values, and fills in what referred to them.

use rewave_object::{
    image::{self, Relocation, SymbolValue, relocation},
    write::Linkage,
};

use crate::{
    Assembled, Assembler, Result,
    expression::{Expression, Symbol, Value},
    symbols::{Definition, PREDEFINED},
};

pub(crate) struct Fixup {
    pub(crate) section: usize,
    pub(crate) offset: u64,
    pub(crate) field: Field,
    pub(crate) expression: Expression,
    pub(crate) at: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Field {
    /// Of so many bytes.
    Data(u8),
    Literal,
    WideLiteral,
    /// The distance in dwords from the next instruction.
    Branch,
}

impl Field {
    fn size(self) -> usize {
        match self {
            Field::Data(size) => size.into(),
            Field::Literal => 4,
            Field::WideLiteral => 8,
            Field::Branch => 2,
        }
    }

    /// The value's bytes, if it fits as a signed or an unsigned number.
    pub(crate) fn fit(self, value: i64) -> Result<[u8; 8]> {
        let bits = 8 * self.size();
        if (-1 << (bits - 1)..1 << bits).contains(&i128::from(value)) {
            return Ok(value.to_le_bytes());
        }
        Err(format!("{value} does not fit {bits} bits"))
    }
}

impl Assembler<'_> {
    pub(crate) fn finish(mut self) -> Assembled {
        if let Some(offset) = self.input.open_conditional() {
            self.at = offset;
            self.note(Err("there is no `.endif` for this".into()));
        }
        self.settle_symbols();
        for kernel in std::mem::take(&mut self.kernels) {
            let result = self.finish_descriptor(&kernel);
            self.note(result);
        }
        let mut is_relocated = vec![false; self.symbols.all.len()];
        for (index, fixup) in std::mem::take(&mut self.fixups).iter().enumerate() {
            self.at = fixup.at;
            let result = self.apply(index, fixup, &mut is_relocated);
            self.note(result);
        }

        let (mut numbers, mut definitions) = (vec![0; is_relocated.len()], Vec::new());
        for (symbol, &is_relocated) in is_relocated.iter().enumerate().skip(PREDEFINED.len()) {
            numbers[symbol] = definitions.len();
            if let Some(exported) = self.export(symbol, is_relocated) {
                self.image.symbols.push(exported);
                definitions.push(self.symbols.all[symbol].at);
            }
        }
        for section in &mut self.image.sections {
            section
                .relocations
                .iter_mut()
                .for_each(|it| it.symbol = it.symbol.map(|it| numbers[it]));
        }
        self.image.spread_sections();
        self.errors.sort_by_key(|error| error.offset);
        self.errors.dedup();
        Assembled { image: self.image, errors: self.errors, definitions }
    }

    /// Evaluates each pending symbol after those that it mentions, with an explicit stack.
    fn settle_symbols(&mut self) {
        let mut is_open = vec![false; self.symbols.all.len()];
        let mut stack: Vec<_> = (0..is_open.len()).rev().map(|symbol| (symbol, false)).collect();
        while let Some((symbol, is_ready)) = stack.pop() {
            let data = &self.symbols.all[symbol];
            let Definition::Pending(expression) = &data.definition else { continue };
            if !is_ready && !std::mem::replace(&mut is_open[symbol], true) {
                stack.push((symbol, true));
                stack.extend(expression.symbols().map(|mentioned| (mentioned, false)));
                continue;
            }
            let circular = || Err(format!("`{}` depends on itself", data.name));
            let value = if is_ready { self.evaluate(expression) } else { circular() };
            self.at = data.at;
            self.symbols.all[symbol].definition =
                Definition::Value(value.clone().unwrap_or(Value::Number(0)));
            self.note(value.map(drop));
        }
    }

    fn apply(&mut self, index: usize, fixup: &Fixup, is_relocated: &mut [bool]) -> Result<()> {
        let Fixup { section, offset, field, .. } = *fixup;
        let value = self.evaluate(&fixup.expression)?;
        let number = match (value, self.symbols.place(value)) {
            // The high half of a negative distance is shifted without its sign.
            (Value::Number(number), _) if field == Field::Literal => i64::from(number as u32),
            (Value::Number(number), _) => number,
            (_, Some((within, target))) if field == Field::Branch && within == section => {
                let distance = target.wrapping_sub(offset as i64 + 4) / 4;
                let far = |_| "this branch is too far from its label".to_owned();
                let distance = i16::try_from(distance).map_err(far)?;
                self.padding.note(self.image.target, index, distance)?;
                distance.into()
            }
            (Value::Address { symbol, addend, relocation: asked }, _) => {
                let data = &self.symbols.all[symbol];
                let is_missing = matches!(data.definition, Definition::None)
                    && (data.name.starts_with(".L") || field == Field::Branch);
                let kind = match (field, asked) {
                    _ if is_missing => return self.symbols.number(value).map(drop),
                    (Field::Branch, None) => relocation::REL16,
                    (Field::Data(8), None) => relocation::ABS64,
                    (Field::Data(4), None) => relocation::ABS32,
                    (Field::Literal, None) => relocation::REL32,
                    (Field::WideLiteral, None) => relocation::REL64,
                    (_, Some(kind @ (relocation::ABS64 | relocation::REL64)))
                        if field.size() == 8 =>
                    {
                        kind
                    }
                    (_, Some(relocation::ABS64 | relocation::REL64)) => {
                        return Err("a 64-bit address does not fit here".into());
                    }
                    (_, Some(kind)) if field.size() == 4 || field == Field::WideLiteral => kind,
                    _ => return Err(format!("the address of `{}` does not fit here", data.name)),
                };
                is_relocated[symbol] = true;
                let relocation = Relocation { offset, kind, symbol: Some(symbol), addend };
                self.image.sections[section].relocations.push(relocation);
                0
            }
        };
        self.image.sections[section].bytes[offset as usize..][..field.size()]
            .copy_from_slice(&field.fit(number)?[..field.size()]);
        Ok(())
    }

    /// `None` for a symbol that an object file would not hold.
    fn export(&mut self, symbol: Symbol, is_relocated: bool) -> Option<image::Symbol> {
        let data = &self.symbols.all[symbol];
        let value = self.symbols.value(symbol);
        let is_temporary = data.name.starts_with(".L") && data.size.is_none();
        let place = match (value, self.symbols.place(value)) {
            _ if is_temporary && !is_relocated => return None,
            (Value::Number(number), _) => SymbolValue::Absolute(number as u64),
            (_, Some((section, offset))) => SymbolValue::In { section, offset: offset as u64 },
            _ if is_relocated => SymbolValue::Undefined,
            _ => return None,
        };
        let by_default =
            if place == SymbolValue::Undefined { Linkage::External } else { Linkage::Internal };
        let mut exported = image::Symbol {
            name: data.name.clone(),
            place,
            size: 0,
            is_function: data.is_function,
            linkage: data.linkage.unwrap_or(by_default),
            visibility: data.visibility,
        };
        if let Some((size, at)) = &data.size {
            let size = self.evaluate(size).and_then(|size| self.symbols.number(size));
            self.at = *at;
            self.note(size.map(|size| exported.size = size.max(0) as u64));
        }
        Some(exported)
    }
}
