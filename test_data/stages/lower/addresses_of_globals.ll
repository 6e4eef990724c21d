; A global of this object is reached by its distance, and any other through the offset table.
; stage: code
@near = hidden addrspace(1) global [4 x i32] zeroinitializer
@far = external addrspace(1) global i32

define ptr addrspace(1) @by_distance() {
  ret ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @near, i32 2)
}

define ptr addrspace(1) @by_table() {
  ret ptr addrspace(1) @far
}
