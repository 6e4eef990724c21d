//! Says which field holds each operand, and what may stand there.

use super::effects::any_matches;
use super::{Operand, Row};

/// A field and the kinds of operand that it accepts.
type Role = (&'static str, &'static str);

const SDST: Role = ("Sdst", "SCALAR");
const SSRC0: Role = ("Src0", "SCALAR_SOURCE");
const SSRC1: Role = ("Src1", "SCALAR_SOURCE");
const IMM16: Role = ("Imm16", "IMMEDIATE");
const LABEL: Role = ("Label", "IMMEDIATE");
const IMM32: Role = ("Imm32", "IMMEDIATE");
const VDST: Role = ("Vdst", "VGPR");
const MASK_DST: Role = ("MaskDst", "SCALAR");
const MASK_SRC: Role = ("MaskSrc", "SCALAR");
const SRC: [Role; 3] = [("Src0", "SOURCE"), ("Src1", "SOURCE"), ("Src2", "SOURCE")];
const LOADED: Role = ("Vdst", "VECTOR");
const ADDR: Role = ("Addr", "VGPR");
const DATA: [Role; 2] = [("Data0", "VECTOR"), ("Data1", "VECTOR")];
const FOUR_FIELDS: [&str; 4] = ["Data0", "Data1", "Data2", "Data3"];

pub(super) fn assign(row: &mut Row) {
    let (definitions, mut roles) = match row.format {
        "Sop1" | "Sop2" | "Sopc" | "Sopk" | "Sopp" => scalar(row),
        "Smem" => scalar_memory(row),
        _ if row.name.starts_with("v_interp") || row.format == "Ldsdir" => interpolation(row),
        "Vop1" | "Vop2" | "Vopc" | "Vop3" | "Vop3p" => vector(row),
        "Image" => {
            let roles = vec![DATA[0], ADDR, ("Sbase", "SCALAR"), ("Sampler", "SCALAR")];
            (usize::from(!any_matches("*_store* *_atomic_*", &row.name)), roles)
        }
        "Tensor" => {
            let accepts = ["SCALAR", "SCALAR", "OPTIONAL_SCALAR", "OPTIONAL_SCALAR"];
            (0, FOUR_FIELDS.into_iter().zip(accepts).collect())
        }
        "Export" => {
            let sources = FOUR_FIELDS.map(|field| (field, "OPTIONAL_VGPR"));
            (0, [&[("ExportTarget", "IMMEDIATE")][..], &sources].concat())
        }
        "Ds" => data_share(row),
        "Flat" | "Global" | "Scratch" => flat(row),
        _ => buffer(row),
    };
    let mut widths: Vec<u32> = row.sample.iter().map(|text| dwords(text)).collect();
    if roles.first() == Some(&("Vdst", "OPTIONAL_VECTOR")) {
        widths.insert(0, if row.name.contains("cmpswap") { widths[1] / 2 } else { widths[1] });
    }
    // Where `v_cmpx` writes only `exec`, assembly leaves that operand out.
    if row.format == "Vopc" && widths.len() == 2 {
        widths.insert(0, 2);
    }
    roles.truncate(widths.len());
    assert_eq!(roles.len(), widths.len(), "{} has an operand with no field", row.name);
    let operands =
        roles.into_iter().zip(widths).enumerate().map(|(index, ((field, accepts), dwords))| {
            let dwords = match (field, row.format) {
                ("MaskDst" | "MaskSrc", _) | ("Addr" | "Saddr", "Global") => 2,
                // Their modifiers decide.
                ("Data0" | "Addr", "Image") => 1,
                _ => dwords,
            };
            Operand {
                field,
                accepts,
                ty: named_type(&row.name, field, index < definitions, dwords),
                dwords,
            }
        });
    let mut operands: Vec<Operand> = operands.collect();
    row.sources = operands.split_off(definitions.min(operands.len()));
    row.definitions = operands;
}

fn dwords(operand: &str) -> u32 {
    let last = operand.strip_suffix(']').and_then(|range| range.split_once("[0:"));
    last.and_then(|(_, last)| last.parse::<u32>().ok()).map_or(1, |last| last + 1)
}

