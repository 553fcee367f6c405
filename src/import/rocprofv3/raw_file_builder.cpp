#include "import/rocprofv3/raw_file_builder.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/text.h"

namespace ridge::import {

RawFileBuilder::RawFileBuilder(const fs::path& path, const ReadContext& context)
    : path_(path), context_(context), runs_(path.filename()) {}

void RawFileBuilder::add_gpu(int64_t agent, int64_t number, Device device) {
  gpu_of_agent_[agent] = number;
  const Device& known = agents_.try_emplace(number, device).first->second;
  if (known.arch != device.arch || known.facts != device.facts) {
    throw InputError("{} merges machines with different GPUs; analyse their own files instead",
                     path_.native());
  }
}

RawFileBuilder::CounterSlot RawFileBuilder::counter(std::string_view name) {
  if (name.empty()) throw InputError("{} is damaged: a counter has no name", path_.native());
  if (!context_.keeps(name)) return std::nullopt;
  const uint32_t counter = runs_.counter(name);
  if (counter >= sum_of_counter_.size()) sum_of_counter_.resize(counter + 1, kNoRow);
  return counter;
}

void RawFileBuilder::average_passes(const std::map<uint32_t, size_t>& passes_of_counter,
                                    bool had_every_pass) {
  std::vector<Reading> means;
  for (const Reading& sum : sums_) {
    const auto found = passes_of_counter.find(sum.counter);
    const size_t passes = found == passes_of_counter.end() ? 1 : found->second;
    // A dispatch that rocprofv3 declined to replay does not show how often it read such a counter.
    if (had_every_pass || passes == 1) {
      means.push_back({sum.counter, sum.value / static_cast<double>(passes)});
    }
    sum_of_counter_[sum.counter] = kNoRow;
  }
  sums_ = std::move(means);
}

void RawFileBuilder::add_dispatch(const RawDispatch& dispatch, const KernelSymbol& kernel) {
  for (Reading& sum : sums_) {
    sum_of_counter_[sum.counter] = kNoRow;
    if (!std::isfinite(sum.value)) {
      sum.value = kAbsent;
      ++unreadable_values_;
    }
    unreported_.wide_values += sum.value > std::numeric_limits<int32_t>::max() ? 1 : 0;
  }
  DispatchRecord record = describe(dispatch, kernel);
  record.queue = 0;  // Counting lets one dispatch run at a time, as if the GPU had one queue.
  runs_.add(record, sums_);
  has_counters_ = true;
  ++unreported_.dispatches;
  unreported_.values += sums_.size();
  sums_.clear();
}

Sample RawFileBuilder::execution_of(const RawDispatch& dispatch) const {
  if (dispatch.id < 0) throw InputError("{} is damaged: a dispatch has no id", path_.native());
  const bool is_timed = dispatch.start >= 0 && dispatch.end >= 0;
  return {dispatch.process,
          {.id = dispatch.id,
           .start = std::max(dispatch.start, kUnknown),
           .duration = is_timed ? static_cast<double>(dispatch.end - dispatch.start) : kAbsent}};
}

DispatchRecord RawFileBuilder::describe(const RawDispatch& dispatch,
                                        const KernelSymbol& kernel) const {
  const Dispatch times = execution_of(dispatch).dispatch;
  return {.process = dispatch.process,
          .id = dispatch.id,
          .gpu = look_up(gpu_of_agent_, dispatch.agent, "GPU"),
          .kernel = kernel.name,
          .launch = {.grid = volume(dispatch.grid),
                     .workgroup = volume(dispatch.workgroup),
                     .lds = std::max(dispatch.lds, kUnknown),
                     .scratch = std::max(dispatch.scratch, kUnknown),
                     .vgprs = std::max(kernel.vgprs, kUnknown),
                     .agprs = std::max(kernel.agprs, kUnknown),
                     .sgprs = std::max(kernel.sgprs, kUnknown)},
          .start = times.start,
          .duration = times.duration};
}

int64_t RawFileBuilder::gpu_number(int64_t agent) const {
  const auto found = gpu_of_agent_.find(agent);
  return found == gpu_of_agent_.end() ? kUnknown : found->second;
}

void RawFileBuilder::refuse_undescribed(std::string_view kind) const {
  throw InputError("{} is damaged or reordered: a record names a {} that has not been described",
                   path_.native(), kind);
}

void RawFileBuilder::report_progress(uint64_t file_bytes) {
  unreported_.file_bytes = file_bytes - std::exchange(file_bytes_reported_, file_bytes);
  context_.monitor.advance(std::exchange(unreported_, {}));
}

RawFile RawFileBuilder::finish() && {
  RawFile file{std::move(runs_).finish(), std::move(agents_)};
  if (unreadable_values_ > 0) {
    file.runs.front().notes.push_back(
        {NoteCode::unreadable_cells,
         fmt::format("{}: left out {} with an instance that is not a count.",
                     path_.filename().native(), count_of(unreadable_values_, "value"))});
  }
  return file;
}

}  // namespace ridge::import
