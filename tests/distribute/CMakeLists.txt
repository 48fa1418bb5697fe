tenrill_test(
  distribute_test
  SOURCES everyone.cpp collectives_test.cpp fit_test.cpp mirrored_test.cpp tf_config_test.cpp
  LABELS core)

add_executable(cluster_task cluster_task.cpp)
tenrill_compile_options(cluster_task)
target_compile_options(cluster_task PRIVATE -O0)
target_link_libraries(cluster_task PRIVATE tenrill::tenrill)

# Under a sanitizer a server cannot be kept to loopback.
if(TENRILL_SANITIZE)
  return()
endif()

# The same tests again, in each of several workers.
function(tenrill_workers_test name workers devices labels)
  add_test(NAME distribute.${name} COMMAND tenrill_cli launch -n ${workers} --
                                           $<TARGET_FILE:distribute_test> --gtest_filter=Everyone*)
  set_tests_properties(distribute.${name} PROPERTIES LABELS "${labels}" ENVIRONMENT
                                                     "TEST_DEVICES=${devices};${ARGN}")
endfunction()
tenrill_workers_test(two_workers 2 1 core)
tenrill_workers_test(four_workers 4 1 slow)
tenrill_workers_test(two_by_two 2 2 slow)
tenrill_workers_test(sharded 3 1 slow TEST_SHARDED=1)

# tenrill_cluster_test(NAME LABELS CLASS_OR_TEST...)
function(tenrill_cluster_test name labels)
  tenrill_python_test(distribute.${name} ${CMAKE_CURRENT_SOURCE_DIR}/cluster_test.py
                      $<TARGET_FILE:cluster_task> ${ARGN})
  set_tests_properties(distribute.${name} PROPERTIES LABELS "${labels}")
endfunction()
tenrill_cluster_test(processes core Starting Losing Remote)
tenrill_cluster_test(mistakes slow Mistakes Writing)
tenrill_cluster_test(kills slow Kills)
tenrill_cluster_test(python_peer slow PythonPeer)
