tenrill_python_test(demo_test ${CMAKE_CURRENT_SOURCE_DIR}/demo_test.py $<TARGET_FILE:classify>)
set_tests_properties(demo_test PROPERTIES LABELS core)

# Each exits with 0 only if it has learnt its task.
foreach(name linear_regression physics_informed recurrent_loop)
  add_test(NAME example.${name} COMMAND ${name})
  set_tests_properties(example.${name} PROPERTIES LABELS core)
endforeach()
