#include "model/launched_body.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

#include "base/ranges.h"
#include "base/text.h"

namespace ridge::inline model {
namespace {

using Pieces = std::vector<std::string_view>;

/// Each level reads its text again, so this keeps the time linear in a name's length.
constexpr int kDeepestBody = 8;
constexpr auto kLibraries =
    std::to_array<std::string_view>({"Kokkos::", "RAJA::", "camp::", "std::"});
constexpr auto kTypeWords =
    std::to_array<std::string_view>({"bool", "char", "double", "false", "float", "int", "long",
                                     "short", "signed", "true", "unsigned", "void"});

/// Splits at each separator that no bracket encloses.
Pieces outer_pieces(std::string_view text, std::string_view separator) {
  Pieces pieces;
  int depth = 0;
  size_t start = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (std::string_view("<([{").find(text[at]) != std::string_view::npos) ++depth;
    if (std::string_view(">)]}").find(text[at]) != std::string_view::npos) --depth;
    if (depth == 0 && at >= start && text.substr(at).starts_with(separator)) {
      pieces.push_back(trim(text.substr(start, at - start)));
      start = at + separator.size();
    }
  }
  pieces.push_back(trim(text.substr(start)));
  return pieces;
}

std::string_view leading_word(std::string_view text) {
  const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return {text.begin(), std::ranges::find_if_not(text, is_letter)};
}

/// The scopes of a name, from the outermost to itself, without a function's return type.
Pieces scopes_of(std::string_view name) {
  for (const std::string_view type : {"void ", "auto "}) {
    if (name.starts_with(type)) name.remove_prefix(type.size());
  }
  return outer_pieces(name, "::");
}

/// Those of "f<a, b>(int) const" are "a" and "b".
Pieces template_arguments(std::string_view scope) {
  scope.remove_prefix(leading_word(scope).size());
  if (!scope.starts_with('<')) return {};
  int depth = 0;
  for (size_t at = 0; at < scope.size(); ++at) {
    if (scope[at] == '<') ++depth;
    if (scope[at] == '>' && --depth == 0) return outer_pieces(scope.substr(1, at - 1), ",");
  }
  return {};
}

/// Which of its function's lambdas this is, from 1, in the spelling of any demangler.
std::optional<int64_t> lambda_number(std::string_view scope) {
  const auto number_after = [&](std::string_view mark) {
    const size_t at = scope.rfind(mark);
    if (at == std::string_view::npos) return std::optional<int64_t>();
    constexpr size_t kMostDigits = 9;
    return to_integer(leading_word(scope.substr(at + mark.size(), kMostDigits)));
  };
  if (scope.starts_with("{lambda")) return number_after("#");
  if (scope.starts_with("[lambda")) return number_after("(instance ");
  if (scope.starts_with("'lambda")) return number_after("'lambda").value_or(-1) + 2;
  if (scope.starts_with("$_")) return number_after("$_").value_or(0) + 1;
  return std::nullopt;
}

bool is_lambda(std::string_view type) { return lambda_number(scopes_of(type).back()).has_value(); }

/// The first class or lambda among these, or among their own arguments, that is not a library's.
std::optional<std::string_view> first_of_user(const Pieces& types, int depth = 0) {
  if (depth > kDeepestBody) return std::nullopt;
  for (const std::string_view type : types) {
    const Pieces scopes = scopes_of(type);
    const std::string_view word = leading_word(scopes.front());
    if (contains(kLibraries, std::string(word) + "::")) {
      if (auto inner = first_of_user(template_arguments(scopes.back()), depth + 1)) return inner;
    } else if (!word.empty() && !is_digit(word.front()) &&
               (scopes.size() > 1 || !contains(kTypeWords, word))) {
      return type;
    }
  }
  return std::nullopt;
}

struct Body {
  std::string name;
  Pieces arguments;
};

Body body_of(std::string_view type, int depth = 0) {
  Pieces scopes = scopes_of(type);
  std::string numbers;
  for (; scopes.size() > 1; scopes.pop_back()) {
    if (const auto number = lambda_number(scopes.back())) {
      numbers.insert(0, '#' + std::to_string(*number));
    } else if (leading_word(scopes.back()) != "operator") {
      break;
    }
  }
  Body body{std::string(leading_word(scopes.back())), template_arguments(scopes.back())};
  if (numbers.empty()) return body;
  // Programs wrap the library's loops in their own, which take the real body as an argument.
  const auto wrapped = std::ranges::find_if(body.arguments, is_lambda);
  if (wrapped != body.arguments.end() && depth < kDeepestBody) return body_of(*wrapped, depth + 1);
  if (scopes.size() > 1) {
    body.name.insert(0, std::string(leading_word(scopes[scopes.size() - 2])) + "::");
  }
  body.name += numbers;
  return body;
}

/// Kokkos launches a driver such as ParallelFor<Functor, RangePolicy<Space, Tag>, Space>.
std::optional<Body> body_in_driver(std::string_view driver) {
  const std::string_view pattern = scopes_of(driver).back();
  const Pieces parts = template_arguments(pattern);
  if (!pattern.starts_with("Parallel") || parts.size() < 2) return std::nullopt;
  std::string_view functor = parts.front();
  if (const std::string_view last = scopes_of(functor).back();
      last.starts_with("CombinedFunctorReducer") && !template_arguments(last).empty()) {
    functor = template_arguments(last).front();
  }
  Body body = body_of(functor);
  if (const auto tag = first_of_user({parts[1]})) {
    body.arguments.insert(body.arguments.begin(), *tag);
  }
  if (pattern.starts_with("ParallelReduce")) body.name += " reduce";
  if (pattern.starts_with("ParallelScan")) body.name += " scan";
  return body;
}

}  // namespace

std::optional<LaunchedBody> launched_body(std::string_view function) {
  const Pieces scopes = scopes_of(function);
  const Pieces arguments = template_arguments(scopes.back());
  std::optional<Body> body;
  if (scopes.front() == "Kokkos" && !arguments.empty()) {
    body = body_in_driver(arguments.front());
  } else if (scopes.front() == "RAJA") {
    if (const auto type = first_of_user(arguments)) body = body_of(*type);
  }
  if (!body || leading_word(body->name).empty()) return std::nullopt;
  const std::string list = join({body->arguments.begin(), body->arguments.end()}, ",");
  return LaunchedBody{std::move(body->name), list.empty() ? "" : '<' + list + '>'};
}

}  // namespace ridge::inline model
