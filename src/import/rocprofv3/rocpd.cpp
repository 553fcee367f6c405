#include <SQLiteCpp/Column.h>
#include <SQLiteCpp/Statement.h>

#include <algorithm>
#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <unordered_map>
#include <unordered_set>

#include "base/io/input_files.h"
#include "base/json.h"
#include "base/text.h"
#include "import/rocprofv3/raw_file.h"
#include "import/rocprofv3/rocpd_cells.h"
#include "import/rocprofv3/rocpd_replay.h"
#include "import/trace/trace_rocpd.h"

namespace ridge::import {
namespace {

// A database may merge several processes. Its ids are unique only together with their guid.
// `end` is in brackets because SQLite reads an unknown name in double quotes as a string.

constexpr const char* kAgents =
    "SELECT id, logical_index, name, product_name, extdata FROM rocpd_info_agent "
    "WHERE type = 'GPU'";
constexpr const char* kCounters = "SELECT guid, id, name FROM rocpd_info_pmc";
constexpr const char* kDispatches =
    "SELECT guid, event_id, pid, dispatch_id, agent_id, kernel_id, start, [end], "
    "group_segment_size, private_segment_size, grid_size_x, grid_size_y, grid_size_z, "
    "workgroup_size_x, workgroup_size_y, workgroup_size_z FROM rocpd_kernel_dispatch";
constexpr const char* kValues = "SELECT event_id, pmc_id, value, guid FROM rocpd_pmc_event";

constexpr const char* kDocumentedView =
    "SELECT guid, dispatch_id, counter_name, value, "
    "pid, dispatch_id, agent_id, kernel_id, start, [end], "
    "lds_block_size, scratch_size, grid_size, 1, 1, workgroup_size, 1, 1, "
    "kernel_name, vgpr_count, accum_vgpr_count, sgpr_count FROM counters_collection "
    "ORDER BY guid, dispatch_id, start";

/// What one process's rows refer to, by id.
struct ProcessTables {
  boost::unordered_flat_map<int64_t, RawFileBuilder::CounterSlot> counters;
  std::unordered_map<int64_t, KernelSymbol> kernels;
  std::unordered_map<int64_t, RawDispatch> dispatch_of_event;
  /// This is empty unless an event has the values of several passes.
  std::map<uint32_t, size_t> passes_of_counter;
  /// The groups of those passes have so many counters, whether they are kept or not.
  size_t grouped_counters = 0;
};

class RocpdReader {
 public:
  RocpdReader(const Database& database, const fs::path& path, const ReadContext& context)
      : database_(database), path_(path), monitor_(context.monitor), builder_(path, context) {}

  /// Does the view's work in one scan, without its joins and its sort. Gives nothing if the values
  /// of a dispatch prove not to lie together.
  std::optional<RawFile> read_tables(std::string_view order) && {
    read_agents();
    if (!database_.has_rows(kValues)) return std::move(*this).finish();
    read_processes();
    if (!read_values(order)) return std::nullopt;

    RawFile file = std::move(*this).finish();
    if (stray_values_ > 0 && !file.runs.empty()) {
      file.runs.front().notes.push_back(
          {NoteCode::unreadable_rows, fmt::format("{}: left out {} of no known dispatch.", name_,
                                                  count_of(stray_values_, "value"))});
    }
    return file;
  }

  RawFile read_view() && {
    read_agents();
    struct Open {
      std::string guid;
      RawDispatch dispatch;
      KernelSymbol kernel;
    };
    std::optional<Open> open;
    const auto close = [&] {
      if (open) builder_.add_dispatch(open->dispatch, open->kernel);
    };
    for_each_value(kDocumentedView, [&](const SqlRow& row) {
      // The passes of a replayed dispatch differ only in their times.
      constexpr int kStart = 8;
      if (!open || row.integer(1) != open->dispatch.id ||
          row.integer(kStart) != open->dispatch.start || row.text(0) != open->guid) {
        close();
        const std::string guid(row.text(0));
        Cells cells(row, /*first=*/4, pid_offsets_[guid]);
        open = {guid, cells.dispatch(), cells.kernel()};
      }
      builder_.add_value(builder_.counter(row.text(2)), row.number(3));
    });
    close();
    return std::move(*this).finish();
  }

 private:
  RawFile finish() && {
    std::optional<Run> trace = read_rocpd_trace(path_, builder_, monitor_);
    RawFile file = std::move(builder_).finish();
    file.trace = std::move(trace);
    return file;
  }

  void for_each_value(const std::string& sql, const auto& use) {
    const auto report = [&] {
      builder_.report_progress(database_.bytes_read() - bytes_read_before_);
    };
    size_t rows = 0;
    database_.for_each_row(sql, [&](const SqlRow& row) {
      use(row);
      if (++rows % kRowsPerReport == 0) report();
    });
    report();
  }

  void read_agents() {
    database_.for_each_row(kAgents, [&](const SqlRow& row) {
      Cells cells(row);
      const int64_t id = cells.integer();
      const int64_t number = cells.integer();
      const std::string_view arch = cells.text();
      const std::string_view product = cells.text();
      const json::object more = cells.object();
      const auto property = [&](std::string_view name) -> std::string {
        if (name == "name") return std::string(arch);
        if (name == "product_name") return std::string(product);
        const json::value* found = more.if_contains(name);
        return found != nullptr && found->is_number() ? json_text(*found) : "";
      };
      builder_.add_gpu(id, number < 0 ? id : number, device_from_agent(property, name_));
    });
  }

