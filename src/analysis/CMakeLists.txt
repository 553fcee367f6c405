ridge_library(analysis
  PUBLIC ridge_catalog ridge_import ridge_report
  PRIVATE TBB::tbb)
ridge_hot_sources(slice.cpp tally.cpp)
