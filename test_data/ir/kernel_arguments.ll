; Kernels with every kind of argument and launch metadata.
target triple = "amdgcn-amd-amdhsa"

@launch = external addrspace(3) global [0 x i32], align 16
@tile = internal addrspace(3) global [5 x i32] poison, align 4

define amdgpu_kernel void @plain(ptr addrspace(1) noalias readonly %in, ptr addrspace(3) align 8 %shared, ptr %flat,
    ptr addrspace(4) byref({ i32, i64 }) %record, i8 %byte, <3 x i32> %0, ptr addrspace(4) noalias writeonly %out,
    ptr addrspace(1) readonly %aliased, i1 %flag) !vec_type_hint !0 !work_group_size_hint !1 {
  ret void
}

define amdgpu_kernel void @opencl(ptr addrspace(4) %0, ptr addrspace(4) %1, ptr addrspace(1) %2, ptr addrspace(1) %3) #0
    !kernel_arg_access_qual !2 !kernel_arg_type !3 !kernel_arg_base_type !4 !kernel_arg_type_qual !5
    !kernel_arg_name !6 !reqd_work_group_size !1 {
  ret void
}

define amdgpu_kernel void @launch_lds(i32 %n) #1 {
  store volatile i32 %n, ptr addrspace(3) @tile
  store volatile i32 %n, ptr addrspace(3) @launch
  ret void
}

attributes #0 = { "amdgpu-no-implicitarg-ptr" "amdgpu-flat-work-group-size"="6,6" "uniform-work-group-size"="true" }
attributes #1 = { "amdgpu-no-heap-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-hostcall-ptr" }

!opencl.ocl.version = !{!7}
!llvm.printf.fmts = !{!8}
!llvm.module.flags = !{!9}
!0 = !{<4 x i16> poison, i32 0}
!1 = !{i32 1, i32 2, i32 3}
!2 = !{!"read_only", !"none", !"none", !"write_only"}
!3 = !{!"image2d_t", !"sampler_t", !"real*", !"int"}
!4 = !{!"image2d_t", !"sampler_t", !"float*", !"int"}
!5 = !{!"", !"", !"const restrict volatile", !"pipe"}
!6 = !{!"image", !"sampler", !"values", !"pipe"}
!7 = !{i32 2, i32 0}
!8 = !{!"1:1:4:%d\5Cn"}
!9 = !{i32 1, !"amdhsa_code_object_version", i32 500}
