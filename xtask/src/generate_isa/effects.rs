//! What an opcode does besides reading and writing its operands, as its mnemonic tells.

use super::Row;

/// Each flag, with the patterns of the mnemonics that have it. `*` stands for any text.
const RULES: &[(&str, &str)] = &[
    ("READS_SCC", "s_addc_* s_subb_* s_cselect_* s_cmov* s_cbranch_scc*"),
    (
        "WRITES_SCC",
        "s_add* s_sub* s_min_* s_max_* s_and* s_or* s_xor_* s_nand_* s_nor_* s_xnor_* s_not_* s_lsh* s_ashr_* \
         s_bfe_* s_abs* s_wqm_* s_bcnt* s_quadmask_* s_cmp* s_bitcmp* s_*_isfirst s_alloc_vgpr s_barrier_leave",
    ),
    ("READS_VCC", "v_div_fmas_* s_cbranch_vcc*"),
    ("READS_EXEC", "s_*exec* s_cbranch_*fork s_subvector_*"),
    ("WRITES_EXEC", "s_*exec_b* v_cmpx_* s_cbranch_*fork s_cbranch_join s_subvector_*"),
    (
        "READS_M0",
        "*_movrel* v_swaprel_* s_sendmsg s_sendmsghalt s_ttracedata s_set_gpr_idx_on s_set_gpr_idx_idx s_set_gpr_idx_mode ds_*addtid* \
         ds_gws_* ds_append ds_consume *_load_lds_* *_store_lds_* cluster_* *_block* ds_ordered_* lds_*_load v_interp_*_f32 v_interp_*_f16 v_interp_*_e64",
    ),
    ("WRITES_M0", "s_set_gpr_idx_on s_set_gpr_idx_idx s_set_gpr_idx_mode"),
    (
        "TIED",
        "s_cmov* s_addk_* s_mulk_* s_bitset* v_mac_* v_fmac_* v_pk_fmac_* v_dot*c_* v_smfmac_* v_writelane_* \
         v_cvt_scalef32_pk_fp8_* v_cvt_scalef32_pk_bf8_* v_cvt_scalef32_pk_fp4_* \
         v_cvt_scalef32_f16_* v_cvt_scalef32_sr_fp8_* v_cvt_scalef32_sr_bf8_* \
         v_cvt_scalef32_sr_pk_fp4_* s_fmac_* v_swmmac_* v_permlane*16_var_b32 \
         *_swap_b* v_swaprel_* v_interp_p2_f32 v_interp_p2_f32_e64 v_cvt_pk_*8_f16 v_permlane*16_b32 v_*_mixlo_* v_*_mixhi_* v_cvt_pkaccum_* v_cvt_pk_fp8_* v_cvt_pk_bf8_* v_cvt_sr_*8_* v_cvt_sr_f16_* v_cvt_sr_bf16_* s_subvector_* ds_read_*_d16* \
         *_load_*byte_d16* *_load_short_d16* *_load_format_d16_hi_x",
    ),
    ("LOAD", "*_load_* ds_read* image_*load image_sample* image_gather4* image_get_* image_bvh*"),
    ("STORE", "*_store_* ds_write* image_store tensor_save"),
    (
        "ATOMIC",
        "*_atomic_* ds_*_rtn_* ds_add_* ds_sub_* ds_rsub_* ds_inc_* ds_dec_* ds_min_* ds_max_* ds_and_* ds_or_* \
         ds_xor_* ds_mskor_* ds_cmpst* ds_cond_sub_* ds_pk_add_* ds_append ds_consume",
    ),
    ("LOADS_TO_LDS", "*_load_lds_*"),
    ("TWO_OFFSETS", "ds_read2* ds_write2* ds_wrxchg2*"),
    ("GWS", "ds_gws_* ds_ordered_* ds_*_gs_reg_*"),
    ("TRANS", "v_exp_* v_log_* v_rcp_* v_rsq_* v_sqrt_* v_sin_* v_tanh_* v_cos_* v_s_*"),
    ("DOT", "v_dot*"),
    ("MFMA", "v_mfma_*x* v_smfmac_*"),
    ("WMMA", "v_wmma_*x* v_swmmac_*"),
    ("MIX", "v_fma_mix* v_mad_mix*"),
    ("CALL", "s_call_b64 s_swappc_b64"),
    ("NO_FALLTHROUGH", "s_branch s_setpc_b64 s_endpgm* s_rfe_* s_add_pc_i64 v_illegal"),
    ("FORMATS", "*_f8f6f4"),
    ("COUNTED_APART", "*_async_*_lds_* tensor_* *_prefetch_b8* ds_atomic_async_*"),
    (
        "OPAQUE",
        "image_* tensor_* exp v_interp_* lds_*_load ds_bvh_* ds_ordered_* ds_*_gs_reg_* ds_*_src2_* *_block* \
         buffer_store_lds_* s_subvector_* s_alloc_vgpr v_swaprel_* *_movrelsd_2_* *_ld_scale*",
    ),
];

