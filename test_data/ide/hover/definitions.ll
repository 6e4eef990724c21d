; Any other name has the first line of its definition.
%pair = type { i32, i32 }
@table = addrspace(1) global %$0pair zeroinitializer

define void @f() #$00 {
  store i32 1, ptr addrspace(1) @$0table
  ret void
}

attributes #0 = { noinline }
