@table = internal addrspace(1) constant [16 x i32] [i32 0, i32 10, i32 20, i32 30, i32 40, i32 50, i32 60, i32 70, i32 80, i32 90, i32 100, i32 110, i32 120, i32 130, i32 140, i32 150]
@tile = internal addrspace(3) global [32 x i32] poison, align 16

; Each lane copies four elements, and reads the last that its neighbour copied.
; gives: 70 30 150 110
define amdgpu_kernel void @global_to_lds(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr [4 x i32], ptr addrspace(1) @table, i32 %lane
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) @tile, i32 16, i32 0, i32 0)
  %neighbour = xor i32 %lane, 1
  %at = getelementptr [4 x i32], ptr addrspace(3) @tile, i32 %neighbour, i32 3
  %result = load i32, ptr addrspace(3) %at
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; The constant offset moves both ends, and the last lane is out of range.
; gives: 20 60 100 0
define amdgpu_kernel void @buffer_to_lds(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) @table, i16 0, i64 52, i32 159744)
  %offset = shl i32 %lane, 4
  call void @llvm.amdgcn.raw.ptr.buffer.load.lds(ptr addrspace(8) %buffer, ptr addrspace(3) @tile, i32 16, i32 %offset, i32 0, i32 4, i32 0)
  %at = getelementptr [4 x i32], ptr addrspace(3) @tile, i32 %lane, i32 2
  %result = load i32, ptr addrspace(3) %at
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; Twice the lane's number goes into an fp4, which stops at 6, and comes back times four.
; gives: 0 8 16 24 24
define amdgpu_kernel void @scaled_conversions(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %number = uitofp i32 %lane to float
  %wide = fmul float %number, 4.0
  %fp4 = call i32 @llvm.amdgcn.cvt.scalef32.pk.fp4.f32(i32 -1, float 0.0, float %wide, float 2.0, i32 2)
  %pair = call <2 x half> @llvm.amdgcn.cvt.scalef32.pk.f16.fp4(i32 %fp4, float 4.0, i32 2)
  %fp8 = call <2 x i16> @llvm.amdgcn.cvt.scalef32.pk.fp8.f16(<2 x i16> zeroinitializer, <2 x half> %pair, float 1.0, i1 true)
  %bytes = bitcast <2 x i16> %fp8 to i32
  %back = call float @llvm.amdgcn.cvt.scalef32.f32.fp8(i32 %bytes, float 1.0, i32 3)
  %result = fptosi float %back to i32
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; 128 terms of 1.5 * 2, times 4 and a half, and then the same without scales on top.
; gives: 1152 1153 1154 1155 1156 1157 1158 1159 1160 1161 1162 1163 1164 1165 1166 1167 1168 1169 1170 1171 1172 1173 1174 1175 1176 1177 1178 1179 1180 1181 1182 1183 1184 1185 1186 1187 1188 1189 1190 1191 1192 1193 1194 1195 1196 1197 1198 1199 1200 1201 1202 1203 1204 1205 1206 1207 1208 1209 1210 1211 1212 1213 1214 1215
define amdgpu_kernel void @scaled_product(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %start = uitofp i32 %lane to float
  %first = insertelement <4 x float> zeroinitializer, float %start, i32 1
  %scaled = call <4 x float> @llvm.amdgcn.mfma.scale.f32.16x16x128.f8f6f4.v8i32.v8i32(<8 x i32> splat (i32 858993459), <8 x i32> splat (i32 1077952576), <4 x float> %first, i32 4, i32 0, i32 1, i32 33024, i32 0, i32 126)
  %sum = call <4 x float> @llvm.amdgcn.mfma.scale.f32.16x16x128.f8f6f4.v4i32.v8i32(<4 x i32> splat (i32 858993459), <8 x i32> splat (i32 1077952576), <4 x float> %scaled, i32 4, i32 0, i32 0, i32 0, i32 0, i32 0)
  %element = extractelement <4 x float> %sum, i32 1
  %result = fptosi float %element to i32
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; Half of the 64 terms of 2 * 3 are there.
; gives: 192 193 194 195 196 197 198 199 200 201 202 203 204 205 206 207 208 209 210 211 212 213 214 215 216 217 218 219 220 221 222 223 224 225 226 227 228 229 230 231 232 233 234 235 236 237 238 239 240 241 242 243 244 245 246 247 248 249 250 251 252 253 254 255
define amdgpu_kernel void @sparse_product(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %start = uitofp i32 %lane to float
  %first = insertelement <4 x float> zeroinitializer, float %start, i32 1
  %sum = call <4 x float> @llvm.amdgcn.smfmac.f32.16x16x64.f16(<8 x half> splat (half 2.0), <16 x half> splat (half 3.0), <4 x float> %first, i32 17476, i32 0, i32 0)
  %element = extractelement <4 x float> %sum, i32 1
  %result = fptosi float %element to i32
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

@sources = addrspace(1) constant [2 x i32] [i32 7, i32 30]
@stages = internal addrspace(3) global [2 x [64 x i32]] poison

; The simulator would report a read of either stage before its own mark is waited for.
; gives: 37 37
define amdgpu_kernel void @asynchronous_loads(ptr addrspace(1) %out) #0 {
  %second = getelementptr [64 x i32], ptr addrspace(3) @stages, i32 1
  call void @llvm.amdgcn.global.load.async.lds(ptr addrspace(1) @sources, ptr addrspace(3) @stages, i32 4, i32 0, i32 0)
  call void @llvm.amdgcn.asyncmark()
  call void @llvm.amdgcn.global.load.async.lds(ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @sources, i32 1), ptr addrspace(3) %second, i32 4, i32 0, i32 0)
  call void @llvm.amdgcn.asyncmark()
  call void @llvm.amdgcn.wait.asyncmark(i16 1)
  %a = load i32, ptr addrspace(3) @stages
  call void @llvm.amdgcn.wait.asyncmark(i16 0)
  %b = load i32, ptr addrspace(3) %second
  %result = add i32 %a, %b
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}
