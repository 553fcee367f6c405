#include <limits>

#include "base/io/installation.h"
#include "numerics/reference/blas.h"
#include "numerics/reference/reference.h"

namespace ridge::numerics {
namespace {

/// A part is a square of the result: large enough that decoding costs little beside the BLAS.
constexpr size_t kTile = kBatch;
/// The running sums are looked at after each slab of so many products.
constexpr size_t kSlab = 256;

struct Span {
  size_t first;
  size_t size;
};

Span piece_of(size_t length, size_t index, size_t side) {
  return {index * side, std::min(side, length - index * side)};
}

void dequantise(const Operand& operand, Span rows, Span columns, std::vector<double>& values) {
  values.resize(rows.size * columns.size);
  Batch scales;
  for (size_t row = 0; row < rows.size; ++row) {
    const size_t first = (rows.first + row) * operand.codes.columns() + columns.first;
    const std::span line(&values[row * columns.size], columns.size);
    operand.codes.read(first, line);
    operand.scales.read(first, {scales.data(), line.size()});
    for (size_t i = 0; i < line.size(); ++i) line[i] *= scales[i];
  }
}

/// FP32 is enough for what only sets the tolerance, and twice as fast. Returns the unit of
/// `squares`, which keeps them within its range.
double square_all(const std::vector<double>& values, std::vector<float>& squares) {
  const size_t count = values.size();
  double most = std::numeric_limits<float>::min();
#pragma omp simd reduction(max : most)
  for (size_t i = 0; i < count; ++i) most = std::abs(values[i]) > most ? std::abs(values[i]) : most;
  const double unit = most * most;
  squares.resize(count);
  std::ranges::transform(values, squares.begin(), [per_unit = 1 / unit](double value) {
    return static_cast<float>(value * value * per_unit);
  });
  return unit;
}

const float* signs_of(const std::vector<double>& values, std::vector<float>& signs) {
  signs.resize(values.size());
  std::ranges::transform(values, signs.begin(), [](double value) {
    return static_cast<float>(value == 0 ? 0 : std::copysign(1.0, value));
  });
  return signs.data();
}

/// For each element of a tile, sums over its products.
struct Sums {
  explicit Sums(size_t size) : value(size), peak(size), squares(size), signs(size) {}

  std::vector<double> value;
  std::vector<double> peak;
  std::vector<double> squares;
  std::vector<float> signs;
};

class GemmReference : public Reference {
 public:
  GemmReference(const Gemm& gemm, bool with_lean) : gemm_(gemm), with_lean_(with_lean) {}

  size_t part_count() const override { return down_ * across_; }

  void produce(size_t part, const Use& use) const override {
    const Span rows = piece_of(m_, part / across_, kTile);
    const Span columns = piece_of(n_, part % across_, kTile);
    const Sums sums = sum_tile(rows, columns);
    Batch reach;
    Batch lean;
    for (size_t row = 0; row < rows.size; ++row) {
      const size_t start = row * columns.size;
      // Within a slab, and in another order, a sum strays by about the norm of its products.
      for (size_t i = 0; i < columns.size; ++i) {
        reach[i] = sums.peak[start + i] + std::sqrt(sums.squares[start + i]);
        lean[i] = sums.signs[start + i];
      }
      use({(rows.first + row) * n_ + columns.first, columns.size, &sums.value[start], reach.data(),
           lean.data()});
    }
  }

  size_t part_of(size_t element) const override {
    return element / n_ / kTile * across_ + element % n_ / kTile;
  }

  std::vector<size_t> covering_parts() const override {
    std::vector<size_t> diagonal;
    for (size_t i = 0; i < std::max(down_, across_); ++i) {
      diagonal.push_back(i % down_ * across_ + i % across_);
    }
    return diagonal;
  }

 private:
  Sums sum_tile(Span rows, Span columns) const {
    const bool is_transposed = gemm_.b_is_transposed;
    Sums sums(rows.size * columns.size);
    std::vector<double> a;
    std::vector<double> b;
    std::vector<float> of_a;
    std::vector<float> of_b;
    std::vector<float> squares(sums.value.size());
    for (size_t slab = 0; slab < divide_up(k_, kSlab); ++slab) {
      const Span depth = piece_of(k_, slab, kSlab);
      dequantise(gemm_.a, rows, depth, a);
      dequantise(gemm_.b, is_transposed ? columns : depth, is_transposed ? depth : columns, b);
      const Product product{static_cast<int>(rows.size), static_cast<int>(columns.size),
                            static_cast<int>(depth.size), is_transposed};
      blas_.add_fp64(product, a.data(), b.data(), sums.value.data());
      const double unit = square_all(a, of_a) * square_all(b, of_b);
      blas_.add_fp32(product, of_a.data(), of_b.data(), squares.data());
      for (size_t i = 0; i < squares.size(); ++i) {
        sums.peak[i] = std::max(sums.peak[i], std::abs(sums.value[i]));
        sums.squares[i] += unit * squares[i];
        squares[i] = 0;
      }
      if (with_lean_) {
        blas_.add_fp32(product, signs_of(a, of_a), signs_of(b, of_b), sums.signs.data());
      }
    }
    return sums;
  }

  Blas blas_ = *static_cast<const Blas*>(
      module_symbol("libridge_blas.so", "ridge_blas", "--reference needs no BLAS"));
  Gemm gemm_;
  bool with_lean_;
  size_t m_ = gemm_.a.codes.rows();
  size_t n_ = gemm_.b_is_transposed ? gemm_.b.codes.rows() : gemm_.b.codes.columns();
  size_t k_ = gemm_.a.codes.columns();
  size_t down_ = divide_up(m_, kTile);
  size_t across_ = divide_up(n_, kTile);
};

}  // namespace

std::unique_ptr<Reference> gemm_reference(const Gemm& gemm, bool with_lean) {
  return std::make_unique<GemmReference>(gemm, with_lean);
}

}  // namespace ridge::numerics
