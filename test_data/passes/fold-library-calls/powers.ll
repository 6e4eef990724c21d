; Small powers are multiplications and roots. Others need `afn nnan ninf`.
declare float @_Z3powff(float, float)
declare float @_Z4pownfi(float, i32)
declare float @_Z5rootnfi(float, i32)

define float @f(float %x, i32 %n) {
  %square = call contract float @_Z3powff(float %x, float 2.0)
  %root = call float @_Z5rootnfi(float %square, i32 -2)
  %any = call afn nnan ninf float @_Z4pownfi(float %root, i32 %n)
  ret float %any
}
