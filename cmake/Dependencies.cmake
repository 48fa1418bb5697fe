# Finds the third-party libraries, and names all the missing ones at once.

list(PREPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
set(missing_names "")
set(missing_debian_packages "")

# A target that a parent project has already defined is used as it is.
macro(tenrill_find_dependency package target debian_package)
  if(NOT TARGET ${target})
    find_package(${package} QUIET)
  endif()
  if(NOT TARGET ${target})
    list(APPEND missing_names ${package})
    list(APPEND missing_debian_packages ${debian_package})
  endif()
endmacro()

find_package(Threads REQUIRED)
tenrill_find_dependency(fmt fmt::fmt libfmt-dev)
tenrill_find_dependency(protozero protozero::protozero libprotozero-dev)
tenrill_find_dependency(libzip libzip::headers libzip-dev)
tenrill_find_dependency(hdf5 hdf5::headers libhdf5-dev)
tenrill_find_dependency(dlpack dlpack::dlpack libdlpack-dev)
tenrill_find_dependency(nlohmann_json nlohmann_json::nlohmann_json nlohmann-json3-dev)
tenrill_find_dependency(CLI11 CLI11::CLI11 libcli11-dev)
if(TENRILL_BUILD_TESTS)
  tenrill_find_dependency(GTest GTest::gmock "libgtest-dev;libgmock-dev")
endif()

if(missing_names)
  list(JOIN missing_names ", " missing_names)
  list(JOIN missing_debian_packages " " missing_debian_packages)
  message(
    FATAL_ERROR
      "tenrill needs ${missing_names}. On Debian or Ubuntu:\n"
      "  sudo apt-get install ${missing_debian_packages}\n"
      "Elsewhere, install their development packages or add their prefix to CMAKE_PREFIX_PATH.")
endif()
