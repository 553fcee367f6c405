#include "import/trace/trace_rocpd.h"

#include <algorithm>
#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <unordered_map>

#include "base/parallel.h"
#include "import/rocprofv3/rocpd_cells.h"
#include "import/trace/trace.h"

namespace ridge::import {
namespace {

/// Two queries for the same cells. The documented view joins up to nine tables and is several
/// times slower, but should outlive a rearrangement of them. It has text for the ids of strings.
struct Queries {
  const char* of_tables;
  const char* of_view;
};

constexpr Queries kKernels = {
    "SELECT K.guid, K.pid, dispatch_id, agent_id, kernel_id, start, [end], group_segment_size, "
    "private_segment_size, grid_size_x, grid_size_y, grid_size_z, workgroup_size_x, "
    "workgroup_size_y, workgroup_size_z, stack_id, stream_id, queue_id "
    "FROM rocpd_kernel_dispatch K LEFT JOIN rocpd_event E ON E.id = event_id AND E.guid = K.guid",
    "SELECT guid, pid, dispatch_id, agent_abs_index, kernel_id, start, [end], lds_size, "
    "scratch_size, grid_x, grid_y, grid_z, workgroup_x, workgroup_y, workgroup_z, stack_id, "
    "stream_id, queue_id FROM kernels"};
constexpr Queries kCopies = {
    "SELECT M.guid, pid, stack_id, start, [end], name_id, src_agent_id, dst_agent_id, stream_id, "
    "size FROM rocpd_memory_copy M LEFT JOIN rocpd_event E ON E.id = event_id AND E.guid = M.guid",
    "SELECT guid, pid, stack_id, start, [end], name, src_agent_abs_index, dst_agent_abs_index, "
    "stream_id, size FROM memory_copies"};
constexpr Queries kRegions = {
    "SELECT R.guid, pid, stack_id, start, [end], tid, category_id, name_id, E.extdata "
    "FROM rocpd_region R JOIN rocpd_event E ON E.id = event_id AND E.guid = R.guid",
    "SELECT guid, pid, stack_id, start, [end], tid, category, name, extdata FROM regions"};
constexpr const char* kMarks =
    "SELECT guid, pid, stack_id, timestamp, timestamp, tid, category, name, extdata FROM samples";
constexpr const char* kStrings = "SELECT guid, id, string FROM rocpd_string";

constexpr auto kDomains = std::to_array<std::string_view>({"HIP_", "HSA_", "RCCL_", "MARKER_"});

/// Reads some of the events through a connection of its own.
class EventReader {
 public:
  EventReader(const fs::path& path, const RawFileBuilder& file, ReadMonitor& monitor)
      : database_(path), file_(file), monitor_(monitor) {}

  bool read_kernels() {
    read_rows({kKernelSymbols, nullptr}, [](Process& process, Cells& cells) {
      const int64_t id = cells.integer();
      process.kernels.emplace(id, cells.kernel());
    });
    return read_rows(kKernels, [&](Process& process, Cells& cells) {
      const RawDispatch dispatch = cells.dispatch();
      Sample sample = file_.execution_of(dispatch);
      sample.dispatch.shape = shape_of(dispatch, process);
      trace_.add(TracedSample{sample, cells.integer(), cells.integer(), cells.integer()});
    });
  }

  void read_copies_and_spans() {
    read_rows({kStrings, nullptr}, [](Process& process, Cells& cells) {
      const int64_t id = cells.integer();
      process.strings.emplace(id, cells.text());
    });
    read_rows(kCopies, [&](Process& process, Cells& cells) {
      trace_.add(TracedCopy{.at = occurrence(cells),
                            .kind = copy_kind_named(string(process, cells)),
                            .source_gpu = file_.gpu_number(cells.integer()),
                            .destination_gpu = file_.gpu_number(cells.integer()),
                            .stream = cells.integer(),
                            .bytes = cells.integer()});
    });
    for (const Queries& queries : {kRegions, Queries{nullptr, kMarks}}) {
      read_rows(queries, [&](Process& process, Cells& cells) { add_span(process, cells); });
    }
  }

