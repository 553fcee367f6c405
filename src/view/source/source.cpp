#include "view/source/source.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/number_text.h"
#include "base/ranges.h"
#include "base/text.h"
#include "query/selection.h"
#include "view/format.h"
#include "view/source/code_wording.h"
#include "view/source/instructions.h"

namespace ridge::view {
namespace {

constexpr size_t kMostSourceRows = 10;
/// Below this, a share of 10% is unsure by more than half of itself.
constexpr int64_t kTooFewSamples = 100;

std::string basis_text(const KernelSource& kernel) {
  const auto counted = [](int64_t count, std::string_view noun) {
    return count_of(static_cast<size_t>(count), noun);
  };
  if (kernel.basis == SourceBasis::kPcSamples) return counted(kernel.samples, "PC sample");
  if (kernel.basis == SourceBasis::kStatic) return "compiled for " + kernel.arch + ", not timed";
  return kernel.waves > 0 ? "thread trace of " + counted(kernel.waves, "wave") : "thread trace";
}

std::string legend(const KernelSource& kernel) {
  if (kernel.basis == SourceBasis::kStatic) return "";
  const std::string_view waves = kernel.vendor == Vendor::kAmd ? "waves" : "warps";
  std::string cost = "Cost is the same, since only the sampled instructions are known";
  if (kernel.is_whole) cost = "Cost charges each wait to the instruction that caused it";
  if (kernel.account) cost += ", and counts it only while no other wave keeps the SIMD busy";
  return fmt::format("Stood is the share of time that {} spent at an instruction. {}.", waves,
                     cost);
}

Table lines_table(const KernelSource& kernel, size_t most) {
  Table table({{"Cost", Kind::kShare},
               {"Stood", Kind::kNumber},
               {"Line"},
               {"Source", Kind::kName},
               {"Instructions", Kind::kNumber, Fit::kOptional},
               {"Costliest", Kind::kText, Fit::kSpare}});
  for (const ListedLine& line : at_most(most, kernel.lines)) {
    table.add(share_cell(line.shares.cost())).add(share_cell(line.shares.percent));
    table.add(brief_line_text(line.source), Tone::kAccent).add(line.text);
    table.add(count_cell(line.instruction_count));
    table.add(kernel.basis == SourceBasis::kStatic
                  ? ""
                  : mnemonic_of(kernel.instructions[line.costliest_instruction].measured.text));
    table.rows.back().key = std::to_string(line.costliest_instruction);
  }
  return table;
}

Section costliest_code(const KernelSource& kernel, size_t most) {
  if (kernel.lines.empty()) {
    return table_section("", "Costliest instructions",
                         costliest_instructions(kernel, std::min(most, kMostSourceRows)));
  }
  return table_section("", kernel.basis == SourceBasis::kStatic ? "Lines" : "Costliest lines",
                       lines_table(kernel, most));
}

std::string part_text(const AccountPart& part, Vendor vendor) {
  if (part.state == SimdState::kEmpty) return "without a running wave";
  if (part.kind == InstructionKind::kBarrier) return "idle at barriers";
  if (part.state == SimdState::kIdle) return "idle on " + kind_text(part.kind, vendor);
  if (part.kind == InstructionKind::kMatrix) return "matrix cores busy";
  return "issuing " + kind_text(part.kind, vendor);
}

/// Parts below this share are summed in one row.
constexpr double kSmallPart = 1;

Section account_section(const KernelSource& kernel, const CycleAccount& account) {
  Table table({{"Share", Kind::kShare}, {"The SIMD was"}, {"Mostly at", Kind::kPhrase}});
  double rest = 0;
  for (const AccountPart& part : account.parts) {
    if (part.percent < kSmallPart) {
      rest += part.percent;
      continue;
    }
    table.add(percent_cell(part.percent)).add(part_text(part, kernel.vendor));
    table.add(positions_text(kernel, part.places));
    if (!part.places.empty()) table.rows.back().key = std::to_string(part.places.front());
  }
  if (rest > 0) table.add(percent_cell(rest)).add("in smaller parts", Tone::kMuted).add("");
  Section section = table_section("", "Every cycle", std::move(table));
  section.aside =
      fmt::format("{} cycles on {}", with_decimals(static_cast<double>(account.span_cycles), 0),
                  count_of(account.simds, "SIMD"));
  return section;
}

void say_left_out(Section& section, size_t all, size_t most) {
  if (all > most) section.remark(fmt::format("and {} more", all - most), "--all lists all");
}

Document loops_section(const KernelSource& kernel, size_t most) {
  std::vector<const Loop*> loops = mapped(kernel.loops, [](const Loop& loop) { return &loop; });
  std::erase_if(loops, [](const Loop* loop) { return loop->iterations == 0; });
  const size_t count = loops.size();
  if (count <= (kernel.hot_loop ? 1 : 0)) return {};
  keep_largest(loops, most, [&](const Loop* loop) {
    return kernel.basis == SourceBasis::kStatic ? static_cast<double>(loop->last - loop->first)
                                                : loop->shares.cost();
  });
  std::ranges::sort(loops, {}, [](const Loop* one) { return std::pair(one->first, one->depth); });
  Table table(
      {{"Cost", Kind::kShare},
       {"Line"},
       {"From", Kind::kNumber},
       {"To", Kind::kNumber},
       {"Depth", Kind::kNumber},
       {kernel.vendor == Vendor::kAmd ? "Rounds per wave" : "Rounds per warp", Kind::kNumber},
       {"", Kind::kProse}});
  for (const Loop* loop : loops) {
    table.add(share_cell(loop->shares.cost()));
    table.add(loop->line ? brief_line_text(kernel.lines[*loop->line].source) : "", Tone::kAccent);
    for (const size_t i : {loop->first, loop->last}) {
      table.add(offset_text(kernel.instructions[i].measured.offset));
    }
    table.add(count_cell(loop->depth))
        .add(std::isnan(loop->iterations) ? "" : brief(loop->iterations));
    table.add(kernel.basis == SourceBasis::kStatic ? mix_text(loop->mix, kernel.vendor) : "");
    table.rows.back().key = std::to_string(loop->first);
  }
  Section section = table_section("", "Loops", std::move(table));
  say_left_out(section, count, most);
  return {std::move(section)};
}

}  // namespace

Section source_heading(const KernelSource& kernel) {
  const std::string name = kernel.name.empty() ? "Outside any known kernel" : kernel.short_name;
  Section section{.title = kernel.index ? fmt::format("Kernel {}: {}", *kernel.index, name) : name,
                  .rank = Rank::kName,
                  .aside = basis_text(kernel)};
  if (kernel.basis == SourceBasis::kPcSamples && kernel.samples < kTooFewSamples) {
    section.add(NoteList{{"There are so few samples that the shares are only rough."}});
  }
  section.say(legend(kernel), Tone::kMuted);
  if (kernel.lines.empty()) {
    section.remark(fmt::format("It has no line information. Compile with {} to see source lines.",
                               kernel.vendor == Vendor::kAmd ? "-gline-tables-only" : "-lineinfo"));
  } else if (std::ranges::none_of(kernel.lines, &ListedLine::has_text)) {
    section.remark("Its source files were not found", "name their folder with --source-dir");
  }
  return section;
}

Document source_summaries(const KernelSource& kernel) {
  Document document;
  if (kernel.basis != SourceBasis::kStatic) {
    document.push_back(costliest_code(kernel, kMostSourceRows));
  }
  if (kernel.account) document.push_back(account_section(kernel, *kernel.account));
  append(document, loops_section(kernel, kNoLimit));
  return document;
}

Document kernel_source(const KernelSource& kernel, bool every_instruction) {
  const size_t most = every_instruction ? kNoLimit : kMostSourceRows;
  const bool is_measured = kernel.basis != SourceBasis::kStatic;
  Document document = {source_heading(kernel), hot_code(kernel, every_instruction)};
  // Without lines or a hot loop, the costliest instructions are those just shown.
  if (kernel.lines.empty() ? is_measured && kernel.hot_loop : is_measured || every_instruction) {
    say_left_out(document.emplace_back(costliest_code(kernel, most)), kernel.lines.size(), most);
  }
  if (kernel.account) document.push_back(account_section(kernel, *kernel.account));
  append(document, loops_section(kernel, most));
  if (!is_measured && kernel.hot_loop) {
    document.push_back(Section{.title = "Whole kernel"}.say(mix_text(kernel.mix, kernel.vendor)));
  }
  if (every_instruction) document.push_back(whole_code(kernel));
  return document;
}

Document source_report(const SourceReport& report, const SourceOptions& options) {
  Document document = {Section{.title = report.name, .rank = Rank::kName}.warn(report.notes)};
  const auto shown = at_most(options.every_kernel ? kNoLimit : 1, report.kernels);
  for (const KernelSource& kernel : shown) {
    append(document, kernel_source(kernel, options.every_instruction));
  }
  std::vector<std::string> others;
  for (const KernelSource& kernel : std::span(report.kernels).subspan(shown.size())) {
    if (kernel.index) others.push_back(fmt::format("{} ({})", kernel.short_name, *kernel.index));
  }
  Section end{.is_flush = true};
  if (!others.empty()) end.remark("Also listed: " + list_some(others, 5), "choose with -k");
  if (report.kernels_left_out > 0) {
    end.remark("and " + count_of(report.kernels_left_out, "more kernel"),
               "choose with -k and --arch");
  }
  if (!end.elements.empty()) document.push_back(std::move(end));
  return document;
}

Document source_summary(const KernelSource& kernel, size_t most_rows) {
  if (kernel.basis == SourceBasis::kStatic) return {};
  Section section = costliest_code(kernel, most_rows);
  section.aside = basis_text(kernel);
  if (kernel.account) {
    const auto part = [&](const AccountPart& one) {
      return fmt::format("{} {}%", part_text(one, kernel.vendor), with_decimals(one.percent, 0));
    };
    section.add(Break()).say(
        fmt::format("Of the SIMDs' cycles: {}.",
                    join(mapped(at_most(most_rows + 2, kernel.account->parts), part), ", ")));
  }
  return {std::move(section)};
}

}  // namespace ridge::view
