; A function that was made for one size of wave is refused for another.
; target: gfx942
define void @f() "target-features"="+wavefrontsize32" {
  ret void
}
