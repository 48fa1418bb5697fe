#pragma once

#include "proto/wire.h"

// How a checkpoint names its tensors, from tensorflow/core/protobuf/trackable_object_graph.proto.
namespace tenrill::proto {

struct ObjectReference : Message {
  std::int32_t node_id = 0;
  std::string local_name;

  static void fields(auto& self, auto&& field) {
    field(1, self.node_id);
    field(2, self.local_name);
  }
};

struct SerializedTensor : Message {
  std::string name;
  std::string full_name;
  std::string checkpoint_key;

  static void fields(auto& self, auto&& field) {
    field(1, self.name);
    field(2, self.full_name);
    field(3, self.checkpoint_key);
  }
};

struct TrackableObject : Message {
  std::vector<ObjectReference> children;
  std::vector<SerializedTensor> attributes;

  static void fields(auto& self, auto&& field) {
    field(1, self.children);
    field(2, self.attributes);
  }
};

struct TrackableObjectGraph : Message {
  std::vector<TrackableObject> nodes;

  static void fields(auto& self, auto&& field) { field(1, self.nodes); }
};

}  // namespace tenrill::proto
