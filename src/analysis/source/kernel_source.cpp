#include "analysis/source/kernel_source.h"

#include <algorithm>
#include <cmath>

#include "analysis/source/blame.h"
#include "analysis/source/control_flow.h"
#include "analysis/source/own_lines.h"
#include "analysis/source/time_shares.h"
#include "base/error.h"
#include "base/text.h"

namespace ridge::analysis {
namespace {

/// Each instruction counts in every loop around it, so this bounds the work.
constexpr size_t kDeepestLoop = 64;

size_t costliest_of(const std::vector<size_t>& instructions, const KernelSource& kernel) {
  const auto mnemonic = [&](size_t i) { return mnemonic_of(kernel.instructions[i].measured.text); };
  std::map<std::string_view, double> sums;
  for (const size_t i : instructions) sums[mnemonic(i)] += kernel.cost_of(kernel.instructions[i]);
  return std::ranges::max(instructions, {}, [&](size_t i) {
    return std::pair(sums.at(mnemonic(i)), kernel.cost_of(kernel.instructions[i]));
  });
}

void list_lines(const std::map<SourceLine, std::string>& text, const Chip& chip,
                KernelSource& kernel) {
  struct Members {
    const SourceLine* source = nullptr;
    std::vector<size_t> instructions;
    double cost = 0;
  };
  const std::vector<const SourceLine*> sources = own_lines(kernel.instructions, chip);
  std::map<SourceLine, Members> by_line;
  for (size_t i = 0; i < kernel.instructions.size(); ++i) {
    const SourceLine* source = sources[i];
    if (source == nullptr) continue;
    Members& members = by_line.try_emplace(*source, Members{source}).first->second;
    members.instructions.push_back(i);
    members.cost += kernel.cost_of(kernel.instructions[i]);
  }
  auto ranked = mapped(by_line, [](const auto& entry) { return &entry.second; });
  std::ranges::stable_sort(ranked, std::greater(), &Members::cost);
  for (const Members* members : ranked) {
    const auto found = text.find(*members->source);
    ListedLine line{.source = *members->source,
                    .text = found == text.end() ? "" : found->second,
                    .instruction_count = members->instructions.size(),
                    .costliest_instruction = costliest_of(members->instructions, kernel)};
    if (!line.text.empty()) line.text_hash = std::hash<std::string>()(line.text);
    for (const size_t i : members->instructions) {
      line.shares.add(kernel.instructions[i].shares);
      kernel.instructions[i].line = kernel.lines.size();
    }
    kernel.lines.push_back(std::move(line));
  }
}

void count_in(std::vector<MixEntry>& mix, const ListedInstruction& one) {
  if (one.measured.hits == 0) return;
  const auto key = [](const auto& any) { return std::pair(any.kind, -any.bytes); };
  auto entry = std::ranges::lower_bound(mix, key(one), {}, key);
  if (entry == mix.end() || key(*entry) != key(one)) {
    entry = mix.insert(entry, {one.kind, one.bytes});
  }
  ++entry->count;
}

void mark_blocks_and_loops(const ControlFlow& flow, KernelSource& kernel) {
  for (size_t i = 0; i < kernel.instructions.size(); ++i) {
    kernel.instructions[i].block = flow.block_of(i);
    kernel.instructions[i].loop = flow.blocks()[flow.block_of(i)].loop;
  }
  for (const ControlFlow::NaturalLoop& found : flow.loops()) {
    Loop loop{.first = flow.blocks()[found.header].begin, .parent = found.parent};
    for (auto around = found.parent; around; around = flow.loops()[*around].parent) {
      if (++loop.depth <= kDeepestLoop) continue;
      throw InputError("{} has loops more than {} deep", kernel.name, kDeepestLoop);
    }
    const int64_t rounds = kernel.instructions[loop.first].measured.hits;
    if (kernel.waves > 0 && rounds != kUnknown) {
      loop.iterations = static_cast<double>(rounds) / static_cast<double>(kernel.waves);
    }
    kernel.loops.push_back(loop);
  }
}

void sum_loops(const ControlFlow& flow, KernelSource& kernel) {
  std::vector<double> own_costs(kernel.loops.size());
  double outside = 0;
  for (size_t i = 0; i < kernel.instructions.size(); ++i) {
    const ListedInstruction& one = kernel.instructions[i];
    (one.loop ? own_costs[*one.loop] : outside) += kernel.cost_of(one);
    for (auto around = one.loop; around; around = kernel.loops[*around].parent) {
      Loop& loop = kernel.loops[*around];
      loop.first = std::min(loop.first, i);
      loop.last = i;
      loop.shares.add(one.shares);
      count_in(loop.mix, one);
      if (one.line && one.block == flow.loops()[*around].latch) loop.line = one.line;
    }
  }
  const auto hottest = std::ranges::max_element(own_costs);
  if (hottest == own_costs.end() || (*hottest < outside && kernel.basis != SourceBasis::kStatic)) {
    return;
  }
  kernel.hot_loop = hottest - own_costs.begin();
}

}  // namespace

KernelSource analyze_listing(const Listing& listing, const std::map<SourceLine, std::string>& text,
                             const Chip& chip) {
  KernelSource kernel{.name = listing.kernel,
                      .arch = chip.arch(),
                      .vendor = chip.vendor(),
                      .is_whole = listing.is_whole};
  const std::vector<Traits> traits = traits_of(listing.instructions, chip);
  for (size_t i = 0; i < traits.size(); ++i) {
    kernel.instructions.push_back({listing.instructions[i], traits[i].kind, traits[i].bytes});
  }
  std::optional<ControlFlow> flow;
  if (listing.is_whole && !traits.empty()) {
    kernel.waves =
        listing.waves.empty() ? listing.instructions.front().hits : std::ssize(listing.waves);
    mark_blocks_and_loops(flow.emplace(listing.instructions, traits), kernel);
    std::vector<std::vector<Cause>> causes = find_causes(listing, traits, *flow, chip);
    for (size_t i = 0; i < causes.size(); ++i) {
      kernel.instructions[i].waits_for = std::move(causes[i]);
      count_in(kernel.mix, kernel.instructions[i]);
    }
  }
  share_out_wave_time(kernel);
  const SimdCycles cycles = share_out_cycles(listing.waves, traits);
  if (cycles.span > 0) share_out_exposed_time(cycles, kernel);
  list_lines(text, chip, kernel);
  if (flow) sum_loops(*flow, kernel);
  if (cycles.span > 0) kernel.account = account_for(cycles, kernel);
  return kernel;
}

}  // namespace ridge::analysis
