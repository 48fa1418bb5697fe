#pragma once

#include <tenrill/base/export.h>
#include <tenrill/distribute/cluster.h>

namespace tenrill::distribute {

/// Lends this process's devices to the tasks that `connect`, until the process is ended. Whoever
/// can reach its port can run any op in it.
[[noreturn]] TENRILL_API void serve(const ClusterOptions& options = {});

/// Adds the devices of the cluster's other tasks, which `serve`, to `devices()`. A DeviceScope can
/// then put ops and functions on them. It comes before the process's first op, and once.
///
/// This process is one of the cluster's tasks. It listens too, and can be sent ops as they can.
TENRILL_API void connect(const ClusterOptions& options = {});

}  // namespace tenrill::distribute
