#include "formula/program.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <memory>
#include <stdexcept>

namespace ridge::inline formula {
namespace {

constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

/// Rows per sweep: few enough that all steps' results stay in the first-level cache.
constexpr size_t kTile = 256;

/// Equal steps of a formula lie close together. Looking no further keeps building linear.
constexpr size_t kReuseWindow = 64;

using Operands = std::array<const double*, 3>;

double truth(bool holds, double a, double b) {
  if (std::isunordered(a, b)) return kUndefined;
  return holds ? 1 : 0;
}

double pick(bool first, double a, double b) {
  if (std::isunordered(a, b)) return kUndefined;
  return first ? a : b;
}

bool is_true(double value) { return std::islessgreater(value, 0.0); }

/// Rules are evaluated a row at a time, and with an extent of 1 the loops fall away.
template <size_t kExtent>
void run(Op op, const Operands& in, std::span<double, kExtent> out) {
  const auto each = [&](auto compute) {
    for (size_t i = 0; i < out.size(); ++i) out[i] = compute(in[0][i], in[1][i]);
  };
  switch (op) {
    case Op::kAdd:
      return each([](double a, double b) { return a + b; });
    case Op::kSubtract:
      return each([](double a, double b) { return a - b; });
    case Op::kMultiply:
      return each([](double a, double b) { return a * b; });
    case Op::kDivide:
      return each([](double a, double b) { return a / (b == 0 ? kUndefined : b); });
    case Op::kLess:
      return each([](double a, double b) { return truth(a < b, a, b); });
    case Op::kLessOrEqual:
      return each([](double a, double b) { return truth(a <= b, a, b); });
    case Op::kEqual:
      return each([](double a, double b) { return truth(a == b, a, b); });
    case Op::kNotEqual:
      return each([](double a, double b) { return truth(a != b, a, b); });
    case Op::kAnd:  // One false side decides, even if the other is unknown.
      return each([](double a, double b) { return a == 0 || b == 0 ? 0 : truth(true, a, b); });
    case Op::kOr:
      return each(
          [](double a, double b) { return is_true(a) || is_true(b) ? 1 : truth(false, a, b); });
    case Op::kMin:
      return each([](double a, double b) { return pick(a < b, a, b); });
    case Op::kMax:
      return each([](double a, double b) { return pick(a > b, a, b); });
    case Op::kFirst:
      return each([](double a, double b) { return std::isnan(a) ? b : a; });
    case Op::kFloor:
      return each([](double a, double /*unused*/) { return std::floor(a); });
    case Op::kCeil:
      return each([](double a, double /*unused*/) { return std::ceil(a); });
    case Op::kIf:
      for (size_t i = 0; i < out.size(); ++i) {
        out[i] = std::isnan(in[0][i]) ? kUndefined : in[in[0][i] != 0 ? 1 : 2][i];
      }
      return;
    default:
      throw std::logic_error("not a row-by-row operation");
  }
}

double finite_or_undefined(double value) {
  return std::abs(value) <= std::numeric_limits<double>::max() ? value : kUndefined;
}

}  // namespace

Program::Value Program::add(const Step& step) {
  const auto recent = std::span(steps_).last(std::min(steps_.size(), kReuseWindow));
  if (const auto same = std::ranges::find(recent, step); same != recent.end()) {
    return static_cast<Value>(&*same - steps_.data());
  }
  steps_.push_back(step);
  return static_cast<Value>(steps_.size() - 1);
}

Program::Value Program::constant(double number) {
  return add({.op = Op::kNumber, .payload = std::bit_cast<uint64_t>(number)});
}

Program::Value Program::input(size_t index) { return add({.op = Op::kCounter, .payload = index}); }

Program::Value Program::apply(Op op, std::span<const Value> operands) {
  if (op != Op::kIf && operands.size() > 2) {
    Value result = operands.front();
    for (const Value operand : operands.subspan(1)) result = apply(op, result, operand);
    return result;
  }
  Step step{.op = op};
  step.operands.fill(operands.front());
  std::ranges::copy(operands, step.operands.begin());
  if (std::ranges::any_of(operands, [&](Value v) { return steps_[v].op != Op::kNumber; })) {
    return add(step);
  }
  std::array<double, 3> numbers{};
  std::ranges::transform(step.operands, numbers.begin(),
                         [&](Value v) { return std::bit_cast<double>(steps_[v].payload); });
  double folded = 0;
  run(op, {numbers.data(), &numbers[1], &numbers[2]}, std::span(&folded, 1));
  return constant(folded);
}

void Program::set_result(Value value) {
  result_ = value;
  // A step comes after its operands, so one sweep back reaches every conjunct.
  for (size_t at = value + 1; at-- > 0;) {
    const Step& step = steps_[at];
    if (step.op != Op::kAnd || (at != value && !step.is_conjunct)) continue;
    for (const Value operand : step.operands) steps_[operand].is_conjunct = true;
  }
}

void Program::evaluate(std::span<const double* const> inputs, std::span<double> out) const {
  const size_t tile = std::min(kTile, out.size());
  const auto storage = std::make_unique_for_overwrite<double[]>(steps_.size() * tile);
  std::vector<const double*> results(steps_.size());

  for (size_t first = 0; first < out.size(); first += tile) {
    const size_t rows = std::min(tile, out.size() - first);
    for (size_t at = 0; at < steps_.size(); ++at) {
      const Step& step = steps_[at];
      const std::span<double> result(&storage[at * tile], rows);
      results[at] = result.data();
      if (step.op == Op::kCounter) {
        results[at] = inputs[step.payload] + first;
      } else if (step.op != Op::kNumber) {
        const auto& [a, b, c] = step.operands;
        run(step.op, {results[a], results[b], results[c]}, result);
      } else if (first == 0) {
        std::ranges::fill(result, std::bit_cast<double>(step.payload));
      }
    }
    std::transform(results[result_], results[result_] + rows, &out[first], finite_or_undefined);
  }
}

double Program::evaluate(std::span<const double> inputs) const {
  // A verdict takes hundreds of calls, so the room is kept between them.
  thread_local std::vector<double> room;
  room.resize(std::max(room.size(), steps_.size()));
  const std::span results(room);
  for (size_t at = 0; at < steps_.size(); ++at) {
    const Step& step = steps_[at];
    const auto& [a, b, c] = step.operands;
    if (step.op == Op::kCounter) {
      results[at] = inputs[step.payload];
    } else if (step.op == Op::kNumber) {
      results[at] = std::bit_cast<double>(step.payload);
    } else {
      run(step.op, {&results[a], &results[b], &results[c]}, std::span<double, 1>(&results[at], 1));
    }
    // Most rules fail at their first condition.
    if (step.is_conjunct && results[at] == 0) return 0;
  }
  return finite_or_undefined(results[result_]);
}

}  // namespace ridge::inline formula
