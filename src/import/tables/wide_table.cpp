#include <span>
#include <unordered_set>

#include "import/runs/run_merging.h"
#include "import/tables/counter_file.h"
#include "import/tables/dispatch_columns.h"

namespace ridge::import {
namespace {

/// The rows of one block.
struct WideRows {
  Shapes shapes;
  std::vector<Sample> samples;
  /// Row after row, a value for each kept counter.
  std::vector<double> values;
  std::vector<size_t> damaged_counters;
};

class WideTableReader {
 public:
  WideTableReader(CsvReader& reader, const ReadContext& context)
      : reader_(reader), monitor_(context.monitor), dispatch_columns_(reader) {
    std::unordered_set<std::string_view> seen;
    for (size_t column = 0; column < reader.header().size(); ++column) {
      const std::string& name = reader.header()[column];
      if (DispatchColumns::is_bookkeeping(name) || !context.keeps(name)) continue;
      if (!seen.insert(name).second) continue;
      counter_columns_.push_back(column);
      table_.counters.push_back({.name = name});
    }
  }

  Run read() && {
    Run run{.name = reader_.name()};
    run.notes = reader_.read([&](CsvReader::Block& block) -> CsvReader::Store {
      return [&, rows = parse(block)] { store(rows, run.shapes); };
    });
    run.tables.push_back(std::move(table_));
    return run;
  }

 private:
  WideRows parse(CsvReader::Block& block) const {
    WideRows rows;
    const size_t block_bytes = block.rest().size();
    SampleReader samples(dispatch_columns_, rows.shapes);
    while (block.next_whole()) {
      const Sample* sample = samples.read(block);
      if (sample == nullptr) continue;
      if (rows.samples.empty()) {
        const size_t expected = block_bytes / block.row().size() * 9 / 8 + 1;
        rows.samples.reserve(expected);
        rows.values.reserve(expected * counter_columns_.size());
      }
      rows.samples.push_back(*sample);
      const size_t first = rows.values.size();
      rows.values.resize(first + counter_columns_.size());
      parse_counters(block, rows.values.data() + first, rows.damaged_counters);
    }
    return rows;
  }

  /// Plain counts go first, in a loop with no call to hold up the next cell; the rest after.
  void parse_counters(CsvReader::Block& block, double* values, std::vector<size_t>& damaged) const {
    const std::span columns(counter_columns_);
    int64_t any_negative = 0;
    for (size_t i = 0; i < columns.size(); ++i) {
      const int64_t count = plain_count(block[columns[i]]);
      values[i] = static_cast<double>(count);
      any_negative |= count;
    }
    for (size_t i = 0; any_negative < 0 && i < columns.size(); ++i) {
      if (values[i] >= 0) continue;
      const auto value = counter_value(block[columns[i]], block.separator());
      values[i] = value.value_or(kAbsent);
      if (value) continue;
      damaged.push_back(i);
      block.faults().add_cell(block.rows_passed(), reader_.header()[columns[i]], block[columns[i]]);
    }
  }

  void store(const WideRows& rows, Shapes& shapes) {
    const std::vector<uint32_t> index_of_shape = merge_shapes(shapes, rows.shapes);
    const size_t count = rows.samples.size();
    reader_.make_room(table_.samples, count);
    for (const Sample& sample : rows.samples) {
      table_.samples.emplace_back(sample).dispatch.shape = index_of_shape[sample.dispatch.shape];
    }
    size_t wide_counters = 0;
    for (size_t i = 0; i < table_.counters.size() && count > 0; ++i) {
      Column& column = table_.counters[i].values;
      column.append(&rows.values[i], count, table_.counters.size());
      wide_counters += column.is_wide() ? 1 : 0;
    }
    for (const size_t counter : rows.damaged_counters) table_.counters[counter].damaged = true;
    monitor_.advance(
        {reader_.block_file_bytes(), count, rows.values.size(), wide_counters * count});
  }

  CsvReader& reader_;
  ReadMonitor& monitor_;
  DispatchColumns dispatch_columns_;
  std::vector<size_t> counter_columns_;
  SampleTable table_;
};

}  // namespace

Run read_wide_table(CsvReader& reader, const ReadContext& context) {
  return WideTableReader(reader, context).read();
}

}  // namespace ridge::import
