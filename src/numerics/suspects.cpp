#include "numerics/suspects.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace ridge {
namespace {

/// In the order of Cause.
constexpr auto kCodes =
    std::to_array<std::string_view>({"other_fp8_encoding", "swapped_nibbles", "truncation",
                                     "scale_inverted", "scale_wrong_axis", "scale_off_by_one"});

}  // namespace

std::vector<Suspect> suspects_of(const Operand& operand) {
  std::vector<Suspect> suspects;
  const auto add = [&](Cause cause, std::string change) -> Operand& {
    return suspects.emplace_back(Suspect{cause, std::move(change), operand}).operand;
  };
  const Tensor& codes = operand.codes;
  if (const FloatFormat* other = codes.format->other_encoding()) {
    const bool is_fnuz = other->specials == Specials::kNegativeZeroIsNan;
    add(Cause::kOtherEncoding,
        is_fnuz ? "FP8 read as FNUZ, not OCP," : "FP8 read as OCP, not FNUZ,")
        .codes.format = other;
  }
  if (codes.format->bits() == 4 && codes.packing != Packing::kBytes) {
    add(Cause::kSwappedNibbles, "the nibbles of each byte swapped").codes.nibbles_are_swapped =
        true;
  }
  if (operand.rounding == Rounding::kNearest) {
    add(Cause::kTruncation, "rounding towards zero").rounding = Rounding::kTruncate;
  }

  const Scales& scales = operand.scales;
  if (scales.format() == nullptr) return suspects;
  add(Cause::kScaleInverted, "the scales inverted").scales = scales.inverted();
  add(Cause::kScaleExponent, "the scales doubled").scales = scales.times(2);
  add(Cause::kScaleExponent, "the scales halved").scales = scales.times(0.5);
  if (scales.size() == 1) return suspects;
  add(Cause::kScaleAxis, "the scales along the other axis").scales = scales.turned(true, false);
  if (scales.granularity().starts_with("block")) {
    add(Cause::kScaleAxis, "the scales in Fortran order").scales = scales.turned(false, true);
    add(Cause::kScaleAxis, "the scales transposed").scales = scales.turned(true, true);
  }
  return suspects;
}

void add_cause(Notes& causes, Cause cause, std::string_view condition) {
  const std::string_view code = kCodes.at(static_cast<size_t>(cause));
  const auto known = std::ranges::find(causes, code, &Note::code);
  if (known == causes.end()) {
    causes.push_back({std::string(code), fmt::format("All fits {}.", condition)});
  } else {
    known->message.insert(known->message.size() - 1, fmt::format(", or {}", condition));
  }
}

}  // namespace ridge
