; While clang refuses the text, the last figures follow their lines.
; type: // first => int x =\n\n// first
; type: __global__ void b => \n__global__ void b
; type: fold() {} => fold() {\n}
; type: =\n\n// first\ntemplate <class T, int N> __global__ void fold() {\n}\n => =\n
; source: // first
; source: template <class T, int N> __global__ void fold() {}
; source: __global__ void b() {}
define amdgpu_kernel void @_Z4foldIfLi4EEvv() !dbg !1 {
  call void asm sideeffect "", "~{v19}"()
  ret void
}

define amdgpu_kernel void @_Z4foldIdLi256EEvv() !dbg !2 {
  call void asm sideeffect "", "~{v99}"()
  ret void
}

define amdgpu_kernel void @_Z1bv() !dbg !3 {
  call void asm sideeffect "", "~{v7}"()
  ret void
}

!0 = !DIFile(filename: "k.hip", directory: "/")
!1 = distinct !DISubprogram(file: !0, line: 2)
!2 = distinct !DISubprogram(file: !0, line: 2)
!3 = distinct !DISubprogram(file: !0, line: 3)
