target triple = "spirv64"

define internal spir_func i24 @sum(ptr addrspace(1) %pair) {
  %first = load i32, ptr addrspace(1) %pair
  %narrow = trunc i32 %first to i24
  %sum = add i24 %narrow, 7
  ret i24 %sum
}

define spir_kernel void @pick(ptr addrspace(1) %data) !reqd_work_group_size !{i32 64, i32 1, i32 1} {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr inbounds float, ptr addrspace(1) %data, i64 %id
  %key = call spir_func i24 @sum(ptr addrspace(1) %at)
  switch i24 %key, label %done [ i24 -1, label %found ]
done:
  ret void
found:
  store float 1.5, ptr addrspace(1) %at
  br label %done
}

declare spir_func i64 @_Z13get_global_idj(i32)
