ridge_library(store
  PUBLIC ridge_session
  PRIVATE ridge_collect ridge_output PkgConfig::isal
  EXCEPT mongo/mongoc_module.cpp postgres/libpq_module.cpp)
target_compile_definitions(ridge_store PRIVATE RIDGE_VERSION="${PROJECT_VERSION}")

file(READ postgres/schema.sql schema)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS postgres/schema.sql)
file(CONFIGURE OUTPUT schema_sql.cpp @ONLY CONTENT [[
#include "store/postgres/schema.h"
const char* const ridge::store::kSchemaSql = R"sql(@schema@)sql";
]])
target_sources(ridge_store PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/schema_sql.cpp)

# The client libraries bring TLS, Kerberos and LDAP with them, which no other command should load.
function(ridge_client_module name source library)
  add_library(${name} MODULE ${source})
  target_link_libraries(${name} PRIVATE ridge_options fmt::fmt ${library})
  set_target_properties(${name} PROPERTIES INSTALL_RPATH "$ORIGIN")
  target_link_options(${name} PRIVATE LINKER:--disable-new-dtags)
  add_dependencies(ridge_store ${name})
endfunction()
ridge_client_module(ridge_postgres postgres/libpq_module.cpp PostgreSQL::PostgreSQL)
ridge_client_module(ridge_mongo mongo/mongoc_module.cpp PkgConfig::mongoc)
