; Symbols, types, attribute groups and metadata are found through the module. A value hides a type of its name.
%pair = type { i32, i32 }
@"the table" = addrspace(1) global %$0pair zeroinitializer

define void @f(i32 %pair) #$00 {
  store i32 %pair, ptr addrspace(1) @$0"the\20table", !nontemporal !$00
  ret void
}

attributes #0 = { noinline }
!0 = !{i32 1}
