//! Allocated machine IR to the hardware's instructions, with the frame built round them.
//!
//! One pass over the blocks expands each instruction into a `stream` of pieces of straight-line code.
//! Then `layout` drops the pieces that are empty or unreachable, and chooses the branches.

mod assembly;
mod dual;
mod emitter;
mod frame;
mod instruction;
mod kernel_entry;
mod layout;
mod moves;
mod prologue;
mod reorder;
mod stream;
mod template;
mod trap;

use rewave_isa::{Target, code::RegisterCounts};

use self::{emitter::Emitter, frame::Frame, layout::Causes, stream::Stream};
use crate::{
    allocate::Allocation,
    diagnostic::Result,
    finish,
    info::FunctionInfo,
    lir,
    mir::{self, Kind},
    origin::Purpose,
    passes::Pass,
};

pub(crate) struct Emitted {
    pub(crate) blocks: Vec<finish::Block>,
    pub(crate) causes: Causes,
    pub(crate) frame_bytes: u32,
    pub(crate) implicit_registers: RegisterCounts,
}

pub(crate) fn emit(
    target: Target,
    info: &FunctionInfo,
    source: &lir::Function,
    function: &mir::Function,
    allocation: &Allocation,
) -> Result<Emitted> {
    let frame = Frame::lay_out(target, info, source, function, allocation)?;
    let may_pair = info.passes.contains(Pass::DualIssue) && target.wave_size() == 32;
    let code = Stream::new(target, may_pair, function.blocks.len(), source.nodes.len() / 2);
    let mut emitter = Emitter { target, info, source, function, allocation, frame: &frame, code };
    for (block, data) in function.blocks.entries() {
        emitter.code.start(block.into());
        emitter.code.reserve(data.insts.len() + data.insts.len().div_ceil(4));
        if block == mir::Function::ENTRY {
            emitter.with_purpose(Purpose::Frame, Emitter::prologue);
        }
        emitter.block(data)?;
    }
    let header = kernel_entry::preload_header(target, info);
    let (blocks, causes) = layout::lay_out(emitter.code, header);
    let implicit_registers = implicit_registers(source, function);
    Ok(Emitted { blocks, causes, frame_bytes: frame.bytes, implicit_registers })
}

/// The registers that calls and inline assembly use though no instruction may mention them.
fn implicit_registers(source: &lir::Function, function: &mir::Function) -> RegisterCounts {
    let insts = function.blocks.iter().flat_map(|data| &data.insts);
    let opaque = insts
        .filter(|inst| matches!(inst.kind, Kind::Call { .. } | Kind::Assembly(_) | Kind::Return));
    let operands = opaque.flat_map(|inst| &inst.operands).filter(|operand| operand.is_register());

    let mut counts = RegisterCounts { vcc: !source.calls.is_empty(), ..RegisterCounts::default() };
    for reg in operands.map(|operand| operand.reg()).chain(source.named_registers()) {
        counts.add(reg);
        counts.vcc |= reg.is_scalar() && !reg.is_sgpr();
    }
    counts
}
