#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "output/sql/sqlite_table.h"
#include "report/report.h"

namespace ridge::output {

/// SampleTables fills the tables of Optiq's code view, which must exist already, with PC samples.
///
/// Optiq takes an empty answer for a failure, and then shows nothing of a kernel. So a sampled
/// kernel has a row in every table, with NULL for what is not known.
class SampleTables {
 public:
  explicit SampleTables(SQLite::Database& file) : file_(file) {}

  /// The workload's measured kernels are numbered from `first_kernel`.
  void add(const WorkloadReport& workload, int64_t workload_id, int64_t first_kernel);
  void finish();

 private:
  struct SourceFile {
    int64_t id = 0;
    /// These are ids, by line number.
    std::map<std::optional<int64_t>, int64_t> lines;
  };

  void add_code(const SampledKernel& kernel);
  void add_instruction(const InstructionReport& instruction);
  /// Adds the file and the line if they are new to the current kernel.
  int64_t source_line_id(const SourceLine& place);

  SQLite::Database& file_;
  int64_t code_id_ = 0;
  int64_t instruction_id_ = 0;
  int64_t file_id_ = 0;
  int64_t line_id_ = 0;
  /// These two are of the current kernel.
  SqliteValue kernel_id_;
  std::map<std::string, SourceFile> known_files_;

  SqliteTable code_{
      file_, "code_objects", {"id", "kernel_id", "workload_id", "kernel_name", "method"}};
  SqliteTable instructions_{
      file_, "isa_lines", {"id", "code_object_id", "code_object_offset", "instruction", "comment"}};
  SqliteTable dependencies_{file_, "isa_line_to_isa_line_junction", {"dependent_isa_line_id"}};
  SqliteTable files_{file_, "source_files", {"id", "kernel_id", "file_path"}};
  SqliteTable lines_{file_, "source_lines", {"id", "source_file_id", "line_number"}};
  SqliteTable origins_{
      file_, "isa_line_to_source_line_junction", {"isa_line_id", "source_line_id", "depth"}};
  SqliteTable counts_{file_,
                      "pc_sampling_states_per_line",
                      {"id", "isa_line", "total_count", "issued_count", "stalled_count"}};
  SqliteTable stalls_{file_,
                      "pc_sampling_stall_reason",
                      {"pc_sampling_states_per_line_id", "stall_reason_id", "reason", "count"}};
};

}  // namespace ridge::output
