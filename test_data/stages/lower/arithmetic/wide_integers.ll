; An integer wider than the hardware's is added limb by limb, with a carry.
; stage: order
define i96 @f(i96 %a, i96 %b) {
  %r = add i96 %a, %b
  ret i96 %r
}
