#pragma once

#include "proto/wire.h"

// What starts a server, from tensorflow_server.proto, cluster.proto and coordination_config.proto.
namespace tenrill::proto {

/// An entry of a map with integer keys.
struct TaskAddress : Message {
  std::optional<std::int32_t> index;
  std::string address;

  static void fields(auto& self, auto&& field) {
    field(1, self.index);
    field(2, self.address);
  }
};

struct JobDef : Message {
  std::string name;
  std::vector<TaskAddress> tasks;

  static void fields(auto& self, auto&& field) {
    field(1, self.name);
    field(2, self.tasks);
  }
};

struct ClusterDef : Message {
  std::vector<JobDef> job;

  static void fields(auto& self, auto&& field) { field(1, self.job); }
};

struct ServerDef : Message {
  ClusterDef cluster;
  std::string job_name;
  std::int32_t task_index = 0;
  std::string default_session_config;  ///< A serialized ConfigProto.
  std::string protocol;

  static void fields(auto& self, auto&& field) {
    field(1, self.cluster);
    field(2, self.job_name);
    field(3, self.task_index);
    field(4, self.default_session_config);
    field(5, self.protocol);
  }
};

struct CoordinatedJob : Message {
  std::string name;
  std::int32_t num_tasks = 0;

  static void fields(auto& self, auto&& field) {
    field(1, self.name);
    field(2, self.num_tasks);
  }
};

struct CoordinationConfig : Message {
  std::string service_type;
  std::string service_leader;
  bool enable_health_check = false;
  std::int64_t cluster_register_timeout_in_ms = 0;
  std::int64_t heartbeat_timeout_in_ms = 0;
  std::vector<CoordinatedJob> coordinated_job_list;

  static void fields(auto& self, auto&& field) {
    field(1, self.service_type);
    field(2, self.service_leader);
    field(3, self.enable_health_check);
    field(4, self.cluster_register_timeout_in_ms);
    field(5, self.heartbeat_timeout_in_ms);
    field(10, self.coordinated_job_list);
  }
};

}  // namespace tenrill::proto
