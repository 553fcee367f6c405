ridge_library(model PUBLIC ridge_base)
ridge_hot_sources(column.cpp)
