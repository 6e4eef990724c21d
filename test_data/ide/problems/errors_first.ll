; Errors come before warnings, each on its word, and go when they are mended.
; edit: %z => %x
define void @early() "amdgpu-num-vgpr"="4" {
  ret void
}

define i32 @late(i32 %x) {
  %y = mul i32 %z, 3
  ret i32 %y
}
