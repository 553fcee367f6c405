ridge_library(import PUBLIC ridge_model PRIVATE SQLiteCpp TBB::tbb)
ridge_hot_sources(csv/column.cpp csv/row_splitter.cpp dispatch_columns.cpp json/record_pattern.cpp
  long_table.cpp wide_table.cpp)
