; The bits above a narrow integer are made right only where an operation reads them.
; stage: order
define i8 @f(i8 %a, i8 %b) {
  %sum = add i8 %a, %b
  %r = ashr i8 %sum, 2
  ret i8 %r
}
