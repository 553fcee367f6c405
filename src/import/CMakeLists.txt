ridge_library(import
  SOURCES
    counter_file.cpp
    csv/cell.cpp
    csv/faults.cpp
    csv/reader.cpp
    csv/row_splitter.cpp
    discovery.cpp
    dispatch_columns.cpp
    json/boost_json.cpp
    json/reader.cpp
    long_table.cpp
    raw_file.cpp
    raw_file_builder.cpp
    raw_json.cpp
    read_options.cpp
    recording_builder.cpp
    ridge_format.cpp
    rocpd.cpp
    rocprof_compute.cpp
    rocprofv3.cpp
    run_builder.cpp
    sqlite/database.cpp
    sysinfo.cpp
    wide_table.cpp
  PUBLIC ridge_model
  PRIVATE Boost::headers nlohmann_json::nlohmann_json SQLite::SQLite3 TBB::tbb)
ridge_hot_sources(csv/row_splitter.cpp long_table.cpp wide_table.cpp)
