#include "import/ridge/ridge_traces.h"

#include "base/parallel.h"
#include "import/ridge/stored_table.h"
#include "import/trace/trace.h"

namespace ridge::import {
namespace {

using Row = CsvReader::Block;

auto stream_columns(const StoredTable& table) {
  return [pid = table.column("PID"), gpu = table.column("GPU_ID"),
          stream = table.column("Stream_ID"), queue = table.column("Queue_ID")](const Row& row) {
    return Timeline::Stream{pid.count(row), gpu.count(row), stream.count(row), queue.count(row)};
  };
}

auto time_columns(const StoredTable& table) {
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
    const auto read_gpus = [&] {
      read_kernels(dispatches);
      read_copies();
    };
    const auto read_host = [&] {
      timeline_.calls = read_spans(kCallsFile, size_.calls);
      timeline_.ranges = read_spans(kRangesFile, size_.ranges);
    };
    // Each table is unpacked on one core, and the GPU's tables share nothing with the host's.
    in_parallel({read_gpus, read_host});
    timeline_.threads = std::move(threads_).items();
    timeline_.streams = std::move(streams_).items();
    return std::move(timeline_);
  }

 private:
  void read_kernels(const std::vector<Dispatch>& dispatches) {
    StoredTable table(folder_, kKernelsFile, "Dispatch_Row", monitor_);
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
    timeline_.kernels.reserve(std::min(size_.kernels, dispatches.size()));
    table.read(parse, [&](const auto& kernel) {
      timeline_.kernels.emplace_back(kernel.first).stream = streams_(kernel.second);
    });
    table.expect(timeline_.kernels.size(), size_.kernels);
  }

  void read_copies() {
    StoredTable table(folder_, kCopiesFile, "Kind", monitor_);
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
    StoredTable table(folder_, file, "Name", monitor_);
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
      table.make_room_for_one(spans);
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

}  // namespace ridge::import
