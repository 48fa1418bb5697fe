# Defines hdf5::headers, which also names the library. That is opened at run time: see
# src/io/hdf5_library.h.
find_path(hdf5_INCLUDE_DIR hdf5.h PATH_SUFFIXES hdf5/serial)
find_library(hdf5_LIBRARY NAMES hdf5_serial hdf5)
mark_as_advanced(hdf5_INCLUDE_DIR hdf5_LIBRARY)

set(hdf5_SONAME "")
if(hdf5_LIBRARY)
  file(REAL_PATH "${hdf5_LIBRARY}" hdf5_file)
  string(REGEX MATCH "[^/]*\\.so\\.[0-9]+" hdf5_SONAME "${hdf5_file}")
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(hdf5 REQUIRED_VARS hdf5_INCLUDE_DIR hdf5_SONAME)

if(hdf5_FOUND AND NOT TARGET hdf5::headers)
  add_library(hdf5::headers INTERFACE IMPORTED)
  set_target_properties(
    hdf5::headers PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${hdf5_INCLUDE_DIR}"
                             INTERFACE_COMPILE_DEFINITIONS "TENRILL_HDF5_SONAME=\"${hdf5_SONAME}\"")
endif()
