if(NOT TARGET ridge_cupti)
  return()
endif()

set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/stand_ins)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/stand_ins)

add_library(stand_in_cuda SHARED
  checkpoint.cpp cuda.cpp cuda_graphs.cpp cupti.cpp cupti_instructions.cpp cupti_profiler.cpp)
target_include_directories(stand_in_cuda SYSTEM PUBLIC
  ${RIDGE_CUDA_INCLUDE_DIR} ${RIDGE_CUPTI_INCLUDE_DIR})
target_link_libraries(stand_in_cuda PUBLIC ridge_options PRIVATE ${CMAKE_DL_LIBS})
# One file plays all three libraries, which share the state of the pretended GPU.
set_target_properties(stand_in_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
add_custom_command(TARGET stand_in_cuda POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink
    libcuda.so.1 ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libcupti.so.13
  COMMAND ${CMAKE_COMMAND} -E create_symlink
    libcuda.so.1 ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libcheckpoint.so)

add_executable(gpu_program gpu_program.cpp)
target_link_libraries(gpu_program PRIVATE stand_in_cuda)
