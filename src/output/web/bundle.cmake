# Included by src/output: compiles web/ into ridge_output, and builds the server's module.
find_program(NPM npm REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)

set(web ${PROJECT_SOURCE_DIR}/web)
set(bundle ${CMAKE_CURRENT_BINARY_DIR}/web)
set(manifests ${web}/package.json ${web}/package-lock.json ${web}/.npmrc)
file(MAKE_DIRECTORY ${bundle})

# Only the bundler and Preact. The tools that lint and test go into web/node_modules.
add_custom_command(
  OUTPUT ${bundle}/node_modules/.package-lock.json
  COMMAND ${CMAKE_COMMAND} -E copy ${manifests} .
  COMMAND ${NPM} ci --omit=dev --prefer-offline --loglevel=error
  DEPENDS ${manifests}
  WORKING_DIRECTORY ${bundle}
  COMMENT "Installing the bundler"
  VERBATIM)

file(GLOB_RECURSE web_sources CONFIGURE_DEPENDS ${web}/src/*)
add_custom_command(
  OUTPUT ${bundle}/page_assets.cpp
  COMMAND ${CMAKE_COMMAND} -E env NODE_PATH=node_modules node_modules/.bin/esbuild
    ${web}/src/main.tsx --bundle --minify --target=es2022 --outdir=. --log-level=warning
  COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_LIST_DIR}/embed_page.cmake
  DEPENDS ${bundle}/node_modules/.package-lock.json ${web_sources} ${web}/tsconfig.json
    ${CMAKE_CURRENT_LIST_DIR}/embed_page.cmake
  WORKING_DIRECTORY ${bundle}
  COMMENT "Bundling web/"
  VERBATIM)
target_sources(ridge_output PRIVATE ${bundle}/page_assets.cpp)
target_link_libraries(ridge_output PRIVATE Boost::headers)

add_library(ridge_http MODULE ${CMAKE_CURRENT_LIST_DIR}/http_module.cpp)
target_link_libraries(ridge_http PRIVATE ridge_options PkgConfig::httplib)
set_target_properties(ridge_http PROPERTIES INSTALL_RPATH "$ORIGIN")
target_link_options(ridge_http PRIVATE LINKER:--disable-new-dtags)
add_dependencies(ridge_output ridge_http)
