ridge_library(base
  PUBLIC fmt::fmt ridge_boost_json
  PRIVATE PkgConfig::isal PkgConfig::utf8proc PkgConfig::zstd TBB::tbb ${CMAKE_DL_LIBS}
          ${IBERTY}
  EXCEPT boost_json.cpp huge_pages.cpp)
ridge_hot_sources(statistics.cpp)

# It replaces operator new, so only the program links it, and not under a sanitizer, which has its own.
add_library(ridge_huge_pages INTERFACE)
target_sources(ridge_huge_pages INTERFACE
  $<$<CONFIG:Release>:${CMAKE_CURRENT_SOURCE_DIR}/huge_pages.cpp>)

add_library(ridge_boost_json STATIC boost_json.cpp)
target_link_libraries(ridge_boost_json PUBLIC Boost::headers PRIVATE ridge_options)
# The library that is injected into profiled programs links only the few parts that it calls.
set_target_properties(ridge_boost_json PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(ridge_boost_json PRIVATE -ffunction-sections -fno-semantic-interposition)
