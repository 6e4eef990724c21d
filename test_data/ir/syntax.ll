; Valid IR in every form that the parser knows, old and new, printed and written by hand.
source_filename = "define void @not_a_function() {"
target triple = "amdgcn-amd-amdhsa"

%pair = type { i8, %"wide part" }
%"wide part" = type <{ i16, [2 x i64] }>
$shared = comdat any

@table = internal addrspace(4) constant { i8, [2 x i16], ptr, <4 x i1>, half } { i8 -1, [2 x i16] [i16 1, i16 258],
  ptr addrspacecast (ptr addrspace(1) getelementptr (%pair, ptr addrspace(1) @pairs, i64 1, i32 1, i32 1) to ptr),
  <4 x i1> <i1 true, i1 false, i1 true, i1 true>, half 1.0 }, align 16
@pairs = protected addrspace(1) externally_initialized global [2 x %pair] zeroinitializer, comdat($shared), !dbg !9
@text = private unnamed_addr addrspace(4) constant [5 x i8] c"a\22}\\\00"
@invalid = addrspace(1) global ptr addrspace(5) addrspacecast (ptr null to ptr addrspace(5))
@tile = addrspace(3) global [4 x float] undef
@other_name = weak alias i32 (i32), ptr @"odd \22name\22"

declare !dbg !9 i32 @printf(ptr addrspace(4) nocapture readonly, ...) #1

define hidden i32 @"odd \22name\22"(i32){add nuw i32 %0,1 ret i32 %2}define void @empty(){ret void}

define amdgpu_kernel void @memory(ptr addrspace(1) noalias noundef align 16 captures(none) %p,
                                  ptr addrspace(4) byref(%pair) %s) #0 !reqd_work_group_size !0 !dbg !9 {
  %slot = alloca %pair, i32 2, addrspace(5) ; } a brace in a comment
    #dbg_declare(ptr addrspace(5) %slot, !9, !DIExpression(DW_OP_deref), !9)
  call void @llvm.dbg.value(metadata i32 0, metadata !9, metadata !DIExpression()), !dbg !9
  %n = load atomic volatile i32, ptr addrspace(1) %p syncscope("agent-one-as") acquire, align 4, !range !1, !tbaa !9
  %field = getelementptr inbounds nuw %pair, ptr addrspace(5) %slot, i32 %n, i32 1, !dbg !9
  store <3 x float> splat (float 0x3FF8000000000000), ptr addrspace(5) %field, !nontemporal !{i32 1}
  %old = atomicrmw fadd ptr addrspace(3) @tile, float -2.5e+00 syncscope("workgroup") monotonic, !amdgpu.no.remote.memory !{}
  %swap = cmpxchg weak ptr null, i64 0, i64 ptrtoint (ptr @empty to i64) seq_cst acquire, !noalias.addrspace !{i32 5, i32 6}
  %won = extractvalue { i64, i1 } %swap, 1
  fence syncscope("one-as") release
  call void @llvm.lifetime.end.p5(i64 24, ptr addrspace(5) %slot)
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %slot)
  call void @llvm.assume(i1 %won) [ "align"(ptr addrspace(1) %p, i64 16) ]
  %count = tail call range(i32 -1, 9) i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @text, i8 signext 7) nounwind #1
  %v = call i32 asm sideeffect "v_mov_b32 $0, $1 ; \0A", "=v,s,~{vcc}"(i32 %count)
  ret void
}

define internal fastcc <2 x half> @values(i128 %wide, <2 x half> inreg %h) comdat($shared) align 64 {
entry:
  /* a block comment: } */
  switch i128 %wide, label %target [ i128 -1, label %"the end"
                                     i128 18446744073709551616, label %"the end" ]
target:
  %i = phi i32 [ select (i1 icmp eq (ptr @empty, ptr null), i32 1, i32 2), %entry ], [ %next, %target ]
  %next = or disjoint i32 %i, 255
  %f = uitofp nneg i32 %next to float
  %q = fdiv arcp afn float 1.0, %f, !fpmath !2
  %done = fcmp fast uge float %q, 0x7FF8000000000000
  br i1 %done, label %"the end", label %target, !llvm.loop !3
"the end":
  %r = phi <2 x half> [ <half 0xH3C00, half poison>, %entry ], [ <half 0xH3C00, half poison>, %entry ], [ %h, %target ]
  %s = shufflevector <2 x half> %r, <2 x half> undef, <2 x i32> <i32 1, i32 undef>
  %t = call nsz <2 x half> @llvm.fma.v2f16(<2 x half> %s, <2 x half> %s, <2 x half> zeroinitializer)
  ret <2 x half> %t
}

attributes #0 = { nounwind memory(argmem: readwrite) "amdgpu-no-queue-ptr" "target-cpu"="gfx942" }
attributes #1 = { convergent }

!llvm.module.flags = !{!4}
!0 = !{i32 64, i32 1, i32 1}
!1 = !{i32 0, i32 2}
!2 = !{float 2.500000e+00}
!3 = distinct !{!3}
!4 = !{i32 1, !"amdhsa_code_object_version", i32 500}
!9 = distinct !DISubprogram(name: "define (", flags: DIFlagA | DIFlagB, retainedNodes: !{})
