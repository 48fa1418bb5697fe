#pragma once

#include <hdf5.h>

namespace tenrill::io {

// Some of these are macros for the function of the header's version.
// clang-format off
#define TENRILL_FOR_EACH_HDF5_FUNCTION(X) \
  X(H5Aexists) X(H5Aget_space) X(H5Aget_type) X(H5Aopen) X(H5Aread) \
  X(H5Dcreate2) X(H5Dget_create_plist) X(H5Dget_space) X(H5Dget_type) X(H5Dread) X(H5Dwrite) \
  X(H5Eget_auto2) X(H5Eset_auto2) X(H5Fcreate) X(H5Fflush) X(H5Fget_file_image) X(H5Fopen) \
  X(H5Gcreate2) X(H5Gget_info) X(H5Idec_ref) X(H5Iget_type) X(H5Lexists) X(H5Lget_info) \
  X(H5Lget_name_by_idx) X(H5Oopen) X(H5Pcreate) X(H5Pget_external_count) X(H5Pget_filter2) \
  X(H5Pget_layout) X(H5Pget_nfilters) X(H5Pset_create_intermediate_group) X(H5Pset_fapl_core) \
  X(H5Pset_file_image) X(H5Pset_file_image_callbacks) X(H5Pset_obj_track_times) \
  X(H5Screate_simple) X(H5Sget_simple_extent_dims) X(H5Sget_simple_extent_ndims) \
  X(H5Sget_simple_extent_npoints) X(H5Tget_class) X(H5Tget_size) X(H5Tis_variable_str) \
  X(H5free_memory) X(H5open)
#define TENRILL_FOR_EACH_HDF5_CONSTANT(X) \
  X(dataset_creation, H5P_CLS_DATASET_CREATE_ID_g) X(file_access, H5P_CLS_FILE_ACCESS_ID_g) \
  X(link_creation, H5P_CLS_LINK_CREATE_ID_g) X(float32, H5T_NATIVE_FLOAT_g) \
  X(int64, H5T_NATIVE_INT64_g)
// clang-format on

/// What tenrill uses of the HDF5 library.
struct Hdf5Library {
// NOLINTBEGIN(bugprone-macro-parentheses,readability-identifier-naming)
#define TENRILL_DECLARE(name) decltype(&::name) name = nullptr;
  TENRILL_FOR_EACH_HDF5_FUNCTION(TENRILL_DECLARE)
#undef TENRILL_DECLARE
#define TENRILL_DECLARE(name, symbol) hid_t name = -1;
  TENRILL_FOR_EACH_HDF5_CONSTANT(TENRILL_DECLARE)
#undef TENRILL_DECLARE
  // NOLINTEND(bugprone-macro-parentheses,readability-identifier-naming)
};

/// It is opened at first use and after TensorFlow, for the same reason as libzip.
const Hdf5Library& hdf5();

}  // namespace tenrill::io
