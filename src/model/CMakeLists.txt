ridge_library(model SOURCES column.cpp launch.cpp PUBLIC ridge_base)
ridge_hot_sources(column.cpp)
