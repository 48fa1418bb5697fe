#include "io/zlib_library.h"

#include <dlfcn.h>
#include <tenrill/core/runtime.h>

#include "base/fail.h"

namespace tenrill::io {
namespace {

Zlib open_zlib() {
  runtime();
  void* library = dlopen("libz.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    fail(ErrorCode::not_found, "gzip needs zlib, which is not installed: {}", dlerror());
  }
  const auto find = [library]<class Function>(Function*& function, const char* name) {
    function = reinterpret_cast<Function*>(dlsym(library, name));
    if (function == nullptr) fail(ErrorCode::failed_precondition, "zlib has no {}", name);
  };
  Zlib functions;
#define TENRILL_FIND(name) find(functions.name, #name);
  TENRILL_FOR_EACH_ZLIB_FUNCTION(TENRILL_FIND)
#undef TENRILL_FIND
  return functions;
}

}  // namespace

const Zlib& zlib() {
  static const Zlib functions = open_zlib();
  return functions;
}

}  // namespace tenrill::io
