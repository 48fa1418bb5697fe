tenrill_test(c_test SOURCES handles_test.cpp memory_test.cpp computing_test.cpp models_test.cpp
                            shared_case.c LABELS core)
target_link_libraries(c_test PRIVATE tenrill::c dlpack::dlpack ${CMAKE_DL_LIBS})
target_compile_definitions(c_test PRIVATE TENRILL_SHARED_MODELS="${TENRILL_SHARED_MODELS}")

tenrill_python_test(c_symbols ${CMAKE_CURRENT_SOURCE_DIR}/symbols_test.py $<TARGET_FILE:tenrill_c>)
