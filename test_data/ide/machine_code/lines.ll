; Each instruction of the function at the cursor knows its line.
define float @f(ptr addrspace(1) %p) {
  %x = $0load float, ptr addrspace(1) %p
  %r = fmul float %x, %x
  ret float %r
}
