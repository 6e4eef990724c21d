; Three arrays that are never alive together.
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @turns(i32 %i) {
  %a = alloca [100 x i32], align 4, addrspace(5)
  %b = alloca [100 x i32], align 4, addrspace(5)
  %c = alloca [90 x i32], align 4, addrspace(5)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %a)
  %pa = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store volatile i32 1, ptr addrspace(5) %pa
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %a)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %b)
  %pb = getelementptr i32, ptr addrspace(5) %b, i32 %i
  store volatile i32 1, ptr addrspace(5) %pb
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %b)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %c)
  %pc = getelementptr i32, ptr addrspace(5) %c, i32 %i
  store volatile i32 1, ptr addrspace(5) %pc
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %c)
  ret void
}
