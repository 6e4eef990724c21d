; A load in a dominator serves again, past a store to other memory, and so does its product.
; stage: order
define i32 @f(ptr addrspace(3) %p, ptr addrspace(5) %q, i32 %k, i1 %c) {
  %a = load i32, ptr addrspace(3) %p
  %x = mul i32 %a, %k
  br i1 %c, label %then, label %join
then:
  store i32 %x, ptr addrspace(5) %q
  br label %join
join:
  %b = load i32, ptr addrspace(3) %p
  %y = mul i32 %b, %k
  ret i32 %y
}
