; Spills and recursion are remarked on at the kernel's name.
define amdgpu_kernel void @spills() "amdgpu-num-vgpr"="8" {
  %kept = call <4 x i32> asm sideeffect "", "=v"()
  %crowd = call <16 x i32> asm sideeffect "", "=v"()
  call void asm sideeffect "", "v"(<4 x i32> %kept)
  ret void
}

define void @again() {
  call void @again()
  ret void
}

define amdgpu_kernel void @recurses() {
  call void @again()
  ret void
}
