; gfx908 has no L2 to control, and gfx1030 needs `dlc` to pass its second level.
; stage: code
; target: gfx908 gfx1030
define i32 @f(ptr addrspace(1) %p) {
  %x = load atomic i32, ptr addrspace(1) %p acquire, align 4
  store atomic i32 %x, ptr addrspace(1) %p release, align 4
  %y = load volatile i32, ptr addrspace(1) %p
  store i32 %y, ptr addrspace(1) %p, !nontemporal !{i32 1}
  ret i32 %y
}
