; A few instantiations each have a lens, and a lone one has all its figures.
; edit: v19 => v29
; source: template <class T, int N> __global__ void fold() {}
; source: template <int N> __global__ void lone() {}
define amdgpu_kernel void @_Z4foldIfLi4EEvv() !dbg !1 {
  call void asm sideeffect "", "~{v19}"()
  ret void
}

define amdgpu_kernel void @_Z4foldIdLi256EEvv() !dbg !2 {
  call void asm sideeffect "", "~{v99}"()
  ret void
}

define amdgpu_kernel void @_Z4loneILi2EEvv() !dbg !3 {
  call void asm sideeffect "", "~{v7}"()
  ret void
}

!0 = !DIFile(filename: "k.hip", directory: "/")
!1 = distinct !DISubprogram(file: !0, line: 1)
!2 = distinct !DISubprogram(file: !0, line: 1)
!3 = distinct !DISubprogram(file: !0, line: 2)
