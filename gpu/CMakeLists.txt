add_subdirectory(cupti)
