; == the low lane takes no high half from a later source
; gfx942 has: v_pk_mul_f32 .. op_sel:[0,1]
; gfx950 has: v_pk_mul_f32 .. op_sel:[1,0]
define <2 x float> @f(<2 x float> %a, ptr addrspace(1) %p) {
  %b = load volatile <2 x float>, ptr addrspace(1) %p
  %high = shufflevector <2 x float> %b, <2 x float> poison, <2 x i32> <i32 1, i32 1>
  %r = fmul <2 x float> %a, %high
  ret <2 x float> %r
}

; == nor from an addend, which cannot be commuted
; gfx942 has: op_sel:[0,0,1]
; gfx950 lacks: op_sel:[0,0,1]
define <2 x float> @f(<2 x float> %a, <2 x float> %b, ptr addrspace(1) %p) {
  %c = load volatile <2 x float>, ptr addrspace(1) %p
  %high = shufflevector <2 x float> %c, <2 x float> poison, <2 x i32> <i32 1, i32 1>
  %r = call <2 x float> @llvm.fma(<2 x float> %a, <2 x float> %b, <2 x float> %high)
  ret <2 x float> %r
}

; == 8-bit floats are widened in SDWA
; gfx942 has: v_cvt_f32_fp8_sdwa .. v_cvt_f32_bf8_sdwa
; gfx950 lacks: _fp8_sdwa
define float @f(i32 %a) {
  %x = call float @llvm.amdgcn.cvt.f32.fp8(i32 %a, i32 0)
  %y = call float @llvm.amdgcn.cvt.f32.bf8(i32 %a, i32 0)
  %r = fsub float %x, %y
  ret float %r
}

; == the amount of a 64-bit shift is not in the last register of a block
; gfx90a gfx942 gfx950 lacks: v_lshlrev_b64 v[0:1], v7,
; gfx1100 has: v_lshlrev_b64 v[0:1], v7,
define i64 @f(i64 %value, [5 x i32] %unused, i32 %amount) {
  %wide = zext i32 %amount to i64
  %r = shl i64 %value, %wide
  ret i64 %r
}

; == a scalar load that may be replayed keeps its address
; gfx942 gfx942:xnack+ lacks: s_load_dwordx2 s[0:1], s[0:1]
; gfx942:xnack- has: s_load_dwordx2 s[0:1], s[0:1]
define amdgpu_kernel void @k(i64 %value) {
  call void asm sideeffect "", "s"(i64 %value)
  ret void
}

; == a trap that does nothing is followed by an abort
; gfx1100 gfx1103 has: s_trap 2 .. s_sendmsg .. s_sethalt .. s_branch
; gfx942 gfx1201 lacks: s_sethalt
define void @f() {
  call void @llvm.trap()
  ret void
}

; == sources of equal parity are not paired
; gfx1100 lacks: v_dual
; gfx1201 has: v_dual_mul_f32 v0, v0, v3 :: v_dual_mul_f32 v1, v2, v4
define [2 x float] @f(float %a, float %b, float %c, float %d, float %e) {
  %x = fmul float %a, %d
  %y = fmul float %c, %e
  %first = insertvalue [2 x float] poison, float %x, 0
  %both = insertvalue [2 x float] %first, float %y, 1
  ret [2 x float] %both
}

; == an accumulator is forwarded only to the same instruction
; gfx942 has: v_mfma_f32_16x16x16_f16 .. s_nop 4 .. v_mfma_f32_16x16x16_bf16
; gfx950 has: v_mfma_f32_16x16x16_f16 .. s_nop 5 .. v_mfma_f32_16x16x16_bf16
define <4 x float> @f(<4 x float> %sum, <4 x half> %a, <4 x i16> %b) {
  %x = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %a, <4 x half> %a, <4 x float> %sum, i32 0, i32 0, i32 0)
  %y = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16bf16.1k(<4 x i16> %b, <4 x i16> %b, <4 x float> %x, i32 0, i32 0, i32 0)
  ret <4 x float> %y
}
