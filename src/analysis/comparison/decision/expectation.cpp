#include "analysis/comparison/decision/expectation.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/error.h"
#include "base/number_text.h"
#include "base/ranges.h"
#include "base/text.h"

namespace ridge::analysis {
namespace {

constexpr std::string_view kSpeedup = "speedup";
constexpr std::string_view kBefore = "before.";
/// Each name with a range multiplies the cases to try.
constexpr size_t kMostNames = 12;

/// What is known of something that an expectation names.
struct Evidence {
  /// The value, or the ends of its range. Absent if nothing is known.
  std::vector<double> candidates = {kAbsent};
  std::string text;
};

Evidence evidence_of(const TimeChange& time) {
  const Speedup& speedup = time.speedup;
  if (!speedup.has_interval()) {
    return {.text = std::isnan(speedup.value) ? "unknown"
                    : time.dispatches_needed  ? "unsure, from too few dispatches"
                                              : "unsure"};
  }
  return {{speedup.low, speedup.value, speedup.high},
          fmt::format("{:.3f} to {:.3f}", speedup.low, speedup.high)};
}

Evidence evidence_of(const std::string& key, const KernelReport& kernel,
                     const WorkloadReport& workload) {
  const std::vector<const ReportRow*> rows = workload.rows();
  const auto row = std::ranges::find_if(rows, [&](const ReportRow* one) {
    const QuantityInfo& quantity = workload.quantities[one->quantity];
    return quantity.key == key && !quantity.channel;
  });
  if (row == rows.end()) {
    throw UsageError("a hypothesis needs metrics that have one value, and '{}' is none", key);
  }
  const Measurement& measurement = kernel.measurements[(*row)->quantity];
  const std::string& unit = workload.quantities[(*row)->quantity].unit;
  const auto text = [&](double value) {
    return brief(value) + (unit == "%" || unit.empty() ? "" : " ") + unit;
  };
  if (measurement.impossible) return {.text = "impossible as measured"};
  if (measurement.has_value()) return {{measurement.value}, text(measurement.value)};
  if (measurement.is_range()) {
    return {{measurement.min, measurement.max},
            brief(measurement.min) + " to " + text(measurement.max)};
  }
  return {.text = std::string(to_string(measurement.missing))};
}

/// Adds the answer for each way of choosing candidates for the inputs not yet chosen.
void try_all(const Program& program, const std::vector<Evidence>& evidence,
             std::vector<double>& chosen, std::set<Answer>& answers) {
  if (chosen.size() == evidence.size()) {
    const double result = program.evaluate(chosen);
    answers.insert(std::isnan(result) ? Answer::kInconclusive
                   : result != 0      ? Answer::kAccept
                                      : Answer::kReject);
    return;
  }
  for (const double candidate : evidence[chosen.size()].candidates) {
    chosen.push_back(candidate);
    try_all(program, evidence, chosen, answers);
    chosen.pop_back();
  }
}

bool is_comparison(const Expression& expression) {
  const Op op = expression.op;
  return op == Op::kLess || op == Op::kLessOrEqual || op == Op::kEqual || op == Op::kNotEqual;
}

/// Not so `1 < x < 2`, which would compare a truth with 2 and always hold.
bool is_test(const Expression& expression) {
  if (expression.op == Op::kAnd || expression.op == Op::kOr) {
    return std::ranges::all_of(expression.operands, is_test);
  }
  return is_comparison(expression) && std::ranges::none_of(expression.operands, is_comparison);
}

Expression parse(std::string_view text) {
  try {
    return parse_formula(text);
  } catch (const InputError& error) {
    throw UsageError("cannot read the hypothesis: {}", error.what());
  }
}

}  // namespace

Expectation::Expectation(std::string_view text) : text_(trim(text)) {
  const Expression expression = parse(text_);
  program_.set_result(compile(expression));
  if (!is_test(expression) || names_.empty()) {
    throw UsageError(
        "a hypothesis takes a comparison, as in 'lds.conflict_share<5', or several joined by "
        "'and', not '{}'",
        text_);
  }
  if (names_.size() > kMostNames) {
    throw UsageError("one expectation may name {} metrics; split it into several", kMostNames);
  }
}

Program::Value Expectation::compile(const Expression& expression) {
  if (expression.op == Op::kNumber) return program_.constant(expression.number);
  if (expression.op == Op::kMetric || expression.op == Op::kCounter) {
    if (!contains(names_, expression.name)) names_.push_back(expression.name);
    return program_.input(
        static_cast<size_t>(std::ranges::find(names_, expression.name) - names_.begin()));
  }
  const bool is_arithmetic = expression.op >= Op::kAdd && expression.op <= Op::kIf;
  if (!is_arithmetic) {
    throw UsageError("a hypothesis has only metrics, counters and arithmetic, unlike '{}'", text_);
  }
  const auto compile_operand = [&](const Expression& operand) { return compile(operand); };
  return program_.apply(expression.op, mapped(expression.operands, compile_operand));
}

Both<std::vector<std::string>> Expectation::keys() const {
  Both<std::vector<std::string>> keys;
  for (const std::string& name : names_) {
    if (name.starts_with(kBefore)) {
      keys.before.push_back(name.substr(kBefore.size()));
    } else if (name != kSpeedup) {
      keys.after.push_back(name);
    }
  }
  return keys;
}

bool Expectation::names_speedup() const { return contains(names_, kSpeedup); }

Reason Expectation::evaluate(const KernelPair& pair, const WorkloadPair& workload) const {
  std::vector<Evidence> evidence;
  std::vector<std::string> facts;
  for (const std::string& name : names_) {
    if (name == kSpeedup) {
      evidence.push_back(evidence_of(pair.time));
    } else if (name.starts_with(kBefore)) {
      evidence.push_back(
          evidence_of(name.substr(kBefore.size()), *pair.kernel.before, *workload.before));
    } else {
      evidence.push_back(evidence_of(name, *pair.kernel.after, *workload.after));
    }
    facts.push_back(fmt::format("{} is {}", name, evidence.back().text));
  }

  std::vector<double> chosen;
  std::set<Answer> answers;
  try_all(program_, evidence, chosen, answers);
  const Answer answer = answers.size() == 1 ? *answers.begin() : Answer::kInconclusive;
  const std::string_view result = answer == Answer::kAccept   ? "holds"
                                  : answer == Answer::kReject ? "fails"
                                                              : "cannot be told";
  return {ReasonKind::kExpect, answer,
          fmt::format("{} {} for {}: {}.", text_, result, pair.title(), join(facts, ", "))};
}

}  // namespace ridge::analysis
