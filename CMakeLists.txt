cmake_minimum_required(VERSION 3.25)
project(Ridge VERSION 0.2.0 DESCRIPTION "GPU kernel profiler" LANGUAGES CXX)

option(RIDGE_TESTS "Configure the tests" OFF)
option(RIDGE_UNITY "Compile each folder as one unit" ON)
option(RIDGE_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree has the layout of the install tree, so both find their parts the same way.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/ridge)

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

add_subdirectory(src)
add_subdirectory(gpu)
add_subdirectory(bench)

# Never in bin: only those who put this folder on PATH get Ridge in place of ROCm's program.
set(compat ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/compat)
file(MAKE_DIRECTORY ${compat})
file(CREATE_LINK ../../../bin/ridge ${compat}/rocprof-compute SYMBOLIC)

if(RIDGE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/Install.cmake)
include(cmake/Package.cmake)
