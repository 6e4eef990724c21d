; The offsets do not fit through the loop, so they are computed again inside it.
; stage: code
; target: gfx1100
define amdgpu_kernel void @k() "amdgpu-num-vgpr"="16" {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %one = insertelement <1 x i32> poison, i32 %lane, i32 0
  %lanes = shufflevector <1 x i32> %one, <1 x i32> poison, <4 x i32> zeroinitializer
  %offsets = xor <4 x i32> %lanes, <i32 4, i32 8, i32 12, i32 16>
  br label %loop
loop:
  %tile = load volatile <12 x i32>, ptr addrspace(3) null
  store volatile <12 x i32> %tile, ptr addrspace(3) null
  %o0 = extractelement <4 x i32> %offsets, i32 0
  store volatile i32 %o0, ptr addrspace(3) null
  %o1 = extractelement <4 x i32> %offsets, i32 1
  store volatile i32 %o1, ptr addrspace(3) null
  %o2 = extractelement <4 x i32> %offsets, i32 2
  store volatile i32 %o2, ptr addrspace(3) null
  %o3 = extractelement <4 x i32> %offsets, i32 3
  store volatile i32 %o3, ptr addrspace(3) null
  %flag = load volatile i32, ptr addrspace(3) null
  %uniform = call i32 @llvm.amdgcn.readfirstlane(i32 %flag)
  %again = icmp ne i32 %uniform, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
