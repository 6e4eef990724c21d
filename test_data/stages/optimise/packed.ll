; Two halves, or two floats in a pair of registers, take one instruction.
; stage: code
define <2 x half> @halves(<2 x half> %a, <2 x half> %b) {
  %r = fadd <2 x half> %a, %b
  ret <2 x half> %r
}

define void @floats(ptr addrspace(3) %p) {
  %a = load <2 x float>, ptr addrspace(3) %p
  %r = fmul <2 x float> %a, %a
  store <2 x float> %r, ptr addrspace(3) %p
  ret void
}
