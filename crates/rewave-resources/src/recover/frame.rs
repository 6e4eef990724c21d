//! A function's frame and spills, from how it moves the stack pointer and what it stores.

use rewave_isa::convention::{
    BASE_POINTER, FRAME_POINTER, INCOMING_SGPRS, PASSED_BANKED_VGPRS, PASSED_VGPRS, STACK_POINTER,
};
use rewave_isa::{Flags, Format, Inst, Opcode::*, Operand, Reg, Target, target::Features};

use rustc_hash::FxHashSet;

use super::Recovered;
use crate::flow::{Flow, constant};

/// An instruction that spills to the stack or reloads from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpillAccess {
    /// Of the instruction.
    pub offset: u32,
    pub is_reload: bool,
}

/// An access to the stack whose address is the same in every lane.
#[derive(Clone, Copy)]
pub struct Slot {
    pub data: Reg,
    /// The scalar that the offset counts from.
    pub base: Operand,
    pub offset: i32,
}

impl Slot {
    /// Where the stack is a buffer, any buffer access with no vector address may be one.
    pub fn of(inst: &Inst) -> Option<Slot> {
        let (data, base) = match (inst.opcode.format(), &inst.operands[..]) {
            (Format::Scratch, &[Operand::Off, Operand::Reg(data), base])
            | (Format::Scratch, &[Operand::Reg(data), Operand::Off, base])
            | (Format::Mubuf, &[Operand::Reg(data), Operand::Off, _, base]) => (data, base),
            _ => return None,
        };
        Some(Slot { data, base, offset: inst.modifiers.offset })
    }
}

/// `m0` is the last constant that was moved there. Its bits choose the registers of a block.
fn access_bytes(inst: &Inst, data: Reg, m0: u32) -> i32 {
    match inst.opcode.name() {
        name if name.ends_with("_block") => 4 * (u32::BITS - m0.leading_zeros()) as i32,
        name if name.contains("byte") => 1,
        name if name.contains("short") => 2,
        _ => 4 * i32::from(data.dwords),
    }
}

fn is_volatile(inst: &Inst) -> bool {
    inst.modifiers.sc1 || inst.modifiers.scope != 0
}

pub(super) fn touches_lds(flow: &Flow) -> bool {
    let is_access = |name: &str| name.starts_with("ds_read") || name.starts_with("ds_write");
    flow.steps.iter().any(|step| is_access(step.inst.opcode.name()))
}

/// `stated` is what a resource symbol says.
pub(super) fn read_frame(
    target: Target,
    function: &mut Recovered,
    flow: &Flow,
    stated: Option<u32>,
    is_leaf: bool,
) {
    let is_kernel = function.declared.is_some();
    // A kernel that calls nothing has no stack pointer, and may use s32 for anything.
    let has_pointer = !is_kernel || !is_leaf;
    // Where the stack is a buffer, its pointer counts the bytes of all lanes.
    let unit = if target.has(Features::ARCHITECTED_FLAT_SCRATCH) { 1 } else { target.wave_size() };
    let bases = if is_kernel { &[Operand::Off][..] } else { &[STACK_POINTER.into()] };
    let mut moved = None;
    let mut touched = 0;
    let mut is_exposed = false;
    let mut m0 = 1;
    for step in &flow.steps {
        let inst = &step.inst;
        if let (s_mov_b32 | s_movk_i32, &[Operand::Reg(Reg::M0), mask]) =
            (inst.opcode, &inst.operands[..])
        {
            m0 = constant(mask).unwrap_or(1);
        }
        if let Some(Slot { data, offset, base }) = Slot::of(inst)
            && bases.contains(&base)
        {
            touched = touched.max(offset + access_bytes(inst, data, m0));
        } else if has_pointer && inst.written().any(|reg| reg.overlaps(STACK_POINTER)) {
            let step = match (inst.opcode, inst.sources()) {
                (s_addk_i32, &[size]) => constant(size).map(|size| (size as i16).into()),
                (s_movk_i32, &[size]) if is_kernel => constant(size).map(|it| (it as i16).into()),
                (s_mov_b32, &[Operand::Reg(FRAME_POINTER | BASE_POINTER)]) => Some(0),
                (s_mov_b32, &[size]) if is_kernel => constant(size).map(|size| size as i32),
                (s_add_i32 | s_add_u32, &[Operand::Reg(STACK_POINTER), size]) => {
                    constant(size).map(|size| size as i32)
                }
                (s_sub_i32 | s_sub_u32, &[Operand::Reg(STACK_POINTER), size]) => {
                    constant(size).map(|_| 0)
                }
                _ => None,
            };
            match step {
                Some(step) => moved = moved.max(Some(step.max(0) as u32 / unit)),
                None => function.code.has_dyn_sized_stack = true,
            }
        } else {
            is_exposed |= inst.read().any(|reg| reg.overlaps(STACK_POINTER));
        }
    }
    let touched = touched as u32;
    let declared = function.declared.as_ref().map(|declared| declared.stack_bytes);
    let known = match (stated, declared) {
        // What a kernel declares includes its callees' frames, so only a leaf's is its own.
        (Some(bytes), _) | (_, Some(bytes)) if is_leaf => Some(bytes.max(moved.unwrap_or(touched))),
        (Some(bytes), _) => Some(bytes.max(moved.unwrap_or(0))),
        _ => moved.or((!is_exposed).then_some(touched)),
    };
    function.code.frame_bytes = known.unwrap_or(touched);
    function.is_frame_known = known.is_some();
}

