#pragma once

#include <cstddef>
#include <vector>

#include "output/format.h"
#include "output/text/page.h"

namespace ridge {

struct TextOptions {
  Terminal terminal;
  NumberFormat numbers;
  /// How many kernels a list shows.
  size_t listed_kernels = 10;
  /// Indexes of the metric tables' columns, after the id. Empty shows all that say something.
  std::vector<size_t> columns;
  bool descriptions = false;
};

}  // namespace ridge
