; The constant of an addition that cannot wrap goes to the instruction.
; stage: code
define i32 @f(ptr addrspace(8) inreg %resource, i32 %start) {
  %offset = add nuw i32 %start, 64
  %x = call i32 @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %resource, i32 %offset, i32 0, i32 0)
  ret i32 %x
}
