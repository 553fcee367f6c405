ridge_library(collect
  SOURCES
    collector.cpp
    nvidia/cupti_collector.cpp
    nvidia/discovery.cpp
    nvidia/dispatches.cpp
    nvidia/gaps.cpp
    nvidia/process_log.cpp
    plan.cpp
    scratch_folder.cpp
    workload_writer.cpp
  PUBLIC ridge_catalog ridge_import
  PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
