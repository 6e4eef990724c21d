; What only another target has is an error that names this one.
define void @load(ptr addrspace(1) %from, ptr addrspace(3) %to) {
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 16, i32 0, i32 0)
  ret void
}

define void @barrier() {
  call void @llvm.amdgcn.s.barrier.wait(i16 -1)
  ret void
}

define i32 @pattern(i32 %x) {
  %r = call i32 @llvm.amdgcn.mov.dpp(i32 %x, i32 353, i32 15, i32 15, i1 false)
  ret i32 %r
}
