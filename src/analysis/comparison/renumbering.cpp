#include "analysis/comparison/renumbering.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <span>

#include "analysis/query.h"
#include "base/text.h"

namespace ridge {
namespace {

/// What stands before a lambda's number, as GNU's, LLVM's and EDG's demanglers spell it.
constexpr auto kLambdaMarks = std::to_array<std::string_view>({"#", "'lambda", "$_", "(instance "});
/// Of two pairings that fit about as well, the one that keeps the names wins.
constexpr double kRenamingCost = 0.1;
/// The search takes time and memory for every pair of kernels in a series.
constexpr size_t kMostPairsInSeries = 1'000'000;

using Series = std::vector<const NumberedKernel*>;

std::string without_numbers(std::string_view name) {
  constexpr std::string_view kDigits = "0123456789";
  if (name.starts_with("triton_"))
    return std::string(name.substr(0, name.find_last_not_of(kDigits) + 1));
  std::string kept;
  for (const char c : name) {
    const auto is_last = [&](std::string_view mark) { return kept.ends_with(mark); };
    const bool is_digit = kDigits.find(c) != std::string_view::npos;
    if (!is_digit || std::ranges::none_of(kLambdaMarks, is_last)) kept += c;
  }
  return kept;
}

double misfit(const NumberedKernel& a, const NumberedKernel& b) {
  return std::abs(std::log((a.total_ns + 1) / (b.total_ns + 1))) +
         (a.name == b.name ? 0 : kRenamingCost);
}

/// For each kernel of the longer series, its counterpart in the shorter one, or null.
Series align(const Series& shorter, const Series& longer) {
  // least[i][s] is the least misfit of the first i of `shorter`, with s of `longer` skipped.
  const size_t spare = longer.size() - shorter.size();
  std::vector least(shorter.size() + 1, std::vector<double>(spare + 1));
  for (size_t i = 1; i <= shorter.size(); ++i) {
    for (size_t s = 0; s <= spare; ++s) {
      least[i][s] = std::min(least[i - 1][s] + misfit(*shorter[i - 1], *longer[i - 1 + s]),
                             s > 0 ? least[i][s - 1] : HUGE_VAL);
    }
  }
  Series counterparts(longer.size());
  for (size_t i = shorter.size(), s = spare; i > 0; --i) {
    while (s > 0 && least[i][s] == least[i][s - 1]) --s;
    counterparts[i - 1 + s] = shorter[i - 1];
  }
  return counterparts;
}

}  // namespace

std::vector<Both<size_t>> match_renumbered(const Both<std::vector<NumberedKernel>>& kernels) {
  std::map<std::string, Both<Series>> all;
  for (const auto& one : kernels.before) all[without_numbers(one.name)].before.push_back(&one);
  for (const auto& one : kernels.after) all[without_numbers(one.name)].after.push_back(&one);

  const auto index_in = [](const std::vector<NumberedKernel>& run, const NumberedKernel* one) {
    return one == nullptr ? kNoLimit : static_cast<size_t>(one - run.data());
  };
  std::vector<Both<size_t>> matches;
  for (auto& entry : all) {
    auto& [before, after] = entry.second;
    const auto name = &NumberedKernel::name;
    std::ranges::sort(before, natural_less, name);
    std::ranges::sort(after, natural_less, name);
    const size_t pairs = before.size() * after.size();
    if (pairs == 0 || pairs > kMostPairsInSeries ||
        std::ranges::equal(before, after, {}, name, name)) {
      continue;
    }
    if (before.size() < after.size()) {
      before = align(before, after);
    } else {
      after = align(after, before);
    }
    for (size_t i = 0; i < before.size(); ++i) {
      matches.push_back({index_in(kernels.before, before[i]), index_in(kernels.after, after[i])});
    }
  }
  return matches;
}

}  // namespace ridge
