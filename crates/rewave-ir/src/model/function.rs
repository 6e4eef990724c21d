//! A function's definition.

use std::ops::Index;

use la_arena::Arena;
use rewave_graph::{Dominators, Graph};
use smol_str::SmolStr;

use crate::{
    Annotations, Attributes, Block, BlockData, CallingConvention, Constant, Instruction, Intrinsic,
    Linkage, Metadata, ParameterAttributes, Type, Types, UnusedInputs, Value, ValueData, ValueKind,
    Visibility,
};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Parameter {
    pub value: Value,
    pub ty: Type,
    pub attributes: ParameterAttributes,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub convention: CallingConvention,
    pub parameters: Box<[Parameter]>,
    pub variadic: bool,
    pub result: Type,
    pub result_attributes: ParameterAttributes,
}

/// A function with all that it takes from its module, so that equal functions give equal code.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Function {
    pub name: SmolStr,
    pub linkage: Linkage,
    pub visibility: Visibility,
    pub align: Option<u32>,
    pub signature: Signature,
    pub attributes: Attributes,
    /// Attachments by name, such as `kernel_arg_type`, without debug information.
    pub metadata: Box<[(SmolStr, Metadata)]>,
    pub types: Types,
    /// In order of first mention. A constant's operands come before it.
    pub values: Arena<ValueData>,
    /// In order of first mention, so the entry is first. Some may be unreachable.
    pub blocks: Arena<BlockData>,
    /// The blocks in the order of the text.
    pub layout: Box<[Block]>,
    /// The distinct symbols that the body names, intrinsics aside.
    pub globals: Arena<SmolStr>,
    pub annotations: Annotations,
}

impl Function {
    pub fn entry(&self) -> Block {
        self.layout[0]
    }

    pub fn is_kernel(&self) -> bool {
        self.signature.convention.is_kernel()
    }

    pub fn unused_inputs(&self) -> UnusedInputs {
        self.attributes.unused_inputs()
    }

    pub fn metadata(&self, name: &str) -> Option<&Metadata> {
        self.metadata.iter().find(|(key, _)| key == name).map(|(_, node)| node)
    }

    pub fn reqd_work_group_size(&self) -> Option<[u32; 3]> {
        self.dimensions("reqd_work_group_size")
    }

    /// An attachment of three sizes.
    pub fn dimensions(&self, name: &str) -> Option<[u32; 3]> {
        let [x, y, z] = self.metadata(name)?.items() else { return None };
        let size = |item: &Metadata| u32::try_from(item.as_int()?).ok();
        Some([size(x)?, size(y)?, size(z)?])
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self[value].ty
    }

    #[inline]
    pub fn instruction(&self, value: Value) -> Option<&Instruction> {
        match &self[value].kind {
            ValueKind::Instruction(instruction) => Some(instruction),
            _ => None,
        }
    }

    pub fn constant(&self, value: Value) -> Option<&Constant> {
        match &self[value].kind {
            ValueKind::Constant(constant) => Some(constant),
            _ => None,
        }
    }

    /// The value of an integer constant of at most 64 bits, zero-extended.
    pub fn int(&self, value: Value) -> Option<u64> {
        match *self.constant(value)? {
            Constant::Int(bits) => Some(bits),
            _ => None,
        }
    }

    /// An integer constant, or a vector of equal ones, sign-extended.
    pub fn signed_int(&self, value: Value) -> Option<i64> {
        match *self.constant(value)? {
            Constant::Int(bits) => {
                let unused = 64u64.saturating_sub(self.types.bits(self.ty(value)));
                Some((bits << unused) as i64 >> unused)
            }
            Constant::Splat(element) => self.signed_int(element),
            Constant::Aggregate(ref all)
                if all.iter().all(|&each| self.int(each) == self.int(all[0])) =>
            {
                self.signed_int(*all.first()?)
            }
            Constant::Zero => Some(0),
            _ => None,
        }
    }

    /// The instruction or constant expression that gives a value.
    pub fn definition(&self, value: Value) -> Option<&Instruction> {
        match &self[value].kind {
            ValueKind::Instruction(instruction) => Some(instruction),
            ValueKind::Constant(Constant::Expression(expression)) => Some(expression),
            _ => None,
        }
    }

    /// The symbol whose address this value is.
    pub fn global_name(&self, value: Value) -> Option<&SmolStr> {
        match *self.constant(value)? {
            Constant::Global(global) => Some(&self.globals[global]),
            _ => None,
        }
    }

    pub fn instructions(
        &self,
        block: Block,
    ) -> impl DoubleEndedIterator<Item = (Value, &Instruction)> {
        self[block].instructions.iter().filter_map(|&value| Some((value, self.instruction(value)?)))
    }

    /// The first call of an intrinsic, if there is one.
    pub fn find_call(&self, intrinsic: impl Into<Intrinsic>) -> Option<Value> {
        let wanted = intrinsic.into();
        let calls_it = |&value: &Value| {
            let call = self.instruction(value).and_then(Instruction::as_intrinsic);
            call.is_some_and(|(callee, _)| *callee == wanted)
        };
        self.values.iter().map(|(value, _)| value).find(calls_it)
    }

    /// The symbols that the body uses other than by calling them.
    pub fn addresses_taken(&self) -> Vec<&SmolStr> {
        if self.globals.is_empty() {
            return Vec::new();
        }
        let mut taken = Vec::new();
        let mut visit = |value| {
            if let Some(&Constant::Global(global)) = self.constant(value) {
                taken.push(global);
            }
        };
        for data in self.values.values() {
            match &data.kind {
                ValueKind::Instruction(Instruction::Call(call)) => {
                    call.arguments.iter().for_each(|argument| visit(argument.value));
                }
                ValueKind::Instruction(instruction) => instruction.for_each_operand(&mut visit),
                ValueKind::Constant(Constant::Expression(expression)) => {
                    expression.for_each_operand(&mut visit)
                }
                ValueKind::Constant(Constant::Aggregate(members)) => {
                    members.iter().copied().for_each(&mut visit)
                }
                &ValueKind::Constant(Constant::Splat(element)) => visit(element),
                _ => {}
            }
        }
        taken.sort_unstable();
        taken.dedup();
        taken.into_iter().map(|global| &self.globals[global]).collect()
    }

    pub fn terminator(&self, block: Block) -> &Instruction {
        self.instructions(block).next_back().expect("the parser ends every block").1
    }

    pub fn dominators(&self) -> Dominators<Block> {
        Dominators::new(self, self.entry())
    }
}

impl Graph for Function {
    type Node = Block;

    fn node_count(&self) -> usize {
        self.blocks.len()
    }

    fn successors(&self, block: Block) -> impl DoubleEndedIterator<Item = Block> {
        self.terminator(block).successors().into_iter()
    }
}

impl Index<Value> for Function {
    type Output = ValueData;

    #[inline]
    fn index(&self, value: Value) -> &ValueData {
        &self.values[value]
    }
}

impl Index<Block> for Function {
    type Output = BlockData;

    #[inline]
    fn index(&self, block: Block) -> &BlockData {
        &self.blocks[block]
    }
}
