; Each function keeps its load, since its second store may change what the first stored.
; stage: order
define i32 @one_scope_of_two(ptr addrspace(3) %p, ptr addrspace(3) %q) {
  store i32 1, ptr addrspace(3) %p, !alias.scope !13
  store i32 2, ptr addrspace(3) %q, !noalias !14
  %x = load i32, ptr addrspace(3) %p, !alias.scope !13
  ret i32 %x
}

define i32 @character(ptr addrspace(3) %p, ptr addrspace(3) %q) {
  store i32 1, ptr addrspace(3) %p, !tbaa !5
  store i32 2, ptr addrspace(3) %q, !tbaa !6
  %x = load i32, ptr addrspace(3) %p, !tbaa !5
  ret i32 %x
}

define i32 @field_and_scalar(ptr addrspace(3) %p, ptr addrspace(3) %q) {
  store i32 1, ptr addrspace(3) %p, !tbaa !7
  store i32 2, ptr addrspace(3) %q, !tbaa !5
  %x = load i32, ptr addrspace(3) %p, !tbaa !7
  ret i32 %x
}

define i32 @other_language(ptr addrspace(3) %p, ptr addrspace(3) %q) {
  store i32 1, ptr addrspace(3) %p, !tbaa !5
  store i32 2, ptr addrspace(3) %q, !tbaa !9
  %x = load i32, ptr addrspace(3) %p, !tbaa !5
  ret i32 %x
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"other root"}
!4 = !{!"pair", !2, i64 0, !2, i64 4}
!5 = !{!2, !2, i64 0}
!6 = !{!1, !1, i64 0}
!7 = !{!4, !2, i64 4}
!8 = !{!"word", !3, i64 0}
!9 = !{!8, !8, i64 0}
!10 = distinct !{!10}
!11 = distinct !{!11, !10}
!12 = distinct !{!12, !10}
!13 = !{!11, !12}
!14 = !{!11}
