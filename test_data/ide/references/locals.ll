; A value or block is found within its own function, even one that does not parse.
define i32 @other(i32 %x) {
  ret i32 %x
}

define i32 @f(i32 %x) {
  %square = mul i32 %$0x, %x
  oops
  br label %$0done
done:
  ret i32 %square
}
