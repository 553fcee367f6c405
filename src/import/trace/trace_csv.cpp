#include "import/trace/trace_csv.h"

#include <algorithm>
#include <map>
#include <memory>

#include "base/ranges.h"
#include "base/text.h"
#include "import/csv/column.h"
#include "import/tables/dispatch_columns.h"
#include "import/trace/pc_sample_counter.h"
#include "import/trace/pc_sample_csv.h"
#include "import/trace/trace.h"

namespace ridge::import {
namespace {

using Block = CsvReader::Block;

/// rocprofv3 takes longer than this to finish one run and reach the GPU in the next.
constexpr int64_t kLeastNsBetweenRuns = 100'000'000;

/// In the order of reading.
enum class Table { kKernels, kSamples, kSpans, kCopies, kOther, kCounters };

CsvReader open_table(const fs::path& path) {
  return {path,
          {"Kernel_Name", "KernelName", "Dispatch_Row", "Correlation_Id", "Kind", "TotalDurationNs",
           "Cu_Count"}};
}

Table table_of(const fs::path& path) {
  const CsvReader reader = open_table(path);
  const auto has = [&](std::string_view name) { return reader.find_column({name}).has_value(); };
  if (has("Grid_Size_X") && !has("Counter_Name")) return Table::kKernels;
  if (has("Kernel_Name") || has("KernelName") || has("Dispatch_Row")) return Table::kCounters;
  if (has("Instruction") || has("Sample_Timestamp")) return Table::kSamples;
  if (has("Function") || (has("Domain") && has("Thread_Id"))) return Table::kSpans;
  return has("Direction") || has("Source_Agent_Id") ? Table::kCopies : Table::kOther;
}

std::string_view name_column(Table table) {
  if (table == Table::kKernels) return "Kernel_Name";
  return table == Table::kSpans ? "Function" : "Direction";
}

/// Only tables of calls name their process. All that `rocpd convert` writes name its GUID, and
/// the rest have one process.
using Pids = std::map<int64_t, int64_t>;

/// A process's first thread has its pid, and later ones have greater numbers.
void learn_pid(Pids& pids, int64_t process, int64_t thread) {
  if (thread <= 0) return;
  int64_t& pid = pids.try_emplace(process, thread).first->second;
  pid = std::min(pid, thread);
}

/// The events of a file, or of a block of one.
struct Events {
  Trace trace;
  Pids pids;

  void append(Events other) {
    trace.append(std::move(other.trace));
    for (const auto& [process, pid] : other.pids) learn_pid(pids, process, pid);
  }
};

class EventColumns {
 public:
  EventColumns(const CsvReader& reader, Table table) : reader_(reader), table_(table) {
    if (table == Table::kKernels) dispatch_.emplace(reader);
  }

  Events read(Block& row) const {
    TraceBuilder trace;
    Pids pids;
    std::optional<SampleReader> samples;
    if (dispatch_) samples.emplace(*dispatch_, trace.shapes());
    while (row.next_whole()) {
      const int64_t process = guid_.exists() ? process_number(guid_.word(row)) : 0;
      learn_pid(pids, process, pid_.count(row));
      if (samples) {
        read_kernel(row, process, *samples, trace);
      } else if (table_ == Table::kSpans) {
        read_span(row, occurrence(row, process), trace);
      } else {
        read_copy(row, occurrence(row, process), trace);
      }
    }
    return {std::move(trace).finish(), std::move(pids)};
  }

 private:
  Occurrence occurrence(const Block& row, int64_t process) const {
    return {process, correlation_.count(row), start_.timestamp(row), end_.timestamp(row)};
  }

  void read_kernel(Block& row, int64_t process, SampleReader& samples, TraceBuilder& trace) const {
    Sample* sample = samples.read(row);
    if (sample == nullptr) return;
    sample->process = process;
    trace.add(TracedSample{*sample, correlation_.count(row), stream_.count(row), sample->queue});
  }

  void read_span(Block& row, const Occurrence& at, TraceBuilder& trace) const {
    const int64_t thread = thread_.count(row);
    if (thread < 0 && thread_.exists()) {
      return row.faults().add_row(row.rows_passed(), "has no thread id");
    }
    trace.add(TracedSpan{at, thread, trim(domain_.word(row)), name_.text(row)});
  }

  void read_copy(Block& row, const Occurrence& at, TraceBuilder& trace) const {
    const auto source = agent_number(source_.text(row));
    const auto destination = agent_number(destination_.text(row));
    if (!source || !destination) return row.faults().add_row(row.rows_passed(), "has no agent id");
    trace.add(TracedCopy{.at = at,
                         .kind = copy_kind_named(to_upper(trim(name_.text(row)))),
                         .source_gpu = *source,
                         .destination_gpu = *destination,
                         .stream = stream_.count(row)});
  }

