// A column stores the values of one counter, with a row for each dispatch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace ridge::inline model {

/// This stands for an absent number wherever numbers are computed. It never reaches an output.
inline constexpr double kAbsent = std::numeric_limits<double>::quiet_NaN();

/// This is the index of a row that does not exist.
inline constexpr uint32_t kNoRow = std::numeric_limits<uint32_t>::max();

/// Any of the values may be kAbsent. Most counters fit 32 bits, so a column is kept in half the
/// memory until a value needs more.
class Column {
 public:
  size_t size() const { return wide_.empty() ? narrow_.size() : wide_.size(); }

  bool is_wide() const { return !wide_.empty(); }

  double operator[](size_t row) const {
    if (!wide_.empty()) return wide_[row];
    return narrow_[row] == kNarrowAbsent ? kAbsent : narrow_[row];
  }

  void push_back(double value) {
    if (wide_.empty() && fits_narrow(value)) {
      narrow_.push_back(static_cast<int32_t>(value));
    } else {
      push_unusual(value);
    }
  }

  void set_absent(size_t row);

  bool holds_zero() const;

  /// Appends first[0], first[stride], ... which is one column of a table stored by rows.
  void append(const double* first, size_t count, size_t stride);

  /// Sets out[i] to the value in rows[i], or to kAbsent for kNoRow.
  void gather(std::span<const uint32_t> rows, std::span<double> out) const;

  /// Adds the value of each row to sums[groups[row]]. This reads memory in order, and so is several
  /// times as fast as gather(). Returns false if a value is absent or needs more than 32 bits.
  bool add_to_groups(std::span<const uint32_t> groups, std::span<int64_t> sums) const;

 private:
  static constexpr int32_t kNarrowAbsent = -1;

  static bool fits_narrow(double value) {
    return value >= 0 && value <= std::numeric_limits<int32_t>::max() &&
           static_cast<int32_t>(value) == value;
  }

  void push_unusual(double value);

  std::vector<int32_t> narrow_;
  std::vector<double> wide_;
};

}  // namespace ridge::inline model
