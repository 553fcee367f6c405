#pragma once

// The little that differs between the vendors. No header of ROCm or CUDA is used, so that clang
// alone builds the kernels.

#include "../amounts.h"

#define DEVICE __attribute__((device, always_inline)) inline
#define SHARED __attribute__((shared))

#ifdef __AMDGCN__
#define WORKGROUP_LIMIT amdgpu_flat_work_group_size(kWorkgroupSize, kWorkgroupSize)
#else
#define WORKGROUP_LIMIT launch_bounds(kWorkgroupSize)
#endif

// All kernels take the same arguments. Arithmetic kernels get 0 for `tiles`, and make their
// operands from it so that the compiler cannot know them.
#define KERNEL(name)                                                                           \
  extern "C" __attribute__((global, WORKGROUP_LIMIT)) void name(Chunk* buffer, unsigned tiles, \
                                                                unsigned trips)

namespace ridge::kernels {

template <class T, int kLanes>
using Vector = T __attribute__((ext_vector_type(kLanes)));

using Chunk = Vector<unsigned, kAccessBytes / sizeof(unsigned)>;

#ifdef __AMDGCN__
DEVICE unsigned thread_id() { return __builtin_amdgcn_workitem_id_x(); }
DEVICE unsigned workgroup_id() { return __builtin_amdgcn_workgroup_id_x(); }
#else
DEVICE unsigned thread_id() { return __nvvm_read_ptx_sreg_tid_x(); }
DEVICE unsigned workgroup_id() { return __nvvm_read_ptx_sreg_ctaid_x(); }
#endif

template <class T>
struct Words {
  unsigned items[sizeof(T) / sizeof(unsigned)];
};

/// Zero if `seed` is. To the compiler it differs from thread to thread and from word to word, which
/// rules out the scalar unit and the slower instructions that repeat one half of a register.
template <class T>
DEVICE T operand(unsigned seed) {
  Words<T> words;
  for (unsigned& word : words.items) word = seed *= thread_id();
  return __builtin_bit_cast(T, words);
}

/// The loop of every kernel. It is never unrolled, so that a disassembly shows one turn.
template <class Turn>
DEVICE void repeat(unsigned trips, Turn turn) {
#pragma nounroll
  do {
    [[clang::always_inline]] turn();
  } while (--trips != 0);
}

/// Keeps the work behind a value from being optimised away, by a store that does not happen.
template <class T>
DEVICE void keep(Chunk* buffer, const T& value) {
  constexpr unsigned kNeverSeen = 0x9E3779B9;
  unsigned folded = 0;
  for (const unsigned word : __builtin_bit_cast(Words<T>, value).items) folded ^= word;
  if (folded == kNeverSeen) buffer->x = folded;
}

}  // namespace ridge::kernels
