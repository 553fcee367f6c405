#include <tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "import/tables/counter_file.h"
#include "import/tables/dispatch_columns.h"

namespace ridge::import {
namespace {

constexpr std::string_view kNameColumn = "Counter_Name";
constexpr std::string_view kValueColumn = "Counter_Value";

/// The rows of one block.
struct LongRows {
  struct Group {
    DispatchRecord dispatch;
    size_t first_reading;
  };

  std::vector<Group> groups;
  std::vector<Reading> readings;
  size_t wide_values = 0;
};

/// A counter as its cells spell it.
struct Spelling {
  /// The cell and the separator after it.
  std::string cell;
  std::string name;
  /// Nothing if the counter is not kept.
  std::optional<uint32_t> counter;
  /// The one that came after it last time, and so most likely will again.
  Spelling* next = nullptr;
};

/// What one thread has learnt of the file's counters.
struct Spellings {
  StringMap<Spelling> by_cell;
  Spelling* previous = nullptr;
};

/// Nearly all of a long file's text is the same from one row to the next. Once a row has been
/// parsed, those that follow are compared with it, and only their name and value are read.
class LongTableReader {
 public:
  LongTableReader(CsvReader& reader, const ReadContext& context)
      : reader_(reader), context_(context) {}

  std::vector<Run> read() && {
    const Notes notes = reader_.read([&](CsvReader::Block& block) -> CsvReader::Store {
      return [this, rows = parse(block)] { store(rows); };
    });
    std::vector<Run> runs = std::move(builder_).finish();
    if (runs.empty()) runs.push_back({.name = reader_.name()});
    runs.front().notes.insert(runs.front().notes.end(), notes.begin(), notes.end());
    return runs;
  }

 private:
  Spelling& look_up(std::string_view cell, Spellings& spellings) {
    auto found = spellings.by_cell.find(cell);
    if (found == spellings.by_cell.end()) {
      if (spellings.by_cell.size() == kMaxCounters) {
        throw InputError("{} has more than {} different counters", reader_.name(), kMaxCounters);
      }
      Spelling spelling{std::string(cell) + reader_.separator(),
                        std::string(trim(cell_text(cell)))};
      if (context_.keeps(spelling.name)) spelling.counter = builder_.counter(spelling.name);
      found = spellings.by_cell.emplace(cell, std::move(spelling)).first;
    }
    if (spellings.previous != nullptr) spellings.previous->next = &found->second;
    return found->second;
  }

  LongRows parse(CsvReader::Block& block) {
    Spellings& spellings = spellings_.local();
    spellings.previous = nullptr;
    LongRows rows;
    const size_t block_bytes = block.rest().size();
    while (block.next_whole()) {
      auto dispatch = dispatch_columns_.read(block);
      if (!dispatch) continue;
      if (rows.groups.empty()) rows.readings.reserve(block_bytes / block.row().size() * 9 / 8);
      rows.groups.push_back({std::move(*dispatch), rows.readings.size()});
      spellings.previous = &look_up(block[name_column_], spellings);
      add_reading(*spellings.previous, block[value_column_], block, rows);
      if (value_column_ == name_column_ + 1) parse_rows_of_same_dispatch(block, spellings, rows);
    }
    return rows;
  }

  void parse_rows_of_same_dispatch(CsvReader::Block& block, Spellings& spellings, LongRows& rows) {
    const std::string_view before(block.row().begin(), block[name_column_].begin());
    const std::string_view after(block[value_column_].end(), block.row().end());
    if (after.empty()) return;
    const char separator = block.separator();

    while (block.rest().starts_with(before)) {
      std::string_view rest = block.rest().substr(before.size());
      Spelling* spelling = spellings.previous->next;
      if (spelling == nullptr || !rest.starts_with(spelling->cell)) {
        const std::string_view cell = rest.substr(0, cell_length(rest, separator));
        if (!rest.substr(cell.size()).starts_with(separator) || has_open_quote(cell)) return;
        spelling = &look_up(cell, spellings);
      }
      rest.remove_prefix(spelling->cell.size());
      const std::string_view value = rest.substr(0, cell_length(rest, separator));
      rest.remove_prefix(value.size());
      if (!rest.starts_with(after) || (value.starts_with('"') && has_open_quote(value))) return;

      block.skip_row(static_cast<size_t>(rest.data() - block.rest().data()) + after.size());
      spellings.previous = spelling;
      add_reading(*spelling, value, block, rows);
    }
  }

  static bool has_open_quote(std::string_view cell) {
    return std::ranges::count(cell, '"') % 2 != 0;
  }

  static void add_reading(const Spelling& spelling, std::string_view cell, CsvReader::Block& block,
                          LongRows& rows) {
    if (!spelling.counter) return;
    const double value = counter_value(cell, block.separator()).value_or(kAbsent);
    if (std::isnan(value)) block.faults().add_cell(block.rows_passed(), spelling.name, cell);
    rows.readings.push_back({*spelling.counter, value});
    rows.wide_values += value > std::numeric_limits<int32_t>::max() ? 1 : 0;
  }

  void store(const LongRows& rows) {
    for (size_t i = 0; i < rows.groups.size(); ++i) {
      const size_t first = rows.groups[i].first_reading;
      const size_t last =
          i + 1 < rows.groups.size() ? rows.groups[i + 1].first_reading : rows.readings.size();
      builder_.add(rows.groups[i].dispatch, std::span(rows.readings).subspan(first, last - first));
    }
    context_.monitor.advance(
        {reader_.block_file_bytes(), rows.groups.size(), rows.readings.size(), rows.wide_values});
  }

  CsvReader& reader_;
  const ReadContext& context_;
  DispatchColumns dispatch_columns_{reader_};
  size_t name_column_ = reader_.required_column(kNameColumn);
  size_t value_column_ = reader_.required_column(kValueColumn);
  RunBuilder builder_{reader_.name()};
  tbb::enumerable_thread_specific<Spellings> spellings_;
};

}  // namespace

bool is_long_table(const CsvReader& reader) {
  return reader.find_column({kNameColumn}).has_value();
}

std::string counter_of_cell(const CsvReader& reader, const CsvReader::Block& row, size_t column) {
  if (reader.find_column({kValueColumn}) != column) return "";
  return std::string(trim(CsvColumn::required(reader, kNameColumn).text(row)));
}

std::vector<Run> read_long_table(CsvReader& reader, const ReadContext& context) {
  return LongTableReader(reader, context).read();
}

}  // namespace ridge::import
