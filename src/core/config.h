#pragma once

#include <tenrill/core/session_options.h>

#include <string>
#include <string_view>

// SessionOptions in TensorFlow's terms.
namespace tenrill {

/// A device's name as TensorFlow wants it: "gpu" and "/GPU:0" both give "/device:GPU:0". Empty
/// stays empty.
std::string canonical_device(std::string_view name);

/// Whether a canonical name fits a device's own, which can have more parts.
bool names_device(std::string_view name, std::string_view device);

/// How a session runs its graph, where that is tenrill's choice and not the user's.
struct Execution {
  bool calling_thread = false;  ///< Run ops on the caller's thread, which ignores timeouts.
  bool fixed_order = false;     ///< Use the executor that runs ops in turn, and times none.
  bool grappler = true;         ///< Run TensorFlow's own optimiser.
  bool is_final = false;        ///< The graph gains no nodes, so the session keeps one copy less.
};

/// The name of the executor for `fixed_order`.
inline constexpr std::string_view fixed_order_executor = "SINGLE_THREADED_EXECUTOR";

/// The serialized ConfigProto. Throws for an option that is out of range.
std::string config_proto(const SessionOptions& options, const Execution& execution = {});

/// The serialized RunOptions for a call.
std::string run_options_proto(std::chrono::milliseconds timeout, bool with_metadata);

}  // namespace tenrill
