ridge_library(numerics
  PUBLIC ridge_catalog ridge_report
  PRIVATE ridge_resources
  EXCEPT blas_module.cpp)
ridge_hot_sources(conversion_check.cpp gemm_reference.cpp given_reference.cpp math_comparison.cpp
  rounding.cpp scale_check.cpp scales.cpp tensor.cpp tolerance.cpp)

# Loaded only for a reference GEMM, so that no other command pays for the BLAS.
add_library(ridge_blas MODULE blas_module.cpp)
target_link_libraries(ridge_blas PRIVATE ridge_options BLAS::BLAS)
set_target_properties(ridge_blas PROPERTIES INSTALL_RPATH "$ORIGIN")
add_dependencies(ridge_numerics ridge_blas)
