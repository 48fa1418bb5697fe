#pragma once

#include <tenrill/base/export.h>
#include <tenrill/core/attribute.h>
#include <tenrill/core/tensor.h>

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tenrill {

class Graph;
struct Consumer;

namespace detail {
class GraphState;
struct GraphAccess;
}  // namespace detail

/// A node of a graph. It is cheap to copy, never changes, and keeps its graph alive.
class TENRILL_API Operation {
 public:
  /// Operations are never moved, so none is left empty.
  Operation(const Operation&) = default;
  /// Refers to the node that another does.
  Operation& operator=(const Operation&) = default;
  /// Lets go of the graph.
  ~Operation() = default;

  /// Its name, which is unique in its graph, such as "layer/MatMul_1".
  [[nodiscard]] std::string name() const;
  /// The op or function that it runs, such as "MatMul".
  [[nodiscard]] std::string type() const;
  /// The device that it was given; empty if TensorFlow chooses.
  [[nodiscard]] std::string device() const;
  /// The graph that it is in.
  [[nodiscard]] Graph graph() const;

  /// The symbolic tensors that it takes, with lists flattened. They tell their dtypes and shapes.
  [[nodiscard]] std::vector<Tensor> inputs() const;
  /// The symbolic tensors that it gives, with lists flattened.
  [[nodiscard]] std::vector<Tensor> outputs() const;
  /// Those of `inputs` that its op calls `argument`, such as "values" of a ConcatV2.
  [[nodiscard]] std::vector<Tensor> inputs(std::string_view argument) const;
  /// Those of `outputs` that its op calls `argument`, such as "indices" of a TopKV2.
  [[nodiscard]] std::vector<Tensor> outputs(std::string_view argument) const;
  /// One of `inputs`. Throws if there is no such input.
  [[nodiscard]] Tensor input(std::size_t index) const;
  /// One of `outputs`. Throws if there is no such output.
  [[nodiscard]] Tensor output(std::size_t index = 0) const;

  /// The operations that must run before it, beyond those that give its inputs.
  [[nodiscard]] std::vector<Operation> control_inputs() const;
  /// The operations that have it as a control input, in the order in which they were added.
  [[nodiscard]] std::vector<Operation> control_outputs() const;

  /// One attribute. Throws an Error that lists them if there is none of that name.
  [[nodiscard]] Attribute attribute(std::string_view name) const;
  /// Every attribute, with those that were inferred or left at their defaults.
  [[nodiscard]] Attributes attributes() const;
  /// The serialized NodeDef.
  [[nodiscard]] std::string to_node_def() const;

  /// Whether two are the same node.
  friend bool operator==(const Operation&, const Operation&) = default;

 private:
  friend struct detail::GraphAccess;
  Operation(std::shared_ptr<detail::GraphState> graph, void* node);

  std::shared_ptr<detail::GraphState> graph_;
  void* node_;
};

/// One use of a symbolic tensor.
struct Consumer {
  Operation operation;  ///< The operation that takes it.
  std::size_t input;    ///< Which of that operation's inputs it is.
};

/// The operation that gives a symbolic tensor. Throws for an eager one, as the next three do.
TENRILL_API Operation producer(const Tensor& symbolic);

/// Which of its producer's outputs a symbolic tensor is.
TENRILL_API std::size_t output_index(const Tensor& symbolic);

/// A symbolic tensor's name in its graph, such as "split:1".
TENRILL_API std::string graph_name(const Tensor& symbolic);

/// Every use of a symbolic tensor, in the order in which the operations were added.
TENRILL_API std::vector<Consumer> consumers(const Tensor& symbolic);

/// The operation that this thread last added to the graph that it is building. There is none when
/// ops run eagerly. It is how to get at an op that has no outputs.
TENRILL_API std::optional<Operation> last_operation();

}  // namespace tenrill
