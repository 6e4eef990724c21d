; The loads do not all fit, so the later ones sink among the products. None passes the invalidation
; of the cache.
; stage: code
; target: gfx1201
define amdgpu_kernel void @k() "amdgpu-num-vgpr"="32" {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %row = getelementptr [64 x <8 x half>], ptr addrspace(3) null, i32 %lane
  fence syncscope("workgroup") acquire
  %p0 = getelementptr <8 x half>, ptr addrspace(3) %row, i32 0
  %a0 = load <8 x half>, ptr addrspace(3) %p0
  %p1 = getelementptr <8 x half>, ptr addrspace(3) %row, i32 2
  %a1 = load <8 x half>, ptr addrspace(3) %p1
  %p2 = getelementptr <8 x half>, ptr addrspace(3) %row, i32 4
  %a2 = load <8 x half>, ptr addrspace(3) %p2
  %p3 = getelementptr <8 x half>, ptr addrspace(3) %row, i32 6
  %a3 = load <8 x half>, ptr addrspace(3) %p3
  %p4 = getelementptr <8 x half>, ptr addrspace(3) %row, i32 8
  %a4 = load <8 x half>, ptr addrspace(3) %p4
  %p5 = getelementptr <8 x half>, ptr addrspace(3) %row, i32 10
  %a5 = load <8 x half>, ptr addrspace(3) %p5
  %p6 = getelementptr <8 x half>, ptr addrspace(3) %row, i32 12
  %a6 = load <8 x half>, ptr addrspace(3) %p6
  %p7 = getelementptr <8 x half>, ptr addrspace(3) %row, i32 14
  %a7 = load <8 x half>, ptr addrspace(3) %p7
  %s0 = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16.v8f32.v8f16(<8 x half> %a0, <8 x half> %a0, <8 x float> zeroinitializer)
  %s1 = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16.v8f32.v8f16(<8 x half> %a1, <8 x half> %a1, <8 x float> %s0)
  %s2 = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16.v8f32.v8f16(<8 x half> %a2, <8 x half> %a2, <8 x float> %s1)
  %s3 = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16.v8f32.v8f16(<8 x half> %a3, <8 x half> %a3, <8 x float> %s2)
  %s4 = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16.v8f32.v8f16(<8 x half> %a4, <8 x half> %a4, <8 x float> %s3)
  %s5 = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16.v8f32.v8f16(<8 x half> %a5, <8 x half> %a5, <8 x float> %s4)
  %s6 = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16.v8f32.v8f16(<8 x half> %a6, <8 x half> %a6, <8 x float> %s5)
  %s7 = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16.v8f32.v8f16(<8 x half> %a7, <8 x half> %a7, <8 x float> %s6)
  store <8 x float> %s7, ptr addrspace(3) %row
  ret void
}
