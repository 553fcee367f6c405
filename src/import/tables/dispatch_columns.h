#pragma once

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "import/csv/cell.h"
#include "import/csv/column.h"
#include "import/csv/reader.h"
#include "import/runs/run_builder.h"

namespace ridge::import {

/// This class reads the columns of a CSV file that describe a dispatch, under the names of any
/// release of rocprof-compute, Omniperf, rocprofv3 or Ridge.
class DispatchColumns {
 public:
  /// Opens a file that has such columns.
  static CsvReader open(const fs::path& path);

  explicit DispatchColumns(const CsvReader& reader);

  /// Returns whether a column holds one of these or other bookkeeping, and so no counter.
  static bool is_bookkeeping(std::string_view column);

  /// Reads the block's current row. If that is unreadable, notes the fault and returns nothing.
  std::optional<DispatchRecord> read(CsvReader::Block& block) const;

 private:
  friend class SampleReader;
  using Index = std::optional<size_t>;

  /// These columns lie side by side.
  struct Stretch {
    size_t first = 0;
    size_t last = 0;
  };

  std::vector<Stretch> find_shape_columns() const;
  Launch read_launch(CsvReader::Block& block) const;
  /// Sets all but the shape. The id is kUnknown if the row has none.
  void read_execution(const CsvReader::Block& block, Sample& sample) const;

  CsvColumn id_;
  Index kernel_;
  Index gpu_;
  Index process_;
  Index start_;
  Index end_;
  Index duration_;
  CsvColumn queue_;
  std::array<Index, kLaunchProperties.size()> launch_;
  /// A kernel trace gives these for each axis.
  std::array<CsvColumn, 3> grid_;
  std::array<CsvColumn, 3> workgroup_;
  std::vector<Stretch> shape_columns_;
};

/// A SampleReader reads the dispatches of one block. Most of a row spells its shape, as many other
/// rows do, so each spelling is parsed once.
class SampleReader {
 public:
  /// Both must outlive it.
  SampleReader(const DispatchColumns& columns, Shapes& shapes)
      : columns_(columns), shapes_(shapes) {}

  /// Works like DispatchColumns::read, and adds the shape if it is new. The sample is null for an
  /// unreadable row, and valid until the next.
  Sample* read(CsvReader::Block& block);

 private:
  const DispatchColumns& columns_;
  Shapes& shapes_;
  Sample sample_;
  std::string spelling_;
  boost::unordered_flat_map<std::string, uint32_t, StringHash> shape_of_spelling_;
};

/// Returns 2 for "2", "Agent 2" and "Agent-2".
std::optional<int64_t> agent_number(std::string_view name);

/// This is added to the pid of a process for each earlier one that has the same.
inline constexpr int64_t kBeyondAnyPid = 1'000'000'000;

/// Returns a number that stands for a process's GUID.
int64_t process_number(std::string_view guid);

using Extent = std::array<int64_t, 3>;

/// Returns the product of the lengths, or kUnknown.
int64_t volume(const Extent& extent);

/// Reads a counter's cell. Gives kAbsent if it is empty, and nothing if it is not a count.
inline std::optional<double> counter_value(std::string_view cell, char separator) {
  if (const int64_t count = plain_count(cell); count >= 0) return static_cast<double>(count);
  if (trim(unquoted(cell)).empty()) return kAbsent;
  const auto number = cell_unrounded_number(cell, separator);
  // No count reaches 2^63; a counter that has wrapped below zero does.
  return number && *number >= 0 && *number < 0x1p63 ? number : std::nullopt;
}

}  // namespace ridge::import
