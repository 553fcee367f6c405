#include "view/source/code_wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/number_text.h"
#include "base/ranges.h"
#include "base/text.h"
#include "view/format.h"

namespace ridge::view {
namespace {

/// Gives "4.0x the sectors" if an instruction takes clearly more than it needs.
std::string excess_text(int64_t taken, int64_t ideal, std::string_view what) {
  constexpr double kClearExcess = 1.2;
  const double ratio = static_cast<double>(taken) / static_cast<double>(ideal);
  if (ideal <= 0 || ratio < kClearExcess) return "";
  return fmt::format("{}x the {}", with_decimals(ratio, 1), what);
}

std::string wait_text(const KernelSource& kernel, const ListedInstruction& one) {
  const auto& stalls = one.measured.stalls;
  const auto commonest =
      std::ranges::max_element(stalls, {}, [](const auto& stall) { return stall.second; });
  constexpr double kNoticeablePercent = 1;
  const bool is_stalled = one.shares.percent >= kNoticeablePercent && commonest != stalls.end() &&
                          commonest->second > one.measured.issued;
  double charged = 0;
  for (const Cause& cause : one.waits_for) charged += cause.fraction;
  if (charged < 0.5) return is_stalled ? commonest->first : "";
  const ListedInstruction& cause = kernel.instructions[one.waits_for.front().instruction];
  std::string place = "at " + offset_text(cause.measured.offset);
  if (cause.line) {
    const SourceLine& line = kernel.lines[*cause.line].source;
    const bool is_near = one.line && kernel.lines[*one.line].source.file == line.file;
    place = fmt::format("on line {}", line.line.value_or(0));
    if (!is_near) place += fmt::format(" of {}", line.file_name());
  }
  return fmt::format("{}{} {}", one.waits_for.size() > 1 ? "mainly " : "",
                     mnemonic_of(cause.measured.text), place);
}

/// Says what a thread trace shows of an instruction that waits for no other.
std::string issue_text(const ListedInstruction& one, bool is_first) {
  const Instruction& counts = one.measured;
  if (counts.hits <= 0 || counts.cycles == kUnknown) return "";
  if (counts.idle_cycles > 2 * counts.cycles) {
    return is_first ? "the wave's launch"
                    : fmt::format("{} idle cycles before", counts.idle_cycles / counts.hits);
  }
  if (only_waits(one.kind)) return fmt::format("{} cycles", counts.cycles / counts.hits);
  if (counts.stall_cycles <= counts.cycles / 2) return "";
  return fmt::format("{} cycles to issue", counts.cycles / counts.hits);
}

std::string place_text(const Place& place) {
  std::vector<std::string> words = {line_text(place.source), place.instruction};
  if (place.source.file.empty()) words = {place.instruction, offset_text(place.offset)};
  std::erase(words, "");
  return join(words, place.source.file.empty() ? " near " : ", ");
}

}  // namespace

std::string kind_text(InstructionKind kind, Vendor vendor) {
  const bool is_amd = vendor == Vendor::kAmd;
  const std::string lds = is_amd ? "LDS" : "shared memory";
  using enum InstructionKind;
  switch (kind) {
    case kMatrix:
      return is_amd ? "matrix instructions" : "tensor instructions";
    case kFloat:
      return "floating-point arithmetic";
    case kFp64:
      return "FP64 arithmetic";
    case kSpecial:
      return "special functions";
    case kInteger:
      return "integer arithmetic and moves";
    case kScalar:
      return is_amd ? "scalar arithmetic" : "uniform arithmetic";
    case kLoad:
      return "global loads";
    case kStore:
      return "global stores";
    case kAtomic:
      return "global atomics";
    case kScratch:
      return is_amd ? "spills and scratch" : "spills and local memory";
    case kLdsRead:
      return lds + " reads";
    case kLdsWrite:
      return lds + " writes";
    case kLdsAtomic:
      return lds + " atomics";
    case kShuffle:
      return "shuffles";
    case kScalarLoad:
      return is_amd ? "scalar loads" : "constant loads";
    case kBranch:
      return "branches";
    case kBarrier:
      return "barriers";
    case kWait:
      return "waits";
    case kNop:
      return "no-ops";
    case kEnd:
      return is_amd ? "ends of waves" : "exits";
    case kOther:
      break;
  }
  return "other instructions";
}

std::string line_text(const SourceLine& line) {
  return SourceLine{std::string(line.file_name()), line.line}.text();
}

std::string brief_line_text(const SourceLine& line) {
  constexpr size_t kLongestName = 24;
  return SourceLine{elide(printable(line.file_name()), kLongestName), line.line}.text();
}

std::string offset_text(int64_t offset) {
  return offset == kUnknown ? "" : fmt::format("{:#x}", offset);
}

std::string positions_text(const KernelSource& kernel, const std::vector<size_t>& instructions) {
  std::string_view last_file;
  const auto position = [&](size_t instruction) {
    const ListedInstruction& one = kernel.instructions[instruction];
    if (!one.line) return std::string(mnemonic_of(one.measured.text));
    const SourceLine& line = kernel.lines[*one.line].source;
    return std::exchange(last_file, line.file) == line.file
               ? fmt::format(":{}", line.line.value_or(0))
               : brief_line_text(line);
  };
  return join(mapped(instructions, position), ", ");
}

std::string delay_text(const KernelSource& kernel, size_t instruction) {
  const ListedInstruction& one = kernel.instructions[instruction];
  const Instruction& counts = one.measured;
  std::vector<std::string> parts = {
      excess_text(counts.sectors, counts.ideal_sectors, "sectors"),
      excess_text(counts.lds_cycles, counts.ideal_lds_cycles, "wavefronts"),
      wait_text(kernel, one)};
  if (parts.back().empty()) parts.back() = issue_text(one, instruction == 0);
  std::erase(parts, "");
  return join(parts, ", ");
}

CodeLink code_link(std::string text, const KernelSource& kernel, size_t instruction) {
  const std::optional<size_t> line = kernel.instructions[instruction].line;
  if (!line) return {std::move(text), instruction};
  const SourceLine& source = kernel.lines[*line].source;
  return {std::move(text), instruction, source.file, source.line.value_or(kUnknown)};
}

std::string places_text(const std::vector<Place>& places) {
  if (places.empty()) return "";
  std::vector<std::string> parts;
  for (const Place& place : places) {
    parts.push_back(place_text(place));
    if (!place.measured()) continue;
    parts.back() += fmt::format(", {}%", with_decimals(place.percent, 0));
    if (parts.size() == 1) parts.back() += " of " + place.of;
  }
  return fmt::format(
      "{} {}.", places.front().measured() ? "Measured at" : "Not measured, but the code matches at",
      join(parts, "; "));
}

std::vector<CodeLink> place_links(const std::vector<Place>& places, const KernelSource& kernel) {
  std::vector<CodeLink> links;
  for (const Place& place : places) {
    // Some samples have no offsets.
    const auto found = std::ranges::find_if(kernel.instructions, [&](const ListedInstruction& one) {
      return one.measured.offset == place.offset &&
             mnemonic_of(one.measured.text) == place.instruction &&
             (!one.line || kernel.lines[*one.line].source == place.source);
    });
    if (found == kernel.instructions.end()) continue;
    links.push_back(code_link(place_text(place), kernel, found - kernel.instructions.begin()));
  }
  return links;
}

Cell share_cell(double percent) { return percent >= 0.05 ? percent_cell(percent) : Cell(); }

}  // namespace ridge::view
