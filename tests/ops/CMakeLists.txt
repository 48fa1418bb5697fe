add_library(op_cases OBJECT cases.cpp case_file.cpp misuse.cpp slopes.cpp)
tenrill_compile_options(op_cases)
target_compile_options(op_cases PRIVATE -O0)
target_link_libraries(op_cases PRIVATE test_support)

# Each FAMILY_test.cpp is a program, and runs the cases of reference/make_ops_FAMILY.py if there is
# such a script.
file(GLOB families CONFIGURE_DEPENDS *_test.cpp)
foreach(source IN LISTS families)
  string(REGEX REPLACE ".*/(.*)_test\\.cpp$" "\\1" family ${source})
  set(reference "")
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/../reference/make_ops_${family}.py)
    set(reference ops_${family})
  endif()
  tenrill_test(ops_${family}_test SOURCES ${source} LABELS core REFERENCE ${reference})
  target_link_libraries(ops_${family}_test PRIVATE op_cases)
endforeach()
foreach(family arrays elementwise index media numeric)
  tenrill_misuse_test(ops_${family}_test ops_${family})
endforeach()

foreach(setting 0 1)
  add_test(NAME ops_onednn_${setting}_test COMMAND ops_onednn_test)
  set_tests_properties(ops_onednn_${setting}_test
                       PROPERTIES LABELS core ENVIRONMENT TF_ENABLE_ONEDNN_OPTS=${setting})
endforeach()
