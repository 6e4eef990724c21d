; gives: 1100 1101 1102
define amdgpu_kernel void @operands(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %both = call { i32, i32 } asm "s_mov_b32 $1, $3\0Av_add_u32 $0, $4, $0", "=v,={s8},0,i,s"(i32 %lane, i32 1000, i32 100)
  %sum = extractvalue { i32, i32 } %both, 0
  %thousand = extractvalue { i32, i32 } %both, 1
  %result = add i32 %sum, %thousand
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; gives: 15 16
define amdgpu_kernel void @labels(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %result = call i32 asm "s_mov_b32 s9, 5
    again${:uid}: v_add_u32 $0, s9, $0 ; a comment
    s_sub_u32 s9, s9, 1
    s_cmp_lg_u32 s9, 0
    s_cbranch_scc1 again${:uid}
    s_branch 1f
    v_mov_b32 $0, 0
    1:", "=v,0,~{s9},~{scc}"(i32 %lane)
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

define internal void @tramples() #0 {
  call void asm sideeffect "v_mov_b32 v40, -1\0Av_mov_b32 v0, -1\0As_mov_b64 s[30:31], 0\0As_mov_b32 s35, 0", "~{v40},~{v0},~{s[30:31]},~{s35}"()
  ret void
}

; Live values move out of the way of a clobber, and a callee restores what it must.
; gives: 7 8 9
define amdgpu_kernel void @clobbers(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %seven = call i32 asm "s_mov_b32 $0, 7", "={s35}"()
  call void asm sideeffect "v_mov_b32 v0, -1\0As_mov_b64 s[4:5], 0", "~{v0},~{s4},~{s5}"()
  call void @tramples()
  %result = add i32 %lane, %seven
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}
