#include "base/statistics.h"

#include <algorithm>
#include <numeric>

namespace ridge {

double median_in_place(std::span<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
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

}  // namespace ridge
