; Each element is 16 terms of 2 * 3 on top of the lane's number, and then the rows change places.
; gives: 112 113 114 115 116 117 118 119 120 121 122 123 124 125 126 127 96 97 98 99 100 101 102 103 104 105 106 107 108 109 110 111
define amdgpu_kernel void @matrix_product(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %start = uitofp i32 %lane to float
  %first = insertelement <8 x float> zeroinitializer, float %start, i32 5
  %sum = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16(<16 x half> splat (half 2.0), <16 x half> splat (half 3.0), <8 x float> %first)
  %element = extractelement <8 x float> %sum, i32 5
  %whole = fptosi float %element to i32
  %result = call i32 @llvm.amdgcn.permlanex16(i32 0, i32 %whole, i32 1985229328, i32 -19088744, i1 false, i1 false)
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}
