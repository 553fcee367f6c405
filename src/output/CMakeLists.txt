ridge_library(output
  PUBLIC ridge_session
  PRIVATE ridge_numerics nlohmann_json::nlohmann_json SQLiteCpp ${ncurses_LINK_LIBRARIES}
  EXCEPT web/http_module.cpp)
include(web/bundle.cmake)
