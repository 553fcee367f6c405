ridge_library(query PUBLIC ridge_report)
