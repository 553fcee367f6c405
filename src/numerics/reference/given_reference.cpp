#include <limits>
#include <numeric>

#include "base/parallel.h"
#include "numerics/reference/reference.h"

namespace ridge::numerics {
namespace {

/// A shorter row or column says too little of itself, and is taken to be like the whole.
constexpr size_t kLeastLength = 16;
/// How many typical magnitudes a running sum may stray from its end.
constexpr double kStray = 3;
/// Threads take bands of rows, and each band needs its own sums for the columns.
constexpr size_t kMostBands = 16;
constexpr size_t kLeastBandRows = 256;

/// Sums over the finite elements of each row, or of each column.
struct LineSums {
  explicit LineSums(size_t count) : squares(count), signs(count) {}

  std::vector<double> squares;
  std::vector<double> signs;
};

/// In a GEMM, the size of a sum's terms is about a row's factor times a column's.
class GivenReference : public Reference {
 public:
  GivenReference(const Tensor& tensor, size_t reduction)
      : tensor_(tensor), reduction_(static_cast<double>(reduction)) {
    if (reduction > 1) survey();
  }

  size_t part_count() const override { return divide_up(size_, kPartSize); }
  size_t part_of(size_t element) const override { return element / kPartSize; }

  std::vector<size_t> covering_parts() const override {
    std::vector<size_t> all(part_count());
    std::iota(all.begin(), all.end(), 0);
    return all;
  }

  void produce(size_t part, const Use& use) const override {
    for_batches(size_, part, [&](size_t first, size_t size) {
      Batch value;
      Batch reach;
      Batch lean;
      tensor_.read(first, {value.data(), size});
      for (size_t offset = 0, row = first / width_, column = first % width_; offset < size;
           ++row, column = 0) {
        const size_t length = std::min(size - offset, width_ - column);
        estimate(row, column, {&value[offset], length}, &reach[offset], &lean[offset]);
        offset += length;
      }
      use({first, size, value.data(), reach.data(), lean.data()});
    });
  }

 private:
  RIDGE_ALSO_AVX2 void estimate(size_t row, size_t left, std::span<const double> values,
                                double* reach, double* lean) const {
    const bool has_columns = !columns_.squares.empty();
    const double stray = kStray * rows_.squares[row];
    const double row_agreement = rows_.signs[row];
    for (size_t i = 0; i < values.size(); ++i) {
      const double agreement = has_columns ? columns_.signs[left + i] : 0;
      reach[i] = std::abs(values[i]) + stray * (has_columns ? columns_.squares[left + i] : 1);
      lean[i] = std::copysign(reduction_ * std::max(row_agreement, agreement), values[i]);
    }
  }

  RIDGE_ALSO_AVX2 void sum_row(size_t row, LineSums& columns) {
    for (size_t left = 0; left < width_; left += kBatch) {
      const size_t size = std::min(kBatch, width_ - left);
      Batch squares;
      Batch signs;
      tensor_.read(row * width_ + left, {signs.data(), size});
      double square_sum = 0;
      double sign_sum = 0;
#pragma omp simd reduction(+ : square_sum, sign_sum)
      for (size_t i = 0; i < size; ++i) {
        const double value = std::abs(signs[i]) <= std::numeric_limits<float>::max() ? signs[i] : 0;
        squares[i] = value * value;
        signs[i] = value == 0 ? 0 : std::copysign(1.0, value);
        square_sum += squares[i];
        sign_sum += signs[i];
      }
      rows_.squares[row] += square_sum;
      rows_.signs[row] += sign_sum;
      if (columns.squares.empty()) continue;
      for (size_t i = 0; i < size; ++i) {
        columns.squares[left + i] += squares[i];
        columns.signs[left + i] += signs[i];
      }
    }
  }

  /// Leaves root mean squares, the columns' relative to the whole's, and magnitudes of mean signs.
  void survey() {
    const size_t height = rows_.squares.size();
    const size_t band_rows = std::max(kLeastBandRows, divide_up(height, kMostBands));
    std::vector<LineSums> bands(divide_up(height, band_rows), columns_);
    parallel_for(bands.size(), [&](size_t band) {
      for (size_t row = band * band_rows; row < std::min(height, (band + 1) * band_rows); ++row) {
        sum_row(row, bands[band]);
      }
    });
    for (const LineSums& band : bands) {
      for (size_t i = 0; i < band.squares.size(); ++i) {
        columns_.squares[i] += band.squares[i];
        columns_.signs[i] += band.signs[i];
      }
    }
    const double mean_square =
        std::reduce(rows_.squares.begin(), rows_.squares.end()) / static_cast<double>(size_);
    average(rows_, static_cast<double>(width_), 1);
    average(columns_, static_cast<double>(height), mean_square > 0 ? mean_square : 1);
  }

  static void average(LineSums& sums, double length, double unit) {
    for (double& squares : sums.squares) squares = std::sqrt(squares / length / unit);
    for (double& signs : sums.signs) signs = std::abs(signs) / length;
  }

  Tensor tensor_;
  double reduction_;
  size_t size_ = tensor_.size();
  LineSums rows_{tensor_.columns() < kLeastLength ? 1 : tensor_.rows()};
  LineSums columns_{std::min(tensor_.columns(), tensor_.rows()) < kLeastLength ? 0
                                                                               : tensor_.columns()};
  size_t width_ = size_ / rows_.squares.size();
};

}  // namespace

std::unique_ptr<Reference> given_reference(const Tensor& tensor, size_t reduction) {
  return std::make_unique<GivenReference>(tensor, reduction);
}

}  // namespace ridge::numerics