  Trace finish() && { return std::move(trace_).finish(); }

 private:
  struct Process {
    int64_t pid_offset = 0;
    std::unordered_map<int64_t, KernelSymbol> kernels;
    boost::unordered_flat_map<int64_t, std::string> strings;
    boost::unordered_flat_map<std::array<int64_t, 6>, uint32_t> shapes;
  };

  /// The ids are quicker to look up than the kernel's name.
  uint32_t shape_of(const RawDispatch& dispatch, Process& process) {
    const auto [shape, is_new] =
        process.shapes.try_emplace({dispatch.kernel, dispatch.agent, dispatch.lds, dispatch.scratch,
                                    volume(dispatch.grid), volume(dispatch.workgroup)});
    if (is_new) {
      const KernelSymbol& kernel = file_.look_up(process.kernels, dispatch.kernel, "kernel");
      shape->second = file_.describe(dispatch, kernel).to_sample(trace_.shapes()).dispatch.shape;
    }
    return shape->second;
  }

  /// Calls `add` with each row's process and its other cells. False if neither query is possible.
  bool read_rows(const Queries& queries, const auto& add) {
    const auto is_possible = [&](const char* sql) {
      return sql != nullptr && database_.can_query(sql);
    };
    const char* sql = is_possible(queries.of_tables) ? queries.of_tables : queries.of_view;
    if (!is_possible(sql)) return false;
    auto process = processes_.end();
    database_.for_each_row(sql, [&](const SqlRow& row) {
      const std::string_view guid = row.text(0);
      if (process == processes_.end() || process->first != guid) {
        process = processes_.try_emplace(std::string(guid)).first;
        process->second.pid_offset = pid_offsets_[process->first];
      }
      Cells cells(row, /*first=*/1, process->second.pid_offset);
      add(process->second, cells);
      if (++rows_read_ % kRowsPerReport != 0) return;
      const uint64_t before = std::exchange(bytes_reported_, database_.bytes_read());
      monitor_.advance(trace_.growth(bytes_reported_ - before));
    });
    return true;
  }

  static Occurrence occurrence(Cells& cells) {
    return {cells.pid(), cells.integer(), cells.integer(), cells.integer()};
  }

  std::string_view string(const Process& process, Cells& cells) const {
    if (!cells.is_next_integer()) return cells.text();
    return file_.look_up(process.strings, cells.integer(), "string");
  }

  void add_span(const Process& process, Cells& cells) {
    TracedSpan span{occurrence(cells), cells.integer(), string(process, cells),
                    string(process, cells)};
    if (std::ranges::none_of(kDomains,
                             [&](auto domain) { return span.domain.starts_with(domain); })) {
      return;
    }
    const json::object marker =
        span.domain.starts_with("MARKER_") ? cells.object() : json::object();
    if (const json::value* message = marker.if_contains("message");
        message && message->is_string()) {
      span.name = message->get_string();
    }
    trace_.add(span);
  }

  Database database_;
  const RawFileBuilder& file_;
  ReadMonitor& monitor_;
  StringMap<int64_t> pid_offsets_ = read_pid_offsets(database_);
  StringMap<Process> processes_;
  TraceBuilder trace_;
  size_t rows_read_ = 0;
  uint64_t bytes_reported_ = 0;
};

}  // namespace

std::optional<Run> read_rocpd_trace(const fs::path& path, const RawFileBuilder& file,
                                    ReadMonitor& monitor) {
  std::array<Trace, 2> parts;
  bool has_kernels = false;
  parallel_for(file.has_counters() ? 1 : parts.size(), [&](size_t part) {
    EventReader reader(path, file, monitor);
    if (part == 0) {
      has_kernels = reader.read_kernels();
    } else {
      reader.read_copies_and_spans();
    }
    parts[part] = std::move(reader).finish();
  });
  if (!has_kernels) return std::nullopt;
  parts[0].append(std::move(parts[1]));
  Run run = std::move(parts[0]).link(path.filename());
  if (file.has_counters()) drop_timeline(run);
  return run;
}

}  // namespace ridge::import
