file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(ridge ${sources})
ridge_unity(ridge)
target_link_libraries(ridge PRIVATE ridge_session ridge_numerics ridge_output
  ridge_code ridge_store ridge_huge_pages CLI11::CLI11)
target_compile_definitions(ridge PRIVATE RIDGE_VERSION="${PROJECT_VERSION}")
# Optimising the argument parser would double the build's time and gain nothing.
target_compile_options(ridge PRIVATE $<$<CONFIG:Release>:-O1>)
