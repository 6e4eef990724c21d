; `iglp.opt(2)` puts one transcendental before each product.
; stage: code
define amdgpu_kernel void @k(float %a, float %b, ptr addrspace(3) %p, ptr addrspace(3) %q) {
  call void @llvm.amdgcn.iglp.opt(i32 2)
  %first = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float %a, float %a, <4 x float> zeroinitializer, i32 0, i32 0, i32 0)
  %second = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float %a, float %a, <4 x float> %first, i32 0, i32 0, i32 0)
  %x = call float @llvm.amdgcn.exp2.f32(float %a)
  %y = call float @llvm.amdgcn.exp2.f32(float %b)
  %sum = fadd float %x, %y
  store <4 x float> %second, ptr addrspace(3) %p
  store float %sum, ptr addrspace(3) %q
  ret void
}
