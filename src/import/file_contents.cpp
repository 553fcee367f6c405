#include "import/file_contents.h"

#include <algorithm>
#include <fstream>

#include "base/error.h"
#include "base/glob.h"
#include "base/io/compression.h"
#include "base/text.h"
#include "import/sqlite/database.h"
#include "import/tables/dispatch_columns.h"

namespace ridge::import {
namespace {

constexpr size_t kHeadBytes = size_t{64} << 10;
constexpr std::string_view kSqliteMagic = "SQLite format 3";

/// A file is of a format if its name fits, its head has the text, and it has the table. An empty
/// mark fits all.
struct Marks {
  const char* name = "*";
  std::string_view text;
  std::string_view table;
};

struct OtherFormat {
  std::string_view what;
  std::string_view advice;
  std::vector<Marks> marks;
};

constexpr std::string_view kRecordATrace =
    "record the program with 'ridge trace -n NAME -- APP', or with rocprofv3 --kernel-trace";

/// Earlier ones are tried first.
const std::vector<OtherFormat> kOtherFormats = {
    {"an analysis database, which is output",
     "name the workload that it was made from, or open it in ROCm Optiq",
     {{.table = "compute_workload"}}},
    {"a trace of rocmProfileData (RPD), which Ridge does not read",
     kRecordATrace,
     {{"*.rpd"}, {.table = "rocpd_op"}}},
    {"a report of Nsight Compute, which Ridge does not read",
     "count the program with 'ridge profile -n NAME -- APP'",
     {{"*.ncu-rep"},
      {"*.ncu-repz"},
      {"*.nsight-cuprof-report"},
      {.text = R"("ID","Process ID","Process Name")"},
      {.text = "ID,Process ID,Process Name"}}},
    {"a report of Nsight Systems, which Ridge does not read",
     "record the program with 'ridge trace -n NAME -- APP'",
     {{"*.nsys-rep"},
      {"*.qdrep"},
      {"*.qdstrm"},
      {.table = "StringIds"},
      {"*.csv", "Time (%),Total Time (ns)"},
      {"*.csv", "Start (ns),Duration (ns)"}}},
    {"a trace in Chrome's format, which Ridge does not read",
     "if rocprof v1 wrote it, name the CSV file beside it; otherwise record the program with "
     "'ridge trace -n NAME -- APP'",
     {{"*.json", R"("traceEvents")"}}},
    {"the raw stream of a thread trace, which Ridge does not decode",
     "name the folder with the ui_output_* folders that rocprofv3 --att decodes from it",
     {{"*.att"}}},
    {"one wave of a thread trace",
     "it can be read only beside the trace's code.json",
     {{"se[0-9]*_wv*.json"}}},
};

/// The first bytes, unpacked. Reading a pipe would take them from its reader.
std::string head_of(const fs::path& file) {
  std::error_code unreadable;
  if (!fs::is_regular_file(file, unreadable)) return "";
  try {
    std::string head(kHeadBytes, '\0');
    if (uncompressed_name(file) != file.filename()) {
      head.resize(ByteSource::open(file)->read(head));
    } else {
      // Not through File, which would take it for an input: it may be an output to replace.
      head.resize(std::ifstream(file).read(head.data(), std::ssize(head)).gcount());
    }
    return head;
  } catch (const InputError&) {
    return "";
  }
}

bool has_table(const fs::path& file, std::string_view table) try {
  return Database(file).can_query(fmt::format("SELECT 1 FROM {}", table));
} catch (const std::runtime_error&) {
  return false;
}

bool has_extension(const fs::path& file, std::string_view extension) {
  return to_lower(uncompressed_name(file)).ends_with(extension);
}

}  // namespace

bool is_sqlite_file(const fs::path& file) { return head_of(file).starts_with(kSqliteMagic); }

bool is_rocpd_database(const fs::path& file) {
  if (!has_extension(file, ".db")) return false;
  const std::string head = head_of(file);
  // The head also gives away one that is damaged or packed, whose reader will then say so.
  return head.starts_with(kSqliteMagic) &&
         (head.find("rocpd_info_") != std::string::npos || has_table(file, "rocpd_info_agent"));
}

std::set<std::string> rocpd_processes(const fs::path& file) try {
  const Database database(file);
  std::set<std::string> guids;
  database.for_each_row("SELECT guid FROM rocpd_info_agent",
                        [&](const SqlRow& row) { guids.emplace(row.text(0)); });
  return guids;
} catch (const std::runtime_error&) {
  return {};
}

std::optional<std::string> rocprof_table_header(const fs::path& file) {
  if (!has_extension(file, ".csv")) return std::nullopt;
  const std::string head = replace_all(to_lower(head_of(file)), "-", "_");
  if (head.find("queue_id") == std::string::npos || head.find("gpu_id") == std::string::npos) {
    return std::nullopt;
  }
  try {
    const CsvReader reader = DispatchColumns::open(file);
    const bool fits = reader.find_column({"Index", "Dispatch_ID"}) &&
                      reader.find_column({"queue-id", "Queue_ID"}) &&
                      reader.find_column({"gpu-id", "GPU_ID"});
    return fits ? std::optional(join(reader.header(), ",")) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

bool is_thread_trace_table(const fs::path& file) {
  if (!has_extension(file, ".csv")) return false;
  const std::string head = to_lower(head_of(file));
  return head.find("vaddr") != std::string::npos && head.find("hitcount") != std::string::npos;
}

bool is_thread_trace_code(const fs::path& file) {
  std::string head = head_of(file);
  std::erase_if(head, [](char c) { return c <= ' '; });
  return head.starts_with(R"({"code":[[")") || head.starts_with(R"({"code":null,"header")");
}

bool is_pytorch_trace(const fs::path& file) {
  if (has_extension(file, ".pt.trace.json")) return true;
  if (!has_extension(file, ".json")) return false;
  const std::string head = head_of(file);
  const auto has = [&](std::string_view text) { return head.find(text) != std::string::npos; };
  return has(R"("deviceProperties")") ||
         (has(R"("traceEvents")") && (has(R"("External id")") || has(R"("Python id")") ||
                                      has(R"("cpu_op")") || has(R"("distributedInfo")")));
}

std::optional<int64_t> pytorch_trace_rank(const fs::path& file) {
  constexpr std::string_view kRank = R"("rank":)";
  constexpr int64_t kBeyondAnyRank = 1'000'000;
  std::string head = head_of(file);
  std::erase_if(head, [](char c) { return c <= ' '; });
  const size_t info = head.find(R"("distributedInfo":{)");
  const size_t key = head.find(kRank, info);
  if (key >= head.find('}', info)) return std::nullopt;
  const std::string_view rest = std::string_view(head).substr(key + kRank.size());
  const std::optional<int64_t> rank = to_integer(rest.substr(0, rest.find_first_of(",}")));
  return rank >= 0 && rank < kBeyondAnyRank ? rank : std::nullopt;
}

std::optional<std::string> explain_other_format(const fs::path& file) {
  const std::string name = uncompressed_name(file);
  const std::string head = head_of(file);
  const auto fits = [&](const Marks& marks) {
    return matches_glob(marks.name, name) && head.find(marks.text) != std::string::npos &&
           (marks.table.empty() ||
            (head.starts_with(kSqliteMagic) && has_table(file, marks.table)));
  };
  for (const auto& [what, advice, marks] : kOtherFormats) {
    if (std::ranges::any_of(marks, fits)) {
      return fmt::format("{} is {}; {}", file.native(), what, advice);
    }
  }
  return std::nullopt;
}

}  // namespace ridge::import
