#pragma once

#include "proto/cluster.h"

// The options of sessions and calls, from tensorflow/core/protobuf/config.proto.
namespace tenrill::proto {

struct GpuOptions : Message {
  double per_process_gpu_memory_fraction = 0;
  bool allow_growth = false;
  std::string visible_device_list;

  static void fields(auto& self, auto&& field) {
    field(1, self.per_process_gpu_memory_fraction);
    field(4, self.allow_growth);
    field(5, self.visible_device_list);
  }
};

struct OptimizerOptions : Message {
  std::int32_t opt_level = 0;

  static void fields(auto& self, auto&& field) { field(3, self.opt_level); }
};

struct RewriterConfig : Message {
  bool disable_meta_optimizer = false;

  static void fields(auto& self, auto&& field) { field(19, self.disable_meta_optimizer); }
};

struct GraphOptions : Message {
  OptimizerOptions optimizer_options;
  RewriterConfig rewrite_options;

  static void fields(auto& self, auto&& field) {
    field(3, self.optimizer_options);
    field(10, self.rewrite_options);
  }
};

struct ExperimentalConfig : Message {
  std::string collective_group_leader;
  std::string executor_type;
  bool optimize_for_static_graph = false;
  std::optional<CoordinationConfig> coordination_config;

  static void fields(auto& self, auto&& field) {
    field(1, self.collective_group_leader);
    field(3, self.executor_type);
    field(12, self.optimize_for_static_graph);
    field(23, self.coordination_config);
  }
};

struct ConfigProto : Message {
  Map<std::int32_t> device_count;
  std::int32_t intra_op_parallelism_threads = 0;
  std::int32_t inter_op_parallelism_threads = 0;
  GpuOptions gpu_options;
  bool allow_soft_placement = false;
  bool use_per_session_threads = false;
  GraphOptions graph_options;
  ExperimentalConfig experimental;

  static void fields(auto& self, auto&& field) {
    field(1, self.device_count);
    field(2, self.intra_op_parallelism_threads);
    field(5, self.inter_op_parallelism_threads);
    field(6, self.gpu_options);
    field(7, self.allow_soft_placement);
    field(9, self.use_per_session_threads);
    field(10, self.graph_options);
    field(16, self.experimental);
  }
};

struct RunOptions : Message {
  std::int32_t trace_level = 0;
  std::int64_t timeout_in_ms = 0;
  bool output_partition_graphs = false;

  static void fields(auto& self, auto&& field) {
    field(1, self.trace_level);
    field(2, self.timeout_in_ms);
    field(5, self.output_partition_graphs);
  }
};

struct NodeExecStats : Message {
  std::string node_name;
  std::string timeline_label;  ///< "name = Op(inputs)".
  std::int32_t thread_id = 0;
  std::int64_t all_start_nanos = 0;
  std::int64_t all_end_rel_nanos = 0;

  static void fields(auto& self, auto&& field) {
    field(1, self.node_name);
    field(8, self.timeline_label);
    field(10, self.thread_id);
    field(13, self.all_start_nanos);
    field(16, self.all_end_rel_nanos);
  }
};

struct DeviceStepStats : Message {
  std::string device;
  std::vector<NodeExecStats> node_stats;

  static void fields(auto& self, auto&& field) {
    field(1, self.device);
    field(2, self.node_stats);
  }
};

struct StepStats : Message {
  std::vector<DeviceStepStats> dev_stats;

  static void fields(auto& self, auto&& field) { field(1, self.dev_stats); }
};

struct RunMetadata : Message {
  StepStats step_stats;
  std::vector<std::string> partition_graphs;  ///< Serialized GraphDefs.

  static void fields(auto& self, auto&& field) {
    field(1, self.step_stats);
    field(3, self.partition_graphs);
  }
};

}  // namespace tenrill::proto
