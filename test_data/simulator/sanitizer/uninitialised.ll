; Storage that is read before it is written.
target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [256 x i32] poison

; run: 1 x 32
; uninitialised: element 16 of argument 0 (`out`) depends on byte 64 of LDS
define amdgpu_kernel void @lds(ptr addrspace(1) %out, ptr addrspace(1) %state) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %fills = icmp ult i32 %id, 16
  br i1 %fills, label %fill, label %use
fill:
  store i32 %id, ptr addrspace(3) %mine
  br label %use
use:
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %value = load volatile i32, ptr addrspace(3) %mine
  store i32 %value, ptr addrspace(1) %result
  ret void
}

; run: 1 x 32
; out: 0 1 2
define amdgpu_kernel void @selected_away(ptr addrspace(1) %out, ptr addrspace(1) %state) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %fills = icmp ult i32 %id, 16
  br i1 %fills, label %fill, label %use
fill:
  store i32 %id, ptr addrspace(3) %mine
  br label %use
use:
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %value = load volatile i32, ptr addrspace(3) %mine
  %chosen = select i1 %fills, i32 %value, i32 0
  store i32 %chosen, ptr addrspace(1) %result
  ret void
}

; It may be a NaN.
; run: 1 x 32
; uninitialised: of LDS
define amdgpu_kernel void @times_zero(ptr addrspace(1) %out, ptr addrspace(1) %state) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  %value = load volatile float, ptr addrspace(3) %mine
  %zero = load float, ptr addrspace(1) %state
  %size = call float @llvm.fabs.f32(float %value)
  %product = fmul float %size, %zero
  store float %product, ptr addrspace(1) %out
  ret void
}

; run: 1 x 1
; uninitialised: depends on byte 0 of LDS
define amdgpu_kernel void @taken_for_a_flag(ptr addrspace(1) %out, ptr addrspace(1) %state) {
  %value = load volatile i32, ptr addrspace(3) @tile
  %is_set = icmp ne i32 %value, 0
  %wide = zext i1 %is_set to i32
  store i32 %wide, ptr addrspace(1) %out
  ret void
}

; run: 1 x 1
; fault: uninitialised: the fault depends on byte 0 of LDS
define amdgpu_kernel void @taken_for_an_index(ptr addrspace(1) %out, ptr addrspace(1) %state) {
  %value = load volatile i32, ptr addrspace(3) @tile
  %slot = getelementptr i8, ptr addrspace(1) %out, i32 %value
  store i8 1, ptr addrspace(1) %slot
  ret void
}

; run: 1 x 1
; uninitialised: depends on byte 8 of LDS
define amdgpu_kernel void @two_together(ptr addrspace(1) %out, ptr addrspace(1) %state) {
  %unused = load volatile i32, ptr addrspace(3) @tile
  %a = load volatile i32, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @tile, i32 4)
  %b = load volatile i32, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @tile, i32 8)
  %are_equal = icmp eq i32 %a, %b
  %wide = zext i1 %are_equal to i32
  store i32 %wide, ptr addrspace(1) %out
  ret void
}

; run: 1 x 32
; uninitialised: element 1 of argument 0 (`out`) depends on byte 4 of scratch
define amdgpu_kernel void @scratch(ptr addrspace(1) %out, ptr addrspace(1) %state) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %array = alloca [64 x i32], addrspace(5)
  store volatile i32 1, ptr addrspace(5) %array
  %slot = getelementptr i32, ptr addrspace(5) %array, i32 %id
  %value = load volatile i32, ptr addrspace(5) %slot
  store i32 %value, ptr addrspace(1) %result
  ret void
}

; run: 1 x 32
; uninitialised: depends on v20, which is read before it is written
define amdgpu_kernel void @register(ptr addrspace(1) %out, ptr addrspace(1) %state) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %value = call i32 asm "v_mov_b32 $0, v20", "=v,~{v20}"()
  store i32 %value, ptr addrspace(1) %result
  ret void
}
