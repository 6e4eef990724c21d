; Two kernels share a callee whose LDS variables lie at other offsets in each.
@common = internal addrspace(3) global i32 poison
@own = internal addrspace(3) global [9 x i32] poison
@launch = external addrspace(3) global [0 x i32], align 32
@table = addrspace(1) global [1 x ptr] [ptr @places]

define internal void @places(ptr addrspace(1) %out) {
  store <2 x ptr addrspace(3)> <ptr addrspace(3) @common, ptr addrspace(3) @launch>, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @bare(ptr addrspace(1) %out) {
  call void @places(ptr addrspace(1) %out)
  ret void
}

define amdgpu_kernel void @crowded(ptr addrspace(1) %out) {
  store volatile i32 1, ptr addrspace(3) @own
  %callee = load ptr, ptr addrspace(1) @table
  call void %callee(ptr addrspace(1) %out)
  ret void
}
