#pragma once

// The little of HIP or CUDA that the zoo needs.

#ifdef __HIP__
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
#else
#include <cuda_runtime.h>
#define GPU(name) cuda##name
#endif

#include <algorithm>
#include <cstddef>
#include <stdexcept>
#include <vector>

namespace zoo {

inline void check(GPU(Error_t) status) {
  if (status != GPU(Success)) throw std::runtime_error(GPU(GetErrorString)(status));
}

inline int compute_units() {
#ifdef __HIP__
  constexpr auto kAttribute = hipDeviceAttributeMultiprocessorCount;
#else
  constexpr auto kAttribute = cudaDevAttrMultiProcessorCount;
#endif
  int count = 0;
  check(GPU(DeviceGetAttribute)(&count, kAttribute, 0));
  return count;
}

/// An array in the GPU's memory. It is filled by copies, so that a profile shows only the pairs.
template <class T>
class Array {
 public:
  /// Of zeros.
  explicit Array(size_t size) : size_(size) {
    check(GPU(Malloc)(&data_, size * sizeof(T)));
    check(GPU(Memset)(data_, 0, size * sizeof(T)));
  }

  /// Of `pattern`, repeated as often as it fits.
  Array(size_t size, const std::vector<T>& pattern) : Array(size) {
    size_t filled = std::min(size, pattern.size());
    check(GPU(Memcpy)(data_, pattern.data(), filled * sizeof(T), GPU(MemcpyHostToDevice)));
    for (; filled < size; filled *= 2) {
      const size_t bytes = std::min(filled, size - filled) * sizeof(T);
      check(GPU(Memcpy)(data_ + filled, data_, bytes, GPU(MemcpyDeviceToDevice)));
    }
  }

  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;
  ~Array() { static_cast<void>(GPU(Free)(data_)); }

  size_t size() const { return size_; }
  T* data() const { return data_; }

  /// Replaces `part` with at most `count` elements from `first` on.
  void read(size_t first, size_t count, std::vector<T>& part) const {
    part.resize(std::min(count, size_ - first));
    check(
        GPU(Memcpy)(part.data(), data_ + first, part.size() * sizeof(T), GPU(MemcpyDeviceToHost)));
  }

 private:
  size_t size_;
  T* data_ = nullptr;
};

__device__ inline unsigned global_id() { return blockIdx.x * blockDim.x + threadIdx.x; }

/// For accesses of 16 bytes.
__device__ inline const float4* quads(const float* values) {
  return reinterpret_cast<const float4*>(values);
}
__device__ inline float4* quads(float* values) { return reinterpret_cast<float4*>(values); }

/// Applies `function` to four values, with one load and one store.
template <class Function>
__device__ void map_quad(const float* in, float* out, unsigned index, Function function) {
  const float4 x = quads(in)[index];
  quads(out)[index] = make_float4(function(x.x), function(x.y), function(x.z), function(x.w));
}

/// a * x + y
__device__ inline float4 multiply_add(float a, float4 x, float4 y) {
  return make_float4(a * x.x + y.x, a * x.y + y.y, a * x.z + y.z, a * x.w + y.w);
}

}  // namespace zoo
