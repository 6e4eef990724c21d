//! An operation has one name in rewave, the one that gfx942 gives it.

use rewave_isa::Target;
use rewave_isa::target::{Family, Features, Processor};

use super::effects::any_matches;

pub(super) fn canonical(processor: Processor, spelling: &str) -> String {
    match processor.limits().family {
        _ if spelling.starts_with("image_") => image(spelling),
        Family::Gfx9 if Target::new(processor).has(Features::CDNA3_ARITHMETIC) => spelling.into(),
        Family::Gfx9 => matrix(spelling).unwrap_or_else(|| spelling.into()),
        Family::Gfx10 => arithmetic(&as_on_gfx11_atomics(spelling)),
        Family::Gfx11 => from_gfx11(spelling),
        Family::Gfx12 => from_gfx11(&as_on_gfx11(spelling)),
    }
}

fn image(spelling: &str) -> String {
    const PARTS: &str = "_min_int:_smin _max_int:_smax _min_uint:_umin _max_uint:_umax _uint: _min_flt:_fmin \
        _max_flt:_fmax";
    replaced(spelling, PARTS)
}

fn from_gfx11(spelling: &str) -> String {
    memory(spelling).unwrap_or_else(|| arithmetic(spelling))
}

fn as_on_gfx11_atomics(spelling: &str) -> String {
    const PARTS: &str = "_fmin_x2:_min_f64 _fmax_x2:_max_f64 _fcmpswap_x2:_cmpswap_f64 _fmin:_min_f32 \
        _fmax:_max_f32 _fcmpswap:_cmpswap_f32 _dword_addtid:_addtid_b32";
    replaced(spelling, PARTS)
}

fn as_on_gfx11(spelling: &str) -> String {
    const PARTS: &str = "_num_:_ s_add_co_ci:s_addc s_sub_co_ci:s_subb s_add_co:s_add s_sub_co:s_sub s_addk_co:s_addk \
        v_mad_co:v_mad s_wait_alu:s_waitcnt_depctr atomic_sub_clamp:atomic_csub \
        _pc_i64:pc_b64 s_addpc_b64:s_add_pc_i64 s_call_i64:s_call_b64 s_rfe_i64:s_rfe_b64 export:exp ds_param_:lds_param_ ds_direct_:lds_direct_ \
        v_mad_nc_:v_mad_carryless_";
    replaced(spelling, PARTS)
}

/// Before gfx942, a mnemonic does not say into how many blocks an operation falls.
fn matrix(spelling: &str) -> Option<String> {
    const BLOCKS: &str = "32x32x1f32:2 16x16x1f32:4 4x4x1f32:16 32x32x4f16:2 16x16x4f16:4 4x4x4f16:16 32x32x4i8:2 \
        16x16x4i8:4 4x4x4i8:16 32x32x4bf16_1k:2 16x16x4bf16_1k:4 4x4x4bf16_1k:16 4x4x4f64:4";
    let (result, rest) = spelling.strip_prefix("v_mfma_")?.split_once('_')?;
    if rest.ends_with("bf16") || matches!(rest, "32x32x8i8" | "16x16x16i8") {
        return None;
    }
    let (shape, ty) = rest.split_at(rest.find(['f', 'b', 'i'])?);
    let blocks = pairs(BLOCKS).find(|&(known, _)| known == rest);
    let blocks = blocks.map_or(String::new(), |(_, count)| format!("{count}b_"));
    Some(format!("v_mfma_{result}_{shape}_{blocks}{}", ty.trim_end_matches("_1k")))
}

fn memory(spelling: &str) -> Option<String> {
    const LDS: &str = "_storexchg:_wrxchg _load:_read _store:_write _2addr_stride64:2st64 _2addr:2";
    const SIZES: &str = "u8:ubyte i8:sbyte b8:byte u16:ushort i16:sshort b16:short b32:dword b64:dwordx2 \
        b96:dwordx3 b128:dwordx4 b256:dwordx8 b512:dwordx16";
    if spelling.starts_with("ds_") {
        return Some(replaced(spelling, LDS));
    }
    let (stem, ty) = spelling.rsplit_once('_')?;
    if let Some((family, operation)) = stem.split_once("_atomic_") {
        let sign = match (operation, &ty[..1]) {
            _ if ty.contains('f') => return None,
            ("min" | "max", "i") => "s",
            ("min" | "max", _) => "u",
            _ => "",
        };
        let width = if ty.ends_with("64") { "_x2" } else { "" };
        return Some(format!("{family}_atomic_{sign}{operation}{width}"));
    }
    let (access, half) = stem.split_at(stem.find("_d16").unwrap_or(stem.len()));
    let (_, size) = pairs(SIZES).find(|&(known, _)| known == ty)?;
    any_matches("*_load *_store", access).then(|| format!("{access}_{size}{half}"))
}

fn arithmetic(spelling: &str) -> String {
    const PARTS: &str = "_not1_:n2_ _not0_:n1_ _nc_:_ add_co_ci:addc_co sub_co_ci:subb_co subrev_co_ci:subbrev_co \
        s_ctz:s_ff1 s_clz_i32_u:s_flbit_i32_b s_cls:s_flbit v_clz_i32_u32:v_ffbh_u32 v_ctz_i32_b32:v_ffbl_b32 \
        v_cls_i32:v_ffbh_i32 dx9_zero:legacy dot2acc:dot2c pk_rtz:pkrtz pk_norm:pknorm cvt_nearest:cvt_rpi \
        cvt_floor:cvt_flr _d16_hi_format:_format_d16_hi _d16_format:_format_d16 _t_f:_tru_f";
    replaced(spelling, PARTS)
}

fn pairs(list: &str) -> impl Iterator<Item = (&str, &str)> {
    list.split_whitespace().filter_map(|pair| pair.split_once(':'))
}

fn replaced(spelling: &str, list: &str) -> String {
    pairs(list).fold(spelling.into(), |name, (from, to)| name.replace(from, to))
}
