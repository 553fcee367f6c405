#include "import/runs/dispatch_times.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/statistics.h"
#include "base/text.h"

namespace ridge::import {

void DispatchTimes::add(const Run& run, const SampleTable& table,
                        const std::vector<uint32_t>& dispatches, Recording& recording) {
  if (run.role == Run::Role::kSupplement) return;
  for (size_t row = 0; row < dispatches.size(); ++row) {
    if (dispatches[row] == kNoRow) continue;
    const double duration = table.samples[row].dispatch.duration;
    if (!(duration > 0)) {
      if (duration != kRefuted) faults_.try_emplace(dispatches[row], Fault{duration, run.name});
    } else if (run.role == Run::Role::kTiming) {
      // The first timing run gave the start, so a second must not change the end.
      double& reported = recording.dispatches[dispatches[row]].duration;
      if (std::isnan(reported)) reported = duration;
    } else {
      counted_times_.emplace_back(dispatches[row], duration);
    }
  }
}

void DispatchTimes::settle(Recording& recording) {
  std::ranges::sort(counted_times_);
  std::vector<double> times;
  for (auto entry = counted_times_.begin(); entry != counted_times_.end();) {
    const uint32_t index = entry->first;
    for (times.clear(); entry != counted_times_.end() && entry->first == index; ++entry) {
      times.push_back(entry->second);
    }
    double& duration = recording.dispatches[index].duration;
    if (std::isnan(duration)) duration = median_in_place(times);
  }
  std::erase_if(faults_, [&](const auto& fault) {
    return !std::isnan(recording.dispatches[fault.first].duration);
  });
  if (faults_.empty()) return;
  const auto& [duration, file] = faults_.begin()->second;
  std::string_view cause = "absent, or rounded or grouped as by a spreadsheet";
  if (duration == 0) cause = "equal at start and end";
  if (duration < 0) cause = "earlier at the end than at the start";
  recording.notes.push_back(
      {NoteCode::no_times,
       fmt::format("The timestamps of {} of {} are {} in {}. They have no time, and rates leave "
                   "them out; their counts are kept.",
                   faults_.size(), count_of(recording.dispatches.size(), "dispatch"), cause,
                   file)});
}

}  // namespace ridge::import
