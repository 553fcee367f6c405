// These types tell a reader which counters to keep, and watch its progress and its memory.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <string_view>

#include "base/error.h"
#include "model/device.h"

namespace ridge::import {

/// Whether a counter of this name is worth keeping in memory.
using CounterFilter = std::function<bool(std::string_view name)>;

/// Reading would need more memory than there is.
class TooLargeError : public InputError {
 public:
  TooLargeError(uint64_t needed, uint64_t available);
};

/// Watches the reading of one recording: reports progress, and stops early what cannot fit.
class ReadMonitor {
 public:
  using ShowProgress = std::function<void(double share_done)>;

  ReadMonitor(uint64_t file_bytes, ShowProgress show_progress)
      : file_bytes_(file_bytes), show_progress_(std::move(show_progress)) {}

  /// What a reader has just done with some bytes of a file.
  struct Step {
    uint64_t file_bytes = 0;
    uint64_t dispatches = 0;
    /// Counter values kept, and how many of them need 64 bits.
    uint64_t values = 0;
    uint64_t wide_values = 0;
  };

  /// Any thread may call this. Throws a TooLargeError.
  void advance(const Step& step);

 private:
  uint64_t file_bytes_;
  ShowProgress show_progress_;
  std::atomic<uint64_t> available_ = 0;
  std::atomic<uint64_t> bytes_read_ = 0;
  std::atomic<uint64_t> bytes_kept_ = 0;
};

struct ReadOptions {
  /// Given the device, says which counters to keep. Unset, all are kept.
  std::function<CounterFilter(const Device&)> choose_counters;
  ReadMonitor::ShowProgress show_progress;

  CounterFilter filter_for(const Device& device) const {
    if (choose_counters) return choose_counters(device);
    return [](std::string_view) { return true; };
  }
};

/// What the reader of one file needs.
struct ReadContext {
  CounterFilter keeps;
  ReadMonitor& monitor;
};

}  // namespace ridge::import
