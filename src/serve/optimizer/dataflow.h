#pragma once

#include <tenrill/core/attribute.h>
#include <tenrill/core/tensor.h>

#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "capi/graph.h"
#include "core/op.h"
#include "graph/op_cost.h"

// The form that a model's graph has while it is optimised: flat, with every dtype and shape known.
namespace tenrill::optimizer {

using Ints = std::vector<std::int64_t>;

struct Node;

/// One output of a node.
struct Value {
  Node* node = nullptr;
  std::size_t index = 0;

  [[nodiscard]] DType dtype() const;
  [[nodiscard]] const Shape& shape() const;
  /// Null unless it is a constant.
  [[nodiscard]] const Tensor* constant() const;
  /// The elements of an int32 or int64 constant.
  [[nodiscard]] std::optional<Ints> ints() const;
  /// Its node if that is of this op, and else null.
  [[nodiscard]] Node* from(std::string_view op) const;

  friend bool operator==(const Value&, const Value&) = default;
};

using Values = std::vector<Value>;

struct Node {
  struct Output {
    DType dtype;
    Shape shape;
    capi::Output probe = {};   ///< Its twin in the graph that infers shapes.
    Tensor partly_known = {};  ///< For a list of sizes: those that are known, and `unknown_size`.
    double open_sizes = 1;     ///< What its unknown sizes multiply to, if the inputs' are 1.
  };

  std::string name;  ///< For messages. It need not be unique.
  std::string op;
  Values inputs;
  Attributes attributes;
  std::vector<Node*> after = {};  ///< What has to run first, besides its inputs.
  std::vector<Output> outputs = {};
  Tensor constant = {};  ///< The value of a "Const".

  [[nodiscard]] Value output(std::size_t index = 0) { return {this, index}; }
  [[nodiscard]] Values values();

  template <class T>
  [[nodiscard]] T get(std::string_view attribute, const T& otherwise = {}) const {
    const auto found = attributes.find(attribute);
    return found == attributes.end() ? otherwise : found->second.as<T>();
  }
  template <class T>
  [[nodiscard]] std::vector<T> list(std::string_view attribute) const {
    const auto found = attributes.find(attribute);
    return found == attributes.end() ? std::vector<T>() : found->second.as_list<T>();
  }
  [[nodiscard]] std::int64_t integer(std::string_view attribute) const {
    return get<std::int64_t>(attribute);
  }
  [[nodiscard]] Ints integers(std::string_view attribute) const {
    return list<std::int64_t>(attribute);
  }
};

/// One way into the graph, for a signature.
struct Entry {
  Values inputs;
  Values outputs;
  std::vector<Node*> effects = {};  ///< What runs although no output needs it.
};

/// Owns nodes. Two pure nodes with the same inputs are one, and a node of constants is a constant.
class Dataflow {
 public:
  Dataflow() = default;
  Dataflow(const Dataflow&) = delete;
  Dataflow& operator=(const Dataflow&) = delete;
  ~Dataflow();

  /// The outputs of `node`, whose dtypes and list lengths may be left out. Throws if TensorFlow
  /// finds fault with it.
  Values add(Node node);
  /// As `add`, for a node with one output.
  Value add(const std::string& name, const std::string& op, Values inputs,
            Attributes attributes = {});
  /// Adds a node that is like no other.
  Node& add_stateful(Node node);
  /// Takes a node whose outputs are given, and that is like no other.
  Node& adopt(Node node);

  Value constant(const Tensor& value, const std::string& name = "Const");
  Value int32_vector(std::span<const std::int64_t> values);

 private:
  capi::Output probe(Value value);
  capi::Operation add_probe(const std::string& type, std::vector<capi::NodeSpec::Argument> inputs,
                            const Attributes& attributes);
  void infer(Node& node, const Op& op);
  std::optional<Values> fold(const Node& node);

  std::deque<Node> nodes_;
  std::unordered_map<std::string, Values> known_;
  capi::Graph probes_;
  std::size_t probe_count_ = 0;
  bool has_folded_ = false;
};

/// The nodes that the entries need, each after those that it needs.
std::vector<Node*> in_order(std::span<const Entry> entries);

using tenrill::elements_of;

/// The number of elements, if each unknown size of the entry's inputs is 1.
double elements_of(const Node::Output& output);
double elements_of(Value value);

/// How many bytes a tensor's elements take, roughly for strings.
std::size_t byte_size(DType dtype, const Shape& shape);

/// The number of sizes that are unknown in a shape that has a rank.
std::size_t unknown_count(const Shape& shape);

/// Whether `name` is one of the names in `list`, which has spaces between them.
bool is_among(std::string_view name, std::string_view list);

}  // namespace tenrill::optimizer
