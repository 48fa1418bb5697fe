#pragma once

#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/op.h"
#include "core/tensor_state.h"
#include "core/tracer.h"

// TensorFlow turns oneDNN on or off for a whole process, but its kernels are ops like any other.
namespace tenrill {

/// Below so many multiplications, oneDNN takes longer to start than it gains.
inline constexpr double worth_onednn = 300'000;

/// Whether the runtime has oneDNN's kernels, and the user has not turned them off.
bool can_use_onednn();

/// Puts oneDNN's kernels into a trace for its large 2-D convolutions and max-poolings, and for
/// their gradients. Tapes still see the plain ops.
class OneDnnKernels {
 public:
  /// Traces such a kernel in place of the op and gives its result, if one suits.
  std::optional<Tensor> replace(Tracer& tracer, const std::string& op,
                                std::span<const Operand> inputs, const Attributes& attributes);

 private:
  struct Call {
    std::string op;
    std::vector<Operand> inputs;
    Attributes attributes;
    std::vector<Tensor> outputs = {};
  };

  [[nodiscard]] std::optional<Call> call_for(const std::string& op, std::span<const Operand> inputs,
                                             const Attributes& attributes) const;
  [[nodiscard]] std::optional<Call> fused(const std::string& op,
                                          std::span<const Operand> inputs) const;
  [[nodiscard]] std::optional<Call> masked_first(Tracer& tracer,
                                                 std::span<const Operand> inputs) const;
  [[nodiscard]] const Call* maker_of(const Operand& result) const;

  std::unordered_map<TensorKey, Call, TensorKey::Hash> calls_;  // by their first outputs
};

}  // namespace tenrill
