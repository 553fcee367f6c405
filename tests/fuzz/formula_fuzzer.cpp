#include <array>
#include <cmath>
#include <vector>

#include "base/text.h"
#include "formula/program.h"
#include "harness.h"

namespace ridge {
namespace {

constexpr auto kValues = std::to_array<double>({0, 1, -2.5, 1e308, 5e-324, 64, NAN});

/// Each name is one of the inputs. What only a recording can settle becomes its first operand.
Program::Value emit(const Expression& expression, Program& program) {
  if (expression.op == Op::kNumber) return program.constant(expression.number);
  if (expression.operands.empty()) {
    return program.input(StringHash()(expression.name) % kValues.size());
  }
  std::vector<Program::Value> operands;
  operands.reserve(expression.operands.size());
  for (const Expression& operand : expression.operands) operands.push_back(emit(operand, program));
  const bool is_settled = expression.op == Op::kBetween || spans_channels(expression.op);
  return is_settled ? operands.front() : program.apply(expression.op, operands);
}

}  // namespace

void fuzz(std::string_view input) {
  Program program;
  program.set_result(emit(parse_formula(input), program));

  // Each row has the values turned by one more place.
  std::vector<double> twice(kValues.begin(), kValues.end());
  twice.insert(twice.end(), kValues.begin(), kValues.end());
  std::array<const double*, kValues.size()> columns{};
  for (size_t i = 0; i < columns.size(); ++i) columns[i] = &twice[i];
  std::array<double, kValues.size()> results{};
  program.evaluate(columns, results);

  for (size_t row = 0; row < results.size(); ++row) {
    const double alone = program.evaluate(std::span(twice).subspan(row, kValues.size()));
    require(!std::isinf(alone), "no result is infinite");
    require(alone == results[row] || (std::isnan(alone) && std::isnan(results[row])),
            "a row has the same value alone and in a column");
  }
}

}  // namespace ridge
