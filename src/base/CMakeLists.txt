ridge_library(base
  PUBLIC fmt::fmt ridge_boost_json
  PRIVATE PkgConfig::isal PkgConfig::utf8proc PkgConfig::zstd TBB::tbb ${CMAKE_DL_LIBS}
          ${IBERTY}
  EXCEPT boost_json.cpp)
ridge_hot_sources(statistics.cpp)

add_library(ridge_boost_json STATIC boost_json.cpp)
target_link_libraries(ridge_boost_json PUBLIC Boost::headers PRIVATE ridge_options)
# The library that is injected into profiled programs links only the few parts that it calls.
set_target_properties(ridge_boost_json PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(ridge_boost_json PRIVATE -ffunction-sections -fno-semantic-interposition)
