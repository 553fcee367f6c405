# CPack runs this when the files of a package are in place.
execute_process(
  COMMAND ${CMAKE_CURRENT_LIST_DIR}/add-notices
    ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}
    ${CPACK_RIDGE_BUILD} ${CPACK_RIDGE_CUDA_HEADERS}
  COMMAND_ERROR_IS_FATAL ANY)
