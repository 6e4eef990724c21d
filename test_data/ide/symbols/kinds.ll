; Each symbol and type has its kind.
%pair = type { i32, i32 }
@table = addrspace(1) global %pair zeroinitializer

declare void @elsewhere()

define void @f() #0 {
  ret void
}

define amdgpu_kernel void @k() {
  ret void
}

attributes #0 = { noinline }
