#include "c/values.h"

namespace tenrill::c {
extern "C" {

int32_t tenrill_abi_version() { return TENRILL_ABI_VERSION; }

const char* tenrill_version() { return version(); }

tenrill_error* tenrill_configure(tenrill_values options) {
  return guard(__func__, [&] {
    Arguments given(options);
    RuntimeOptions chosen{.eager = session_options(given)};
    given.option("library", chosen.library);
    if (const auto level = given.option_or<std::optional<int>>("log_level", {})) {
      if (*level < 0 || *level > 3) fail("log_level is {}; expected 0 to 3", *level);
      chosen.log_level = static_cast<LogLevel>(*level);
    }
    given.finish();
    configure(chosen);
  });
}

tenrill_error* tenrill_runtime_info(tenrill_list** info) {
  return give(__func__, info, [] {
    const auto& [release, path, source] = runtime();
    return List{{{"version", release}, {"path", path}, {"source", source}}};
  });
}

tenrill_error* tenrill_devices(tenrill_list** names) {
  return give(__func__, names, [] { return list_of(devices()); });
}

tenrill_error* tenrill_set_seed(int64_t seed) {
  return guard(__func__, [&] { random::set_seed(seed); });
}

const char* tenrill_dtype_name(tenrill_dtype dtype) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the names are literals
  return to_string(static_cast<DType>(dtype)).data();
}

size_t tenrill_dtype_size(tenrill_dtype dtype) { return size_of(static_cast<DType>(dtype)); }

}  // extern "C"
}  // namespace tenrill::c
