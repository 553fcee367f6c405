#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/note.h"
#include "report/description/describe.h"

namespace ridge::inline report {

// A Validation records what one run of `ridge numerics` checked and found. It names no file.

struct ValidatedTensor {
  /// This is "A", "B" or "result".
  std::string role;
  /// This is empty if only its format was stated.
  std::vector<size_t> shape;
  /// The format is named in full, as in "fp8-e4m3-fnuz".
  std::string format;
  /// Both are empty if it has no scales.
  std::string scale_format;
  /// This reads like "tensor", "row", "column" or "block 1x32".
  std::string granularity;
  /// The user also gave what it was converted from.
  bool has_source = false;
};
RIDGE_DESCRIBE(ValidatedTensor, (role, kPublic), shape, (format, kPublic),
               (scale_format, kPublic, kOrNull), (granularity, kPublic, kOrNull), has_source);

struct ValidationCheck {
  /// This is "conversion", "scale" or "math".
  std::string stage;
  /// This is the role of its tensor.
  std::string tensor;
  /// These count elements, or scales.
  size_t checked = 0;
  size_t failed = 0;
  std::string tolerance;
  /// These sentences say what was seen.
  std::string finding;
  /// A check of math gives the root mean squares of the errors and of the errors allowed, over that
  /// of the reference; and the most of its allowance that any element took.
  std::optional<double> relative_error;
  std::optional<double> relative_tolerance;
  std::optional<double> worst_share;
};
RIDGE_DESCRIBE(ValidationCheck, (stage, kPublic), (tensor, kPublic), checked, failed,
               (tolerance, kSentence, kOrNull), (finding, kSentence, kOrNull), relative_error,
               relative_tolerance, worst_share);

struct Validation {
  static constexpr int kSchema = kJsonSchema;

  /// This is the user's label, or empty.
  std::string name;
  std::string arch;
  std::vector<ValidatedTensor> tensors;
  /// These are empty if no math was checked or asked to be.
  std::string accumulator;
  std::optional<size_t> reduction;
  /// These are in the order in which they ran. None follows a failure.
  std::vector<ValidationCheck> checks;
  /// Each of these faults would account for the whole failure.
  Notes causes;
  Notes notes;

  /// Gives the check that failed, or null.
  const ValidationCheck* failure() const;
  bool passed() const { return failure() == nullptr; }
  /// Gives the stage of the check that failed, or empty.
  std::string_view stage() const { return passed() ? std::string_view() : failure()->stage; }
  /// Says whether the failure is no more than the GPU's fast accumulation explains, which the user
  /// has neither stated nor ruled out.
  bool is_undecided() const;
  /// Gives the codes of the causes, joined by " or ".
  std::string cause() const;
  /// Says all that matters of it in a sentence or two.
  std::string summary() const;
};
RIDGE_DESCRIBE(Validation, (kSchema, "schema"), passed, (is_undecided, "undecided"),
               (stage, kOrNull), (cause, kOrNull), (name, kOrNull), (arch, kPublic, kOrNull),
               tensors, (accumulator, kPublic, kOrNull), reduction, checks, causes, notes);

}  // namespace ridge::inline report
