#pragma once

// Kernels that memory bandwidth limits.

#include <cstdint>

#include "tiles.h"

namespace zoo {

template <class Quad>
__device__ void add_three(const Quad* in, float* out) {
  float4 sum = make_float4(0, 0, 0, 0);
  for (unsigned array = 0; array < 3; ++array) {
    const Quad x = in[array * (kStream / 4) + global_id()];
    sum = multiply_add(1, make_float4(x.x, x.y, x.z, x.w), sum);
  }
  quads(out)[global_id()] = sum;
}

__global__ void wide_types_before(const float* in, float* out) { add_three(quads(in), out); }

__global__ void wide_types_after(const uint8_t* in, float* out) {
  add_three(reinterpret_cast<const uchar4*>(in), out);
}

inline void wide_types(const Trial& trial) {
  const Array<float> wide(3 * kStream, digits());
  const Array<uint8_t> narrow(3 * kStream, digits<uint8_t>());
  trial.run(
      kStream, [&](float* out) { wide_types_before<<<kQuadBlocks, kBlock>>>(wide.data(), out); },
      [&](float* out) { wide_types_after<<<kQuadBlocks, kBlock>>>(narrow.data(), out); });
}

constexpr unsigned kRecords = kStream / 2;
constexpr unsigned kFields = 8;
constexpr unsigned kRecordsEach = 4;

template <unsigned kStride>
__device__ void double_field(const float* __restrict__ in, float* __restrict__ out) {
  for (unsigned i = 0; i < kRecordsEach; ++i) {
    const unsigned record = (blockIdx.x * kRecordsEach + i) * kBlock + threadIdx.x;
    out[record] = 2 * in[record * kStride];
  }
}

__global__ void one_field_before(const float* in, float* out) { double_field<kFields>(in, out); }
__global__ void one_field_after(const float* in, float* out) { double_field<1>(in, out); }

inline void one_field(const Trial& trial) {
  const std::vector<float> field = digits();
  std::vector<float> records(field.size() * kFields);
  for (size_t i = 0; i < field.size(); ++i) records[i * kFields] = field[i];
  const Array<float> together(kRecords * kFields, records);
  const Array<float> apart(kRecords, field);
  constexpr unsigned kBlocks = kRecords / kRecordsEach / kBlock;
  trial.run(
      kRecords, [&](float* out) { one_field_before<<<kBlocks, kBlock>>>(together.data(), out); },
      [&](float* out) { one_field_after<<<kBlocks, kBlock>>>(apart.data(), out); });
}

__global__ void hidden_division_before(const float* in, float* out) {
  map_quad(in, out, global_id(), [](float x) { return x / (x + 1); });
}

__global__ void hidden_division_after(const float* in, float* out) {
  map_quad(in, out, global_id(), [](float x) { return __fdividef(x, x + 1); });
}

inline void hidden_division(const Trial& trial) {
  trial.map(kStream, kStream, {hidden_division_before, kQuadBlocks},
            {hidden_division_after, kQuadBlocks});
}

__global__ void hidden_conflicts_before(const float* in, float* out) { transpose_tile<2>(in, out); }
__global__ void hidden_conflicts_after(const float* in, float* out) { transpose_tile<1>(in, out); }

inline void hidden_conflicts(const Trial& trial) {
  trial.map(kStream, kStream, {hidden_conflicts_before, kTransposeBlocks},
            {hidden_conflicts_after, kTransposeBlocks});
}

}  // namespace zoo
