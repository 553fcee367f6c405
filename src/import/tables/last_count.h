#pragma once

#include <optional>
#include <string>
#include <vector>

#include "import/csv/reader.h"
#include "import/runs/run_builder.h"

namespace ridge::import {

/// The count with which a file ends, where no line break shows that all its digits are there.
struct LastCount {
  DispatchRecord dispatch;
  std::string counter;

  /// Nothing unless the file, which has been read, ends so.
  static std::optional<LastCount> of(const CsvReader& reader);

  /// Makes it absent in the runs of its file, and says so, unless its counter's other values
  /// show it to be plausible.
  std::optional<Note> leave_out_if_doubtful(std::vector<Run>& runs) const;
};

}  // namespace ridge::import
