add_library(ridge_options INTERFACE)
target_include_directories(ridge_options INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(ridge_options INTERFACE
  -Wall -Wextra -Wshadow -Wno-missing-field-initializers
  $<$<BOOL:${RIDGE_WERROR}>:-Werror>)

# -O3 costs much build time and pays only in the loops that ridge_hot_sources marks.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# ridge_library(NAME [PUBLIC ...] [PRIVATE ...] [EXCEPT ...]) makes the static library ridge_NAME
# of the sources in and below this folder, except those named.
function(ridge_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PUBLIC;PRIVATE;EXCEPT")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  list(REMOVE_ITEM sources ${arg_EXCEPT})
  add_library(ridge_${name} STATIC ${sources})
  target_link_libraries(ridge_${name} PUBLIC ridge_options ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# Marks sources whose loops must be vectorised. No flag here changes a computed value.
function(ridge_hot_sources)
  set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS
    "$<$<CONFIG:Release>:-O3>;-fopenmp-simd;-fno-trapping-math")
endfunction()
