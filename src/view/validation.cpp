#include "view/validation.h"

#include <fmt/core.h>

#include "base/number_text.h"
#include "base/ranges.h"
#include "base/text.h"
#include "numerics/files/dump.h"

namespace ridge::view {
namespace {

std::string whole_text(size_t count) { return with_decimals(static_cast<double>(count), 0); }

Status status_of(const Validation& validation) {
  const ValidationCheck* failure = validation.failure();
  if (failure == nullptr) return {"PASSED", Tone::kGood};
  if (validation.is_undecided()) {
    return {"UNDECIDED, since the accumulator was not stated", Tone::kWarning};
  }
  return {fmt::format("FAILED at the {} stage", failure->stage), Tone::kBad};
}

std::string setting_text(const Validation& validation) {
  std::string facts = "Architecture " + (validation.arch.empty() ? "not given" : validation.arch);
  if (!validation.accumulator.empty()) facts += ", accumulator " + validation.accumulator;
  if (validation.reduction) facts += ", reduction length " + whole_text(*validation.reduction);
  return facts;
}

Table tensor_table(const Validation& validation) {
  Table table({{"Tensor"}, {"Shape"}, {"Format"}, {"Scales"}});
  for (const ValidatedTensor& tensor : validation.tensors) {
    table.add(tensor.role).add(tensor.shape.empty() ? "" : numerics::shape_text(tensor.shape));
    table.add(tensor.format, Tone::kStrong);
    table.add(tensor.scale_format.empty() ? ""
                                          : tensor.scale_format + " per " + tensor.granularity);
  }
  return table;
}

void add_check(Table& table, const ValidationCheck& check, bool is_undecided) {
  const std::string subject = fmt::format("{} of {}", check.stage, check.tensor);
  if (check.failed == 0) {
    table.add("pass", Tone::kGood)
        .add(fmt::format("{}: {} checked", subject, whole_text(check.checked)));
  } else {
    const Tone tone = is_undecided ? Tone::kWarning : Tone::kBad;
    const char* fault = is_undecided ? "are right only if the kernel accumulates fast" : "wrong";
    table.add(is_undecided ? "open" : "FAIL", tone);
    table.add(fmt::format("{}: {} of {} {}. {}", subject, whole_text(check.failed),
                          whole_text(check.checked), fault, check.finding),
              tone);
  }
  if (check.relative_error && check.relative_tolerance) {
    std::string errors =
        fmt::format("RMS error {}% of the reference, against {}% allowed",
                    brief(100 * *check.relative_error), brief(100 * *check.relative_tolerance));
    if (check.worst_share) {
      errors += fmt::format("; the worst is {} times its tolerance", brief(*check.worst_share));
    }
    table.add("").add(errors + '.');
  }
  table.add("").add(fmt::format("Tolerance: {}.", check.tolerance), Tone::kMuted);
}

void add_stages_left_out(Section& section, const Validation& validation) {
  std::vector<std::string> stages;
  for (const char* stage : {"conversion", "scale", "math"}) {
    if (!contains(validation.checks, stage, &ValidationCheck::stage)) stages.emplace_back(stage);
  }
  if (!stages.empty()) section.remark("Not checked: " + join(stages, ", "));
}

Section causes_section(const Notes& causes) {
  if (causes.empty()) {
    return {.is_flush = true, .elements = {Paragraph{"None of the usual causes explains it."}}};
  }
  Section section{.title =
                      causes.size() == 1 ? "Cause" : "Causes that this data cannot tell apart"};
  for (const Note& cause : causes) {
    section.add(Paragraph{.text = cause.message, .label = fmt::format("{}:", cause.code.name())});
  }
  return section;
}

}  // namespace

Document validation_record(const Validation& validation) {
  const bool is_undecided = validation.is_undecided();
  Table checks({{""}, {"", Kind::kProse}});
  for (const ValidationCheck& check : validation.checks) add_check(checks, check, is_undecided);

  Section section{.title = validation.name.empty() ? "Numerics" : "Numerics of " + validation.name,
                  .rank = Rank::kSubject,
                  .status = status_of(validation)};
  section.say(setting_text(validation)).add(Break()).add(tensor_table(validation));
  section.add(Break()).add(std::move(checks));
  add_stages_left_out(section, validation);
  Document document = {std::move(section)};
  if (validation.failure() != nullptr && !is_undecided) {
    document.push_back(causes_section(validation.causes));
  }
  if (!validation.notes.empty()) document.emplace_back().warn(validation.notes);
  return document;
}

}  // namespace ridge::view
