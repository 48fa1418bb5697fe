#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "core/kernel_cache.h"
#include "core/tracer.h"
#include "graph/graph_state.h"
#include "graph/program.h"

namespace tenrill {

/// What the copies of a Function share.
class detail::FunctionState final : public Callee,
                                    public std::enable_shared_from_this<FunctionState> {
 public:
  /// Gives the function of a name, or null.
  using Library = std::function<SharedFunction(std::string_view)>;

  /// What is known of the arguments' shapes; nothing, where a list is empty.
  struct Shapes {
    std::vector<Shape> inputs;
    std::vector<Shape> outputs;
    /// The microseconds of its slowest op, going by the shapes inside it, and not counting callees.
    std::optional<double> dearest_op;
  };

  /// Throws if the body refers to something that is neither an op nor in `library`.
  FunctionState(proto::FunctionDef definition, const Library& library, Shapes shapes = {});
  FunctionState(const FunctionState&) = delete;
  FunctionState& operator=(const FunctionState&) = delete;
  ~FunctionState();

  [[nodiscard]] const std::string& name() const { return definition_.signature.name; }
  [[nodiscard]] const proto::FunctionDef& definition() const { return definition_; }
  [[nodiscard]] const std::vector<SharedFunction>& callees() const { return callees_; }
  [[nodiscard]] const Op& op() const { return op_; }
  [[nodiscard]] const Shapes& shapes() const { return shapes_; }
  [[nodiscard]] Shape input_shape(std::size_t index) const;
  [[nodiscard]] Shape output_shape(std::size_t index) const;

  [[nodiscard]] const std::string& eager_name() const override;
  [[nodiscard]] std::span<const InputUse> input_uses() const override { return op_.uses; }
  [[nodiscard]] Effect effect() const override { return op_.effect; }

  /// Its body, to replay.
  [[nodiscard]] const Program& program() const;

 private:
  proto::FunctionDef definition_;
  std::vector<SharedFunction> callees_;
  Shapes shapes_;
  Op op_;
  mutable std::mutex mutex_;
  mutable std::atomic<bool> is_registered_{false};
  mutable std::string eager_name_;
  mutable std::optional<KernelCachePin> pin_;
  mutable std::optional<Program> program_;
};

using detail::FunctionState;

/// Calls `visit` on each name in the nodes that may be a function's.
template <class Nodes, class Visit>
void for_each_reference(Nodes& nodes, const Visit& visit) {
  for (auto& node : nodes) {
    visit(node.op);
    for (auto& [key, value] : node.attr) {
      for (auto& function : value.list ? value.list->func : value.func) visit(function.name);
    }
  }
}

/// The graph layer makes every Callee.
inline const FunctionState& function_of(const detail::Callee& callee) {
  return static_cast<const FunctionState&>(callee);
}

}  // namespace tenrill
