#include "cupti/counter_plan.h"

#include <cupti_range_profiler.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "cupti/ticker.h"
#include "cupti/vendor.h"

namespace ridge::collect::nvidia {
namespace {

using Cause = protocol::Problem::Cause;

/// This is 0 unless a thread is planning. A forked child has no such thread to wait for.
std::atomic<pid_t> planning_process = 0;

bool contains(const CounterNames& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

CounterNames joined(CounterNames names, const CounterNames& more) {
  for (const char* name : more) {
    if (!contains(names, name)) names.push_back(name);
  }
  return names;
}

/// These vary between executions of one dispatch, and are divided by or added to each other. They
/// fit one pass of an H100.
constexpr auto kFromOneExecution = std::to_array<std::string_view>({
    protocol::kTimeCounter,
    "sm__cycles_elapsed.sum",
    "sm__cycles_active.sum",
    "sm__warps_active.sum",
    "lts__cycles_elapsed.sum",
    "dram__bytes_read.sum",
    "dram__bytes_write.sum",
    // CUPTI adds up each total of sectors from hits and misses.
    "l1tex__t_sectors_lookup_hit.sum",
    "l1tex__t_sectors_lookup_miss.sum",
    "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
    "l1tex__t_sectors_pipe_lsu_mem_global_op_ld_lookup_miss.sum",
    "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum",
});

bool depends_on_the_l2(std::string_view counter) {
  return counter.starts_with("lts__") || counter.find("_stalled_") != std::string_view::npos;
}

/// A replay's first pass finds the caches emptied by the saving of memory, and can take a tenth
/// longer than the rest, so what varies comes after the others. Patched code runs last.
CounterConfig configure_replay(const CounterCatalog& catalog, CounterNames names) {
  CounterNames others;
  CounterNames cache_bound;
  CounterNames varying;
  CounterNames patching;
  for (const char* name : names) {
    if (std::ranges::count(kFromOneExecution, name) > 0) {
      varying.push_back(name);
    } else if (std::string_view(name).find("_sass_") != std::string_view::npos) {
      patching.push_back(name);
    } else if (depends_on_the_l2(name)) {
      cache_bound.push_back(name);
    } else {
      others.push_back(name);
    }
  }
  CounterConfig config = catalog.configure({others, cache_bound, varying, patching});
  // Values are read in this order, which has the time first.
  config.names = std::move(names);
  return config;
}

void disable(CUpti_RangeProfiler_Object* profiler) {
  auto params = RIDGE_PARAMS(CUpti_RangeProfiler_Disable_Params, .pRangeProfilerObject = profiler);
  RIDGE_CUPTI_SYMBOL(cuptiRangeProfilerDisable)(&params);
}

/// Only the range profiler makes an image from the names of counters. Unstarted, it costs nothing.
std::vector<uint8_t> make_data_image(CUcontext context, CounterNames names, size_t dispatches) {
  auto enable = RIDGE_PARAMS(CUpti_RangeProfiler_Enable_Params, .ctx = context);
  RIDGE_CUPTI(cuptiRangeProfilerEnable, &enable);
  const std::unique_ptr<CUpti_RangeProfiler_Object, decltype(&disable)> profiler(
      enable.pRangeProfilerObject, disable);
  auto size = RIDGE_PARAMS(CUpti_RangeProfiler_GetCounterDataSize_Params,
                           .pRangeProfilerObject = profiler.get(), .pMetricNames = names.data(),
                           .numMetrics = names.size(), .maxNumOfRanges = dispatches,
                           .maxNumRangeTreeNodes = static_cast<uint32_t>(dispatches));
  RIDGE_CUPTI(cuptiRangeProfilerGetCounterDataSize, &size);
  std::vector<uint8_t> data(size.counterDataSize);
  auto clear = RIDGE_PARAMS(CUpti_RangeProfiler_CounterDataImage_Initialize_Params,
                            .pRangeProfilerObject = profiler.get(), .counterDataSize = data.size(),
                            .pCounterData = data.data());
  RIDGE_CUPTI(cuptiRangeProfilerCounterDataImageInitialize, &clear);
  return data;
}

/// Which counters can share a pass is known to CUPTI alone, so it is found by trial.
class Packer {
 public:
  explicit Packer(const CounterCatalog& catalog) : catalog_(catalog) {}

  /// Puts the counters into one pass. False if no pass can hold them all.
  bool place(const CounterNames& group) {
    const auto holds_group = [&](const CounterConfig& pass) {
      return std::ranges::all_of(group,
                                 [&](const char* name) { return contains(pass.names, name); });
    };
    if (std::ranges::any_of(passes_, holds_group)) return true;
    std::optional<CounterConfig> alone = in_one_pass(joined({protocol::kTimeCounter}, group));
    if (!alone) alone = in_one_pass(group);
    if (!alone) return false;
    // Fewest new counters, then the emptiest pass: the likeliest to fit, which saves trials.
    std::ranges::stable_sort(passes_, {}, [&](const CounterConfig& pass) {
      return std::pair(joined(pass.names, group).size() - pass.names.size(), pass.names.size());
    });
    for (CounterConfig& pass : passes_) {
      if (pass.has_time() != alone->has_time()) continue;
      if (auto wider = in_one_pass(joined(pass.names, group))) {
        pass = std::move(*wider);
        return true;
      }
    }
    passes_.push_back(std::move(*alone));
    return true;
  }

  std::vector<CounterConfig> finish() && { return std::move(passes_); }

 private:
  std::optional<CounterConfig> in_one_pass(CounterNames names) const {
    CounterConfig config = catalog_.configure({std::move(names)});
    return config.passes == 1 ? std::optional(std::move(config)) : std::nullopt;
  }

  const CounterCatalog& catalog_;
  std::vector<CounterConfig> passes_;
};

}  // namespace

CounterPlan::CounterPlan(CUcontext context, const protocol::Request& request, RecordFile& file)
    : context_(context), file_(file), catalog_(context) {
  CounterNames all = {protocol::kTimeCounter};
  for (const std::vector<std::string>& wanted : request.groups) {
    CounterNames& group = groups_.emplace_back();
    for (const std::string& counter : wanted) {
      // Asked beforehand, because one unknown name makes CUPTI refuse all later ones too.
      if (contains(all, counter) || catalog_.has(counter.c_str())) {
        group.push_back(counter.c_str());
      } else {
        file_.write(protocol::Problem{Cause::kUnknownCounter}, counter);
      }
    }
    all = joined(std::move(all), group);
  }
  std::erase(groups_, CounterNames());
  whole_ = configure_replay(catalog_, std::move(all));
  record(protocol::kEveryPass, whole_);
}

std::span<const CounterConfig> CounterPlan::passes() {
  if (passes_) return *passes_;
  passes_ = passes_ahead_.valid() ? passes_ahead_.get() : divide_into_passes();
  for (int32_t index = 0; const CounterConfig& pass : *passes_) record(index++, pass);
  return *passes_;
}

void CounterPlan::plan_passes_ahead() {
  // By now CUPTI has loaded the library that plans, so this runs before that one's destructors.
  std::atexit(await_planning);
  planning_process = getpid();
  passes_ahead_ = std::async(std::launch::async, [this] {
    block_signals();
    const Undo is_planning([] {
      planning_process = 0;
      planning_process.notify_all();
    });
    return divide_into_passes();
  });
}

void CounterPlan::await_planning() { planning_process.wait(getpid()); }

std::vector<CounterConfig> CounterPlan::divide_into_passes() {
  std::ranges::stable_sort(groups_, std::greater(), &CounterNames::size);
  Packer packer(catalog_);
  CounterNames loose;
  for (const CounterNames& group : groups_) {
    if (!packer.place(group)) loose = joined(std::move(loose), group);
  }
  for (const char* counter : loose) {
    if (!packer.place({counter})) {
      file_.write(protocol::Problem{Cause::kCounterNeedsReplay}, counter);
    }
  }
  std::vector<CounterConfig> passes = std::move(packer).finish();
  // The pass without a time needs a session of its own, and leads. The fullest come next, in case
  // the loop ends early.
  std::ranges::stable_sort(passes, std::greater(), [](const CounterConfig& pass) {
    return std::pair(!pass.has_time(), pass.names.size());
  });
  return passes;
}

const std::vector<uint8_t>& CounterPlan::empty_data_image(size_t dispatches) {
  std::vector<uint8_t>& image = data_images_[dispatches];
  if (image.empty()) image = make_data_image(context_, whole_.names, dispatches);
  return image;
}

void CounterPlan::record(int32_t index, const CounterConfig& config) {
  std::string names;
  for (const char* name : config.names) names.append(name).push_back(' ');
  file_.write(protocol::Pass{index}, names);
}

}  // namespace ridge::collect::nvidia
