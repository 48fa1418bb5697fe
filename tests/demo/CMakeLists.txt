tenrill_python_test(demo_test ${CMAKE_CURRENT_SOURCE_DIR}/demo_test.py $<TARGET_FILE:classify>
                    $<TARGET_FILE:train>)
set_tests_properties(demo_test PROPERTIES LABELS core)

# Each exits with 0 only if it has learnt its task.
foreach(name linear_regression physics_informed recurrent_loop)
  add_test(NAME example.${name} COMMAND ${name})
  set_tests_properties(example.${name} PROPERTIES LABELS core)
endforeach()

tenrill_python_test(examples_test ${CMAKE_CURRENT_SOURCE_DIR}/examples_test.py
                    $<TARGET_FILE_DIR:tenrill_cli>)
foreach(network mlp cnn)
  add_test(NAME example.short_${network} COMMAND fashion_mnist ${network} short)
  add_test(NAME example.${network} COMMAND fashion_mnist ${network})
  set_tests_properties(example.${network} PROPERTIES LABELS slow)
endforeach()
