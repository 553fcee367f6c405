#include "numerics/checks/suspects.h"

#include <fmt/core.h>

#include <algorithm>

namespace ridge::numerics {

std::vector<Suspect> suspects_of(const Operand& operand) {
  std::vector<Suspect> suspects;
  const auto add = [&](const NoteCode& cause, std::string change) -> Operand& {
    return suspects.emplace_back(Suspect{cause, std::move(change), operand}).operand;
  };
  const Tensor& codes = operand.codes;
  if (const FloatFormat* other = codes.format->other_encoding()) {
    const bool is_fnuz = other->specials == Specials::kNegativeZeroIsNan;
    add(NoteCode::other_fp8_encoding,
        is_fnuz ? "FP8 read as FNUZ, not OCP," : "FP8 read as OCP, not FNUZ,")
        .codes.format = other;
  }
  if (codes.format->bits() == 4 && codes.packing != Packing::kBytes) {
    add(NoteCode::swapped_nibbles, "the nibbles of each byte swapped").codes.nibbles_are_swapped =
        true;
  }
  if (operand.rounding == Rounding::kNearest) {
    add(NoteCode::truncation, "rounding towards zero").rounding = Rounding::kTruncate;
  }

  const Scales& scales = operand.scales;
  if (scales.format() == nullptr) return suspects;
  add(NoteCode::scale_inverted, "the scales inverted").scales = scales.inverted();
  add(NoteCode::scale_off_by_one, "the scales doubled").scales = scales.times(2);
  add(NoteCode::scale_off_by_one, "the scales halved").scales = scales.times(0.5);
  if (scales.size() == 1) return suspects;
  add(NoteCode::scale_wrong_axis, "the scales along the other axis").scales =
      scales.turned(true, false);
  if (scales.granularity().starts_with("block")) {
    add(NoteCode::scale_wrong_axis, "the scales in Fortran order").scales =
        scales.turned(false, true);
    add(NoteCode::scale_wrong_axis, "the scales transposed").scales = scales.turned(true, true);
  }
  return suspects;
}

void add_cause(Notes& causes, const NoteCode& cause, std::string_view condition) {
  const auto known = std::ranges::find(causes, cause, &Note::code);
  if (known == causes.end()) {
    causes.push_back({cause, fmt::format("All fits {}.", condition)});
  } else {
    known->message.insert(known->message.size() - 1, fmt::format(", or {}", condition));
  }
}

}  // namespace ridge::numerics
