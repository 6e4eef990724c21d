; With constant indices, moving elements and members only renames them.
; stage: order
define { i32, <2 x i32> } @f(<3 x i32> %v) {
  %ends = shufflevector <3 x i32> %v, <3 x i32> poison, <2 x i32> <i32 2, i32 0>
  %middle = extractelement <3 x i32> %v, i32 1
  %first = insertvalue { i32, <2 x i32> } poison, i32 %middle, 0
  %r = insertvalue { i32, <2 x i32> } %first, <2 x i32> %ends, 1
  ret { i32, <2 x i32> } %r
}
