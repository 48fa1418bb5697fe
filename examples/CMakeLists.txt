# Programs that use tenrill as an outside project would.

add_custom_target(examples)
file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  add_dependencies(examples ${name})
  tenrill_compile_options(${name})
  target_link_libraries(${name} PRIVATE tenrill::tenrill)
endforeach()

add_executable(classify_c c/classify.c)
add_dependencies(examples classify_c)
tenrill_compile_options(classify_c)
target_link_libraries(classify_c PRIVATE tenrill::c)
