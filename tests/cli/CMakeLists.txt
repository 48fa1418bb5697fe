# Python scripts that drive the real command. harness.py reads these settings.

set(snippet_flags -std=c++20 -Wall -Wextra -Werror -I${PROJECT_SOURCE_DIR}/include)
set(snippet_libraries $<TARGET_FILE:tenrill> -Wl,-rpath,$<TARGET_FILE_DIR:tenrill>)
if(NOT TENRILL_SHARED)
  list(APPEND snippet_libraries $<TARGET_FILE:fmt::fmt> -pthread -ldl)
endif()
if(TENRILL_SANITIZE)
  list(APPEND snippet_flags -fsanitize=${TENRILL_SANITIZE})
endif()
list(JOIN snippet_flags "\n" snippet_flags)
list(JOIN snippet_libraries "\n" snippet_libraries)
set(settings
    "TEST_COMMAND=set:$<TARGET_FILE:tenrill_cli>"
    "TEST_MODELS=set:${reference_dir}/cli"
    "TEST_SHARED_MODELS=set:${TENRILL_SHARED_MODELS}"
    "TEST_COMPILER=set:${CMAKE_CXX_COMPILER}\n${snippet_flags}"
    "TEST_LIBRARIES=set:${snippet_libraries}")

foreach(name usage inspect run values bench optimize launch completions shared_models)
  tenrill_python_test(cli.${name} ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(cli.${name} PROPERTIES ENVIRONMENT_MODIFICATION "${settings}")
endforeach()
set_tests_properties(cli.inspect cli.run cli.values cli.bench PROPERTIES FIXTURES_REQUIRED
                                                                         reference_cli)
set_property(TEST cli.inspect APPEND PROPERTY FIXTURES_REQUIRED reference_io_ops)
set_tests_properties(cli.optimize PROPERTIES FIXTURES_REQUIRED reference_optimizer)
set_tests_properties(cli.shared_models PROPERTIES SKIP_RETURN_CODE 77)
