#include "io/hdf5_library.h"

#include <dlfcn.h>
#include <tenrill/core/runtime.h>

#include "base/fail.h"

namespace tenrill::io {
namespace {

Hdf5Library open_hdf5() {
  runtime();
  // Its interface changes from version to version, so only that of the header will do.
  void* library = dlopen(TENRILL_HDF5_SONAME, RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    fail(ErrorCode::not_found, "Keras's files need the HDF5 library, which is not installed: {}",
         dlerror());
  }
  const auto find = [library](const char* name) {
    void* symbol = dlsym(library, name);
    if (symbol == nullptr) fail(ErrorCode::failed_precondition, "the HDF5 library has no {}", name);
    return symbol;
  };
  Hdf5Library found;
#define TENRILL_TEXT(name) #name
#define TENRILL_FIND(name) \
  found.name = reinterpret_cast<decltype(found.name)>(find(TENRILL_TEXT(name)));
  TENRILL_FOR_EACH_HDF5_FUNCTION(TENRILL_FIND)
#undef TENRILL_FIND
#undef TENRILL_TEXT
  if (found.H5open() < 0) fail(ErrorCode::internal, "the HDF5 library does not start");
#define TENRILL_FIND(name, symbol) found.name = *static_cast<const hid_t*>(find(#symbol));
  TENRILL_FOR_EACH_HDF5_CONSTANT(TENRILL_FIND)
#undef TENRILL_FIND
  return found;
}

}  // namespace

const Hdf5Library& hdf5() {
  static const Hdf5Library library = open_hdf5();
  return library;
}

}  // namespace tenrill::io
