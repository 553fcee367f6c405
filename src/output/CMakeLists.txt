ridge_library(output
  SOURCES
    csv/report_csv.cpp
    json/comparison_json.cpp
    json/report_json.cpp
    text/catalog_text.cpp
    text/comparison_tables.cpp
    text/comparison_text.cpp
    text/first_screen.cpp
    text/grid.cpp
    text/metric_table.cpp
    text/page.cpp
    text/report_text.cpp
    text/workload_text.cpp
  PUBLIC ridge_catalog ridge_report
  PRIVATE nlohmann_json::nlohmann_json)
