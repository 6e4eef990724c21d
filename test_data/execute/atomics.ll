@word = addrspace(1) global i32 0
@number = addrspace(1) global float 0.0
@pair = internal addrspace(3) global i64 poison

; Four lanes update the four bytes of one dword.
; gives: 67305985 67305985 67305985 67305985
define amdgpu_kernel void @bytes(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i8, ptr addrspace(1) @word, i32 %lane
  %byte = trunc i32 %lane to i8
  %old = atomicrmw xchg ptr addrspace(1) %at, i8 %byte seq_cst
  %more = add i8 %byte, 1
  %swap = cmpxchg ptr addrspace(1) %at, i8 %byte, i8 %more acq_rel acquire
  %result = load atomic i32, ptr addrspace(1) @word acquire, align 4
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; gives: 3 3 3 3
define amdgpu_kernel void @floats(ptr addrspace(1) %out) #0 {
  store atomic float 0.0, ptr addrspace(1) @number release, align 4
  %a = atomicrmw fadd ptr addrspace(1) @number, float 1.5 syncscope("agent") monotonic
  %b = atomicrmw fsub ptr addrspace(1) @number, float 0.75 monotonic
  %c = atomicrmw fmax ptr addrspace(1) @number, float 2.0 syncscope("workgroup-one-as") seq_cst
  %total = load atomic float, ptr addrspace(1) @number seq_cst, align 4
  %result = fptosi float %total to i32
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; A 64-bit flat atomic, on LDS in the odd lanes and on private memory in the others.
; gives: 7 5 7 5
define amdgpu_kernel void @flat(ptr addrspace(1) %out) #0 {
  %slot = alloca i64, addrspace(5)
  store i64 9, ptr addrspace(5) %slot
  store i64 9, ptr addrspace(3) @pair
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %lane to i1
  %private = addrspacecast ptr addrspace(5) %slot to ptr
  %pointer = select i1 %odd, ptr addrspacecast (ptr addrspace(3) @pair to ptr), ptr %private
  %a = atomicrmw usub_sat ptr %pointer, i64 1 syncscope("wavefront") monotonic
  %b = atomicrmw udec_wrap ptr %pointer, i64 100 syncscope("agent") acq_rel
  %result = load i32, ptr %pointer
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}
