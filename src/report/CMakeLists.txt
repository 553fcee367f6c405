ridge_library(report SOURCES report.cpp PUBLIC ridge_model)
