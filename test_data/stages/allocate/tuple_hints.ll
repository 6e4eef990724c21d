; Values are made in the registers of the tuple that they will join.
; stage: vgprs
define void @f(ptr addrspace(1) %p, i32 %x) {
  %a = mul i32 %x, 3
  %b = mul i32 %x, 5
  %first = insertelement <2 x i32> poison, i32 %b, i32 0
  %both = insertelement <2 x i32> %first, i32 %a, i32 1
  store <2 x i32> %both, ptr addrspace(1) %p
  ret void
}
