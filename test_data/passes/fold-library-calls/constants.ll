; One constant leads to the next. Without `fast`, only where every library agrees.
declare float @_Z3sinf(float)
declare float @_Z3expf(float)

define float @f() {
  %zero = call float @_Z3sinf(float 0.0)
  %one = call float @_Z3expf(float %zero)
  %call = call float @_Z3sinf(float 2.5)
  %r = fadd float %one, %call
  ret float %r
}
