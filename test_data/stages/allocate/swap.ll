; A parallel copy that is a cycle becomes swaps.
; stage: code
define [3 x i32] @f(i32 %a, i32 %b, i32 %c) {
  %first = insertvalue [3 x i32] poison, i32 %b, 0
  %second = insertvalue [3 x i32] %first, i32 %c, 1
  %r = insertvalue [3 x i32] %second, i32 %a, 2
  ret [3 x i32] %r
}
