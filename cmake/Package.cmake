# `cpack` makes two packages in each format: tenrill, and the runtime that set-up made.

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_PACKAGE_CONTACT "The tenrill project")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON) # only what is built here
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/BeforePacking.cmake")
set(CPACK_COMPONENTS_ALL tenrill)
if(TENRILL_PRIVATE_RUNTIME)
  list(APPEND CPACK_COMPONENTS_ALL runtime)
endif()

# Both archives unpack into one folder.
set(CPACK_PACKAGE_FILE_NAME tenrill-${PROJECT_VERSION})
set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
set(CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY ON)
set(CPACK_ARCHIVE_TENRILL_FILE_NAME tenrill-${PROJECT_VERSION}-linux-x86_64)
set(CPACK_ARCHIVE_RUNTIME_FILE_NAME tenrill-runtime-${PROJECT_VERSION}-linux-x86_64)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_TENRILL_PACKAGE_NAME tenrill)
set(CPACK_DEBIAN_TENRILL_DESCRIPTION "The C++ and C libraries, their headers and the command.")
set(CPACK_DEBIAN_TENRILL_PACKAGE_SHLIBDEPS ON)
# These are opened when they are first needed, so no tool finds them.
set(CPACK_DEBIAN_TENRILL_PACKAGE_DEPENDS "libzip4, libhdf5-103-1, zlib1g")
# Not needed by those who bring a libtensorflow of their own.
set(CPACK_DEBIAN_TENRILL_PACKAGE_RECOMMENDS tenrill-runtime)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME tenrill-runtime)
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION
    "libtensorflow ${TENRILL_RUNTIME_VERSION} and the libraries that it needs, under private names.")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_DEPENDS "libc6, libgcc-s1, libstdc++6 (>= 12)")

set(CPACK_PROJECT_CONFIG_FILE "${PROJECT_BINARY_DIR}/package/formats.cmake")
file(WRITE "${CPACK_PROJECT_CONFIG_FILE}" [[
if(CPACK_GENERATOR STREQUAL "DEB")
  set(CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY OFF)
endif()
]])
include(CPack)
