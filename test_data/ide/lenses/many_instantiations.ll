; Many are summed up, beside the worst and the worst that the last edit moved.
; edit: v19 => v29
; edit: v99 => v109
; source: template <class T, int N> __global__ void fold() {}
define amdgpu_kernel void @_Z4foldIfLi4EEvv() !dbg !1 {
  call void asm sideeffect "", "~{v19}"()
  ret void
}

define amdgpu_kernel void @_Z4foldIdLi256EEvv() !dbg !2 {
  call void asm sideeffect "", "~{v99}"()
  ret void
}

define amdgpu_kernel void @_Z4foldIfLi8EEvv() !dbg !3 {
  call void asm sideeffect "", "~{v39}"()
  ret void
}

define amdgpu_kernel void @_Z4foldIfLi16EEvv() !dbg !4 {
  call void asm sideeffect "", "~{v69}"()
  ret void
}

!0 = !DIFile(filename: "k.hip", directory: "/")
!1 = distinct !DISubprogram(file: !0, line: 1)
!2 = distinct !DISubprogram(file: !0, line: 1)
!3 = distinct !DISubprogram(file: !0, line: 1)
!4 = distinct !DISubprogram(file: !0, line: 1)
