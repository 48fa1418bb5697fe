#pragma once

#include "proto/graph.h"
#include "proto/wire.h"

// What saved_model.pb holds, from tensorflow/core/protobuf.
namespace tenrill::proto {

struct TensorInfo;

struct CooSparse : Message {
  std::string values_tensor_name;
  std::string indices_tensor_name;
  std::string dense_shape_tensor_name;

  static void fields(auto& self, auto&& field) {
    field(1, self.values_tensor_name);
    field(2, self.indices_tensor_name);
    field(3, self.dense_shape_tensor_name);
  }
};

struct CompositeTensor : Message {
  std::vector<TensorInfo> components;

  static void fields(auto& self, auto&& field) { field(2, self.components); }
};

struct TensorInfo : Message {
  std::string name;
  DType dtype{};
  std::optional<TensorShape> tensor_shape;
  std::optional<CooSparse> coo_sparse;
  std::optional<CompositeTensor> composite_tensor;

  static void fields(auto& self, auto&& field) {
    field(1, self.name);
    field(2, self.dtype);
    field(3, self.tensor_shape);
    field(4, self.coo_sparse);
    field(5, self.composite_tensor);
  }
};

struct SignatureDef : Message {
  Map<TensorInfo> inputs;
  Map<TensorInfo> outputs;
  std::string method_name;
  Map<std::string> defaults;  ///< Serialized TensorProtos, by input name.

  static void fields(auto& self, auto&& field) {
    field(1, self.inputs);
    field(2, self.outputs);
    field(3, self.method_name);
    field(4, self.defaults);
  }
};

struct AssetFileDef : Message {
  TensorInfo tensor_info;
  std::string filename;

  static void fields(auto& self, auto&& field) {
    field(1, self.tensor_info);
    field(2, self.filename);
  }
};

struct SaverDef : Message {
  std::string filename_tensor_name;
  std::string save_tensor_name;
  std::string restore_op_name;
  std::int32_t version = 0;

  static void fields(auto& self, auto&& field) {
    field(1, self.filename_tensor_name);
    field(2, self.save_tensor_name);
    field(3, self.restore_op_name);
    field(7, self.version);
  }
};

struct Any : Message {
  std::string value;

  static void fields(auto& self, auto&& field) { field(2, self.value); }
};

struct AnyList : Message {
  std::vector<Any> value;

  static void fields(auto& self, auto&& field) { field(1, self.value); }
};

struct StringList : Message {
  std::vector<std::string> value;

  static void fields(auto& self, auto&& field) { field(1, self.value); }
};

struct VariableDef : Message {
  std::string variable_name;
  std::string initializer_name;
  std::string snapshot_name;
  bool is_resource = false;

  static void fields(auto& self, auto&& field) {
    field(1, self.variable_name);
    field(2, self.initializer_name);
    field(3, self.snapshot_name);
    field(5, self.is_resource);
  }
};

struct CollectionDef : Message {
  StringList node_list;
  StringList bytes_list;
  AnyList any_list;

  static void fields(auto& self, auto&& field) {
    field(1, self.node_list);
    field(2, self.bytes_list);
    field(5, self.any_list);
  }
};

struct MetaInfoDef : Message {
  std::string meta_graph_version;
  std::vector<std::string> tags;
  std::string tensorflow_version;

  static void fields(auto& self, auto&& field) {
    field(1, self.meta_graph_version);
    field(4, self.tags);
    field(5, self.tensorflow_version);
  }
};

struct MetaGraphDef : Message {
  MetaInfoDef meta_info_def;
  std::string graph_def;  ///< A serialized GraphDef.
  SaverDef saver_def;
  Map<CollectionDef> collection_def;
  Map<SignatureDef> signature_def;
  std::vector<AssetFileDef> asset_file_def;
  std::string object_graph_def;  ///< A serialized SavedObjectGraph.

  static void fields(auto& self, auto&& field) {
    field(1, self.meta_info_def);
    field(2, self.graph_def);
    field(3, self.saver_def);
    field(4, self.collection_def);
    field(5, self.signature_def);
    field(6, self.asset_file_def);
    field(7, self.object_graph_def);
  }
};

struct SavedModel : Message {
  std::int64_t saved_model_schema_version = 0;
  std::vector<MetaGraphDef> meta_graphs;

  static void fields(auto& self, auto&& field) {
    field(1, self.saved_model_schema_version);
    field(2, self.meta_graphs);
  }
};

}  // namespace tenrill::proto
