#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/io/descriptor.h"
#include "base/io/file.h"
#include "model/device.h"

namespace ridge::collect::roofs {

/// The file in which the user's cache keeps one GPU's results. A change to anything that bears on
/// them, the kernels included, leads to another file.
class CacheEntry {
 public:
  CacheEntry(const Device& device, int64_t number);

  /// Empty if there are none.
  std::string read() const;
  /// Throws an InputError if the cache cannot be written.
  void write(std::string_view results) const;

 private:
  /// The start of the file, which says what the rest was measured on.
  std::string key_;
  fs::path path_;
};

/// Waits until no other Ridge of this user is benchmarking on this machine, and keeps the others
/// waiting while it lives. One for all GPUs, because partitions share their memory.
class BenchmarkLock {
 public:
  BenchmarkLock();

 private:
  Descriptor descriptor_;
};

}  // namespace ridge::collect::roofs
