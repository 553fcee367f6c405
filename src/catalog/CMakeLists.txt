add_library(ridge_yaml STATIC yaml.cpp)
target_link_libraries(ridge_yaml PUBLIC ridge_base PRIVATE yaml-cpp::yaml-cpp)

add_executable(embed_data embed_data.cpp)
target_link_libraries(embed_data PRIVATE ridge_yaml)
set_target_properties(embed_data PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(data_folder ${PROJECT_SOURCE_DIR}/data)
file(GLOB_RECURSE data_names CONFIGURE_DEPENDS RELATIVE ${data_folder} ${data_folder}/*.yaml)
list(TRANSFORM data_names PREPEND ${data_folder}/ OUTPUT_VARIABLE data_files)
add_custom_command(
  OUTPUT builtin_data.cpp
  COMMAND embed_data builtin_data.cpp ${data_folder} ${data_names}
  DEPENDS embed_data ${data_files}
  COMMENT "Embedding data/"
  VERBATIM)

ridge_library(catalog PUBLIC ridge_formula ridge_model PRIVATE ridge_yaml
  EXCEPT embed_data.cpp yaml.cpp)
target_sources(ridge_catalog PRIVATE builtin_data.cpp)
