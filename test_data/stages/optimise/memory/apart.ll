; Each function returns 1 without a load, since its second store cannot change what the first stored.
; stage: order
@a = internal addrspace(3) global i32 poison
define i32 @spaces(ptr addrspace(3) %p, ptr addrspace(5) %q) {
  store i32 1, ptr addrspace(3) %p
  store i32 2, ptr addrspace(5) %q
  %x = load i32, ptr addrspace(3) %p
  ret i32 %x
}

define i32 @restricted(ptr addrspace(3) noalias %p, ptr addrspace(3) %q) {
  store i32 1, ptr addrspace(3) %p
  store i32 2, ptr addrspace(3) %q
  %x = load i32, ptr addrspace(3) %p
  ret i32 %x
}

define i32 @variable(ptr addrspace(3) noalias %p) {
  store i32 1, ptr addrspace(3) %p
  store i32 2, ptr addrspace(3) @a
  %x = load i32, ptr addrspace(3) %p
  ret i32 %x
}

define i32 @scopes(ptr addrspace(3) %p, ptr addrspace(3) %q) {
  store i32 1, ptr addrspace(3) %p, !alias.scope !12
  store i32 2, ptr addrspace(3) %q, !noalias !12
  %x = load i32, ptr addrspace(3) %p, !alias.scope !12
  ret i32 %x
}

define i32 @types(ptr addrspace(3) %p, ptr addrspace(3) %q) {
  store i32 1, ptr addrspace(3) %p, !tbaa !5
  store i32 2, ptr addrspace(3) %q, !tbaa !6
  %x = load i32, ptr addrspace(3) %p, !tbaa !5
  ret i32 %x
}

define i32 @fields(ptr addrspace(3) %p, ptr addrspace(3) %q) {
  store i32 1, ptr addrspace(3) %p, !tbaa !7
  store i32 2, ptr addrspace(3) %q, !tbaa !8
  %x = load i32, ptr addrspace(3) %p, !tbaa !7
  ret i32 %x
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"enum", !1, i64 0}
!4 = !{!"pair", !2, i64 0, !2, i64 4}
!5 = !{!2, !2, i64 0}
!6 = !{!3, !3, i64 0}
!7 = !{!4, !2, i64 0}
!8 = !{!4, !2, i64 4}
!10 = distinct !{!10}
!11 = distinct !{!11, !10}
!12 = !{!11}
