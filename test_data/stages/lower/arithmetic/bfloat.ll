; `bfloat` is computed as `float` and rounded.
; stage: order
define bfloat @f(bfloat %a, bfloat %b) {
  %r = fadd bfloat %a, %b
  ret bfloat %r
}
