ridge_library(analysis
  PUBLIC ridge_catalog ridge_import ridge_query
  PRIVATE ridge_numerics TBB::tbb)
ridge_hot_sources(metrics/slice.cpp metrics/accumulator.cpp)
