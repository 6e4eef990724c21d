; Two 16-bit elements take one instruction.
; stage: select
; target: gfx950
define <2 x bfloat> @narrow(<2 x float> %x) {
  %r = fptrunc <2 x float> %x to <2 x bfloat>
  ret <2 x bfloat> %r
}

define <2 x i16> @shorts(<2 x i16> %x, <2 x i16> %y) {
  %less = call <2 x i16> @llvm.ssub.sat(<2 x i16> %x, <2 x i16> %y)
  %r = call <2 x i16> @llvm.smin(<2 x i16> %less, <2 x i16> %y)
  ret <2 x i16> %r
}

define void @atomic(ptr addrspace(3) %p, <2 x half> %x) {
  %old = atomicrmw fadd ptr addrspace(3) %p, <2 x half> %x monotonic
  ret void
}
