#include "numerics/checks/math_comparison.h"

#include "base/parallel.h"

namespace ridge::numerics {
namespace {

/// One batch of the result, with all numbers in the units of its codes.
class BatchComparison {
 public:
  BatchComparison(const Operand& result, const Expected& expected, double factor)
      : result_(result), expected_(expected), size_(expected.size) {
    batch_.size = size_;
    result.codes.read(expected.first, {batch_.stored.data(), size_});
    result.scales.read(expected.first, {to_codes_.data(), size_});
    for (size_t i = 0; i < size_; ++i) {
      to_codes_[i] = factor / to_codes_[i];
      value_[i] = expected.value[i] == 0 ? 0 : expected.value[i] * to_codes_[i];
    }
  }

  void add_to(Departure& departure, const Tolerance& tolerance) {
    set_range(tolerance);
    const auto counts = tolerance.stated ? batch_.judge_exactly()
                                         : batch_.judge(*result_.codes.format, result_.rounding);
    Departure found{counts.wrong, counts.out_of_range};
    const double most = measure(tolerance, found);
    if (found.wrong > 0 || (departure.wrong == 0 && most > departure.worst.share)) {
      found.worst = find_worst(found.wrong > 0);
    }
    departure.add(found);
  }

 private:
  RIDGE_ALSO_AVX2 void set_range(const Tolerance& tolerance) {
    Batch below;
    Batch above;
    tolerance.allow(expected_, below, above);
    // Neither an infinite reference nor a scale of zero leaves any room.
    const auto finite = [](double room) { return room < kInfinity ? room : 0; };
    for (size_t i = 0; i < size_; ++i) {
      batch_.low[i] = value_[i] - finite(below[i] * to_codes_[i]);
      batch_.high[i] = value_[i] + finite(above[i] * to_codes_[i]);
    }
  }

  /// Fills in the shares and the sums, and returns the largest share.
  RIDGE_ALSO_AVX2 double measure(const Tolerance& tolerance, Departure& found) {
    const NumberLine line(*result_.codes.format);
    const double steps = tolerance.stated ? 0 : result_.rounding == Rounding::kNearest ? 0.5 : 1;
    double expected_squares = 0;
    double error_squares = 0;
    double allowed_squares = 0;
    double error_products = 0;
    double most = 0;
#pragma omp simd reduction(+ : expected_squares, error_squares, allowed_squares, error_products) \
    reduction(max : most)
    for (size_t i = 0; i < size_; ++i) {
      const double value = line.saturate(value_[i]);
      const double low = batch_.low[i];
      const double high = batch_.high[i];
      const double error = std::abs(batch_.stored[i] - value);
      const double edge = batch_.stored[i] < value ? low : high;
      const double allowed = std::abs(edge - value_[i]) + steps * line.step(edge);
      const bool is_finite = error + allowed < kInfinity;
      const double share = error / allowed;
      shares_[i] = share < kInfinity ? share : 0;
      most = shares_[i] > most ? shares_[i] : most;
      expected_squares += is_finite ? value * value : 0;
      error_squares += is_finite ? error * error : 0;
      allowed_squares += is_finite ? allowed * allowed : 0;
      error_products += is_finite ? (batch_.stored[i] - value) * value : 0;
    }
    found.expected_squares = expected_squares;
    found.error_squares = error_squares;
    found.allowed_squares = allowed_squares;
    found.error_products = error_products;
    return most;
  }

  Departure::Element find_worst(bool among_wrong) {
    for (size_t i = 0; among_wrong && i < size_; ++i) {
      const double if_wrong = shares_[i] > 0 ? shares_[i] : kInfinity;
      shares_[i] = batch_.wrong[i] > 0 ? if_wrong : 0;
    }
    const auto i = static_cast<size_t>(std::max_element(shares_.begin(), shares_.begin() + size_) -
                                       shares_.begin());
    return {expected_.first + i, batch_.stored[i], value_[i], shares_[i], among_wrong};
  }

  const Operand& result_;
  const Expected& expected_;
  size_t size_;
  RoundedBatch batch_;
  Batch to_codes_;
  Batch value_;
  Batch shares_;
};

}  // namespace

void Departure::add(const Departure& other) {
  wrong += other.wrong;
  out_of_range += other.out_of_range;
  expected_squares += other.expected_squares;
  error_squares += other.error_squares;
  allowed_squares += other.allowed_squares;
  error_products += other.error_products;
  if (std::pair(other.worst.is_wrong, other.worst.share) > std::pair(worst.is_wrong, worst.share)) {
    worst = other.worst;
  }
}

std::vector<Departure> compare_result(const Operand& result, const Reference& reference,
                                      std::span<const size_t> parts,
                                      std::span<const Tolerance> tolerances, double factor) {
  std::vector<Departure> all(tolerances.size());
  std::vector<std::vector<Departure>> by_part(parts.size());
  parallel_for(parts.size(), [&](size_t part) {
    std::vector<Departure> departures(tolerances.size());
    reference.produce(parts[part], [&](const Expected& expected) {
      BatchComparison comparison(result, expected, factor);
      for (size_t i = 0; i < tolerances.size(); ++i) {
        comparison.add_to(departures[i], tolerances[i]);
      }
    });
    by_part[part] = std::move(departures);
  });
  for (const std::vector<Departure>& departures : by_part) {
    for (size_t i = 0; i < all.size(); ++i) all[i].add(departures[i]);
  }
  return all;
}

}  // namespace ridge::numerics
