#include "import/ridge/ridge_traces.h"

#include <algorithm>
#include <numeric>

#include "import/csv/column.h"
#include "import/trace/pc_sample_counter.h"
#include "import/trace/trace.h"

namespace ridge::import {
namespace {

using Row = CsvReader::Block;

/// One table. Ridge writes it whole, so any fault means that the copy is bad.
class Table {
 public:
  Table(const fs::path& folder, std::string_view file, std::string_view first_column,
        ReadMonitor& monitor)
      : path_(folder / file), reader_(path_, {first_column}), monitor_(monitor) {}

  CsvColumn column(std::string_view name) const { return CsvColumn::required(reader_, name); }

  void check(bool is_sound, std::string_view fault) const {
    if (!is_sound) throw InputError("{} is damaged: {}", path_.native(), fault);
  }

  /// An index of a table with this many rows, or kNoRow for an empty cell.
  uint32_t row_of(int64_t row, size_t rows) const {
    check(row < static_cast<int64_t>(rows), "it names a row that another table lacks");
    return row < 0 ? kNoRow : static_cast<uint32_t>(row);
  }

  /// Calls `parse` for each row on all cores, and `store` with its results in order.
  void read(const auto& parse, const auto& store) {
    const Notes notes = reader_.read_rows(parse, [&](const auto& parsed) {
      std::ranges::for_each(parsed, store);
      monitor_.advance({.file_bytes = reader_.block_file_bytes(),
                        .values = parsed.size() * sizeof(Timeline::Span) / sizeof(int32_t)});
    });
    if (!notes.empty()) {
      throw InputError("{} is damaged. {}", path_.native(), notes.front().message);
    }
  }

  void expect(size_t found, size_t promised, std::string_view things = "rows") const {
    if (found == promised) return;
    throw InputError("{} has {} {}, and its manifest says {}", path_.native(), found, things,
                     promised);
  }

 private:
  fs::path path_;
  CsvReader reader_;
  ReadMonitor& monitor_;
};

auto stream_columns(const Table& table) {
  return [pid = table.column("PID"), gpu = table.column("GPU_ID"),
          stream = table.column("Stream_ID"), queue = table.column("Queue_ID")](const Row& row) {
    return Timeline::Stream{pid.count(row), gpu.count(row), stream.count(row), queue.count(row)};
  };
}

auto time_columns(const Table& table) {
  return [&table, start = table.column("Start_Timestamp"),
          end = table.column("End_Timestamp")](const Row& row) {
    const std::pair times(start.timestamp(row), end.timestamp(row));
    table.check(times.first >= 0 && times.second >= times.first, "a row has no proper times");
    return times;
  };
}

class TimelineReader {
 public:
  TimelineReader(const fs::path& folder, const TimelineSize& size, ReadMonitor& monitor)
      : folder_(folder), size_(size), monitor_(monitor) {}

  Timeline read(const std::vector<Dispatch>& dispatches) && {
    read_kernels(dispatches);
    read_copies();
    timeline_.calls = read_spans(kCallsFile, size_.calls);
    timeline_.ranges = read_spans(kRangesFile, size_.ranges);
    timeline_.threads = std::move(threads_).items();
    timeline_.streams = std::move(streams_).items();
    return std::move(timeline_);
  }

 private:
  void read_kernels(const std::vector<Dispatch>& dispatches) {
    Table table(folder_, kKernelsFile, "Dispatch_Row", monitor_);
    const auto stream = stream_columns(table);
    const CsvColumn dispatch = table.column("Dispatch_Row");
    const CsvColumn call = table.column("Call_Row");
    const CsvColumn range = table.column("Range_Row");
    const auto parse = [&](const Row& row) {
      const uint32_t index = table.row_of(dispatch.count(row), dispatches.size());
      table.check(index != kNoRow && has_times(dispatches[index]),
                  "a row names no dispatch with times");
      return std::pair(Timeline::Kernel{.dispatch = index,
                                        .call = table.row_of(call.count(row), size_.calls),
                                        .range = table.row_of(range.count(row), size_.ranges)},
                       stream(row));
    };
    table.read(parse, [&](const auto& kernel) {
      timeline_.kernels.emplace_back(kernel.first).stream = streams_(kernel.second);
    });
    table.expect(timeline_.kernels.size(), size_.kernels);
  }

