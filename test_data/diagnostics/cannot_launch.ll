; A kernel whose callees leave it unable to launch is an error.
@a = addrspace(3) global [40000 x i8] poison
@b = addrspace(3) global [40000 x i8] poison

define amdgpu_kernel void @wide() "amdgpu-flat-work-group-size"="1024,1024" {
  call void @via()
  ret void
}

define void @via() {
  call void @big()
  ret void
}

define void @big() "amdgpu-flat-work-group-size"="1,256" {
  call void asm sideeffect "", "~{v200}"()
  ret void
}

define amdgpu_kernel void @deep() {
  %array = alloca [70000 x i8], addrspace(5)
  store volatile i8 0, ptr addrspace(5) %array
  call void @frame()
  ret void
}

define void @frame() {
  %array = alloca [70000 x i8], addrspace(5)
  store volatile i8 0, ptr addrspace(5) %array
  ret void
}

define amdgpu_kernel void @shared() {
  store i8 0, ptr addrspace(3) @a
  call void @tile()
  ret void
}

define void @tile() {
  store i8 0, ptr addrspace(3) @b
  ret void
}
