# Programs that use tenrill as an outside project would.

add_executable(classify demo/classify.cpp)
tenrill_compile_options(classify)
target_link_libraries(classify PRIVATE tenrill::tenrill)

foreach(name linear_regression physics_informed recurrent_loop)
  add_executable(${name} gradients/${name}.cpp)
  tenrill_compile_options(${name})
  target_link_libraries(${name} PRIVATE tenrill::tenrill)
endforeach()
