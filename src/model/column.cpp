#include "model/column.h"

#include <cmath>

namespace ridge {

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

void Column::append(const double* first, size_t count, size_t stride) {
  for (size_t i = 0; i < count; ++i) push_back(first[i * stride]);
}

void Column::gather(std::span<const uint32_t> rows, std::span<double> out) const {
  for (size_t i = 0; i < rows.size(); ++i) out[i] = rows[i] == kNoRow ? kAbsent : (*this)[rows[i]];
}

}  // namespace ridge
