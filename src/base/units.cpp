#include "base/units.h"

#include <algorithm>
#include <array>

#include "base/ranges.h"

namespace ridge::inline base {
namespace {

constexpr auto kUnits = std::to_array<Unit>({
    {"ns", Dimension::kTime},
    {"%", Dimension::kPercent},
    {"bytes", Dimension::kBytes},
    {"GB/s"},
    {"GFLOP/s"},
    {"GOP/s"},
    {"FLOP"},
    {"OP"},
    {"FLOP/byte"},
    {"OP/byte"},
    {"MHz"},
    {"ratio"},
    {"cycles"},
    {"cycles/instruction"},
    {"cycles/wave"},
    {"instructions"},
    {"instructions/cycle"},
    {"instructions/wave"},
    {"requests"},
    {"requests/instruction"},
    {"cache lines"},
    {"conflicts/access"},
    {"waves"},
    {"waves/CU"},
    {"workgroups"},
    {"work-items"},
    {"lanes"},
    {"registers"},
    {"CUs"},
    {"events"},
});

constexpr auto kTimeUnits =
    std::to_array<TimeUnit>({{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}});

template <class T, size_t N>
std::optional<T> find_by_label(const std::array<T, N>& units, std::string_view label) {
  const auto found = std::ranges::find(units, label, &T::label);
  return found == units.end() ? std::nullopt : std::optional(*found);
}

}  // namespace

std::optional<Unit> find_unit(std::string_view label) { return find_by_label(kUnits, label); }

std::vector<std::string> unit_labels() {
  return mapped(kUnits, [](const Unit& unit) { return std::string(unit.label); });
}

std::optional<TimeUnit> find_time_unit(std::string_view label) {
  return find_by_label(kTimeUnits, label);
}

}  // namespace ridge::inline base
