#pragma once

#include <tenrill/base/dtype.h>
#include <tenrill/base/shape.h>

#include "proto/wire.h"

// Graphs, functions and op definitions, from tensorflow/core/framework.
namespace tenrill::proto {

struct Dim : Message {
  std::int64_t size = 0;

  static void fields(auto& self, auto&& field) { field(1, self.size); }
};

struct TensorShape : Message {
  std::vector<Dim> dim;
  bool unknown_rank = false;

  static void fields(auto& self, auto&& field) {
    field(2, self.dim);
    field(3, self.unknown_rank);
  }
};

/// All but its `tensor_content`, which is appended without a second copy.
struct TensorProto : Message {
  DType dtype{};
  std::optional<TensorShape> tensor_shape;
  std::vector<std::string> string_val;

  static void fields(auto& self, auto&& field) {
    field(1, self.dtype);
    field(2, self.tensor_shape);
    field(8, self.string_val);
  }
};

struct HandleShapeAndType : Message {
  std::optional<TensorShape> shape;
  DType dtype{};

  static void fields(auto& self, auto&& field) {
    field(1, self.shape);
    field(2, self.dtype);
  }
};

/// What a resource holds, for shape inference.
struct HandleData : Message {
  bool is_set = false;
  std::vector<HandleShapeAndType> shape_and_type;

  static void fields(auto& self, auto&& field) {
    field(1, self.is_set);
    field(2, self.shape_and_type);
  }
};

struct NameAttrList;

struct ListValue : Message {
  std::vector<std::string> s;
  std::vector<std::int64_t> i;
  std::vector<float> f;
  std::vector<bool> b;
  std::vector<DType> type;
  std::vector<TensorShape> shape;
  std::vector<std::string> tensor;  ///< Serialized TensorProtos.
  std::vector<NameAttrList> func;

  static void fields(auto& self, auto&& field) {
    field(2, self.s);
    field(3, self.i);
    field(4, self.f);
    field(5, self.b);
    field(6, self.type);
    field(7, self.shape);
    field(8, self.tensor);
    field(9, self.func);
  }
};

/// One of its fields is set.
struct AttrValue : Message {
  std::optional<ListValue> list;
  std::optional<std::string> s;
  std::optional<std::int64_t> i;
  std::optional<float> f;
  std::optional<bool> b;
  std::optional<DType> type;
  std::optional<TensorShape> shape;
  std::optional<std::string> tensor;  ///< A serialized TensorProto.
  std::optional<std::string> placeholder;
  std::vector<NameAttrList> func;  ///< At most one: a vector can hold an incomplete type.

  static void fields(auto& self, auto&& field) {
    field(1, self.list);
    field(2, self.s);
    field(3, self.i);
    field(4, self.f);
    field(5, self.b);
    field(6, self.type);
    field(7, self.shape);
    field(8, self.tensor);
    field(9, self.placeholder);
    field(10, self.func);
  }
};

struct NameAttrList : Message {
  std::string name;
  Map<AttrValue> attr;

  static void fields(auto& self, auto&& field) {
    field(1, self.name);
    field(2, self.attr);
  }
};

struct NodeDef : Message {
  std::string name;
  std::string op;
  std::vector<std::string> input;  ///< "node", "node:1" or, for a control input, "^node".
  std::string device;
  Map<AttrValue> attr;

  static void fields(auto& self, auto&& field) {
    field(1, self.name);
    field(2, self.op);
    field(3, self.input);
    field(4, self.device);
    field(5, self.attr);
  }
};

struct DtypeAndShape : Message {
  DType dtype{};
  TensorShape shape;

  static void fields(auto& self, auto&& field) {
    field(1, self.dtype);
    field(2, self.shape);
  }
};

struct ArgDef : Message {
  std::string name;
  DType type{};
  std::string type_attr;
  std::string number_attr;
  std::string type_list_attr;
  bool is_ref = false;
  std::vector<DtypeAndShape> handle_data;  ///< What a variable that is passed here holds.

