ridge_library(import
  PUBLIC ridge_model
  PRIVATE Boost::headers nlohmann_json::nlohmann_json SQLite::SQLite3 TBB::tbb)
ridge_hot_sources(csv/row_splitter.cpp json/record_pattern.cpp long_table.cpp wide_table.cpp)
