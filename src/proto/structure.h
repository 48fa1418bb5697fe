#pragma once

#include "proto/graph.h"

// Python's nested values, from tensorflow/core/protobuf/struct.proto. A value within another is
// held serialized.
namespace tenrill::proto {

struct TensorSpecProto : Message {
  std::string name;
  TensorShape shape;
  DType dtype{};

  static void fields(auto& self, auto&& field) {
    field(1, self.name);
    field(2, self.shape);
    field(3, self.dtype);
  }
};

/// A list or a tuple.
struct SequenceValue : Message {
  std::vector<std::string> values;

  static void fields(auto& self, auto&& field) { field(1, self.values); }
};

struct DictValue : Message {
  Map<std::string> entries;

  static void fields(auto& self, auto&& field) { field(1, self.entries); }
};

struct PairValue : Message {
  std::string key;
  std::string value;

  static void fields(auto& self, auto&& field) {
    field(1, self.key);
    field(2, self.value);
  }
};

struct NamedTupleValue : Message {
  std::string name;
  std::vector<PairValue> values;

  static void fields(auto& self, auto&& field) {
    field(1, self.name);
    field(2, self.values);
  }
};

/// One of its fields is set.
struct StructuredValue : Message {
  std::optional<std::string> none_value;  ///< A message with no fields.
  std::optional<std::string> string_value;
  std::optional<TensorSpecProto> tensor_spec_value;
  std::optional<SequenceValue> list_value;
  std::optional<SequenceValue> tuple_value;
  std::optional<DictValue> dict_value;
  std::optional<NamedTupleValue> named_tuple_value;

  static void fields(auto& self, auto&& field) {
    field(1, self.none_value);
    field(13, self.string_value);
    field(33, self.tensor_spec_value);
    field(51, self.list_value);
    field(52, self.tuple_value);
    field(53, self.dict_value);
    field(54, self.named_tuple_value);
  }
};

}  // namespace tenrill::proto
