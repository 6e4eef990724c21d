; A fault in inline assembly is placed at its call.
define void @f() {
  call void asm sideeffect "s_branch nowhere", ""()
  ret void
}