/// `marked` has the offsets of the instructions that LLVM's comments call spills, if there are
/// comments. Saving a register for the caller is part of the frame, and no spill.
pub(super) fn read_spills(function: &mut Recovered, flow: &Flow, marked: Option<&[u32]>) {
    let is_callable = function.declared.is_none();
    let mut is_written = [false; Reg::COUNT_WITH_BANKS];
    is_written[PASSED_VGPRS.range()].fill(true);
    is_written[PASSED_BANKED_VGPRS.range()].fill(true);
    is_written[INCOMING_SGPRS.range()].fill(true);
    let mut saves = FxHashSet::default();
    let mut accesses = Vec::new();
    let mut vgpr_spills = 0;
    let mut sgpr_spills = 0;
    let mut may_spill = false;
    let mut whole_wave = false;
    let mut old_pointer = None;
    for step in &flow.steps {
        let inst = &step.inst;
        let is_marked = marked.map(|offsets| offsets.binary_search(&step.offset).is_ok());
        let is_callers = |reg: Reg| {
            is_callable
                && (!is_written[reg.range().start] || whole_wave || old_pointer == Some(reg))
        };
        match (inst.opcode, inst.sources(), Slot::of(inst)) {
            (_, _, Some(Slot { data, offset, .. }))
                if is_marked != Some(false) && !is_volatile(inst) =>
            {
                let is_reload = inst.opcode.is(Flags::LOAD);
                if !is_reload && is_callers(data) {
                    saves.insert((data, offset));
                } else if !saves.contains(&(data, offset)) {
                    accesses.push(SpillAccess { offset: step.offset, is_reload });
                    vgpr_spills += if is_reload { 0 } else { u32::from(data.dwords) };
                }
            }
            (v_accvgpr_write_b32, &[Operand::Reg(from)], _) if !is_callers(from) => {
                vgpr_spills += u32::from(is_marked == Some(true));
                may_spill = true;
            }
            (v_writelane_b32, &[Operand::Reg(from), _], _) if !is_callers(from) => sgpr_spills += 1,
            _ => {}
        }
        for reg in inst.written() {
            is_written[reg.range()].fill(true);
            let is_copy = inst.opcode == s_mov_b32
                && matches!(inst.sources(), [Operand::Reg(FRAME_POINTER | BASE_POINTER)]);
            old_pointer =
                if is_copy { Some(reg) } else { old_pointer.filter(|it| !it.overlaps(reg)) };
        }
        if inst.opcode.is(Flags::WRITES_EXEC) || inst.written().any(|reg| reg.overlaps(Reg::EXEC)) {
            whole_wave = inst.opcode.name().contains("or_saveexec")
                && constant(inst.operands[1]) == Some(u32::MAX);
        }
    }

    let counts = [vgpr_spills, sgpr_spills];
    let has_none = !may_spill && counts == [0; 2];
    let stated = function.declared.as_ref().and_then(|declared| declared.spills);
    let known = stated.or((marked.is_some() || has_none).then_some(counts));
    [function.code.vgpr_spills, function.code.sgpr_spills] = known.unwrap_or_default();
    function.are_spills_known = known.is_some();
    if known.is_none_or(|[vgprs, _]| vgprs > 0) {
        function.spill_accesses = accesses.into();
    }
}
