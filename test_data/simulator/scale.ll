target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @scale(float %factor, ptr addrspace(1) %values) "target-cpu"="gfx942" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr float, ptr addrspace(1) %values, i32 %id
  %value = load float, ptr addrspace(1) %place
  %scaled = fmul float %value, %factor
  store float %scaled, ptr addrspace(1) %place
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
