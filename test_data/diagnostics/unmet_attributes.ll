; An attribute that cannot be met gives a warning.
define amdgpu_kernel void @too_few_waves() "amdgpu-waves-per-eu"="1,2" {
  ret void
}

define void @too_few_registers() "amdgpu-num-vgpr"="4" {
  ret void
}
