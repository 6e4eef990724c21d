//! GFX12's SGPR hazards. After a VALU has read an aligned pair, writes to it are no longer
//! interlocked, and reading one takes an `s_wait_alu`.

use rewave_isa::{Opcode, Reg};

use super::{Concern, Concerns};
use crate::usage::{Unit, Usage};

/// The counters of `s_wait_alu`, each as the mask of its field.
const SA_SDST: u16 = 1;
const VA_VCC: u16 = 2;
const VA_SDST: u16 = 7 << 9;

#[derive(Default)]
pub(super) struct ScalarWrites {
    /// A bit for each pair that a VALU has read.
    exposed: u64,
    /// Each with the counter that it is pending on, and its instruction's address.
    pending: Vec<(Reg, u16, u64)>,
}

/// SGPRs, and the whole of VCC for either half.
fn affected(regs: &[Reg]) -> impl Iterator<Item = Reg> {
    regs.iter().filter_map(|&reg| {
        if reg.overlaps(Reg::VCC) { Some(Reg::VCC) } else { reg.is_sgpr().then_some(reg) }
    })
}

fn vector_counter(reg: Reg) -> u16 {
    if reg == Reg::VCC { VA_VCC } else { VA_SDST }
}

impl ScalarWrites {
    pub(super) fn issue(
        &mut self,
        opcode: Opcode,
        usage: &Usage,
        fields: u16,
        concerns: &mut Concerns,
    ) {
        match usage.unit {
            _ if opcode == Opcode::s_waitcnt_depctr => {
                return self.pending.retain(|&(_, counter, _)| fields & counter != 0);
            }
            Unit::Salu | Unit::Valu => {}
            Unit::Smem => return self.pending.clear(),
            _ if opcode.format().is_buffer() => return self.pending.clear(),
            _ => return,
        }
        let is_vector = usage.unit == Unit::Valu;
        for read in affected(&usage.reads) {
            if is_vector {
                self.exposed |= 1 << (read.first / 2);
            } else {
                // An SALU does wait for the VALU's writes.
                self.pending.retain(|&(_, counter, _)| counter != vector_counter(read));
            }
            if let Some(&(reg, counter, at)) = self.pending.iter().find(|it| it.0.overlaps(read)) {
                let what = match counter {
                    SA_SDST => {
                        "an SGPR that a VALU has read is written by an SALU and read before sa_sdst(0)"
                    }
                    VA_SDST => {
                        "an SGPR that a VALU has read is written by a VALU and read before va_sdst(0)"
                    }
                    _ => {
                        "VCC, which a VALU has read, is written by a VALU and read before va_vcc(0)"
                    }
                };
                concerns.raise(Concern {
                    register: Some(reg),
                    after: Some(at),
                    ..Concern::hazard(what)
                });
            }
        }
        // A call takes long enough for its return address.
        if matches!(opcode, Opcode::s_swappc_b64 | Opcode::s_call_b64) {
            return;
        }
        for reg in affected(&usage.writes).filter(|reg| self.exposed >> (reg.first / 2) & 1 != 0) {
            self.pending.retain(|it| it.0 != reg);
            let counter = if is_vector { vector_counter(reg) } else { SA_SDST };
            self.pending.push((reg, counter, concerns.at));
        }
    }
}
