; The scalar conversion gets its constant in a register, since an inline one is ambiguous.
; stage: select
; target: gfx1201
define float @f() {
  %wide = fpext half 1.0 to float
  ret float %wide
}