  void read_processes() {
    const auto for_each_row = [&](const char* sql, const auto& add) {
      database_.for_each_row(sql, [&](const SqlRow& row) {
        const std::string guid(row.text(0));
        Cells cells(row, /*first=*/1, pid_offsets_[guid]);
        const int64_t id = cells.integer();
        add(guid, processes_[guid], id, cells);
      });
    };
    StringMap<StringMap<size_t>> merged_passes = read_merged_passes(database_, path_);
    for_each_row(kCounters, [&](auto& guid, ProcessTables& process, int64_t id, Cells& cells) {
      const std::string_view name = cells.text();
      const RawFileBuilder::CounterSlot slot = builder_.counter(name);
      process.counters.emplace(id, slot);
      const StringMap<size_t>& passes = merged_passes[guid];
      process.grouped_counters = passes.size();
      if (const auto count = passes.find(name); slot && count != passes.end()) {
        process.passes_of_counter[*slot] = count->second;
      }
    });
    for_each_row(kKernelSymbols, [](auto&, ProcessTables& process, int64_t id, Cells& cells) {
      process.kernels.emplace(id, cells.kernel());
    });
    for_each_row(kDispatches, [](auto&, ProcessTables& process, int64_t event, Cells& cells) {
      if (event != kUnknown) process.dispatch_of_event.emplace(event, cells.dispatch());
    });
  }

  /// These are the rows of one event, which follow one another.
  struct Event {
    std::string guid;
    int64_t id = kUnknown;
    const ProcessTables* process = nullptr;
    /// This is null if no dispatch has the event.
    const RawDispatch* dispatch = nullptr;
    /// These are noted only where passes are merged.
    std::unordered_set<int64_t> counters;
  };

  Event open_event(std::string guid, int64_t id) {
    const ProcessTables& process = processes_[guid];
    const auto found = process.dispatch_of_event.find(id);
    return {std::move(guid), id, &process,
            found == process.dispatch_of_event.end() ? nullptr : &found->second};
  }

  void close_event(const Event& event) {
    if (event.dispatch == nullptr) return;
    const ProcessTables& process = *event.process;
    if (!process.passes_of_counter.empty()) {
      builder_.average_passes(process.passes_of_counter,
                              event.counters.size() >= process.grouped_counters);
    }
    builder_.add_dispatch(*event.dispatch,
                          builder_.look_up(process.kernels, event.dispatch->kernel, "kernel"));
  }

  bool read_values(std::string_view order) {
    const std::string sql = kValues + std::string(order);
    std::unordered_set<const RawDispatch*> seen;
    bool is_scattered = false;
    Event event;
    for_each_value(sql, [&](const SqlRow& row) {
      if (is_scattered) return;
      const int64_t id = row.integer(0);
      if (id != event.id || row.text(3) != event.guid) {
        close_event(event);
        event = open_event(std::string(row.text(3)), id);
        is_scattered = event.dispatch != nullptr && !seen.insert(event.dispatch).second;
      }
      if (event.dispatch == nullptr) return void(++stray_values_);
      const int64_t counter = row.integer(1);
      if (!event.process->passes_of_counter.empty()) event.counters.insert(counter);
      builder_.add_value(builder_.look_up(event.process->counters, counter, "counter"),
                         row.number(2));
    });
    if (!is_scattered) close_event(event);
    return !is_scattered;
  }

  const Database& database_;
  const fs::path& path_;
  std::string name_ = path_.filename();
  ReadMonitor& monitor_;
  RawFileBuilder builder_;
  StringMap<int64_t> pid_offsets_ = read_pid_offsets(database_);
  StringMap<ProcessTables> processes_;
  uint64_t bytes_read_before_ = database_.bytes_read();
  size_t stray_values_ = 0;
};

/// " (4.1.0)", or empty.
std::string schema_version(const Database& database) {
  constexpr const char* kVersion = "SELECT value FROM rocpd_metadata WHERE tag = 'schema_version'";
  if (!database.can_query(kVersion)) return "";
  SQLite::Statement version(database, kVersion);
  if (!version.executeStep()) return "";
  return fmt::format(" ({})", elide(printable(version.getColumn(0).getText()), 20));
}

}  // namespace

RawFile read_rocpd(const fs::path& path, const ReadContext& context) try {
  const Database database(path);
  remember_input(path);
  const auto can_query = [&](const char* sql) { return database.can_query(sql); };
  const auto reader = [&] { return RocpdReader(database, path, context); };

  if (std::ranges::all_of(std::array{kCounters, kKernelSymbols, kDispatches, kValues}, can_query)) {
    // rocprofv3 writes one dispatch after another, but does not promise to.
    for (const std::string_view order : {"", " ORDER BY guid, event_id"}) {
      if (auto file = reader().read_tables(order)) return std::move(*file);
    }
  }
  // A later schema may rearrange the tables and keep the view, or keep neither.
  if (can_query(kDocumentedView)) return reader().read_view();
  if (can_query("SELECT 1 FROM rocpd_info_agent") ||
      can_query("SELECT 1 FROM counters_collection")) {
    throw InputError(
        "{} cannot be read: it is damaged, or of a later schema than Ridge knows{}. Profile with "
        "--output-format json",
        path.native(), schema_version(database));
  }
  return {};
} catch (const SQLite::Exception& error) {
  fail_to_read(path, error);
}

}  // namespace ridge::import
