#include "core/context.h"

#include <tenrill/core/device.h>
#include <tenrill/core/dispatch.h>

#include <algorithm>

#include "base/fail.h"
#include "core/config.h"
#include "core/thread_state.h"

namespace tenrill {
namespace {

struct Settings {
  std::string config = config_proto({});
  std::string device;
};

Settings& settings() {
  static auto* const instance = new Settings;
  return *instance;
}

void require_device(const capi::EagerContext& eager, const std::string& device) {
  const std::vector<std::string> all = short_device_names(eager.devices());
  if (!device.empty() && std::ranges::count(all, device) == 0) {
    fail(ErrorCode::not_found, "no device \"{}\". TensorFlow {} here has: {}.", device,
         capi::api().version, quoted_list(all));
  }
}

}  // namespace

void configure_context(const SessionOptions& options) {
  if (options.timeout.count() != 0) fail("eager ops take no timeout");
  settings() = {config_proto(options), canonical_device(options.device)};
}

const capi::EagerContext& context() {
  static const capi::EagerContext instance(settings().config);
  [[maybe_unused]] static const bool checked = (require_device(instance, settings().device), true);
  return instance;
}

const std::string& context_config() { return settings().config; }

bool has_several_devices() {
  static const bool several = context().devices().size() > 1;
  return several;
}

const std::string& default_device() { return settings().device; }

std::vector<std::string> devices() { return short_device_names(context().devices()); }

DeviceScope::DeviceScope(std::string_view device)
    : device_(canonical_device(device)), outer_(thread_state().device) {
  // Soft placement would otherwise run on the CPU without a word.
  if (thread_state().tracer == nullptr) require_device(context(), device_);
  thread_state().device = &device_;
}

DeviceScope::~DeviceScope() { thread_state().device = outer_; }

Tensor to_device(const Tensor& tensor, std::string_view device) {
  const DeviceScope scope(device);
  return dispatch("Identity", {tensor})[0];
}

}  // namespace tenrill
