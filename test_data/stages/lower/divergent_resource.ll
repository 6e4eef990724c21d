; A buffer resource that differs by lane is served in a loop, one distinct value at a time.
; stage: order
define i32 @f(ptr addrspace(8) %resource) {
  %r = call i32 @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %resource, i32 0, i32 0, i32 0)
  ret i32 %r
}
