#pragma once

// These statements create the tables and views that ROCm Optiq expects of an analysis database.

namespace ridge::output {

/// Optiq chooses its queries by this. 1.4.0 is the first with an intensity for the LDS.
inline constexpr const char* kAnalysisSchemaVersion = "1.4.0";

// The names are rocprof-compute's. Optiq refuses a fifth column in compute_metadata.
inline constexpr const char* kAnalysisSchema = R"sql(
CREATE TABLE compute_metadata (
  id INTEGER PRIMARY KEY, compute_version TEXT, git_version TEXT, schema_version TEXT);

CREATE TABLE compute_workload (
  workload_id INTEGER PRIMARY KEY, name TEXT, sub_name TEXT,
  sys_info_extdata TEXT, roofline_bench_extdata TEXT, profiling_config_extdata TEXT);

CREATE TABLE compute_kernel (
  kernel_uuid INTEGER PRIMARY KEY, workload_id INTEGER REFERENCES compute_workload,
  kernel_name TEXT, short_name TEXT, dispatch_count INTEGER, duration_ns_sum REAL,
  duration_ns_min REAL, duration_ns_max REAL, duration_ns_median REAL, duration_ns_mean REAL);

CREATE TABLE compute_dispatch (
  dispatch_uuid INTEGER PRIMARY KEY, kernel_uuid INTEGER REFERENCES compute_kernel,
  dispatch_id INTEGER, gpu_id INTEGER, start_timestamp INTEGER, end_timestamp INTEGER,
  rank INTEGER);

CREATE TABLE compute_metric_definition (
  metric_uuid INTEGER PRIMARY KEY, workload_id INTEGER REFERENCES compute_workload,
  name TEXT, metric_id TEXT, description TEXT, table_name TEXT, sub_table_name TEXT, unit TEXT,
  metric_key TEXT);

-- Ordered by kernel, so that a reader finds one kernel's values without an index.
CREATE TABLE compute_kernel_metric_value (
  value_uuid INTEGER, metric_uuid INTEGER REFERENCES compute_metric_definition,
  kernel_uuid INTEGER REFERENCES compute_kernel, value_name TEXT, value REAL, remark TEXT,
  PRIMARY KEY (kernel_uuid, value_uuid)) WITHOUT ROWID;

CREATE TABLE compute_workload_metric_value (
  value_uuid INTEGER PRIMARY KEY, metric_uuid INTEGER REFERENCES compute_metric_definition,
  workload_id INTEGER REFERENCES compute_workload, value_name TEXT, value REAL);

CREATE TABLE compute_kernel_roofline_data (
  roofline_uuid INTEGER PRIMARY KEY, kernel_uuid INTEGER UNIQUE REFERENCES compute_kernel,
  total_flops REAL, l1_cache_data REAL, l2_cache_data REAL, hbm_cache_data REAL,
  lds_cache_data REAL);

CREATE VIEW compute_kernel_view AS
SELECT kernel_uuid, workload_id, name AS workload_name, kernel_name, dispatch_count,
  duration_ns_sum, duration_ns_min, duration_ns_max, duration_ns_median, duration_ns_mean,
  short_name
FROM compute_kernel JOIN compute_workload USING (workload_id);

CREATE VIEW compute_kernel_metric_view AS
SELECT w.workload_id, w.name AS workload_name, v.kernel_uuid, kernel_name, v.metric_uuid,
  m.name AS metric_name, metric_id, description, table_name, sub_table_name, unit, value_uuid,
  value_name, value, metric_key, remark
FROM compute_kernel_metric_value v
JOIN compute_metric_definition m USING (metric_uuid)
JOIN compute_kernel k USING (kernel_uuid)
JOIN compute_workload w ON w.workload_id = k.workload_id;

CREATE VIEW compute_workload_metric_view AS
SELECT w.workload_id, w.name AS workload_name, v.metric_uuid, m.name AS metric_name, metric_id,
  description, table_name, sub_table_name, unit, value_uuid, value_name, value, metric_key
FROM compute_workload_metric_value v
JOIN compute_metric_definition m USING (metric_uuid)
JOIN compute_workload w ON w.workload_id = v.workload_id;
)sql";

// The names are those in the queries of Optiq's code view.
inline constexpr const char* kSampleSchema = R"sql(
CREATE TABLE code_objects (
  id INTEGER PRIMARY KEY, kernel_id INTEGER REFERENCES compute_kernel, uri TEXT,
  content_checksum TEXT, workload_id INTEGER REFERENCES compute_workload, kernel_name TEXT,
  method TEXT);

CREATE TABLE isa_lines (
  id INTEGER PRIMARY KEY, code_object_id INTEGER REFERENCES code_objects,
  code_object_offset INTEGER, instruction_type_id INTEGER, instruction TEXT, comment TEXT);

-- Optiq asks for no order, and through this gets that of the program.
CREATE INDEX isa_lines_of_code_object ON isa_lines (code_object_id);

CREATE TABLE isa_line_to_isa_line_junction (
  dependent_isa_line_id INTEGER REFERENCES isa_lines,
  dependency_isa_line_id INTEGER REFERENCES isa_lines);

CREATE TABLE source_files (
  id INTEGER PRIMARY KEY, kernel_id INTEGER REFERENCES compute_kernel, file_path TEXT,
  content_checksum TEXT);

CREATE TABLE source_lines (
  id INTEGER PRIMARY KEY, source_file_id INTEGER REFERENCES source_files, line_number INTEGER,
  content TEXT);

CREATE TABLE isa_line_to_source_line_junction (
  isa_line_id INTEGER REFERENCES isa_lines, source_line_id INTEGER REFERENCES source_lines,
  depth INTEGER, PRIMARY KEY (isa_line_id, depth)) WITHOUT ROWID;

CREATE TABLE pc_sampling_states_per_line (
  id INTEGER PRIMARY KEY, isa_line INTEGER REFERENCES isa_lines, dispatch_id INTEGER,
  active_threads_percent REAL, wave_occupancy_percent REAL, issued_count INTEGER,
  stalled_count INTEGER, total_count INTEGER);

CREATE TABLE pc_sampling_stall_reason (
  pc_sampling_states_per_line_id INTEGER REFERENCES pc_sampling_states_per_line,
  stall_reason_id INTEGER, count INTEGER, reason TEXT);
)sql";

}  // namespace ridge::output
