#pragma once

#include "proto/checkpoint.h"
#include "proto/graph.h"

// The objects that Python makes of a SavedModel, from
// tensorflow/core/protobuf/saved_object_graph.proto.
namespace tenrill::proto {

struct SavedUserObject : Message {
  std::string identifier;
  VersionDef version;

  static void fields(auto& self, auto&& field) {
    field(1, self.identifier);
    field(2, self.version);
  }
};

struct SavedAsset : Message {
  std::int32_t asset_file_def_index = 0;

  static void fields(auto& self, auto&& field) { field(1, self.asset_file_def_index); }
};

/// Both fields are serialized StructuredValues.
struct FunctionSpec : Message {
  std::string fullargspec;
  std::string input_signature;

  static void fields(auto& self, auto&& field) {
    field(1, self.fullargspec);
    field(5, self.input_signature);
  }
};

struct SavedFunction : Message {
  std::vector<std::string> concrete_functions;
  FunctionSpec function_spec;

  static void fields(auto& self, auto&& field) {
    field(1, self.concrete_functions);
    field(2, self.function_spec);
  }
};

struct SavedVariable : Message {
  DType dtype{};
  TensorShape shape;
  bool trainable = false;
  std::string name;

  static void fields(auto& self, auto&& field) {
    field(1, self.dtype);
    field(2, self.shape);
    field(3, self.trainable);
    field(6, self.name);
  }
};

struct SavedBareConcreteFunction : Message {
  std::string concrete_function_name;
  std::vector<std::string> argument_keywords;
  std::int64_t allowed_positional_arguments = 0;

  static void fields(auto& self, auto&& field) {
    field(1, self.concrete_function_name);
    field(2, self.argument_keywords);
    field(3, self.allowed_positional_arguments);
  }
};

struct SavedConstant : Message {
  std::string operation;

  static void fields(auto& self, auto&& field) { field(1, self.operation); }
};

/// One of its optional fields is set.
struct SavedObject : Message {
  std::vector<ObjectReference> children;
  std::optional<SavedUserObject> user_object;
  std::optional<SavedAsset> asset;
  std::optional<SavedFunction> function;
  std::optional<SavedVariable> variable;
  std::optional<SavedBareConcreteFunction> bare_concrete_function;
  std::optional<SavedConstant> constant;
  std::optional<std::string> resource;  ///< A serialized SavedResource.

  static void fields(auto& self, auto&& field) {
    field(1, self.children);
    field(4, self.user_object);
    field(5, self.asset);
    field(6, self.function);
    field(7, self.variable);
    field(8, self.bare_concrete_function);
    field(9, self.constant);
    field(10, self.resource);
  }
};

struct SavedConcreteFunction : Message {
  std::vector<std::int32_t> bound_inputs;     ///< The objects that it takes after its arguments.
  std::string canonicalized_input_signature;  ///< A serialized StructuredValue.
  std::string output_signature;               ///< Likewise.

  static void fields(auto& self, auto&& field) {
    field(2, self.bound_inputs);
    field(3, self.canonicalized_input_signature);
    field(4, self.output_signature);
  }
};

struct SavedObjectGraph : Message {
  std::vector<SavedObject> nodes;  ///< The first is the root.
  Map<SavedConcreteFunction> concrete_functions;

  static void fields(auto& self, auto&& field) {
    field(1, self.nodes);
    field(2, self.concrete_functions);
  }
};

}  // namespace tenrill::proto
