#include "query/query.h"

#include <algorithm>

#include "base/error.h"

namespace ridge::inline query {

Normalization normalization_named(std::string_view name) {
  const auto* found = std::ranges::find(kNormalizations, name, &Normalization::name);
  if (found == kNormalizations.end()) throw UsageError("'{}' is no normalisation", name);
  return *found;
}

MetricChoice MetricChoice::only(std::vector<std::string> chosen) const {
  return {.blocks = std::move(chosen),
          .normalization = normalization,
          .roofline_types = roofline_types,
          .roofline_levels = roofline_levels};
}

}  // namespace ridge::inline query
