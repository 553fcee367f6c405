add_library(ridge_options INTERFACE)
target_include_directories(ridge_options INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(ridge_options INTERFACE
  -Wall -Wextra -Wshadow -Wno-missing-field-initializers
  $<$<BOOL:${RIDGE_WERROR}>:-Werror>)
# Some compilers set their own level, and the sanitizers do not see into the checked functions.
target_compile_options(ridge_options INTERFACE
  "$<$<CONFIG:Release>:-U_FORTIFY_SOURCE;-D_FORTIFY_SOURCE=2>")

# -O3 costs much build time and pays only in the loops that ridge_hot_sources marks.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# Most of the time of a fresh build would go to the same headers and templates, file after file.
# The price is that names private to the files of one folder must differ.
function(ridge_unity target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${RIDGE_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# ridge_library(NAME [PUBLIC ...] [PRIVATE ...] [EXCEPT ...]) makes the static library ridge_NAME
# of the sources in and below this folder, except those named.
function(ridge_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PUBLIC;PRIVATE;EXCEPT")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  list(REMOVE_ITEM sources ${arg_EXCEPT})
  add_library(ridge_${name} STATIC ${sources})
  target_link_libraries(ridge_${name} PUBLIC ridge_options ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  ridge_unity(ridge_${name})
endfunction()

# Marks sources whose loops must be vectorised. No flag here changes a computed value.
function(ridge_hot_sources)
  set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS
    "$<$<CONFIG:Release>:-O3>;-fopenmp-simd;-fno-trapping-math")
endfunction()
