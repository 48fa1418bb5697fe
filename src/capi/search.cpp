#include "capi/search.h"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <sstream>

namespace tenrill::capi {
namespace {

namespace fs = std::filesystem;

// Packing finds the path by this mark and blanks it, so the compiler must not take it for a
// constant. NOLINTNEXTLINE(modernize-avoid-c-arrays)
[[gnu::used]] char marked_build_runtime[] = "tenrill-build-runtime=" TENRILL_BUILD_RUNTIME;

// Like the system's loader, a set-uid program takes no library path from its caller.
std::string environment(const char* name) {
  const char* value = secure_getenv(name);
  return value != nullptr ? value : "";
}

std::vector<fs::path> path_list(const char* variable) {
  std::vector<fs::path> paths;
  std::istringstream list(environment(variable));
  for (std::string entry; std::getline(list, entry, ':');) {
    // Relative entries would make the working directory a source of code.
    if (entry.starts_with('/')) paths.push_back((fs::path(entry) / "").parent_path());
  }
  return paths;
}

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

// The runtime in a folder, if there is one. Python's package has the C API in libtensorflow_cc.
void add_library_in(const fs::path& folder, std::vector<fs::path>& libraries) {
  for (const char* name : {"libtensorflow.so.2", "libtensorflow.so", "libtensorflow_cc.so.2"}) {
    if (!is_file(folder / name)) continue;
    if (std::ranges::find(libraries, folder / name) == libraries.end()) {
      libraries.push_back(folder / name);
    }
    return;
  }
}

void add_python_packages_in(const fs::path& prefix, std::vector<fs::path>& libraries) {
  std::vector<fs::path> versions;
  std::error_code error;
  for (fs::directory_iterator entry(prefix / "lib", error), end; !error && entry != end;
       entry.increment(error)) {
    if (entry->path().filename().string().starts_with("python3")) versions.push_back(*entry);
  }
  std::ranges::sort(versions);
  for (const fs::path& version : versions) {
    add_library_in(version / "site-packages/tensorflow", libraries);
    add_library_in(version / "dist-packages/tensorflow", libraries);
  }
}

// `path` is the library itself, its folder or a prefix.
Place place_at(std::string source, const fs::path& path) {
  Place place{std::move(source), path.string(), {}};
  std::error_code ignored;
  const fs::path absolute = fs::absolute(path, ignored);
  if (is_file(absolute)) place.libraries.push_back(absolute);
  for (const char* folder : {"", "lib", "lib64", "lib/tenrill/runtime"}) {
    add_library_in(absolute / folder, place.libraries);
  }
  return place;
}

// Found as the library loads, since its name may be relative to a directory that the program
// leaves.
const fs::path& own_folder() {
  static const fs::path* const folder = [] {
    Dl_info info{};
    link_map* self = nullptr;
    dladdr1(reinterpret_cast<void*>(&own_folder), &info, reinterpret_cast<void**>(&self),
            RTLD_DL_LINKMAP);
    const bool shared = self != nullptr && self->l_name[0] != '\0';  // the program has no name
    std::error_code ignored;
    return new fs::path(
        fs::canonical(shared ? self->l_name : "/proc/self/exe", ignored).parent_path());
  }();
  return *folder;
}
[[maybe_unused]] const fs::path& own_folder_at_start = own_folder();

Place beside_library() {
  const fs::path folder = own_folder() / "tenrill/runtime";
  Place place{"beside the installed library", folder.string(), {}};
  add_library_in(folder, place.libraries);
  // .NET puts the files of all its packages into one folder.
  if (is_file(own_folder() / "tenrill-runtime.txt")) add_library_in(own_folder(), place.libraries);
  // A program that links tenrill statically is in bin/.
  if (const fs::path lib = own_folder().parent_path() / "lib/tenrill/runtime"; lib != folder) {
    place.where += " or " + lib.string();
    add_library_in(lib, place.libraries);
  }
  return place;
}

Place python_package() {
  Place place{"in a Python package",
              "under PYTHONPATH, VIRTUAL_ENV, CONDA_PREFIX, ~/.local and each python3 on PATH",
              {}};
  for (const fs::path& folder : path_list("PYTHONPATH")) {
    add_library_in(folder / "tensorflow", place.libraries);
  }
  for (const char* variable : {"VIRTUAL_ENV", "CONDA_PREFIX"}) {
    for (const fs::path& prefix : path_list(variable)) {
      add_python_packages_in(prefix, place.libraries);
    }
  }
  for (const fs::path& home : path_list("HOME")) {
    add_python_packages_in(home / ".local", place.libraries);
  }
  for (const fs::path& bin : path_list("PATH")) {
    if (!is_file(bin / "python3")) continue;
    // Debian's pip installs for /usr/bin/python3 under /usr/local.
    add_python_packages_in(bin.parent_path() / "local", place.libraries);
    add_python_packages_in(bin.parent_path(), place.libraries);
  }
  return place;
}

}  // namespace

std::vector<Place> runtime_places(const std::string& configured_library) {
  if (!configured_library.empty()) return {place_at("set by configure()", configured_library)};
  if (const std::string path = environment("TENRILL_LIBTENSORFLOW"); !path.empty()) {
    return {place_at("set by TENRILL_LIBTENSORFLOW", path)};
  }
  const auto optional_place = [](const char* source, const std::string& path, const char* unset) {
    return path.empty() ? Place{source, unset, {}} : place_at(source, path);
  };
  return {
      beside_library(),
      optional_place("where the build found it", std::strchr(marked_build_runtime, '=') + 1,
                     "the build had none, or this is a package"),
      optional_place("in the conda prefix", environment("CONDA_PREFIX"), "CONDA_PREFIX is not set"),
      {"on the system", "the loader's search path", {"libtensorflow.so.2"}},
      python_package(),
  };
}

}  // namespace tenrill::capi