/// The type that the mnemonic implies. Probing refines it for the sources of vector arithmetic.
fn named_type(name: &str, field: &str, is_definition: bool, dwords: u32) -> &'static str {
    let is_type = |word: &&str| {
        word.len() > 1
            && word.starts_with(['b', 'f', 'i', 'u'])
            && word.ends_with(['2', '4', '6', '8'])
    };
    let first = name.split('_').find(is_type).unwrap_or_default();
    let is_result = is_definition && field == "Vdst" && name.starts_with("v_");
    let packed = any_matches("v_pk_* v_cvt_pk* v_cvt_sr_pk_*", name);
    let reads_shorts = name.starts_with("v_")
        && ["_b16", "_i16", "_u16"].iter().any(|suffix| name.ends_with(suffix))
        && !["pk", "dot", "sad"].iter().any(|word| name.contains(word));
    match (field, dwords) {
        ("MaskDst" | "MaskSrc", _) => "Mask",
        ("Src0" | "Src1", _) if reads_shorts => "B16",
        ("Src2", _) if reads_shorts && first.ends_with("16") => "B16",
        ("Imm16" | "Label", _) => "B16",
        ("Src0" | "Src1", _) if name.starts_with("s_") && name.ends_with("f16") => "F16",
        ("Imm32", _) if first == "f16" => "F16",
        ("Imm32", _) if first == "f64" => "F64",
        _ if is_result && first == "f64" => "F64",
        _ if is_result && first == "f32" => "F32",
        _ if is_result && first == "f16" => {
            if packed {
                "PackedF16"
            } else {
                "F16"
            }
        }
        (_, 1) if is_result && first.ends_with("16") && !packed => "B16",
        (_, 2) if name.contains("_i64") => "I64",
        (_, 2) => "B64",
        _ => "B32",
    }
}

fn scalar(row: &Row) -> (usize, Vec<Role>) {
    let name = row.name.as_str();
    let branches = name.contains("branch") || name.contains("subvector") || name == "s_call_b64";
    match (row.format, name) {
        (_, "s_getpc_b64" | "s_get_shader_cycles_u64") => (1, vec![SDST]),
        (_, "s_sendmsg_rtn_b32" | "s_sendmsg_rtn_b64") => (1, vec![SDST, ("Imm8", "IMMEDIATE")]),
        (_, "s_setpc_b64" | "s_rfe_b64" | "s_cbranch_join") => (0, vec![("Src0", "SCALAR")]),
        (_, "s_movrels_b32" | "s_movrels_b64") => (1, vec![SDST, ("Src0", "SCALAR")]),
        (_, "s_get_barrier_state") => (1, vec![SDST, ("Src0", "SCALAR_INLINE")]),
        ("Sop1", _) if name.contains("barrier") => (0, vec![("Src0", "SCALAR_INLINE")]),
        (_, "s_sleep_var" | "s_alloc_vgpr" | "s_add_pc_i64") => (0, vec![SSRC0]),
        (_, "s_version") => (0, vec![IMM16]),
        (_, "s_fmaak_f32") => (1, vec![SDST, SSRC0, SSRC1, IMM32]),
        (_, "s_fmamk_f32") => (1, vec![SDST, SSRC0, IMM32, SSRC1]),
        (_, "s_cbranch_g_fork") => (0, vec![("Src0", "SCALAR_INLINE"), ("Src1", "SCALAR_INLINE")]),
        (_, "s_set_gpr_idx_on") => (0, vec![SSRC0, ("Imm4", "IMMEDIATE")]),
        (_, "s_set_gpr_idx_mode") => (0, vec![("Imm4", "IMMEDIATE")]),
        (_, "s_setreg_b32") => (0, vec![IMM16, SDST]),
        (_, "s_setreg_imm32_b32") => (0, vec![IMM16, IMM32]),
        (_, "s_rfe_restore_b64" | "s_set_gpr_idx_idx") | ("Sopc", _) => (0, vec![SSRC0, SSRC1]),
        ("Sopp", _) => (0, vec![if branches { LABEL } else { IMM16 }]),
        ("Sopk", _) => {
            let writes = !["cmpk", "fork", "waitcnt"].iter().any(|word| name.contains(word));
            (usize::from(writes), vec![SDST, if branches { LABEL } else { IMM16 }])
        }
        _ => (1, vec![SDST, SSRC0, SSRC1]),
    }
}

