// Written by `cargo xtask generate-isa`. Do not edit.

opcodes! {
    (Ds [Vdst VECTOR B32 1] [Addr VGPR B32 1, Data0 VECTOR B32 1, Data1 VECTOR B32 1] [ATOMIC])
        ds_cmpst_rtn_b32, ds_cmpst_rtn_f32, ds_cmpstore_rtn_b32, ds_cmpstore_rtn_f32, ds_mskor_rtn_b32,
        ds_wrap_rtn_b32;
    (Ds [Vdst VECTOR B32 1] [Addr VGPR B32 1, Data0 VECTOR B32 1, Data1 VECTOR B32 4] [ATOMIC OPAQUE])
        ds_bvh_stack_push4_pop1_rtn_b32, ds_bvh_stack_rtn_b32;
    (Ds [Vdst VECTOR B32 1] [Addr VGPR B32 1, Data0 VECTOR B32 1, Data1 VECTOR B32 8] [ATOMIC OPAQUE])
        ds_bvh_stack_push8_pop1_rtn_b32;
    (Ds [Vdst VECTOR B32 1] [Addr VGPR B32 1, Data0 VECTOR B32 1] [ATOMIC])
        ds_add_rtn_f32, ds_add_rtn_u32, ds_and_rtn_b32, ds_cond_sub_rtn_u32, ds_dec_rtn_u32, ds_inc_rtn_u32,
        ds_max_rtn_f32, ds_max_rtn_i32, ds_max_rtn_u32, ds_min_rtn_f32, ds_min_rtn_i32, ds_min_rtn_u32, ds_or_rtn_b32,
        ds_pk_add_rtn_bf16, ds_pk_add_rtn_f16, ds_rsub_rtn_u32, ds_sub_clamp_rtn_u32, ds_sub_rtn_u32,
        ds_wrxchg_rtn_b32, ds_xor_rtn_b32;
    (Ds [Vdst VECTOR B32 1] [Addr VGPR B32 1, Data0 VECTOR B32 1] [])
        ds_bpermute_b32, ds_bpermute_fi_b32, ds_permute_b32;
    (Ds [Vdst VECTOR B32 1] [Addr VGPR B32 1] [LOAD])
        ds_read_b32, ds_read_i16, ds_read_i8, ds_read_u16, ds_read_u8;
    (Ds [Vdst VECTOR B32 1] [Addr VGPR B32 1] [READS_M0 GWS OPAQUE])
        ds_ordered_count;
    (Ds [Vdst VECTOR B32 1] [Addr VGPR B32 1] [TIED LOAD])
        ds_read_i8_d16, ds_read_i8_d16_hi, ds_read_u16_d16, ds_read_u16_d16_hi, ds_read_u8_d16, ds_read_u8_d16_hi;
    (Ds [Vdst VECTOR B32 1] [Addr VGPR B32 1] [])
        ds_swizzle_b32;
    (Ds [Vdst VECTOR B32 1] [] [READS_M0 ATOMIC])
        ds_append, ds_consume;
    (Ds [Vdst VECTOR B32 1] [] [READS_M0 LOAD])
        ds_read_addtid_b32;
    (Ds [Vdst VECTOR B32 3] [Addr VGPR B32 1] [LOAD])
        ds_read_b96, ds_read_b96_tr_b6, ds_read_tr6_b96;
    (Ds [Vdst VECTOR B32 4] [Addr VGPR B32 1, Data0 VECTOR B64 2, Data1 VECTOR B64 2] [ATOMIC TWO_OFFSETS])
        ds_wrxchg2_rtn_b64, ds_wrxchg2st64_rtn_b64;
    (Ds [Vdst VECTOR B32 4] [Addr VGPR B32 1] [LOAD TWO_OFFSETS])
        ds_read2_b64, ds_read2st64_b64;
    (Ds [Vdst VECTOR B32 4] [Addr VGPR B32 1] [LOAD])
        ds_read_b128, ds_read_tr16_b128;
    (Ds [Vdst VECTOR B64 2] [Addr VGPR B32 1, Data0 VECTOR B32 1, Data1 VECTOR B32 1] [ATOMIC TWO_OFFSETS])
        ds_wrxchg2_rtn_b32, ds_wrxchg2st64_rtn_b32;
    (Ds [Vdst VECTOR B64 2] [Addr VGPR B32 1, Data0 VECTOR B32 1, Data1 VECTOR B32 8] [ATOMIC OPAQUE])
        ds_bvh_stack_push8_pop2_rtn_b64;
    (Ds [Vdst VECTOR B64 2] [Addr VGPR B32 1, Data0 VECTOR B64 2, Data1 VECTOR B64 2] [ATOMIC])
        ds_cmpst_rtn_b64, ds_cmpst_rtn_f64, ds_cmpstore_rtn_b64, ds_cmpstore_rtn_f64, ds_mskor_rtn_b64;
    (Ds [Vdst VECTOR B64 2] [Addr VGPR B32 1, Data0 VECTOR B64 2] [ATOMIC])
        ds_add_rtn_f64, ds_add_rtn_u64, ds_and_rtn_b64, ds_atomic_barrier_arrive_rtn_b64, ds_condxchg32_rtn_b64,
        ds_dec_rtn_u64, ds_inc_rtn_u64, ds_max_rtn_f64, ds_max_rtn_u64, ds_min_rtn_f64, ds_min_rtn_u64, ds_or_rtn_b64,
        ds_rsub_rtn_u64, ds_sub_rtn_u64, ds_wrxchg_rtn_b64, ds_xor_rtn_b64;
    (Ds [Vdst VECTOR B64 2] [Addr VGPR B32 1] [LOAD TWO_OFFSETS])
        ds_read2_b32, ds_read2st64_b32;
    (Ds [Vdst VECTOR B64 2] [Addr VGPR B32 1] [LOAD])
        ds_read_b64, ds_read_b64_tr_b16, ds_read_b64_tr_b4, ds_read_b64_tr_b8, ds_read_tr4_b64, ds_read_tr8_b64;
    (Ds [Vdst VECTOR B64 2] [Data0 VECTOR B32 1] [ATOMIC GWS OPAQUE])
        ds_add_gs_reg_rtn, ds_sub_gs_reg_rtn;
    (Ds [Vdst VECTOR I64 2] [Addr VGPR B32 1, Data0 VECTOR I64 2] [ATOMIC])
        ds_max_rtn_i64, ds_min_rtn_i64;
    (Ds [] [Addr VECTOR B32 1] [READS_M0 GWS])
        ds_gws_barrier, ds_gws_init, ds_gws_sema_br;
    (Ds [] [Addr VGPR B32 1, Data0 VECTOR B32 1, Data1 VECTOR B32 1] [ATOMIC])
        ds_cmpst_b32, ds_cmpst_f32, ds_cmpstore_b32, ds_cmpstore_f32, ds_mskor_b32;
    (Ds [] [Addr VGPR B32 1, Data0 VECTOR B32 1, Data1 VECTOR B32 1] [STORE TWO_OFFSETS])
        ds_write2_b32, ds_write2st64_b32;
    (Ds [] [Addr VGPR B32 1, Data0 VECTOR B32 1] [ATOMIC])
        ds_add_f32, ds_add_u32, ds_and_b32, ds_cond_sub_u32, ds_dec_u32, ds_inc_u32, ds_max_f32, ds_max_i32,
        ds_max_u32, ds_min_f32, ds_min_i32, ds_min_u32, ds_or_b32, ds_pk_add_bf16, ds_pk_add_f16, ds_rsub_u32,
        ds_sub_clamp_u32, ds_sub_u32, ds_xor_b32;
    (Ds [] [Addr VGPR B32 1, Data0 VECTOR B32 1] [STORE])
        ds_write_b16, ds_write_b16_d16_hi, ds_write_b32, ds_write_b8, ds_write_b8_d16_hi;
    (Ds [] [Addr VGPR B32 1, Data0 VECTOR B32 3] [STORE])
        ds_write_b96;
    (Ds [] [Addr VGPR B32 1, Data0 VECTOR B32 4] [STORE])
        ds_write_b128;
    (Ds [] [Addr VGPR B32 1, Data0 VECTOR B64 2, Data1 VECTOR B64 2] [ATOMIC])
        ds_cmpst_b64, ds_cmpst_f64, ds_cmpstore_b64, ds_cmpstore_f64, ds_mskor_b64;
    (Ds [] [Addr VGPR B32 1, Data0 VECTOR B64 2, Data1 VECTOR B64 2] [STORE TWO_OFFSETS])
        ds_write2_b64, ds_write2st64_b64;
    (Ds [] [Addr VGPR B32 1, Data0 VECTOR B64 2] [ATOMIC])
        ds_add_f64, ds_add_u64, ds_and_b64, ds_dec_u64, ds_inc_u64, ds_max_f64, ds_max_u64, ds_min_f64, ds_min_u64,
        ds_or_b64, ds_rsub_u64, ds_sub_u64, ds_xor_b64;
    (Ds [] [Addr VGPR B32 1, Data0 VECTOR B64 2] [STORE])
        ds_write_b64;
    (Ds [] [Addr VGPR B32 1, Data0 VECTOR I64 2] [ATOMIC])
        ds_max_i64, ds_min_i64;
    (Ds [] [Addr VGPR B32 1] [ATOMIC COUNTED_APART])
        ds_atomic_async_barrier_arrive_b64;
    (Ds [] [Addr VGPR B32 1] [ATOMIC OPAQUE])
        ds_add_src2_f32, ds_add_src2_u32, ds_add_src2_u64, ds_and_src2_b32, ds_and_src2_b64, ds_dec_src2_u32,
        ds_dec_src2_u64, ds_inc_src2_u32, ds_inc_src2_u64, ds_max_src2_f32, ds_max_src2_f64, ds_max_src2_i32,
        ds_max_src2_i64, ds_max_src2_u32, ds_max_src2_u64, ds_min_src2_f32, ds_min_src2_f64, ds_min_src2_i32,
        ds_min_src2_i64, ds_min_src2_u32, ds_min_src2_u64, ds_or_src2_b32, ds_or_src2_b64, ds_rsub_src2_u32,
        ds_rsub_src2_u64, ds_sub_src2_u32, ds_sub_src2_u64, ds_xor_src2_b32, ds_xor_src2_b64;
    (Ds [] [Addr VGPR B32 1] [STORE OPAQUE])
        ds_write_src2_b32, ds_write_src2_b64;
    (Ds [] [Data0 VECTOR B32 1] [READS_M0 STORE])
        ds_write_addtid_b32;
    (Ds [] [] [READS_M0 GWS])
        ds_gws_sema_p, ds_gws_sema_release_all, ds_gws_sema_v;
    (Ds [] [] [])
        ds_nop;
    (Export [] [ExportTarget IMMEDIATE B32 1, Data0 OPTIONAL_VGPR B32 1, Data1 OPTIONAL_VGPR B32 1, Data2 OPTIONAL_VGPR B32 1, Data3 OPTIONAL_VGPR B32 1] [OPAQUE])
        exp;
    (Flat [Vdst OPTIONAL_VECTOR B32 1] [Addr VGPR B32 1, Data0 VECTOR B32 1, Saddr SCALAR B64 2] [ATOMIC])
        flat_atomic_add_f32_saddr, flat_atomic_add_saddr, flat_atomic_and_saddr, flat_atomic_cond_sub_saddr,
        flat_atomic_csub_saddr, flat_atomic_dec_saddr, flat_atomic_inc_saddr, flat_atomic_max_f32_saddr,
        flat_atomic_min_f32_saddr, flat_atomic_or_saddr, flat_atomic_pk_add_bf16_saddr, flat_atomic_pk_add_f16_saddr,
        flat_atomic_smax_saddr, flat_atomic_smin_saddr, flat_atomic_sub_saddr, flat_atomic_swap_saddr,
        flat_atomic_umax_saddr, flat_atomic_umin_saddr, flat_atomic_xor_saddr;
    (Flat [Vdst OPTIONAL_VECTOR B32 1] [Addr VGPR B32 1, Data0 VECTOR B64 2, Saddr SCALAR B64 2] [ATOMIC])
        flat_atomic_cmpswap_saddr;
    (Flat [Vdst OPTIONAL_VECTOR B32 1] [Addr VGPR B64 2, Data0 VECTOR B32 1] [ATOMIC])
        flat_atomic_add, flat_atomic_add_f32, flat_atomic_and, flat_atomic_cond_sub, flat_atomic_csub,
        flat_atomic_dec, flat_atomic_inc, flat_atomic_max_f32, flat_atomic_min_f32, flat_atomic_or,
        flat_atomic_pk_add_bf16, flat_atomic_pk_add_f16, flat_atomic_smax, flat_atomic_smin, flat_atomic_sub,
        flat_atomic_swap, flat_atomic_umax, flat_atomic_umin, flat_atomic_xor;
    (Flat [Vdst OPTIONAL_VECTOR B32 1] [Addr VGPR B64 2, Data0 VECTOR B64 2] [ATOMIC])
        flat_atomic_cmpswap, flat_atomic_cmpswap_f32;
    (Flat [Vdst OPTIONAL_VECTOR B64 2] [Addr VGPR B32 1, Data0 VECTOR B32 4, Saddr SCALAR B64 2] [ATOMIC])
        flat_atomic_cmpswap_x2_saddr;
    (Flat [Vdst OPTIONAL_VECTOR B64 2] [Addr VGPR B32 1, Data0 VECTOR B64 2, Saddr SCALAR B64 2] [ATOMIC])
        flat_atomic_add_f64_saddr, flat_atomic_add_x2_saddr, flat_atomic_and_x2_saddr, flat_atomic_dec_x2_saddr,
        flat_atomic_inc_x2_saddr, flat_atomic_max_f64_saddr, flat_atomic_min_f64_saddr, flat_atomic_or_x2_saddr,
        flat_atomic_smax_x2_saddr, flat_atomic_smin_x2_saddr, flat_atomic_sub_x2_saddr, flat_atomic_swap_x2_saddr,
        flat_atomic_umax_x2_saddr, flat_atomic_umin_x2_saddr, flat_atomic_xor_x2_saddr;
    (Flat [Vdst OPTIONAL_VECTOR B64 2] [Addr VGPR B64 2, Data0 VECTOR B32 4] [ATOMIC])
        flat_atomic_cmpswap_f64, flat_atomic_cmpswap_x2;
    (Flat [Vdst OPTIONAL_VECTOR B64 2] [Addr VGPR B64 2, Data0 VECTOR B64 2] [ATOMIC])
        flat_atomic_add_f64, flat_atomic_add_x2, flat_atomic_and_x2, flat_atomic_dec_x2, flat_atomic_inc_x2,
        flat_atomic_max_f64, flat_atomic_min_f64, flat_atomic_or_x2, flat_atomic_smax_x2, flat_atomic_smin_x2,
        flat_atomic_sub_x2, flat_atomic_swap_x2, flat_atomic_umax_x2, flat_atomic_umin_x2, flat_atomic_xor_x2;
    (Flat [Vdst VECTOR B32 1] [Addr VGPR B32 1, Saddr SCALAR B64 2] [LOAD])
        flat_load_dword_saddr, flat_load_monitor_b32_saddr, flat_load_sbyte_saddr, flat_load_sshort_saddr,
        flat_load_ubyte_saddr, flat_load_ushort_saddr;
    (Flat [Vdst VECTOR B32 1] [Addr VGPR B32 1, Saddr SCALAR B64 2] [TIED LOAD])
        flat_load_sbyte_d16_hi_saddr, flat_load_sbyte_d16_saddr, flat_load_short_d16_hi_saddr,
        flat_load_short_d16_saddr, flat_load_ubyte_d16_hi_saddr, flat_load_ubyte_d16_saddr;
    (Flat [Vdst VECTOR B32 1] [Addr VGPR B64 2] [LOAD])
        flat_load_dword, flat_load_monitor_b32, flat_load_sbyte, flat_load_sshort, flat_load_ubyte, flat_load_ushort;
    (Flat [Vdst VECTOR B32 1] [Addr VGPR B64 2] [TIED LOAD])
        flat_load_sbyte_d16, flat_load_sbyte_d16_hi, flat_load_short_d16, flat_load_short_d16_hi, flat_load_ubyte_d16,
        flat_load_ubyte_d16_hi;
    (Flat [Vdst VECTOR B32 3] [Addr VGPR B32 1, Saddr SCALAR B64 2] [LOAD])
        flat_load_dwordx3_saddr;
    (Flat [Vdst VECTOR B32 3] [Addr VGPR B64 2] [LOAD])
        flat_load_dwordx3;
    (Flat [Vdst VECTOR B32 4] [Addr VGPR B32 1, Saddr SCALAR B64 2] [LOAD])
        flat_load_dwordx4_saddr, flat_load_monitor_b128_saddr;
    (Flat [Vdst VECTOR B32 4] [Addr VGPR B64 2] [LOAD])
        flat_load_dwordx4, flat_load_monitor_b128;
    (Flat [Vdst VECTOR B64 2] [Addr VGPR B32 1, Saddr SCALAR B64 2] [LOAD])
        flat_load_dwordx2_saddr, flat_load_monitor_b64_saddr;
    (Flat [Vdst VECTOR B64 2] [Addr VGPR B64 2] [LOAD])
        flat_load_dwordx2, flat_load_monitor_b64;
    (Flat [] [Addr VGPR B32 1, Data0 VECTOR B32 1, Saddr SCALAR B64 2] [STORE])
        flat_store_byte_d16_hi_saddr, flat_store_byte_saddr, flat_store_dword_saddr, flat_store_short_d16_hi_saddr,
        flat_store_short_saddr;
    (Flat [] [Addr VGPR B32 1, Data0 VECTOR B32 3, Saddr SCALAR B64 2] [STORE])
        flat_store_dwordx3_saddr;
    (Flat [] [Addr VGPR B32 1, Data0 VECTOR B32 4, Saddr SCALAR B64 2] [STORE])
        flat_store_dwordx4_saddr;
    (Flat [] [Addr VGPR B32 1, Data0 VECTOR B64 2, Saddr SCALAR B64 2] [STORE])
        flat_store_dwordx2_saddr;
    (Flat [] [Addr VGPR B32 1, Saddr SCALAR B64 2] [COUNTED_APART])
        flat_prefetch_b8_saddr;
    (Flat [] [Addr VGPR B64 2, Data0 VECTOR B32 1] [STORE])
        flat_store_byte, flat_store_byte_d16_hi, flat_store_dword, flat_store_short, flat_store_short_d16_hi;
    (Flat [] [Addr VGPR B64 2, Data0 VECTOR B32 3] [STORE])
        flat_store_dwordx3;
    (Flat [] [Addr VGPR B64 2, Data0 VECTOR B32 4] [STORE])
        flat_store_dwordx4;
    (Flat [] [Addr VGPR B64 2, Data0 VECTOR B64 2] [STORE])
        flat_store_dwordx2;
    (Flat [] [Addr VGPR B64 2] [COUNTED_APART])
        flat_prefetch_b8;
    (Global [Vdst OPTIONAL_VECTOR B32 1] [Addr VGPR B64 2, Data0 VECTOR B32 1, Saddr OPTIONAL_SCALAR B64 2] [ATOMIC])
        global_atomic_add, global_atomic_add_f32, global_atomic_and, global_atomic_cond_sub, global_atomic_csub,
        global_atomic_dec, global_atomic_inc, global_atomic_max_f32, global_atomic_min_f32, global_atomic_or,
        global_atomic_pk_add_bf16, global_atomic_pk_add_f16, global_atomic_smax, global_atomic_smin,
        global_atomic_sub, global_atomic_swap, global_atomic_umax, global_atomic_umin, global_atomic_xor;
    (Global [Vdst OPTIONAL_VECTOR B32 1] [Addr VGPR B64 2, Data0 VECTOR B64 2, Saddr OPTIONAL_SCALAR B64 2] [ATOMIC])
        global_atomic_cmpswap, global_atomic_cmpswap_f32;
    (Global [Vdst OPTIONAL_VECTOR B64 2] [Addr VGPR B64 2, Data0 VECTOR B32 4, Saddr OPTIONAL_SCALAR B64 2] [ATOMIC])
        global_atomic_cmpswap_f64, global_atomic_cmpswap_x2;
    (Global [Vdst OPTIONAL_VECTOR B64 2] [Addr VGPR B64 2, Data0 VECTOR B64 2, Saddr OPTIONAL_SCALAR B64 2] [ATOMIC])
        global_atomic_add_f64, global_atomic_add_x2, global_atomic_and_x2, global_atomic_dec_x2, global_atomic_inc_x2,
        global_atomic_max_f64, global_atomic_min_f64, global_atomic_or_x2, global_atomic_ordered_add_x2,
        global_atomic_smax_x2, global_atomic_smin_x2, global_atomic_sub_x2, global_atomic_swap_x2,
        global_atomic_umax_x2, global_atomic_umin_x2, global_atomic_xor_x2;
    (Global [Vdst VECTOR B32 1] [Addr VGPR B64 2, Saddr OPTIONAL_SCALAR B64 2] [LOAD])
        global_load_dword, global_load_monitor_b32, global_load_sbyte, global_load_sshort, global_load_ubyte,
        global_load_ushort;
    (Global [Vdst VECTOR B32 1] [Addr VGPR B64 2, Saddr OPTIONAL_SCALAR B64 2] [READS_M0 LOAD])
        cluster_load_dword;
    (Global [Vdst VECTOR B32 1] [Addr VGPR B64 2, Saddr OPTIONAL_SCALAR B64 2] [TIED LOAD])
        global_load_sbyte_d16, global_load_sbyte_d16_hi, global_load_short_d16, global_load_short_d16_hi,
        global_load_ubyte_d16, global_load_ubyte_d16_hi;
    (Global [Vdst VECTOR B32 1] [Saddr OPTIONAL_SCALAR B64 2] [LOAD])
        global_load_addtid_b32;
    (Global [Vdst VECTOR B32 32] [Addr VGPR B64 2, Saddr OPTIONAL_SCALAR B64 2] [READS_M0 LOAD OPAQUE])
        global_load_block;
    (Global [Vdst VECTOR B32 3] [Addr VGPR B64 2, Saddr OPTIONAL_SCALAR B64 2] [LOAD])
        global_load_dwordx3, global_load_tr6_b96;
    (Global [Vdst VECTOR B32 4] [Addr VGPR B64 2, Saddr OPTIONAL_SCALAR B64 2] [LOAD])
        global_load_dwordx4, global_load_monitor_b128, global_load_tr16_b128, global_load_tr_b128;
    (Global [Vdst VECTOR B32 4] [Addr VGPR B64 2, Saddr OPTIONAL_SCALAR B64 2] [READS_M0 LOAD])
        cluster_load_dwordx4;
    (Global [Vdst VECTOR B64 2] [Addr VGPR B64 2, Saddr OPTIONAL_SCALAR B64 2] [LOAD])
        global_load_dwordx2, global_load_monitor_b64, global_load_tr4_b64, global_load_tr8_b64, global_load_tr_b64;
    (Global [Vdst VECTOR B64 2] [Addr VGPR B64 2, Saddr OPTIONAL_SCALAR B64 2] [READS_M0 LOAD])
        cluster_load_dwordx2;
    (Global [] [Addr VGPR B64 2, Data0 VECTOR B32 1, Saddr OPTIONAL_SCALAR B64 2] [STORE COUNTED_APART])
        global_store_async_from_lds_b128, global_store_async_from_lds_b32, global_store_async_from_lds_b64,
        global_store_async_from_lds_b8;
    (Global [] [Addr VGPR B64 2, Data0 VECTOR B32 1, Saddr OPTIONAL_SCALAR B64 2] [STORE])
        global_store_byte, global_store_byte_d16_hi, global_store_dword, global_store_short,
        global_store_short_d16_hi;
    (Global [] [Addr VGPR B64 2, Data0 VECTOR B32 3, Saddr OPTIONAL_SCALAR B64 2] [STORE])
        global_store_dwordx3;
    (Global [] [Addr VGPR B64 2, Data0 VECTOR B32 32, Saddr OPTIONAL_SCALAR B64 2] [READS_M0 STORE OPAQUE])
        global_store_block;
    (Global [] [Addr VGPR B64 2, Data0 VECTOR B32 4, Saddr OPTIONAL_SCALAR B64 2] [STORE])
        global_store_dwordx4;
    (Global [] [Addr VGPR B64 2, Data0 VECTOR B64 2, Saddr OPTIONAL_SCALAR B64 2] [STORE])
        global_store_dwordx2;
    (Global [] [Addr VGPR B64 2, Saddr OPTIONAL_SCALAR B64 2] [COUNTED_APART])
        global_prefetch_b8;
    (Global [] [Addr VGPR B64 2, Saddr OPTIONAL_SCALAR B64 2] [READS_M0 LOAD LOADS_TO_LDS])
        global_load_lds_dword, global_load_lds_dwordx3, global_load_lds_dwordx4, global_load_lds_sbyte,
        global_load_lds_sshort, global_load_lds_ubyte, global_load_lds_ushort;
    (Global [] [Data0 VECTOR B32 1, Saddr OPTIONAL_SCALAR B64 2] [STORE])
        global_store_addtid_b32;
    (Global [] [Saddr SCALAR B64 2] [STORE COUNTED_APART OPAQUE])
        tensor_save;
    (Global [] [Vdst VGPR B32 1, Addr VGPR B64 2, Saddr OPTIONAL_SCALAR B64 2] [LOAD COUNTED_APART])
        global_load_async_to_lds_b128, global_load_async_to_lds_b32, global_load_async_to_lds_b64,
        global_load_async_to_lds_b8;
    (Global [] [Vdst VGPR B32 1, Addr VGPR B64 2, Saddr OPTIONAL_SCALAR B64 2] [READS_M0 LOAD COUNTED_APART])
        cluster_load_async_to_lds_b128, cluster_load_async_to_lds_b32, cluster_load_async_to_lds_b64,
        cluster_load_async_to_lds_b8;
    (Global [] [] [COUNTED_APART OPAQUE])
        tensor_stop;
    (Global [] [] [])
        global_inv, global_wb, global_wbinv;
    (Image [Data0 VECTOR B32 1] [Addr VGPR B32 1, Sbase SCALAR B32 4] [LOAD OPAQUE])
        image_bvh64_intersect_ray, image_bvh8_intersect_ray, image_bvh_dual_intersect_ray, image_bvh_intersect_ray;
    (Image [Data0 VECTOR B32 1] [Addr VGPR B32 1, Sbase SCALAR B32 8, Sampler SCALAR B32 4] [LOAD OPAQUE])
        image_gather4, image_gather4_b, image_gather4_b_cl, image_gather4_b_cl_o, image_gather4_b_o, image_gather4_c,
        image_gather4_c_b, image_gather4_c_b_cl, image_gather4_c_b_cl_o, image_gather4_c_b_o, image_gather4_c_cl,
        image_gather4_c_cl_o, image_gather4_c_l, image_gather4_c_l_o, image_gather4_c_lz, image_gather4_c_lz_o,
        image_gather4_c_o, image_gather4_cl, image_gather4_cl_o, image_gather4_l, image_gather4_l_o, image_gather4_lz,
        image_gather4_lz_o, image_gather4_o, image_gather4h, image_get_lod, image_sample, image_sample_b,
        image_sample_b_cl, image_sample_b_cl_o, image_sample_b_o, image_sample_c, image_sample_c_b,
        image_sample_c_b_cl, image_sample_c_b_cl_o, image_sample_c_b_o, image_sample_c_cd, image_sample_c_cd_cl,
        image_sample_c_cd_cl_g16, image_sample_c_cd_cl_o, image_sample_c_cd_cl_o_g16, image_sample_c_cd_g16,
        image_sample_c_cd_o, image_sample_c_cd_o_g16, image_sample_c_cl, image_sample_c_cl_o, image_sample_c_d,
        image_sample_c_d_cl, image_sample_c_d_cl_g16, image_sample_c_d_cl_o, image_sample_c_d_cl_o_g16,
        image_sample_c_d_g16, image_sample_c_d_o, image_sample_c_d_o_g16, image_sample_c_l, image_sample_c_l_o,
        image_sample_c_lz, image_sample_c_lz_o, image_sample_c_o, image_sample_cd, image_sample_cd_cl,
        image_sample_cd_cl_g16, image_sample_cd_cl_o, image_sample_cd_cl_o_g16, image_sample_cd_g16,
        image_sample_cd_o, image_sample_cd_o_g16, image_sample_cl, image_sample_cl_o, image_sample_d,
        image_sample_d_cl, image_sample_d_cl_g16, image_sample_d_cl_o, image_sample_d_cl_o_g16, image_sample_d_g16,
        image_sample_d_o, image_sample_d_o_g16, image_sample_l, image_sample_l_o, image_sample_lz, image_sample_lz_o,
        image_sample_o;
    (Image [Data0 VECTOR B32 1] [Addr VGPR B32 1, Sbase SCALAR B32 8] [LOAD OPAQUE])
        image_get_resinfo, image_load, image_load_mip, image_load_mip_pck, image_load_mip_pck_sgn, image_load_pck,
        image_load_pck_sgn, image_msaa_load;
    (Image [] [Data0 VECTOR B32 1, Addr VGPR B32 1, Sbase SCALAR B32 8] [ATOMIC OPAQUE])
        image_atomic_add, image_atomic_add_flt, image_atomic_and, image_atomic_cmpswap, image_atomic_dec,
        image_atomic_fcmpswap, image_atomic_fmax, image_atomic_fmin, image_atomic_inc, image_atomic_or,
        image_atomic_pk_add_bf16, image_atomic_pk_add_f16, image_atomic_smax, image_atomic_smin, image_atomic_sub,
        image_atomic_swap, image_atomic_umax, image_atomic_umin, image_atomic_xor;
    (Image [] [Data0 VECTOR B32 1, Addr VGPR B32 1, Sbase SCALAR B32 8] [STORE OPAQUE])
        image_store, image_store_mip, image_store_mip_pck, image_store_pck;
    (Ldsdir [Vdst VGPR B32 1] [Attribute IMMEDIATE B32 1] [READS_M0 OPAQUE])
        lds_param_load;
    (Ldsdir [Vdst VGPR B32 1] [] [READS_M0 OPAQUE])
        lds_direct_load;
    (Mtbuf [Data0 VECTOR B32 1] [Addr OPTIONAL_VGPR B32 1, Sbase SCALAR B32 4, Soffset SCALAR_INLINE B32 1] [LOAD])
        tbuffer_load_format_d16_x, tbuffer_load_format_d16_xy, tbuffer_load_format_x;
    (Mtbuf [Data0 VECTOR B32 3] [Addr OPTIONAL_VGPR B32 1, Sbase SCALAR B32 4, Soffset SCALAR_INLINE B32 1] [LOAD])
        tbuffer_load_format_xyz;
    (Mtbuf [Data0 VECTOR B32 4] [Addr OPTIONAL_VGPR B32 1, Sbase SCALAR B32 4, Soffset SCALAR_INLINE B32 1] [LOAD])
        tbuffer_load_format_xyzw;
    (Mtbuf [Data0 VECTOR B64 2] [Addr OPTIONAL_VGPR B32 1, Sbase SCALAR B32 4, Soffset SCALAR_INLINE B32 1] [LOAD])
        tbuffer_load_format_d16_xyz, tbuffer_load_format_d16_xyzw, tbuffer_load_format_xy;
    (Mtbuf [] [Data0 VECTOR B32 1, Addr OPTIONAL_VGPR B32 1, Sbase SCALAR B32 4, Soffset SCALAR_INLINE B32 1] [STORE])
        tbuffer_store_format_d16_x, tbuffer_store_format_d16_xy, tbuffer_store_format_x;
    (Mtbuf [] [Data0 VECTOR B32 3, Addr OPTIONAL_VGPR B32 1, Sbase SCALAR B32 4, Soffset SCALAR_INLINE B32 1] [STORE])
        tbuffer_store_format_xyz;
    (Mtbuf [] [Data0 VECTOR B32 4, Addr OPTIONAL_VGPR B32 1, Sbase SCALAR B32 4, Soffset SCALAR_INLINE B32 1] [STORE])
        tbuffer_store_format_xyzw;
    (Mtbuf [] [Data0 VECTOR B64 2, Addr OPTIONAL_VGPR B32 1, Sbase SCALAR B32 4, Soffset SCALAR_INLINE B32 1] [STORE])
        tbuffer_store_format_d16_xyz, tbuffer_store_format_d16_xyzw, tbuffer_store_format_xy;
    (Mubuf [Data0 OPTIONAL_VECTOR B32 1] [Addr OPTIONAL_VGPR B32 1, Sbase SCALAR B32 4, Soffset SCALAR_INLINE B32 1] [LOAD])
        buffer_load_dword, buffer_load_format_x, buffer_load_sbyte, buffer_load_sshort, buffer_load_ubyte,
        buffer_load_ushort;
    (Mubuf [Data0 OPTIONAL_VECTOR B32 3] [Addr OPTIONAL_VGPR B32 1, Sbase SCALAR B32 4, Soffset SCALAR_INLINE B32 1] [LOAD])
        buffer_load_dwordx3;
    (Mubuf [Data0 OPTIONAL_VECTOR B32 4] [Addr OPTIONAL_VGPR B32 1, Sbase SCALAR B32 4, Soffset SCALAR_INLINE B32 1] [LOAD])
        buffer_load_dwordx4;
    (Mubuf [Data0 VECTOR B32 1] [Addr OPTIONAL_VGPR B32 1, Sbase SCALAR B32 4, Soffset SCALAR_INLINE B32 1] [LOAD])
        buffer_load_format_d16_x, buffer_load_format_d16_xy;
    (Mubuf [Data0 VECTOR B32 1] [Addr OPTIONAL_VGPR B32 1, Sbase SCALAR B32 4, Soffset SCALAR_INLINE B32 1] [TIED LOAD])
        buffer_load_format_d16_hi_x, buffer_load_sbyte_d16, buffer_load_sbyte_d16_hi, buffer_load_short_d16,
        buffer_load_short_d16_hi, buffer_load_ubyte_d16, buffer_load_ubyte_d16_hi;
    (Mubuf [Data0 VECTOR B32 3] [Addr OPTIONAL_VGPR B32 1, Sbase SCALAR B32 4, Soffset SCALAR_INLINE B32 1] [LOAD])
        buffer_load_format_xyz;
    (Mubuf [Data0 VECTOR B32 4] [Addr OPTIONAL_VGPR B32 1, Sbase SCALAR B32 4, Soffset SCALAR_INLINE B32 1] [LOAD])
        buffer_load_format_xyzw;
    (Mubuf [Data0 VECTOR B64 2] [Addr OPTIONAL_VGPR B32 1, Sbase SCALAR B32 4, Soffset SCALAR_INLINE B32 1] [LOAD])
        buffer_load_dwordx2, buffer_load_format_d16_xyz, buffer_load_format_d16_xyzw, buffer_load_format_xy;
    (Mubuf [] [Data0 VECTOR B32 1, Addr OPTIONAL_VGPR B32 1, Sbase SCALAR B32 4, Soffset SCALAR_INLINE B32 1] [ATOMIC])
        buffer_atomic_add, buffer_atomic_add_f32, buffer_atomic_and, buffer_atomic_cond_sub, buffer_atomic_csub,
        buffer_atomic_dec, buffer_atomic_inc, buffer_atomic_max_f32, buffer_atomic_min_f32, buffer_atomic_or,
        buffer_atomic_pk_add_bf16, buffer_atomic_pk_add_f16, buffer_atomic_smax, buffer_atomic_smin,
        buffer_atomic_sub, buffer_atomic_swap, buffer_atomic_umax, buffer_atomic_umin, buffer_atomic_xor;
    (Mubuf [] [Data0 VECTOR B32 1, Addr OPTIONAL_VGPR B32 1, Sbase SCALAR B32 4, Soffset SCALAR_INLINE B32 1] [STORE])
        buffer_store_byte, buffer_store_byte_d16_hi, buffer_store_dword, buffer_store_format_d16_hi_x,
        buffer_store_format_d16_x, buffer_store_format_d16_xy, buffer_store_format_x, buffer_store_short,
        buffer_store_short_d16_hi;
    (Mubuf [] [Data0 VECTOR B32 3, Addr OPTIONAL_VGPR B32 1, Sbase SCALAR B32 4, Soffset SCALAR_INLINE B32 1] [STORE])
        buffer_store_dwordx3, buffer_store_format_xyz;
    (Mubuf [] [Data0 VECTOR B32 4, Addr OPTIONAL_VGPR B32 1, Sbase SCALAR B32 4, Soffset SCALAR_INLINE B32 1] [ATOMIC])
        buffer_atomic_cmpswap_f64, buffer_atomic_cmpswap_x2;
    (Mubuf [] [Data0 VECTOR B32 4, Addr OPTIONAL_VGPR B32 1, Sbase SCALAR B32 4, Soffset SCALAR_INLINE B32 1] [STORE])
        buffer_store_dwordx4, buffer_store_format_xyzw;
    (Mubuf [] [Data0 VECTOR B64 2, Addr OPTIONAL_VGPR B32 1, Sbase SCALAR B32 4, Soffset SCALAR_INLINE B32 1] [ATOMIC])
        buffer_atomic_add_f64, buffer_atomic_add_x2, buffer_atomic_and_x2, buffer_atomic_cmpswap,
        buffer_atomic_cmpswap_f32, buffer_atomic_dec_x2, buffer_atomic_inc_x2, buffer_atomic_max_f64,
        buffer_atomic_min_f64, buffer_atomic_or_x2, buffer_atomic_smax_x2, buffer_atomic_smin_x2,
        buffer_atomic_sub_x2, buffer_atomic_swap_x2, buffer_atomic_umax_x2, buffer_atomic_umin_x2,
        buffer_atomic_xor_x2;
    (Mubuf [] [Data0 VECTOR B64 2, Addr OPTIONAL_VGPR B32 1, Sbase SCALAR B32 4, Soffset SCALAR_INLINE B32 1] [STORE])
        buffer_store_dwordx2, buffer_store_format_d16_xyz, buffer_store_format_d16_xyzw, buffer_store_format_xy;
    (Mubuf [] [Sbase SCALAR B32 4, Soffset SCALAR_INLINE B32 1] [READS_M0 STORE OPAQUE])
        buffer_store_lds_dword;
    (Mubuf [] [] [])
        buffer_gl0_inv, buffer_gl1_inv, buffer_inv, buffer_invl2, buffer_wbinvl1, buffer_wbinvl1_vol, buffer_wbl2;
    (Scratch [Vdst VECTOR B32 1] [Addr OPTIONAL_VGPR B32 1, Saddr OPTIONAL_SCALAR B32 1] [LOAD])
        scratch_load_dword, scratch_load_sbyte, scratch_load_sshort, scratch_load_ubyte, scratch_load_ushort;
    (Scratch [Vdst VECTOR B32 1] [Addr OPTIONAL_VGPR B32 1, Saddr OPTIONAL_SCALAR B32 1] [TIED LOAD])
        scratch_load_sbyte_d16, scratch_load_sbyte_d16_hi, scratch_load_short_d16, scratch_load_short_d16_hi,
        scratch_load_ubyte_d16, scratch_load_ubyte_d16_hi;
    (Scratch [Vdst VECTOR B32 32] [Addr OPTIONAL_VGPR B32 1, Saddr OPTIONAL_SCALAR B32 1] [READS_M0 LOAD OPAQUE])
        scratch_load_block;
    (Scratch [Vdst VECTOR B32 3] [Addr OPTIONAL_VGPR B32 1, Saddr OPTIONAL_SCALAR B32 1] [LOAD])
        scratch_load_dwordx3;
    (Scratch [Vdst VECTOR B32 4] [Addr OPTIONAL_VGPR B32 1, Saddr OPTIONAL_SCALAR B32 1] [LOAD])
        scratch_load_dwordx4;
    (Scratch [Vdst VECTOR B64 2] [Addr OPTIONAL_VGPR B32 1, Saddr OPTIONAL_SCALAR B32 1] [LOAD])
        scratch_load_dwordx2;
    (Scratch [] [Addr OPTIONAL_VGPR B32 1, Data0 VECTOR B32 1, Saddr OPTIONAL_SCALAR B32 1] [STORE])
        scratch_store_byte, scratch_store_byte_d16_hi, scratch_store_dword, scratch_store_short,
        scratch_store_short_d16_hi;
    (Scratch [] [Addr OPTIONAL_VGPR B32 1, Data0 VECTOR B32 3, Saddr OPTIONAL_SCALAR B32 1] [STORE])
        scratch_store_dwordx3;
    (Scratch [] [Addr OPTIONAL_VGPR B32 1, Data0 VECTOR B32 32, Saddr OPTIONAL_SCALAR B32 1] [READS_M0 STORE OPAQUE])
        scratch_store_block;
    (Scratch [] [Addr OPTIONAL_VGPR B32 1, Data0 VECTOR B32 4, Saddr OPTIONAL_SCALAR B32 1] [STORE])
        scratch_store_dwordx4;
    (Scratch [] [Addr OPTIONAL_VGPR B32 1, Data0 VECTOR B64 2, Saddr OPTIONAL_SCALAR B32 1] [STORE])
        scratch_store_dwordx2;
    (Scratch [] [Addr OPTIONAL_VGPR B32 1, Saddr OPTIONAL_SCALAR B32 1] [READS_M0 LOAD LOADS_TO_LDS])
        scratch_load_lds_dword, scratch_load_lds_sbyte, scratch_load_lds_sshort, scratch_load_lds_ubyte,
        scratch_load_lds_ushort;
    (Smem [Sdata SCALAR B32 16] [Sbase SCALAR B32 4, Soffset OPTIONAL_SCALAR B32 1] [LOAD])
        s_buffer_load_dwordx16;
    (Smem [Sdata SCALAR B32 16] [Sbase SCALAR B64 2, Soffset OPTIONAL_SCALAR B32 1] [LOAD])
        s_load_dwordx16;
    (Smem [Sdata SCALAR B32 1] [Sbase SCALAR B32 4, Soffset OPTIONAL_SCALAR B32 1] [LOAD])
        s_buffer_load_dword, s_buffer_load_sbyte, s_buffer_load_sshort, s_buffer_load_ubyte, s_buffer_load_ushort;
    (Smem [Sdata SCALAR B32 1] [Sbase SCALAR B64 2, Soffset OPTIONAL_SCALAR B32 1] [LOAD])
        s_load_dword, s_load_sbyte, s_load_sshort, s_load_ubyte, s_load_ushort, s_scratch_load_dword;
    (Smem [Sdata SCALAR B32 1] [] [])
        s_get_waveid_in_workgroup;
    (Smem [Sdata SCALAR B32 3] [Sbase SCALAR B32 4, Soffset OPTIONAL_SCALAR B32 1] [LOAD])
        s_buffer_load_dwordx3;
    (Smem [Sdata SCALAR B32 3] [Sbase SCALAR B64 2, Soffset OPTIONAL_SCALAR B32 1] [LOAD])
        s_load_dwordx3;
    (Smem [Sdata SCALAR B32 4] [Sbase SCALAR B32 4, Soffset OPTIONAL_SCALAR B32 1] [LOAD])
        s_buffer_load_dwordx4;
    (Smem [Sdata SCALAR B32 4] [Sbase SCALAR B64 2, Soffset OPTIONAL_SCALAR B32 1] [LOAD])
        s_load_dwordx4, s_scratch_load_dwordx4;
    (Smem [Sdata SCALAR B32 8] [Sbase SCALAR B32 4, Soffset OPTIONAL_SCALAR B32 1] [LOAD])
        s_buffer_load_dwordx8;
    (Smem [Sdata SCALAR B32 8] [Sbase SCALAR B64 2, Soffset OPTIONAL_SCALAR B32 1] [LOAD])
        s_load_dwordx8;
    (Smem [Sdata SCALAR B64 2] [Sbase SCALAR B32 4, Soffset OPTIONAL_SCALAR B32 1] [LOAD])
        s_buffer_load_dwordx2;
    (Smem [Sdata SCALAR B64 2] [Sbase SCALAR B64 2, Soffset OPTIONAL_SCALAR B32 1] [LOAD])
        s_load_dwordx2, s_scratch_load_dwordx2;
    (Smem [Sdata SCALAR B64 2] [] [])
        s_memrealtime, s_memtime;
    (Smem [] [Imm24 IMMEDIATE B32 1, Src0 SCALAR B32 1, Imm7 IMMEDIATE B32 1] [])
        s_prefetch_data_pc_rel, s_prefetch_inst_pc_rel;
    (Smem [] [Imm7 IMMEDIATE B32 1, Sbase SCALAR B32 4, Soffset OPTIONAL_SCALAR B32 1] [])
        s_atc_probe_buffer;
    (Smem [] [Imm7 IMMEDIATE B32 1, Sbase SCALAR B64 2, Soffset OPTIONAL_SCALAR B32 1] [])
        s_atc_probe;
    (Smem [] [Sbase SCALAR B32 4, Imm24 IMMEDIATE B32 1, Src0 SCALAR B32 1, Imm7 IMMEDIATE B32 1] [])
        s_buffer_prefetch_data;
    (Smem [] [Sbase SCALAR B64 2, Imm24 IMMEDIATE B32 1, Src0 SCALAR B32 1, Imm7 IMMEDIATE B32 1] [])
        s_prefetch_data, s_prefetch_inst;
    (Smem [] [Sbase SCALAR B64 2, Soffset OPTIONAL_SCALAR B32 1] [])
        s_dcache_discard, s_dcache_discard_x2;
    (Smem [] [Sdata SCALAR B32 1, Sbase SCALAR B32 4, Soffset OPTIONAL_SCALAR B32 1] [ATOMIC])
        s_buffer_atomic_add, s_buffer_atomic_and, s_buffer_atomic_dec, s_buffer_atomic_inc, s_buffer_atomic_or,
        s_buffer_atomic_smax, s_buffer_atomic_smin, s_buffer_atomic_sub, s_buffer_atomic_swap, s_buffer_atomic_umax,
        s_buffer_atomic_umin, s_buffer_atomic_xor;
    (Smem [] [Sdata SCALAR B32 1, Sbase SCALAR B32 4, Soffset OPTIONAL_SCALAR B32 1] [STORE])
        s_buffer_store_dword;
    (Smem [] [Sdata SCALAR B32 1, Sbase SCALAR B64 2, Soffset OPTIONAL_SCALAR B32 1] [ATOMIC])
        s_atomic_add, s_atomic_and, s_atomic_dec, s_atomic_inc, s_atomic_or, s_atomic_smax, s_atomic_smin,
        s_atomic_sub, s_atomic_swap, s_atomic_umax, s_atomic_umin, s_atomic_xor;
    (Smem [] [Sdata SCALAR B32 1, Sbase SCALAR B64 2, Soffset OPTIONAL_SCALAR B32 1] [STORE])
        s_scratch_store_dword, s_store_dword;
    (Smem [] [Sdata SCALAR B32 4, Sbase SCALAR B32 4, Soffset OPTIONAL_SCALAR B32 1] [ATOMIC])
        s_buffer_atomic_cmpswap_x2;
    (Smem [] [Sdata SCALAR B32 4, Sbase SCALAR B32 4, Soffset OPTIONAL_SCALAR B32 1] [STORE])
        s_buffer_store_dwordx4;
    (Smem [] [Sdata SCALAR B32 4, Sbase SCALAR B64 2, Soffset OPTIONAL_SCALAR B32 1] [ATOMIC])
        s_atomic_cmpswap_x2;
    (Smem [] [Sdata SCALAR B32 4, Sbase SCALAR B64 2, Soffset OPTIONAL_SCALAR B32 1] [STORE])
        s_scratch_store_dwordx4, s_store_dwordx4;
    (Smem [] [Sdata SCALAR B64 2, Sbase SCALAR B32 4, Soffset OPTIONAL_SCALAR B32 1] [ATOMIC])
        s_buffer_atomic_add_x2, s_buffer_atomic_and_x2, s_buffer_atomic_cmpswap, s_buffer_atomic_dec_x2,
        s_buffer_atomic_inc_x2, s_buffer_atomic_or_x2, s_buffer_atomic_smax_x2, s_buffer_atomic_smin_x2,
        s_buffer_atomic_sub_x2, s_buffer_atomic_swap_x2, s_buffer_atomic_umax_x2, s_buffer_atomic_umin_x2,
        s_buffer_atomic_xor_x2;
    (Smem [] [Sdata SCALAR B64 2, Sbase SCALAR B32 4, Soffset OPTIONAL_SCALAR B32 1] [STORE])
        s_buffer_store_dwordx2;
    (Smem [] [Sdata SCALAR B64 2, Sbase SCALAR B64 2, Soffset OPTIONAL_SCALAR B32 1] [ATOMIC])
        s_atomic_add_x2, s_atomic_and_x2, s_atomic_cmpswap, s_atomic_dec_x2, s_atomic_inc_x2, s_atomic_or_x2,
        s_atomic_smax_x2, s_atomic_smin_x2, s_atomic_sub_x2, s_atomic_swap_x2, s_atomic_umax_x2, s_atomic_umin_x2,
        s_atomic_xor_x2;
    (Smem [] [Sdata SCALAR B64 2, Sbase SCALAR B64 2, Soffset OPTIONAL_SCALAR B32 1] [STORE])
        s_scratch_store_dwordx2, s_store_dwordx2;
    (Smem [] [] [])
        s_dcache_inv, s_dcache_inv_vol, s_dcache_wb, s_dcache_wb_vol, s_gl1_inv;
    (Sop1 [Sdst SCALAR B32 1] [Imm8 IMMEDIATE B32 1] [])
        s_sendmsg_rtn_b32;
    (Sop1 [Sdst SCALAR B32 1] [Src0 SCALAR B32 1] [READS_M0])
        s_movrels_b32;
    (Sop1 [Sdst SCALAR B32 1] [Src0 SCALAR_INLINE B32 1] [])
        s_get_barrier_state;
    (Sop1 [Sdst SCALAR B32 1] [Src0 SCALAR_SOURCE B32 1] [READS_M0 OPAQUE])
        s_movrelsd_2_b32;
    (Sop1 [Sdst SCALAR B32 1] [Src0 SCALAR_SOURCE B32 1] [READS_M0])
        s_movreld_b32;
    (Sop1 [Sdst SCALAR B32 1] [Src0 SCALAR_SOURCE B32 1] [READS_SCC TIED])
        s_cmov_b32;
    (Sop1 [Sdst SCALAR B32 1] [Src0 SCALAR_SOURCE B32 1] [TIED])
        s_bitset0_b32, s_bitset1_b32;
    (Sop1 [Sdst SCALAR B32 1] [Src0 SCALAR_SOURCE B32 1] [WRITES_SCC READS_EXEC WRITES_EXEC])
        s_and_saveexec_b32, s_andn1_saveexec_b32, s_andn1_wrexec_b32, s_andn2_saveexec_b32, s_andn2_wrexec_b32,
        s_nand_saveexec_b32, s_nor_saveexec_b32, s_or_saveexec_b32, s_orn1_saveexec_b32, s_orn2_saveexec_b32,
        s_xnor_saveexec_b32, s_xor_saveexec_b32;
    (Sop1 [Sdst SCALAR B32 1] [Src0 SCALAR_SOURCE B32 1] [WRITES_SCC])
        s_abs_i32, s_bcnt0_i32_b32, s_bcnt1_i32_b32, s_not_b32, s_quadmask_b32, s_wqm_b32;
    (Sop1 [Sdst SCALAR B32 1] [Src0 SCALAR_SOURCE B32 1] [])
        s_brev_b32, s_ceil_f32, s_cvt_f16_f32, s_cvt_f32_i32, s_cvt_f32_u32, s_cvt_i32_f32, s_cvt_u32_f32,
        s_ff0_i32_b32, s_ff1_i32_b32, s_flbit_i32, s_flbit_i32_b32, s_floor_f32, s_mov_b32, s_rndne_f32,
        s_sext_i32_i16, s_sext_i32_i8, s_trunc_f32;
    (Sop1 [Sdst SCALAR B32 1] [Src0 SCALAR_SOURCE B64 2] [WRITES_SCC])
        s_bcnt0_i32_b64, s_bcnt1_i32_b64;
    (Sop1 [Sdst SCALAR B32 1] [Src0 SCALAR_SOURCE B64 2] [])
        s_ff0_i32_b64, s_ff1_i32_b64, s_flbit_i32_b64;
    (Sop1 [Sdst SCALAR B32 1] [Src0 SCALAR_SOURCE F16 1] [])
        s_ceil_f16, s_cvt_f32_f16, s_cvt_hi_f32_f16, s_floor_f16, s_rndne_f16, s_trunc_f16;
    (Sop1 [Sdst SCALAR B32 1] [Src0 SCALAR_SOURCE I64 2] [])
        s_flbit_i32_i64;
    (Sop1 [Sdst SCALAR B64 2] [Imm8 IMMEDIATE B32 1] [])
        s_sendmsg_rtn_b64;
    (Sop1 [Sdst SCALAR B64 2] [Src0 SCALAR B64 2] [READS_M0])
        s_movrels_b64;
    (Sop1 [Sdst SCALAR B64 2] [Src0 SCALAR_SOURCE B32 1] [TIED])
        s_bitset0_b64, s_bitset1_b64;
    (Sop1 [Sdst SCALAR B64 2] [Src0 SCALAR_SOURCE B32 1] [])
        s_bitreplicate_b64_b32;
    (Sop1 [Sdst SCALAR B64 2] [Src0 SCALAR_SOURCE B64 2] [CALL])
        s_swappc_b64;
    (Sop1 [Sdst SCALAR B64 2] [Src0 SCALAR_SOURCE B64 2] [READS_M0])
        s_movreld_b64;
    (Sop1 [Sdst SCALAR B64 2] [Src0 SCALAR_SOURCE B64 2] [READS_SCC TIED])
        s_cmov_b64;
    (Sop1 [Sdst SCALAR B64 2] [Src0 SCALAR_SOURCE B64 2] [WRITES_SCC READS_EXEC WRITES_EXEC])
        s_and_saveexec_b64, s_andn1_saveexec_b64, s_andn1_wrexec_b64, s_andn2_saveexec_b64, s_andn2_wrexec_b64,
        s_nand_saveexec_b64, s_nor_saveexec_b64, s_or_saveexec_b64, s_orn1_saveexec_b64, s_orn2_saveexec_b64,
        s_xnor_saveexec_b64, s_xor_saveexec_b64;
    (Sop1 [Sdst SCALAR B64 2] [Src0 SCALAR_SOURCE B64 2] [WRITES_SCC])
        s_not_b64, s_quadmask_b64, s_wqm_b64;
    (Sop1 [Sdst SCALAR B64 2] [Src0 SCALAR_SOURCE B64 2] [])
        s_brev_b64, s_mov_b64;
    (Sop1 [Sdst SCALAR B64 2] [] [])
        s_get_shader_cycles_u64, s_getpc_b64;
    (Sop1 [] [Src0 SCALAR B32 1] [WRITES_EXEC])
        s_cbranch_join;
    (Sop1 [] [Src0 SCALAR B64 2] [NO_FALLTHROUGH])
        s_rfe_b64, s_setpc_b64;
    (Sop1 [] [Src0 SCALAR_INLINE B32 1] [WRITES_SCC])
        s_barrier_signal_isfirst;
    (Sop1 [] [Src0 SCALAR_INLINE B32 1] [])
        s_barrier_init, s_barrier_join, s_barrier_signal, s_wakeup_barrier;
    (Sop1 [] [Src0 SCALAR_SOURCE B32 1] [READS_M0 WRITES_M0])
        s_set_gpr_idx_idx;
    (Sop1 [] [Src0 SCALAR_SOURCE B32 1] [WRITES_SCC OPAQUE])
        s_alloc_vgpr;
    (Sop1 [] [Src0 SCALAR_SOURCE B32 1] [])
        s_sleep_var;
    (Sop1 [] [Src0 SCALAR_SOURCE I64 2] [NO_FALLTHROUGH])
        s_add_pc_i64;
    (Sop2 [Sdst SCALAR B32 1] [Src0 SCALAR_SOURCE B32 1, Imm32 IMMEDIATE B32 1, Src1 SCALAR_SOURCE B32 1] [])
        s_fmamk_f32;
    (Sop2 [Sdst SCALAR B32 1] [Src0 SCALAR_SOURCE B32 1, Src1 SCALAR_SOURCE B32 1, Imm32 IMMEDIATE B32 1] [])
        s_fmaak_f32;
    (Sop2 [Sdst SCALAR B32 1] [Src0 SCALAR_SOURCE B32 1, Src1 SCALAR_SOURCE B32 1] [READS_SCC WRITES_SCC])
        s_addc_u32 ~ s_addc_u32, s_subb_u32;
    (Sop2 [Sdst SCALAR B32 1] [Src0 SCALAR_SOURCE B32 1, Src1 SCALAR_SOURCE B32 1] [READS_SCC])
        s_cselect_b32;
    (Sop2 [Sdst SCALAR B32 1] [Src0 SCALAR_SOURCE B32 1, Src1 SCALAR_SOURCE B32 1] [TIED])
        s_fmac_f32;
    (Sop2 [Sdst SCALAR B32 1] [Src0 SCALAR_SOURCE B32 1, Src1 SCALAR_SOURCE B32 1] [WRITES_SCC])
        s_absdiff_i32, s_add_i32 ~ s_add_i32, s_add_u32 ~ s_add_u32, s_and_b32 ~ s_and_b32, s_andn2_b32, s_ashr_i32,
        s_bfe_i32, s_bfe_u32, s_lshl1_add_u32, s_lshl2_add_u32, s_lshl3_add_u32, s_lshl4_add_u32, s_lshl_b32,
        s_lshr_b32, s_max_i32 ~ s_max_i32, s_max_u32 ~ s_max_u32, s_min_i32 ~ s_min_i32, s_min_u32 ~ s_min_u32,
        s_nand_b32 ~ s_nand_b32, s_nor_b32 ~ s_nor_b32, s_or_b32 ~ s_or_b32, s_orn2_b32, s_sub_i32, s_sub_u32,
        s_xnor_b32 ~ s_xnor_b32, s_xor_b32 ~ s_xor_b32;
    (Sop2 [Sdst SCALAR B32 1] [Src0 SCALAR_SOURCE B32 1, Src1 SCALAR_SOURCE B32 1] [])
        s_add_f32 ~ s_add_f32, s_bfm_b32, s_cvt_pkrtz_f16_f32, s_max_f32 ~ s_max_f32, s_maximum_f32,
        s_min_f32 ~ s_min_f32, s_minimum_f32, s_mul_f32 ~ s_mul_f32, s_mul_hi_i32 ~ s_mul_hi_i32,
        s_mul_hi_u32 ~ s_mul_hi_u32, s_mul_i32 ~ s_mul_i32, s_pack_hh_b32_b16, s_pack_hl_b32_b16, s_pack_lh_b32_b16,
        s_pack_ll_b32_b16, s_sub_f32;
    (Sop2 [Sdst SCALAR B32 1] [Src0 SCALAR_SOURCE F16 1, Src1 SCALAR_SOURCE F16 1] [TIED])
        s_fmac_f16;
    (Sop2 [Sdst SCALAR B32 1] [Src0 SCALAR_SOURCE F16 1, Src1 SCALAR_SOURCE F16 1] [])
        s_add_f16 ~ s_add_f16, s_max_f16 ~ s_max_f16, s_maximum_f16, s_min_f16 ~ s_min_f16, s_minimum_f16,
        s_mul_f16 ~ s_mul_f16, s_sub_f16;
    (Sop2 [Sdst SCALAR B64 2] [Src0 SCALAR_SOURCE B32 1, Src1 SCALAR_SOURCE B32 1] [])
        s_bfm_b64;
    (Sop2 [Sdst SCALAR B64 2] [Src0 SCALAR_SOURCE B64 2, Src1 SCALAR_SOURCE B32 1] [WRITES_SCC])
        s_bfe_u64, s_lshl_b64, s_lshr_b64;
    (Sop2 [Sdst SCALAR B64 2] [Src0 SCALAR_SOURCE B64 2, Src1 SCALAR_SOURCE B64 2] [READS_SCC])
        s_cselect_b64;
    (Sop2 [Sdst SCALAR B64 2] [Src0 SCALAR_SOURCE B64 2, Src1 SCALAR_SOURCE B64 2] [WRITES_SCC])
        s_and_b64 ~ s_and_b64, s_andn2_b64, s_nand_b64 ~ s_nand_b64, s_nor_b64 ~ s_nor_b64, s_or_b64 ~ s_or_b64,
        s_orn2_b64, s_xnor_b64 ~ s_xnor_b64, s_xor_b64 ~ s_xor_b64;
    (Sop2 [Sdst SCALAR B64 2] [Src0 SCALAR_SOURCE B64 2, Src1 SCALAR_SOURCE B64 2] [])
        s_add_u64 ~ s_add_u64, s_mul_u64 ~ s_mul_u64, s_sub_u64;
    (Sop2 [Sdst SCALAR I64 2] [Src0 SCALAR_SOURCE I64 2, Src1 SCALAR_SOURCE B32 1] [WRITES_SCC])
        s_ashr_i64, s_bfe_i64;
    (Sop2 [] [Src0 SCALAR_INLINE B64 2, Src1 SCALAR_INLINE B64 2] [READS_EXEC WRITES_EXEC])
        s_cbranch_g_fork;
    (Sop2 [] [Src0 SCALAR_SOURCE B64 2, Src1 SCALAR_SOURCE B32 1] [NO_FALLTHROUGH])
        s_rfe_restore_b64;
    (Sopc [] [Src0 SCALAR_SOURCE B32 1, Imm4 IMMEDIATE B32 1] [READS_M0 WRITES_M0])
        s_set_gpr_idx_on;
    (Sopc [] [Src0 SCALAR_SOURCE B32 1, Src1 SCALAR_SOURCE B32 1] [WRITES_SCC])
        s_bitcmp0_b32, s_bitcmp1_b32, s_cmp_eq_f32 ~ s_cmp_eq_f32, s_cmp_eq_i32 ~ s_cmp_eq_i32,
        s_cmp_eq_u32 ~ s_cmp_eq_u32, s_cmp_ge_f32 ~ s_cmp_le_f32, s_cmp_ge_i32 ~ s_cmp_le_i32,
        s_cmp_ge_u32 ~ s_cmp_le_u32, s_cmp_gt_f32 ~ s_cmp_lt_f32, s_cmp_gt_i32 ~ s_cmp_lt_i32,
        s_cmp_gt_u32 ~ s_cmp_lt_u32, s_cmp_le_f32 ~ s_cmp_ge_f32, s_cmp_le_i32 ~ s_cmp_ge_i32,
        s_cmp_le_u32 ~ s_cmp_ge_u32, s_cmp_lg_f32 ~ s_cmp_lg_f32, s_cmp_lg_i32 ~ s_cmp_lg_i32,
        s_cmp_lg_u32 ~ s_cmp_lg_u32, s_cmp_lt_f32 ~ s_cmp_gt_f32, s_cmp_lt_i32 ~ s_cmp_gt_i32,
        s_cmp_lt_u32 ~ s_cmp_gt_u32, s_cmp_neq_f32 ~ s_cmp_neq_f32, s_cmp_nge_f32 ~ s_cmp_nle_f32,
        s_cmp_ngt_f32 ~ s_cmp_nlt_f32, s_cmp_nle_f32 ~ s_cmp_nge_f32, s_cmp_nlg_f32 ~ s_cmp_nlg_f32,
        s_cmp_nlt_f32 ~ s_cmp_ngt_f32, s_cmp_o_f32 ~ s_cmp_o_f32, s_cmp_u_f32 ~ s_cmp_u_f32;
    (Sopc [] [Src0 SCALAR_SOURCE B32 1, Src1 SCALAR_SOURCE B32 1] [])
        s_setvskip;
    (Sopc [] [Src0 SCALAR_SOURCE B64 2, Src1 SCALAR_SOURCE B32 1] [WRITES_SCC])
        s_bitcmp0_b64, s_bitcmp1_b64;
    (Sopc [] [Src0 SCALAR_SOURCE B64 2, Src1 SCALAR_SOURCE B64 2] [WRITES_SCC])
        s_cmp_eq_u64 ~ s_cmp_eq_u64, s_cmp_lg_u64 ~ s_cmp_lg_u64;
    (Sopc [] [Src0 SCALAR_SOURCE F16 1, Src1 SCALAR_SOURCE F16 1] [WRITES_SCC])
        s_cmp_eq_f16 ~ s_cmp_eq_f16, s_cmp_ge_f16 ~ s_cmp_le_f16, s_cmp_gt_f16 ~ s_cmp_lt_f16,
        s_cmp_le_f16 ~ s_cmp_ge_f16, s_cmp_lg_f16 ~ s_cmp_lg_f16, s_cmp_lt_f16 ~ s_cmp_gt_f16,
        s_cmp_neq_f16 ~ s_cmp_neq_f16, s_cmp_nge_f16 ~ s_cmp_nle_f16, s_cmp_ngt_f16 ~ s_cmp_nlt_f16,
        s_cmp_nle_f16 ~ s_cmp_nge_f16, s_cmp_nlg_f16 ~ s_cmp_nlg_f16, s_cmp_nlt_f16 ~ s_cmp_ngt_f16,
        s_cmp_o_f16 ~ s_cmp_o_f16, s_cmp_u_f16 ~ s_cmp_u_f16;
    (Sopk [Sdst SCALAR B32 1] [Imm16 IMMEDIATE B16 1] [READS_SCC TIED])
        s_cmovk_i32;
    (Sopk [Sdst SCALAR B32 1] [Imm16 IMMEDIATE B16 1] [TIED])
        s_mulk_i32;
    (Sopk [Sdst SCALAR B32 1] [Imm16 IMMEDIATE B16 1] [WRITES_SCC TIED])
        s_addk_i32;
    (Sopk [Sdst SCALAR B32 1] [Imm16 IMMEDIATE B16 1] [])
        s_getreg_b32, s_movk_i32;
    (Sopk [Sdst SCALAR B32 1] [Label IMMEDIATE B16 1] [READS_EXEC WRITES_EXEC TIED OPAQUE BRANCH])
        s_subvector_loop_begin, s_subvector_loop_end;
    (Sopk [Sdst SCALAR B64 2] [Label IMMEDIATE B16 1] [CALL BRANCH])
        s_call_b64;
    (Sopk [] [Imm16 IMMEDIATE B16 1, Imm32 IMMEDIATE B32 1] [])
        s_setreg_imm32_b32;
    (Sopk [] [Imm16 IMMEDIATE B16 1, Sdst SCALAR B32 1] [])
        s_setreg_b32;
    (Sopk [] [Imm16 IMMEDIATE B16 1] [])
        s_version;
    (Sopk [] [Sdst SCALAR B32 1, Imm16 IMMEDIATE B16 1] [WRITES_SCC])
        s_cmpk_eq_i32, s_cmpk_eq_u32, s_cmpk_ge_i32, s_cmpk_ge_u32, s_cmpk_gt_i32, s_cmpk_gt_u32, s_cmpk_le_i32,
        s_cmpk_le_u32, s_cmpk_lg_i32, s_cmpk_lg_u32, s_cmpk_lt_i32, s_cmpk_lt_u32;
    (Sopk [] [Sdst SCALAR B32 1, Imm16 IMMEDIATE B16 1] [])
        s_waitcnt_expcnt, s_waitcnt_lgkmcnt, s_waitcnt_vmcnt, s_waitcnt_vscnt;
    (Sopk [] [Sdst SCALAR B64 2, Label IMMEDIATE B16 1] [READS_EXEC WRITES_EXEC BRANCH])
        s_cbranch_i_fork;
    (Sopp [] [Imm16 IMMEDIATE B16 1] [READS_M0])
        s_sendmsg, s_sendmsghalt;
    (Sopp [] [Imm16 IMMEDIATE B16 1] [])
        s_barrier_wait, s_clause, s_decperflevel, s_delay_alu, s_denorm_mode, s_incperflevel, s_inst_prefetch,
        s_monitor_sleep, s_nop, s_round_mode, s_set_inst_prefetch_distance, s_set_vgpr_msb, s_sethalt, s_setkill,
        s_setprio, s_setprio_inc_wg, s_sleep, s_trap, s_ttracedata_imm, s_wait_asynccnt, s_wait_bvhcnt, s_wait_dscnt,
        s_wait_event, s_wait_expcnt, s_wait_kmcnt, s_wait_loadcnt, s_wait_loadcnt_dscnt, s_wait_samplecnt,
        s_wait_storecnt, s_wait_storecnt_dscnt, s_wait_tensorcnt, s_wait_xcnt, s_waitcnt, s_waitcnt_depctr;
    (Sopp [] [Imm4 IMMEDIATE B32 1] [READS_M0 WRITES_M0])
        s_set_gpr_idx_mode;
    (Sopp [] [Label IMMEDIATE B16 1] [BRANCH])
        s_cbranch_cdbgsys, s_cbranch_cdbgsys_and_user, s_cbranch_cdbgsys_or_user, s_cbranch_cdbguser;
    (Sopp [] [Label IMMEDIATE B16 1] [NO_FALLTHROUGH BRANCH])
        s_branch;
    (Sopp [] [Label IMMEDIATE B16 1] [READS_EXEC BRANCH])
        s_cbranch_execnz, s_cbranch_execz;
    (Sopp [] [Label IMMEDIATE B16 1] [READS_SCC BRANCH])
        s_cbranch_scc0, s_cbranch_scc1;
    (Sopp [] [Label IMMEDIATE B16 1] [READS_VCC BRANCH])
        s_cbranch_vccnz, s_cbranch_vccz;
    (Sopp [] [] [NO_FALLTHROUGH])
        s_endpgm, s_endpgm_ordered_ps_done, s_endpgm_saved;
    (Sopp [] [] [READS_M0])
        s_ttracedata;
    (Sopp [] [] [WRITES_SCC])
        s_barrier_leave;
    (Sopp [] [] [])
        s_barrier, s_code_end, s_icache_inv, s_set_gpr_idx_off, s_wait_idle, s_wakeup;
    (Tensor [] [Data0 SCALAR B32 4, Data1 SCALAR B32 8, Data2 OPTIONAL_SCALAR B32 4, Data3 OPTIONAL_SCALAR B32 4] [LOAD COUNTED_APART OPAQUE])
        tensor_load_to_lds;
    (Tensor [] [Data0 SCALAR B32 4, Data1 SCALAR B32 8, Data2 OPTIONAL_SCALAR B32 4, Data3 OPTIONAL_SCALAR B32 4] [STORE COUNTED_APART OPAQUE])
        tensor_store_from_lds;
    (Vinterp [Vdst VGPR F16 1] [Src0 VGPR F32 1, Src1 VGPR F32 1, Src2 VGPR F32 1] [OPAQUE])
        v_interp_p10_f16_f32_inreg, v_interp_p10_rtz_f16_f32_inreg, v_interp_p2_f16_f32_inreg,
        v_interp_p2_rtz_f16_f32_inreg;
    (Vinterp [Vdst VGPR F32 1] [Src0 VGPR F32 1, Src1 VGPR F32 1, Src2 VGPR F32 1] [OPAQUE])
        v_interp_p10_f32_inreg, v_interp_p2_f32_inreg;
    (Vintrp [Vdst VGPR F32 1] [Parameter IMMEDIATE B32 1, Attribute IMMEDIATE B32 1] [READS_M0 OPAQUE])
        v_interp_mov_f32;
    (Vintrp [Vdst VGPR F32 1] [Src1 VGPR B32 1, Attribute IMMEDIATE B32 1] [READS_M0 OPAQUE])
        v_interp_p1_f32;
    (Vintrp [Vdst VGPR F32 1] [Src1 VGPR B32 1, Attribute IMMEDIATE B32 1] [READS_M0 TIED OPAQUE])
        v_interp_p2_f32;
    (Vop1 [Vdst AGPR B32 1] [Src0 AGPR B32 1] [])
        v_accvgpr_mov_b32;
    (Vop1 [Vdst SCALAR B32 1] [Src0 VGPR B32 1] [])
        v_readfirstlane_b32;
    (Vop1 [Vdst VGPR B16 1, Src0 VGPR B16 1] [] [TIED])
        v_swap_b16;
    (Vop1 [Vdst VGPR B16 1] [Src0 SOURCE B16 1] [HAS_E64])
        v_mov_b16, v_not_b16;
    (Vop1 [Vdst VGPR B16 1] [Src0 SOURCE Bf16 1] [TRANS HAS_E64])
        v_cos_bf16, v_exp_bf16, v_log_bf16, v_rcp_bf16, v_rsq_bf16, v_sin_bf16, v_sqrt_bf16, v_tanh_bf16;
    (Vop1 [Vdst VGPR B16 1] [Src0 SOURCE F16 1] [HAS_E64])
        v_cvt_i16_f16, v_cvt_norm_i16_f16, v_cvt_norm_u16_f16, v_cvt_u16_f16, v_frexp_exp_i16_f16;
    (Vop1 [Vdst VGPR B32 1, Src0 VGPR B32 1] [] [READS_M0 TIED OPAQUE])
        v_swaprel_b32;
    (Vop1 [Vdst VGPR B32 1, Src0 VGPR B32 1] [] [TIED HAS_E64])
        v_permlane16_swap_b32, v_permlane32_swap_b32;
    (Vop1 [Vdst VGPR B32 1, Src0 VGPR B32 1] [] [TIED])
        v_swap_b32;
    (Vop1 [Vdst VGPR B32 1] [Src0 SOURCE B16 1] [HAS_E64])
        v_cvt_i32_i16, v_cvt_u32_u16;
    (Vop1 [Vdst VGPR B32 1] [Src0 SOURCE B32 1] [HAS_E64])
        v_bfrev_b32, v_ffbh_i32, v_ffbh_u32, v_ffbl_b32, v_mov_b32, v_not_b32, v_prng_b32, v_sat_pk4_i4_i8,
        v_sat_pk4_u4_u8, v_sat_pk_u8_i16, v_screen_partition_4se_b32;
    (Vop1 [Vdst VGPR B32 1] [Src0 SOURCE B32 1] [READS_M0 HAS_E64])
        v_movreld_b32;
    (Vop1 [Vdst VGPR B32 1] [Src0 SOURCE F32 1] [HAS_E64])
        v_cvt_flr_i32_f32, v_cvt_i32_f32, v_cvt_rpi_i32_f32, v_cvt_u32_f32, v_frexp_exp_i32_f32;
    (Vop1 [Vdst VGPR B32 1] [Src0 SOURCE F64 2] [HAS_E64])
        v_cvt_i32_f64, v_cvt_u32_f64, v_frexp_exp_i32_f64;
    (Vop1 [Vdst VGPR B32 1] [Src0 VGPR B32 1] [READS_M0 HAS_E64])
        v_movrels_b32, v_movrelsd_b32;
    (Vop1 [Vdst VGPR B32 1] [Src0 VGPR B32 1] [READS_M0 OPAQUE HAS_E64])
        v_movrelsd_2_b32;
    (Vop1 [Vdst VGPR B32 1] [Src0 VGPR B32 1] [])
        v_permlane64_b32;
    (Vop1 [Vdst VGPR B64 2] [Src0 SOURCE B64 2] [HAS_E64])
        v_mov_b64;
    (Vop1 [Vdst VGPR F16 1] [Src0 SOURCE B16 1] [HAS_E64])
        v_cvt_f16_i16, v_cvt_f16_u16;
    (Vop1 [Vdst VGPR F16 1] [Src0 SOURCE B32 1] [HAS_E64])
        v_cvt_f16_bf8, v_cvt_f16_fp8;
    (Vop1 [Vdst VGPR F16 1] [Src0 SOURCE F16 1] [HAS_E64])
        v_ceil_f16, v_floor_f16, v_fract_f16, v_frexp_mant_f16, v_rndne_f16, v_trunc_f16;
    (Vop1 [Vdst VGPR F16 1] [Src0 SOURCE F16 1] [TRANS HAS_E64])
        v_cos_f16, v_exp_f16, v_log_f16, v_rcp_f16, v_rsq_f16, v_sin_f16, v_sqrt_f16, v_tanh_f16;
    (Vop1 [Vdst VGPR F16 1] [Src0 SOURCE F32 1] [HAS_E64])
        v_cvt_f16_f32;
    (Vop1 [Vdst VGPR F32 1] [Src0 SOURCE B32 1] [HAS_E64])
        v_cvt_f32_bf8, v_cvt_f32_fp8, v_cvt_f32_i32, v_cvt_f32_u32, v_cvt_f32_ubyte0, v_cvt_f32_ubyte1,
        v_cvt_f32_ubyte2, v_cvt_f32_ubyte3, v_cvt_off_f32_i4;
    (Vop1 [Vdst VGPR F32 1] [Src0 SOURCE Bf16 1] [HAS_E64])
        v_cvt_f32_bf16;
    (Vop1 [Vdst VGPR F32 1] [Src0 SOURCE F16 1] [HAS_E64])
        v_cvt_f32_f16;
    (Vop1 [Vdst VGPR F32 1] [Src0 SOURCE F32 1] [HAS_E64])
        v_ceil_f32, v_floor_f32, v_fract_f32, v_frexp_mant_f32, v_rndne_f32, v_trunc_f32;
    (Vop1 [Vdst VGPR F32 1] [Src0 SOURCE F32 1] [TRANS HAS_E64])
        v_cos_f32, v_exp_f32, v_exp_legacy_f32, v_log_f32, v_log_legacy_f32, v_rcp_f32, v_rcp_iflag_f32, v_rsq_f32,
        v_sin_f32, v_sqrt_f32, v_tanh_f32;
    (Vop1 [Vdst VGPR F32 1] [Src0 SOURCE F64 2] [HAS_E64])
        v_cvt_f32_f64;
    (Vop1 [Vdst VGPR F32 2] [Src0 SOURCE B32 1] [HAS_E64])
        v_cvt_pk_f32_bf8, v_cvt_pk_f32_fp8;
    (Vop1 [Vdst VGPR F64 2] [Src0 SOURCE B32 1] [HAS_E64])
        v_cvt_f64_i32, v_cvt_f64_u32;
    (Vop1 [Vdst VGPR F64 2] [Src0 SOURCE F32 1] [HAS_E64])
        v_cvt_f64_f32;
    (Vop1 [Vdst VGPR F64 2] [Src0 SOURCE F64 2] [HAS_E64])
        v_ceil_f64, v_floor_f64, v_fract_f64, v_frexp_mant_f64, v_rndne_f64, v_trunc_f64;
    (Vop1 [Vdst VGPR F64 2] [Src0 SOURCE F64 2] [TRANS HAS_E64])
        v_rcp_f64, v_rsq_f64, v_sqrt_f64;
    (Vop1 [Vdst VGPR PackedF16 1] [Src0 SOURCE B32 1] [HAS_E64])
        v_cvt_pk_f16_bf8, v_cvt_pk_f16_fp8;
    (Vop1 [] [] [HAS_E64])
        v_clrexcp, v_nop, v_pipeflush;
    (Vop2 [Vdst VGPR B16 1] [Src0 SOURCE B16 1, Src1 SOURCE B16 1] [HAS_E64])
        v_add_u16 ~ v_add_u16, v_ashrrev_i16, v_lshlrev_b16, v_lshrrev_b16, v_max_i16 ~ v_max_i16,
        v_max_u16 ~ v_max_u16, v_min_i16 ~ v_min_i16, v_min_u16 ~ v_min_u16, v_mul_lo_u16 ~ v_mul_lo_u16,
        v_sub_u16 ~ v_subrev_u16, v_subrev_u16 ~ v_sub_u16;
    (Vop2 [Vdst VGPR B32 1, MaskDst SCALAR Mask 2] [Src0 SOURCE B32 1, Src1 SOURCE B32 1, MaskSrc SCALAR Mask 2] [HAS_E64])
        v_addc_co_u32 ~ v_addc_co_u32, v_subb_co_u32 ~ v_subbrev_co_u32, v_subbrev_co_u32 ~ v_subb_co_u32;
    (Vop2 [Vdst VGPR B32 1, MaskDst SCALAR Mask 2] [Src0 SOURCE B32 1, Src1 SOURCE B32 1] [HAS_E64])
        v_add_co_u32 ~ v_add_co_u32, v_sub_co_u32 ~ v_subrev_co_u32, v_subrev_co_u32 ~ v_sub_co_u32;
    (Vop2 [Vdst VGPR B32 1] [Src0 SOURCE B32 1, Src1 SOURCE B32 1, MaskSrc SCALAR Mask 2] [HAS_E64])
        v_cndmask_b32;
    (Vop2 [Vdst VGPR B32 1] [Src0 SOURCE B32 1, Src1 SOURCE B32 1] [HAS_E64])
        v_add_u32 ~ v_add_u32, v_and_b32 ~ v_and_b32, v_ashrrev_i32, v_lshlrev_b32, v_lshrrev_b32,
        v_max_i32 ~ v_max_i32, v_max_u32 ~ v_max_u32, v_min_i32 ~ v_min_i32, v_min_u32 ~ v_min_u32,
        v_mul_hi_i32_i24 ~ v_mul_hi_i32_i24, v_mul_hi_u32_u24 ~ v_mul_hi_u32_u24, v_mul_i32_i24 ~ v_mul_i32_i24,
        v_mul_u32_u24 ~ v_mul_u32_u24, v_or_b32 ~ v_or_b32, v_sub_u32 ~ v_subrev_u32, v_subrev_u32 ~ v_sub_u32,
        v_xnor_b32 ~ v_xnor_b32, v_xor_b32 ~ v_xor_b32;
    (Vop2 [Vdst VGPR B32 1] [Src0 SOURCE B32 1, Src1 SOURCE B32 1] [TIED DOT HAS_E64])
        v_dot2c_i32_i16 ~ v_dot2c_i32_i16, v_dot4c_i32_i8 ~ v_dot4c_i32_i8, v_dot8c_i32_i4 ~ v_dot8c_i32_i4;
    (Vop2 [Vdst VGPR B64 2] [Src0 SOURCE B32 1, Src1 SOURCE B64 2] [HAS_E64])
        v_lshlrev_b64;
    (Vop2 [Vdst VGPR B64 2] [Src0 SOURCE B64 2, Src1 SOURCE B64 2] [HAS_E64])
        v_add_u64 ~ v_add_u64, v_mul_u64 ~ v_mul_u64, v_sub_u64;
    (Vop2 [Vdst VGPR F16 1] [Src0 SOURCE F16 1, Imm32 IMMEDIATE F16 1, Src1 SOURCE F16 1] [])
        v_fmamk_f16, v_madmk_f16;
    (Vop2 [Vdst VGPR F16 1] [Src0 SOURCE F16 1, Src1 SOURCE F16 1, Imm32 IMMEDIATE F16 1] [])
        v_fmaak_f16 ~ v_fmaak_f16, v_madak_f16 ~ v_madak_f16;
    (Vop2 [Vdst VGPR F16 1] [Src0 SOURCE F16 1, Src1 SOURCE F16 1] [HAS_E64])
        v_add_f16 ~ v_add_f16, v_ldexp_f16, v_max_f16 ~ v_max_f16, v_min_f16 ~ v_min_f16, v_mul_f16 ~ v_mul_f16,
        v_sub_f16 ~ v_subrev_f16, v_subrev_f16 ~ v_sub_f16;
    (Vop2 [Vdst VGPR F16 1] [Src0 SOURCE F16 1, Src1 SOURCE F16 1] [TIED HAS_E64])
        v_fmac_f16 ~ v_fmac_f16, v_mac_f16 ~ v_mac_f16;
    (Vop2 [Vdst VGPR F32 1] [Src0 SOURCE F32 1, Imm32 IMMEDIATE F32 1, Src1 SOURCE F32 1] [])
        v_fmamk_f32, v_madmk_f32;
    (Vop2 [Vdst VGPR F32 1] [Src0 SOURCE F32 1, Src1 SOURCE F32 1, Imm32 IMMEDIATE F32 1] [])
        v_fmaak_f32 ~ v_fmaak_f32, v_madak_f32 ~ v_madak_f32;
    (Vop2 [Vdst VGPR F32 1] [Src0 SOURCE F32 1, Src1 SOURCE F32 1] [HAS_E64])
        v_add_f32 ~ v_add_f32, v_max_f32 ~ v_max_f32, v_min_f32 ~ v_min_f32, v_mul_f32 ~ v_mul_f32,
        v_mul_legacy_f32 ~ v_mul_legacy_f32, v_sub_f32 ~ v_subrev_f32, v_subrev_f32 ~ v_sub_f32;
    (Vop2 [Vdst VGPR F32 1] [Src0 SOURCE F32 1, Src1 SOURCE F32 1] [TIED HAS_E64])
        v_fmac_f32 ~ v_fmac_f32, v_fmac_legacy_f32 ~ v_fmac_legacy_f32, v_mac_f32 ~ v_mac_f32,
        v_mac_legacy_f32 ~ v_mac_legacy_f32;
    (Vop2 [Vdst VGPR F32 1] [Src0 SOURCE PackedBf16 1, Src1 SOURCE PackedBf16 1] [TIED DOT HAS_E64])
        v_dot2c_f32_bf16 ~ v_dot2c_f32_bf16;
    (Vop2 [Vdst VGPR F32 1] [Src0 SOURCE PackedF16 1, Src1 SOURCE PackedF16 1] [TIED DOT HAS_E64])
        v_dot2c_f32_f16 ~ v_dot2c_f32_f16;
    (Vop2 [Vdst VGPR F64 2] [Src0 SOURCE F64 2, Imm32 IMMEDIATE F64 1, Src1 SOURCE F64 2] [])
        v_fmamk_f64;
    (Vop2 [Vdst VGPR F64 2] [Src0 SOURCE F64 2, Src1 SOURCE F64 2, Imm32 IMMEDIATE F64 1] [])
        v_fmaak_f64 ~ v_fmaak_f64;
    (Vop2 [Vdst VGPR F64 2] [Src0 SOURCE F64 2, Src1 SOURCE F64 2] [HAS_E64])
        v_add_f64 ~ v_add_f64, v_max_f64 ~ v_max_f64, v_min_f64 ~ v_min_f64, v_mul_f64 ~ v_mul_f64;
    (Vop2 [Vdst VGPR F64 2] [Src0 SOURCE F64 2, Src1 SOURCE F64 2] [TIED HAS_E64])
        v_fmac_f64 ~ v_fmac_f64;
    (Vop2 [Vdst VGPR PackedF16 1] [Src0 SOURCE F32 1, Src1 SOURCE F32 1] [HAS_E64])
        v_cvt_pkrtz_f16_f32;
    (Vop2 [Vdst VGPR PackedF16 1] [Src0 SOURCE PackedF16 1, Src1 SOURCE PackedF16 1] [TIED HAS_E64])
        v_pk_fmac_f16;
    (Vop2 [] [] [NO_FALLTHROUGH])
        v_illegal;
    (Vop3 [Vdst SCALAR B32 1] [Src0 VGPR B32 1, Src1 SCALAR_INLINE B32 1] [])
        v_readlane_b32;
    (Vop3 [Vdst SCALAR F16 1] [Src0 SCALAR_SOURCE F16 1] [TRANS])
        v_s_exp_f16, v_s_log_f16, v_s_rcp_f16, v_s_rsq_f16, v_s_sqrt_f16;
    (Vop3 [Vdst SCALAR F32 1] [Src0 SCALAR_SOURCE F32 1] [TRANS])
        v_s_exp_f32, v_s_log_f32, v_s_rcp_f32, v_s_rsq_f32, v_s_sqrt_f32;
    (Vop3 [Vdst VGPR B16 1] [Src0 SOURCE B16 1, Src1 SOURCE B16 1, MaskSrc SCALAR Mask 2] [])
        v_cndmask_b16;
    (Vop3 [Vdst VGPR B16 1] [Src0 SOURCE B16 1, Src1 SOURCE B16 1, Src2 SOURCE B16 1] [])
        v_bitop3_b16, v_mad_i16, v_mad_legacy_i16, v_mad_legacy_u16, v_mad_u16, v_max3_i16, v_max3_u16, v_med3_i16,
        v_med3_u16, v_min3_i16, v_min3_u16;
    (Vop3 [Vdst VGPR B16 1] [Src0 SOURCE B16 1, Src1 SOURCE B16 1] [])
        v_add_i16 ~ v_add_i16, v_and_b16, v_or_b16, v_sub_i16, v_xor_b16;
    (Vop3 [Vdst VGPR B16 1] [Src0 SOURCE B32 1, Src1 SOURCE B32 1, Src2 SOURCE B32 1] [])
        v_sad_u16;
    (Vop3 [Vdst VGPR B16 1] [Src0 SOURCE B32 1, Src1 SOURCE F32 1] [])
        v_cvt_scalef32_pk_bf16_bf8, v_cvt_scalef32_pk_bf16_fp4, v_cvt_scalef32_pk_bf16_fp8;
    (Vop3 [Vdst VGPR B16 1] [Src0 SOURCE F32 1, Src1 SOURCE B32 1] [TIED])
        v_cvt_sr_bf16_f32;
    (Vop3 [Vdst VGPR B16 1] [Src0 SOURCE PackedBf16 1, Src1 SOURCE PackedBf16 1, Src2 SOURCE Bf16 1] [DOT])
        v_dot2_bf16_bf16;
    (Vop3 [Vdst VGPR B32 16] [Src0 VGPR B32 6, Src1 SOURCE B32 1] [])
        v_cvt_scalef32_pk32_bf16_bf6, v_cvt_scalef32_pk32_bf16_fp6;
    (Vop3 [Vdst VGPR B32 1] [Src0 SCALAR_INLINE B32 1, Src1 SCALAR_INLINE B32 1] [TIED])
        v_writelane_b32;
    (Vop3 [Vdst VGPR B32 1] [Src0 SOURCE B16 1, Src1 SOURCE B16 1, Src2 SOURCE B32 1] [])
        v_mad_i32_i16, v_mad_u32_u16;
    (Vop3 [Vdst VGPR B32 1] [Src0 SOURCE B32 1, Src1 SOURCE B32 1, Src2 SOURCE B32 1] [])
        v_add3_u32, v_add_lshl_u32 ~ v_add_lshl_u32, v_add_max_i32 ~ v_add_max_i32, v_add_max_u32 ~ v_add_max_u32,
        v_add_min_i32 ~ v_add_min_i32, v_add_min_u32 ~ v_add_min_u32, v_alignbit_b32, v_alignbyte_b32, v_and_or_b32,
        v_ashr_pk_i8_i32, v_ashr_pk_u8_i32, v_bfe_i32, v_bfe_u32, v_bfi_b32, v_bitop3_b32, v_lerp_u8, v_lshl_add_u32,
        v_lshl_or_b32, v_mad_i32_i24, v_mad_u32, v_mad_u32_u24, v_max3_i32, v_max3_u32, v_maxmin_i32, v_maxmin_u32,
        v_med3_i32, v_med3_u32, v_min3_i32, v_min3_u32, v_minmax_i32, v_minmax_u32, v_msad_u8, v_or3_b32, v_perm_b32,
        v_sad_hi_u8, v_sad_u32, v_sad_u8, v_xad_u32, v_xor3_b32;
    (Vop3 [Vdst VGPR B32 1] [Src0 SOURCE B32 1, Src1 SOURCE B32 1] [])
        v_add_i32 ~ v_add_i32, v_bcnt_u32_b32, v_bfm_b32, v_cvt_pk_i16_i32, v_cvt_pk_u16_u32, v_mbcnt_hi_u32_b32,
        v_mbcnt_lo_u32_b32, v_mul_hi_i32 ~ v_mul_hi_i32, v_mul_hi_u32 ~ v_mul_hi_u32, v_mul_lo_i32 ~ v_mul_lo_i32,
        v_mul_lo_u32 ~ v_mul_lo_u32, v_sub_i32;
    (Vop3 [Vdst VGPR B32 1] [Src0 SOURCE Bf16 1, Src1 SOURCE B32 1, Src2 SOURCE F32 1] [TIED])
        v_cvt_scalef32_sr_bf8_bf16, v_cvt_scalef32_sr_fp8_bf16;
    (Vop3 [Vdst VGPR B32 1] [Src0 SOURCE F16 1, Src1 SOURCE B32 1, Src2 SOURCE F32 1] [TIED])
        v_cvt_scalef32_sr_bf8_f16, v_cvt_scalef32_sr_fp8_f16;
    (Vop3 [Vdst VGPR B32 1] [Src0 SOURCE F16 1, Src1 SOURCE B32 1] [TIED])
        v_cvt_sr_bf8_f16, v_cvt_sr_fp8_f16;
    (Vop3 [Vdst VGPR B32 1] [Src0 SOURCE F16 1, Src1 SOURCE F16 1] [])
        v_cvt_pknorm_i16_f16, v_cvt_pknorm_u16_f16, v_pack_b32_f16;
    (Vop3 [Vdst VGPR B32 1] [Src0 SOURCE F16 2, Src1 SOURCE B32 1, Src2 SOURCE F32 1] [TIED])
        v_cvt_scalef32_sr_pk_fp4_f32;
    (Vop3 [Vdst VGPR B32 1] [Src0 SOURCE F32 1, Src1 SOURCE B32 1, Src2 SOURCE B32 1] [])
        v_cvt_pk_u8_f32;
    (Vop3 [Vdst VGPR B32 1] [Src0 SOURCE F32 1, Src1 SOURCE B32 1, Src2 SOURCE F32 1] [TIED])
        v_cvt_scalef32_sr_bf8_f32, v_cvt_scalef32_sr_fp8_f32;
    (Vop3 [Vdst VGPR B32 1] [Src0 SOURCE F32 1, Src1 SOURCE B32 1] [TIED])
        v_cvt_pkaccum_u8_f32, v_cvt_sr_bf8_f32, v_cvt_sr_fp8_f32;
    (Vop3 [Vdst VGPR B32 1] [Src0 SOURCE F32 1, Src1 SOURCE F32 1, Src2 SOURCE B32 1] [])
        v_cvt_sr_pk_bf16_f32;
    (Vop3 [Vdst VGPR B32 1] [Src0 SOURCE F32 1, Src1 SOURCE F32 1, Src2 SOURCE F32 1] [TIED])
        v_cvt_scalef32_pk_bf8_f32, v_cvt_scalef32_pk_fp4_f32, v_cvt_scalef32_pk_fp8_f32;
    (Vop3 [Vdst VGPR B32 1] [Src0 SOURCE F32 1, Src1 SOURCE F32 1] [TIED])
        v_cvt_pk_bf8_f32, v_cvt_pk_fp8_f32;
    (Vop3 [Vdst VGPR B32 1] [Src0 SOURCE F32 1, Src1 SOURCE F32 1] [])
        v_cvt_pk_bf16_f32, v_cvt_pk_i16_f32, v_cvt_pk_u16_f32, v_cvt_pknorm_i16_f32, v_cvt_pknorm_u16_f32;
    (Vop3 [Vdst VGPR B32 1] [Src0 SOURCE PackedBf16 1, Src1 SOURCE B32 1, Src2 SOURCE F32 1] [TIED])
        v_cvt_scalef32_sr_pk_fp4_bf16;
    (Vop3 [Vdst VGPR B32 1] [Src0 SOURCE PackedBf16 1, Src1 SOURCE F32 1] [TIED])
        v_cvt_scalef32_pk_bf8_bf16, v_cvt_scalef32_pk_fp4_bf16, v_cvt_scalef32_pk_fp8_bf16;
    (Vop3 [Vdst VGPR B32 1] [Src0 SOURCE PackedF16 1, Src1 SOURCE B32 1, Src2 SOURCE F32 1] [TIED])
        v_cvt_scalef32_sr_pk_fp4_f16;
    (Vop3 [Vdst VGPR B32 1] [Src0 SOURCE PackedF16 1, Src1 SOURCE F32 1] [TIED])
        v_cvt_scalef32_pk_bf8_f16, v_cvt_scalef32_pk_fp4_f16, v_cvt_scalef32_pk_fp8_f16;
    (Vop3 [Vdst VGPR B32 1] [Src0 SOURCE PackedF16 1] [TIED])
        v_cvt_pk_bf8_f16, v_cvt_pk_fp8_f16;
    (Vop3 [Vdst VGPR B32 1] [Src0 VGPR B32 1, Src1 SCALAR_SOURCE B32 1, Src2 SCALAR_SOURCE B32 1] [TIED])
        v_permlane16_b32, v_permlanex16_b32;
    (Vop3 [Vdst VGPR B32 1] [Src0 VGPR B32 1, Src1 SCALAR_SOURCE B32 1, Src2 SCALAR_SOURCE B32 1] [])
        v_permlane_bcast_b32, v_permlane_down_b32, v_permlane_up_b32, v_permlane_xor_b32;
    (Vop3 [Vdst VGPR B32 1] [Src0 VGPR B32 1, Src1 SCALAR_SOURCE B32 1] [])
        v_permlane_idx_gen_b32;
    (Vop3 [Vdst VGPR B32 1] [Src0 VGPR B32 1, Src1 VGPR B32 1] [TIED])
        v_permlane16_var_b32, v_permlanex16_var_b32;
    (Vop3 [Vdst VGPR B32 1] [Src0 VGPR B32 4, Src1 SOURCE B32 1, Src2 SOURCE B32 1] [])
        v_cvt_scalef32_sr_pk8_fp4_bf16, v_cvt_scalef32_sr_pk8_fp4_f16;
    (Vop3 [Vdst VGPR B32 1] [Src0 VGPR B32 4, Src1 SOURCE B32 1] [])
        v_cvt_scalef32_pk8_fp4_bf16, v_cvt_scalef32_pk8_fp4_f16;
    (Vop3 [Vdst VGPR B32 1] [Src0 VGPR B32 8, Src1 SOURCE B32 1, Src2 SOURCE B32 1] [])
        v_cvt_scalef32_sr_pk8_fp4_f32;
    (Vop3 [Vdst VGPR B32 1] [Src0 VGPR B32 8, Src1 SOURCE B32 1] [])
        v_cvt_scalef32_pk8_fp4_f32;
    (Vop3 [Vdst VGPR B32 3] [Src0 SOURCE B32 1, Src1 SOURCE B64 2, Src2 SOURCE B32 2] [])
        v_perm_pk16_b6_u4;
    (Vop3 [Vdst VGPR B32 3] [Src0 VGPR B32 16, Src1 SOURCE B32 1, Src2 SOURCE B32 1] [])
        v_cvt_scalef32_sr_pk16_bf6_f32, v_cvt_scalef32_sr_pk16_fp6_f32;
    (Vop3 [Vdst VGPR B32 3] [Src0 VGPR B32 16, Src1 SOURCE B32 1] [])
        v_cvt_scalef32_pk16_bf6_f32, v_cvt_scalef32_pk16_fp6_f32;
    (Vop3 [Vdst VGPR B32 3] [Src0 VGPR B32 8, Src1 SOURCE B32 1, Src2 SOURCE B32 1] [])
        v_cvt_scalef32_sr_pk16_bf6_bf16, v_cvt_scalef32_sr_pk16_bf6_f16, v_cvt_scalef32_sr_pk16_fp6_bf16,
        v_cvt_scalef32_sr_pk16_fp6_f16;
    (Vop3 [Vdst VGPR B32 3] [Src0 VGPR B32 8, Src1 SOURCE B32 1] [])
        v_cvt_scalef32_pk16_bf6_bf16, v_cvt_scalef32_pk16_bf6_f16, v_cvt_scalef32_pk16_fp6_bf16,
        v_cvt_scalef32_pk16_fp6_f16;
    (Vop3 [Vdst VGPR B32 4] [Src0 SOURCE B64 2, Src1 SOURCE B32 1, Src2 VGPR B32 4] [])
        v_mqsad_u32_u8;
    (Vop3 [Vdst VGPR B32 4] [Src0 SOURCE B64 2, Src1 SOURCE B64 2, Src2 SOURCE B32 2] [])
        v_perm_pk16_b8_u4;
    (Vop3 [Vdst VGPR B32 4] [Src0 VGPR B32 1, Src1 SOURCE B32 1] [])
        v_cvt_scale_pk8_bf16_fp4;
    (Vop3 [Vdst VGPR B32 4] [Src0 VGPR B32 2, Src1 SOURCE B32 1] [])
        v_cvt_scale_pk8_bf16_bf8, v_cvt_scale_pk8_bf16_fp8;
    (Vop3 [Vdst VGPR B32 6] [Src0 VGPR B32 16, Src1 SOURCE B32 1, Src2 SOURCE B32 1] [])
        v_cvt_scalef32_sr_pk32_bf6_bf16, v_cvt_scalef32_sr_pk32_bf6_f16, v_cvt_scalef32_sr_pk32_fp6_bf16,
        v_cvt_scalef32_sr_pk32_fp6_f16;
    (Vop3 [Vdst VGPR B32 6] [Src0 VGPR B32 16, Src1 SOURCE B32 1] [])
        v_cvt_scalef32_pk32_bf6_bf16, v_cvt_scalef32_pk32_bf6_f16, v_cvt_scalef32_pk32_fp6_bf16,
        v_cvt_scalef32_pk32_fp6_f16;
    (Vop3 [Vdst VGPR B32 6] [Src0 VGPR B32 16, Src1 VGPR B32 16, Src2 SOURCE B32 1] [])
        v_cvt_scalef32_2xpk16_bf6_f32, v_cvt_scalef32_2xpk16_fp6_f32;
    (Vop3 [Vdst VGPR B32 6] [Src0 VGPR B32 32, Src1 SOURCE B32 1, Src2 SOURCE B32 1] [])
        v_cvt_scalef32_sr_pk32_bf6_f32, v_cvt_scalef32_sr_pk32_fp6_f32;
    (Vop3 [Vdst VGPR B32 8] [Src0 VGPR B32 3, Src1 SOURCE B32 1] [])
        v_cvt_scale_pk16_bf16_bf6, v_cvt_scale_pk16_bf16_fp6;
    (Vop3 [Vdst VGPR B64 2, MaskDst SCALAR Mask 2] [Src0 SOURCE B32 1, Src1 SOURCE B32 1, Src2 SOURCE B64 2] [])
        v_mad_u64_u32;
    (Vop3 [Vdst VGPR B64 2] [Src0 SOURCE B32 1, Src1 SOURCE B32 1, Src2 SOURCE B32 2] [])
        v_perm_pk16_b4_u4;
    (Vop3 [Vdst VGPR B64 2] [Src0 SOURCE B32 1, Src1 SOURCE B32 1, Src2 SOURCE B64 2] [])
        v_mad_carryless_u64_u32;
    (Vop3 [Vdst VGPR B64 2] [Src0 SOURCE B32 1, Src1 SOURCE B64 2] [])
        v_lshrrev_b64;
    (Vop3 [Vdst VGPR B64 2] [Src0 SOURCE B64 2, Src1 SOURCE B32 1, Src2 SOURCE B64 2] [])
        v_lshl_add_u64, v_mqsad_pk_u16_u8, v_qsad_pk_u16_u8;
    (Vop3 [Vdst VGPR B64 2] [Src0 SOURCE B64 2, Src1 SOURCE B64 2] [])
        v_max_u64 ~ v_max_u64, v_min_u64 ~ v_min_u64;
    (Vop3 [Vdst VGPR B64 2] [Src0 VGPR B32 4, Src1 SOURCE B32 1, Src2 SOURCE B32 1] [])
        v_cvt_scalef32_sr_pk8_bf8_bf16, v_cvt_scalef32_sr_pk8_bf8_f16, v_cvt_scalef32_sr_pk8_fp8_bf16,
        v_cvt_scalef32_sr_pk8_fp8_f16;
    (Vop3 [Vdst VGPR B64 2] [Src0 VGPR B32 4, Src1 SOURCE B32 1] [])
        v_cvt_scalef32_pk8_bf8_bf16, v_cvt_scalef32_pk8_bf8_f16, v_cvt_scalef32_pk8_fp8_bf16,
        v_cvt_scalef32_pk8_fp8_f16;
    (Vop3 [Vdst VGPR B64 2] [Src0 VGPR B32 8, Src1 SOURCE B32 1, Src2 SOURCE B32 1] [])
        v_cvt_scalef32_sr_pk8_bf8_f32, v_cvt_scalef32_sr_pk8_fp8_f32;
    (Vop3 [Vdst VGPR B64 2] [Src0 VGPR B32 8, Src1 SOURCE B32 1] [])
        v_cvt_scalef32_pk8_bf8_f32, v_cvt_scalef32_pk8_fp8_f32;
    (Vop3 [Vdst VGPR F16 16] [Src0 VGPR B32 6, Src1 SOURCE B32 1] [])
        v_cvt_scalef32_pk32_f16_bf6, v_cvt_scalef32_pk32_f16_fp6;
    (Vop3 [Vdst VGPR F16 1] [Src0 SOURCE B32 1, Src1 SOURCE F32 1] [TIED])
        v_cvt_scalef32_f16_bf8, v_cvt_scalef32_f16_fp8;
    (Vop3 [Vdst VGPR F16 1] [Src0 SOURCE B32 1, Src1 SOURCE F32 1] [])
        v_cvt_scalef32_pk_f16_bf8, v_cvt_scalef32_pk_f16_fp4, v_cvt_scalef32_pk_f16_fp8;
    (Vop3 [Vdst VGPR F16 1] [Src0 SOURCE F16 1, Src1 SOURCE F16 1, Src2 SOURCE F16 1] [])
        v_div_fixup_f16, v_div_fixup_legacy_f16, v_fma_f16 ~ v_fma_f16, v_fma_legacy_f16, v_mad_f16, v_mad_legacy_f16,
        v_max3_f16, v_maximum3_f16, v_maximumminimum_f16, v_maxmin_f16, v_med3_f16, v_min3_f16, v_minimum3_f16,
        v_minimummaximum_f16, v_minmax_f16;
    (Vop3 [Vdst VGPR F16 1] [Src0 SOURCE F16 1, Src1 SOURCE F16 1] [])
        v_maximum_f16, v_minimum_f16;
    (Vop3 [Vdst VGPR F16 1] [Src0 SOURCE F32 1, Src1 SOURCE B32 1] [TIED])
        v_cvt_sr_f16_f32;
    (Vop3 [Vdst VGPR F16 1] [Src0 SOURCE PackedF16 1, Src1 SOURCE PackedF16 1, Src2 SOURCE F16 1] [DOT])
        v_dot2_f16_f16;
    (Vop3 [Vdst VGPR F16 1] [Src1 REGISTER B32 1, Attribute IMMEDIATE B32 1, Src2 REGISTER B32 1] [READS_M0 OPAQUE])
        v_interp_p1lv_f16, v_interp_p2_f16, v_interp_p2_legacy_f16;
    (Vop3 [Vdst VGPR F16 1] [Src1 REGISTER B32 1, Attribute IMMEDIATE B32 1] [READS_M0 OPAQUE])
        v_interp_p1ll_f16;
    (Vop3 [Vdst VGPR F16 4] [Src0 VGPR B32 1, Src1 SOURCE B32 1] [])
        v_cvt_scale_pk8_f16_fp4;
    (Vop3 [Vdst VGPR F16 4] [Src0 VGPR B32 2, Src1 SOURCE B32 1] [])
        v_cvt_scale_pk8_f16_bf8, v_cvt_scale_pk8_f16_fp8;
    (Vop3 [Vdst VGPR F16 8] [Src0 VGPR B32 3, Src1 SOURCE B32 1] [])
        v_cvt_scale_pk16_f16_bf6, v_cvt_scale_pk16_f16_fp6;
    (Vop3 [Vdst VGPR F32 1, MaskDst SCALAR Mask 2] [Src0 SOURCE F32 1, Src1 SOURCE F32 1, Src2 SOURCE F32 1] [])
        v_div_scale_f32;
    (Vop3 [Vdst VGPR F32 16] [Src0 VGPR B32 3, Src1 SOURCE B32 1] [])
        v_cvt_scale_pk16_f32_bf6, v_cvt_scale_pk16_f32_fp6;
    (Vop3 [Vdst VGPR F32 1] [Parameter IMMEDIATE B32 1, Attribute IMMEDIATE B32 1] [READS_M0 OPAQUE])
        v_interp_mov_f32_e64;
    (Vop3 [Vdst VGPR F32 1] [Src0 SOURCE B32 1, Src1 SOURCE F32 1] [])
        v_cvt_scalef32_f32_bf8, v_cvt_scalef32_f32_fp8;
    (Vop3 [Vdst VGPR F32 1] [Src0 SOURCE F32 1, Src1 SOURCE B32 1] [])
        v_ldexp_f32;
    (Vop3 [Vdst VGPR F32 1] [Src0 SOURCE F32 1, Src1 SOURCE F32 1, Src2 SOURCE F32 1] [READS_VCC])
        v_div_fmas_f32;
    (Vop3 [Vdst VGPR F32 1] [Src0 SOURCE F32 1, Src1 SOURCE F32 1, Src2 SOURCE F32 1] [])
        v_cubeid_f32, v_cubema_f32, v_cubesc_f32, v_cubetc_f32, v_div_fixup_f32, v_fma_f32 ~ v_fma_f32,
        v_fma_legacy_f32, v_mad_f32, v_mad_legacy_f32, v_max3_f32, v_maximum3_f32, v_maximumminimum_f32, v_maxmin_f32,
        v_med3_f32, v_min3_f32, v_minimum3_f32, v_minimummaximum_f32, v_minmax_f32, v_mullit_f32;
    (Vop3 [Vdst VGPR F32 1] [Src0 SOURCE F32 1, Src1 SOURCE F32 1] [])
        v_maximum_f32, v_minimum_f32;
    (Vop3 [Vdst VGPR F32 1] [Src1 REGISTER F32 1, Attribute IMMEDIATE B32 1] [READS_M0 OPAQUE])
        v_interp_p1_f32_e64;
    (Vop3 [Vdst VGPR F32 1] [Src1 REGISTER F32 1, Attribute IMMEDIATE B32 1] [READS_M0 TIED OPAQUE])
        v_interp_p2_f32_e64;
    (Vop3 [Vdst VGPR F32 2] [Src0 SOURCE B32 1, Src1 SOURCE F32 1] [])
        v_cvt_scalef32_pk_f32_bf8, v_cvt_scalef32_pk_f32_fp4, v_cvt_scalef32_pk_f32_fp8;
    (Vop3 [Vdst VGPR F32 32] [Src0 VGPR B32 6, Src1 SOURCE B32 1] [])
        v_cvt_scalef32_pk32_f32_bf6, v_cvt_scalef32_pk32_f32_fp6;
    (Vop3 [Vdst VGPR F32 8] [Src0 VGPR B32 1, Src1 SOURCE B32 1] [])
        v_cvt_scale_pk8_f32_fp4;
    (Vop3 [Vdst VGPR F32 8] [Src0 VGPR B32 2, Src1 SOURCE B32 1] [])
        v_cvt_scale_pk8_f32_bf8, v_cvt_scale_pk8_f32_fp8;
    (Vop3 [Vdst VGPR F64 2, MaskDst SCALAR Mask 2] [Src0 SOURCE F64 2, Src1 SOURCE F64 2, Src2 SOURCE F64 2] [])
        v_div_scale_f64;
    (Vop3 [Vdst VGPR F64 2] [Src0 SOURCE F64 2, Src1 SOURCE B32 1] [])
        v_ldexp_f64, v_trig_preop_f64;
    (Vop3 [Vdst VGPR F64 2] [Src0 SOURCE F64 2, Src1 SOURCE F64 2, Src2 SOURCE F64 2] [READS_VCC])
        v_div_fmas_f64;
    (Vop3 [Vdst VGPR F64 2] [Src0 SOURCE F64 2, Src1 SOURCE F64 2, Src2 SOURCE F64 2] [])
        v_div_fixup_f64, v_fma_f64 ~ v_fma_f64;
    (Vop3 [Vdst VGPR F64 2] [Src0 SOURCE F64 2, Src1 SOURCE F64 2] [])
        v_maximum_f64, v_minimum_f64;
    (Vop3 [Vdst VGPR I64 2, MaskDst SCALAR Mask 2] [Src0 SOURCE B32 1, Src1 SOURCE B32 1, Src2 SOURCE I64 2] [])
        v_mad_i64_i32;
    (Vop3 [Vdst VGPR I64 2] [Src0 SOURCE B32 1, Src1 SOURCE B32 1, Src2 SOURCE I64 2] [])
        v_mad_carryless_i64_i32;
    (Vop3 [Vdst VGPR I64 2] [Src0 SOURCE B32 1, Src1 SOURCE I64 2] [])
        v_ashrrev_i64;
    (Vop3 [Vdst VGPR I64 2] [Src0 SOURCE I64 2, Src1 SOURCE I64 2] [])
        v_max_i64 ~ v_max_i64, v_min_i64 ~ v_min_i64;
    (Vop3 [Vdst VGPR PackedF16 1] [Src0 SOURCE F32 1, Src1 SOURCE F32 1, Src2 SOURCE B32 1] [])
        v_cvt_sr_pk_f16_f32;
    (Vop3 [Vdst VGPR PackedF16 1] [Src0 SOURCE F32 1, Src1 SOURCE F32 1] [])
        v_cvt_pk_f16_f32;
    (Vop3p [Vdst AGPR B32 1] [Src0 SOURCE B32 1] [])
        v_accvgpr_write_b32;
    (Vop3p [Vdst VECTOR B32 16] [Src0 VECTOR B32 1, Src1 VECTOR B32 1, Src2 VECTOR_INLINE B32 16] [MFMA])
        v_mfma_i32_16x16x4_4b_i8, v_mfma_i32_32x32x8i8;
    (Vop3p [Vdst VECTOR B32 16] [Src0 VECTOR B32 2, Src1 VECTOR B32 2, Src2 VECTOR_INLINE B32 16] [MFMA])
        v_mfma_i32_32x32x16_i8;
    (Vop3p [Vdst VECTOR B32 16] [Src0 VECTOR B32 2, Src1 VECTOR B32 4, Src2 VGPR B32 1] [TIED MFMA])
        v_smfmac_i32_32x32x32_i8;
    (Vop3p [Vdst VECTOR B32 16] [Src0 VECTOR B32 4, Src1 VECTOR B32 4, Src2 VECTOR_INLINE B32 16] [MFMA])
        v_mfma_i32_32x32x32_i8;
    (Vop3p [Vdst VECTOR B32 16] [Src0 VECTOR B32 4, Src1 VECTOR B32 8, Src2 VGPR B32 1] [TIED MFMA])
        v_smfmac_i32_32x32x64_i8;
    (Vop3p [Vdst VECTOR B32 32] [Src0 VECTOR B32 1, Src1 VECTOR B32 1, Src2 VECTOR_INLINE B32 32] [MFMA])
        v_mfma_i32_32x32x4_2b_i8;
    (Vop3p [Vdst VECTOR B32 4] [Src0 VECTOR B32 1, Src1 VECTOR B32 1, Src2 VECTOR_INLINE B32 4] [MFMA])
        v_mfma_i32_16x16x16i8, v_mfma_i32_4x4x4_16b_i8;
    (Vop3p [Vdst VECTOR B32 4] [Src0 VECTOR B32 2, Src1 VECTOR B32 2, Src2 VECTOR_INLINE B32 4] [MFMA])
        v_mfma_i32_16x16x32_i8;
    (Vop3p [Vdst VECTOR B32 4] [Src0 VECTOR B32 2, Src1 VECTOR B32 4, Src2 VGPR B32 1] [TIED MFMA])
        v_smfmac_i32_16x16x64_i8;
    (Vop3p [Vdst VECTOR B32 4] [Src0 VECTOR B32 4, Src1 VECTOR B32 4, Src2 VECTOR_INLINE B32 4] [MFMA])
        v_mfma_i32_16x16x64_i8;
    (Vop3p [Vdst VECTOR B32 4] [Src0 VECTOR B32 4, Src1 VECTOR B32 8, Src2 VGPR B32 1] [TIED MFMA])
        v_smfmac_i32_16x16x128_i8;
    (Vop3p [Vdst VECTOR F32 16] [Src0 VECTOR B32 1, Src1 VECTOR B32 1, Src2 VECTOR_INLINE B32 16] [MFMA])
        v_mfma_f32_16x16x1_4b_f32, v_mfma_f32_16x16x2bf16, v_mfma_f32_32x32x2_f32, v_mfma_f32_32x32x4bf16;
    (Vop3p [Vdst VECTOR F32 16] [Src0 VECTOR B32 2, Src1 VECTOR B32 2, Src2 VECTOR_INLINE B32 16] [MFMA])
        v_mfma_f32_16x16x4_4b_bf16, v_mfma_f32_16x16x4_4b_f16, v_mfma_f32_32x32x16_bf8_bf8,
        v_mfma_f32_32x32x16_bf8_fp8, v_mfma_f32_32x32x16_fp8_bf8, v_mfma_f32_32x32x16_fp8_fp8,
        v_mfma_f32_32x32x4_xf32, v_mfma_f32_32x32x8_bf16, v_mfma_f32_32x32x8_f16;
    (Vop3p [Vdst VECTOR F32 16] [Src0 VECTOR B32 2, Src1 VECTOR B32 4, Src2 VGPR B32 1] [TIED MFMA])
        v_smfmac_f32_32x32x16_bf16, v_smfmac_f32_32x32x16_f16, v_smfmac_f32_32x32x32_bf8_bf8,
        v_smfmac_f32_32x32x32_bf8_fp8, v_smfmac_f32_32x32x32_fp8_bf8, v_smfmac_f32_32x32x32_fp8_fp8;
    (Vop3p [Vdst VECTOR F32 16] [Src0 VECTOR B32 4, Src1 VECTOR B32 4, Src2 VECTOR_INLINE B32 16] [MFMA])
        v_mfma_f32_32x32x16_bf16, v_mfma_f32_32x32x16_f16;
    (Vop3p [Vdst VECTOR F32 16] [Src0 VECTOR B32 4, Src1 VECTOR B32 8, Src2 VGPR B32 1] [TIED MFMA])
        v_smfmac_f32_32x32x32_bf16, v_smfmac_f32_32x32x32_f16, v_smfmac_f32_32x32x64_bf8_bf8,
        v_smfmac_f32_32x32x64_bf8_fp8, v_smfmac_f32_32x32x64_fp8_bf8, v_smfmac_f32_32x32x64_fp8_fp8;
    (Vop3p [Vdst VECTOR F32 16] [Src0 VECTOR B32 8, Src1 VECTOR B32 8, Src2 VECTOR_INLINE B32 16, Scale0 VGPR B32 1, Scale1 VGPR B32 1] [MFMA FORMATS])
        v_mfma_scale_f32_32x32x64_f8f6f4;
    (Vop3p [Vdst VECTOR F32 16] [Src0 VECTOR B32 8, Src1 VECTOR B32 8, Src2 VECTOR_INLINE B32 16] [MFMA FORMATS])
        v_mfma_f32_32x32x64_f8f6f4;
    (Vop3p [Vdst VECTOR F32 32] [Src0 VECTOR B32 1, Src1 VECTOR B32 1, Src2 VECTOR_INLINE B32 32] [MFMA])
        v_mfma_f32_32x32x1_2b_f32, v_mfma_f32_32x32x2bf16;
    (Vop3p [Vdst VECTOR F32 32] [Src0 VECTOR B32 2, Src1 VECTOR B32 2, Src2 VECTOR_INLINE B32 32] [MFMA])
        v_mfma_f32_32x32x4_2b_bf16, v_mfma_f32_32x32x4_2b_f16;
    (Vop3p [Vdst VECTOR F32 4] [Src0 VECTOR B32 1, Src1 VECTOR B32 1, Src2 VECTOR_INLINE B32 4] [MFMA])
        v_mfma_f32_16x16x4_f32, v_mfma_f32_16x16x8bf16, v_mfma_f32_4x4x1_16b_f32, v_mfma_f32_4x4x2bf16;
    (Vop3p [Vdst VECTOR F32 4] [Src0 VECTOR B32 2, Src1 VECTOR B32 2, Src2 VECTOR_INLINE B32 4] [MFMA])
        v_mfma_f32_16x16x16_bf16, v_mfma_f32_16x16x16_f16, v_mfma_f32_16x16x32_bf8_bf8, v_mfma_f32_16x16x32_bf8_fp8,
        v_mfma_f32_16x16x32_fp8_bf8, v_mfma_f32_16x16x32_fp8_fp8, v_mfma_f32_16x16x8_xf32, v_mfma_f32_4x4x4_16b_bf16,
        v_mfma_f32_4x4x4_16b_f16;
    (Vop3p [Vdst VECTOR F32 4] [Src0 VECTOR B32 2, Src1 VECTOR B32 4, Src2 VGPR B32 1] [TIED MFMA])
        v_smfmac_f32_16x16x32_bf16, v_smfmac_f32_16x16x32_f16, v_smfmac_f32_16x16x64_bf8_bf8,
        v_smfmac_f32_16x16x64_bf8_fp8, v_smfmac_f32_16x16x64_fp8_bf8, v_smfmac_f32_16x16x64_fp8_fp8;
    (Vop3p [Vdst VECTOR F32 4] [Src0 VECTOR B32 4, Src1 VECTOR B32 4, Src2 VECTOR_INLINE B32 4] [MFMA])
        v_mfma_f32_16x16x32_bf16, v_mfma_f32_16x16x32_f16;
    (Vop3p [Vdst VECTOR F32 4] [Src0 VECTOR B32 4, Src1 VECTOR B32 8, Src2 VGPR B32 1] [TIED MFMA])
        v_smfmac_f32_16x16x128_bf8_bf8, v_smfmac_f32_16x16x128_bf8_fp8, v_smfmac_f32_16x16x128_fp8_bf8,
        v_smfmac_f32_16x16x128_fp8_fp8, v_smfmac_f32_16x16x64_bf16, v_smfmac_f32_16x16x64_f16;
    (Vop3p [Vdst VECTOR F32 4] [Src0 VECTOR B32 8, Src1 VECTOR B32 8, Src2 VECTOR_INLINE B32 4, Scale0 VGPR B32 1, Scale1 VGPR B32 1] [MFMA FORMATS])
        v_mfma_scale_f32_16x16x128_f8f6f4;
    (Vop3p [Vdst VECTOR F32 4] [Src0 VECTOR B32 8, Src1 VECTOR B32 8, Src2 VECTOR_INLINE B32 4] [MFMA FORMATS])
        v_mfma_f32_16x16x128_f8f6f4;
    (Vop3p [Vdst VECTOR F64 2] [Src0 VECTOR F64 2, Src1 VECTOR F64 2, Src2 VECTOR_INLINE F64 2] [MFMA])
        v_mfma_f64_4x4x4_4b_f64;
    (Vop3p [Vdst VECTOR F64 8] [Src0 VECTOR F64 2, Src1 VECTOR F64 2, Src2 VECTOR_INLINE F64 8] [MFMA])
        v_mfma_f64_16x16x4_f64;
    (Vop3p [Vdst VGPR B16 1] [Src0 SOURCE Bf16 1, Src1 SOURCE Bf16 1, Src2 SOURCE Bf16 1] [TIED MIX])
        v_fma_mixhi_bf16, v_fma_mixlo_bf16;
    (Vop3p [Vdst VGPR B32 1] [Src0 AGPR B32 1] [])
        v_accvgpr_read_b32;
    (Vop3p [Vdst VGPR B32 1] [Src0 SOURCE B32 1, Src1 SOURCE B32 1, Src2 SOURCE B32 1] [DOT])
        v_dot2_i32_i16, v_dot2_u32_u16, v_dot4_i32_i8, v_dot4_i32_iu8, v_dot4_u32_u8, v_dot8_i32_i4, v_dot8_i32_iu4,
        v_dot8_u32_u4;
    (Vop3p [Vdst VGPR B32 1] [Src0 SOURCE B32 1, Src1 SOURCE B32 1, Src2 SOURCE B32 1] [])
        v_pk_add_max_i16, v_pk_add_max_u16, v_pk_add_min_i16, v_pk_add_min_u16, v_pk_mad_i16, v_pk_mad_u16,
        v_pk_max3_i16, v_pk_max3_u16, v_pk_min3_i16, v_pk_min3_u16;
    (Vop3p [Vdst VGPR B32 1] [Src0 SOURCE B32 1, Src1 SOURCE B32 1] [])
        v_pk_add_i16, v_pk_add_u16, v_pk_ashrrev_i16, v_pk_lshlrev_b16, v_pk_lshrrev_b16, v_pk_max_i16, v_pk_max_u16,
        v_pk_min_i16, v_pk_min_u16, v_pk_mul_lo_u16, v_pk_sub_i16, v_pk_sub_u16;
    (Vop3p [Vdst VGPR B32 1] [Src0 SOURCE PackedBf16 1, Src1 SOURCE PackedBf16 1, Src2 SOURCE PackedBf16 1] [])
        v_pk_fma_bf16;
    (Vop3p [Vdst VGPR B32 1] [Src0 SOURCE PackedBf16 1, Src1 SOURCE PackedBf16 1] [])
        v_pk_add_bf16, v_pk_max_bf16, v_pk_min_bf16, v_pk_mul_bf16;
    (Vop3p [Vdst VGPR B32 4] [Src0 VGPR B32 4, Src1 VGPR B32 8, Src2 VGPR B32 1] [TIED WMMA])
        v_swmmac_bf16_16x16x32_bf16;
    (Vop3p [Vdst VGPR B32 4] [Src0 VGPR B32 8, Src1 VGPR B32 16, Src2 VGPR B32 1] [TIED WMMA])
        v_swmmac_bf16_16x16x64_bf16;
    (Vop3p [Vdst VGPR B32 4] [Src0 VGPR B32 8, Src1 VGPR B32 8, Src2 VECTOR_INLINE Bf16 4] [WMMA])
        v_wmma_bf16_16x16x32_bf16;
    (Vop3p [Vdst VGPR B32 4] [Src0 VGPR F32 8, Src1 VGPR F32 8, Src2 VECTOR_INLINE F32 8] [WMMA])
        v_wmma_bf16f32_16x16x32_bf16;
    (Vop3p [Vdst VGPR B32 8] [Src0 VGPR B32 1, Src1 VGPR B32 2, Src2 VGPR B32 1] [TIED WMMA])
        v_swmmac_i32_16x16x32_iu4;
    (Vop3p [Vdst VGPR B32 8] [Src0 VGPR B32 2, Src1 VGPR B32 2, Src2 VECTOR_INLINE B32 8] [WMMA])
        v_wmma_i32_16x16x16_iu4, v_wmma_i32_16x16x32_iu4;
    (Vop3p [Vdst VGPR B32 8] [Src0 VGPR B32 2, Src1 VGPR B32 4, Src2 VGPR B32 1] [TIED WMMA])
        v_swmmac_i32_16x16x32_iu8, v_swmmac_i32_16x16x64_iu4;
    (Vop3p [Vdst VGPR B32 8] [Src0 VGPR B32 4, Src1 VGPR B32 4, Src2 VECTOR_INLINE B32 8] [WMMA])
        v_wmma_i32_16x16x16_iu8;
    (Vop3p [Vdst VGPR B32 8] [Src0 VGPR B32 8, Src1 VGPR B32 16, Src2 VGPR B32 2] [TIED WMMA])
        v_swmmac_i32_16x16x128_iu8;
    (Vop3p [Vdst VGPR B32 8] [Src0 VGPR B32 8, Src1 VGPR B32 8, Src2 VECTOR_INLINE B32 8] [WMMA])
        v_wmma_bf16_16x16x16_bf16, v_wmma_i32_16x16x64_iu8;
    (Vop3p [Vdst VGPR B32 8] [Src0 VGPR F32 8, Src1 VGPR F32 16, Src2 VGPR B32 1] [TIED WMMA])
        v_swmmac_bf16f32_16x16x64_bf16;
    (Vop3p [Vdst VGPR B64 2] [Src0 SOURCE B32 2, Src1 SOURCE B32 2] [])
        v_pk_mov_b32;
    (Vop3p [Vdst VGPR F16 1] [Src0 SOURCE F16 1, Src1 SOURCE F16 1, Src2 SOURCE F16 1] [TIED MIX])
        v_fma_mixhi_f16, v_fma_mixlo_f16, v_mad_mixhi_f16, v_mad_mixlo_f16;
    (Vop3p [Vdst VGPR F16 4] [Src0 VGPR B32 16, Src1 VGPR B32 16, Src2 VECTOR_INLINE F16 4] [WMMA])
        v_wmma_f16_16x16x128_bf8_bf8, v_wmma_f16_16x16x128_bf8_fp8, v_wmma_f16_16x16x128_fp8_bf8,
        v_wmma_f16_16x16x128_fp8_fp8;
    (Vop3p [Vdst VGPR F16 4] [Src0 VGPR B32 4, Src1 VGPR B32 8, Src2 VGPR B32 1] [TIED WMMA])
        v_swmmac_f16_16x16x32_f16;
    (Vop3p [Vdst VGPR F16 4] [Src0 VGPR B32 8, Src1 VGPR B32 16, Src2 VGPR B32 1] [TIED WMMA])
        v_swmmac_f16_16x16x64_f16;
    (Vop3p [Vdst VGPR F16 4] [Src0 VGPR B32 8, Src1 VGPR B32 16, Src2 VGPR B32 2] [TIED WMMA])
        v_swmmac_f16_16x16x128_bf8_bf8, v_swmmac_f16_16x16x128_bf8_fp8, v_swmmac_f16_16x16x128_fp8_bf8,
        v_swmmac_f16_16x16x128_fp8_fp8;
    (Vop3p [Vdst VGPR F16 4] [Src0 VGPR B32 8, Src1 VGPR B32 8, Src2 VECTOR_INLINE F16 4] [WMMA])
        v_wmma_f16_16x16x32_f16, v_wmma_f16_16x16x64_bf8_bf8, v_wmma_f16_16x16x64_bf8_fp8,
        v_wmma_f16_16x16x64_fp8_bf8, v_wmma_f16_16x16x64_fp8_fp8;
    (Vop3p [Vdst VGPR F16 8] [Src0 VGPR B32 8, Src1 VGPR B32 8, Src2 VECTOR_INLINE B32 8] [WMMA])
        v_wmma_f16_16x16x16_f16;
    (Vop3p [Vdst VGPR F32 16] [Src0 VGPR B32 16, Src1 VGPR B32 8, Src2 VECTOR_INLINE F32 16, Scale0 INLINE_SOURCE B32 1, Scale1 INLINE_SOURCE B32 1] [WMMA])
        v_wmma_scale_f32_32x16x128_f4;
    (Vop3p [Vdst VGPR F32 16] [Src0 VGPR B32 16, Src1 VGPR B32 8, Src2 VECTOR_INLINE F32 16, Scale0 INLINE_SOURCE B64 2, Scale1 INLINE_SOURCE B64 2] [WMMA])
        v_wmma_scale16_f32_32x16x128_f4;
    (Vop3p [Vdst VGPR F32 16] [Src0 VGPR B32 16, Src1 VGPR B32 8, Src2 VECTOR_INLINE F32 16] [WMMA])
        v_wmma_f32_32x16x128_f4;
    (Vop3p [Vdst VGPR F32 1] [Src0 SOURCE B32 1, Src1 SOURCE B32 1, Src2 SOURCE F32 1] [DOT])
        v_dot4_f32_bf8_bf8, v_dot4_f32_bf8_fp8, v_dot4_f32_fp8_bf8, v_dot4_f32_fp8_fp8;
    (Vop3p [Vdst VGPR F32 1] [Src0 SOURCE Bf16 1, Src1 SOURCE Bf16 1, Src2 SOURCE Bf16 1] [MIX])
        v_fma_mix_f32_bf16;
    (Vop3p [Vdst VGPR F32 1] [Src0 SOURCE F16 1, Src1 SOURCE F16 1, Src2 SOURCE F16 1] [MIX])
        v_fma_mix_f32, v_mad_mix_f32;
    (Vop3p [Vdst VGPR F32 1] [Src0 SOURCE PackedBf16 1, Src1 SOURCE PackedBf16 1, Src2 SOURCE F32 1] [DOT])
        v_dot2_f32_bf16;
    (Vop3p [Vdst VGPR F32 1] [Src0 SOURCE PackedF16 1, Src1 SOURCE PackedF16 1, Src2 SOURCE F32 1] [DOT])
        v_dot2_f32_f16;
    (Vop3p [Vdst VGPR F32 2] [Src0 SOURCE F32 2, Src1 SOURCE F32 2, Src2 SOURCE F32 2] [])
        v_pk_fma_f32;
    (Vop3p [Vdst VGPR F32 2] [Src0 SOURCE F32 2, Src1 SOURCE F32 2] [])
        v_pk_add_f32, v_pk_mul_f32;
    (Vop3p [Vdst VGPR F32 8] [Src0 VGPR B32 16, Src1 VGPR B32 16, Src2 VECTOR_INLINE F32 8, Scale0 INLINE_SOURCE B32 1, Scale1 INLINE_SOURCE B32 1] [WMMA FORMATS])
        v_wmma_scale_f32_16x16x128_f8f6f4;
    (Vop3p [Vdst VGPR F32 8] [Src0 VGPR B32 16, Src1 VGPR B32 16, Src2 VECTOR_INLINE F32 8, Scale0 INLINE_SOURCE B64 2, Scale1 INLINE_SOURCE B64 2] [WMMA FORMATS])
        v_wmma_scale16_f32_16x16x128_f8f6f4;
    (Vop3p [Vdst VGPR F32 8] [Src0 VGPR B32 16, Src1 VGPR B32 16, Src2 VECTOR_INLINE F32 8] [WMMA FORMATS])
        v_wmma_f32_16x16x128_f8f6f4;
    (Vop3p [Vdst VGPR F32 8] [Src0 VGPR B32 16, Src1 VGPR B32 16, Src2 VECTOR_INLINE F32 8] [WMMA])
        v_wmma_f32_16x16x128_bf8_bf8, v_wmma_f32_16x16x128_bf8_fp8, v_wmma_f32_16x16x128_fp8_bf8,
        v_wmma_f32_16x16x128_fp8_fp8;
    (Vop3p [Vdst VGPR F32 8] [Src0 VGPR B32 2, Src1 VGPR B32 2, Src2 VECTOR_INLINE F32 8] [WMMA])
        v_wmma_f32_16x16x16_bf8_bf8, v_wmma_f32_16x16x16_bf8_fp8, v_wmma_f32_16x16x16_fp8_bf8,
        v_wmma_f32_16x16x16_fp8_fp8;
    (Vop3p [Vdst VGPR F32 8] [Src0 VGPR B32 2, Src1 VGPR B32 4, Src2 VGPR B32 1] [TIED WMMA])
        v_swmmac_f32_16x16x32_bf8_bf8, v_swmmac_f32_16x16x32_bf8_fp8, v_swmmac_f32_16x16x32_fp8_bf8,
        v_swmmac_f32_16x16x32_fp8_fp8;
    (Vop3p [Vdst VGPR F32 8] [Src0 VGPR B32 8, Src1 VGPR B32 16, Src2 VGPR B32 2] [TIED WMMA])
        v_swmmac_f32_16x16x128_bf8_bf8, v_swmmac_f32_16x16x128_bf8_fp8, v_swmmac_f32_16x16x128_fp8_bf8,
        v_swmmac_f32_16x16x128_fp8_fp8;
    (Vop3p [Vdst VGPR F32 8] [Src0 VGPR B32 8, Src1 VGPR B32 8, Src2 VECTOR_INLINE F32 8] [WMMA])
        v_wmma_f32_16x16x64_bf8_bf8, v_wmma_f32_16x16x64_bf8_fp8, v_wmma_f32_16x16x64_fp8_bf8,
        v_wmma_f32_16x16x64_fp8_fp8;
    (Vop3p [Vdst VGPR F32 8] [Src0 VGPR F32 2, Src1 VGPR F32 2, Src2 VECTOR_INLINE F32 8] [WMMA])
        v_wmma_f32_16x16x4_f32;
    (Vop3p [Vdst VGPR F32 8] [Src0 VGPR F32 4, Src1 VGPR F32 8, Src2 VGPR B32 1] [TIED WMMA])
        v_swmmac_f32_16x16x32_bf16, v_swmmac_f32_16x16x32_f16;
    (Vop3p [Vdst VGPR F32 8] [Src0 VGPR F32 8, Src1 VGPR F32 16, Src2 VGPR B32 1] [TIED WMMA])
        v_swmmac_f32_16x16x64_bf16, v_swmmac_f32_16x16x64_f16;
    (Vop3p [Vdst VGPR F32 8] [Src0 VGPR F32 8, Src1 VGPR F32 8, Src2 VECTOR_INLINE F32 8] [WMMA])
        v_wmma_f32_16x16x16_bf16, v_wmma_f32_16x16x16_f16, v_wmma_f32_16x16x32_bf16, v_wmma_f32_16x16x32_f16;
    (Vop3p [Vdst VGPR PackedF16 1] [Src0 SOURCE PackedF16 1, Src1 SOURCE PackedF16 1, Src2 SOURCE PackedF16 1] [])
        v_pk_fma_f16, v_pk_max3_f16, v_pk_maximum3_f16, v_pk_min3_f16, v_pk_minimum3_f16;
    (Vop3p [Vdst VGPR PackedF16 1] [Src0 SOURCE PackedF16 1, Src1 SOURCE PackedF16 1] [])
        v_pk_add_f16, v_pk_max_f16, v_pk_maximum_f16, v_pk_min_f16, v_pk_minimum_f16, v_pk_mul_f16;
    (Vop3p [] [Src0 INLINE_SOURCE B32 1, Src1 INLINE_SOURCE B32 1] [OPAQUE])
        v_mfma_ld_scale_b32, v_wmma_ld_scale_paired_b32;
    (Vop3p [] [Src0 INLINE_SOURCE B64 2, Src1 INLINE_SOURCE B64 2] [OPAQUE])
        v_wmma_ld_scale16_paired_b64;
    (Vopc [MaskDst SCALAR Mask 2] [Src0 SOURCE B16 1, Src1 SOURCE B16 1] [HAS_E64])
        v_cmp_eq_i16 ~ v_cmp_eq_i16, v_cmp_eq_u16 ~ v_cmp_eq_u16, v_cmp_f_i16 ~ v_cmp_f_i16,
        v_cmp_f_u16 ~ v_cmp_f_u16, v_cmp_ge_i16 ~ v_cmp_le_i16, v_cmp_ge_u16 ~ v_cmp_le_u16,
        v_cmp_gt_i16 ~ v_cmp_lt_i16, v_cmp_gt_u16 ~ v_cmp_lt_u16, v_cmp_le_i16 ~ v_cmp_ge_i16,
        v_cmp_le_u16 ~ v_cmp_ge_u16, v_cmp_lt_i16 ~ v_cmp_gt_i16, v_cmp_lt_u16 ~ v_cmp_gt_u16,
        v_cmp_ne_i16 ~ v_cmp_ne_i16, v_cmp_ne_u16 ~ v_cmp_ne_u16, v_cmp_t_i16 ~ v_cmp_t_i16,
        v_cmp_t_u16 ~ v_cmp_t_u16;
    (Vopc [MaskDst SCALAR Mask 2] [Src0 SOURCE B16 1, Src1 SOURCE B16 1] [WRITES_EXEC HAS_E64])
        v_cmpx_eq_i16 ~ v_cmpx_eq_i16, v_cmpx_eq_u16 ~ v_cmpx_eq_u16, v_cmpx_f_i16 ~ v_cmpx_f_i16,
        v_cmpx_f_u16 ~ v_cmpx_f_u16, v_cmpx_ge_i16 ~ v_cmpx_le_i16, v_cmpx_ge_u16 ~ v_cmpx_le_u16,
        v_cmpx_gt_i16 ~ v_cmpx_lt_i16, v_cmpx_gt_u16 ~ v_cmpx_lt_u16, v_cmpx_le_i16 ~ v_cmpx_ge_i16,
        v_cmpx_le_u16 ~ v_cmpx_ge_u16, v_cmpx_lt_i16 ~ v_cmpx_gt_i16, v_cmpx_lt_u16 ~ v_cmpx_gt_u16,
        v_cmpx_ne_i16 ~ v_cmpx_ne_i16, v_cmpx_ne_u16 ~ v_cmpx_ne_u16, v_cmpx_t_i16 ~ v_cmpx_t_i16,
        v_cmpx_t_u16 ~ v_cmpx_t_u16;
    (Vopc [MaskDst SCALAR Mask 2] [Src0 SOURCE B32 1, Src1 SOURCE B32 1] [HAS_E64])
        v_cmp_eq_i32 ~ v_cmp_eq_i32, v_cmp_eq_u32 ~ v_cmp_eq_u32, v_cmp_f_i32 ~ v_cmp_f_i32,
        v_cmp_f_u32 ~ v_cmp_f_u32, v_cmp_ge_i32 ~ v_cmp_le_i32, v_cmp_ge_u32 ~ v_cmp_le_u32,
        v_cmp_gt_i32 ~ v_cmp_lt_i32, v_cmp_gt_u32 ~ v_cmp_lt_u32, v_cmp_le_i32 ~ v_cmp_ge_i32,
        v_cmp_le_u32 ~ v_cmp_ge_u32, v_cmp_lt_i32 ~ v_cmp_gt_i32, v_cmp_lt_u32 ~ v_cmp_gt_u32,
        v_cmp_ne_i32 ~ v_cmp_ne_i32, v_cmp_ne_u32 ~ v_cmp_ne_u32, v_cmp_t_i32 ~ v_cmp_t_i32,
        v_cmp_t_u32 ~ v_cmp_t_u32;
    (Vopc [MaskDst SCALAR Mask 2] [Src0 SOURCE B32 1, Src1 SOURCE B32 1] [WRITES_EXEC HAS_E64])
        v_cmpx_eq_i32 ~ v_cmpx_eq_i32, v_cmpx_eq_u32 ~ v_cmpx_eq_u32, v_cmpx_f_i32 ~ v_cmpx_f_i32,
        v_cmpx_f_u32 ~ v_cmpx_f_u32, v_cmpx_ge_i32 ~ v_cmpx_le_i32, v_cmpx_ge_u32 ~ v_cmpx_le_u32,
        v_cmpx_gt_i32 ~ v_cmpx_lt_i32, v_cmpx_gt_u32 ~ v_cmpx_lt_u32, v_cmpx_le_i32 ~ v_cmpx_ge_i32,
        v_cmpx_le_u32 ~ v_cmpx_ge_u32, v_cmpx_lt_i32 ~ v_cmpx_gt_i32, v_cmpx_lt_u32 ~ v_cmpx_gt_u32,
        v_cmpx_ne_i32 ~ v_cmpx_ne_i32, v_cmpx_ne_u32 ~ v_cmpx_ne_u32, v_cmpx_t_i32 ~ v_cmpx_t_i32,
        v_cmpx_t_u32 ~ v_cmpx_t_u32;
    (Vopc [MaskDst SCALAR Mask 2] [Src0 SOURCE B64 2, Src1 SOURCE B64 2] [HAS_E64])
        v_cmp_eq_u64 ~ v_cmp_eq_u64, v_cmp_f_u64 ~ v_cmp_f_u64, v_cmp_ge_u64 ~ v_cmp_le_u64,
        v_cmp_gt_u64 ~ v_cmp_lt_u64, v_cmp_le_u64 ~ v_cmp_ge_u64, v_cmp_lt_u64 ~ v_cmp_gt_u64,
        v_cmp_ne_u64 ~ v_cmp_ne_u64, v_cmp_t_u64 ~ v_cmp_t_u64;
    (Vopc [MaskDst SCALAR Mask 2] [Src0 SOURCE B64 2, Src1 SOURCE B64 2] [WRITES_EXEC HAS_E64])
        v_cmpx_eq_u64 ~ v_cmpx_eq_u64, v_cmpx_f_u64 ~ v_cmpx_f_u64, v_cmpx_ge_u64 ~ v_cmpx_le_u64,
        v_cmpx_gt_u64 ~ v_cmpx_lt_u64, v_cmpx_le_u64 ~ v_cmpx_ge_u64, v_cmpx_lt_u64 ~ v_cmpx_gt_u64,
        v_cmpx_ne_u64 ~ v_cmpx_ne_u64, v_cmpx_t_u64 ~ v_cmpx_t_u64;
    (Vopc [MaskDst SCALAR Mask 2] [Src0 SOURCE F16 1, Src1 SOURCE B32 1] [HAS_E64])
        v_cmp_class_f16;
    (Vopc [MaskDst SCALAR Mask 2] [Src0 SOURCE F16 1, Src1 SOURCE B32 1] [WRITES_EXEC HAS_E64])
        v_cmpx_class_f16;
    (Vopc [MaskDst SCALAR Mask 2] [Src0 SOURCE F16 1, Src1 SOURCE F16 1] [HAS_E64])
        v_cmp_eq_f16 ~ v_cmp_eq_f16, v_cmp_f_f16 ~ v_cmp_f_f16, v_cmp_ge_f16 ~ v_cmp_le_f16,
        v_cmp_gt_f16 ~ v_cmp_lt_f16, v_cmp_le_f16 ~ v_cmp_ge_f16, v_cmp_lg_f16 ~ v_cmp_lg_f16,
        v_cmp_lt_f16 ~ v_cmp_gt_f16, v_cmp_neq_f16 ~ v_cmp_neq_f16, v_cmp_nge_f16 ~ v_cmp_nle_f16,
        v_cmp_ngt_f16 ~ v_cmp_nlt_f16, v_cmp_nle_f16 ~ v_cmp_nge_f16, v_cmp_nlg_f16 ~ v_cmp_nlg_f16,
        v_cmp_nlt_f16 ~ v_cmp_ngt_f16, v_cmp_o_f16 ~ v_cmp_o_f16, v_cmp_tru_f16 ~ v_cmp_tru_f16,
        v_cmp_u_f16 ~ v_cmp_u_f16;
    (Vopc [MaskDst SCALAR Mask 2] [Src0 SOURCE F16 1, Src1 SOURCE F16 1] [WRITES_EXEC HAS_E64])
        v_cmpx_eq_f16 ~ v_cmpx_eq_f16, v_cmpx_f_f16 ~ v_cmpx_f_f16, v_cmpx_ge_f16 ~ v_cmpx_le_f16,
        v_cmpx_gt_f16 ~ v_cmpx_lt_f16, v_cmpx_le_f16 ~ v_cmpx_ge_f16, v_cmpx_lg_f16 ~ v_cmpx_lg_f16,
        v_cmpx_lt_f16 ~ v_cmpx_gt_f16, v_cmpx_neq_f16 ~ v_cmpx_neq_f16, v_cmpx_nge_f16 ~ v_cmpx_nle_f16,
        v_cmpx_ngt_f16 ~ v_cmpx_nlt_f16, v_cmpx_nle_f16 ~ v_cmpx_nge_f16, v_cmpx_nlg_f16 ~ v_cmpx_nlg_f16,
        v_cmpx_nlt_f16 ~ v_cmpx_ngt_f16, v_cmpx_o_f16 ~ v_cmpx_o_f16, v_cmpx_tru_f16 ~ v_cmpx_tru_f16,
        v_cmpx_u_f16 ~ v_cmpx_u_f16;
    (Vopc [MaskDst SCALAR Mask 2] [Src0 SOURCE F32 1, Src1 SOURCE B32 1] [HAS_E64])
        v_cmp_class_f32;
    (Vopc [MaskDst SCALAR Mask 2] [Src0 SOURCE F32 1, Src1 SOURCE B32 1] [WRITES_EXEC HAS_E64])
        v_cmpx_class_f32;
    (Vopc [MaskDst SCALAR Mask 2] [Src0 SOURCE F32 1, Src1 SOURCE F32 1] [HAS_E64])
        v_cmp_eq_f32 ~ v_cmp_eq_f32, v_cmp_f_f32 ~ v_cmp_f_f32, v_cmp_ge_f32 ~ v_cmp_le_f32,
        v_cmp_gt_f32 ~ v_cmp_lt_f32, v_cmp_le_f32 ~ v_cmp_ge_f32, v_cmp_lg_f32 ~ v_cmp_lg_f32,
        v_cmp_lt_f32 ~ v_cmp_gt_f32, v_cmp_neq_f32 ~ v_cmp_neq_f32, v_cmp_nge_f32 ~ v_cmp_nle_f32,
        v_cmp_ngt_f32 ~ v_cmp_nlt_f32, v_cmp_nle_f32 ~ v_cmp_nge_f32, v_cmp_nlg_f32 ~ v_cmp_nlg_f32,
        v_cmp_nlt_f32 ~ v_cmp_ngt_f32, v_cmp_o_f32 ~ v_cmp_o_f32, v_cmp_tru_f32 ~ v_cmp_tru_f32,
        v_cmp_u_f32 ~ v_cmp_u_f32;
    (Vopc [MaskDst SCALAR Mask 2] [Src0 SOURCE F32 1, Src1 SOURCE F32 1] [WRITES_EXEC HAS_E64])
        v_cmpx_eq_f32 ~ v_cmpx_eq_f32, v_cmpx_f_f32 ~ v_cmpx_f_f32, v_cmpx_ge_f32 ~ v_cmpx_le_f32,
        v_cmpx_gt_f32 ~ v_cmpx_lt_f32, v_cmpx_le_f32 ~ v_cmpx_ge_f32, v_cmpx_lg_f32 ~ v_cmpx_lg_f32,
        v_cmpx_lt_f32 ~ v_cmpx_gt_f32, v_cmpx_neq_f32 ~ v_cmpx_neq_f32, v_cmpx_nge_f32 ~ v_cmpx_nle_f32,
        v_cmpx_ngt_f32 ~ v_cmpx_nlt_f32, v_cmpx_nle_f32 ~ v_cmpx_nge_f32, v_cmpx_nlg_f32 ~ v_cmpx_nlg_f32,
        v_cmpx_nlt_f32 ~ v_cmpx_ngt_f32, v_cmpx_o_f32 ~ v_cmpx_o_f32, v_cmpx_tru_f32 ~ v_cmpx_tru_f32,
        v_cmpx_u_f32 ~ v_cmpx_u_f32;
    (Vopc [MaskDst SCALAR Mask 2] [Src0 SOURCE F64 2, Src1 SOURCE B32 1] [HAS_E64])
        v_cmp_class_f64;
    (Vopc [MaskDst SCALAR Mask 2] [Src0 SOURCE F64 2, Src1 SOURCE B32 1] [WRITES_EXEC HAS_E64])
        v_cmpx_class_f64;
    (Vopc [MaskDst SCALAR Mask 2] [Src0 SOURCE F64 2, Src1 SOURCE F64 2] [HAS_E64])
        v_cmp_eq_f64 ~ v_cmp_eq_f64, v_cmp_f_f64 ~ v_cmp_f_f64, v_cmp_ge_f64 ~ v_cmp_le_f64,
        v_cmp_gt_f64 ~ v_cmp_lt_f64, v_cmp_le_f64 ~ v_cmp_ge_f64, v_cmp_lg_f64 ~ v_cmp_lg_f64,
        v_cmp_lt_f64 ~ v_cmp_gt_f64, v_cmp_neq_f64 ~ v_cmp_neq_f64, v_cmp_nge_f64 ~ v_cmp_nle_f64,
        v_cmp_ngt_f64 ~ v_cmp_nlt_f64, v_cmp_nle_f64 ~ v_cmp_nge_f64, v_cmp_nlg_f64 ~ v_cmp_nlg_f64,
        v_cmp_nlt_f64 ~ v_cmp_ngt_f64, v_cmp_o_f64 ~ v_cmp_o_f64, v_cmp_tru_f64 ~ v_cmp_tru_f64,
        v_cmp_u_f64 ~ v_cmp_u_f64;
    (Vopc [MaskDst SCALAR Mask 2] [Src0 SOURCE F64 2, Src1 SOURCE F64 2] [WRITES_EXEC HAS_E64])
        v_cmpx_eq_f64 ~ v_cmpx_eq_f64, v_cmpx_f_f64 ~ v_cmpx_f_f64, v_cmpx_ge_f64 ~ v_cmpx_le_f64,
        v_cmpx_gt_f64 ~ v_cmpx_lt_f64, v_cmpx_le_f64 ~ v_cmpx_ge_f64, v_cmpx_lg_f64 ~ v_cmpx_lg_f64,
        v_cmpx_lt_f64 ~ v_cmpx_gt_f64, v_cmpx_neq_f64 ~ v_cmpx_neq_f64, v_cmpx_nge_f64 ~ v_cmpx_nle_f64,
        v_cmpx_ngt_f64 ~ v_cmpx_nlt_f64, v_cmpx_nle_f64 ~ v_cmpx_nge_f64, v_cmpx_nlg_f64 ~ v_cmpx_nlg_f64,
        v_cmpx_nlt_f64 ~ v_cmpx_ngt_f64, v_cmpx_o_f64 ~ v_cmpx_o_f64, v_cmpx_tru_f64 ~ v_cmpx_tru_f64,
        v_cmpx_u_f64 ~ v_cmpx_u_f64;
    (Vopc [MaskDst SCALAR Mask 2] [Src0 SOURCE I64 2, Src1 SOURCE I64 2] [HAS_E64])
        v_cmp_eq_i64 ~ v_cmp_eq_i64, v_cmp_f_i64 ~ v_cmp_f_i64, v_cmp_ge_i64 ~ v_cmp_le_i64,
        v_cmp_gt_i64 ~ v_cmp_lt_i64, v_cmp_le_i64 ~ v_cmp_ge_i64, v_cmp_lt_i64 ~ v_cmp_gt_i64,
        v_cmp_ne_i64 ~ v_cmp_ne_i64, v_cmp_t_i64 ~ v_cmp_t_i64;
    (Vopc [MaskDst SCALAR Mask 2] [Src0 SOURCE I64 2, Src1 SOURCE I64 2] [WRITES_EXEC HAS_E64])
        v_cmpx_eq_i64 ~ v_cmpx_eq_i64, v_cmpx_f_i64 ~ v_cmpx_f_i64, v_cmpx_ge_i64 ~ v_cmpx_le_i64,
        v_cmpx_gt_i64 ~ v_cmpx_lt_i64, v_cmpx_le_i64 ~ v_cmpx_ge_i64, v_cmpx_lt_i64 ~ v_cmpx_gt_i64,
        v_cmpx_ne_i64 ~ v_cmpx_ne_i64, v_cmpx_t_i64 ~ v_cmpx_t_i64;
}
