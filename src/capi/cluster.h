#pragma once

#include <tenrill/base/error.h>

#include <chrono>
#include <string>
#include <string_view>

#include "capi/eager.h"

// TensorFlow's servers and its coordination service. Any of these can block for as long as a peer
// does not answer. A `server_def` is a serialized ServerDef, and a `task` a name such as
// "/job:worker/replica:0/task:1".
namespace tenrill::capi {

/// Starts a server for collectives, and waits for every task. The context must have run no op.
void enable_collectives(const EagerContext& context, std::string_view server_def);
/// Starts a server, and adds the other tasks' devices. The context must have run no op.
void add_remote_devices(const EagerContext& context, std::string_view server_def);
/// Starts a server that is never stopped, since deleting one aborts.
void start_server(std::string_view server_def);

/// Whether a task of the collectives answers in time.
bool is_healthy(const EagerContext& context, const std::string& task,
                std::chrono::milliseconds timeout);
/// Whether a task with remote devices answers.
bool is_alive(const EagerContext& context, const std::string& task);

/// Fails every collective of this process, now and later.
void abort_collectives(const EagerContext& context, const Error& error);
/// Has the coordination service do that on the other tasks. Like those below, it ignores failure.
void report_to_cluster(const EagerContext& context, const Error& error);

/// Adds a key to the coordination service's store, or removes it.
void set_flag(const EagerContext& context, const std::string& key, bool is_set);
/// Whether the key is there, or comes in time.
bool has_flag(const EagerContext& context, const std::string& key,
              std::chrono::milliseconds timeout);
/// Waits for every task, or for the timeout.
void wait_at_barrier(const EagerContext& context, const std::string& name,
                     std::chrono::milliseconds timeout);

}  // namespace tenrill::capi
