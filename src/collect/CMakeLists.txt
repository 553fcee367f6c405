ridge_library(collect
  PUBLIC ridge_catalog ridge_import
  PRIVATE ridge_yaml nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
