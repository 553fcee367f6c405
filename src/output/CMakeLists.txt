ridge_library(output
  PUBLIC ridge_session ridge_view
  PRIVATE ridge_numerics SQLiteCpp ${ncurses_LINK_LIBRARIES}
  EXCEPT web/http_module.cpp)
ridge_hot_sources(json/documents.cpp perfetto/packet_writer.cpp)
include(web/bundle.cmake)
