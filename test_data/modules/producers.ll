; == a triple that names the processor
; default has: amdgcn-amd-amdhsa--gfx950
target triple = "amdgpu9.50-amd-amdhsa"
define amdgpu_kernel void @k() { ret void }

; == a triple that names a family
; gfx1101 has: amdgcn-amd-amdhsa--gfx1101
; default refuses: made for the gfx11 family
target triple = "amdgpu11-amd-amdhsa"
define amdgpu_kernel void @k() { ret void }

; == a triple for graphics
; gfx942 refuses: the triple `amdgpu9.42-amd-amdpal` is not supported
target triple = "amdgpu9.42-amd-amdpal"

; == floats
; gfx942 has: 0x3dcccccd .. 0xff800000 .. 0x7fc00000 .. 0x7f800001 .. 0x40490fdb .. 0x40400000
define void @f() {
  call void asm sideeffect "", "v"(float 1.000000e-01)
  call void asm sideeffect "", "v"(float -inf)
  call void asm sideeffect "", "v"(float +qnan)
  call void asm sideeffect "", "v"(float +snan(0x1))
  call void asm sideeffect "", "v"(float f0x40490FDB)
  call void asm sideeffect "", "v"(float +0x1.8p1)
  ret void
}

; == the greatest alignment
; gfx942 has: flat_store_dword
define void @f() {
  store volatile i32 1, ptr null, align 4294967296
  ret void
}

; == the wave's number
; gfx1201 has: ttmp8
; gfx942 refuses: llvm.amdgcn.wave.id
define i32 @f() {
  %r = call i32 @llvm.amdgcn.wave.id()
  ret i32 %r
}

; == a register that holds nothing of the program's
; gfx942 refuses: reading the register `m0`
define i32 @f() {
  %r = call i32 @llvm.read_register.i32(metadata !{!"m0"})
  ret i32 %r
}

; == only four bits of a DPP mask count
; gfx942 gfx1201 has: row_mask:0xe bank_mask:0xd
define i32 @f(i32 %a) {
  %r = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %a, i32 63, i32 62, i32 61, i1 true)
  ret i32 %r
}
