ridge_library(import
  SOURCES
    counter_file.cpp
    csv/cell.cpp
    csv/faults.cpp
    csv/reader.cpp
    csv/row_splitter.cpp
    discovery.cpp
    dispatch_columns.cpp
    long_table.cpp
    raw_file.cpp
    read_options.cpp
    recording_builder.cpp
    ridge_format.cpp
    rocprof_compute.cpp
    rocprofv3.cpp
    run_builder.cpp
    sysinfo.cpp
    wide_table.cpp
  PUBLIC ridge_model
  PRIVATE nlohmann_json::nlohmann_json TBB::tbb)
ridge_hot_sources(csv/row_splitter.cpp long_table.cpp wide_table.cpp)
