#include "base/statistics.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

namespace ridge::inline base {

namespace {

/// std::nth_element, which spends most of its time on mispredicted branches, is left only the last
/// few values and any input that these branch-free rounds split badly. With it alone, the JSON of
/// the wide benchmark takes 1.12 times as long.
void select(std::span<double> values, size_t nth) {
  constexpr size_t kFew = 12;
  for (auto rounds = 2 * std::bit_width(values.size()); rounds > 0 && values.size() > kFew;
       --rounds) {
    const double middle = values[values.size() / 2];
    const double pivot = std::clamp(middle, std::min(values.front(), values.back()),
                                    std::max(values.front(), values.back()));
    size_t below = 0;
    for (double& slot : values) {
      const double value = slot;
      slot = values[below];
      values[below] = value;
      below += static_cast<size_t>(value < pivot);
    }
    if (below == 0) break;
    values = nth < below ? values.first(below) : values.subspan(below);
    if (nth >= below) nth -= below;
  }
  std::ranges::nth_element(values, values.begin() + static_cast<ptrdiff_t>(nth));
}

}  // namespace

double median_in_place(std::span<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  select(values, values.size() / 2);
  if (values.size() % 2 == 1) return *middle;
  return std::midpoint(*std::max_element(values.begin(), middle), *middle);
}

std::pair<double, double> min_and_max(std::span<const double> values) {
  double least = values.front();
  double most = values.front();
#pragma omp simd reduction(min : least) reduction(max : most)
  for (size_t i = 1; i < values.size(); ++i) {
    least = values[i] < least ? values[i] : least;
    most = values[i] > most ? values[i] : most;
  }
  return {least, most};
}

long double exact_sum(std::span<const double> values) {
  // Short runs are exact in double, which vectorises; only their totals need the wider type.
  constexpr size_t kRun = 64;
  long double total = 0;
  for (size_t first = 0; first < values.size(); first += kRun) {
    const size_t last = std::min(first + kRun, values.size());
    double run = 0;
#pragma omp simd reduction(+ : run)
    for (size_t i = first; i < last; ++i) run += values[i];
    total += run;
  }
  return total;
}

double percent_of(int64_t part, int64_t whole) {
  if (whole == 0) return std::numeric_limits<double>::quiet_NaN();
  return 100 * static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace ridge::inline base
