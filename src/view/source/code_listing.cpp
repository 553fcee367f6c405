#include "view/source/code_listing.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/number_text.h"
#include "base/ranges.h"
#include "base/statistics.h"
#include "base/text.h"
#include "view/format.h"
#include "view/source/code_wording.h"
#include "view/source/instructions.h"
#include "view/source/source.h"

namespace ridge::view {
namespace {

/// Returns the place that each of the kernel's lines has in the listing.
std::vector<size_t> add_lines(const KernelSource& kernel, CodeListing& listing) {
  std::vector<size_t> in_order(kernel.lines.size());
  std::iota(in_order.begin(), in_order.end(), 0);
  std::ranges::sort(in_order, {}, [&](size_t i) -> auto& { return kernel.lines[i].source; });
  listing.lines = Table({{"Cost", Kind::kShare},
                         {"Stood", Kind::kNumber, Fit::kOptional},
                         {"Line", Kind::kNumber},
                         {"Source", Kind::kName}});
  std::vector<size_t> places(in_order.size());
  for (const size_t i : in_order) {
    const ListedLine& line = kernel.lines[i];
    places[i] = listing.line_links.size();
    listing.lines.add(share_cell(line.shares.cost())).add(share_cell(line.shares.percent));
    listing.lines.add(std::to_string(line.source.line.value_or(0)), Tone::kMuted).add(line.text);
    listing.line_links.push_back(
        code_link(line_text(line.source), kernel, line.costliest_instruction));
  }
  return places;
}

std::string stalls_text(const Instruction& counts) {
  std::vector<std::pair<std::string, int64_t>> reasons(counts.stalls.begin(), counts.stalls.end());
  if (counts.issued > 0) reasons.emplace_back("issuing", counts.issued);
  constexpr size_t kMostReasons = 4;
  keep_largest(reasons, kMostReasons, [](const auto& reason) { return reason.second; });
  const auto part = [&](const auto& reason) {
    return reason.first + ' ' + percent_text(percent_of(reason.second, counts.samples));
  };
  return reasons.empty() ? "" : ": " + join(mapped(reasons, part), ", ");
}

std::vector<Fact> instruction_facts(const ListedInstruction& one) {
  const Instruction& counts = one.measured;
  const auto whole = [](int64_t count) { return with_decimals(static_cast<double>(count), 0); };
  std::vector<Fact> facts;
  if (counts.samples > 0) facts.push_back({"Samples", whole(counts.samples) + stalls_text(counts)});
  if (counts.hits > 0 && counts.cycles != kUnknown) {
    facts.push_back({"Cycles", fmt::format("{} in all, of which {} stalled; {} idle before",
                                           whole(counts.cycles), whole(counts.stall_cycles),
                                           whole(counts.idle_cycles))});
  }
  const auto add_need = [&](const char* label, int64_t taken, int64_t ideal) {
    if (ideal <= 0) return;
    const std::string need = taken > ideal ? "where " + whole(ideal) + " would do" : "none wasted";
    facts.push_back({label, whole(taken) + ", " + need});
  };
  add_need("Sectors", counts.sectors, counts.ideal_sectors);
  add_need("Wavefronts", counts.lds_cycles, counts.ideal_lds_cycles);
  if (one.frames().size() > 1) {
    facts.push_back({"Inlined", join(mapped(one.frames(), line_text), " in ")});
  }
  return facts;
}

void link_waits(const KernelSource& kernel, std::vector<InstructionLinks>& links) {
  const auto link_to = [&](size_t i) {
    const Instruction& one = kernel.instructions[i].measured;
    return CodeLink{fmt::format("{} at {}", mnemonic_of(one.text), offset_text(one.offset)), i};
  };
  for (size_t i = 0; i < links.size(); ++i) {
    const std::vector<Cause>& causes = kernel.instructions[i].waits_for;
    for (const Cause& cause : causes) {
      CodeLink& link = links[i].waits_for.emplace_back(link_to(cause.instruction));
      if (causes.size() > 1) link.text += fmt::format(" ({})", percent_text(100 * cause.fraction));
      links[cause.instruction].awaited_by.push_back(link_to(i));
    }
  }
}

void add_instructions(const KernelSource& kernel, const std::vector<size_t>& line_places,
                      CodeListing& listing) {
  Table table({{"Cost", Kind::kShare},
               {"Stood", Kind::kNumber},
               {"Offset", Kind::kNumber},
               {"Instruction", Kind::kName},
               {"Hits", Kind::kNumber, Fit::kOptional},
               {"Waits for", Kind::kPhrase}});
  for (size_t i = 0; i < kernel.instructions.size(); ++i) {
    const ListedInstruction& one = kernel.instructions[i];
    const Instruction& counts = one.measured;
    table.add(share_cell(one.shares.cost())).add(share_cell(one.shares.percent));
    table.add(offset_text(counts.offset), Tone::kMuted);
    table.add(counts.text, counts.hits == 0 ? Tone::kMuted : Tone::kPlain);
    table.add(counts.hits == kUnknown ? "" : std::to_string(counts.hits), Tone::kMuted);
    table.add(delay_text(kernel, i));
    listing.instruction_links.push_back(
        {.line = one.line ? std::optional(line_places[*one.line]) : std::nullopt,
         .loop = one.loop,
         .facts = instruction_facts(one)});
  }
  listing.instructions = std::move(table);
  link_waits(kernel, listing.instruction_links);
}

}  // namespace

CodeListing code_listing(const KernelSource& kernel) {
  CodeListing listing{.heading = source_heading(kernel), .summaries = source_summaries(kernel)};
  // A page has no control for what these flags do.
  for (Element& element : listing.heading.elements) {
    auto* paragraph = std::get_if<Paragraph>(&element);
    if (paragraph == nullptr || paragraph->flags.empty()) continue;
    paragraph->text += fmt::format("; {}.", paragraph->flags);
  }
  add_instructions(kernel, add_lines(kernel, listing), listing);
  for (size_t i = 0; i < kernel.loops.size(); ++i) {
    const Section heading = loop_heading(kernel, i);
    listing.loops.push_back(
        {kernel.loops[i].first, kernel.loops[i].parent, heading.title + ", " + heading.aside});
  }
  const auto interest = [&](const ListedInstruction& one) {
    return std::pair(kernel.hot_loop && kernel.lies_in_loop(one, *kernel.hot_loop),
                     kernel.cost_of(one));
  };
  const auto costliest = std::ranges::max_element(kernel.instructions, {}, interest);
  listing.start = static_cast<size_t>(costliest - kernel.instructions.begin());
  return listing;
}

}  // namespace ridge::view
