#pragma once

#include <tenrill/core/session_options.h>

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

}  // namespace tenrill
