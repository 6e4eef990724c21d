; A sum of the products of two dwords' bytes is one instruction.
; stage: select
; target: gfx942 gfx1100
define i32 @signed(i32 %a, i32 %b) {
  %a.bytes = bitcast i32 %a to <4 x i8>
  %b.bytes = bitcast i32 %b to <4 x i8>
  %a.wide = sext <4 x i8> %a.bytes to <4 x i32>
  %b.wide = sext <4 x i8> %b.bytes to <4 x i32>
  %products = mul <4 x i32> %a.wide, %b.wide
  %sum = call i32 @llvm.vector.reduce.add(<4 x i32> %products)
  ret i32 %sum
}
