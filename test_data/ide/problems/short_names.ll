; The compiler's messages name functions as the source does.
; source: template <class T, int N> __global__ void fold() {
; source:   far<T>();
; source: }
define amdgpu_kernel void @_Z4foldIfLi4EEvv() !dbg !1 {
  call void @_Z3farIfEvv(), !dbg !2
  ret void
}

declare void @_Z3farIfEvv()

!0 = !DIFile(filename: "k.hip", directory: "/")
!1 = distinct !DISubprogram(file: !0, line: 1)
!2 = !DILocation(line: 2, column: 3, scope: !1)
