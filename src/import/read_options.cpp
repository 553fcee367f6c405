#include "import/read_options.h"

#include <algorithm>

#include "base/memory.h"
#include "base/number_text.h"

namespace ridge::import {
namespace {

/// A sample, its dispatch, and the working columns of joining and analysing them.
constexpr uint64_t kBytesPerDispatch = 200;
/// Columns grow in steps, and the program and the report need room too.
constexpr double kHeadroom = 1.25;
/// Less says too little about the rest, and needs too little to matter.
constexpr uint64_t kBytesKeptBeforeJudging = uint64_t{4} << 20;

}  // namespace

TooLargeError::TooLargeError(uint64_t needed, uint64_t available)
    : InputError("this analysis needs about {} of memory, and {} is available",
                 brief_bytes(static_cast<double>(needed)),
                 brief_bytes(static_cast<double>(available))) {}

void ReadMonitor::advance(const Step& step) {
  const uint64_t read = bytes_read_ += step.file_bytes;
  const uint64_t kept = bytes_kept_ +=
      step.dispatches * kBytesPerDispatch + (step.values + step.wide_values) * sizeof(int32_t);
  const double share_done =
      std::min(1.0, static_cast<double>(read + 1) / static_cast<double>(file_bytes_ + 1));
  if (show_progress_) show_progress_(share_done);
  if (kept < kBytesKeptBeforeJudging) return;

  if (available_ == 0) available_ = available_memory();
  const auto needed = static_cast<uint64_t>(kHeadroom * static_cast<double>(kept) / share_done);
  if (needed > available_) throw TooLargeError(needed, available_);
}

}  // namespace ridge::import
