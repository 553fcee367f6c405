#include "report/validation.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/ranges.h"
#include "base/text.h"

namespace ridge::inline report {
namespace {

std::string tensor_text(const ValidatedTensor& tensor) {
  std::string text = tensor.role + ' ' + tensor.format;
  if (tensor.scale_format.empty()) return text;
  return fmt::format("{} with {} scales per {}", text, tensor.scale_format, tensor.granularity);
}

}  // namespace

const ValidationCheck* Validation::failure() const {
  const auto found = std::ranges::find_if(checks, [](const auto& one) { return one.failed > 0; });
  return found == checks.end() ? nullptr : &*found;
}

bool Validation::is_undecided() const {
  return failure() != nullptr && causes.empty() && has_note(notes, NoteCode::fast_accumulation);
}

std::string Validation::cause() const {
  return join(mapped(causes, [](const Note& one) { return std::string(one.code.name()); }), " or ");
}

std::string Validation::summary() const {
  std::vector<std::string> facts = mapped(tensors, tensor_text);
  if (!accumulator.empty()) facts.push_back("accumulator " + accumulator);

  std::string outcome;
  if (is_undecided()) {
    outcome = "is UNDECIDED until --accumulator says whether the kernel accumulates fast";
  } else if (const ValidationCheck* failed = failure()) {
    outcome = fmt::format("FAILED the {} check of {}", failed->stage, failed->tensor);
    if (!causes.empty()) outcome += fmt::format(" ({})", cause());
  } else {
    std::vector<std::string> stages;
    for (const ValidationCheck& check : checks) {
      if (!contains(stages, check.stage)) stages.push_back(check.stage);
    }
    outcome = fmt::format("passed ({})", join(stages, ", "));
  }
  return fmt::format("Numerics{} {}{}: {}.", name.empty() ? "" : " of " + name, outcome,
                     arch.empty() ? "" : " for " + arch, join(facts, "; "));
}

}  // namespace ridge::inline report