  static void fields(auto& self, auto&& field) {
    field(1, self.name);
    field(3, self.type);
    field(4, self.type_attr);
    field(5, self.number_attr);
    field(6, self.type_list_attr);
    field(7, self.handle_data);
    field(16, self.is_ref);
  }
};

struct AttrDef : Message {
  std::string name;
  std::string type;
  std::string default_value;  ///< A serialized AttrValue; empty if there is none.
  bool has_minimum = false;
  std::int64_t minimum = 0;

  static void fields(auto& self, auto&& field) {
    field(1, self.name);
    field(2, self.type);
    field(3, self.default_value);
    field(5, self.has_minimum);
    field(6, self.minimum);
  }
};

struct OpDef : Message {
  std::string name;
  std::vector<ArgDef> input_arg;
  std::vector<ArgDef> output_arg;
  std::vector<AttrDef> attr;
  bool is_stateful = false;
  std::vector<std::string> control_output;

  static void fields(auto& self, auto&& field) {
    field(1, self.name);
    field(2, self.input_arg);
    field(3, self.output_arg);
    field(4, self.attr);
    field(17, self.is_stateful);
    field(20, self.control_output);
  }
};

struct OpList : Message {
  std::vector<OpDef> op;

  static void fields(auto& self, auto&& field) { field(1, self.op); }
};

struct ArgAttrs : Message {
  Map<AttrValue> attr;

  static void fields(auto& self, auto&& field) { field(1, self.attr); }
};

/// An entry of a map whose keys are numbers.
struct ArgAttrsEntry : Message {
  std::int32_t position = 0;
  ArgAttrs value;

  static void fields(auto& self, auto&& field) {
    field(1, self.position);
    field(2, self.value);
  }
};

struct FunctionDef : Message {
  OpDef signature;
  std::vector<NodeDef> node_def;
  Map<std::string> ret;  ///< For each output, the tensor that gives it.
  Map<AttrValue> attr;
  Map<std::string> control_ret;  ///< The nodes that have to run, whatever uses the outputs.
  std::vector<ArgAttrsEntry> arg_attr;

  static void fields(auto& self, auto&& field) {
    field(1, self.signature);
    field(3, self.node_def);
    field(4, self.ret);
    field(5, self.attr);
    field(6, self.control_ret);
    field(7, self.arg_attr);
  }
};

struct FunctionDefLibrary : Message {
  std::vector<FunctionDef> function;

  static void fields(auto& self, auto&& field) { field(1, self.function); }
};

struct VersionDef : Message {
  std::int32_t producer = 0;

  static void fields(auto& self, auto&& field) { field(1, self.producer); }
};

struct GraphDef : Message {
  std::vector<NodeDef> node;
  std::optional<FunctionDefLibrary> library;
  std::optional<VersionDef> versions;

  static void fields(auto& self, auto&& field) {
    field(1, self.node);
    field(2, self.library);
    field(4, self.versions);
  }
};

/// The shape that a message describes.
inline Shape to_shape(const TensorShape& shape) {
  if (shape.unknown_rank) return Shape::unknown_rank();
  std::vector<std::int64_t> dims;
  dims.reserve(shape.dim.size());
  for (const Dim& dim : shape.dim) dims.push_back(dim.size);
  return dims;
}

/// The message that describes a shape.
inline TensorShape from_shape(const Shape& shape) {
  TensorShape message;
  message.unknown_rank = !shape.has_rank();
  for (const std::int64_t size : shape) message.dim.emplace_back().size = size;
  return message;
}

/// The dtype of a tensor's values. That of a TF1 variable is the same number plus 100.
inline DType without_reference(DType dtype) {
  return static_cast<DType>(static_cast<int>(dtype) % 100);
}

/// The node that one of a NodeDef's inputs comes from.
inline std::string_view source_node(std::string_view input) {
  if (input.starts_with('^')) input.remove_prefix(1);
  return input.substr(0, input.find(':'));
}

}  // namespace tenrill::proto
