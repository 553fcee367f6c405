#include "pattern.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

#include "base/error.h"
#include "catalog/catalog.h"
#include "import/discovery.h"

namespace ridge::bench {
namespace {

constexpr int kChannels = 32;
/// A full profile of an MI210 by rocprof-compute has this many, including some that nothing reads.
constexpr size_t kCountersInProfile = 977;

std::vector<std::string> counter_names(const Chip& chip) {
  std::set<std::string> spellings;
  for (const Metric& metric : chip.metrics()) {
    if (!metric.supported) continue;
    chip.add_counters(metric.formula->expression, Chip::Alternatives::kPreferred, spellings);
  }
  std::vector<std::string> names;
  for (const std::string& spelling : spellings) {
    if (!spelling.ends_with("[]")) {
      names.push_back(spelling);
      continue;
    }
    for (int channel = 0; channel < kChannels; ++channel) {
      names.push_back(replace_all(spelling, "[]", fmt::format("[{}]", channel)));
    }
  }
  while (names.size() < kCountersInProfile) {
    names.push_back(fmt::format("TCC_SYNTHETIC_{}", names.size()));
  }
  return names;
}

}  // namespace

Pattern pattern_from_catalog() {
  Pattern pattern{
      .device = {.arch = "gfx90a",
                 .model = "MI210",
                 .facts = {{"chip_id", 0x740F},
                           {"clock_mhz", 1700},
                           {"compute_units", 104},
                           {"l2_channels", kChannels},
                           {"max_waves_per_cu", 32},
                           {"memory_clock_mhz", 1600},
                           {"shader_engines", 8},
                           {"simds_per_cu", 4},
                           {"wave_size", 64},
                           {"xcds", 1}}},
      .launch = {.grid = 1 << 20,
                 .workgroup = 256,
                 .lds = 0,
                 .scratch = 0,
                 .vgprs = 8,
                 .agprs = 0,
                 .sgprs = 16},
      .duration = 20'000,
  };
  constexpr unsigned kMostDigits = 7;
  const Catalog catalog;
  const Chip& chip = catalog.chip(pattern.device.arch);
  // NOLINTNEXTLINE(bugprone-random-generator-seed): the pattern must always be the same.
  std::minstd_rand random;
  for (std::string& name : counter_names(chip)) {
    const bool never_zero = std::ranges::count(chip.never_zero_counters(), name) > 0;
    const auto exponent = never_zero ? kMostDigits / 2 + 1 : random() % kMostDigits;
    pattern.counters.push_back({std::move(name), 3 * std::pow(10, exponent)});
  }
  return pattern;
}

Pattern pattern_from_workload(const fs::path& path) {
  const Recording recording =
      std::move(import::find_jobs(path).front().sources.front().read({}).front());
  const Dispatch& first = recording.dispatches.front();
  if (std::isnan(first.duration)) throw InputError("{} has no times", path.native());

  Pattern pattern{recording.device, recording.shapes[first.shape].launch, first.duration};
  std::set<std::string_view> seen;
  for (const Pass& pass : recording.passes) {
    for (const Counter& counter : pass.counters) {
      if (counter.values[0] >= 0 && seen.insert(counter.name).second) {
        pattern.counters.push_back({counter.name, counter.values[0]});
      }
    }
  }
  return pattern;
}

}  // namespace ridge::bench
