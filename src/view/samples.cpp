#include "view/samples.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "base/ranges.h"
#include "base/statistics.h"
#include "base/text.h"
#include "view/source/code_wording.h"

namespace ridge::view {
namespace {

/// Below this, a share of 10% is unsure by more than half of itself.
constexpr int64_t kFewSamples = 100;

/// "tile.h:3, inlined at gemm.hip:44". The JSON has the folders, and the calls in between.
std::string place_text(const InlineStack& source) {
  const std::vector<SourceLine>& frames = source.frames;
  if (frames.size() < 2) return frames.empty() ? "" : line_text(frames.front());
  return fmt::format("{}, inlined at {}", line_text(frames.front()), line_text(frames.back()));
}

void add_place(const InlineStack& source, Table& table) {
  table.add_place(place_text(source), source.frames.empty() ? SourceLine() : source.frames.front());
}

std::string issued_text(const SampleCount& count) {
  return count.issued ? percent_text(percent_of(*count.issued, count.samples)) : "";
}

std::string main_stall_text(const SampleCount& count) {
  if (count.stalls.empty()) return "";
  const StallReport& stall = count.stalls.front();
  return fmt::format("{} {}%", stall.reason, with_decimals(stall.percent, 0));
}

Table instruction_table(std::span<const InstructionReport> instructions) {
  Table table({{"Offset", Kind::kNumber},
               {"Samples", Kind::kNumber},
               {"Share", Kind::kShare},
               {"Instruction", Kind::kName},
               {"Source", Kind::kName},
               {"Issued", Kind::kNumber, Fit::kOptional},
               {"Main stall"}});
  for (const auto& [offset, text, source, count] : instructions) {
    table.add(offset
                  ? Cell{fmt::format("{:#x}", *offset), Tone::kPlain, static_cast<double>(*offset)}
                  : Cell());
    table.add(count_cell(count.samples));
    table.add(percent_cell(count.percent)).add(text);
    add_place(source, table);
    table.add(issued_text(count)).add(main_stall_text(count));
  }
  return table;
}

Table line_table(const std::vector<SourceLineReport>& lines) {
  Table table({{"Samples", Kind::kNumber},
               {"Share", Kind::kShare},
               {"Source", Kind::kName},
               {"Issued", Kind::kNumber},
               {"Main stall"}});
  for (const auto& [source, count] : lines) {
    table.add(count_cell(count.samples)).add(percent_cell(count.percent));
    add_place(source, table);
    table.add(issued_text(count)).add(main_stall_text(count));
  }
  return table;
}

Section hottest_section(std::string id, std::string title, Table table, size_t all) {
  const size_t left_out = all - table.rows.size();
  Section section = table_section(std::move(id), std::move(title), std::move(table));
  if (left_out > 0) {
    section.remark(fmt::format("and {} more", left_out), "--pc-sampling-rows 0 lists all");
  }
  return section;
}

Table stall_table(const SampleCount& count, const PcSampleReport& report) {
  Table table({{.kind = Kind::kShare, .least_width = 6}, {""}, {"", Kind::kProse}});
  table.add(percent_cell(percent_of(count.issued.value(), count.samples))).add("issued").add("");
  for (const StallReport& stall : count.stalls) {
    const auto meaning = report.reasons.find(stall.reason);
    table.add(percent_cell(stall.percent)).add(stall.reason);
    table.add(meaning == report.reasons.end() ? "" : meaning->second);
  }
  return table;
}

Document sampled_kernel(const SampledKernel& kernel, const PcSampleReport& report) {
  const std::string name = kernel.name.empty() ? "Outside any known kernel" : kernel.short_name;
  const std::string noun = replace_all(report.method, "_", "-") + " sample";
  Document document = {
      {.title = kernel.index ? fmt::format("Kernel {}: {}", *kernel.index, name) : name,
       .rank = Rank::kSubject,
       .aside =
           fmt::format("{}, {} of all", count_of(static_cast<size_t>(kernel.count.samples), noun),
                       percent_text(kernel.count.percent))}};
  const bool is_nvidia = report.method == "periodic";
  if (kernel.count.samples < kFewSamples && !is_nvidia) {
    document.back().add(
        NoteList{{"There are so few samples that the shares are only rough; profile with a lower "
                  "--pc-sampling-interval."}});
  }
  document.push_back(hottest_section("21.1", "Hot Instructions",
                                     instruction_table(kernel.instructions),
                                     kernel.instruction_count));
  if (kernel.lines.empty()) {
    document.back().remark(
        fmt::format("Compile with {} to see source lines.", is_nvidia ? "-lineinfo" : "-g"));
  } else {
    document.push_back(
        hottest_section("21.2", "Hot Source Lines", line_table(kernel.lines), kernel.line_count));
  }
  if (kernel.count.issued) {
    document.push_back(table_section("21.3", "Stall Reasons", stall_table(kernel.count, report)));
  }
  return document;
}

}  // namespace

Document samples(const PcSampleReport& report, const Options& options) {
  const auto shown = at_most(options.listed_kernels, report.kernels);
  if (shown.empty()) {
    return {Section{.is_flush = true}.say(
        "No PC sample fell in these kernels; lower --pc-sampling-interval.")};
  }
  Document document;
  for (const SampledKernel& kernel : shown) append(document, sampled_kernel(kernel, report));
  if (shown.size() < report.kernels.size()) {
    document.push_back({.is_flush = true});
    document.back().remark(
        fmt::format("{} more were sampled", report.kernels.size() - shown.size()),
        "choose with -k, or raise --max-stat-num");
  }
  return document;
}

Document kernel_samples(const PcSampleReport& report, std::optional<size_t> index) {
  const auto found = std::ranges::find(report.kernels, index, &SampledKernel::index);
  return found == report.kernels.end() ? Document() : sampled_kernel(*found, report);
}

}  // namespace ridge::view
