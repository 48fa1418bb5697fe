#pragma once

#include <tenrill/base/error.h>
#include <tenrill/core/session_options.h>

#include <functional>

#include "capi/eager.h"

namespace tenrill {

/// Sets the options that the eager context will start with. Throws if one is out of range.
void configure_context(const SessionOptions& options);

/// The one context of eager ops, started at first use and never destroyed.
const capi::EagerContext& context();

/// The serialized ConfigProto that the context has.
const std::string& context_config();

/// Whether ops have more than one device to run on.
bool has_several_devices();

/// The device of eager ops outside any DeviceScope; empty for any.
const std::string& default_device();

/// The context's place among other processes.
struct Membership {
  std::string task;                 ///< Such as "/job:worker/replica:0/task:1".
  bool has_remote_devices = false;  ///< Whether ops can be put on the other tasks.
  /// Throws a plainer error in place of one that another task is the cause of.
  std::function<void(const Error&)> explain = {};
};

/// Throws if the context has started, since its devices are then those of a lone process.
void require_unused_context();
/// Comes before the first op.
void set_membership(Membership membership);

bool is_in_cluster();
/// A canonical name, or an empty one, with this task in front if it names none. TensorFlow would
/// otherwise choose among the devices of all tasks.
std::string in_own_task(const std::string& device);
/// Full names without the part that says they are in this process.
std::vector<std::string> short_device_names(std::vector<std::string> names);
/// Calls the membership's `explain`, if there is one.
void explain_by_cluster(const Error& error);

/// As `in_own_task`, for a node of a function that can only run here.
void keep_in_own_task(std::string& device);

}  // namespace tenrill
