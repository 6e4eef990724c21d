define void @f(ptr %a, ptr %b, i1 %again) {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !10)
  br label %loop
loop:
  %x = load i32, ptr %a, !tbaa !20, !alias.scope !10, !noalias !11
  store i32 %x, ptr %b, !tbaa !21, !alias.scope !11, !noalias !10
  br i1 %again, label %loop, label %done, !llvm.loop !30
done:
  ret void
}

!10 = !{!12}
!11 = !{!13}
!12 = distinct !{!12, !14, !"argument"}
!13 = distinct !{!13, !14, !"argument"}
!14 = distinct !{!14, !"callee"}

!20 = !{!22, !23, i64 4}
!21 = !{!23, !23, i64 0}
!22 = !{!"pair", !24, i64 0, !23, i64 4}
!23 = !{!"int", !24, i64 0}
!24 = !{!"omnipotent char", !25, i64 0}
!25 = !{!"Simple C++ TBAA"}

!30 = distinct !{!30, !31, !32, !33, !34}
!31 = !DILocation(line: 7, column: 3, scope: !14)
!32 = !{!"llvm.loop.mustprogress"}
!33 = !{!"llvm.loop.unroll.count", i32 4}
!34 = !{!"llvm.loop.vectorize.enable", i1 true}
