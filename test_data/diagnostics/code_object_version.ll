; Code object version 4 is refused only where its hidden arguments are read.
define void @fine() {
  ret void
}

define void @f() {
  call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdgpu_code_object_version", i32 400}
