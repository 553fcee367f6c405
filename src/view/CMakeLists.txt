ridge_library(view PUBLIC ridge_report PRIVATE ridge_collect ridge_numerics)
