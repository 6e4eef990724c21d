; A load fetches only what is read, and extends its own sign.
; stage: code
define i32 @one_element(ptr addrspace(3) %p) {
  %all = load <4 x i32>, ptr addrspace(3) %p
  %r = extractelement <4 x i32> %all, i32 2
  ret i32 %r
}

define i32 @signed(ptr addrspace(3) %p) {
  %byte = load i8, ptr addrspace(3) %p
  %r = sext i8 %byte to i32
  ret i32 %r
}
