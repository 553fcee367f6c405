#include <SQLiteCpp/Database.h>
#include <fmt/format.h>

#include <concepts>
#include <map>

#include "base/parallel.h"
#include "rocprofv3.h"
#include "trace.h"

namespace ridge::bench {
namespace {

/// The columns that analysis reads, and in the largest table all that give its rows their size.
constexpr const char* kSchema = R"(
  PRAGMA journal_mode = OFF;
  PRAGMA synchronous = OFF;
  BEGIN;
  CREATE TABLE rocpd_info_agent (id INTEGER PRIMARY KEY, guid, type, logical_index, name,
    product_name, extdata);
  CREATE TABLE rocpd_info_pmc (id INTEGER PRIMARY KEY, guid, name);
  CREATE TABLE rocpd_info_kernel_symbol (id INTEGER PRIMARY KEY, guid, display_name,
    arch_vgpr_count, accum_vgpr_count, sgpr_count);
  CREATE TABLE rocpd_kernel_dispatch (id INTEGER PRIMARY KEY, guid, pid, agent_id, kernel_id,
    dispatch_id, event_id, start, "end", private_segment_size, group_segment_size,
    workgroup_size_x, workgroup_size_y, workgroup_size_z, grid_size_x, grid_size_y, grid_size_z,
    stream_id, queue_id);
  CREATE TABLE rocpd_pmc_event (id INTEGER PRIMARY KEY, guid, event_id, pmc_id, value REAL,
    extdata);
  CREATE TABLE rocpd_string (id INTEGER PRIMARY KEY, guid, string);
  CREATE TABLE rocpd_event (id INTEGER PRIMARY KEY, guid, category_id, stack_id, extdata);
  CREATE TABLE rocpd_region (id INTEGER PRIMARY KEY, guid, pid, tid, start, "end", name_id,
    event_id);
  CREATE TABLE rocpd_memory_copy (id INTEGER PRIMARY KEY, guid, pid, start, "end", name_id,
    src_agent_id, dst_agent_id, stream_id, size, event_id);
)";

constexpr std::string_view kGuid = "00000000-0000-7000-8000-000000000000";

class DatabaseWriter : public SQLite::Database {
 public:
  explicit DatabaseWriter(const fs::path& path)
      : Database(path, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE | SQLite::OPEN_NOMUTEX) {}

  template <class... Cells>
  void insert(std::string_view table, const Cells&... cells) {
    if (!inserts_.contains(table)) {
      const std::string places = join(std::vector<std::string>(sizeof...(cells), "?"), ",");
      inserts_.try_emplace(table, *this, fmt::format("INSERT INTO {} VALUES ({})", table, places));
    }
    SQLite::Statement& statement = inserts_.at(table);
    int index = 0;
    (statement.bind(++index, bound(cells)), ...);
    statement.exec();
    statement.reset();
  }

 private:
  static int64_t bound(std::integral auto number) { return static_cast<int64_t>(number); }
  static std::string bound(std::string_view text) { return std::string(text); }

  std::map<std::string_view, SQLite::Statement> inserts_;
};

/// A dispatch's event has the dispatch's id.
void write_dispatches(const DataSet& data, const DataSet::Pass& pass, DatabaseWriter& database) {
  const Launch& launch = data.launch();
  database.exec(kSchema);
  database.insert("rocpd_info_agent", kAgent, kGuid, "GPU", kAgent, data.device().arch,
                  data.device().model, json_text(agent_properties(data.device())));
  for (const size_t counter : pass.counters) {
    database.insert("rocpd_info_pmc", counter, kGuid, data.counter_name(counter));
  }
  for (size_t kernel = 0; kernel < data.size().kernels; ++kernel) {
    database.insert("rocpd_info_kernel_symbol", kernel + 1, kGuid, DataSet::kernel_name(kernel),
                    launch.vgprs, launch.agprs, launch.sgprs);
  }
  for (size_t dispatch = 0; dispatch < data.size().dispatches; ++dispatch) {
    const size_t id = dispatch + 1;
    const auto [start, end] = data.times(dispatch, pass);
    database.insert("rocpd_kernel_dispatch", id, kGuid, kProcess, kAgent,
                    data.kernel_of(dispatch) + 1, id, id, start, end, launch.scratch, launch.lds,
                    launch.workgroup, 1, 1, launch.grid, 1, 1, 0, 1);
  }
}

void write_pass(const DataSet& data, const DataSet::Pass& pass, const fs::path& path) {
  DatabaseWriter database(path);
  write_dispatches(data, pass, database);
  size_t row = 0;
  for (size_t dispatch = 0; dispatch < data.size().dispatches; ++dispatch) {
    for (const auto [counter, value] : instance_values(data, dispatch, pass)) {
      database.insert("rocpd_pmc_event", ++row, kGuid, dispatch + 1, counter, value, "{}");
    }
  }
  database.exec("COMMIT");
}

}  // namespace

void write_rocpd(const DataSet& data, const fs::path& folder) {
  parallel_for(data.passes().size(), [&](size_t i) {
    write_pass(data, data.passes()[i], raw_file_path(folder, data.passes()[i], "results.db"));
  });
}

void write_trace_rocpd(const DataSet& data, const fs::path& folder) {
  using enum Event::Kind;
  DatabaseWriter database(folder / "synthetic_results.db");
  write_dispatches(data, data.passes().front(), database);
  Names strings;
  size_t id = 0;
  const auto add_event = [&](const Event& event, std::string_view category,
                             std::string_view extdata) {
    database.insert("rocpd_event", ++id, kGuid, strings.intern(category), event.correlation,
                    extdata);
  };
  const auto add_region = [&](const Event& event, std::string_view name) {
    database.insert("rocpd_region", id, kGuid, kProcess, kProcess, event.start, event.end,
                    strings.intern(name), id);
  };
  const auto for_each = [&](Event::Kind kind, const auto& add) {
    for (size_t dispatch = 0; dispatch < data.size().dispatches; ++dispatch) {
      for (const Event& event : events_of(data, dispatch, kind)) add(event);
    }
  };
  for_each(kKernel, [&](const Event& event) { add_event(event, "KERNEL_DISPATCH", "{}"); });
  for_each(kCall, [&](const Event& event) {
    add_event(event, "HIP_RUNTIME_API_EXT", "{}");
    add_region(event, kFunctions[event.function]);
  });
  for_each(kRange, [&](const Event& event) {
    add_event(event, "MARKER_CORE_RANGE_API", fmt::format(R"({{"message":"{}"}})", kRangeText));
    add_region(event, "roctxThreadRangeA");
  });
  for_each(kCopy, [&](const Event& event) {
    add_event(event, "MEMORY_COPY", "{}");
    database.insert("rocpd_memory_copy", id, kGuid, kProcess, event.start, event.end,
                    strings.intern(kCopyName), kAgent, 0, 0, kCopyBytes, id);
  });
  for (size_t i = 0; i < strings.size(); ++i) database.insert("rocpd_string", i, kGuid, strings[i]);
  database.exec("COMMIT");
}

}  // namespace ridge::bench
