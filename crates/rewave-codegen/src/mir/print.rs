//! Machine IR as text, for `rewave dump` and snapshots.

use std::fmt::{self, Display, Formatter};

use rewave_isa::Reg;

use super::{Bank, Function, Inst, Kind, Location, Move, Operand, Selection, Source};

impl Display for Location {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Location::Register(number) => Reg::new(number, 1).fmt(f),
            Location::Slot(slot) => write!(f, "slot{slot}"),
        }
    }
}

impl Display for Move {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Move::Copy { to, from } => write!(f, "{to} <- {from}"),
            Move::Set { to, bits } => write!(f, "{} <- {bits:#x}", Location::Register(to)),
            Move::Swap(a, b) => {
                write!(f, "{} <-> {}", Location::Register(a), Location::Register(b))
            }
        }
    }
}

fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

struct Printer<'a> {
    function: &'a Function,
    /// The banks that have their registers.
    allocated: &'a [Bank],
}

impl Printer<'_> {
    fn operand(&self, operand: &Operand) -> String {
        match operand.source() {
            Source::Temp(temp, offset) => {
                let data = &self.function.temps[temp];
                let mut text = format!("%{}{}", ['s', 'v', 'a'][data.bank as usize], temp.0);
                if operand.dwords() != data.dwords {
                    text += &format!("[{offset}:{}]", offset + operand.dwords() - 1);
                }
                if operand.is_precoloured() || self.allocated.contains(&data.bank) {
                    format!("{text}:{}", operand.reg())
                } else {
                    text
                }
            }
            Source::Const(bits @ 0..=64) => bits.to_string(),
            Source::Const(bits) => format!("{bits:#x}"),
            Source::Undef => "undef".to_owned(),
            Source::Physical => operand.reg().to_string(),
            Source::Off => "off".to_owned(),
        }
    }

    fn operands(&self, operands: &[Operand]) -> String {
        list(operands.iter().map(|operand| self.operand(operand)))
    }

    fn inst(&self, inst: &Inst) -> String {
        let mut text = match &inst.kind {
            Kind::Machine(opcode) | Kind::Branch(opcode) => opcode.to_string(),
            &Kind::Moves(at) => format!("Moves {}", list(&self.function.moves[at as usize])),
            other => format!("{other:?}"),
        };
        if !inst.definitions().is_empty() {
            text = format!("{} = {text}", self.operands(inst.definitions()));
        }
        if !inst.uses().is_empty() {
            text += &format!(" {}", self.operands(inst.uses()));
        }
        let it = inst.modifiers;
        let numbers = [
            ("offset", it.offset),
            ("offset1", it.offset1.into()),
            ("neg", it.neg.into()),
            ("abs", it.abs.into()),
        ];
        text.extend(
            numbers
                .iter()
                .filter(|field| field.1 != 0)
                .map(|(name, value)| format!(" {name}:{value}")),
        );
        let flags = [
            (" clamp", it.clamp),
            (" sc0", it.cache.sc0),
            (" sc1", it.cache.sc1),
            (" nt", it.cache.nt),
            (["", " se", " dev", " sys"][usize::from(it.cache.scope)], true),
        ];
        text.extend(flags.iter().filter(|flag| flag.1).map(|flag| flag.0));
        if !matches!(it.selection, Selection::Whole | Selection::Packed(_)) {
            text += &format!(" {:?}", it.selection);
        }
        text
    }
}

impl Function {
    pub(crate) fn display<'a>(&'a self, allocated: &'a [Bank]) -> impl Display + 'a {
        let printer = Printer { function: self, allocated };
        fmt::from_fn(move |f| {
            for (block, data) in self.blocks.entries() {
                writeln!(
                    f,
                    "{block:?}({}):",
                    printer.operands(&[&data.linear.params[..], &data.logical.params].concat())
                )?;
                data.insts.iter().try_for_each(|inst| writeln!(f, "  {}", printer.inst(inst)))?;
                for (name, links) in [("lanes", &data.logical), ("wave", &data.linear)] {
                    for edge in &links.edges {
                        let moves = if edge.moves.is_empty() {
                            String::new()
                        } else {
                            format!(" with {}", list(&edge.moves))
                        };
                        writeln!(
                            f,
                            "  {name} -> {:?}({}){moves}",
                            edge.target,
                            Printer { allocated: &[], ..printer }.operands(&edge.args)
                        )?;
                    }
                }
            }
            Ok(())
        })
    }
}
