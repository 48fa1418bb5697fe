# Tests of the project's own scripts.

foreach(name check_docs check_layers limits_page setup_runtime)
  add_test(NAME scripts.${name} COMMAND "${TENRILL_PYTHON}" -B
                                        "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py")
endforeach()
set_tests_properties(scripts.check_docs PROPERTIES ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER}")
