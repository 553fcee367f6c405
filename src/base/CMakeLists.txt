ridge_library(base
  SOURCES
    compression.cpp
    csv_text.cpp
    file.cpp
    interrupt.cpp
    memory.cpp
    number_text.cpp
    parallel.cpp
    process.cpp
    staged_output.cpp
    statistics.cpp
    text.cpp
    units.cpp
  PUBLIC fmt::fmt
  PRIVATE PkgConfig::isal PkgConfig::utf8proc PkgConfig::zstd TBB::tbb)
ridge_hot_sources(statistics.cpp)
