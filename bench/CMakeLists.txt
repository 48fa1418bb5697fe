set(models ${CMAKE_CURRENT_BINARY_DIR}/models)
set(python ${TENRILL_DEPS_DIR}/python/bin/python)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(benchmarks ${sources})
tenrill_compile_options(benchmarks)
target_link_libraries(benchmarks PRIVATE tenrill::tenrill fmt::fmt ${CMAKE_DL_LIBS})
target_include_directories(benchmarks SYSTEM PRIVATE ${TENRILL_RUNTIME_INCLUDE_DIR})
target_compile_definitions(
  benchmarks PRIVATE TENRILL_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                     TENRILL_SHARED_MODELS="${TENRILL_SHARED_MODELS}"
                     TENRILL_BENCH_MODELS="${models}"
                     TENRILL_PYTHON="${python}"
                     TENRILL_COMPILER="${CMAKE_CXX_COMPILER}")

set(commands COMMAND ${CMAKE_COMMAND} -E rm -rf ${models}/optimized)
if(EXISTS ${python})
  list(APPEND commands COMMAND ${CMAKE_COMMAND} -E env KERAS_HOME=${PROJECT_BINARY_DIR}/keras
       ${python} -B ${CMAKE_CURRENT_SOURCE_DIR}/make_models.py ${models} ${TENRILL_SHARED_MODELS})
endif()
# One process each, so that none sees the heap that another left.
foreach(name serving tuned-serving serving-peers loading batching frames calls tensor-memory
             call-memory load-memory eager-ops op-memory graphs gradients gradient-memory
             datasets dataset-memory training training-memory keras-files compile)
  list(APPEND commands COMMAND benchmarks ${name})
endforeach()
add_custom_target(run_benchmarks ${commands} USES_TERMINAL)
