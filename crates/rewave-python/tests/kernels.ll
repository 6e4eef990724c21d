target triple = "amdgcn-amd-amdhsa"

@count = addrspace(1) global i32 5

define float @scaled(float %a, float %x) noinline {
  %product = fmul float %a, %x
  ret float %product
}

define amdgpu_kernel void @saxpy(float %a, ptr addrspace(1) %x, ptr addrspace(1) %y) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr float, ptr addrspace(1) %x, i32 %i
  %to = getelementptr float, ptr addrspace(1) %y, i32 %i
  %xi = load float, ptr addrspace(1) %from
  %yi = load float, ptr addrspace(1) %to
  %product = call float @scaled(float %a, float %xi)
  %sum = fadd float %product, %yi
  store float %sum, ptr addrspace(1) %to
  ret void
}

; Stores each work-item's number, `step` bytes apart.
define amdgpu_kernel void @number(ptr addrspace(1) %out, i32 %step) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %offset = mul i32 %i, %step
  %to = getelementptr i8, ptr addrspace(1) %out, i32 %offset
  %byte = trunc i32 %i to i8
  store i8 %byte, ptr addrspace(1) %to
  ret void
}

define amdgpu_kernel void @store_then_load(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) align 16 %out) {
  store volatile i32 7, ptr addrspace(1) %a
  %value = load volatile i32, ptr addrspace(1) %b
  store i32 %value, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @widen(bfloat %first, ptr addrspace(1) %rest, ptr addrspace(1) %out) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr bfloat, ptr addrspace(1) %rest, i32 %i
  %narrow = load bfloat, ptr addrspace(1) %from
  %a = fpext bfloat %first to float
  %b = fpext bfloat %narrow to float
  %sum = fadd float %a, %b
  %to = getelementptr float, ptr addrspace(1) %out, i32 %i
  store float %sum, ptr addrspace(1) %to
  ret void
}

define amdgpu_kernel void @put({ i32, ptr addrspace(1) } %job) {
  %value = extractvalue { i32, ptr addrspace(1) } %job, 0
  %to = extractvalue { i32, ptr addrspace(1) } %job, 1
  store i32 %value, ptr addrspace(1) %to
  ret void
}

define amdgpu_kernel void @last(<3 x i32> %vector, ptr addrspace(1) %out) {
  %value = extractelement <3 x i32> %vector, i32 2
  store i32 %value, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @scatter(ptr addrspace(1) %table) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %entry = getelementptr ptr addrspace(1), ptr addrspace(1) %table, i32 %i
  %to = load ptr addrspace(1), ptr addrspace(1) %entry
  %value = add i32 %i, 10
  store i32 %value, ptr addrspace(1) %to
  ret void
}

define amdgpu_kernel void @tick(ptr addrspace(1) %out) {
  %old = load i32, ptr addrspace(1) @count
  %new = add i32 %old, 1
  store i32 %new, ptr addrspace(1) @count
  store i32 %new, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @through_lds(ptr addrspace(3) %shared, ptr addrspace(1) %out) {
  store volatile i32 9, ptr addrspace(3) %shared
  %value = load volatile i32, ptr addrspace(3) %shared
  store i32 %value, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @forever(ptr addrspace(1) %out) {
  br label %loop
loop:
  store volatile i32 1, ptr addrspace(1) %out
  br label %loop
}

; Every workgroup stores its own number in the same place.
define amdgpu_kernel void @racy(ptr addrspace(1) %out) {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  store i32 %group, ptr addrspace(1) %out
  ret void
}
