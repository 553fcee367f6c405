#pragma once

#include <optional>
#include <string>
#include <vector>

#include "import/csv/reader.h"
#include "import/runs/run_builder.h"

namespace ridge::import {

/// The count with which a file ends, where no line break shows that all its digits are there.
class LastCount {
 public:
  /// Nothing unless the file, which has been read, ends so.
  static std::optional<LastCount> of(const CsvReader& reader);

  const std::string& counter() const { return counter_; }

  /// Makes it absent in the runs of its file, and says so, unless its counter's other values
  /// show it to be plausible.
  std::optional<Note> leave_out_if_doubtful(std::vector<Run>& runs) const;

 private:
  LastCount(DispatchRecord dispatch, std::string counter)
      : dispatch_(std::move(dispatch)), counter_(std::move(counter)) {}

  DispatchRecord dispatch_;
  std::string counter_;
};

}  // namespace ridge::import
