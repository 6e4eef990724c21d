; A processor that is not supported is refused.
define void @f() "target-cpu"="gfx600" {
  ret void
}
