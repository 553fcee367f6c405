ridge_library(formula PUBLIC ridge_base)
ridge_hot_sources(program.cpp)
