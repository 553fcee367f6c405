#include "analysis/verdict/instruction_sums.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "analysis/source/hot_spots.h"
#include "base/error.h"
#include "base/glob.h"
#include "base/ranges.h"
#include "base/statistics.h"

namespace ridge::analysis {
namespace {

double known_or_absent(int64_t count) {
  return count == kUnknown ? kAbsent : static_cast<double>(count);
}

struct Property {
  std::string_view name;
  double (*of)(const ListedInstruction&, const KernelSource&);
};

constexpr auto kProperties = std::to_array<Property>({
    {"its.time",
     [](const ListedInstruction& one, const KernelSource& kernel) { return kernel.cost_of(one); }},
    {"its.bytes",
     [](const ListedInstruction& one, const KernelSource&) { return known_or_absent(one.bytes); }},
    {"its.depth",
     [](const ListedInstruction& one, const KernelSource& kernel) {
       return one.loop ? static_cast<double>(kernel.loops[*one.loop].depth) : 0;
     }},
});

/// Charges the lanes that each instruction lacks to the last branch before it that had more.
std::vector<double> lanes_lost_at_branches(const KernelSource& kernel) {
  struct Branch {
    size_t instruction = 0;
    double width = 0;
  };
  std::vector<double> lost(kernel.instructions.size());
  std::vector<Branch> wider;
  for (size_t i = 0; i < lost.size(); ++i) {
    const Instruction& counts = kernel.instructions[i].measured;
    if (counts.hits <= 0 || counts.lanes == kUnknown) continue;
    const auto hits = static_cast<double>(counts.hits);
    const double width = static_cast<double>(counts.lanes) / hits;
    while (!wider.empty() && wider.back().width <= width) wider.pop_back();
    if (!wider.empty()) lost[wider.back().instruction] += (wider.back().width - width) * hits;
    if (kernel.instructions[i].kind == InstructionKind::kBranch) wider.push_back({i, width});
  }
  return lost;
}

/// Says of each instruction whether it ran and matches a glob. Without globs, all count.
std::vector<bool> have_mnemonic(const std::vector<std::string>& globs, const KernelSource& kernel) {
  std::unordered_map<std::string_view, bool> known;
  return mapped(kernel.instructions, [&](const ListedInstruction& one) {
    if (globs.empty()) return true;
    const auto [entry, is_new] = known.try_emplace(mnemonic_of(one.measured.text));
    if (is_new) entry->second = matches_any_glob(globs, entry->first);
    return entry->second && one.measured.hits != 0;
  });
}

/// An instruction without a line stands for itself.
std::vector<bool> lie_on_lines_with(const std::vector<std::string>& globs,
                                    const KernelSource& kernel) {
  std::vector<bool> found = have_mnemonic(globs, kernel);
  std::vector<bool> lines =
      mapped(kernel.lines, [&](const auto& line) { return matches_any_glob(globs, line.text); });
  for (size_t i = 0; i < found.size(); ++i) {
    if (const auto line = kernel.instructions[i].line; line && found[i]) lines[*line] = true;
  }
  for (size_t i = 0; i < found.size(); ++i) {
    if (const auto line = kernel.instructions[i].line) found[i] = lines[*line];
  }
  return found;
}

/// Where a sum takes whole lines for the sake of one instruction, that is the one to name.
size_t telling_instruction(size_t spot, const std::vector<std::string>& globs,
                           const KernelSource& kernel) {
  const std::optional<size_t> line = kernel.instructions[spot].line;
  if (globs.empty() || !line) return spot;
  const std::vector<bool> is_named = have_mnemonic(globs, kernel);
  for (size_t i = 0; i < is_named.size(); ++i) {
    if (is_named[i] && kernel.instructions[i].line == line) return i;
  }
  return spot;
}

Place place_at(size_t instruction, const KernelSource& kernel) {
  const ListedInstruction& one = kernel.instructions[instruction];
  return {one.line ? kernel.lines[*one.line].source : SourceLine(), one.measured.offset,
          std::string(mnemonic_of(one.measured.text))};
}

}  // namespace

InstructionSums::InstructionSums(const CheckedDevice& device, Quantities& quantities) {
  const Definitions& definitions = device.chip.definitions();
  RuleFormulas formulas(device, quantities);
  for (const Property& property : kProperties) formulas.declare(std::string(property.name));
  formulas.declare("its.lanes_lost");
  for (const InstructionCount& count : kInstructionCounts) {
    formulas.declare("its." + to_lower(count.column));
  }
  for (const auto& [reason, meaning] : definitions.stall_reasons) {
    stall_reasons_.push_back(reason);
    formulas.declare("stall." + to_lower(reason));
  }
  const size_t declared = formulas.slot_count();
  for (const SumDefinition& sum : definitions.rules.sums) {
    try {
      const auto kind_named = [](const std::string& name) {
        const auto kind = enum_named<InstructionKind>(name);
        if (kind) return *kind;
        throw InputError("its kinds must be of {}", join(names_of<InstructionKind>(), ", "));
      };
      sums_.push_back({&sum, device.chip.text(sum.of), mapped(sum.kinds, kind_named),
                       formulas.formula(sum.each)});
      if (formulas.slot_count() > declared) throw InputError("a sum cannot use a metric");
    } catch (const InputError& error) {
      throw InputError("the sum {}: {}", sum.name, error.what());
    }
  }
}

size_t InstructionSums::named(const std::string& name) const {
  const auto found =
      std::ranges::find(sums_, name, [](const Sum& sum) { return sum.definition->name; });
  if (found == sums_.end()) throw InputError("there is no sum {}", name);
  return found - sums_.begin();
}

InstructionSums::Columns InstructionSums::columns_of(const KernelSource& kernel) const {
  Columns columns;
  const auto add = [&](const auto& value) {
    columns.push_back(mapped(kernel.instructions, value));
  };
  for (const Property& property : kProperties) {
    add([&](const ListedInstruction& one) { return property.of(one, kernel); });
  }
  columns.push_back(lanes_lost_at_branches(kernel));
  for (const InstructionCount& count : kInstructionCounts) {
    add([&](const ListedInstruction& one) { return known_or_absent(one.measured.*count.member); });
  }
  const bool has_stalls = std::ranges::any_of(
      kernel.instructions, [](const auto& one) { return !one.measured.stalls.empty(); });
  for (const std::string& reason : stall_reasons_) {
    add([&](const ListedInstruction& one) {
      if (!has_stalls) return kAbsent;
      const auto found = one.measured.stalls.find(reason);
      return found == one.measured.stalls.end() ? 0 : percent_of(found->second, kernel.samples);
    });
  }
  return columns;
}

InstructionSums::Amounts InstructionSums::amounts_in(const KernelSource& kernel) const {
  const Columns columns = columns_of(kernel);
  const auto inputs = mapped(columns, [](const auto& column) { return column.data(); });
  return mapped(sums_, [&](const Sum& sum) {
    std::vector<double> all(kernel.instructions.size());
    sum.each.evaluate(inputs, all);
    if (std::ranges::all_of(all, [](double one) { return std::isnan(one); })) all.clear();
    const std::vector<bool> is_named = have_mnemonic(sum.definition->mnemonics, kernel);
    const std::vector<bool> is_on_line = lie_on_lines_with(sum.definition->lines_with, kernel);
    for (size_t i = 0; i < all.size(); ++i) {
      const bool is_of_kind = sum.kinds.empty() || contains(sum.kinds, kernel.instructions[i].kind);
      all[i] = is_of_kind && is_named[i] && is_on_line[i] ? std::fmax(all[i], 0) : 0;
    }
    return all;
  });
}

std::vector<Place> InstructionSums::places(const std::vector<size_t>& sums,
                                           const KernelSource& kernel,
                                           const Amounts& amounts) const {
  const bool is_measured = kernel.basis != SourceBasis::kStatic;
  for (const size_t index : sums) {
    const Sum& sum = sums_[index];
    if (!is_measured && sum.kinds.empty()) continue;
    const std::vector<double>& all = amounts[index];
    const double total = std::reduce(all.begin(), all.end());
    if (total <= 0) continue;
    return mapped(hot_spots(kernel, all), [&](const HotSpot& spot) {
      Place place = place_at(
          telling_instruction(spot.instruction, sum.definition->lines_with, kernel), kernel);
      if (is_measured) {
        place.percent = 100 * spot.amount / total;
        place.of = sum.of;
      }
      return place;
    });
  }
  return {};
}

}  // namespace ridge::analysis
