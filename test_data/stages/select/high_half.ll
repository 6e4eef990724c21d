; Halves are loaded into one register, and stored from its top, with no shift between.
; stage: code
; target: gfx942 gfx1100
define i32 @load(ptr addrspace(3) %p) {
  %q = getelementptr i16, ptr addrspace(3) %p, i32 100
  %a = load i16, ptr addrspace(3) %p
  %b = load i16, ptr addrspace(3) %q
  %low = insertelement <2 x i16> poison, i16 %a, i32 0
  %both = insertelement <2 x i16> %low, i16 %b, i32 1
  %r = bitcast <2 x i16> %both to i32
  ret i32 %r
}

define void @store(ptr addrspace(3) %p, i32 %x) {
  %shifted = lshr i32 %x, 16
  %high = trunc i32 %shifted to i16
  store i16 %high, ptr addrspace(3) %p
  ret void
}