fn scalar_memory(row: &Row) -> (usize, Vec<Role>) {
    if row.name.contains("prefetch") {
        let roles = [
            ("Sbase", "SCALAR"),
            ("Imm24", "IMMEDIATE"),
            ("Src0", "SCALAR"),
            ("Imm7", "IMMEDIATE"),
        ];
        return (0, roles[usize::from(row.name.ends_with("pc_rel"))..].to_vec());
    }
    let mut roles = vec![("Sbase", "SCALAR"), ("Soffset", "OPTIONAL_SCALAR")];
    if row.name.contains("probe") {
        roles.insert(0, ("Imm7", "IMMEDIATE"));
    } else if !row.name.contains("dcache") {
        roles.insert(0, ("Sdata", "SCALAR"));
    }
    (usize::from(["load", "time", "waveid"].iter().any(|word| row.name.contains(word))), roles)
}

fn vector(row: &Row) -> (usize, Vec<Role>) {
    let name = row.name.as_str();
    let [src0, src1, src2] = SRC;
    let matrix = |last| (1, vec![LOADED, ("Src0", "VECTOR"), ("Src1", "VECTOR"), ("Src2", last)]);
    match name {
        "v_readfirstlane_b32" | "v_readlane_b32" => {
            (1, vec![("Vdst", "SCALAR"), ("Src0", "VGPR"), ("Src1", "SCALAR_INLINE")])
        }
        "v_writelane_b32" => (1, vec![VDST, ("Src0", "SCALAR_INLINE"), ("Src1", "SCALAR_INLINE")]),
        "v_permlane64_b32" | "v_movrels_b32" | "v_movrelsd_b32" | "v_movrelsd_2_b32" => {
            (1, vec![VDST, ("Src0", "VGPR")])
        }
        _ if any_matches("v_permlane16_b32 v_permlanex16_b32 v_permlane_*", name) => {
            (1, vec![VDST, ("Src0", "VGPR"), SSRC1, ("Src2", "SCALAR_SOURCE")])
        }
        _ if name.contains("_ld_scale") => {
            (0, vec![("Src0", "INLINE_SOURCE"), ("Src1", "INLINE_SOURCE")])
        }
        _ if name.contains("pk8_") || name.contains("_pk16_") && name.starts_with("v_cvt") => {
            (1, vec![VDST, ("Src0", "VGPR"), src1, src2])
        }
        _ if name.ends_with("_var_b32") || name.starts_with("v_swmmac") => {
            (1, vec![VDST, ("Src0", "VGPR"), ("Src1", "VGPR"), ("Src2", "VGPR")])
        }
        _ if name.contains("pk32_") || name.contains("2xpk16_") => {
            let second = if name.contains("2xpk16_") { ("Src1", "VGPR") } else { src1 };
            (1, vec![VDST, ("Src0", "VGPR"), second, src2])
        }
        _ if name.starts_with("v_s_") => (1, vec![("Vdst", "SCALAR"), SSRC0]),
        _ if name.starts_with("v_wmma") => {
            (1, vec![VDST, ("Src0", "VGPR"), ("Src1", "VGPR"), ("Src2", "VECTOR_INLINE")])
        }
        _ if name.contains("_swap") => (2, vec![VDST, ("Src0", "VGPR")]),
        "v_accvgpr_mov_b32" => (1, vec![("Vdst", "AGPR"), ("Src0", "AGPR")]),
        "v_accvgpr_read_b32" => (1, vec![VDST, ("Src0", "AGPR")]),
        "v_accvgpr_write_b32" => (1, vec![("Vdst", "AGPR"), src0]),
        "v_mqsad_u32_u8" => (1, vec![VDST, src0, src1, ("Src2", "VGPR")]),
        "v_cndmask_b32" | "v_cndmask_b16" => (1, vec![VDST, src0, src1, MASK_SRC]),
        _ if name.contains("mk_f") => (1, vec![VDST, src0, IMM32, src1]),
        _ if name.contains("ak_f") => (1, vec![VDST, src0, src1, IMM32]),
        _ if name.starts_with("v_mfma") => matrix("VECTOR_INLINE"),
        _ if name.starts_with("v_smfmac") => matrix("VGPR"),
        _ if row.format == "Vopc" => (1, vec![MASK_DST, src0, src1]),
        _ if name.contains("_co_") => (2, vec![VDST, MASK_DST, src0, src1, MASK_SRC]),
        _ if row.sample.len() == 5 => (2, vec![VDST, MASK_DST, src0, src1, src2]),
        _ => (1, vec![VDST, src0, src1, src2]),
    }
}

