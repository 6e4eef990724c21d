; Only the odd lanes take part.
; gives: -1 1310 -1 1310
define amdgpu_kernel void @active_lanes(ptr addrspace(1) %out) #0 {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %lane to i1
  br i1 %odd, label %some, label %done
some:
  %ballot = call i64 @llvm.amdgcn.ballot(i1 true)
  %mask = trunc i64 %ballot to i32
  %thousands = mul i32 %lane, 1000
  %first = call i32 @llvm.amdgcn.readfirstlane(i32 %thousands)
  %hundreds = mul i32 %lane, 100
  %most = call i32 @llvm.amdgcn.wave.reduce.umax(i32 %hundreds, i32 0)
  %sum = add i32 %first, %most
  %total = add i32 %sum, %mask
  br label %done
done:
  %result = phi i32 [ -1, %entry ], [ %total, %some ]
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; gives: 3 9 1 0
define amdgpu_kernel void @permutes(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %address = shl i32 %lane, 2
  %mirror = xor i32 %address, 12
  %reversed = call i32 @llvm.amdgcn.ds.bpermute(i32 %mirror, i32 %lane)
  %which = call i32 @llvm.amdgcn.readlane(i32 %reversed, i32 2)
  %result = call i32 @llvm.amdgcn.writelane(i32 9, i32 %which, i32 %reversed)
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; `row_shr:1`, where the first lane has no source.
; gives: 77 0 1 2
define amdgpu_kernel void @shifts_a_row(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %result = call i32 @llvm.amdgcn.update.dpp(i32 77, i32 %lane, i32 273, i32 15, i32 15, i1 false)
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; Only the low five bits of the amount count: this rotates right by 29.
; gives: 0 8 16
define amdgpu_kernel void @rotates_by_a_large_constant(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %result = call i32 @llvm.fshr(i32 %lane, i32 %lane, i32 -3)
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; `exec` is read where the call stands: first with every lane, then with the odd ones.
; gives: 15 25 15 25
define amdgpu_kernel void @exec_register(ptr addrspace(1) %out) #0 {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %all = call i32 @llvm.read_register.i32(metadata !{!"exec_lo"})
  %is_odd = trunc i32 %lane to i1
  br i1 %is_odd, label %odd, label %done
odd:
  %wide = call i64 @llvm.read_register.i64(metadata !{!"exec"})
  %some = trunc i64 %wide to i32
  br label %done
done:
  %more = phi i32 [0, %entry], [%some, %odd]
  %result = add i32 %all, %more
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}
