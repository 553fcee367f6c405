add_subdirectory(cupti)
add_subdirectory(kernels)
