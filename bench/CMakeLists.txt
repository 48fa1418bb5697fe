set(models ${CMAKE_CURRENT_BINARY_DIR}/models)
set(python ${TENRILL_DEPS_DIR}/python/bin/python)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(benchmarks ${sources})
tenrill_compile_options(benchmarks)
target_link_libraries(benchmarks PRIVATE tenrill_literals tenrill::tenrill fmt::fmt ${CMAKE_DL_LIBS})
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
             datasets dataset-memory training training-memory cluster lost-workers
             keras-files readers refusals compile)
  list(APPEND commands COMMAND benchmarks ${name})
endforeach()

add_library(cpp_caller SHARED dotnet/cpp_caller.cpp)
tenrill_compile_options(cpp_caller)
target_link_libraries(cpp_caller PRIVATE tenrill::tenrill)
add_dependencies(cpp_caller tenrill_c)
find_program(TENRILL_DOTNET dotnet)
if(TENRILL_DOTNET AND TENRILL_SHARED)
  list(APPEND commands COMMAND ${CMAKE_COMMAND} -E env LD_LIBRARY_PATH=$<TARGET_FILE_DIR:cpp_caller>
       ${TENRILL_DOTNET} run -c Release --project ${PROJECT_SOURCE_DIR}/dotnet/Tenrill.Benchmarks --
       ${PROJECT_SOURCE_DIR}/examples/demo/model ${TENRILL_SHARED_MODELS})
endif()
add_custom_target(run_benchmarks ${commands} DEPENDS cpp_caller USES_TERMINAL)
