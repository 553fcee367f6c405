#include "numerics/checks/tolerance.h"

#include <array>

#include "base/error.h"
#include "base/text.h"

namespace ridge::numerics {
namespace {

constexpr auto kAccumulators = std::to_array<Accumulator>({
    {"fp32", 23, false, 0},
    {"fp22-promoted", 13, true, 128},
    {"fp22", 13, true, 0},
    {"fp16", 10, false, 0},
    {"bf16", 7, false, 0},
});

/// Roundings in FP32 besides those of the sum: scales, an epilogue, a library function.
constexpr double kOtherRoundings = 16;
/// The errors of n additions add up like a random walk, to under this many times sqrt(n) units.
constexpr double kWalk = 2;
/// An addition loses half a unit on average, and a sum is on average at half its reach.
constexpr double kMeanLoss = 0.25;

/// Shares of a sum's reach.
struct Shares {
  double either_way = 0;
  /// For each product by which one sign outnumbers the other.
  double per_lean = 0;
};

Shares shares_of(const Accumulator& accumulator, size_t reduction) {
  const auto length = static_cast<double>(reduction);
  // For FP32 the worst case, a whole unit lost in every addition, is tight enough.
  Shares shares{.either_way = (length + kOtherRoundings) * 0x1p-23};
  if (!accumulator.is_narrow()) return shares;
  const auto interval = static_cast<double>(accumulator.promotion_interval);
  const double run = interval == 0 ? length : std::min(length, interval);
  const double unit = std::ldexp(1, -accumulator.mantissa_bits);
  shares.either_way += kWalk * std::sqrt(run) * unit;
  shares.per_lean = kMeanLoss * unit * run / length;
  return shares;
}

}  // namespace

const Accumulator& accumulator_named(std::string_view name) {
  std::vector<std::string> names;
  for (const Accumulator& accumulator : kAccumulators) {
    if (accumulator.name == to_lower(name)) return accumulator;
    names.emplace_back(accumulator.name);
  }
  throw UsageError("'{}' is no accumulator; choose from {}", name, join(names, ", "));
}

void Tolerance::allow(const Expected& expected, Batch& below, Batch& above) const {
  if (stated) {
    for (size_t i = 0; i < expected.size; ++i) {
      below[i] = above[i] = stated->absolute + stated->relative * std::abs(expected.value[i]);
    }
    return;
  }
  const Shares shares = shares_of(*accumulator, reduction);
  const double against_lean = accumulator->truncates ? 0 : 1;
  const NumberLine line(reference_format != nullptr ? *reference_format : float_formats().back());
  for (size_t i = 0; i < expected.size; ++i) {
    const double noise = shares.either_way * expected.reach[i] + line.step(expected.value[i]) / 2;
    const double bias = shares.per_lean * expected.reach[i] * expected.lean[i];
    below[i] = noise + std::max(bias, -bias * against_lean);
    above[i] = noise + std::max(-bias, bias * against_lean);
  }
}

std::string Tolerance::text(const Operand& result) const {
  if (stated) {
    return fmt::format("{} + {} |reference|, as given", stated->absolute, stated->relative);
  }
  const Shares shares = shares_of(*accumulator, reduction);
  std::string text = fmt::format("{:.1e} of each sum's reach", shares.either_way);
  if (shares.per_lean > 0) {
    text += fmt::format(", and up to {:.1e} more where its products share a sign",
                        shares.per_lean * static_cast<double>(reduction));
  }
  return fmt::format("{}; then {} in {}", text, to_string(result.rounding),
                     result.codes.format->name);
}

}  // namespace ridge::numerics