  void read_copies() {
    Table table(folder_, kCopiesFile, "Kind", monitor_);
    const auto stream = stream_columns(table);
    const auto times = time_columns(table);
    const CsvColumn kind = table.column("Kind");
    const CsvColumn bytes = table.column("Bytes");
    const CsvColumn call = table.column("Call_Row");
    const auto parse = [&](const Row& row) {
      const auto [start, end] = times(row);
      return std::pair(Timeline::Copy{.start = start,
                                      .end = end,
                                      .bytes = bytes.count(row),
                                      .call = table.row_of(call.count(row), size_.calls),
                                      .kind = copy_kind_named(kind.text(row))},
                       stream(row));
    };
    table.read(parse, [&](const auto& copy) {
      timeline_.copies.emplace_back(copy.first).stream = streams_(copy.second);
    });
    table.expect(timeline_.copies.size(), size_.copies);
  }

  std::vector<Timeline::Span> read_spans(std::string_view file, size_t rows) {
    Table table(folder_, file, "Name", monitor_);
    const auto times = time_columns(table);
    const CsvColumn name = table.column("Name");
    const CsvColumn pid = table.column("PID");
    const CsvColumn tid = table.column("TID");
    const auto parse = [&](const Row& row) {
      return std::tuple(times(row), name.text(row),
                        Timeline::Thread{pid.count(row), tid.count(row)});
    };
    std::vector<Timeline::Span> spans;
    table.read(parse, [&](const auto& span) {
      const auto& [when, text, thread] = span;
      spans.push_back({when.first, when.second, timeline_.names.intern(text), threads_(thread)});
    });
    table.expect(spans.size(), rows);
    return spans;
  }

  const fs::path& folder_;
  TimelineSize size_;
  ReadMonitor& monitor_;
  Timeline timeline_;
  Numbering<Timeline::Thread> threads_;
  Numbering<Timeline::Stream> streams_;
};

}  // namespace

Timeline read_timeline(const fs::path& folder, const TimelineSize& size,
                       const std::vector<Dispatch>& dispatches, ReadMonitor& monitor) {
  return TimelineReader(folder, size, monitor).read(dispatches);
}

PcSamples read_pc_samples(const fs::path& folder, int64_t samples, ReadMonitor& monitor) {
  Table table(folder, kPcSamplesFile, "Samples", monitor);
  const auto parse = [kernel = table.column("Kernel_Name"), offset = table.column("Offset"),
                      text = table.column("Instruction"), source = table.column("Source"),
                      issued = table.column("Issued"), reason = table.column("Stall_Reason"),
                      count = table.column("Samples")](const Row& row) {
    return std::tuple(kernel.text(row), offset.count(row), text.text(row), source.text(row),
                      issued.count(row), reason.text(row), count.count(row));
  };
  PcSampleCounter counter;
  int64_t found = 0;
  table.read(parse, [&](const auto& row) {
    const auto& [kernel, offset, text, source, issued, reason, count] = row;
    table.check(count > 0 && !__builtin_add_overflow(found, count, &found),
                "a row has no proper count");
    counter.add({kernel, offset, text, source,
                 issued < 0 ? std::nullopt : std::optional(issued != 0), reason},
                count);
  });
  table.expect(static_cast<size_t>(found), static_cast<size_t>(samples), "samples");
  return std::move(counter).finish().value_or(PcSamples());
}

int64_t count_pc_samples(const PcSamples& samples) {
  return std::transform_reduce(samples.instructions.begin(), samples.instructions.end(), int64_t{0},
                               std::plus(), std::mem_fn(&SampledInstruction::samples));
}

}  // namespace ridge::import