  const CsvReader& reader_;
  Table table_;
  std::optional<DispatchColumns> dispatch_;
  CsvColumn guid_{reader_, {"Guid"}};
  CsvColumn pid_{reader_, {"Process_Id", "Thread_Id"}};
  CsvColumn thread_{reader_, {"Thread_Id"}};
  CsvColumn correlation_{reader_, {"Correlation_Id"}};
  CsvColumn start_ = CsvColumn::required(reader_, "Start_Timestamp");
  CsvColumn end_ = CsvColumn::required(reader_, "End_Timestamp");
  CsvColumn stream_{reader_, {"Stream_Id"}};
  CsvColumn domain_{reader_, {"Domain"}};
  CsvColumn name_ = CsvColumn::required(reader_, name_column(table_));
  CsvColumn source_{reader_, {"Source_Agent_Id"}};
  CsvColumn destination_{reader_, {"Destination_Agent_Id"}};
};

Events read_events(const fs::path& path, Table table, ReadMonitor& monitor) {
  CsvReader reader = open_table(path);
  const EventColumns columns(reader, table);
  Events events;
  events.trace.run.notes = reader.read([&](Block& block) -> CsvReader::Store {
    const auto part = std::make_shared<Events>(columns.read(block));
    return [&, part] {
      ReadMonitor::Step step = part->trace.size();
      step.file_bytes = reader.block_file_bytes();
      monitor.advance(step);
      events.trace.for_each_list(part->trace, [&](auto& items, const auto& more) {
        reader.make_room(items, more.size());
      });
      events.append(std::move(*part));
    };
  });
  return events;
}

/// Tells whether other events are of the same run as some kernels.
class KernelBounds {
 public:
  explicit KernelBounds(const Trace& kernels)
      : times_(time_span(kernels.run)), ids_(kernels.correlation_ids()) {}

  bool meet(const Interval& times) const {
    return times_.empty() || times.empty() || times_.meets(times, kLeastNsBetweenRuns);
  }

  /// All copies may come long before the first kernel, but then so do their ids.
  bool fit(const Trace& other) const {
    const Interval times = time_span(other.run);
    if (meet(times)) return true;
    const Interval ids = other.correlation_ids();
    return times.last < times_.first ? ids.last < ids_.first : ids.first > ids_.last;
  }

 private:
  Interval times_;
  Interval ids_;
};

}  // namespace

bool is_trace_table(const fs::path& path) { return table_of(path) != Table::kCounters; }

Run read_trace_tables(const std::vector<fs::path>& paths, const fs::path& wanted,
                      ReadMonitor& monitor) {
  std::multimap<Table, fs::path> tables;
  for (const fs::path& path : paths) tables.emplace(table_of(path), path);
  const auto& [first_table, first_path] = *tables.begin();
  Events events;
  if (first_table == Table::kKernels) events = read_events(first_path, first_table, monitor);
  const KernelBounds kernels(events.trace);

  std::optional<PcSampleTable> samples;
  std::vector<std::string> stale;
  for (const auto& [table, path] : tables) {
    bool fits = true;
    if (table == Table::kSamples) {
      PcSampleTable more = read_pc_sample_table(path, events.trace.run, monitor);
      fits = !samples && kernels.meet(more.times);
      if (fits) samples = std::move(more);
    } else if (table == Table::kSpans || table == Table::kCopies) {
      Events more = read_events(path, table, monitor);
      fits = kernels.fit(more.trace);
      if (fits) events.append(std::move(more));
    }
    if (!fits && path == wanted) return read_trace_tables({wanted}, wanted, monitor);
    if (!fits) stale.push_back(path.filename());
  }

  std::map<int64_t, int64_t> uses;
  for (auto& [process, pid] : events.pids) pid += kBeyondAnyPid * uses[pid]++;
  events.trace.rename_processes(events.pids);
  Run run = std::move(events.trace).link(first_path.filename());
  if (samples) {
    drop_timeline(run);
    add_pc_samples(run, std::move(samples->samples), samples->dispatches);
    move_to_end(run.notes, std::move(samples->notes));
  }
  if (!stale.empty()) {
    run.notes.push_back(
        {NoteCode::file_of_other_run,
         fmt::format("Left out {}, from another run than {}.", list_some(stale), run.name)});
  }
  return run;
}

}  // namespace ridge::import
