//! Branches, calls, waits, hardware registers and relative addressing.

use rewave_isa::target::Features;
use rewave_isa::{Erratum, Inst, Opcode, Operand, Reg, Target};

use super::bits::{ones, signed};
use super::{Behaviour, Unit, Usage, register};
use crate::fault::Cause;
use crate::wave::{Status, Wave};

const MODE_REGISTER: u64 = 1;
const FLAT_SCRATCH_REGISTERS: [u64; 2] = [20, 21];
const CYCLES_REGISTER: u64 = 29;
const WORKGROUP_BARRIER: u16 = u16::MAX;
/// The message that asks for the time.
const REAL_TIME: Operand = Operand::Const(131);
/// The message with which the trap handler tells the runtime, and the bit of M0 that ends the dispatch.
const INTERRUPT: Operand = Operand::Const(1);
const WAVE_ABORT: u32 = 1 << 10;
const ABORT_TRAP: u8 = 2;
/// The bit of MODE that makes M0 an index into the VGPRs.
const INDEXING: u32 = 1 << 27;

pub(super) fn behaviour(target: Target, inst: &Inst) -> Option<Behaviour> {
    use Opcode::*;
    let reads_all = || Usage::new(Unit::Salu, inst, 0);
    let writes_first = || Usage::new(Unit::Salu, inst, 1);
    let operand = |index: usize| inst.operands.get(index).copied().unwrap_or(Operand::Off);
    let a = operand(0);
    let b = operand(1);
    let branch = |tested: Option<Reg>, taken: fn(&Wave) -> bool| {
        reads_all().reading(tested).does(move |wave, _| {
            if taken(wave) {
                wave.pc = relative(wave, a);
            }
        })
    };
    let link = |target: fn(&Wave, Operand) -> u64| {
        let dst = register(inst, 0)?;
        writes_first().does(move |wave, _| {
            let next = wave.pc;
            wave.pc = target(wave, b);
            wave.set_scalar(dst, next);
        })
    };
    match inst.opcode {
        s_endpgm | s_endpgm_saved => reads_all().does(|wave, _| wave.status = Status::Ended),
        s_barrier => reads_all().fallible(|machine, _| {
            machine.wave.signal_barrier();
            machine.wave.wait_at_barrier(machine.concerns.at);
            Ok(())
        }),
        s_barrier_signal | s_barrier_wait => reads_all().fallible(move |machine, inst| {
            let wave = &mut *machine.wave;
            if wave.uniform(a) as u16 != WORKGROUP_BARRIER {
                return Err(Cause::Unsupported("barriers other than the workgroup's").into());
            }
            if (inst.opcode == s_barrier_signal)
                != (wave.barriers.signalled == wave.barriers.awaited)
            {
                return Err(Cause::Unsupported("signals and waits that do not alternate").into());
            }
            if inst.opcode == s_barrier_signal {
                wave.signal_barrier();
            } else {
                wave.wait_at_barrier(machine.concerns.at);
            }
            Ok(())
        }),
        s_trap => reads_all().fallible(move |machine, _| match machine.wave.uniform(a) as u8 {
            // With no debugger attached, the handler returns from a debug trap.
            3 => Ok(()),
            ABORT_TRAP if target.has_erratum(Erratum::IgnoredTrap) => Ok(()),
            id => Err(Cause::Trap(id).into()),
        }),

        s_branch => branch(None, |_| true),
        s_cbranch_scc0 => branch(None, |wave| !wave.scc),
        s_cbranch_scc1 => branch(None, |wave| wave.scc),
        s_cbranch_vccz => branch(Some(target.vcc()), |wave| wave.mask(Reg::VCC) == 0),
        s_cbranch_vccnz => branch(Some(target.vcc()), |wave| wave.mask(Reg::VCC) != 0),
        s_cbranch_execz => branch(Some(target.exec()), |wave| wave.exec() == 0),
        s_cbranch_execnz => branch(Some(target.exec()), |wave| wave.exec() != 0),
        s_cbranch_cdbgsys
        | s_cbranch_cdbguser
        | s_cbranch_cdbgsys_or_user
        | s_cbranch_cdbgsys_and_user => branch(None, |_| false),
        s_setpc_b64 => reads_all().does(move |wave, _| wave.pc = wave.uniform(a)),
        s_getpc_b64 if target.has(Features::SHORT_PC) => {
            let dst = register(inst, 0)?;
            writes_first().does(move |wave, _| wave.set_scalar(dst, wave.pc & ones(48)))
        }
        s_getpc_b64 => link(|wave, _| wave.pc),
        s_swappc_b64 => link(Wave::uniform),
        s_call_b64 => link(relative),

        s_getreg_b32 => {
            let dst = register(inst, 0)?;
            writes_first().does(move |wave, _| {
                let (id, offset, mask) = hardware_field(wave.uniform(b));
                let whole = match id {
                    MODE_REGISTER => wave.mode.bits,
                    CYCLES_REGISTER if target.has(Features::SHADER_CYCLES) => {
                        wave.timing.clock() as u32
                    }
                    _ => flat_scratch_half(target, id).map_or(0, |half| wave.scalar(half) as u32),
                };
                wave.set_scalar(dst, ((whole & mask) >> offset).into());
            })
        }
        s_setreg_b32 | s_setreg_imm32_b32 => reads_all().does(move |wave, _| {
            let (id, offset, mask) = hardware_field(wave.uniform(a));
            let field = (wave.uniform(b) as u32) << offset & mask;
            if id == MODE_REGISTER {
                wave.mode.bits = wave.mode.bits & !mask | field;
            } else if let Some(half) = flat_scratch_half(target, id) {
                wave.set_scalar(half, (wave.scalar(half) as u32 & !mask | field).into());
            }
        }),

        s_set_gpr_idx_on => reads_all().writing(Reg::M0).does(move |wave, _| {
            wave.mode.bits |= INDEXING;
            set_in_m0(wave, 0xf0ff, wave.uniform(a) & 0xff | wave.uniform(b) << 12);
        }),
        s_set_gpr_idx_idx => {
            reads_all().writing(Reg::M0).does(move |wave, _| set_in_m0(wave, 0xff, wave.uniform(a)))
        }
        s_set_gpr_idx_mode => reads_all()
            .writing(Reg::M0)
            .does(move |wave, _| set_in_m0(wave, 0xf000, wave.uniform(a) << 12)),
        s_set_gpr_idx_off => reads_all().does(|wave, _| wave.mode.bits &= !INDEXING),

        s_round_mode | s_denorm_mode => {
            let shift = if inst.opcode == s_round_mode { 0 } else { 4 };
            reads_all().does(move |wave, _| {
                wave.mode.bits =
                    wave.mode.bits & !(15 << shift) | (wave.uniform(a) as u32 & 15) << shift
            })
        }
        s_sendmsg_rtn_b32 | s_sendmsg_rtn_b64 => {
            let dst = register(inst, 0)?;
            writes_first().does(move |wave, _| {
                wave.set_scalar(dst, if b == REAL_TIME { wave.timing.clock() } else { 0 })
            })
        }

        s_sendmsg => reads_all().reading(Reg::M0).fallible(move |machine, _| {
            let aborts = a == INTERRUPT && machine.wave.m0() & WAVE_ABORT != 0;
            if !aborts {
                return Ok(());
            }
            machine.concerns.withdraw(Erratum::IgnoredTrap);
            Err(Cause::Trap(ABORT_TRAP).into())
        }),

        // These change only timing.
        s_clause
        | s_delay_alu
        | s_waitcnt_depctr
        | s_waitcnt_vscnt
        | s_waitcnt_vmcnt
        | s_waitcnt_expcnt
        | s_waitcnt_lgkmcnt
        | s_wait_idle
        | s_wait_loadcnt
        | s_wait_storecnt
        | s_wait_dscnt
        | s_wait_kmcnt
        | s_wait_loadcnt_dscnt
        | s_wait_storecnt_dscnt
        | s_wait_expcnt
        | s_wait_samplecnt
        | s_wait_bvhcnt
        | s_sleep_var
        | s_inst_prefetch
        | s_set_inst_prefetch_distance
        | s_ttracedata_imm
        | s_gl1_inv => reads_all().does(|_, _| {}),
        s_nop | s_waitcnt | s_sleep | s_wakeup | s_setprio | s_icache_inv | s_incperflevel
        | s_decperflevel | s_ttracedata => reads_all().does(|_, _| {}),
        _ => None,
    }
}

