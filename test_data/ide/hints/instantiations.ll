; A line has the most of all instantiations, and the template has one peak.
; source: template <class T, int N> __global__ void fold() {
; source:   first();
; source:   second();
; source: }
define amdgpu_kernel void @_Z4foldIfLi4EEvv() !dbg !1 {
  %a2 = load volatile <4 x i32>, ptr addrspace(3) null, !dbg !2
  store volatile <4 x i32> %a2, ptr addrspace(3) null, !dbg !3
  %a3 = load volatile <2 x i32>, ptr addrspace(3) null, !dbg !4
  store volatile <2 x i32> %a3, ptr addrspace(3) null, !dbg !5
  ret void
}

define amdgpu_kernel void @_Z4foldIdLi256EEvv() !dbg !6 {
  %a2 = load volatile <2 x i32>, ptr addrspace(3) null, !dbg !7
  store volatile <2 x i32> %a2, ptr addrspace(3) null, !dbg !8
  %a3 = load volatile <8 x i32>, ptr addrspace(3) null, !dbg !9
  store volatile <8 x i32> %a3, ptr addrspace(3) null, !dbg !10
  ret void
}

!0 = !DIFile(filename: "k.hip", directory: "/")
!1 = distinct !DISubprogram(file: !0, line: 1)
!2 = !DILocation(line: 2, column: 3, scope: !1)
!3 = !DILocation(line: 2, column: 3, scope: !1)
!4 = !DILocation(line: 3, column: 3, scope: !1)
!5 = !DILocation(line: 3, column: 3, scope: !1)
!6 = distinct !DISubprogram(file: !0, line: 1)
!7 = !DILocation(line: 2, column: 3, scope: !6)
!8 = !DILocation(line: 2, column: 3, scope: !6)
!9 = !DILocation(line: 3, column: 3, scope: !6)
!10 = !DILocation(line: 3, column: 3, scope: !6)
