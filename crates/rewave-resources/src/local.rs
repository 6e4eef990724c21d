//! What one function uses.

use std::fmt;

use rewave_isa::{
    DecodeError, Target,
    code::{MachineCode, Mentions, RegisterCounts},
};

use crate::{Flow, Maxima, NameSet, Resources};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LocalUsage {
    pub resources: Resources,
    /// The registers that the function was allowed, and so those that an unknown callee may take.
    pub budget: RegisterCounts,
    /// The LDS variables that it finds through tables.
    pub lds_variables: NameSet,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UndecodableCode {
    pub offset: usize,
    pub cause: DecodeError,
}

impl fmt::Display for UndecodableCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the code at offset {:#x} cannot be decoded: {}", self.offset, self.cause)
    }
}

impl LocalUsage {
    /// Leaves it to the caller to mark self-calls and calls to declarations, which take names.
    pub fn measure(
        target: Target,
        code: &MachineCode,
        budget: RegisterCounts,
    ) -> Result<LocalUsage, UndecodableCode> {
        let Mentions { registers: named, flat_scratch } = match code.mentions {
            Some(counted) => {
                debug_assert_eq!(Ok(counted), read_mentions(target, &code.bytes));
                counted
            }
            None => read_mentions(target, &code.bytes)?,
        };
        let implicit = code.implicit_registers;
        let has_calls = code.has_indirect_call || !code.callees.is_empty();
        let resources = Resources {
            num_vgpr: named.vgprs.max(implicit.vgprs),
            num_agpr: named.agprs.max(implicit.agprs),
            numbered_sgpr: named.sgprs.max(implicit.sgprs),
            private_seg_size: code.frame_bytes,
            uses_vcc: named.vcc || implicit.vcc || has_calls,
            uses_flat_scratch: flat_scratch,
            has_dyn_sized_stack: code.has_dyn_sized_stack,
            has_indirect_call: code.has_indirect_call,
            ..Resources::default()
        };
        Ok(LocalUsage {
            resources,
            budget,
            lds_variables: code.lds_variables.iter().cloned().collect(),
        })
    }
}

fn read_mentions(target: Target, bytes: &[u8]) -> Result<Mentions, UndecodableCode> {
    Ok(Flow::new(target, bytes)?.mentions())
}

/// The module maxima, from the local usage of the functions that are not kernels.
pub fn maxima<'a>(functions: impl Iterator<Item = &'a LocalUsage>) -> Maxima {
    functions.fold(Maxima::default(), |most, LocalUsage { resources, .. }| Maxima {
        num_vgpr: most.num_vgpr.max(resources.num_vgpr),
        num_agpr: most.num_agpr.max(resources.num_agpr),
        numbered_sgpr: most.numbered_sgpr.max(resources.numbered_sgpr),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn measure(words: &[u32]) -> Result<Resources, UndecodableCode> {
        let bytes = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        let implicit_registers = RegisterCounts { sgprs: 4, agprs: 3, ..Default::default() };
        let code = MachineCode { bytes, implicit_registers, ..Default::default() };
        Ok(LocalUsage::measure(Target::GFX942, &code, RegisterCounts::default())?.resources)
    }

    #[test]
    fn counts_whole_tuples_and_implicit_registers() {
        // global_load_dwordx4 v[8:11], v1, s[6:7]
        let usage = measure(&[0xdc5c_8000, 0x0806_0001]).unwrap();
        assert_eq!((usage.num_vgpr, usage.num_agpr, usage.numbered_sgpr), (12, 3, 8));
        assert!(!usage.uses_vcc);
    }

    #[test]
    fn notices_vcc_that_no_operand_names() {
        // s_cbranch_vccz 0
        assert!(measure(&[0xbf86_0000]).unwrap().uses_vcc);
    }

    #[test]
    fn places_what_it_cannot_decode() {
        assert_eq!(measure(&[0xbf80_0000, u32::MAX]).unwrap_err().offset, 4);
    }
}
