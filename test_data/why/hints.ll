; Each kernel is named after the hint that LLVM gives it.
target triple = "amdgcn-amd-amdhsa"

define void @copy(ptr addrspace(1) %from, ptr addrspace(1) %to) noinline {
  %wide = load <4 x i32>, ptr addrspace(1) %from
  store <4 x i32> %wide, ptr addrspace(1) %to
  ret void
}

define amdgpu_kernel void @bound_by_callee(ptr addrspace(1) %from, ptr addrspace(1) %to) {
  call void @copy(ptr addrspace(1) %from, ptr addrspace(1) %to)
  ret void
}

define amdgpu_kernel void @indirect(ptr addrspace(1) %p) {
  %i = load i32, ptr addrspace(1) %p
  %j = mul i32 %i, 3
  %k = xor i32 %j, 5
  %q = getelementptr i32, ptr addrspace(1) %p, i32 %k
  store i32 1, ptr addrspace(1) %q
  ret void
}

define amdgpu_kernel void @strided(ptr addrspace(1) %p, i32 %n) {
  %j = mul i32 %n, 3
  store i32 %j, ptr addrspace(1) %p
  %far = getelementptr [4 x i32], ptr addrspace(1) %p, i32 4, i32 1
  store i32 %j, ptr addrspace(1) %far
  ret void
}

define amdgpu_kernel void @neither(ptr addrspace(1) %p, i32 %n) {
  %j = mul i32 %n, 3
  store i32 %j, ptr addrspace(1) %p
  %near = getelementptr [4 x i32], ptr addrspace(1) %p, i32 4, i32 0
  store i32 %j, ptr addrspace(1) %near
  ret void
}
