# The test that compiles and runs the examples in README.md and docs/.

set(docs_compiler "${CMAKE_CXX_COMPILER}" -std=c++20 -pthread "-I${PROJECT_SOURCE_DIR}/include")
if(TENRILL_SANITIZE)
  list(APPEND docs_compiler -fsanitize=${TENRILL_SANITIZE} -fno-sanitize-recover=all)
endif()
set(docs_libraries "$<TARGET_LINKER_FILE:tenrill>" "$<TARGET_LINKER_FILE:tenrill_c>"
                   "-Wl,-rpath,$<TARGET_FILE_DIR:tenrill>")
if(NOT TENRILL_SHARED)
  list(APPEND docs_libraries "$<TARGET_LINKER_FILE:fmt::fmt>")
endif()
list(TRANSFORM docs_libraries PREPEND --library=)
add_test(NAME docs
         COMMAND "${TENRILL_PYTHON}" "${PROJECT_SOURCE_DIR}/scripts/check_docs.py" --root
                 "${PROJECT_SOURCE_DIR}" --bin "$<TARGET_FILE_DIR:tenrill_cli>" ${docs_libraries} --
                 ${docs_compiler})
