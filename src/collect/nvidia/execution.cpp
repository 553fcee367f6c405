#include "collect/nvidia/execution.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "collect/nvidia/variants.h"

namespace ridge::collect::nvidia {
namespace {

std::map<std::string, double> values_of(const protocol::Counted& counted, const ProcessLog& log) {
  const auto values = log.values.find(counted.call);
  const auto names = log.passes.find(counted.pass);
  if (values == log.values.end() || names == log.passes.end()) return {};
  std::map<std::string, double> named;
  for (size_t i = 0; i < std::min(values->second.size(), names->second.size()); ++i) {
    if (std::isfinite(values->second[i])) named[names->second[i]] = values->second[i];
  }
  return named;
}

/// Filling an H100's L2 takes about half of this. A dispatch that differs more did other work.
constexpr double kColdCachesAddNs = 40'000;

class ExecutionBuilder {
 public:
  ExecutionBuilder(const Variants& variants, std::span<const Gpu> gpus, Shapes shapes)
      : variants_(variants), gpus_(gpus), execution_{.shapes = std::move(shapes)} {}

  Execution build(std::span<const ProcessLog> logs) && {
    for (int64_t process = 0; const ProcessLog& log : logs) {
      known_shapes_.clear();
      execution_.passes.insert(log.passes.begin(), log.passes.end());
      for (const protocol::Dispatch& record : log.dispatches) add(record, process, log);
      ++process;
    }
    return std::move(execution_);
  }

 private:
  void add(const protocol::Dispatch& record, int64_t process, const ProcessLog& log) {
    const size_t index = execution_.samples.size();
    Dispatch dispatch{.id = static_cast<int64_t>(index), .shape = shape_of(record, log)};
    if (record.start_ns != 0 && record.end_ns > record.start_ns) {
      dispatch.start = static_cast<int64_t>(record.start_ns);
      const auto traced = static_cast<double>(record.end_ns - record.start_ns);
      const auto usual = log.usual_ns.find(record.call);
      if (usual != log.usual_ns.end() && std::abs(traced - usual->second) <= kColdCachesAddNs) {
        execution_.rehearsed[index] = usual->second;
      } else {
        dispatch.duration = traced;
      }
    }
    execution_.samples.push_back({process, dispatch});
    if (!record.in_graph) execution_.direct_shapes.insert(dispatch.shape);

    const auto found = log.counted.find(record.call);
    if (found == log.counted.end()) return;
    const protocol::Counted& counted = found->second;
    // A series is known by its first dispatch.
    int64_t series = dispatch.id;
    if (counted.pass != protocol::kEveryPass) {
      series = series_.try_emplace({process, counted.context, counted.site}, series).first->second;
    }
    execution_.turns.push_back({index, counted.pass, series, values_of(counted, log)});
  }

  uint32_t shape_of(const protocol::Dispatch& record, const ProcessLog& log) {
    const auto [known, added] = known_shapes_.try_emplace({record.kernel, record.gpu, record.blocks,
                                                           record.threads_per_block,
                                                           record.shared_bytes, record.registers});
    if (!added) return known->second;
    return known->second = execution_.shapes.intern(demangled(log.text(record.kernel)),
                                                    gpu_number(record.gpu, log, gpus_),
                                                    variants_.describe(record, log));
  }

  const Variants& variants_;
  std::span<const Gpu> gpus_;
  Execution execution_;
  /// Of the current process. Spares each dispatch the handling of a long name.
  std::map<std::array<uint64_t, 6>, uint32_t> known_shapes_;
  std::map<std::tuple<int64_t, uint32_t, uint32_t>, int64_t> series_;
};

/// `again` numbers its shapes as `first` does.
void adopt_turns(Execution again, bool is_one_pass, Execution& first) {
  std::vector<std::vector<size_t>> dispatches_of_shape(again.shapes.size());
  for (size_t index = 0; const import::Sample& sample : first.samples) {
    dispatches_of_shape[sample.dispatch.shape].push_back(index++);
  }
  std::vector<size_t> seen(again.shapes.size());
  std::vector<size_t> nth;
  for (const import::Sample& sample : again.samples) nth.push_back(seen[sample.dispatch.shape]++);

  for (Turn& turn : again.turns) {
    const std::vector<size_t>& known =
        dispatches_of_shape[again.samples[turn.sample].dispatch.shape];
    if (nth[turn.sample] >= known.size()) continue;
    turn.sample = known[nth[turn.sample]];
    if (is_one_pass) {
      turn.series = static_cast<int64_t>(turn.sample);
    } else {
      turn.series += static_cast<int64_t>(first.samples.size());
      std::erase_if(first.turns, [&](const Turn& old) { return old.sample == turn.sample; });
    }
    first.turns.push_back(std::move(turn));
  }
  first.passes.merge(again.passes);
}

void adopt_times(const Execution& again, Execution& first) {
  for (const import::Sample& sample : again.samples) {
    const Dispatch& dispatch = sample.dispatch;
    if (dispatch.duration > 0) first.times_again[dispatch.shape].push_back(dispatch.duration);
  }
}

}  // namespace

double Turn::duration() const {
  const auto time = values.find(protocol::kTimeCounter);
  return time != values.end() && time->second > 0 ? time->second : kAbsent;
}

int64_t gpu_number(uint32_t ordinal, const ProcessLog& log, std::span<const Gpu> gpus) {
  const auto used = log.gpus.find(ordinal);
  const auto known =
      used == log.gpus.end() ? gpus.end() : std::ranges::find(gpus, used->second.uuid, &Gpu::uuid);
  if (known == gpus.end()) {
    throw InputError(
        "the program used a GPU that Ridge cannot see. Give Ridge the program's "
        "CUDA_VISIBLE_DEVICES");
  }
  return known - gpus.begin();
}

Execution join_executions(std::span<const std::vector<ProcessLog>> executions,
                          std::span<const Gpu> gpus, bool is_one_pass_each) {
  const Variants variants(executions);
  Execution first = ExecutionBuilder(variants, gpus, {}).build(executions.front());
  for (const std::vector<ProcessLog>& logs : executions.subspan(1)) {
    Execution again = ExecutionBuilder(variants, gpus, first.shapes).build(logs);
    if (again.passes.empty()) adopt_times(again, first);
    adopt_turns(std::move(again), is_one_pass_each, first);
  }
  return first;
}

}  // namespace ridge::collect::nvidia
