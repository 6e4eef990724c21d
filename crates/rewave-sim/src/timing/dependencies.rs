//! The hazards of the gfx11 family, which `s_waitcnt_depctr` or other vector instructions cure.
//! gfx12 keeps only those of permutes and WMMA.

use std::collections::VecDeque;

use arrayvec::ArrayVec;
use rewave_isa::{Inst, Opcode, Operand, Reg, Target};

use super::model::Model;
use super::{Concern, Concerns, halves, immediate};
use crate::usage::{Unit, Usage};

/// Registers, and whether their low halves (1), high halves (2) or both are meant.
type Parts = ArrayVec<(Reg, u8), 6>;

fn meet(a: (Reg, u8), b: &Parts) -> bool {
    b.iter().any(|b| a.0.overlaps(b.0) && a.1 & b.1 != 0)
}

/// What these rules need to know of an instruction.
pub(super) struct Traits {
    reads: Parts,
    writes: Parts,
    /// The scalar register that selects or carries in each lane.
    mask: Option<Reg>,
    has_scalar_source: bool,
    is_transcendental: bool,
    is_permute: bool,
    is_cmpx: bool,
    /// How many of `reads` a WMMA multiplies; otherwise none.
    factors: usize,
    /// The operand of `s_waitcnt_depctr`; otherwise all ones.
    depctr: u16,
}

impl Traits {
    pub(super) fn new(target: Target, inst: &Inst, usage: &Usage) -> Traits {
        let name = inst.opcode.name();
        let mut reads = Parts::new();
        let mut writes = Parts::new();
        let whole = [inst.clone()];
        let dual = inst.halves();
        for inst in dual
            .as_ref()
            .map_or(&whole[..], |both| both)
            .iter()
            .filter(|_| usage.unit == Unit::Valu)
        {
            for (index, operand) in inst.operands.iter().enumerate() {
                let Some(reg) = operand.reg().filter(|reg| reg.is_vector()) else { continue };
                let part = halves::of_operand(target, inst, usage, index);
                if index < usage.definitions {
                    writes.push((reg, part));
                }
                if index >= usage.definitions || inst.opcode.name().contains("fmac") {
                    reads.push((reg, part));
                }
            }
        }
        let takes_mask = ["v_cndmask", "v_addc", "v_subb", "v_div_fmas"]
            .iter()
            .any(|start| name.starts_with(start));
        Traits {
            reads,
            writes,
            mask: usage.reads.iter().rfind(|reg| takes_mask && reg.is_scalar()).copied(),
            has_scalar_source: usage.reads.iter().any(|reg| reg.is_scalar())
                || inst.operands.iter().any(|it| matches!(it, Operand::Const(65..))),
            is_transcendental: matches!(
                name.split('_').nth(1),
                Some("exp" | "log" | "rcp" | "rsq" | "sqrt" | "sin" | "cos")
            ),
            is_permute: name.starts_with("v_permlane"),
            is_cmpx: name.starts_with("v_cmpx"),
            factors: match name {
                _ if !name.contains("wmma") => 0,
                // A sparse product's indices count as a factor.
                _ if name.starts_with("v_swmmac") => 3,
                _ => 2,
            },
            depctr: if inst.opcode == Opcode::s_waitcnt_depctr {
                immediate(inst, 0)
            } else {
                u16::MAX
            },
        }
    }
}

/// A vector instruction whose result may still be on its way.
struct Recent {
    writes: Parts,
    is_transcendental: bool,
    /// A scalar instruction has written EXEC between this and the next.
    exec_changed: bool,
    address: u64,
}

/// No rule looks further back.
const DEPTH: usize = 8;

#[derive(Default)]
pub(super) struct Dependencies {
    /// The newest first.
    recent: VecDeque<Recent>,
    /// The last vector instruction other than `v_nop` was a `v_cmpx`.
    follows_cmpx: bool,
    /// The last vector instruction was a WMMA with this result.
    product: Option<Reg>,
    /// The mask that a vector instruction is still reading.
    mask: Option<Reg>,
    /// Masks that were overwritten meanwhile, each with the field of `s_waitcnt_depctr` that settles it.
    overwritten: Vec<(Reg, u16)>,
}

