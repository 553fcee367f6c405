#pragma once

#include <optional>
#include <string>
#include <vector>

#include "import/csv/reader.h"
#include "import/runs/run_builder.h"

namespace ridge::import {

/// A file that ends without a line break may have lost digits of its last count. This checks that.
struct LastCount {
  DispatchRecord dispatch;
  std::string counter;

  /// Returns nothing unless the file, which has been read, ends in such a count.
  static std::optional<LastCount> of(const CsvReader& reader);

  /// Makes the count absent in the runs of its file, and says so, unless its counter's other values
  /// show it to be plausible.
  std::optional<Note> leave_out_if_doubtful(std::vector<Run>& runs) const;
};

}  // namespace ridge::import
