#include "analysis/comparison/pairing/renumbering.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "base/text.h"

namespace ridge::analysis {
namespace {

/// What stands before a lambda's number, as GNU's, LLVM's and EDG's demanglers spell it.
constexpr auto kLambdaMarks = std::to_array<std::string_view>({"#", "'lambda", "$_", "(instance "});
/// Of two pairings that fit about as well, the one that keeps the names wins.
constexpr double kRenamingCost = 0.1;
/// Leaving out two kernels costs as much as pairing two whose times differ fourfold.
constexpr double kSkippingCost = 0.7;
/// The search takes time and memory for every pair of kernels in a series.
constexpr size_t kMostPairsInSeries = 1'000'000;

using Series = std::vector<const NumberedKernel*>;

std::string without_numbers(std::string_view name) {
  constexpr std::string_view kDigits = "0123456789";
  if (name.starts_with("triton_")) {
    return std::string(name.substr(0, name.find_last_not_of(kDigits) + 1));
  }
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

/// The pairs, in order, that fit best when each kernel that is left out costs kSkippingCost.
std::vector<Both<const NumberedKernel*>> align(const Series& before, const Series& after) {
  // cost[i][j] is the least for the first i kernels before and the first j after.
  std::vector cost(before.size() + 1, std::vector<double>(after.size() + 1));
  for (size_t i = 0; i <= before.size(); ++i) {
    for (size_t j = 0; j <= after.size(); ++j) {
      cost[i][j] = i == 0 || j == 0
                       ? kSkippingCost * static_cast<double>(i + j)
                       : std::min(cost[i - 1][j - 1] + misfit(*before[i - 1], *after[j - 1]),
                                  std::min(cost[i - 1][j], cost[i][j - 1]) + kSkippingCost);
    }
  }
  std::vector<Both<const NumberedKernel*>> pairs;
  for (size_t i = before.size(), j = after.size(); i > 0 && j > 0;) {
    if (cost[i][j] == cost[i - 1][j - 1] + misfit(*before[i - 1], *after[j - 1])) {
      pairs.push_back({before[--i], after[--j]});
    } else {
      --(cost[i - 1][j] < cost[i][j - 1] ? i : j);
    }
  }
  return pairs;
}

}  // namespace

std::vector<Both<size_t>> match_renumbered(const Both<std::vector<NumberedKernel>>& kernels) {
  std::map<std::string, Both<Series>> all;
  for (const auto& one : kernels.before) all[without_numbers(one.name)].before.push_back(&one);
  for (const auto& one : kernels.after) all[without_numbers(one.name)].after.push_back(&one);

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
    for (const auto& [old, now] : align(before, after)) {
      matches.push_back({static_cast<size_t>(old - kernels.before.data()),
                         static_cast<size_t>(now - kernels.after.data())});
    }
  }
  return matches;
}

}  // namespace ridge::analysis
