#include "analysis/checks/validations.h"

#include <algorithm>

#include "base/error.h"
#include "base/ranges.h"
#include "numerics/record.h"

namespace ridge::analysis {
namespace {

Reason reason_from(const Validation& validation) {
  const Answer answer = validation.passed() ? Answer::kAccept : Answer::kReject;
  return {ReasonKind::kNumerics, validation.is_undecided() ? Answer::kInconclusive : answer,
          validation.summary()};
}

}  // namespace

void add_validations(WorkloadReport& workload) {
  Notes& notes = workload.notes;
  try {
    workload.validations = numerics::read_validations(workload.path);
  } catch (const InputError& error) {
    notes.insert(notes.begin(), {NoteCode::numerics_unreadable, fmt::format("{}.", error.what())});
  }
  for (const Validation& validation : workload.validations) {
    // The first screen has room for only the first few notes.
    if (validation.failure() != nullptr) {
      const NoteCode code =
          validation.is_undecided() ? NoteCode::numerics_undecided : NoteCode::numerics_failed;
      notes.insert(notes.begin(), {code, validation.summary()});
    } else {
      notes.push_back({NoteCode::numerics_passed, validation.summary()});
    }
  }
}

std::vector<Reason> decide_on_validations(const WorkloadReport& after) {
  std::vector<Reason> reasons = mapped(after.validations, reason_from);
  const auto unreadable =
      std::ranges::find(after.notes, NoteCode::numerics_unreadable, &Note::code);
  if (unreadable != after.notes.end()) {
    reasons.push_back({ReasonKind::kNumerics, Answer::kInconclusive, unreadable->message});
  }
  return reasons;
}

}  // namespace ridge::analysis
