#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <tuple>

#include "base/ranges.h"
#include "base/text.h"
#include "import/rocprofv3/raw_file.h"
#include "import/tables/dispatch_columns.h"
#include "import/trace/perfetto_events.h"
#include "import/trace/perfetto_schema.h"
#include "import/trace/trace.h"

namespace ridge::import {
namespace {

/// What an argument of an event tells.
enum Role : int {
  kOther,
  kStart,
  kEnd,
  kThread,
  kCorrelation,
  kStream,
  kQueue,
  kQueueLabel,
  kAgent,
  kAgentType,
  kSource,
  kDestination,
  kBytes,
  kDispatch,
  kGrid,
  kWorkgroup,
  kLds,
  kScratch,
  kVgprs,
  kAgprs,
  kSgprs,
  kRoles,
};

constexpr auto kRoleOfName = std::to_array<std::pair<std::string_view, Role>>({
    {"begin_ns", kStart},
    {"end_ns", kEnd},
    {"tid", kThread},
    {"corr_id", kCorrelation},
    {"stream_id", kStream},
    {"queue_id", kQueue},
    {"queue", kQueueLabel},
    {"agent", kAgent},
    {"agent_type", kAgentType},
    {"src_agent", kSource},
    {"dst_agent", kDestination},
    {"copy_bytes", kBytes},
    {"dispatch_id", kDispatch},
    {"grid_size", kGrid},
    {"workgroup_size", kWorkgroup},
    {"lds_block_size", kLds},
    {"group_segment_size", kLds},
    {"scratch_size", kScratch},
    {"private_segment_size", kScratch},
    {"vgpr_count", kVgprs},
    {"accum_vgpr_count", kAgprs},
    {"sgpr_count", kSgprs},
});

constexpr auto kSpanCategories = std::to_array<std::string_view>(
    {"hip_api", "hsa_api", "rccl_api", perfetto::kRangeCategory, perfetto::kCallCategory});

int role_of(std::string_view argument) {
  const auto* known = std::ranges::find(kRoleOfName, to_lower(argument),
                                        [](const auto& entry) { return entry.first; });
  return known == kRoleOfName.end() ? kOther : known->second;
}

/// Some numbers come as text: "Agent-2", "512 (x=256, y=2, z=1)".
int64_t number_of(const PerfettoEvent::Argument& argument) {
  if (const auto* number = std::get_if<int64_t>(&argument.value)) {
    return std::max(*number, kUnknown);
  }
  const auto* text = std::get_if<std::string_view>(&argument.value);
  if (text == nullptr || argument.role == kOther) return kUnknown;
  return agent_number(text->substr(0, text->find(" ("))).value_or(kUnknown);
}

/// rocprofv3 gives no ids. Correlation ids are in the order of launch, so they stand in until now.
void number_dispatches(std::vector<Sample>& samples) {
  std::vector<Sample*> order(samples.size());
  std::iota(order.begin(), order.end(), samples.data());
  std::ranges::stable_sort(order, {}, [](const Sample* sample) {
    return std::tie(sample->process, sample->dispatch.id, sample->dispatch.start);
  });
  for (size_t i = 0; i < order.size(); ++i) {
    const bool is_first = i == 0 || order[i - 1]->process != order[i]->process;
    order[i]->dispatch.id = is_first ? 1 : order[i - 1]->dispatch.id + 1;
  }
}

class PerfettoTraceReader {
 public:
  explicit PerfettoTraceReader(const fs::path& path) : path_(path) {}

