#pragma once

#include "proto/wire.h"

// What TensorBoard reads, from tensorflow/core/util/event.proto and framework/summary.proto.
namespace tenrill::proto {

struct PluginData : Message {
  std::string plugin_name;

  static void fields(auto& self, auto&& field) { field(1, self.plugin_name); }
};

struct SummaryMetadata : Message {
  PluginData plugin_data;

  static void fields(auto& self, auto&& field) { field(1, self.plugin_data); }
};

struct SummaryValue : Message {
  std::string tag;
  std::string tensor;  ///< A serialized TensorProto.
  SummaryMetadata metadata;

  static void fields(auto& self, auto&& field) {
    field(1, self.tag);
    field(8, self.tensor);
    field(9, self.metadata);
  }
};

struct Summary : Message {
  std::vector<SummaryValue> value;

  static void fields(auto& self, auto&& field) { field(1, self.value); }
};

struct Event : Message {
  double wall_time = 0;
  std::int64_t step = 0;
  std::string file_version;
  Summary summary;

  static void fields(auto& self, auto&& field) {
    field(1, self.wall_time);
    field(2, self.step);
    field(3, self.file_version);
    field(5, self.summary);
  }
};

}  // namespace tenrill::proto
