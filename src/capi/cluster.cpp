#include "capi/cluster.h"

namespace tenrill::capi {

void enable_collectives(const EagerContext& context, std::string_view server_def) {
  const Status status;
  api().TFE_EnableCollectiveOps(context.get(), server_def.data(), server_def.size(), status);
  status.check();
}

void add_remote_devices(const EagerContext& context, std::string_view server_def) {
  // A server frees what a client made on it once that has been silent for so long.
  constexpr int keep_alive_seconds = 600;
  const Status status;
  api().TFE_ContextSetServerDef(context.get(), keep_alive_seconds, server_def.data(),
                                server_def.size(), status);
  status.check();
}

void start_server(std::string_view server_def) {
  require_threads();
  const Status status;
  TF_Server* server = api().TF_NewServer(server_def.data(), server_def.size(), status);
  status.check();
  api().TF_ServerStart(server, status);
  status.check();
}

bool is_healthy(const EagerContext& context, const std::string& task,
                std::chrono::milliseconds timeout) {
  const Status status;
  api().TFE_CollectiveOpsCheckPeerHealth(context.get(), task.c_str(), timeout.count(), status);
  return status.ok();
}

bool is_alive(const EagerContext& context, const std::string& task) {
  const Status status;
  return api().TFE_ContextCheckAlive(context.get(), task.c_str(), status) && status.ok();
}

void abort_collectives(const EagerContext& context, const Error& error) {
  const Status status;
  api().TF_SetStatus(status, static_cast<TF_Code>(error.code()), error.what());
  api().TFE_AbortCollectiveOps(context.get(), status);
}

void report_to_cluster(const EagerContext& context, const Error& error) {
  const Status ignored;
  api().TFE_ReportErrorToCluster(context.get(), static_cast<int>(error.code()), error.what(),
                                 ignored);
}

void set_flag(const EagerContext& context, const std::string& key, bool is_set) {
  const Status ignored;
  if (is_set) {
    api().TFE_InsertConfigKeyValue(context.get(), key.c_str(), "set", ignored);
  } else {
    api().TFE_DeleteConfigKeyValue(context.get(), key.c_str(), ignored);
  }
}

bool has_flag(const EagerContext& context, const std::string& key,
              std::chrono::milliseconds timeout) {
  const OwnedBuffer value(api().TF_NewBuffer());
  const Status status;
  api().TFE_GetConfigKeyValue(context.get(), key.c_str(), timeout.count(), value.get(), status);
  return status.ok();
}

void wait_at_barrier(const EagerContext& context, const std::string& name,
                     std::chrono::milliseconds timeout) {
  const Status ignored;
  api().TFE_WaitAtBarrier(context.get(), name.c_str(), timeout.count(), ignored);
}

}  // namespace tenrill::capi
