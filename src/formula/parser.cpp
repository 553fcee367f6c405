#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <utility>

#include "base/error.h"
#include "base/ranges.h"
#include "base/text.h"
#include "formula/expression.h"

namespace ridge::inline formula {
namespace {

// Both limits keep every recursion over an expression far from the end of the stack.
constexpr size_t kMaxLength = 4096;
constexpr int kMaxNesting = 64;

struct Infix {
  std::string_view spelling;
  int precedence;
  Op op;
  bool swapped = false;
};

// A spelling comes before those that it starts with.
constexpr auto kInfixes = std::to_array<Infix>({
    {"or", 1, Op::kOr},
    {"and", 2, Op::kAnd},
    {"<=", 3, Op::kLessOrEqual},
    {">=", 3, Op::kLessOrEqual, true},
    {"==", 3, Op::kEqual},
    {"!=", 3, Op::kNotEqual},
    {"<", 3, Op::kLess},
    {">", 3, Op::kLess, true},
    {"+", 4, Op::kAdd},
    {"-", 4, Op::kSubtract},
    {"*", 5, Op::kMultiply},
    {"/", 5, Op::kDivide},
});

/// People write these after a number, and rates such as GB/s.
constexpr auto kUnits = std::to_array<std::string_view>(
    {"%", "x", "ns", "us", "ms", "s", "B", "kB", "MB", "GB", "KiB", "MiB", "GiB"});

struct Function {
  std::string_view name;
  Op op;
  size_t operands;
  bool takes_more = false;
};

constexpr auto kFunctions = std::to_array<Function>({
    {"min", Op::kMin, 2, true},
    {"max", Op::kMax, 2, true},
    {"floor", Op::kFloor, 1},
    {"ceil", Op::kCeil, 1},
    {"if", Op::kIf, 3},
    {"first", Op::kFirst, 2, true},
    {"between", Op::kBetween, 2},
    {"channel_sum", Op::kChannelSum, 1},
    {"channel_min", Op::kChannelMin, 1},
    {"channel_max", Op::kChannelMax, 1},
});

bool is_name_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.';
}

Expression binary(Op op, Expression left, Expression right) {
  Expression result{.op = op};
  result.operands.reserve(2);
  result.operands.push_back(std::move(left));
  result.operands.push_back(std::move(right));
  return result;
}

/// Precedence climbing.
class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text), rest_(trim(text)) {}

  Expression parse_all() {
    if (text_.size() > kMaxLength) fail(fmt::format("at most {} characters", kMaxLength));
    Expression result = parse_infix(1);
    if (rest_.empty()) return result;
    fail(fmt::format("an operator ({})", fmt::join(mapped(kInfixes, &Infix::spelling), " ")));
  }

 private:
  [[noreturn]] void fail(std::string_view expected) const {
    throw InputError("in the formula '{}': expected {} {}", elide(trim(text_), 120), expected,
                     rest_.empty() ? "at the end" : fmt::format("at '{}'", elide(rest_, 20)));
  }

  void skip(size_t count) { rest_ = trim(rest_.substr(count)); }

  bool accept(std::string_view token) {
    if (!rest_.starts_with(token)) return false;
    skip(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail(fmt::format("'{}'", token));
  }

  std::string_view next_word() const {
    return {rest_.begin(), std::ranges::find_if_not(rest_, is_name_character)};
  }

  std::string take_name() {
    const std::string_view name = next_word();
    if (name.empty()) fail("a number or a name");
    skip(name.size());
    return std::string(name);
  }

  const Infix* next_infix() const {
    const std::string_view word = next_word();
    const auto* found = std::ranges::find_if(kInfixes, [&](const Infix& infix) {
      return word.empty() ? rest_.starts_with(infix.spelling) : word == infix.spelling;
    });
    return found == kInfixes.end() ? nullptr : found;
  }

  Expression parse_infix(int least_precedence) {
    Expression left = parse_operand();
    for (const Infix* infix = next_infix();
         infix != nullptr && infix->precedence >= least_precedence; infix = next_infix()) {
      skip(infix->spelling.size());
      Expression right = parse_infix(infix->precedence + 1);
      if (infix->swapped) std::swap(left, right);
      left = binary(infix->op, std::move(left), std::move(right));
    }
    return left;
  }

  Expression parse_operand() {
    if (++nesting_ > kMaxNesting) fail(fmt::format("at most {} levels of nesting", kMaxNesting));
    Expression result = parse_primary();
    --nesting_;
    return result;
  }

  Expression parse_primary() {
    if (accept("-")) return binary(Op::kSubtract, {}, parse_operand());
    if (accept("$")) return {.op = Op::kFact, .name = take_name()};
    if (accept("@")) return {.op = Op::kDispatchProperty, .name = take_name()};
    if (accept("(")) {
      Expression inner = parse_infix(1);
      expect(")");
      return inner;
    }
    if (!rest_.empty() && is_digit(rest_.front())) return parse_number();

    std::string name = take_name();
    if (rest_.starts_with('(')) return parse_call(name);
    const bool is_counter =
        (name.front() >= 'A' && name.front() <= 'Z') || name.find("__") != std::string::npos;
    if (!is_counter) return {.op = Op::kMetric, .name = std::move(name)};
    if (accept("[]")) return {.op = Op::kChannelCounter, .name = std::move(name)};
    if (accept("[")) {
      name += '[' + take_name() + ']';
      expect("]");
    }
    return {.op = Op::kCounter, .name = std::move(name)};
  }

  Expression parse_number() {
    Expression result;
    const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), result.number);
    if (error != std::errc()) fail("a smaller number");
    const std::string_view digits(rest_.begin(), end);
    skip(digits.size());
    const std::string_view unit = rest_.substr(0, rest_.find_first_of(" )"));
    if (contains(kUnits, unit) || (unit.ends_with("/s") && next_infix() == nullptr)) {
      throw InputError(
          "in the formula '{}': a number has no unit, so convert {} {} to the metric's own unit, "
          "which ridge explain shows, and leave out '{}'",
          elide(trim(text_), 120), digits, unit, unit);
    }
    return result;
  }

  Expression parse_call(std::string_view name) {
    const auto* function = std::ranges::find(kFunctions, name, &Function::name);
    if (function == kFunctions.end()) fail(fmt::format("a known function, not '{}',", name));
    expect("(");
    Expression call{.op = function->op};
    call.operands.push_back(parse_infix(1));
    while (call.operands.size() < function->operands ||
           (function->takes_more && rest_.starts_with(','))) {
      expect(",");
      call.operands.push_back(parse_infix(1));
    }
    expect(")");
    return call;
  }

  std::string_view text_;
  std::string_view rest_;
  int nesting_ = 0;
};

}  // namespace

Expression parse_formula(std::string_view text) { return Parser(text).parse_all(); }

}  // namespace ridge::inline formula
