#pragma once

#include "portable.h"

namespace ridge::kernels {

// Only wgmma reaches Hopper's matrix rate. Four warps multiply a 64 x K matrix by a K x 128 one.
// Both lie in shared memory, where a row of K takes 32 bytes.
inline constexpr unsigned kWarpgroupSize = 128;
inline constexpr unsigned kRows = 64;
inline constexpr unsigned kColumns = 128;
inline constexpr unsigned kDepthBytes = 32;

/// Zeroes room for either matrix, and gives the descriptor by which wgmma finds it.
DEVICE unsigned long shared_matrix() {
  static_assert(kColumns * kDepthBytes == kTileBytes);
  SHARED __attribute__((aligned(128))) Chunk storage[kWorkgroupSize];
  storage[thread_id()] = 0;
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  __syncthreads();
  // It is made of blocks of 8 x 16 bytes. The fields are in units of 16 bytes.
  constexpr unsigned long kNextBlockInDepth = 128 / 16;
  constexpr unsigned long kNextBlockInColumns = 256 / 16;
  constexpr unsigned long kAddressMask = 0x3FFFF;
  unsigned long address;
  asm("cvta.to.shared.u64 %0, %1;" : "=l"(address) : "l"(storage));
  return (address & kAddressMask) / 16 | kNextBlockInDepth << 16 | kNextBlockInColumns << 32;
}

// The 64 accumulators are declared in PTX, since as C++ variables each would be an operand.
// clang-format off
#define EIGHT(item, gap, r) \
  item(r##0) gap item(r##1) gap item(r##2) gap item(r##3) gap \
  item(r##4) gap item(r##5) gap item(r##6) gap item(r##7)
#define EACH_SUM(item, gap) \
  EIGHT(item, gap, sum0) gap EIGHT(item, gap, sum1) gap EIGHT(item, gap, sum2) gap \
  EIGHT(item, gap, sum3) gap EIGHT(item, gap, sum4) gap EIGHT(item, gap, sum5) gap \
  EIGHT(item, gap, sum6) gap EIGHT(item, gap, sum7)
#define NAME(r) #r
#define DECLARE_ZERO(r) ".reg .b32 " #r "; mov.b32 " #r ", 0;"
// clang-format on

template <unsigned kDepth, class Instruction>
DEVICE void multiply(Chunk* buffer, unsigned trips, Instruction instruction) {
  constexpr unsigned kInstructions =
      kMatrixOperations * kWarpgroupSize / (2 * kRows * kColumns * kDepth);
  const unsigned long matrix = shared_matrix();
  asm volatile(EACH_SUM(DECLARE_ZERO, "\n"));
  repeat(trips, [&] {
    asm volatile("wgmma.fence.sync.aligned;");
#pragma unroll
    for (unsigned i = 0; i < kInstructions; ++i) instruction(matrix);
    asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;");
  });
  unsigned sum;
  asm volatile("mov.b32 %0, sum00;" : "=r"(sum));
  keep(buffer, sum);
}

#define WGMMA(name, k, types, options)                                  \
  KERNEL(name) {                                                        \
    multiply<k>(buffer, trips, [](unsigned long matrix) {               \
      asm volatile("wgmma.mma_async.sync.aligned.m64n128k" #k "." types \
                   " {" EACH_SUM(NAME, ", ") "}, %0, %0, 1" options ";" \
                   :                                                    \
                   : "l"(matrix));                                      \
    });                                                                 \
  }

// The options neither negate nor transpose a matrix. Not every type takes them.
WGMMA(matrix_tf32, 8, "f32.tf32.tf32", ", 1, 1")
WGMMA(matrix_fp16, 16, "f32.f16.f16", ", 1, 1, 0, 0")
WGMMA(matrix_bf16, 16, "f32.bf16.bf16", ", 1, 1, 0, 0")
WGMMA(matrix_fp8, 32, "f32.e4m3.e4m3", ", 1, 1")
WGMMA(matrix_int8, 32, "s32.s8.s8", "")

// wgmma has no FP64, which one warp multiplies at a time.
KERNEL(matrix_fp64) {
  constexpr unsigned kWarpSize = 32;
  constexpr unsigned kInstructions = kMatrixOperations * kWarpSize / (2 * 16 * 8 * 8);
  using Double4 = Vector<double, 4>;
  const auto a = operand<Double4>(tiles);
  Double4 sums[] = {operand<Double4>(2 * tiles), operand<Double4>(3 * tiles)};
  repeat(trips, [&] {
#pragma unroll
    for (unsigned i = 0; i < kInstructions; ++i) {
      auto& sum = sums[i % 2];
      asm volatile(
          "mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
          "{%4, %5}, {%0, %1, %2, %3};"
          : "+d"(sum.x), "+d"(sum.y), "+d"(sum.z), "+d"(sum.w)
          : "d"(a.x), "d"(a.y), "d"(a.z), "d"(a.w));
    }
  });
  keep(buffer, sums);
}

}  // namespace ridge::kernels
