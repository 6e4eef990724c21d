; The wave's hardware registers are read and written in place.
; stage: code
define i32 @f() {
  %r = call i32 @llvm.amdgcn.s.getreg(i32 6145)
  call void @llvm.amdgcn.s.setreg(i32 6145, i32 3)
  ret i32 %r
}
