; A vector instruction has room for few scalar registers and literals. Here they meet, and repeat.
; The number of the workgroup is a zero that lies in a scalar register.

; gives: 2
define amdgpu_kernel void @by_constant(ptr addrspace(1) %out) #0 {
  %zero = call i32 @llvm.amdgcn.workgroup.id.x()
  %bits = or i32 %zero, u0x43ff0000
  %u = bitcast i32 %bits to float
  %q = fdiv float %u, 255.0
  %result = fptosi float %q to i32
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; gives: 12
define amdgpu_kernel void @of_constant(ptr addrspace(1) %out) #0 {
  %zero = call i32 @llvm.amdgcn.workgroup.id.x()
  %bits = or i32 %zero, u0x3e800000
  %u = bitcast i32 %bits to float
  %q = fdiv float 3.0, %u
  %result = fptosi float %q to i32
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; gives: 1533
define amdgpu_kernel void @one_literal_twice(ptr addrspace(1) %out) #0 {
  %zero = call i32 @llvm.amdgcn.workgroup.id.x()
  %bits = or i32 %zero, u0x43ff0000
  %u = bitcast i32 %bits to float
  %q = call float @llvm.fma(float %u, float 3.0, float 3.0)
  %result = fptosi float %q to i32
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; gives: 610839793
define amdgpu_kernel void @equal_literals_beside_a_carry(ptr addrspace(1) %out) #0 {
  %zero = call i32 @llvm.amdgcn.workgroup.id.x()
  %low = zext i32 %zero to i128
  %whole = or i128 %low, u0x123456789ABCDEF00000000000000000
  %sum = add i128 %whole, u0x123456789ABCDEF0123456789ABCDEF0
  %top = lshr i128 %sum, 96
  %result = trunc i128 %top to i32
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}
