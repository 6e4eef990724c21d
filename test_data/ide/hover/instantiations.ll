; A template has a row for each instantiation, and the explanation of the worst.
; source: template <class T, int N> __global__ void $0fold() {}
define amdgpu_kernel void @_Z4foldIfLi4EEvv() !dbg !1 {
  call void asm sideeffect "", "~{v19}"()
  ret void
}

define amdgpu_kernel void @_Z4foldIdLi256EEvv() !dbg !2 {
  call void asm sideeffect "", "~{v99}"()
  ret void
}

!0 = !DIFile(filename: "k.hip", directory: "/")
!1 = distinct !DISubprogram(file: !0, line: 1)
!2 = distinct !DISubprogram(file: !0, line: 1)
