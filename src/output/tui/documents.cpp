#include "output/tui/documents.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "base/text.h"
#include "output/text/catalog_text.h"
#include "output/text/comparison_text.h"
#include "output/text/first_screen.h"
#include "output/text/kernel_list.h"
#include "output/text/memory_chart.h"
#include "output/text/metric_table.h"
#include "output/text/pc_samples_text.h"
#include "output/text/report_text.h"
#include "output/text/roofline_text.h"
#include "output/text/timeline_summary.h"
#include "output/text/timeline_text.h"
#include "output/text/workload_text.h"

namespace ridge {
namespace {

constexpr size_t kMostBriefNotes = 2;
constexpr size_t kTimelineRows = 100;

Document document_of(std::string_view page_text) {
  Document document;
  append(document, page_text);
  return document;
}

std::string comparison_text(const Comparison& comparison, const TextOptions& options) {
  std::string text;
  File out = File::appending_to(text);
  write_comparison(comparison, options, out);
  out.flush();
  return text;
}

/// A line each, since they stay in sight.
void draw_brief_notes(Page& page, const WorkloadReport& workload) {
  Notes notes = own_notes(workload);
  if (notes.size() > kMostBriefNotes) {
    const size_t hidden = notes.size() - kMostBriefNotes + 1;
    notes.resize(kMostBriefNotes);
    notes.back().message = fmt::format("{} more notes on the data; Verdict shows all.", hidden);
  }
  for (const Note& note : notes) {
    page.line(elide("! " + printable(note.message), page.width()), Style::kWarning);
  }
}

/// As on the first screen, what the timeline shows comes before the kernel.
void append_verdict(Document& document, const Scene& scene, const KernelReport& kernel) {
  if (const auto& timeline = scene.listing().timeline) {
    Page page = scene.page();
    draw_timeline_summary(page, *timeline, timeline->verdict.findings.size());
    append(document, page.text());
  }
  append(document, verdict_text(scene.listing(), kernel, scene.options));
}

Lines verdict_preview(const Scene& scene, const KernelReport& kernel) {
  Page notes = scene.page();
  if (!kernel.notes.empty()) {
    notes.line(fmt::format("! {} on this kernel's data", count_of(kernel.notes.size(), "note")),
               Style::kWarning);
  }
  Document document = document_of(notes.text());
  append_verdict(document, scene, kernel);
  return document.body;
}

std::string change_since_baseline(const Scene& scene) {
  const Comparison& all = scene.reports.comparison(scene.focus);
  Comparison own{.workload = all.workload,
                 .same_chip = all.same_chip,
                 .tolerance_percent = all.tolerance_percent,
                 .basis = all.basis,
                 .step_ratio = all.step_ratio,
                 .notes = all.notes,
                 .pairs = scene.reports.pairs_of_entry(scene.focus)};
  if (!own.pairs.empty()) own.kernels = {all.kernels[own.pairs.front().kernel_index]};
  for (KernelPair& pair : own.pairs) {
    pair.kernel_index = 0;
    // A kernel that the user chose deserves its details, however short.
    pair.minor = false;
  }
  return '\n' + comparison_text(own, scene.options);
}

}  // namespace

void append(Document& document, std::string_view page_text) {
  for (Line& line : lines_of(page_text)) {
    if (!document.body.empty() || !line.text.empty()) document.body.push_back(std::move(line));
  }
}

Document headed_by(const KernelReport& kernel, const Scene& scene) {
  Page page = scene.page();
  draw_kernel_heading(page, kernel);
  Document document = document_of(page.text());
  document.head = {document.body.front()};
  document.body.erase(document.body.begin());
  return document;
}

bool is_found(const KernelReport& kernel, std::string_view search) {
  return matches(kernel.label(), search) || matches(kernel.name, search) ||
         (kernel.verdict && matches(kernel.verdict->summary, search));
}

Document kernels_document(const Scene& scene) {
  const WorkloadReport& workload = scene.listing();
  const auto kernels =
      std::span(workload.kernels).first(scene.reports.entry_count(scene.focus.workload));
  Page notes = scene.page();
  draw_brief_notes(notes, workload);
  Page list = scene.page();
  draw_kernel_list(list, workload, kernels, scene.options.numbers);
  Lines rows = lines_of(list.text());

  Document document{.head = lines_of(notes.text()), .detail_height = scene.height / 2};
  document.head.push_back(rows.front());
  for (size_t i = 0; i < kernels.size(); ++i) {
    if (!is_found(kernels[i], scene.search)) continue;
    const auto preview = [scene, &kernel = kernels[i]] { return verdict_preview(scene, kernel); };
    document.items.push_back({.line = document.body.size(), .id = i, .detail = preview});
    document.body.push_back(std::move(rows[i + 1]));
  }
  Page end = scene.page();
  if (document.items.empty()) end.pad(2).line("No kernel matches.");
  draw_kernels_left_out(end, workload, kernels.size());
  append(document, end.text());
  return document;
}

Document verdict_document(const Scene& scene) {
  const KernelReport& kernel = scene.entry();
  Document document = headed_by(kernel, scene);
  Page notes = scene.page();
  draw_notes(notes, own_notes(scene.listing()));
  append(document, notes.text());
  append_verdict(document, scene, kernel);

  Page name = scene.page();
  name.end_line();
  name.paragraph("Name   ", kernel.name, Style::kDim);
  append(document, name.text());
  if (scene.focus.baseline) append(document, change_since_baseline(scene));
  return document;
}

Document memory_document(const Scene& scene) {
  const WorkloadReport& report = scene.reports.measured(scene.focus, "memchart");
  const KernelReport& kernel = report.kernels.at(0);
  Page page = scene.page();
  for (const ReportBlock& block : report.blocks) {
    for (const ReportTable& table : block.tables) {
      const auto draw = &table == block.tables.data() ? draw_memory_chart : draw_metric_table;
      draw(page, report, kernel, table, scene.options);
    }
  }
  Document document = headed_by(kernel, scene);
  append(document, page.text());
  return document;
}

Document roofline_document(const Scene& scene) {
  const WorkloadReport& report = scene.reports.measured(scene.focus, "roof");
  const KernelReport& kernel = report.kernels.at(0);
  Page page = scene.page();
  if (kernel.roofline) draw_roofline(page, report.roofs, *kernel.roofline);
  Document document = headed_by(kernel, scene);
  append(document, page.text());
  return document;
}

Document metric_document(const Scene& scene) {
  const Explanation explanation = scene.reports.explain(scene.focus, std::string(scene.metric));
  return document_of(explanation_text(explanation, scene.options));
}

Document comparison_document(const Scene& scene) {
  return document_of(comparison_text(scene.reports.comparison(scene.focus), scene.options));
}

Document timeline_document(const Scene& scene) {
  TextOptions options = scene.options;
  options.listed_kernels = kTimelineRows;
  Page page = scene.page();
  draw_timeline(page, scene.listing().timeline.value(), options);
  return document_of(page.text());
}

Document samples_document(const Scene& scene) {
  const PcSampleReport& all = scene.listing().pc_samples.value();
  PcSampleReport own{.method = all.method, .samples = all.samples, .reasons = all.reasons};
  // Samples of no known kernel have no other place to be seen.
  for (const auto index : {std::optional(scene.entry().index), std::optional<size_t>()}) {
    const auto found = std::ranges::find(all.kernels, index, &SampledKernel::index);
    if (found != all.kernels.end()) own.kernels.push_back(*found);
  }
  Page page = scene.page();
  draw_pc_samples(page, own, scene.options);
  const bool is_named = !own.kernels.empty() && own.kernels.front().index;
  Document document = is_named ? Document() : headed_by(scene.entry(), scene);
  append(document, page.text());
  return document;
}

Document system_document(const Scene& scene) {
  // Wide enough that no value is cut; the view scrolls sideways.
  constexpr size_t kWidth = 10'000;
  Page page({kWidth, true});
  draw_system(page, scene.listing());
  return document_of(page.text());
}

}  // namespace ridge
