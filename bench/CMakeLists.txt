file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(benchmarks ${sources})
tenrill_compile_options(benchmarks)
target_link_libraries(benchmarks PRIVATE tenrill::tenrill fmt::fmt ${CMAKE_DL_LIBS})
target_include_directories(benchmarks SYSTEM PRIVATE ${TENRILL_RUNTIME_INCLUDE_DIR})
target_compile_definitions(
  benchmarks PRIVATE TENRILL_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                     TENRILL_SHARED_MODELS="${TENRILL_SHARED_MODELS}"
                     TENRILL_PYTHON="${TENRILL_DEPS_DIR}/python/bin/python"
                     TENRILL_COMPILER="${CMAKE_CXX_COMPILER}")

# One process each, so that none sees the heap that another left.
set(commands "")
foreach(name frames calls tensor-memory call-memory load-memory eager-ops op-memory graphs gradients
             gradient-memory compile)
  list(APPEND commands COMMAND benchmarks ${name})
endforeach()
add_custom_target(run_benchmarks ${commands} USES_TERMINAL)
