#pragma once

#include <tenrill/base/export.h>

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tenrill::distribute {

/// The processes that work together, and which of them this one is.
struct Cluster {
  /// For each job, such as "worker", the "host:port" of each of its tasks.
  std::map<std::string, std::vector<std::string>, std::less<>> jobs = {};
  std::string job = "worker";  ///< This process's job.
  int task = 0;                ///< Its place in that job.
};

/// The cluster that JSON in the form of `TF_CONFIG` describes. Throws if it is malformed.
TENRILL_API Cluster parse_tf_config(std::string_view text);

/// The cluster in the environment variable `TF_CONFIG`; nothing if that is unset, blank or `{}`.
TENRILL_API std::optional<Cluster> cluster_from_environment();

/// How a process takes its place in a cluster.
///
/// It then runs a TensorFlow server, which takes no credentials, encrypts nothing, and runs any op
/// that it is sent, with this process's rights. Use one only on a network that you trust.
struct ClusterOptions {
  /// By default, the one in `TF_CONFIG`.
  std::optional<Cluster> cluster = {};
  /// A wait for a task that is dead or silent fails within this time.
  std::chrono::milliseconds timeout = std::chrono::minutes(2);
  /// How long to wait for the other tasks to start.
  std::chrono::milliseconds join_timeout = std::chrono::minutes(5);
  /// The host to listen on, if not that of this task's address. "0.0.0.0" is every interface.
  std::string listen_on = {};
};

}  // namespace tenrill::distribute
