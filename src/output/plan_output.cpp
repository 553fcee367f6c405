#include "output/plan_output.h"

#include <fmt/core.h>

#include <set>

#include "base/number_text.h"

namespace ridge::output {
namespace {

using Passes = std::vector<std::vector<std::string>>;

/// Where the vendor's library makes the passes, the plan is one list of counters.
Passes as_shown(const Chip& chip, std::span<const std::vector<std::string>> groups) {
  if (!chip.counter_slots().empty() || groups.empty()) return {groups.begin(), groups.end()};
  std::set<std::string> all;
  for (const auto& group : groups) all.insert(group.begin(), group.end());
  return {{all.begin(), all.end()}};
}

}  // namespace

std::string plan_text(const Chip& chip, std::span<const std::vector<std::string>> passes,
                      const Terminal& terminal) {
  Page page(terminal);
  const Passes shown = as_shown(chip, passes);
  if (chip.counter_slots().empty()) {
    page.line(fmt::format("The counters on {}, which the driver divides into passes", chip.arch()),
              Tone::kAccent);
  } else {
    page.line(fmt::format("{} on {}", count_of(shown.size(), "pass"), chip.arch()), Tone::kAccent);
  }
  for (size_t i = 0; i < shown.size(); ++i) {
    page.paragraph(fmt::format("{:>4}  ", i + 1), join(shown[i], " "));
  }
  return page.text();
}

PassPlan report_plan(const Chip& chip, std::span<const std::vector<std::string>> passes) {
  PassPlan plan{.arch = std::string(chip.arch())};
  for (const auto& pass : as_shown(chip, passes)) {
    auto& totals = plan.passes.emplace_back();
    auto& channels = plan.per_channel.emplace_back();
    for (const std::string& name : pass) {
      (name.ends_with("[]") ? channels : totals).push_back(name.substr(0, name.find('[')));
    }
  }
  return plan;
}

std::string roofs_text(const Device& device, const Terminal& terminal) {
  Page page(terminal);
  const MeasuredRoofs& roofs = device.roofs.front();
  page.line(fmt::format("Roofs of GPU {}, {} ({})", roofs.device, device.model, device.arch),
            Tone::kAccent);
  for (const auto& [column, rate] : roofs.rates) {
    if (column.ends_with("Low") || column.ends_with("High") || rate <= 0) continue;
    const std::string_view unit =
        column.ends_with("Bw") ? "B/s" : (column.ends_with("Flops") ? "FLOP/s" : "OP/s");
    page.line(fmt::format("  {:<16}{}", column, brief_rate(rate, unit)));
  }
  return page.text();
}

}  // namespace ridge::output
