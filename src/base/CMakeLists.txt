ridge_library(base
  PUBLIC fmt::fmt
  PRIVATE PkgConfig::isal PkgConfig::utf8proc PkgConfig::zstd TBB::tbb ${CMAKE_DL_LIBS})
ridge_hot_sources(statistics.cpp)
