add_executable(generate_workload EXCLUDE_FROM_ALL
  generator/data_set.cpp
  generator/main.cpp
  generator/pattern.cpp
  generator/rocpd.cpp
  generator/rocprof_compute.cpp
  generator/rocprofv3.cpp
  generator/trace.cpp)
target_link_libraries(generate_workload PRIVATE
  ridge_catalog ridge_import CLI11::CLI11 nlohmann_json::nlohmann_json SQLite::SQLite3)
set_source_files_properties(generator/main.cpp PROPERTIES COMPILE_OPTIONS -O0)
