#include "core/context.h"

#include <tenrill/core/device.h>
#include <tenrill/core/dispatch.h>

#include <algorithm>
#include <atomic>
#include <optional>

#include "base/fail.h"
#include "core/config.h"
#include "core/thread_state.h"

namespace tenrill {
namespace {

struct Settings {
  std::string config = config_proto({});
  std::string device;
  std::atomic<bool> has_started = false;
  std::optional<Membership> membership = {};
};

Settings& settings() {
  static auto* const instance = new Settings;
  return *instance;
}

// With collectives, TensorFlow lists the other tasks' devices but cannot run an op on them.
std::vector<std::string> usable_devices(const capi::EagerContext& eager) {
  std::vector<std::string> all = short_device_names(eager.devices());
  if (is_in_cluster() && !settings().membership->has_remote_devices)
    std::erase_if(all, [](const std::string& name) { return name.starts_with("/job:"); });
  const auto is_local = [](const std::string& name) { return !name.starts_with("/job:"); };
  std::ranges::stable_partition(all, is_local);
  return all;
}

void require_device(const capi::EagerContext& eager, const std::string& device) {
  const std::vector<std::string> all = usable_devices(eager);
  const auto is_named = [&](const std::string& each) {
    return names_device(device, each) || names_device(device, in_own_task(each));
  };
  if (!device.empty() && std::ranges::none_of(all, is_named)) {
    fail(ErrorCode::not_found, "no device \"{}\". TensorFlow {} here has: {}.", device,
         capi::api().version, quoted_list(all));
  }
}

}  // namespace

void configure_context(const SessionOptions& options) {
  if (options.timeout.count() != 0) fail("eager ops take no timeout");
  std::string config = config_proto(options);
  settings().device = canonical_device(options.device);
  settings().config = std::move(config);
}

const capi::EagerContext& context() {
  static const capi::EagerContext instance(settings().config);
  [[maybe_unused]] static const bool checked = [] {
    require_device(instance, settings().device);
    return settings().has_started = true;
  }();
  return instance;
}

const std::string& context_config() { return settings().config; }

bool has_several_devices() {
  static const bool several = devices().size() > 1;
  return several;
}

const std::string& default_device() { return settings().device; }

void require_unused_context() {
  if (!settings().has_started) return;
  fail(ErrorCode::failed_precondition,
       "a process joins one cluster, and before its first op, variable or layer. Do this at the "
       "start of main.");
}

void set_membership(Membership membership) { settings().membership = std::move(membership); }

bool is_in_cluster() { return settings().membership.has_value(); }

std::string in_own_task(const std::string& device) {
  if (!is_in_cluster()) return device;
  if (!device.starts_with("/job:")) return settings().membership->task + device;
  // An eager op takes only a task's whole name.
  std::string whole = device;
  const std::size_t after_job = std::min(whole.find('/', 1), whole.size());
  if (device.find("/task:") == device.npos) whole.insert(after_job, "/task:0");
  if (device.find("/replica:") == device.npos) whole.insert(after_job, "/replica:0");
  return whole;
}

void keep_in_own_task(std::string& device) {
  if (!device.empty() && is_in_cluster() && !settings().membership->has_remote_devices)
    device = in_own_task(device);
}

std::vector<std::string> short_device_names(std::vector<std::string> names) {
  for (std::string& name : names) {
    const std::size_t last = name.rfind('/');
    const bool is_here = name.starts_with("/job:localhost/") ||
                         (is_in_cluster() && name.substr(0, last) == settings().membership->task);
    if (is_here) name.erase(0, last);
  }
  return names;
}

void explain_by_cluster(const Error& error) {
  if (is_in_cluster()) settings().membership->explain(error);
}

std::vector<std::string> devices() { return usable_devices(context()); }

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