fn interpolation(row: &Row) -> (usize, Vec<Role>) {
    let attribute = ("Attribute", "IMMEDIATE");
    let source = match row.format {
        _ if row.name.contains("_mov_") => ("Parameter", "IMMEDIATE"),
        "Vintrp" => ("Src1", "VGPR"),
        _ => ("Src1", "REGISTER"),
    };
    match row.format {
        "Vinterp" => (1, vec![VDST, ("Src0", "VGPR"), ("Src1", "VGPR"), ("Src2", "VGPR")]),
        "Ldsdir" => (1, vec![VDST, attribute]),
        _ => (1, vec![VDST, source, attribute, ("Src2", "REGISTER")]),
    }
}

fn data_share(row: &Row) -> (usize, Vec<Role>) {
    let has = |words: &[&str]| words.iter().any(|word| row.name.contains(word));
    let returns = has(&["rtn", "read", "swizzle", "permute", "consume", "append", "ordered"]);
    let mut roles = Vec::from_iter(returns.then_some(LOADED));
    // The address's field holds the data of a global synchronisation.
    let address = if has(&["gws"]) { ("Addr", "VECTOR") } else { ADDR };
    roles.extend((!has(&["addtid", "gs_reg"])).then_some(address));
    roles.extend(DATA);
    (usize::from(returns), roles)
}

fn flat(row: &Row) -> (usize, Vec<Role>) {
    let addr = if row.format == "Scratch" { ("Addr", "OPTIONAL_VGPR") } else { ADDR };
    let saddr = ("Saddr", if row.format == "Flat" { "SCALAR" } else { "OPTIONAL_SCALAR" });
    match &row.name {
        name if name.starts_with("tensor") => (0, vec![("Saddr", "SCALAR")]),
        name if name.contains("load_addtid") => (1, vec![LOADED, saddr]),
        name if name.contains("store_addtid") => (0, vec![DATA[0], saddr]),
        // The first operand is the address in LDS.
        name if name.contains("async_to_lds") => (0, vec![VDST, addr, saddr]),
        name if name.contains("atomic") => {
            (1, vec![("Vdst", "OPTIONAL_VECTOR"), addr, DATA[0], saddr])
        }
        name if name.contains("store") => (0, vec![addr, DATA[0], saddr]),
        name if name.contains("_lds_") || name.contains("prefetch") => (0, vec![addr, saddr]),
        _ => (1, vec![LOADED, addr, saddr]),
    }
}

fn buffer(row: &Row) -> (usize, Vec<Role>) {
    if row.name == "buffer_store_lds_dword" {
        return (0, vec![("Sbase", "SCALAR"), ("Soffset", "SCALAR_INLINE")]);
    }
    let may_write_lds =
        ["ubyte", "sbyte", "ushort", "sshort", "dword", "dwordx3", "dwordx4", "format_x"]
            .iter()
            .any(|what| row.name.strip_prefix("buffer_load_") == Some(what));
    let data = if may_write_lds { ("Data0", "OPTIONAL_VECTOR") } else { DATA[0] };
    let roles =
        vec![data, ("Addr", "OPTIONAL_VGPR"), ("Sbase", "SCALAR"), ("Soffset", "SCALAR_INLINE")];
    (usize::from(row.name.contains("load")), roles)
}
