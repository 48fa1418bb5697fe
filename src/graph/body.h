#pragma once

#include <tenrill/graph/function.h>

#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/thread_state.h"
#include "graph/builder.h"
#include "graph/effect_order.h"
#include "graph/onednn.h"

namespace tenrill {

/// A function that is being traced. Its stateful ops keep their order, and tensors from outside
/// become hidden inputs.
class FunctionBody {
 public:
  /// It can capture eager tensors, and those of the graphs that this thread is building.
  FunctionBody();
  FunctionBody(const FunctionBody&) = delete;
  FunctionBody& operator=(const FunctionBody&) = delete;
  ~FunctionBody() = default;

  /// Calls `work` with this thread's ops going into the body, unseen by the tapes outside.
  template <class Work>
  decltype(auto) trace(Work&& work) {
    const ModeScope scope(&builder_, nullptr);
    return std::forward<Work>(work)();
  }

  /// From now on, names oneDNN's kernels where they are faster. The function can then only be run:
  /// not saved, differentiated or compiled.
  void prefer_onednn();

  /// A new input.
  Tensor argument(DType dtype, const Shape& shape);
  /// A new input with the dtype and shape of `like`.
  Tensor argument(const Tensor& like);
  /// One such input for each.
  std::vector<Tensor> arguments(std::span<const Tensor> like);

  /// Whether a tensor is an output of one of its nodes.
  [[nodiscard]] bool owns(const Tensor& tensor) const;
  /// Whether it would copy an eager tensor into a node, instead of capturing it.
  [[nodiscard]] bool is_constant(const Tensor& tensor) const;
  /// The hidden input that stands for a tensor from outside.
  Tensor capture(const Tensor& outside);
  /// The tensors that it has captured, to be passed after the arguments.
  [[nodiscard]] const std::vector<Tensor>& captures() const { return captures_; }

  /// From now on, the sizes of `source`'s tensors are measured there, so that this body captures
  /// the sizes and not the tensors.
  void measure_in(FunctionBody& source) { measured_ = &source; }
  /// The builder that should take this call in place of its own; null for none.
  [[nodiscard]] GraphBuilder* measurer(const Op& op, std::span<const Operand> inputs) const;

  /// The function of `arguments` and then `captured`, which must include its own captures.
  /// `kind` starts its name, which is unique in the process.
  Function finish(std::string_view kind, std::vector<Tensor> arguments,
                  const std::vector<Tensor>& outputs, std::span<const Tensor> captured);
  /// As above, with its own captures.
  Function finish(std::string_view kind, std::vector<Tensor> arguments,
                  const std::vector<Tensor>& outputs);

  /// Whether its ops are known to be so small that handing them to other threads would not pay.
  [[nodiscard]] bool is_light() const;

  /// A tensor as one of its own nodes' outputs.
  Tensor inside(const Tensor& tensor);

 private:
  EffectOrder order_;
  OneDnnKernels onednn_;
  GraphBuilder builder_;
  std::vector<const GraphState*> enclosing_;
  std::vector<Tensor> captures_;
  std::unordered_map<TensorKey, Tensor, TensorKey::Hash> hidden_inputs_;
  FunctionBody* measured_ = nullptr;
};

/// Every tensor that one of the bodies has captured, once.
std::vector<Tensor> all_captures(std::span<FunctionBody* const> bodies);

}  // namespace tenrill