fn relative(wave: &Wave, dwords: Operand) -> u64 {
    wave.pc.wrapping_add_signed(4 * signed(wave.uniform(dwords), 16))
}

/// The register, first bit and mask that a `hwreg` operand selects.
fn hardware_field(field: u64) -> (u64, u32, u32) {
    let offset = field as u32 >> 6 & 31;
    let width = (field as u32 >> 11 & 31) + 1;
    (field & 63, offset, (ones(width) << offset) as u32)
}

/// Where a kernel sets `flat_scratch` up and it is no SGPR pair, it is two hardware registers.
fn flat_scratch_half(target: Target, id: u64) -> Option<Reg> {
    if target.allocates_flat_scratch() || target.has(Features::ARCHITECTED_FLAT_SCRATCH) {
        return None;
    }
    let half = FLAT_SCRATCH_REGISTERS.iter().position(|&it| it == id)?;
    Some(Reg::FLAT_SCRATCH.dword(half as u8))
}

fn set_in_m0(wave: &mut Wave, mask: u64, bits: u64) {
    wave.set_scalar(Reg::M0, u64::from(wave.m0()) & !mask | bits & mask);
}

/// The instruction with the registers that it really uses, when M0 moves them.
#[inline]
pub(crate) fn indexed(wave: &Wave, inst: &Inst, usage: &Usage) -> Option<Inst> {
    use Opcode::*;
    // Bit 0 is the destination, and the following bits are the sources.
    let (moved, index) = match inst.opcode {
        v_movrelsd_b32 => (0b11, wave.m0().min(255)),
        v_movreld_b32 | s_movreld_b32 | s_movreld_b64 => (0b01, wave.m0().min(255)),
        v_movrels_b32 | s_movrels_b32 | s_movrels_b64 => (0b10, wave.m0().min(255)),
        _ if usage.unit == Unit::Valu && wave.mode.bits & INDEXING != 0 => {
            (wave.m0() >> 15 & 1 | wave.m0() >> 11 & 0b1110, wave.m0() & 0xff)
        }
        _ => return None,
    };
    Some(with_index(wave, inst.clone(), usage, moved, index))
}

#[cold]
fn with_index(wave: &Wave, mut inst: Inst, usage: &Usage, moved: u32, index: u32) -> Inst {
    for (place, operand) in inst.operands.iter_mut().enumerate() {
        let bit = (place + 1).saturating_sub(usage.definitions);
        let Operand::Reg(reg) = operand else { continue };
        let movable = if usage.unit == Unit::Valu { reg.is_vector() } else { reg.is_sgpr() };
        if movable && moved >> bit & 1 != 0 {
            let file = reg.first - reg.index();
            let last = if reg.is_sgpr() { Reg::SGPR_COUNT } else { 256 } - u16::from(reg.dwords);
            reg.first = file + (reg.index() + index as u16).min(last);
            // A source out of range reads the file's first register; a destination will fault.
            if bit > 0 && !wave.allocation.holds(*reg) {
                reg.first = file;
            }
        }
    }
    inst
}
