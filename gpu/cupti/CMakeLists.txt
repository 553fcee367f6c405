# Only CUDA's headers are needed: the library finds the driver and CUPTI when it is loaded.
find_path(RIDGE_CUDA_INCLUDE_DIR cuda.h
  HINTS ${CUDAToolkit_ROOT} ENV CUDA_HOME ENV CUDA_PATH
  PATHS /usr/local/cuda
  PATH_SUFFIXES include)
find_path(RIDGE_CUPTI_INCLUDE_DIR cupti_range_profiler.h
  HINTS ${RIDGE_CUDA_INCLUDE_DIR} ${RIDGE_CUDA_INCLUDE_DIR}/../extras/CUPTI/include)

if(RIDGE_CUPTI_INCLUDE_DIR AND EXISTS ${RIDGE_CUDA_INCLUDE_DIR}/nvtx3)
  file(STRINGS ${RIDGE_CUDA_INCLUDE_DIR}/cuda.h cuda_13
    REGEX "^#define CUDA_VERSION 13[0-9][0-9][0-9]")
endif()
if(NOT cuda_13)
  message(STATUS "NVIDIA collector: not built (it needs the headers of CUDA 13, CUPTI and NVTX)")
  return()
endif()
message(STATUS "NVIDIA collector: built (CUDA headers in ${RIDGE_CUDA_INCLUDE_DIR})")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ridge_cupti MODULE ${sources})
ridge_unity(ridge_cupti)
target_include_directories(ridge_cupti PRIVATE ..)
target_include_directories(ridge_cupti SYSTEM PRIVATE
  ${RIDGE_CUDA_INCLUDE_DIR} ${RIDGE_CUPTI_INCLUDE_DIR})
target_link_libraries(ridge_cupti PRIVATE ridge_options ridge_boost_json ${CMAKE_DL_LIBS})
# The profiled program may ship an older C++ library, so this one brings its own and hides it.
target_link_options(ridge_cupti PRIVATE
  -static-libstdc++
  LINKER:--gc-sections,--no-undefined,-z,nodelete
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
install(TARGETS ridge_cupti LIBRARY DESTINATION lib/ridge)
