#include "analysis/source/instruction_set.h"

#include <algorithm>

#include "base/glob.h"
#include "base/ranges.h"
#include "base/text.h"

namespace ridge::analysis {
namespace {

/// A Lookup reads one table. A listing has few mnemonics, so each meets the globs only once.
class Lookup {
 public:
  Lookup(const InstructionDefinitions::Table& table, const Chip& chip)
      : table_(table), chip_(chip) {}

  /// Gives empty text if no entry matches.
  std::string_view operator()(std::string_view mnemonic, std::string_view operands) {
    auto known = candidates_.find(mnemonic);
    if (known == candidates_.end()) known = candidates_.emplace(mnemonic, search(mnemonic)).first;
    for (const auto& [operand_glob, value] : known->second) {
      if (operand_glob.empty() || matches_glob(operand_glob, operands)) return value;
    }
    return {};
  }

 private:
  struct Candidate {
    std::string_view operand_glob;
    std::string_view value;
  };

  std::vector<Candidate> search(std::string_view mnemonic) const {
    std::vector<Candidate> found;
    for (const InstructionEntry& entry : table_) {
      if (!chip_.passes(entry.families)) continue;
      for (const std::string& glob : entry.globs) {
        if (!matches_glob(mnemonic_of(glob), mnemonic)) continue;
        found.push_back({operands_of(glob), entry.value});
        if (found.back().operand_glob.empty()) return found;
      }
    }
    return found;
  }

  const InstructionDefinitions::Table& table_;
  const Chip& chip_;
  StringMap<std::vector<Candidate>> candidates_;
};

bool accesses_memory(InstructionKind kind) {
  using enum InstructionKind;
  return contains(
      std::array{kLoad, kStore, kAtomic, kScratch, kLdsRead, kLdsWrite, kLdsAtomic, kScalarLoad},
      kind);
}

std::optional<int64_t> branch_target(const Instruction& branch, Vendor vendor) {
  const std::string_view operands = operands_of(branch.text);
  const std::optional<int64_t> number = parse_immediate(split(operands, ',').back());
  if (!number || vendor == Vendor::kNvidia) return number;
  // AMD counts words from the next instruction, in 16 bits with a sign.
  constexpr int64_t kWord = 4;
  int64_t target = 0;
  const int64_t distance = kWord * (1 + static_cast<int16_t>(*number));
  if (__builtin_add_overflow(branch.offset, distance, &target)) return std::nullopt;
  return target;
}

}  // namespace

std::string_view operands_of(std::string_view instruction) {
  const std::string_view mnemonic = mnemonic_of(instruction);
  return trim(instruction.substr(instruction.find(mnemonic) + mnemonic.size()));
}

std::optional<int64_t> parse_immediate(std::string_view text) { return hex_or_decimal(trim(text)); }

std::vector<Traits> traits_of(const std::vector<Instruction>& instructions, const Chip& chip) {
  const InstructionDefinitions& tables = chip.definitions().instructions;
  Lookup kinds(tables.kinds, chip);
  Lookup bytes(tables.bytes, chip);
  Lookup flows(tables.flow, chip);
  Lookup counters(tables.counters, chip);
  Lookup matrix_cycles(tables.matrix_cycles, chip);
  return mapped(instructions, [&](const Instruction& instruction) {
    const std::string_view mnemonic = mnemonic_of(instruction.text);
    const std::string_view operands = operands_of(instruction.text);
    Traits traits{
        .kind = enum_named<InstructionKind>(kinds(mnemonic, operands)).value_or(Traits().kind),
        .flow = enum_named<Flow>(flows(mnemonic, operands)).value_or(Flow::kNext),
        .counters = counters(mnemonic, operands),
        .matrix_cycles = to_integer(matrix_cycles(mnemonic, operands)).value_or(0)};
    if (accesses_memory(traits.kind)) {
      const int64_t width = to_integer(bytes(mnemonic, operands)).value_or(0);
      if (width > 0) traits.bytes = width;
    }
    if (traits.flow == Flow::kBranch || traits.flow == Flow::kJump) {
      traits.target = branch_target(instruction, chip.vendor());
    }
    if (traits.flow != Flow::kNext && instruction.text.starts_with('@')) {
      traits.flow = Flow::kBranch;
    }
    return traits;
  });
}

}  // namespace ridge::analysis
