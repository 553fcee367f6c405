#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "collect/gpu_library.h"

namespace ridge::kernels {

struct Vendor;

/// A kernel with its arguments.
struct Launch {
  void* function = nullptr;
  uint32_t workgroups = 0;
  uint32_t tiles = 0;
  uint32_t trips = 1;
};

/// One GPU of either vendor, with Ridge's kernels loaded. What it takes is freed when the process
/// ends. Every failure is an InputError.
class Gpu {
 public:
  Gpu(std::string_view arch, int number);

  /// Null if this chip has no such kernel.
  void* find_kernel(const char* name) const;
  /// "0000:c1:00.0".
  std::string pci_address() const;
  uint64_t free_bytes() const;

  /// Makes the zeroed buffer that every kernel is given.
  void allocate(uint64_t bytes);
  /// Runs `count` dispatches back to back, and gives the nanoseconds that each took.
  std::vector<double> time(Launch launch, size_t count);

 private:
  /// `function` is without the vendor's prefix.
  template <class... Args>
  void call(std::string_view function, Args... args) const;
  void select();

  const Vendor& vendor_;
  collect::GpuLibrary library_;
  int device_ = 0;
  void* module_ = nullptr;
  void* buffer_ = nullptr;
  std::vector<void*> events_;
};

}  // namespace ridge::kernels