const KEEPS_SCC: &str = "s_*_f16 s_*_f32 s_add_u64 s_sub_u64 s_add_pc_i64 s_subvector_*";

pub(super) fn flags(row: &Row) -> Vec<&'static str> {
    let rules = RULES.iter().filter(|(_, patterns)| any_matches(patterns, &row.name));
    let mut flags: Vec<&str> = rules.map(|&(flag, _)| flag).collect();
    if any_matches(KEEPS_SCC, &row.name) && row.format != "Sopc" {
        flags.retain(|&flag| flag != "WRITES_SCC");
    }
    if row.sources.iter().any(|source| source.field == "Label") {
        flags.push("BRANCH");
    }
    if row.forms.contains(&"E64") {
        flags.push("HAS_E64");
    }
    flags
}

const COMMUTATIVE: &str = "v_add_* v_addc_* v_mul_* v_min_* v_max_* v_and_b32 v_or_b32 v_xor_b32 v_xnor_b32 \
    v_fma_f* v_fmac_* v_mac_* v_dot*c_* v_fmaak_* v_madak_* s_add_i32 s_add_u* s_add_f* s_addc_* s_mul_* s_min_* s_max_* s_and_b* \
    s_or_b* s_xor_b* s_nand_b* s_nor_b* s_xnor_b*";

/// Words of a mnemonic that trade places when its first two sources do.
const MIRRORS: [(&str, &str); 6] = [
    ("lt", "gt"),
    ("le", "ge"),
    ("nlt", "ngt"),
    ("nle", "nge"),
    ("sub", "subrev"),
    ("subb", "subbrev"),
];

/// The opcode that gives the same result with the first two sources exchanged, if it exists.
pub(super) fn twin(name: &str) -> Option<String> {
    let mirror = |word| {
        MIRRORS.iter().find_map(|&(a, b)| (word == a).then_some(b).or((word == b).then_some(a)))
    };
    let mirrored =
        name.split('_').map(|word| mirror(word).unwrap_or(word)).collect::<Vec<_>>().join("_");
    let compares = any_matches("v_cmp* s_cmp_*", name) && !name.contains("class");
    let subtracts = name.starts_with("v_sub") && mirrored != name;
    (compares || subtracts || any_matches(COMMUTATIVE, name)).then_some(mirrored)
}

pub(super) fn any_matches(patterns: &str, name: &str) -> bool {
    patterns.split_whitespace().any(|pattern| matches(pattern, name))
}

fn matches(pattern: &str, name: &str) -> bool {
    match pattern.split_once('*') {
        None => pattern == name,
        Some((prefix, rest)) => name
            .strip_prefix(prefix)
            .is_some_and(|name| (0..=name.len()).any(|skip| matches(rest, &name[skip..]))),
    }
}
