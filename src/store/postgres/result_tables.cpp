#include "store/postgres/result_tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"
#include "store/archive.h"
#include "store/postgres/copy_writer.h"
#include "view/roofline/labels.h"
#include "view/roofline/plot.h"

namespace ridge::store {
namespace {

void add_summary(CopyWriter& table, const WorkloadReport& report) {
  const std::optional<TimelineReport>& timeline = report.timeline;
  table.row(report.device.arch, report.device.model, report.ranks, report.kernel_count,
            report.dispatch_count, report.total_ns,
            timeline ? timeline->gpus[timeline->busiest].busy_percent : kAbsent,
            timeline ? timeline->verdict.title : std::string());
}

void add_system_fields(CopyWriter& table, const WorkloadReport& report) {
  size_t position = 0;
  for (const auto& [name, value] : report.device.fields) table.row(position++, name, value);
}

void add_kernels(CopyWriter& table, const WorkloadReport& report) {
  constexpr Durations kUntimed{0, kAbsent, kAbsent, kAbsent, kAbsent, kAbsent};
  for (const KernelReport& kernel : report.kernels) {
    const Durations times = kernel.durations.value_or(kUntimed);
    const Verdict verdict = kernel.verdict ? *kernel.verdict : Verdict();
    table.row(kernel.index, fingerprint(kernel.name), kernel.name, kernel.short_name,
              kernel.dispatches, kernel.percent_of_time, times.total, times.mean, times.median,
              times.min, times.max, kernel.verdict ? to_string(verdict.limit) : "",
              kernel.verdict ? to_string(verdict.confidence) : "", verdict.title, verdict.evidence,
              kernel.roofline ? kernel.roofline->remark : std::string());
  }
}

void add_notes(CopyWriter& table, const WorkloadReport& report) {
  size_t position = 0;
  for (const auto& [code, message] : report.notes) {
    table.row(std::nullopt, position++, code.name(), message);
  }
  for (const KernelReport& kernel : report.kernels) {
    for (const auto& [code, message] : kernel.notes) {
      table.row(kernel.index, position++, code.name(), message);
    }
  }
}

void add_findings(CopyWriter& table, const WorkloadReport& report) {
  for (const KernelReport& kernel : report.kernels) {
    if (!kernel.verdict) continue;
    size_t position = 0;
    for (const Finding& finding : kernel.verdict->findings) {
      table.row(kernel.index, position++, finding.rule, finding.evidence, finding.remedy,
                finding.max_speedup);
    }
  }
}

void add_roofline_rates(CopyWriter& table, const WorkloadReport& report) {
  for (const KernelReport& kernel : report.kernels) {
    if (!kernel.roofline) continue;
    size_t position = 0;
    const auto add = [&](const Roof& roof, double rate, double percent) {
      table.row(kernel.index, position++, roof.name, roof.unit, rate, percent, roof.value,
                std::isnan(roof.value) ? "" : view::source_text(roof));
    };
    for (const WorkRate& work : kernel.roofline->work) {
      add(report.roofs.work[work.work], work.rate, work.percent_of_roof);
    }
    for (const LevelTraffic& traffic : kernel.roofline->traffic) {
      add(report.roofs.levels[traffic.level], traffic.bandwidth, traffic.percent_of_roof);
    }
  }
}

/// "HBM roof, 5.32 TB/s (data sheet)". The dashboard draws a series with " roof, " as a line.
std::string series_of(const view::PlotLine& line) {
  return fmt::format("{} roof, {} ({})", join(line.names, " and "), line.rate, line.source);
}

void add_roofline_plots(CopyWriter& table, const WorkloadReport& report) {
  const Roofs& roofs = report.roofs;
  for (const KernelReport& kernel : report.kernels) {
    const WorkRate* work = kernel.roofline ? view::plotted_work(*kernel.roofline) : nullptr;
    if (work == nullptr) continue;
    size_t position = 0;
    for (const RooflinePoint& point : work->points) {
      table.row(kernel.index, position++,
                roofs.work[work->work].name + " at " + roofs.levels[point.level].name,
                point.intensity, work->rate);
    }
    const view::Plot plot = view::labelled_plot(roofs, kernel).value();
    const auto add_line = [&](const view::PlotLine& line) {
      for (const view::Spot& end : {line.from, line.to}) {
        table.row(kernel.index, position++, series_of(line),
                  std::pow(10, std::lerp(plot.least.x, plot.most.x, end.x)),
                  std::pow(10, std::lerp(plot.least.y, plot.most.y, end.y)));
      }
    };
    std::ranges::for_each(plot.slopes, add_line);
    std::ranges::for_each(plot.ceilings, add_line);
  }
}

struct ResultTable {
  std::string_view name;
  std::string_view columns;
  void (*add_rows)(CopyWriter&, const WorkloadReport&);
};

constexpr auto kResultTables = std::to_array<ResultTable>({
    {"summaries",
     "arch, model, ranks, kernels, dispatches, total_ns, gpu_busy_percent, timeline_verdict",
     add_summary},
    {"system_fields", "position, name, value", add_system_fields},
    {"kernels",
     "kernel, kernel_key, name, short_name, dispatches, percent_of_time, total_ns, mean_ns, "
     "median_ns, min_ns, max_ns, verdict, confidence, verdict_title, evidence, roofline_remark",
     add_kernels},
    {"notes", "kernel, position, code, message", add_notes},
    {"findings", "kernel, position, rule, evidence, remedy, max_speedup", add_findings},
    {"roofline_rates", "kernel, position, name, unit, rate, percent_of_roof, roof, roof_source",
     add_roofline_rates},
    {"roofline_plots", "kernel, position, series, intensity, rate", add_roofline_plots},
});

}  // namespace

void copy_results(PostgresConnection& connection, int64_t import_id, const WorkloadReport& report) {
  for (const auto& [name, columns, add_rows] : kResultTables) {
    CopyWriter table(connection, import_id, name, columns);
    add_rows(table, report);
    table.finish();
  }
}

}  // namespace ridge::store
