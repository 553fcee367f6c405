ridge_library(report PUBLIC ridge_model)
