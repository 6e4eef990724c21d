; Arguments go in VGPRs, or in SGPRs if they are `inreg`, and a struct comes back in VGPRs.
; stage: select
declare hidden { i32, float } @callee(i64, i32 inreg) #0

define float @f(i64 %x) {
  %both = call { i32, float } @callee(i64 %x, i32 inreg 5)
  %r = extractvalue { i32, float } %both, 1
  ret float %r
}

attributes #0 = { "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-dispatch-id" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-lds-kernel-id" }