impl Dependencies {
    pub(super) fn issue(
        &mut self,
        model: &Model,
        opcode: Opcode,
        usage: &Usage,
        traits: &Traits,
        concerns: &mut Concerns,
    ) {
        if model.reads_masks_late {
            self.masks(usage, traits, concerns);
        }
        match usage.unit {
            Unit::Valu => self.vector(model, opcode, traits, concerns),
            Unit::Vmem | Unit::Flat | Unit::Lds | Unit::Cache => self.recent.clear(),
            _ if traits.depctr >> 12 == 0 => self.recent.clear(),
            _ => {
                if let Some(last) = self.recent.front_mut() {
                    last.exec_changed |= usage.writes.iter().any(|reg| reg.overlaps(Reg::EXEC));
                }
            }
        }
    }

    fn vector(&mut self, model: &Model, opcode: Opcode, traits: &Traits, concerns: &mut Concerns) {
        let mut transcendentals =
            self.recent.iter().take(6).filter(|it| it.is_transcendental).take(2);
        if let Some(producer) =
            transcendentals.find(|it| traits.reads.iter().any(|&read| meet(read, &it.writes)))
        {
            concerns.raise(Concern {
                after: Some(producer.address),
                ..Concern::hazard("a VALU reads the result of a transcendental before va_vdst(0)")
            });
        }
        if model.is_wide && self.is_forwarded_in_part(traits) {
            concerns.raise(Concern::hazard(
                "a VALU reads results from either side of a change to EXEC",
            ));
        }
        if self.follows_cmpx && traits.is_permute {
            concerns.raise(Concern::hazard("lanes are permuted directly after v_cmpx"));
        }
        let is_wmma = traits.factors > 0;
        if is_wmma
            && self.product.is_some_and(|product| {
                traits.reads.iter().take(traits.factors).any(|(reg, _)| reg.overlaps(product))
            })
        {
            concerns.raise(Concern::hazard("a WMMA multiplies the result of the one just before"));
        }
        self.product = traits.writes.first().filter(|_| is_wmma).map(|&(reg, _)| reg);
        if opcode != Opcode::v_nop {
            self.follows_cmpx = traits.is_cmpx;
        }
        if !model.forwards_partly {
            return;
        }
        self.recent.truncate(DEPTH - 1);
        let is_lagging = traits.is_transcendental && model.transcendentals_lag;
        if !model.is_wide {
            // Only transcendentals matter here, and how far back they are.
            while self.recent.pop_back_if(|it| !it.is_transcendental).is_some() {}
            if self.recent.is_empty() && !is_lagging {
                return;
            }
        }
        self.recent.push_front(Recent {
            writes: traits.writes.clone(),
            is_transcendental: is_lagging,
            exec_changed: false,
            address: concerns.at,
        });
    }

    fn is_forwarded_in_part(&self, traits: &Traits) -> bool {
        let ages = || {
            traits
                .reads
                .iter()
                .filter_map(|&read| self.recent.iter().position(|it| meet(read, &it.writes)))
        };
        let Some(newer) = ages().min().filter(|&age| age <= 4) else { return false };
        let change = (newer + 1..self.recent.len()).find(|&age| self.recent[age].exec_changed);
        change.is_some_and(|change| ages().any(|older| older >= change && older - newer <= 3))
    }

    fn masks(&mut self, usage: &Usage, traits: &Traits, concerns: &mut Concerns) {
        self.overwritten.retain(|(_, field)| traits.depctr & field != 0);
        if let Some(&(reg, _)) = self
            .overwritten
            .iter()
            .find(|(reg, _)| usage.reads.iter().any(|read| read.overlaps(*reg)))
        {
            concerns.raise(Concern {
                register: Some(reg),
                ..Concern::hazard(
                    "a mask that was overwritten while in use is read before s_waitcnt_depctr",
                )
            });
        }
        if usage.unit == Unit::Valu && traits.has_scalar_source {
            self.mask = None;
        }
        if let Some(&reg) =
            usage.writes.iter().find(|reg| self.mask.is_some_and(|mask| mask.overlaps(**reg)))
        {
            self.mask = None;
            self.overwritten.retain(|&(known, _)| known != reg);
            match usage.unit {
                Unit::Salu => self.overwritten.push((reg, 1)),
                Unit::Valu => self.overwritten.push((reg, if reg.is_sgpr() { 7 << 9 } else { 2 })),
                _ => {}
            }
        }
        self.mask = traits.mask.filter(|mask| !mask.overlaps(Reg::EXEC)).or(self.mask);
    }
}
