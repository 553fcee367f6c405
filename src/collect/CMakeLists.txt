ridge_library(collect
  PUBLIC ridge_catalog ridge_import
  PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
