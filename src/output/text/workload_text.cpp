#include "output/text/workload_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "base/number_text.h"
#include "base/ranges.h"
#include "base/text.h"
#include "model/device.h"
#include "output/text/grid.h"

namespace ridge {
namespace {

using Align = Grid::Align;

std::string device_text(const DeviceReport& device) {
  std::string facts = device.arch == kUnknownArch ? "unknown GPU" : device.arch;
  if (device.compute_units) {
    facts += fmt::format(", {} {}s", *device.compute_units, device.terms.cu);
  }
  const bool has_model = !device.model.empty() && device.model != device.arch;
  return has_model ? fmt::format("{} ({})", device.model, facts) : facts;
}

std::string time_text(double nanoseconds, const NumberFormat& numbers) {
  if (std::isnan(nanoseconds)) return "no time";
  return numbers.text(nanoseconds, Dimension::kTime);
}

Grid::Column time_column(std::string_view name, const NumberFormat& numbers) {
  return {fmt::format("{} ({})", name, numbers.table_time_unit().label), Align::kRight};
}

std::string count_text(int64_t count) { return count == kUnknown ? "" : std::to_string(count); }

void draw_imbalance(Page& page, std::span<const KernelReport> kernels,
                    const NumberFormat& numbers) {
  const auto is_spread = [](const KernelReport& k) { return k.gpu_imbalance.has_value(); };
  if (std::ranges::none_of(kernels, is_spread)) return;
  Grid grid({{"#", Align::kRight},
             {"Kernel", Align::kElastic},
             {"Across"},
             time_column("Least", numbers),
             time_column("Most", numbers),
             {"Most/mean", Align::kRight},
             {"Slowest"}});
  for (const KernelReport& kernel : kernels) {
    const auto add = [&](const Imbalance& imbalance, std::string_view member) {
      grid.add(std::to_string(kernel.index)).add(kernel.label());
      grid.add(count_of(imbalance.members, member));
      grid.add(time_text(imbalance.least_ns, numbers)).add(time_text(imbalance.most_ns, numbers));
      grid.add(with_decimals(imbalance.ratio, 2)).add(imbalance.slowest);
    };
    const auto& ranks = kernel.rank_imbalance;
    const auto& gpus = kernel.gpu_imbalance;
    if (ranks) add(*ranks, "rank");
    if (gpus && !(ranks && ranks->members == gpus->members)) add(*gpus, "GPU");
  }
  page.section("Imbalance of Total Time");
  grid.draw(page);
}

}  // namespace

std::string percent_text(double percent) {
  return std::isnan(percent) ? "" : with_decimals(percent, 1) + '%';
}

void draw_notes(Page& page, const Notes& notes) {
  for (const Note& note : notes) page.paragraph("! ", note.message, Style::kWarning);
}

void draw_heading(Page& page, const WorkloadReport& workload) {
  std::string size = count_of(workload.dispatch_count, "dispatch");
  if (workload.ranks > 1) size += " on " + count_of(workload.ranks, "rank");
  if (!std::isnan(workload.total_ns)) {
    size += ", " + brief_duration(workload.total_ns) + " of kernels";
  }
  const std::string facts = fmt::format("   {}   {}", device_text(workload.device), size);
  const size_t room = page.width() - std::min(page.width(), display_width(printable(facts)));
  page.add(elide(printable(workload.name), std::max<size_t>(room, 16)), Style::kHeading)
      .line(facts);
}

Notes own_notes(const WorkloadReport& workload) {
  Notes notes = workload.notes;
  std::erase_if(notes, [&](const Note& note) {
    return std::ranges::any_of(workload.kernels, [&](const KernelReport& kernel) {
      return has_note(kernel.notes, note.code);
    });
  });
  return notes;
}

void draw_kernels_left_out(Page& page, const WorkloadReport& workload, size_t shown) {
  if (shown >= workload.kernels.size()) return;
  page.remark(fmt::format("and {} more; choose with -k, or raise --max-stat-num",
                          workload.kernels.size() - shown));
}

void draw_top_kernels(Page& page, const WorkloadReport& workload, const TextOptions& options) {
  const NumberFormat& numbers = options.numbers;
  const auto kernels = at_most(options.listed_kernels, workload.kernels);
  Grid grid({{"#", Align::kRight},
             {"Kernel", Align::kElastic},
             {"Calls", Align::kRight},
             time_column("Total", numbers),
             time_column("Mean", numbers),
             time_column("Median", numbers),
             {"Share", Align::kRight}});
  for (const KernelReport& kernel : kernels) {
    grid.add(std::to_string(kernel.index)).add(kernel.label());
    grid.add(std::to_string(kernel.dispatches));
    for (const auto statistic : {&Durations::total, &Durations::mean, &Durations::median}) {
      grid.add(time_text(kernel.durations ? (*kernel.durations).*statistic : kAbsent, numbers));
    }
    grid.add(percent_text(kernel.percent_of_time));
  }
  page.section("0.1 Top Kernels");
  grid.draw(page);
  draw_kernels_left_out(page, workload, kernels.size());
  draw_imbalance(page, kernels, numbers);
}

void draw_dispatches(Page& page, const WorkloadReport& workload, const TextOptions& options) {
  Grid grid({{"Id", Align::kRight},
             {"Kernel", Align::kElastic},
             {"Rank", Align::kRight},
             {"GPU", Align::kRight},
             {"Grid", Align::kRight},
             {capitalized(workload.device.terms.workgroup), Align::kRight},
             time_column("Time", options.numbers)});
  for (const DispatchReport& dispatch : workload.dispatches) {
    grid.add(std::to_string(dispatch.id)).add(workload.kernels[dispatch.kernel].short_name);
    grid.add(count_text(dispatch.rank.value_or(kUnknown))).add(count_text(dispatch.gpu));
    grid.add(count_text(dispatch.launch.grid)).add(count_text(dispatch.launch.workgroup));
    grid.add(time_text(dispatch.duration, options.numbers));
  }
  page.section("0.2 Dispatch List");
  grid.draw(page);
  size_t selected = 0;
  for (const KernelReport& kernel : workload.kernels) selected += kernel.dispatches;
  if (selected > workload.dispatches.size()) {
    page.remark(
        fmt::format("and {} more; --list-stats lists all", selected - workload.dispatches.size()));
  }
}

void draw_system(Page& page, const WorkloadReport& workload) {
  Grid grid({{""}, {"", Align::kElastic}});
  for (const auto& [name, value] : workload.device.fields) grid.add(name).add(value);
  page.section("1.1 System Info");
  grid.draw(page);
}

}  // namespace ridge
