; The functions at a place, the worst first.
; source: $0#include "k.h"
; source: template <class T, int N> __global__ void fold() {
; source: $0}
; source: __global__ void $0plain() {}
define amdgpu_kernel void @_Z4foldIfLi4EEvv() !dbg !1 {
  call void asm sideeffect "", "~{v19}"()
  ret void
}

define amdgpu_kernel void @_Z4foldIdLi256EEvv() !dbg !2 {
  call void asm sideeffect "", "~{v99}"()
  ret void
}

define amdgpu_kernel void @_Z5plainv() !dbg !3 {
  ret void
}

!0 = !DIFile(filename: "k.hip", directory: "/")
!1 = distinct !DISubprogram(file: !0, line: 2)
!2 = distinct !DISubprogram(file: !0, line: 2)
!3 = distinct !DISubprogram(file: !0, line: 4)
