#include "numerics/checks/math_check.h"

#include <numeric>

#include "base/error.h"
#include "base/text.h"
#include "numerics/checks/math_comparison.h"
#include "numerics/checks/suspects.h"

namespace ridge::numerics {
namespace {

/// A narrower accumulator is taken on trust only for errors below this: it could hide real faults.
constexpr double kMostErrorOnTrust = 0.01;

std::optional<double> relative(double squares, const Departure& departure) {
  const double ratio = std::sqrt(squares / departure.expected_squares);
  return std::isfinite(ratio) ? std::optional(ratio) : std::nullopt;
}

/// Tries the usual faults on a failed check.
class Diagnosis {
 public:
  Diagnosis(const MathCheck& check, const Reference& reference, const Tolerance& tolerance,
            size_t worst_element)
      : check_(check),
        reference_(reference),
        tolerance_(tolerance),
        worst_part_(reference.part_of(worst_element)) {}

  Notes causes() && {
    if (const Gemm* gemm = std::get_if<Gemm>(&check_.reference)) {
      try_inputs(*gemm);
    } else {
      try_factors();
    }
    for (const Suspect& suspect : suspects_of(check_.result)) {
      if (fits(suspect.operand, reference_)) add(suspect, "the result");
    }
    return std::move(causes_);
  }

 private:
  bool fits(const Operand& result, const Reference& reference, double factor = 1) const {
    const auto fits_in = [&](std::span<const size_t> parts) {
      const Departure found = compare_result(result, reference, parts, {&tolerance_, 1}, factor)[0];
      return found.wrong == 0;
    };
    // Nearly every suspect is cleared by the first.
    std::vector<size_t> others = reference.covering_parts();
    std::erase(others, worst_part_);
    return fits_in({&worst_part_, 1}) && fits_in(others);
  }

  void add(const Suspect& suspect, std::string_view where) {
    add_cause(causes_, suspect.cause, fmt::format("with {} in {}", suspect.change, where));
  }

  void try_inputs(const Gemm& gemm) {
    const auto try_with = [&](const Suspect& suspect, const Operand& a, const Operand& b,
                              std::string_view where) {
      // The inputs are taken as they are, however they were rounded.
      if (suspect.cause == NoteCode::truncation) return;
      const auto reference =
          gemm_reference({a, b, gemm.b_is_transposed}, tolerance_.accumulator->is_narrow());
      if (fits(check_.result, *reference)) add(suspect, where);
    };
    const std::vector<Suspect> of_a = suspects_of(gemm.a);
    const std::vector<Suspect> of_b = suspects_of(gemm.b);
    for (const Suspect& a : of_a) try_with(a, a.operand, gemm.b, "A");
    for (const Suspect& b : of_b) try_with(b, gemm.a, b.operand, "B");
    for (const Suspect& a : of_a) {
      const auto b = std::ranges::find(of_b, a.change, &Suspect::change);
      if (b != of_b.end()) try_with(a, a.operand, b->operand, "both A and B");
    }
  }

  /// Without the inputs, a fault in one or both of them shows only if it is a plain factor.
  void try_factors() {
    for (const double factor : {0.25, 0.5, 2.0, 4.0}) {
      if (!fits(check_.result, reference_, factor)) continue;
      const std::string condition = fmt::format("with the reference times {}", factor);
      if (check_.may_have_fp8_inputs) add_cause(causes_, NoteCode::other_fp8_encoding, condition);
      add_cause(causes_, NoteCode::scale_off_by_one, condition);
    }
  }

  const MathCheck& check_;
  const Reference& reference_;
  const Tolerance& tolerance_;
  size_t worst_part_;
  Notes causes_;
};

/// Tells of a common factor, if that is nearly all of the error. A scale may have been left out.
std::string factor_text(const Departure& departure) {
  constexpr double kNearlyAll = 0.99;
  const double excess = departure.error_products / departure.expected_squares;
  if (!(excess * departure.error_products > kNearlyAll * departure.error_squares)) return "";
  return fmt::format(" On the whole the result is {:.5g} times the reference.", 1 + excess);
}

ValidationCheck describe(const Operand& result, const Tolerance& tolerance,
                         const Departure& departure) {
  const Departure::Element& worst = departure.worst;
  ValidationCheck check{"math", result.role, result.codes.size(), departure.wrong,
                        tolerance.text(result)};
  check.relative_error = relative(departure.error_squares, departure);
  check.relative_tolerance = relative(departure.allowed_squares, departure);
  if (std::isfinite(worst.share)) check.worst_share = worst.share;
  if (departure.wrong > 0) {
    check.finding = fmt::format("The worst is at {}: {:.7g}, for {:.7g}.",
                                result.codes.place(worst.index), worst.stored, worst.expected) +
                    factor_text(departure);
  }
  return check;
}

void note_range(const Operand& result, const Departure& departure, Notes& notes) {
  if (departure.wrong > 0) return;
  const std::string_view format = result.codes.format->name;
  if (departure.out_of_range == result.codes.size() || departure.expected_squares == 0) {
    throw InputError("all of the reference is zero, NaN or too large for {}, so it proves nothing",
                     format);
  }
  if (departure.allowed_squares >= departure.expected_squares) {
    throw InputError(
        "the reference is so small for {} and the tolerance that zeros would pass, so it proves "
        "nothing",
        format);
  }
  if (departure.out_of_range == 0) return;
  notes.push_back({NoteCode::out_of_range,
                   fmt::format("The reference has {} that {} cannot hold: too large, or NaN.",
                               count_of(departure.out_of_range, "number"), format)});
}

}  // namespace

CheckedMath check_math(const MathCheck& check) {
  std::vector<Tolerance> tolerances = {check.tolerance};
  if (check.fallback != nullptr) {
    tolerances.emplace_back(check.tolerance).accumulator = check.fallback;
  }
  const Gemm* gemm = std::get_if<Gemm>(&check.reference);
  const auto reference =
      gemm != nullptr
          ? gemm_reference(*gemm, check.tolerance.accumulator->is_narrow())
          : given_reference(std::get<Tensor>(check.reference), check.tolerance.reduction);
  std::vector<size_t> parts(reference->part_count());
  std::iota(parts.begin(), parts.end(), 0);
  const std::vector<Departure> found = compare_result(check.result, *reference, parts, tolerances);

  const bool needs_fallback = found.front().wrong > 0 && found.back().wrong == 0;
  const bool trusts_fallback =
      needs_fallback && relative(found.back().error_squares, found.back()) < kMostErrorOnTrust;
  const size_t held_to = trusts_fallback ? 1 : 0;
  CheckedMath result{{describe(check.result, tolerances[held_to], found[held_to])},
                     tolerances[held_to].accumulator};
  note_range(check.result, found[held_to], result.notes);
  if (needs_fallback) {
    result.notes.push_back(
        {NoteCode::fast_accumulation,
         fmt::format("The errors are too large for {}, but not for {}, which fast accumulation "
                     "uses. --accumulator says which the kernel has.",
                     check.tolerance.accumulator->name, check.fallback->name)});
  }
  if (result.check.failed > 0) {
    // A kernel with the narrower accumulator can have any of the faults too.
    const size_t widest = needs_fallback ? 0 : found.size() - 1;
    result.causes =
        Diagnosis(check, *reference, tolerances[widest], found[widest].worst.index).causes();
  }
  return result;
}

}  // namespace ridge::numerics
