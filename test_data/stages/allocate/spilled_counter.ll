; A spilled value that goes round a loop keeps one slot.
; stage: code
define amdgpu_kernel void @k(i32 %n) "amdgpu-num-vgpr"="8" {
entry:
  %first = call i32 asm sideeffect "v_mov_b32 $0, 1", "=v"()
  br label %loop
loop:
  %kept = phi i32 [ %first, %entry ], [ %changed, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %before = call <16 x i32> asm sideeffect "s_nop 2", "=v"()
  %changed = call i32 asm sideeffect "v_not_b32 $0, $1", "=v,v"(i32 %kept)
  %after = call <16 x i32> asm sideeffect "s_nop 4", "=v"()
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}
