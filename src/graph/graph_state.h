#pragma once

#include <tenrill/base/dtype.h>
#include <tenrill/base/shape.h>

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>

#include "capi/graph.h"
#include "core/aliasing.h"
#include "graph/feed_uses.h"
#include "proto/graph.h"

namespace tenrill {

/// A tensor of a graph, as a place to feed a value.
struct FeedPoint {
  capi::Output output;
  InputUse use;  ///< The worst that the graph may do with the value's memory.
};

/// Splits "node:index", or "node" for index 0. Throws if what follows the colon is not a number.
capi::ImportSpec::TensorName split_tensor_name(std::string_view name);

namespace detail {

class FunctionState;
using SharedFunction = std::shared_ptr<const FunctionState>;

/// What the handles to one graph share. Every member is safe to call from any thread.
class GraphState {
 public:
  GraphState() = default;
  /// The graph of a model. `definition` is `graph_def`, parsed.
  GraphState(std::string_view graph_def, const proto::GraphDef& definition,
             const std::string& default_device = "");

  /// Adds a node, under a name that is `node.name` made unique.
  capi::Operation add(capi::NodeSpec node);
  capi::ImportResults import(std::string_view graph_def, const proto::GraphDef& definition,
                             const capi::ImportSpec& spec);
  void set_shape(capi::Output output, const Shape& shape) { graph_.set_shape(output, shape); }
  void set_variable_type(capi::Output output, DType dtype, const Shape& shape) {
    graph_.set_variable_type(output, dtype, shape);
  }
  /// Takes a name, or "name_1" and so on if a node or a scope has it.
  std::string claim_name(const std::string& name);

  /// Adds a function and its callees. Throws if another one has its name.
  void add_function(const SharedFunction& function);
  /// The functions of its library, by name.
  std::map<std::string, SharedFunction, std::less<>> functions();
  /// Null if its library has none of that name.
  SharedFunction find_function(std::string_view name);

  /// The node of that name. Throws if there is none, and suggests names like it.
  [[nodiscard]] capi::Operation operation(std::string_view name) const;
  /// The tensor "node:index", or the first output of "node". Throws if there is none.
  [[nodiscard]] capi::Output output(std::string_view name) const;
  [[nodiscard]] Shape shape(capi::Output output) const { return graph_.shape_of(output); }
  [[nodiscard]] FeedPoint feed_point(capi::Output output) const;
  [[nodiscard]] std::vector<capi::Input> consumers(capi::Output output) const;
  [[nodiscard]] std::vector<capi::Operation> control_inputs(capi::Operation operation) const;
  [[nodiscard]] std::vector<capi::Operation> control_outputs(capi::Operation operation) const;

  /// Whether it has TF1 variables, whose memory changes in place even after it was fetched.
  [[nodiscard]] bool has_reference_variables() const { return has_reference_variables_; }
  /// A number that rises whenever nodes are added.
  [[nodiscard]] std::uint64_t version() const { return version_; }

  [[nodiscard]] const capi::Graph& handle() const { return graph_; }

 private:
  void note_op(std::string_view type);
  void read_library();
  // The nodes' places in the order of adding. TensorFlow keeps edges in no order.
  [[nodiscard]] std::size_t position(capi::Operation operation) const;

  // Recursive, since a function's callees are added from within adding it.
  mutable std::recursive_mutex mutex_;
  capi::Graph graph_;
  std::unordered_map<std::string, std::size_t> name_counts_;
  std::map<std::string, SharedFunction, std::less<>> functions_;
  bool has_unread_functions_ = false;
  std::atomic<bool> has_reference_variables_{false};
  std::atomic<std::uint64_t> version_{0};
  mutable std::unordered_map<capi::Operation, std::size_t> positions_;
  mutable FeedUses feed_uses_;
  mutable std::uint64_t feed_uses_version_ = 0;
};

}  // namespace detail

using detail::GraphState;

}  // namespace tenrill
