#include "output/text/validation_text.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/number_text.h"
#include "base/ranges.h"
#include "base/text.h"
#include "numerics/dump.h"
#include "output/text/grid.h"
#include "output/text/workload_text.h"

namespace ridge {
namespace {

constexpr size_t kMostRecordColumns = 100;
constexpr std::string_view kDetailIndent = "        ";

std::string count_text(size_t count) { return with_decimals(static_cast<double>(count), 0); }

void draw_setting(Page& page, const Validation& validation) {
  const ValidationCheck* failure = validation.failure();
  page.add(validation.name.empty() ? "Numerics: " : "Numerics of " + validation.name + ": ",
           Style::kHeading);
  if (failure == nullptr) {
    page.line("PASSED", Style::kGood);
  } else if (validation.is_undecided()) {
    page.line("UNDECIDED, since the accumulator was not stated", Style::kWarning);
  } else {
    page.line(fmt::format("FAILED at the {} stage", failure->stage), Style::kBad);
  }
  std::string facts = "Architecture " + (validation.arch.empty() ? "not given" : validation.arch);
  if (!validation.accumulator.empty()) facts += ", accumulator " + validation.accumulator;
  if (validation.reduction) facts += ", reduction length " + count_text(*validation.reduction);
  page.paragraph("  ", facts);

  Grid grid({{"Tensor"}, {"Shape"}, {"Format"}, {"Scales"}});
  for (const ValidatedTensor& tensor : validation.tensors) {
    grid.add(tensor.role).add(tensor.shape.empty() ? "" : shape_text(tensor.shape));
    grid.add(tensor.format, Style::kBold);
    grid.add(tensor.scale_format.empty() ? "" : tensor.scale_format + " per " + tensor.granularity);
  }
  page.end_line();
  grid.draw(page);
}

void draw_check(Page& page, const ValidationCheck& check, bool is_undecided) {
  const std::string subject = fmt::format("{} of {}", check.stage, check.tensor);
  if (check.failed > 0 && is_undecided) {
    page.paragraph(
        "  open  ",
        fmt::format("{}: {} of {} are right only if the kernel accumulates fast. {}", subject,
                    count_text(check.failed), count_text(check.checked), check.finding),
        Style::kWarning);
  } else if (check.failed > 0) {
    page.paragraph("  FAIL  ",
                   fmt::format("{}: {} of {} wrong. {}", subject, count_text(check.failed),
                               count_text(check.checked), check.finding),
                   Style::kBad);
  } else {
    page.add("  pass  ", Style::kGood);
    page.line(fmt::format("{}: {} checked", subject, count_text(check.checked)));
  }
  if (check.relative_error && check.relative_tolerance) {
    std::string errors =
        fmt::format("RMS error {}% of the reference, against {}% allowed",
                    brief(100 * *check.relative_error), brief(100 * *check.relative_tolerance));
    if (check.worst_share) {
      errors += fmt::format("; the worst is {} times its tolerance", brief(*check.worst_share));
    }
    page.paragraph(kDetailIndent, errors + '.');
  }
  page.paragraph(kDetailIndent, fmt::format("Tolerance: {}.", check.tolerance), Style::kDim);
}

void draw_stages_left_out(Page& page, const Validation& validation) {
  std::vector<std::string> stages;
  for (const char* stage : {"conversion", "scale", "math"}) {
    if (!contains(validation.checks, stage, &ValidationCheck::stage)) {
      stages.emplace_back(stage);
    }
  }
  if (!stages.empty()) page.line("  Not checked: " + join(stages, ", "), Style::kDim);
}

void draw_causes(Page& page, const Notes& causes) {
  page.end_line();
  if (causes.empty()) return page.line("None of the usual causes explains it.");
  page.line(causes.size() == 1 ? "Cause" : "Causes that this data cannot tell apart", Style::kBold);
  for (const Note& cause : causes) {
    page.paragraph(fmt::format("  {}: ", cause.code.name()), cause.message);
  }
}

}  // namespace

std::string validation_text(const Validation& validation, const Terminal& terminal) {
  Page page({std::min(terminal.width, kMostRecordColumns), terminal.color});
  draw_setting(page, validation);
  page.end_line();
  const bool is_undecided = validation.is_undecided();
  for (const ValidationCheck& check : validation.checks) draw_check(page, check, is_undecided);
  draw_stages_left_out(page, validation);
  if (validation.failure() != nullptr && !is_undecided) draw_causes(page, validation.causes);
  if (!validation.notes.empty()) page.end_line();
  draw_notes(page, validation.notes);
  return page.text();
}

}  // namespace ridge
