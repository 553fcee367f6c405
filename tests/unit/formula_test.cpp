#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cmath>
#include <string>
#include <vector>

#include "base/error.h"
#include "formula/program.h"

namespace ridge {
namespace {

/// The counters A, B and C are inputs 0, 1 and 2.
Program::Value emit(const Expression& expression, Program& program) {
  if (expression.op == Op::kNumber) return program.constant(expression.number);
  if (expression.op == Op::kCounter) {
    return program.input(static_cast<size_t>(expression.name.front() - 'A'));
  }
  std::vector<Program::Value> operands;
  operands.reserve(expression.operands.size());
  for (const Expression& operand : expression.operands) operands.push_back(emit(operand, program));
  return program.apply(expression.op, operands);
}

Program compile(std::string_view text) {
  Program program;
  program.set_result(emit(parse_formula(text), program));
  return program;
}

double evaluate(std::string_view text) {
  return compile(text).evaluate(std::vector{8.0, 2.0, 0.0});
}

TEST(Formula, FollowsTheUsualPrecedence) {
  EXPECT_EQ(evaluate("A - B - 1"), 5);
  EXPECT_EQ(evaluate("A / B / 2"), 2);
  EXPECT_EQ(evaluate("1 + A * B"), 17);
  EXPECT_EQ(evaluate("-(A - 1e1) * B"), 4);
  EXPECT_EQ(evaluate("A > 7 or B >= 3 and C != 0"), 1);
  EXPECT_EQ(evaluate("(A < 0 and B > 0 or B > 0) and (A < 0 and B > 0) + 1"), 1);
  EXPECT_EQ(evaluate("max(C, B, 1) + min(A, 3) + floor(A / 3) + ceil(A / 3) + if(C, A, B)"), 12);
}

TEST(Formula, DivisionByZeroSpoilsAllThatDependsOnIt) {
  for (const char* text :
       {"A / C", "1 / (A / C)", "min(A / C, 1)", "A / C > 1", "if(A / C, 1, 1)"}) {
    EXPECT_TRUE(std::isnan(evaluate(text))) << text;
  }
  EXPECT_EQ(evaluate("A / C and 0"), 0);
  EXPECT_EQ(evaluate("A / C or 1"), 1);
  EXPECT_EQ(evaluate("first(A / C, B)"), 2);
}

TEST(Formula, RefusesWhatIsNotOne) {
  for (const std::string& text : std::vector<std::string>{
           "", "A +", "A B", "(A", "min(A)", "sqrt(A)", "$", "1e999", std::string(999, '(')}) {
    EXPECT_THROW(parse_formula(text), InputError) << text;
  }
}

TEST(Formula, ColumnsOfAnyLengthEqualPlainArithmetic) {
  const Program program = compile("100 * (A - B) / (A + B + 1) + 2 * 3");
  EXPECT_TRUE(rc::check([&] {
    const auto rows = *rc::gen::inRange<size_t>(1, 700);
    const auto column = rc::gen::container<std::vector<int>>(rows, rc::gen::inRange(0, 1 << 20));
    const std::vector<int> first = *column;
    const std::vector<int> second = *column;
    const std::vector<double> a(first.begin(), first.end());
    const std::vector<double> b(second.begin(), second.end());
    std::vector<double> out(rows);
    program.evaluate(std::vector{a.data(), b.data()}, out);
    for (size_t i = 0; i < rows; ++i) {
      RC_ASSERT(out[i] == 100 * (a[i] - b[i]) / (a[i] + b[i] + 1) + 6);
    }
  }));
}

}  // namespace
}  // namespace ridge
