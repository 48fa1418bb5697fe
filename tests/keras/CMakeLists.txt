# Python makes the files and gives the answers, and keras_peer is tenrill's side.

add_executable(keras_peer peer.cpp peer_models.cpp)
tenrill_compile_options(keras_peer)
target_compile_options(keras_peer PRIVATE -O0)
target_link_libraries(keras_peer PRIVATE tenrill::tenrill)

function(keras_test name script)
  tenrill_python_test(keras.${name} ${CMAKE_CURRENT_SOURCE_DIR}/${script}_test.py)
  set(settings "TEST_PEER=set:$<TARGET_FILE:keras_peer>" "TEST_COMMAND=set:$<TARGET_FILE:tenrill_cli>"
               "TEST_SHARED_MODELS=set:${TENRILL_SHARED_MODELS}" TF_ENABLE_ONEDNN_OPTS=set:0 ${ARGN})
  set_tests_properties(keras.${name} PROPERTIES ENVIRONMENT_MODIFICATION "${settings}")
endfunction()

foreach(name layers models random_models training keras_2 files applications fine_tuning)
  keras_test(${name} ${name})
endforeach()
foreach(name random_models applications)
  keras_test(all_${name} ${name} TEST_ALL=set:1)
  set_tests_properties(keras.all_${name} PROPERTIES LABELS slow)
endforeach()
