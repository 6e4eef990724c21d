; The ids of work-items share a VGPR. Those of workgroups are in SGPRs, or on gfx12 in trap registers.
; stage: code
; target: gfx942 gfx1201
define amdgpu_kernel void @k() {
  %item = call i32 @llvm.amdgcn.workitem.id.y()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  call void asm sideeffect "v_add_f32 v1, $1, $0", "v,s,~{v1}"(i32 %item, i32 %group)
  ret void
}
