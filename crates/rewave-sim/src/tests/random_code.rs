//! Random bits as instructions.

use std::collections::HashSet;

use rewave_isa::{Inst, Target};
use serde_json::json;

use super::{code_object_for, kernel, run};
use crate::exec::behaviour;
use crate::memory::junk;

/// What docs/simulator.md lists as not executed, by parts of mnemonics.
const NOT_EXECUTED: &[&str] = &[
    "prefetch_data",
    "s_prefetch_",
    "barrier_init",
    "barrier_leave",
    "barrier_state",
    "global_load_addtid",
    "global_store_addtid",
    "_ordered_add_",
    "v_mullit",
    "v_pipeflush",
    "v_illegal",
    "s_version",
    "s_wait_event",
    "swmmac",
    "global_load_tr",
    "_isfirst",
    "s_code_end",
    "scalef32_sr_",
    "pk32_",
    "2xpk16_",
    "v_cvt_sr_f16",
    "v_cvt_sr_bf16",
    "_tr_b6",
    "_format_",
    "ds_gws",
    "s_scratch",
    "_fork",
    "_join",
    "s_rfe",
    "s_sethalt",
    "s_setkill",
    "s_setvskip",
    "s_sendmsghalt",
    "s_endpgm_ordered",
    "v_screen",
    "ds_ordered",
];

#[test]
fn any_instruction_executes_or_faults_and_only_the_listed_ones_are_refused() {
    for target in ["gfx90a", "gfx950", "gfx1100", "gfx1201"] {
        try_random_words(target.parse().unwrap());
    }
}

fn try_random_words(target: Target) {
    let mut generous = kernel();
    generous.descriptor.rsrc1 |= 63 | 15 << 6;
    generous.descriptor.rsrc3 = 63;
    let mut seen = HashSet::new();
    for seed in 0..700_000 {
        // Sparse bits decode more often, since reserved fields must be zero.
        let word = |n: u32| junk(junk(4 * seed + n));
        let first = word(0) & (word(1) | 0xffff_0000) | seed << 31;
        let second = word(2) & word(3);
        let bytes = [first, second, word(3)].map(u32::to_le_bytes).concat();
        let Ok((inst, size)) = rewave_isa::decode(target, &bytes) else { continue };
        if inst.modifiers.gds || !seen.insert((inst.opcode, std::mem::discriminant(&inst.encoding)))
        {
            continue;
        }
        let is_named = NOT_EXECUTED.iter().any(|part| inst.opcode.name().contains(part));
        let only_pairs = |half: &Inst| target.forms(half.opcode).is_none();
        let has_odd_half = inst.halves().is_some_and(|halves| halves.iter().any(only_pairs));
        let is_listed = is_named || inst.is_opaque() || has_odd_half;
        assert_eq!(behaviour(target, &inst).is_none(), is_listed, "{inst:?}");

        let args = json!([{"null": true}, {"null": true}]);
        let launch = json!({"kernel": "k", "grid": [64], "workgroup": [64], "max_instructions": 9, "args": args});
        let result = run(code_object_for(target, generous.clone(), &bytes[..size]), launch);
        assert_eq!(result.is_ok(), inst.opcode.name().contains("endpgm") && !is_listed, "{inst:?}");
    }
    assert!(seen.len() > 1000, "only {} forms were tried", seen.len());
}
