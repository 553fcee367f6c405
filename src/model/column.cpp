#include "model/column.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace ridge::inline model {

void Column::push_unusual(double value) {
  if (wide_.empty()) {
    if (std::isnan(value)) {
      narrow_.push_back(kNarrowAbsent);
      return;
    }
    wide_.reserve(narrow_.capacity());
    for (const int32_t old : narrow_) wide_.push_back(old == kNarrowAbsent ? kAbsent : old);
    narrow_ = std::vector<int32_t>();
  }
  wide_.push_back(value);
}

void Column::set_absent(size_t row) {
  if (is_wide()) {
    wide_[row] = kAbsent;
  } else {
    narrow_[row] = kNarrowAbsent;
  }
}

bool Column::holds_zero() const {
  // Unlike a search, a count is vectorised, and most columns have no zero to stop at.
  return std::ranges::count(narrow_, 0) + std::ranges::count(wide_, 0.0) > 0;
}

void Column::append(const double* first, size_t count, size_t stride) {
  size_t done = 0;
  if (!is_wide()) {
    const size_t before = narrow_.size();
    narrow_.resize(before + count);
    int32_t* narrow = narrow_.data() + before;
    for (; done < count && fits_narrow(first[done * stride]); ++done) {
      narrow[done] = static_cast<int32_t>(first[done * stride]);
    }
    narrow_.resize(before + done);
  }
  for (; done < count; ++done) push_back(first[done * stride]);
}

void Column::gather(std::span<const uint32_t> rows, std::span<double> out) const {
  if (is_wide()) {
    for (size_t i = 0; i < rows.size(); ++i) out[i] = rows[i] == kNoRow ? kAbsent : wide_[rows[i]];
    return;
  }
  // In two steps, because only the second can be vectorised.
  const int32_t* narrow = narrow_.data();
  constexpr size_t kBatch = 256;
  std::array<int32_t, kBatch> batch;
  for (size_t first = 0; first < rows.size(); first += kBatch) {
    const size_t count = std::min(kBatch, rows.size() - first);
    for (size_t i = 0; i < count; ++i) {
      batch[i] = rows[first + i] == kNoRow ? kNarrowAbsent : narrow[rows[first + i]];
    }
    for (size_t i = 0; i < count; ++i) {
      const double value = batch[i];
      out[first + i] = value < 0 ? kAbsent : value;
    }
  }
}

bool Column::add_to_groups(std::span<const uint32_t> groups, std::span<int64_t> sums) const {
  int32_t signs = 0;
  for (size_t row = 0; row < narrow_.size(); ++row) {
    sums[groups[row]] += narrow_[row];
    signs |= narrow_[row];
  }
  return !is_wide() && signs >= 0;
}

}  // namespace ridge::inline model
