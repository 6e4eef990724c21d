; A resource is four SGPRs: a base of 48 bits with its stride, a size and flags.
; stage: code
define float @f(ptr addrspace(1) inreg %base, i32 %offset) {
  %resource = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %base, i16 0, i64 4096, i32 159744)
  %r = call float @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %resource, i32 %offset, i32 0, i32 0)
  ret float %r
}
