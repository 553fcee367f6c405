add_library(stand_in_hip SHARED hip.cpp)
target_link_libraries(stand_in_hip PRIVATE ridge_options)
set_target_properties(stand_in_hip PROPERTIES
  OUTPUT_NAME amdhip64
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/stand_ins/hip)
