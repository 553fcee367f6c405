ridge_library(output
  PUBLIC ridge_catalog ridge_report
  PRIVATE nlohmann_json::nlohmann_json)
