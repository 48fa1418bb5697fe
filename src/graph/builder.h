#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/tracer.h"
#include "graph/access.h"

namespace tenrill {

class OneDnnKernels;
class EffectOrder;
class FunctionBody;

/// Adds a thread's ops to a graph, as its open scopes say.
class detail::GraphBuilder final : public Tracer {
 public:
  explicit GraphBuilder(SharedGraph target) : graph(std::move(target)) {}

  /// This thread's; null when its ops run eagerly.
  static GraphBuilder* current();

  std::vector<Tensor> trace(const Op& op, std::span<const Operand> inputs,
                            const Attributes& attributes) override;

  /// The tensor in this graph: a new constant or a hidden input, if it is from outside.
  capi::Output capture(const Tensor& tensor);

  /// The device of this thread's DeviceScope, unless colocation outranks it.
  [[nodiscard]] std::string device() const;

  SharedGraph graph;
  FunctionBody* body = nullptr;     ///< The function that the graph is the body of, if any.
  EffectOrder* order = nullptr;     ///< Null where stateful ops keep no order.
  OneDnnKernels* onednn = nullptr;  ///< Null where ops are traced as they are.
  std::string prefix;               ///< Empty, or ending with a slash.
  std::vector<capi::Operation> control_inputs;
  std::vector<capi::Operation> colocate_with;
  std::string next_name;           ///< For the next op only; empty for the op's own.
  capi::Operation last = nullptr;  ///< What `trace` last added.
};

using detail::GraphBuilder;

/// The tensors, made to wait for the checks and writes that this thread's builder has put in order.
std::vector<Tensor> after_effects(std::vector<Tensor> tensors);

/// The same values, of which a graph knows at least that shape. Nothing checks it at run time.
Tensor with_static_shape(const Tensor& tensor, const Shape& shape);

}  // namespace tenrill
