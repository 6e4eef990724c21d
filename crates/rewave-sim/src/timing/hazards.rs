//! The pairs of instructions that need wait states between them.

use rewave_isa::target::{Family, MatrixCore};
use rewave_isa::{Encoding, Erratum, Inst, Opcode, Reg, SdwaSelect, Target};

use self::Generation::*;
use super::immediate;
use crate::usage::{Regs, Unit, Usage};

/// A producer marks registers, which a consumer may not touch for some wait states.
pub(super) struct Rule {
    pub(super) what: &'static str,
    /// For each [`Generation`].
    states: [u64; 5],
    pub(super) producer: fn(&View<'_>) -> Regs,
    pub(super) consumer: fn(&View<'_>) -> Regs,
    /// An instruction in between that makes the rest of the wait needless.
    pub(super) cancelled_by: fn(&View<'_>) -> bool,
    pub(super) exempts_same_opcode: bool,
    pub(super) erratum: Option<Erratum>,
}

/// One that holds throughout CDNA.
const fn rule(
    what: &'static str,
    states: u64,
    producer: fn(&View<'_>) -> Regs,
    consumer: fn(&View<'_>) -> Regs,
) -> Rule {
    Rule {
        what,
        states: [states, states, states, states, 0],
        producer,
        consumer,
        cancelled_by: |_| false,
        exempts_same_opcode: false,
        erratum: None,
    }
}

/// The processors that need wait states, in groups that need the same.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Generation {
    Gfx908,
    Gfx90a,
    Gfx942,
    Gfx950,
    Gfx10,
}

impl Generation {
    pub(crate) fn of(target: Target) -> Option<Generation> {
        match target.family() {
            Family::Gfx9 => target.limits().matrix_core.map(|core| match core {
                MatrixCore::Cdna1 => Gfx908,
                MatrixCore::Cdna2 => Gfx90a,
                MatrixCore::Cdna3 => Gfx942,
                MatrixCore::Cdna4 => Gfx950,
            }),
            Family::Gfx10 => Some(Gfx10),
            Family::Gfx11 | Family::Gfx12 => None,
        }
    }
}

impl Rule {
    const fn before_gfx942(mut self, states: u64) -> Rule {
        self.states[Gfx908 as usize] = states;
        self.states[Gfx90a as usize] = states;
        self
    }

    const fn not_on_gfx908(mut self) -> Rule {
        self.states[Gfx908 as usize] = 0;
        self
    }

    const fn only_on(self, generation: Generation) -> Rule {
        let mut states = [0; 5];
        states[generation as usize] = self.states[Gfx950 as usize];
        Rule { states, ..self }
    }

    pub(super) fn states_on(&self, target: Target) -> u64 {
        Generation::of(target).map_or(0, |generation| self.states[generation as usize])
    }
}

pub(super) static RULES: [Rule; 27] = [
    rule(
        "a matrix operation reads what a VALU wrote",
        2,
        |i| only_if(i.is_valu() && !i.is_matrix(), i.writes(Reg::is_vector)),
        |i| only_if(i.is_matrix(), i.reads(Reg::is_vector)),
    )
    .not_on_gfx908(),
    rule(
        "the matrix unit reads a VGPR that a VALU wrote",
        2,
        |i| only_if(i.is_valu(), i.writes(Reg::is_vgpr)),
        |i| only_if(i.is_matrix() || i.fills_agpr(), i.reads(Reg::is_vgpr)),
    )
    .only_on(Gfx908),
    rule("an AGPR is written after a VALU wrote EXEC", 4, scalar_results, |i| {
        only_if(i.fills_agpr(), [Reg::EXEC])
    })
    .only_on(Gfx908),
    rule("an AGPR that was just written is read", 3, filled_agprs, |i| {
        only_if(i.is_valu(), [1, 2].into_iter().filter_map(|index| i.operand(index)))
    })
    .only_on(Gfx908),
    rule("a matrix operation accumulates on an AGPR that was just written", 1, filled_agprs, |i| {
        only_if(i.is_matrix(), i.operand(3))
    })
    .only_on(Gfx908),
    rule(
        "memory reads what was just taken from an AGPR",
        2,
        |i| only_if(i.inst.opcode == Opcode::v_accvgpr_read_b32, i.writes(Reg::is_vgpr)),
        |i| only_if(i.is_vmem() || i.usage.unit == Unit::Lds, i.reads(Reg::is_vgpr)),
    )
    .only_on(Gfx908),
    Rule {
        cancelled_by: |i| i.is_valu() || i.name.starts_with("s_wait"),
        ..rule(
            "s_denorm_mode follows an atomic operation on floats",
            3,
            |i| only_if(i.is_float_atomic(), [Reg::EXEC]),
            |i| only_if(i.inst.opcode == Opcode::s_denorm_mode, [Reg::EXEC]),
        )
        .only_on(Gfx10)
    },
    rule("a matrix operation follows a VALU that wrote EXEC", 4, scalar_results, |i| {
        only_if(i.is_matrix(), [Reg::EXEC])
    }),
    rule(
        "an f64 FMA follows an f64 matrix operation",
        2,
        |i| only_if(i.name.starts_with("v_mfma_f64"), [Reg::EXEC]),
        |i| only_if(matches!(i.name, "v_fma_f64" | "v_fmac_f64"), [Reg::EXEC]),
    )
    .not_on_gfx908(),
    rule(
        "lanes are swapped in a VGPR that a VALU wrote",
        2,
        |i| only_if(i.is_valu(), i.writes(Reg::is_vector)),
        |i| only_if(i.swaps_lanes(), i.reads(Reg::is_vector)),
    )
    .only_on(Gfx950),
    rule("lanes are swapped after a VALU wrote EXEC", 4, scalar_results, |i| {
        only_if(i.swaps_lanes(), [Reg::EXEC])
    })
    .only_on(Gfx950),
    rule("vector memory reads an SGPR or EXEC that a VALU wrote", 5, scalar_results, |i| {
        only_if(i.is_vmem(), i.reads(Reg::is_scalar).into_iter().chain([Reg::EXEC]))
    }),
    rule("a lane is selected by an SGPR that a VALU wrote", 4, scalar_results, |i| {
        only_if(i.is_lane_access(), i.operand(2))
    }),
    rule("v_div_fmas reads the VCC that a VALU wrote", 4, scalar_results, |i| {
        only_if(i.name.starts_with("v_div_fmas"), [Reg::VCC])
    }),
    rule("a lane is read or written after a VALU wrote EXEC", 4, scalar_results, |i| {
        only_if(i.is_lane_access(), [Reg::EXEC])
    })
    .before_gfx942(0),
    rule("a DPP instruction follows a VALU that wrote EXEC", 5, scalar_results, |i| {
        only_if(i.is_dpp(), [Reg::EXEC])
    }),
    rule("a VALU reads an SGPR that a VALU wrote", 2, scalar_results, |i| {
        only_if(i.is_valu(), i.reads(Reg::is_scalar))
    })
    .before_gfx942(0),
    rule(
        "a lane is read from a VGPR that a VALU wrote",
        1,
        |i| only_if(i.is_valu(), i.writes(Reg::is_vector)),
        |i| only_if(i.is_lane_access(), i.reads(Reg::is_vector)),
    )
    .before_gfx942(0),
    rule(
        "a DPP instruction reads a VGPR that was just written",
        2,
        |i| i.writes(Reg::is_vgpr),
        |i| only_if(i.is_dpp(), i.reads(Reg::is_vgpr)),
    ),
    rule(
        "a VALU reads the result of a transcendental",
        1,
        |i| only_if(i.is_transcendental(), i.writes(Reg::is_vector)),
        |i| only_if(i.is_valu() && !i.is_transcendental(), i.reads(Reg::is_vector)),
    )
    .before_gfx942(0),
    rule(
        "a VALU touches a VGPR after a partial write",
        1,
        |i| only_if(i.writes_partially(), i.writes(Reg::is_vector)),
        |i| only_if(i.is_valu(), i.usage.registers().filter(|reg| reg.is_vector())),
    )
    .before_gfx942(0),
    rule(
        "a VALU overwrites the data of a store of more than 64 bits",
        2,
        |i| only_if(!i.has_offset_register(), i.wide_store_data()),
        |i| only_if(i.is_valu(), i.writes(Reg::is_vector)),
    )
    .before_gfx942(1),
    Rule {
        erratum: Some(Erratum::BufferStoreData),
        ..rule(
            "a VALU overwrites the data of a wide buffer store that has an SGPR offset",
            1,
            |i| only_if(i.has_offset_register(), i.wide_store_data()),
            |i| only_if(i.is_valu(), i.writes(Reg::is_vector)),
        )
        .before_gfx942(0)
    },
    rule("the result of a dot product is read", 3, dot_results, |i| {
        // A dot product's accumulator falls under the next rule.
        let sources = if i.is_dot() { 2 } else { i.inst.operands.len() };
        let operands = (0..sources).filter_map(|n| i.operand(i.usage.definitions + n));
        only_if(true, operands.filter(|reg| reg.is_vector()))
    })
    .not_on_gfx908(),
    Rule {
        exempts_same_opcode: true,
        ..rule("another opcode accumulates on or overwrites a dot product", 3, dot_results, |i| {
            only_if(true, i.usage.registers().filter(|reg| reg.is_vector()))
        })
        .not_on_gfx908()
    },
    rule(
        "M0 is used after an SALU wrote it",
        1,
        |i| only_if(i.usage.unit == Unit::Salu, i.writes(|reg| reg == Reg::M0)),
        |i| only_if(i.uses_m0_early(), [Reg::M0]),
    ),
    rule(
        "a hardware register is used after s_setreg",
        2,
        |i| only_if(i.name.starts_with("s_setreg"), i.hardware_register()),
        |i| only_if(true, i.hardware_register()),
    ),
];

/// What each of a target's rules reports.
#[cfg(test)]
pub(crate) fn rules_of(target: Target) -> impl Iterator<Item = &'static str> {
    RULES.iter().filter(move |rule| rule.states_on(target) > 0).map(|rule| rule.what)
}

fn only_if(condition: bool, regs: impl IntoIterator<Item = Reg>) -> Regs {
    if condition { regs.into_iter().collect() } else { Regs::new() }
}

fn scalar_results(i: &View<'_>) -> Regs {
    only_if(i.is_valu(), i.writes(Reg::is_scalar))
}

fn filled_agprs(i: &View<'_>) -> Regs {
    only_if(i.fills_agpr(), i.writes(Reg::is_agpr))
}

fn dot_results(i: &View<'_>) -> Regs {
    only_if(i.is_dot(), i.writes(Reg::is_vector))
}

/// An instruction, in the terms that the rules are stated in.
pub(super) struct View<'a> {
    inst: &'a Inst,
    usage: &'a Usage,
    name: &'static str,
}

impl<'a> View<'a> {
    pub(super) fn new(inst: &'a Inst, usage: &'a Usage) -> View<'a> {
        View { inst, usage, name: inst.opcode.name() }
    }

    fn reads(&self, wanted: fn(Reg) -> bool) -> Regs {
        self.usage.reads.iter().copied().filter(|&reg| wanted(reg)).collect()
    }

    fn writes(&self, wanted: fn(Reg) -> bool) -> Regs {
        self.usage.writes.iter().copied().filter(|&reg| wanted(reg)).collect()
    }

    fn operand(&self, index: usize) -> Option<Reg> {
        self.inst.operands.get(index)?.reg()
    }

    fn is_valu(&self) -> bool {
        self.usage.unit == Unit::Valu
    }

    fn is_vmem(&self) -> bool {
        matches!(self.usage.unit, Unit::Vmem | Unit::Flat)
    }

    fn is_dpp(&self) -> bool {
        self.inst.encoding == Encoding::Dpp
    }

    fn is_matrix(&self) -> bool {
        self.name.contains("mfma")
    }

    fn fills_agpr(&self) -> bool {
        self.inst.opcode == Opcode::v_accvgpr_write_b32
    }

    fn is_float_atomic(&self) -> bool {
        self.is_vmem() && self.name.split_once("_atomic").is_some_and(|(_, it)| it.contains("_f"))
    }

    fn swaps_lanes(&self) -> bool {
        self.name.starts_with("v_permlane")
    }

    fn is_dot(&self) -> bool {
        self.name.starts_with("v_dot")
    }

    fn is_lane_access(&self) -> bool {
        use Opcode::*;
        matches!(self.inst.opcode, v_readlane_b32 | v_readfirstlane_b32 | v_writelane_b32)
    }

    fn is_transcendental(&self) -> bool {
        let stem = self.name.split('_').nth(1);
        matches!(stem, Some("exp" | "log" | "rcp" | "rsq" | "sqrt" | "sin" | "cos"))
    }

    fn writes_partially(&self) -> bool {
        use Opcode::*;
        let modifiers = &self.inst.modifiers;
        match self.inst.opcode {
            _ if self.inst.encoding == Encoding::Sdwa => {
                modifiers.sdwa.dst_sel != SdwaSelect::Dword
            }
            // LLVM 22 leaves the first unpadded unless source 0 is a half, and ships that.
            v_fma_mixlo_f16 => modifiers.op_sel_hi & 1 != 0,
            v_fma_mixhi_f16 => true,
            _ if self.name.contains("pk_fp4_") => true,
            v_cvt_sr_fp8_f32 | v_cvt_sr_bf8_f32 => modifiers.op_sel & 0b1100 != 0,
            _ => modifiers.op_sel & 8 != 0,
        }
    }

    /// Wide data is read in the cycles after the store issues.
    fn wide_store_data(&self) -> Option<Reg> {
        self.usage.stored.filter(|reg| self.is_vmem() && reg.dwords > 2)
    }

    fn has_offset_register(&self) -> bool {
        self.name.starts_with("buffer_") && self.operand(3).is_some()
    }

    fn uses_m0_early(&self) -> bool {
        let loads_to_lds =
            self.is_vmem() && self.usage.writes.is_empty() && self.name.contains("load");
        loads_to_lds
            || ["s_sendmsg", "s_movrel", "_addtid"].iter().any(|part| self.name.contains(part))
    }

    /// The id in a `hwreg` operand, as if it numbered a register.
    fn hardware_register(&self) -> Option<Reg> {
        let place = match self.inst.opcode {
            Opcode::s_setreg_b32 | Opcode::s_setreg_imm32_b32 => 0,
            Opcode::s_getreg_b32 => 1,
            _ => return None,
        };
        Some(Reg::new(immediate(self.inst, place) & 63, 1))
    }
}
