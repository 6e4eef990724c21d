//! The low IR as text, for `rewave dump` and snapshots.

use std::fmt::{self, Display, Formatter};

use super::{Access, Edge, Function, Op, Terminator, Ty, Value};

impl Display for Ty {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Ty::None => f.write_str("results"),
            Ty::Bool => f.write_str("bool"),
            Ty::Dwords(count) => write!(f, "b{}", 32 * u32::from(*count)),
        }
    }
}

impl Display for Access {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} {} bytes at {:+}", self.space, self.bytes, self.offset)?;
        if self.gap > 0 {
            write!(f, " around a gap of {}", self.gap)?;
        }
        Ok(())
    }
}

impl Function {
    fn list(&self, values: &[Value]) -> impl Display {
        fmt::from_fn(move |f| {
            for (index, &value) in values.iter().enumerate() {
                f.write_str(if index == 0 { "" } else { ", " })?;
                match self.nodes[value].op {
                    Op::Const(bits @ 0..=64) => write!(f, "{bits}")?,
                    Op::Const(bits) => write!(f, "{bits:#x}")?,
                    Op::Undef => f.write_str("undef")?,
                    _ => write!(f, "{value:?}")?,
                }
            }
            Ok(())
        })
    }

    fn write_op(&self, f: &mut Formatter<'_>, op: Op) -> fmt::Result {
        match op {
            Op::Int(op) => write!(f, "{op:?}"),
            Op::Valu(opcode) | Op::PerLane(opcode) | Op::Salu(opcode) => write!(f, "{opcode:?}"),
            Op::Load(access) => write!(f, "Load({access})"),
            Op::Store(access) => write!(f, "Store({access})"),
            Op::Atomic(opcode, access) => write!(f, "{opcode:?}({access})"),
            Op::Address(fixup) | Op::Linked(fixup) => {
                write!(f, "{:?}", self.fixups[fixup as usize])
            }
            other => write!(f, "{other:?}"),
        }
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let edge = |edge: &Edge| format!("{:?}({})", edge.target, self.list(&edge.args));
        for (block, data) in self.blocks.entries() {
            writeln!(f, "{block:?}({}):", self.list(&data.params))?;
            for &value in &data.body {
                let node = &self.nodes[value];
                f.write_str("  ")?;
                if node.ty != Ty::None || self.results(value).next().is_some() {
                    write!(f, "{value:?}: {} = ", node.ty)?;
                }
                self.write_op(f, node.op)?;
                writeln!(
                    f,
                    "{}{}",
                    if node.args.is_empty() { "" } else { " " },
                    self.list(&node.args)
                )?;
            }
            match &data.terminator {
                Terminator::Jump(to) => writeln!(f, "  Jump {}", edge(to))?,
                Terminator::Branch(condition, [yes, no]) => {
                    writeln!(f, "  Branch {condition:?}, {}, {}", edge(yes), edge(no))?;
                }
                Terminator::Return(values) => writeln!(f, "  Return({})", self.list(values))?,
            }
        }
        Ok(())
    }
}
