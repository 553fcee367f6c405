#pragma once

#include "portable.h"

namespace ridge::kernels {

// Only wgmma reaches Hopper's matrix rate. Four warps multiply a 64 x K matrix in registers by a
// K x 128 one in shared memory, where a row of K takes 32 bytes.
inline constexpr unsigned kWarpgroupSize = 128;
inline constexpr unsigned kRows = 64;
inline constexpr unsigned kColumns = 128;
inline constexpr unsigned kDepthBytes = 32;

/// Zeroes the second matrix, and gives the descriptor by which wgmma finds it.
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

// The accumulators are declared in PTX, since as C++ variables each would be an operand of its own.
#define EIGHT(r) r "0, " r "1, " r "2, " r "3, " r "4, " r "5, " r "6, " r "7"
#define ACCUMULATORS                                                                              \
  "{" EIGHT("sa") ", " EIGHT("sb") ", " EIGHT("sc") ", " EIGHT("sd") ", " EIGHT("se") ", " EIGHT( \
      "sf") ", " EIGHT("sg") ", " EIGHT("sh") "}"

#define WGMMA(name, k, types, options)                                                     \
  KERNEL(name) {                                                                           \
    constexpr unsigned kInstructions =                                                     \
        kMatrixOperations * kWarpgroupSize / (2 * kRows * kColumns * k);                   \
    const auto a = operand<Chunk>(tiles);                                                  \
    const unsigned long b = shared_matrix();                                               \
    asm volatile(".reg .b32 sa<8>, sb<8>, sc<8>, sd<8>, se<8>, sf<8>, sg<8>, sh<8>;");     \
    repeat(trips, [&] {                                                                    \
      asm volatile("wgmma.fence.sync.aligned;");                                           \
      _Pragma("unroll") for (unsigned i = 0; i < kInstructions; ++i) {                     \
        asm volatile("wgmma.mma_async.sync.aligned.m64n128k" #k "." types " " ACCUMULATORS \
                     ", {%0, %1, %2, %3}, %4, 1" options ";" ::"r"(a.x),                   \
                     "r"(a.y), "r"(a.z), "r"(a.w), "l"(b));                                \
      }                                                                                    \
      asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;");   \
    });                                                                                    \
    unsigned sum;                                                                          \
    asm volatile("mov.b32 %0, sa0;" : "=r"(sum));                                          \
    keep(buffer, sum);                                                                     \
  }

WGMMA(matrix_tf32, 8, "f32.tf32.tf32", ", 1, 1")
WGMMA(matrix_fp16, 16, "f32.f16.f16", ", 1, 1, 0")
WGMMA(matrix_bf16, 16, "f32.bf16.bf16", ", 1, 1, 0")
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
