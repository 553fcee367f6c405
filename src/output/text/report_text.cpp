#include "output/text/report_text.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/number_text.h"
#include "base/parallel.h"
#include "base/ranges.h"
#include "base/text.h"
#include "output/text/memory_chart.h"
#include "output/text/metric_table.h"
#include "output/text/pc_samples_text.h"
#include "output/text/roofline_text.h"
#include "output/text/timeline_text.h"
#include "output/text/workload_text.h"

namespace ridge {
namespace {

bool has_block(const WorkloadReport& workload, std::string_view alias) {
  return contains(workload.blocks, alias, &ReportBlock::alias);
}

void draw_block(Page& page, const WorkloadReport& workload, const KernelReport& kernel,
                const ReportBlock& block, const TextOptions& options) {
  if (block.alias == "roof" && kernel.roofline) {
    draw_roofline(page, workload.roofs, *kernel.roofline);
  }
  const bool wants_columns = !options.columns.empty() || options.descriptions;
  const bool is_chart = block.alias == "memchart" && block.is_whole && !wants_columns;
  for (const ReportTable& table : block.tables) {
    const bool as_chart = is_chart && &table == block.tables.data();
    (as_chart ? draw_memory_chart : draw_metric_table)(page, workload, kernel, table, options);
  }
}

std::string kernel_text(const WorkloadReport& workload, const KernelReport& kernel,
                        const TextOptions& options) {
  Page page(options.terminal);
  draw_kernel_heading(page, kernel);
  for (const ReportBlock& block : workload.blocks) {
    draw_block(page, workload, kernel, block, options);
  }
  return page.text();
}

void write_workload_tables(const WorkloadReport& workload, const TextOptions& options, File& out) {
  Page page(options.terminal);
  const bool has_tables = !workload.rows().empty();
  draw_heading(page, workload);
  draw_notes(page, has_tables ? own_notes(workload) : workload.notes);
  draw_top_kernels(page, workload, options);
  if (has_block(workload, "topstats")) draw_dispatches(page, workload, options);
  if (has_block(workload, "sysinfo")) draw_system(page, workload);
  if (has_block(workload, "pc_sampling") && workload.pc_samples) {
    draw_pc_samples(page, *workload.pc_samples, options);
  }
  if (has_block(workload, "timeline") && workload.timeline) {
    draw_timeline(page, *workload.timeline, options);
  }
  out.write(page.text());

  if (!has_tables) return;
  const auto measured = std::ranges::count_if(workload.kernels, &KernelReport::is_measured);
  parallel_in_order(
      static_cast<size_t>(measured),
      [&](size_t i) { return kernel_text(workload, workload.kernels[i], options); },
      [&](const std::string& text) { out.write(text); });
}

}  // namespace

void draw_kernel_heading(Page& page, const KernelReport& kernel) {
  std::string facts = "   " + count_of(kernel.dispatches, "dispatch");
  if (kernel.durations) {
    facts += fmt::format(", {}, {} of the time", brief_duration(kernel.durations->total),
                         percent_text(kernel.percent_of_time));
  }
  page.end_line();
  page.add(fmt::format("Kernel {}: {}", kernel.index, kernel.label()), Style::kHeading).line(facts);
  if (const std::string how = kernel.counting.description(); !how.empty()) {
    page.paragraph("  Counted ", how, Style::kDim);
  }
  draw_notes(page, kernel.notes);
}

void write_tables(const Report& report, const TextOptions& options, File& out) {
  for (const WorkloadReport& workload : report.workloads) {
    if (&workload != report.workloads.data()) out.write("\n");
    write_workload_tables(workload, options, out);
  }
}

void write_listing(const Report& report, const TextOptions& options, File& out) {
  Page page(options.terminal);
  for (const WorkloadReport& workload : report.workloads) {
    if (&workload != report.workloads.data()) page.end_line();
    draw_heading(page, workload);
    draw_notes(page, workload.notes);
    draw_top_kernels(page, workload, options);
    page.section("Full Names");
    std::vector<bool> named(workload.kernel_count);
    for (const KernelReport& kernel : workload.kernels) {
      if (named[kernel.index]) continue;
      named[kernel.index] = true;
      page.line(fmt::format("  {}  {}", kernel.index, kernel.name));
    }
    draw_dispatches(page, workload, options);
  }
  out.write(page.text());
}

}  // namespace ridge
