#include "view/workload.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/number_text.h"
#include "base/ranges.h"
#include "base/text.h"
#include "model/device.h"

namespace ridge::view {
namespace {

std::string device_text(const DeviceReport& device) {
  std::string facts = device.arch == kUnknownArch ? "unknown GPU" : device.arch;
  if (device.compute_units) {
    facts += fmt::format(", {} {}s", *device.compute_units, device.terms.cu);
  }
  const bool has_model = !device.model.empty() && device.model != device.arch;
  return has_model ? fmt::format("{} ({})", device.model, facts) : facts;
}

Cell time_cell(double nanoseconds, const NumberFormat& numbers) {
  if (numbers.is_fitted || std::isnan(nanoseconds)) return numbers.duration_cell(nanoseconds);
  return {numbers.text(nanoseconds, Dimension::kTime), Tone::kPlain, nanoseconds};
}

Column time_column(std::string name, const NumberFormat& numbers) {
  if (!numbers.is_fitted) name += fmt::format(" ({})", numbers.table_time_unit().label);
  return {std::move(name), Kind::kNumber};
}

Cell known_count(int64_t count) { return count == kUnknown ? Cell() : count_cell(count); }

double time_of(const KernelReport& kernel, double Durations::* statistic) {
  return kernel.durations ? (*kernel.durations).*statistic : kAbsent;
}

Table dispatch_table(const WorkloadReport& workload, const NumberFormat& numbers) {
  Table table({{"Id", Kind::kNumber},
               {"Kernel", Kind::kName},
               {"Rank", Kind::kNumber},
               {"GPU", Kind::kNumber},
               {"Grid", Kind::kNumber},
               {capitalized(workload.device.terms.workgroup), Kind::kNumber},
               time_column("Time", numbers)});
  table.rows.reserve(workload.dispatches.size());
  for (const DispatchReport& dispatch : workload.dispatches) {
    const KernelReport& kernel = workload.kernels[dispatch.kernel];
    table.add(count_cell(dispatch.id)).add(kernel.short_name);
    table.add(known_count(dispatch.rank.value_or(kUnknown))).add(known_count(dispatch.gpu));
    Cell grid = known_count(dispatch.launch.grid);
    if (numbers.is_fitted && !grid.text.empty()) grid.text = with_decimals(grid.number, 0);
    table.add(std::move(grid)).add(known_count(dispatch.launch.workgroup));
    table.add(time_cell(dispatch.duration, numbers));
    table.rows.back().key = kernel.id;
  }
  return table;
}

size_t selected_dispatches(const WorkloadReport& workload) {
  size_t selected = 0;
  for (const KernelReport& kernel : workload.kernels) selected += kernel.dispatches;
  return selected;
}

}  // namespace

Section workload_heading(const WorkloadReport& workload) {
  std::string size = count_of(workload.dispatch_count, "dispatch");
  if (workload.ranks > 1) size += " on " + count_of(workload.ranks, "rank");
  if (!std::isnan(workload.total_ns)) {
    size += ", " + brief_duration(workload.total_ns) + " of kernels";
  }
  return {.title = workload.name,
          .rank = Rank::kName,
          .aside = device_text(workload.device) + "   " + size};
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

Section kernel_heading(const KernelReport& kernel) {
  Section section{.title = fmt::format("Kernel {}: {}", kernel.index, kernel.label()),
                  .rank = Rank::kSubject,
                  .aside = count_of(kernel.dispatches, "dispatch")};
  if (kernel.durations) {
    section.aside += fmt::format(", {}, {} of the time", brief_duration(kernel.durations->total),
                                 percent_text(kernel.percent_of_time));
  }
  if (std::string how = kernel.counting.description(); !how.empty()) {
    section.add(Paragraph{std::move(how), Tone::kMuted, "Counted"});
  }
  section.warn(kernel.notes);
  return section;
}

Table kernel_list(const WorkloadReport& workload, std::span<const KernelReport> kernels,
                  const NumberFormat& numbers) {
  constexpr size_t kMarkerWidth = 24;
  Table table({{"#", Kind::kNumber},
               {"Kernel", Kind::kName},
               {"Dispatches", Kind::kNumber},
               // Without counters there is no limit to show, and so room for the total.
               {"Total", Kind::kNumber, workload.has_counters ? Fit::kExtra : Fit::kAlways},
               {"Mean", Kind::kNumber, Fit::kExtra},
               {"Median", Kind::kNumber},
               {"Share", Kind::kShare},
               {"Limit", Kind::kBadge},
               {"Marker"}});
  for (const KernelReport& kernel : kernels) {
    table.add(count_cell(kernel.index)).add(kernel.label()).add(count_cell(kernel.dispatches));
    table.rows.back().key = kernel.id;
    for (const auto statistic : {&Durations::total, &Durations::mean}) {
      table.add(kernel.durations ? numbers.duration_cell(time_of(kernel, statistic)) : Cell());
    }
    table.add(numbers.duration_cell(time_of(kernel, &Durations::median)));
    table.add(percent_cell(kernel.percent_of_time));
    if (const auto& verdict = kernel.verdict; verdict && workload.has_counters) {
      table.add(verdict->summary, verdict->names_a_limit() ? Tone::kPlain : Tone::kMuted);
      table.rows.back().category = to_string(verdict->limit);
    } else {
      table.add("");
    }
    table.add(kernel.group.empty() ? elide(printable(kernel.marker), kMarkerWidth) : "");
  }
  return table;
}

void add_kernels_left_out(Section& section, const WorkloadReport& workload, size_t shown) {
  if (shown >= workload.kernels.size()) return;
  section.remark(fmt::format("and {} more", workload.kernels.size() - shown),
                 "choose with -k, or raise --max-stat-num");
}

Section top_kernels(const WorkloadReport& workload, const Options& options) {
  const NumberFormat& numbers = options.numbers;
  const auto kernels = at_most(options.listed_kernels, workload.kernels);
  Table table({{"#", Kind::kNumber},
               {"Kernel", Kind::kName},
               {.heading = "Dispatches", .kind = Kind::kNumber, .short_heading = "Count"},
               time_column("Total", numbers),
               time_column("Mean", numbers),
               time_column("Median", numbers),
               {"Share", Kind::kShare}});
  for (const KernelReport& kernel : kernels) {
    table.add(count_cell(kernel.index)).add(kernel.label()).add(count_cell(kernel.dispatches));
    for (const auto statistic : {&Durations::total, &Durations::mean, &Durations::median}) {
      table.add(time_cell(time_of(kernel, statistic), numbers));
    }
    table.add(percent_cell(kernel.percent_of_time));
  }
  Section section = table_section("0.1", "Top Kernels", std::move(table));
  add_kernels_left_out(section, workload, kernels.size());
  return section;
}

Document imbalance(std::span<const KernelReport> kernels, const NumberFormat& numbers) {
  const auto is_spread = [](const KernelReport& k) { return static_cast<bool>(k.gpu_imbalance); };
  if (std::ranges::none_of(kernels, is_spread)) return {};
  Table table({{"#", Kind::kNumber},
               {"Kernel", Kind::kName},
               {"Across"},
               time_column("Least", numbers),
               time_column("Most", numbers),
               {"Most/mean", Kind::kNumber},
               {"Slowest"}});
  for (const KernelReport& kernel : kernels) {
    const auto add = [&](const Imbalance& spread, std::string_view member) {
      table.add(count_cell(kernel.index)).add(kernel.label()).add(count_of(spread.members, member));
      table.add(time_cell(spread.least_ns, numbers)).add(time_cell(spread.most_ns, numbers));
      table.add(with_decimals(spread.ratio, 2)).add(spread.slowest);
    };
    const auto& ranks = kernel.rank_imbalance;
    const auto& gpus = kernel.gpu_imbalance;
    if (ranks) add(*ranks, "rank");
    if (gpus && !(ranks && ranks->members == gpus->members)) add(*gpus, "GPU");
  }
  return {table_section("", "Imbalance of Total Time", std::move(table))};
}

Section dispatch_list(const WorkloadReport& workload, const NumberFormat& numbers) {
  Section section = table_section("0.2", "Dispatch List", dispatch_table(workload, numbers));
  const size_t selected = selected_dispatches(workload);
  if (selected > workload.dispatches.size()) {
    section.remark(fmt::format("and {} more", selected - workload.dispatches.size()),
                   "--list-stats lists all");
  }
  return section;
}

Section leading_dispatches(const WorkloadReport& workload, std::string_view which,
                           const NumberFormat& numbers) {
  Section section = table_section("", "Dispatches", dispatch_table(workload, numbers));
  const size_t selected = selected_dispatches(workload);
  section.aside = count_of(selected, "dispatch");
  if (const size_t listed = workload.dispatches.size(); listed < selected) {
    section.aside = fmt::format("the {} {} of {}", which, listed, section.aside);
  }
  return section;
}

Section full_names(const WorkloadReport& workload) {
  Table names({{"", Kind::kNumber}, {""}});
  std::vector<bool> is_named(workload.kernel_count);
  for (const KernelReport& kernel : workload.kernels) {
    if (is_named[kernel.index]) continue;
    is_named[kernel.index] = true;
    names.add(count_cell(kernel.index)).add(kernel.name);
  }
  return table_section("", "Full Names", std::move(names));
}

Section system_info(const WorkloadReport& workload) {
  Table table({{""}, {"", Kind::kPhrase}});
  for (const auto& [name, value] : workload.device.fields) table.add(name).add(value);
  return table_section("1.1", "System Info", std::move(table));
}

}  // namespace ridge::view
