; A load to LDS takes its destination from `m0`, and the next use of LDS waits for it.
; stage: code
define i32 @f(ptr addrspace(1) %from, ptr addrspace(3) inreg %to) {
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 4, i32 0, i32 0)
  %r = load i32, ptr addrspace(3) %to
  ret i32 %r
}
