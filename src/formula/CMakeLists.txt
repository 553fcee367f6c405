ridge_library(formula SOURCES parser.cpp program.cpp PUBLIC ridge_base)
ridge_hot_sources(program.cpp)
