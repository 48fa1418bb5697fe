// RTLD_DEEPBIND makes a library prefer its own dependencies to the program's, which keeps two
// protobufs apart. But libc and libstdc++ are among those dependencies, so it also bypasses what
// the program has replaced in them: `malloc` under jemalloc, and variables such as `std::cerr`,
// which the linker moves into any executable that names them. Either crashes.
//
// So we open a tiny library, made in memory, that depends on the real one and defines just those
// symbols at the addresses the program uses. Being first in the search order, it wins.

#include "capi/isolated_open.h"

#include <cxxabi.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <vector>

#include "base/fail.h"
#include "capi/binding.h"
#include "capi/forwarding_library.h"
#include "capi/moved_variables.h"

namespace tenrill::capi {
namespace {

constexpr auto allocator_functions =
    std::to_array({"malloc", "calloc", "realloc", "reallocarray", "free", "posix_memalign",
                   "aligned_alloc", "memalign", "valloc", "pvalloc", "malloc_usable_size"});

// The runtime's static objects are never destroyed. Otherwise a call from a static destructor, or
// from a thread that outlives main, would corrupt the heap.
int skip_destructor(void (* /*destroy*/)(void*), void* /*object*/, void* /*library*/) { return 0; }

// The main thread's own objects go at exit too, before the static ones.
int skip_destructor_on_main_thread(void (*destroy)(void*), void* object, void* library) {
  return gettid() == getpid() ? 0 : abi::__cxa_thread_atexit(destroy, object, library);
}

std::vector<ForwardedSymbol> program_symbols() {
  std::vector<std::string> names = moved_variables();
  names.insert(names.end(), allocator_functions.begin(), allocator_functions.end());
  // Every form of operator new and delete, by their mangled names.
  for (const char* base : {"_Znwm", "_Znam", "_ZdlPv", "_ZdaPv", "_ZdlPvm", "_ZdaPvm"}) {
    for (const char* aligned : {"", "St11align_val_t"}) {
      for (const char* nothrow : {"", "RKSt9nothrow_t"}) {
        names.push_back(fmt::format("{}{}{}", base, aligned, nothrow));
      }
    }
  }
  std::vector<ForwardedSymbol> symbols{
      {"bind", reinterpret_cast<void*>(&narrowing_bind)},
      {"__cxa_atexit", reinterpret_cast<void*>(&skip_destructor)},
      {"__cxa_thread_atexit", reinterpret_cast<void*>(&skip_destructor_on_main_thread)}};
  for (std::string& name : names) {
    if (void* address = dlsym(RTLD_DEFAULT, name.c_str())) {
      symbols.push_back({std::move(name), address});
    }
  }
  return symbols;
}

bool under_sanitizer() {
  return std::ranges::any_of(
      std::array{"__asan_init", "__tsan_init", "__msan_init", "__lsan_init", "__hwasan_init"},
      [](const char* name) { return dlsym(RTLD_DEFAULT, name) != nullptr; });
}

bool allocator_is_replaced() {
  void* libc = dlopen("libc.so.6", RTLD_LAZY | RTLD_NOLOAD);
  return libc != nullptr && dlsym(libc, "malloc") != dlsym(RTLD_DEFAULT, "malloc");
}

void* open_or_throw(const std::string& path, int flags) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL | flags);
  if (library == nullptr) fail(ErrorCode::not_found, "{}", dlerror());
  return library;
}

// Writes the forwarder to `file` and opens it as `name`. Null if the system does not allow that;
// throws if it is the real library that fails.
void* open_forwarder(const std::string& image, int file, const std::string& name) {
  if (write(file, image.data(), image.size()) != std::ssize(image)) return nullptr;
  if (void* library = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND)) return library;
  const std::string reason = dlerror();
  if (!reason.starts_with(name)) fail(ErrorCode::not_found, "{}", reason);
  return nullptr;
}

// Null where a sandbox has no /proc or forbids files in memory.
void* open_from_memory(const std::string& image) {
  const int first = memfd_create("tenrill-runtime", MFD_CLOEXEC);
  if (first < 0) return nullptr;
  // In a daemon that has closed stdout, the file would otherwise take its place.
  const int file = fcntl(first, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(first);
  if (file < 0) return nullptr;
  std::unique_ptr<const int, void (*)(const int*)> closer(&file, [](const int* fd) { close(*fd); });
  // Named by process id, and left open, because a debugger opens it by the same name.
  std::error_code ignored;
  const std::string name = fmt::format(
      "/proc/{}/fd/{}", std::filesystem::read_symlink("/proc/self", ignored).string(), file);
  void* library = open_forwarder(image, file, name);
  if (library != nullptr) static_cast<void>(closer.release());
  return library;
}

// Null where there is no temporary folder that libraries may be loaded from.
void* open_from_temporary_file(const std::string& image) {
  std::error_code error;
  std::string name = std::filesystem::temp_directory_path(error) / "tenrill-runtime-XXXXXX";
  const int file = error ? -1 : mkostemp(name.data(), O_CLOEXEC);
  if (file < 0) return nullptr;
  const auto remove = [file](const char* path) {
    unlink(path);
    close(file);
  };
  const std::unique_ptr<const char, decltype(remove)> remover(name.c_str(), remove);
  return open_forwarder(image, file, name);
}

}  // namespace

void* open_isolated(const std::string& path) {
  if (under_sanitizer()) return open_or_throw(path, 0);  // they abort on RTLD_DEEPBIND
  const std::string image = forwarding_library(path, program_symbols());
  void* library = open_from_memory(image);
  if (library == nullptr) library = open_from_temporary_file(image);
  if (library == nullptr) return open_or_throw(path, allocator_is_replaced() ? 0 : RTLD_DEEPBIND);
  note_bind_is_replaced();
  return library;
}

}  // namespace tenrill::capi