  RawFile read(ReadMonitor& monitor) && {
    const PerfettoEnd end = read_perfetto_events(
        path_,
        {.classify = role_of,
         .on_event = [this](const PerfettoEvent& event) { add(event); },
         .on_progress = [&](uint64_t file_bytes) { monitor.advance(trace_.growth(file_bytes)); }});
    Run& run = file_.trace.emplace(std::move(trace_).finish().link(path_.filename()));
    if (end.is_cut_short) note_cut_short(file_, path_);
    if (end.lost_events) {
      run.notes.push_back(
          {NoteCode::events_lost,
           fmt::format("{} lacks events, because the buffer of its writer was full. Raise "
                       "rocprofv3's --perfetto-buffer-size.",
                       run.name)});
    }
    if (!has_dispatch_ids_) number_dispatches(run.tables.front().samples);
    if (has_counters_) {
      drop_timeline(run);
      run.notes.push_back(
          {NoteCode::counters_not_read,
           fmt::format("{} is of a counting run, so it gives no timeline. Its counters are "
                       "read only from rocpd, JSON or CSV.",
                       run.name)});
    }
    return std::move(file_);
  }

 private:
  void add(const PerfettoEvent& event) {
    numbers_.fill(kUnknown);
    for (const auto& argument : event.arguments) numbers_[argument.role] = number_of(argument);
    const Occurrence at{event.pid, numbers_[kCorrelation], numbers_[kStart], numbers_[kEnd]};
    if (event.category == perfetto::kKernelCategory) {
      add_kernel(event, at);
    } else if (event.category == perfetto::kCopyCategory) {
      trace_.add(TracedCopy{at, copy_kind_named(event.name), numbers_[kSource],
                            numbers_[kDestination], numbers_[kStream], numbers_[kQueue],
                            numbers_[kBytes]});
    } else if (contains(kSpanCategories, event.category)) {
      trace_.add(TracedSpan{at, numbers_[kThread], event.category, event.name});
    } else if (event.category == perfetto::kDeviceCategory) {
      add_device(event);
    }
  }

  void add_kernel(const PerfettoEvent& event, const Occurrence& at) {
    int64_t queue = numbers_[kQueue] == kUnknown ? numbers_[kQueueLabel] : numbers_[kQueue];
    for (const auto& argument : event.arguments) {
      has_counters_ |= std::holds_alternative<double>(argument.value);
      // The release that added this argument also began to count queues from 0.
      if (argument.role == kAgentType && queue != kUnknown && queue < INT64_MAX) ++queue;
    }
    has_dispatch_ids_ &= numbers_[kDispatch] != kUnknown;
    const bool is_timed = at.start >= 0 && at.end >= 0;
    trace_.add(TracedKernel{
        {.process = at.process,
         .id = has_dispatch_ids_ ? numbers_[kDispatch] : at.correlation,
         .gpu = std::max<int64_t>(numbers_[kAgent], 0),
         .kernel = std::string(event.name),
         .launch = {numbers_[kGrid], numbers_[kWorkgroup], numbers_[kLds], numbers_[kScratch],
                    numbers_[kVgprs], numbers_[kAgprs], numbers_[kSgprs]},
         .start = at.start,
         .duration = is_timed ? static_cast<double>(at.end - at.start) : kAbsent},
        at.correlation,
        numbers_[kStream],
        queue});
  }

  void add_device(const PerfettoEvent& event) {
    Device& device =
        file_.agents[0] = {.source = path_.filename(), .arch = std::string(event.name)};
    for (const auto& [name, role, value] : event.arguments) {
      if (const auto* model = std::get_if<std::string_view>(&value)) device.model = *model;
      const auto* fact = std::get_if<double>(&value);
      if (fact != nullptr && *fact > 0 && std::isfinite(*fact)) device.facts.emplace(name, *fact);
    }
  }

  const fs::path& path_;
  RawFile file_;
  TraceBuilder trace_;
  std::array<int64_t, kRoles> numbers_{};
  bool has_dispatch_ids_ = true;
  bool has_counters_ = false;
};

}  // namespace

RawFile read_perfetto_trace(const fs::path& path, ReadMonitor& monitor) {
  return PerfettoTraceReader(path).read(monitor);
}

}  // namespace ridge::import
