; A kernel and the C++ function that it calls.
target triple = "amdgcn-amd-amdhsa"

define hidden i32 @_Z6scaledi(i32 %x) #0 {
  %y = mul i32 %x, 3
  call void asm sideeffect "", "~{v70}"()
  ret i32 %y
}

define amdgpu_kernel void @scale(ptr addrspace(1) %data) #0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %old = load i32, ptr addrspace(1) %at
  %new = call i32 @_Z6scaledi(i32 %old)
  store i32 %new, ptr addrspace(1) %at
  ret void
}

attributes #0 = { noinline "target-cpu"="gfx942" }
