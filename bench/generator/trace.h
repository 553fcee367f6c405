#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/io/file.h"
#include "data_set.h"

namespace ridge::bench {

// The dispatches of the first pass as one of rocprofv3's traces. Each has a call that launches it,
// and each hundred are a marker range that ends with a copy.

void write_trace_csv(const DataSet& data, const fs::path& folder);
void write_trace_json(const DataSet& data, const fs::path& folder);
void write_trace_rocpd(const DataSet& data, const fs::path& folder);

// What the three formats share.

struct Event {
  enum class Kind { kKernel, kCall, kCopy, kRange };

  Kind kind = Kind::kKernel;
  size_t correlation = 0;
  int64_t start = 0;
  int64_t end = 0;
  /// For a call, an index of kFunctions.
  size_t function = 0;
};

inline constexpr auto kFunctions =
    std::to_array<std::string_view>({"hipLaunchKernel", "hipMemcpy"});
inline constexpr std::string_view kRangeText = "synthetic step";
inline constexpr std::string_view kCopyName = "MEMORY_COPY_DEVICE_TO_HOST";
inline constexpr int kCopyBytes = 4096;

/// The events of one kind that go with a dispatch.
std::vector<Event> events_of(const DataSet& data, size_t dispatch, Event::Kind kind);

}  // namespace ridge::bench
