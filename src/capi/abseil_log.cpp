#include "capi/abseil_log.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace tenrill::capi {

void apply_log_level_to_abseil(const Api& runtime) {
  const char* setting = std::getenv("TF_CPP_MIN_LOG_LEVEL");
  void* library = dlopen(runtime.path.c_str(), RTLD_NOW | RTLD_NOLOAD);
  if (setting == nullptr || library == nullptr) return;
  // Each release of Abseil has its own namespace.
  for (const int release : {20230802, 20240116, 20240722, 20250127, 20250512, 20250814}) {
    const std::string name =
        fmt::format("_ZN4absl12lts_{}14SetMinLogLevelENS0_18LogSeverityAtLeastE", release);
    void* set_level = dlsym(library, name.c_str());
    if (set_level == nullptr || set_level == dlsym(RTLD_DEFAULT, name.c_str())) continue;
    constexpr int fatal = 3;
    reinterpret_cast<void (*)(int)>(set_level)(std::clamp(std::atoi(setting), 0, fatal));
  }
  dlclose(library);
}

}  // namespace tenrill::capi
