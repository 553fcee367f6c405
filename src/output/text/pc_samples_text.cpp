#include "output/text/pc_samples_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "base/ranges.h"
#include "base/statistics.h"
#include "base/text.h"
#include "output/text/grid.h"
#include "output/text/workload_text.h"

namespace ridge {
namespace {

using Align = Grid::Align;

/// Below this, a share of 10% is unsure by more than half of itself.
constexpr int64_t kFewSamples = 100;

/// "tile.h:3, inlined at gemm.hip:44". The JSON has the folders, and the calls in between.
std::string source_text(const InlineStack& source) {
  const auto brief = [](const SourceLine& frame) {
    return SourceLine{std::string(frame.file_name()), frame.line}.text();
  };
  const std::vector<SourceLine>& frames = source.frames;
  if (frames.size() < 2) return frames.empty() ? "" : brief(frames.front());
  return fmt::format("{}, inlined at {}", brief(frames.front()), brief(frames.back()));
}

std::string issued_text(const SampleCount& count) {
  return count.issued ? percent_text(percent_of(*count.issued, count.samples)) : "";
}

std::string main_stall_text(const SampleCount& count) {
  if (count.stalls.empty()) return "";
  const StallReport& stall = count.stalls.front();
  return fmt::format("{} {}%", stall.reason, with_decimals(stall.percent, 0));
}

void draw_instructions(Page& page, std::span<const InstructionReport> instructions) {
  Grid grid({{"Offset", Align::kRight},
             {"Samples", Align::kRight},
             {"Share", Align::kRight},
             {"Instruction", Align::kElastic},
             {"Source", Align::kElastic},
             {"Issued", Align::kRight, true},
             {"Main stall"}});
  for (const auto& [offset, text, source, count] : instructions) {
    grid.add(offset ? fmt::format("{:#x}", *offset) : "").add(std::to_string(count.samples));
    grid.add(percent_text(count.percent)).add(text).add(source_text(source));
    grid.add(issued_text(count)).add(main_stall_text(count));
  }
  grid.draw(page);
}

void draw_lines(Page& page, const std::vector<SourceLineReport>& lines) {
  Grid grid({{"Samples", Align::kRight},
             {"Share", Align::kRight},
             {"Source", Align::kElastic},
             {"Issued", Align::kRight},
             {"Main stall"}});
  for (const auto& [source, count] : lines) {
    grid.add(std::to_string(count.samples)).add(percent_text(count.percent));
    grid.add(source_text(source)).add(issued_text(count)).add(main_stall_text(count));
  }
  grid.draw(page);
}

void draw_rows_left_out(Page& page, size_t shown, size_t all) {
  if (shown == all) return;
  page.remark(fmt::format("and {} more; --pc-sampling-rows 0 lists all", all - shown));
}

void draw_states(Page& page, const SampleCount& count, const PcSampleReport& samples) {
  size_t width = 0;
  for (const StallReport& stall : count.stalls) width = std::max(width, stall.reason.size());
  page.line(fmt::format("  {:>6}  issued", issued_text(count)));
  for (const StallReport& stall : count.stalls) {
    const std::string lead =
        fmt::format("  {:>6}  {:<{}}  ", percent_text(stall.percent), stall.reason, width);
    const auto meaning = samples.reasons.find(stall.reason);
    if (meaning == samples.reasons.end()) {
      page.line(lead);
    } else {
      page.paragraph(lead, meaning->second);
    }
  }
}

void warn_if_few(Page& page, const SampledKernel& kernel) {
  if (kernel.count.samples >= kFewSamples) return;
  page.paragraph("! ", "So few samples give only rough shares; lower --pc-sampling-interval.",
                 Style::kWarning);
}

void draw_kernel(Page& page, const SampledKernel& kernel, const PcSampleReport& samples) {
  const std::string name = kernel.name.empty() ? "Outside any known kernel" : kernel.short_name;
  page.end_line();
  page.add(kernel.index ? fmt::format("Kernel {}: {}", *kernel.index, name) : name,
           Style::kHeading);
  page.line(fmt::format("   {}, {} of all",
                        count_of(static_cast<size_t>(kernel.count.samples),
                                 replace_all(samples.method, "_", "-") + " sample"),
                        percent_text(kernel.count.percent)));
  warn_if_few(page, kernel);

  page.section("21.1 Hot Instructions");
  draw_instructions(page, kernel.instructions);
  draw_rows_left_out(page, kernel.instructions.size(), kernel.instruction_count);
  if (kernel.lines.empty()) {
    page.remark("Compile with -g to see source lines.");
  } else {
    page.section("21.2 Hot Source Lines");
    draw_lines(page, kernel.lines);
    draw_rows_left_out(page, kernel.lines.size(), kernel.line_count);
  }
  if (kernel.count.issued) {
    page.section("21.3 Stall Reasons");
    draw_states(page, kernel.count, samples);
  }
}

}  // namespace

void draw_pc_samples(Page& page, const PcSampleReport& samples, const TextOptions& options) {
  const size_t shown = std::min(options.listed_kernels, samples.kernels.size());
  for (const SampledKernel& kernel : std::span(samples.kernels).first(shown)) {
    draw_kernel(page, kernel, samples);
  }
  if (shown == 0) {
    page.end_line();
    page.line("No PC sample fell in these kernels; lower --pc-sampling-interval.");
  } else if (shown < samples.kernels.size()) {
    page.end_line();
    page.line(fmt::format("{} more were sampled; choose with -k, or raise --max-stat-num",
                          samples.kernels.size() - shown),
              Style::kDim);
  }
}

void draw_hot_spots(Page& page, const PcSampleReport& samples, const KernelReport& kernel,
                    size_t most) {
  const auto sampled = std::ranges::find(samples.kernels, kernel.index, &SampledKernel::index);
  if (sampled == samples.kernels.end()) return;
  std::vector<InstructionReport> hottest = sampled->instructions;
  keep_largest(hottest, most, [](const InstructionReport& one) { return one.count.samples; });
  page.section(fmt::format("Hottest instructions of kernel {}, from {}", kernel.index,
                           count_of(static_cast<size_t>(sampled->count.samples), "PC sample")));
  draw_instructions(page, hottest);
}

}  // namespace ridge
