; Each problem names its instantiation, and many of a kind become one.
; edit: @_Z4foldIfLi8EEvv() "amdgpu-num-vgpr"="8" => @_Z4foldIfLi8EEvv()
; source: template <class T, int N> __global__ void fold() {}
define amdgpu_kernel void @_Z4foldIfLi2EEvv() "amdgpu-num-vgpr"="8" !dbg !1 {
  %kept = call <2 x i32> asm sideeffect "", "=v"()
  %crowd = call <16 x i32> asm sideeffect "", "=v"()
  call void asm sideeffect "", "v"(<2 x i32> %kept)
  ret void
}

define amdgpu_kernel void @_Z4foldIfLi3EEvv() "amdgpu-num-vgpr"="8" !dbg !2 {
  %kept = call <3 x i32> asm sideeffect "", "=v"()
  %crowd = call <16 x i32> asm sideeffect "", "=v"()
  call void asm sideeffect "", "v"(<3 x i32> %kept)
  ret void
}

define amdgpu_kernel void @_Z4foldIfLi4EEvv() "amdgpu-num-vgpr"="8" !dbg !3 {
  %kept = call <4 x i32> asm sideeffect "", "=v"()
  %crowd = call <16 x i32> asm sideeffect "", "=v"()
  call void asm sideeffect "", "v"(<4 x i32> %kept)
  ret void
}

define amdgpu_kernel void @_Z4foldIfLi8EEvv() "amdgpu-num-vgpr"="8" !dbg !4 {
  %kept = call <8 x i32> asm sideeffect "", "=v"()
  %crowd = call <16 x i32> asm sideeffect "", "=v"()
  call void asm sideeffect "", "v"(<8 x i32> %kept)
  ret void
}

!0 = !DIFile(filename: "k.hip", directory: "/")
!1 = distinct !DISubprogram(file: !0, line: 1)
!2 = distinct !DISubprogram(file: !0, line: 1)
!3 = distinct !DISubprogram(file: !0, line: 1)
!4 = distinct !DISubprogram(file: !0, line: 1)
