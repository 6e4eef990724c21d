// A use of each family of built-ins.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_mipmap_image : enable
#pragma OPENCL EXTENSION cl_khr_mipmap_image_writes : enable

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

kernel __attribute__((vec_type_hint(uint4), work_group_size_hint(8, 8, 1)))
void work_items(global size_t *out, uint dimension) {
  *out = get_global_id(0) + get_local_id(1) + get_group_id(2) + get_global_size(dimension) +
         get_local_size(7) + get_enqueued_local_size(0) + get_num_groups(0) + get_global_offset(0) +
         get_work_dim() + get_global_linear_id() + get_local_linear_id() + get_sub_group_size() +
         get_max_sub_group_size() + get_num_sub_groups() + get_sub_group_id() +
         get_sub_group_local_id();
}

kernel void mathematics(global float4 *f, global int4 *i, global uint4 *u, global half2 *h) {
  f[0] = clamp(fract(f[1], f + 2), 0.0f, 1.0f) + frexp(f[3], i) + ldexp(f[4], i->x) + nan(*u);
  f[1] = mix(cross(f[5], f[6]), normalize(f[7]), dot(f[8], f[9])) + length(f[10].xy);
  i[1] = max(i[2], 3) + mad24(i[3], i[4], i[5]) + isnan(f[0]) + any(i[6]) + ilogb(f[0]);
  u[1] = abs(i[7]) + mul_hi(u[2], u[3]) + upsample(convert_ushort4(u[4]), convert_ushort4(u[5]));
  f[2] = select(shuffle(f[3], *u), shuffle2(f[4].xy, f[5].zw, *u), *i);
  h[0] = sin(h[1]) * h[2] + h[3];
}

kernel void conversions(global float4 *f, global int4 *i, global uchar4 *c, global half *h) {
  c[0] = convert_uchar4_sat(i[0]) + convert_uchar4_sat_rte(f[0]);
  i[1] = convert_int4_sat(convert_ulong4(i[2])) + convert_int4_rtn(f[1]);
  f[2] = convert_float4_rtp(i[3]) + vload4(1, (global float *)c) + vloada_half4(2, h);
  vstore3(i[4].xyz, 3, (global int *)f);
  vstore_half4_rtz(f[3], 4, h);
  vstore_half(vload_half(5, h), 6, h);
}

kernel void atomics(global int *old, local uint *shared, global atomic_int *number,
                    global atomic_float *real, global atomic_flag *flag, memory_order order) {
  int expected = atomic_cmpxchg(old, atomic_inc(old), atomic_min(shared, 1u));
  atomic_init(number, 1);
  atomic_compare_exchange_strong_explicit(number, &expected, atomic_fetch_max(number, 2),
                                          memory_order_acq_rel, memory_order_relaxed,
                                          memory_scope_work_group);
  atomic_store(real, atomic_exchange(real, atomic_load_explicit(number, order)));
  if (atomic_flag_test_and_set(flag))
    atomic_flag_clear(flag);
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_device);
  mem_fence(CLK_LOCAL_MEM_FENCE);
  barrier(*old);
}

kernel void groups(global int *i, global float *f, local float *tile) {
  event_t copied = async_work_group_copy(tile, f, 64, 0);
  copied = async_work_group_strided_copy(f, tile, 8, 2, copied);
  event_t other = async_work_group_copy(tile + 64, f, 8, 0);
  if (i[10])
    copied = other;
  wait_group_events(1, &copied);
  prefetch(f, 4);
  i[0] = work_group_reduce_add(i[1]) + work_group_any(i[2]) + work_group_broadcast(i[3], 1, 2);
  f[0] = sub_group_scan_exclusive_min(f[1]) + sub_group_broadcast(f[2], 3);
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
#ifdef NON_UNIFORM
  uint4 ballot = sub_group_ballot(sub_group_elect()) & get_sub_group_lt_mask();
  i[4] = sub_group_ballot_bit_count(ballot) + sub_group_shuffle_xor(i[5], 1) +
         sub_group_non_uniform_broadcast(i[6], i[7]) + sub_group_clustered_reduce_add(i[8], 4) +
         sub_group_non_uniform_reduce_logical_or(i[9]) + sub_group_non_uniform_all_equal(f[3]);
#endif
}

kernel void images(read_only image2d_t plane, write_only image3d_t volume,
                   read_write image2d_array_t layers, read_only image1d_buffer_t buffer,
                   read_only image1d_t line, read_only image2d_depth_t depth, sampler_t given,
                   global float4 *out) {
  int2 at = get_image_dim(plane);
  out[0] = read_imagef(plane, nearest, at) + read_imagef(plane, given, out->xy, 2.0f) +
           read_imagef(layers, at.xyxy) + read_imagef(depth, given, at) + read_imagef(depth, at);
  write_imageui(volume, get_image_dim(volume), read_imageui(buffer, get_image_width(buffer)));
  write_imagei(layers, get_image_array_size(layers), read_imagei(line, nearest, at.x));
  out[1] = get_image_channel_order(plane) + get_image_channel_data_type(line);
}

typedef struct {
  int count;
  global int *data;
} span;

__attribute__((noinline)) int first(int *any) { return to_local(any) ? get_fence(any) : *any; }

kernel void pointers(span given, local int *shared) {
  int own = given.count;
  printf("%s %d %v2hlf\n", "sum", first(&own) + first(shared) + first(given.data), (float2)(1));
}

kernel void gradients(read_only image3d_t volume, sampler_t given, global float4 *out) {
  out[0] = read_imagef(volume, out[4].x > 0 ? given : nearest, out[1], out[2], out[3]);
}

kernel void bit_fields(global char3 *c, global ulong *l, uint offset, uint count) {
  char3 inserted __attribute__((annotate("field"))) = bitfield_insert(c[1], c[2], offset, count);
  c[0] = bitfield_extract_signed(bit_reverse(inserted), offset, count);
  l[0] = bitfield_extract_unsigned(l[1], offset, count);
}
