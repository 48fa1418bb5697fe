# Programs that use tenrill as an outside project would.

foreach(path demo/classify demo/train gradients/linear_regression gradients/physics_informed
             gradients/recurrent_loop training/classify_text training/fashion_mnist)
  cmake_path(GET path FILENAME name)
  add_executable(${name} ${path}.cpp)
  tenrill_compile_options(${name})
  target_link_libraries(${name} PRIVATE tenrill::tenrill)
endforeach()

add_executable(classify_c c/classify.c)
tenrill_compile_options(classify_c)
target_link_libraries(classify_c PRIVATE tenrill::c)
