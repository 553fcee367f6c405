# The installed tree runs wherever it is moved: every library but the C and C++ runtimes travels
# with it. Those stay the host's, which the GPU driver in a profiled program needs too.
set_target_properties(ridge PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/ridge")
# RPATH, unlike RUNPATH, also serves the libraries that these libraries need.
target_link_options(ridge PRIVATE LINKER:--disable-new-dtags)

install(TARGETS ridge RUNTIME_DEPENDENCY_SET ridge_libraries RUNTIME DESTINATION bin)
install(TARGETS ridge_blas ridge_http RUNTIME_DEPENDENCY_SET ridge_libraries
  LIBRARY DESTINATION lib/ridge)
install(RUNTIME_DEPENDENCY_SET ridge_libraries
  DESTINATION lib/ridge
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")
install(FILES LICENSE DESTINATION share/doc/ridge)
install(DIRECTORY docs/ DESTINATION share/doc/ridge)
