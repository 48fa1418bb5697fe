# Installs a relocatable package: library, headers, command, CMake files and the private runtime.

include(CMakePackageConfigHelpers)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME tenrill)
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/tenrill")

file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_target_properties(tenrill_cli PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")

set_target_properties(tenrill_c PROPERTIES INSTALL_RPATH "$ORIGIN")

install(TARGETS tenrill tenrill_c EXPORT tenrill-targets)
install(TARGETS tenrill_cli)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/tenrill" TYPE INCLUDE)
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" TYPE DOC)
# In a parent project, this folder is for that project's own manual.
if(PROJECT_IS_TOP_LEVEL)
  install(FILES "${PROJECT_SOURCE_DIR}/README.md" TYPE DOC)
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs" TYPE DOC FILES_MATCHING PATTERN *.md)
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/examples" TYPE DOC PATTERN CMakeLists.txt EXCLUDE)
endif()
# The header-only libraries that are compiled in, where the system has their notices.
foreach(package libcli11-dev libdlpack-dev libfmt-dev libprotozero-dev nlohmann-json3-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION "${CMAKE_INSTALL_DOCDIR}/licenses"
          RENAME ${package}.txt OPTIONAL)
endforeach()

set(completions "${PROJECT_SOURCE_DIR}/packaging/completions")
install(FILES "${completions}/tenrill.bash" RENAME tenrill
        DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
install(FILES "${completions}/_tenrill" DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/site-functions")
install(FILES "${completions}/tenrill.fish"
        DESTINATION "${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d")

install(EXPORT tenrill-targets NAMESPACE tenrill:: DESTINATION "${package_dir}")
get_target_property(library_type tenrill TYPE)
configure_file(cmake/tenrill-config.cmake.in package/tenrill-config.cmake @ONLY)
write_basic_package_version_file("${PROJECT_BINARY_DIR}/package/tenrill-config-version.cmake"
                                 COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/package/tenrill-config.cmake"
              "${PROJECT_BINARY_DIR}/package/tenrill-config-version.cmake"
        DESTINATION "${package_dir}")

file(RELATIVE_PATH lib_to_include "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
if(NOT TENRILL_SHARED)
  set(static_dependencies " -lfmt -pthread -ldl")
endif()
foreach(name tenrill tenrill-c)
  configure_file(cmake/${name}.pc.in package/${name}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/package/${name}.pc"
          DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endforeach()

if(TENRILL_PRIVATE_RUNTIME)
  # The loader looks beside libtenrill.so or, when linked statically, in <executable>/../lib.
  if(TENRILL_SHARED)
    set(runtime_dir "${CMAKE_INSTALL_LIBDIR}/tenrill/runtime")
  else()
    set(runtime_dir lib/tenrill/runtime)
  endif()
  install(DIRECTORY "${TENRILL_PRIVATE_RUNTIME}/lib/" "${TENRILL_PRIVATE_RUNTIME}/licenses"
          DESTINATION "${runtime_dir}" COMPONENT runtime)
  install(FILES "${TENRILL_PRIVATE_RUNTIME}/tenrill-runtime.txt" DESTINATION "${runtime_dir}"
          COMPONENT runtime)
endif()
