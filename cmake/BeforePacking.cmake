# CPack runs this on the files that it is about to pack.
execute_process(COMMAND "${CMAKE_CURRENT_LIST_DIR}/../scripts/forget-build-runtime.sh"
                        "${CPACK_TEMPORARY_DIRECTORY}" COMMAND_ERROR_IS_FATAL ANY)
