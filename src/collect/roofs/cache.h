#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/io/descriptor.h"
#include "base/io/file.h"
#include "model/device.h"

namespace ridge::collect::roofs {

/// Measuring roofs takes seconds, so a CacheEntry keeps one GPU's results in a file. A change to
/// anything that bears on them, the kernels included, leads to another file.
class CacheEntry {
 public:
  CacheEntry(const Device& device, int64_t number);

  /// Gives nothing if there are no results.
  std::string read() const;
  /// Throws an InputError if the cache cannot be written.
  void write(std::string_view results) const;

 private:
  /// The file starts with this, which says what the rest was measured on.
  std::string key_;
  fs::path path_;
};

/// A BenchmarkLock waits until no other Ridge of this user is benchmarking here, and keeps others
/// waiting while it lives. One serves all GPUs, because partitions share their memory.
class BenchmarkLock {
 public:
  BenchmarkLock();

 private:
  Descriptor descriptor_;
};

}  // namespace ridge::collect::roofs
