#include "analysis/timeline/host_calls.h"

#include <tbb/parallel_sort.h>

#include <limits>
#include <optional>
#include <tuple>
#include <utility>

#include "base/glob.h"

namespace ridge::analysis {
namespace {

CallKind kind_of(const std::string& function, const TimelineDefinitions& definitions) {
  for (const auto& [kind, globs] : definitions.calls) {
    if (matches_any_glob(globs, function)) return enum_named<CallKind>(kind).value();
  }
  return CallKind::kOther;
}

bool drives_gpu(std::optional<CallKind> kind) {
  return kind && kind != CallKind::kAllocation && kind != CallKind::kOther;
}

/// Sorts the calls, and leaves of each what no earlier one covers.
void keep_outermost(std::vector<HostCalls::Call>& calls) {
  tbb::parallel_sort(calls, [](const HostCalls::Call& a, const HostCalls::Call& b) {
    return std::tie(a.start, b.end, a.name) < std::tie(b.start, a.end, b.name);
  });
  size_t kept = 0;
  int64_t covered = std::numeric_limits<int64_t>::min();
  for (const HostCalls::Call& call : calls) {
    if (call.end <= covered) continue;
    const int64_t start = std::max(call.start, std::exchange(covered, call.end));
    calls[kept] = call;
    calls[kept++].start = start;
  }
  calls.resize(kept);
}

}  // namespace

HostCalls::HostCalls(const Timeline& timeline, const TimelineDefinitions& definitions)
    : by_thread_(timeline.threads.size()) {
  std::vector<size_t> counts(by_thread_.size());
  for (const Timeline::Span& call : timeline.calls) ++counts[call.thread];
  for (size_t i = 0; i < counts.size(); ++i) by_thread_[i].reserve(counts[i]);

  std::vector<std::optional<CallKind>> kinds(timeline.names.size());
  for (const Timeline::Span& call : timeline.calls) {
    std::optional<CallKind>& kind = kinds[call.name];
    if (!kind) kind = kind_of(timeline.names[call.name], definitions);
    by_thread_[call.thread].emplace_back(Period{call.start, call.end}, call.name, *kind);
  }
  for (std::vector<Call>& calls : by_thread_) keep_outermost(calls);

  // With only a library's calls, such as RCCL's, time in the runtime would pass for the program's.
  if (std::ranges::any_of(kinds, drives_gpu)) {
    main_thread_ = static_cast<uint32_t>(std::ranges::max_element(counts) - counts.begin());
  }
}

}  // namespace ridge::analysis
