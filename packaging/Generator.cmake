# CPack reads this once for each kind of package.
if(CPACK_GENERATOR STREQUAL DEB)
  # Only the default component, without the libraries.
  list(TRANSFORM CPACK_INSTALL_CMAKE_PROJECTS REPLACE "^ALL$" Unspecified)
endif()
