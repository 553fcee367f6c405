ridge_library(output
  SOURCES
    csv/report_csv.cpp
    json/comparison_json.cpp
    json/report_json.cpp
    roofline_plot.cpp
    svg/roofline_figure.cpp
    svg/roofline_svg.cpp
    svg/svg.cpp
    text/canvas.cpp
    text/catalog_text.cpp
    text/comparison_tables.cpp
    text/comparison_text.cpp
    text/first_screen.cpp
    text/grid.cpp
    text/memory_chart.cpp
    text/memory_chart_parts.cpp
    text/metric_table.cpp
    text/page.cpp
    text/report_text.cpp
    text/roofline_text.cpp
    text/workload_text.cpp
  PUBLIC ridge_catalog ridge_report
  PRIVATE nlohmann_json::nlohmann_json)
