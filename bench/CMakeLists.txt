file(GLOB sources CONFIGURE_DEPENDS generator/*.cpp)
add_executable(generate_workload EXCLUDE_FROM_ALL ${sources})
ridge_unity(generate_workload)
target_link_libraries(generate_workload PRIVATE
  ridge_catalog ridge_import CLI11::CLI11 nlohmann_json::nlohmann_json SQLite::SQLite3)
set_source_files_properties(generator/main.cpp PROPERTIES COMPILE_OPTIONS -O0)
