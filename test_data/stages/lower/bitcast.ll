; The elements of a vector lie in its bits with the first lowest.
; stage: order
define i24 @f(<3 x i8> %v) {
  %r = bitcast <3 x i8> %v to i24
  ret i24 %r
}
